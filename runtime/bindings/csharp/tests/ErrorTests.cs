using System;
using System.Collections.Generic;
using System.Linq;
using Treewright;
using static Check;
using static Trees;

static class ErrorTests
{
    public static void AnExceptionFailsItsNodeAndIsThrownAfterTheTick()
    {
        using var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        host.AddCondition(new NodeType("Boom"), _ => throw new DivideByZeroException("no\0 good"));
        Agent agent = host.Spawn(Parent("Selector", Node("Boom"), Logged.Node("next")));
        agent.Observe(rows: false, trace: true);
        Contains(nameof(ErrorTests), Throws<DivideByZeroException>(() => host.Tick(0.1)).StackTrace);
        Equal("next.prepare next.begin", log.Take());
        Contains("DivideByZeroException: no  good", agent.TakeTrace());

        host.CreateAgent(Path, new Entity(2));
        host.CreateAgent(Path, new Entity(3));
        Equal(2, Throws<AggregateException>(() => host.Tick(0.1)).InnerExceptions.Count);
        Equal(true, host.Tick(0.1));
    }

    class Unspeakable : Exception
    {
        public override string Message => throw new InvalidOperationException();
    }

    class Faulty : TickedAction
    {
        static Status Visit(Call call, string hook) => call.Owner<string>() == hook ? throw new Unspeakable() : Status.Running;

        public override Status Prepare(Call call) => Visit(call, "prepare");
        public override Status Begin(Call call) => Visit(call, "begin");
        public override Status Tick(Call call) => Visit(call, "tick");
        public override void Halt(Call call) => Visit(call, "halt");
        public override void End(Call call) => Visit(call, "end");
        public override void Save(Call call, System.IO.BinaryWriter writer) => Visit(call, "save");
        public override Status Restore(Call call, System.IO.BinaryReader reader) => Visit(call, "restore");
    }

    public static void NoHookLetsAnExceptionCross()
    {
        foreach (string hook in new[] { "prepare", "begin", "tick", "halt", "end", "save", "restore" })
        {
            using var host = new TreeHost();
            var errors = new List<string>();
            host.Error += (agent, exception) => errors.Add($"{agent.Owner}:{exception.GetType().Name}");
            host.AddAction(new NodeType("Faulty"), () => new Faulty());
            Agent agent = host.Spawn(Node("Faulty"), owner: hook);
            Equal(hook is "prepare" or "begin" or "tick" ? Status.Failure : Status.Running, agent.Tick(0.1));
            Agent restored = host.RestoreAgent(agent.Save(), new Entity(2), hook, out _);
            agent.Discard();
            restored.Dispose();
            Equal($"{hook}:Unspeakable", errors.Take());
        }
    }

    public static void ARestoreThatThrowsLeavesNoAgent()
    {
        using var host = new TreeHost();
        host.AddAction(new NodeType("Faulty"), () => new Faulty());
        Agent agent = host.Spawn(Node("Faulty"), owner: "restore");
        host.Tick(0.1);
        Throws<Unspeakable>(() => host.RestoreAgent(agent.Save(), new Entity(2), "restore", out _));
        Equal(agent, host.Agents().Single());
    }

    public static void AConstructorThatThrowsFailsTheNode()
    {
        using var host = new TreeHost();
        int made = 0;
        host.AddAction(new NodeType("Faulty"), () => made++ == 0 ? new Faulty() : throw new Unspeakable());
        Agent first = host.Spawn(Node("Faulty"), owner: ""), second = host.CreateAgent(Path, new Entity(2), "");
        Throws<Unspeakable>(() => host.Tick(0.1));
        Equal((Status.Running, Status.Failure), (first.Status, second.Status));
    }

    public static void AHandlerThatThrowsLosesNoOtherEvent()
    {
        using var host = new TreeHost();
        var log = new List<string>();
        host.Emitted += (_, name, _) => log.Add(name == "a" ? throw new Unspeakable() : name);
        host.Spawn(Parent("Sequence", Node("Emit", "'event': 'a'"), Node("Emit", "'event': 'b'")));
        Throws<Unspeakable>(() => host.Tick(0.1));
        Equal("b", log.Take());
    }

    public static void AHandlerMayDisposeTheHost()
    {
        var host = new TreeHost();
        var log = new List<string>();
        host.Emitted += (_, name, _) =>
        {
            log.Add(name);
            host.Dispose();
        };
        host.Spawn(Parent("Sequence", Node("Emit", "'event': 'a'"), Node("Emit", "'event': 'b'")));
        host.Tick(0.1);
        Equal("a", log.Take());
    }

    public static void AFaultOfTheTreeOnlyFailsTheNode()
    {
        using var host = new TreeHost();
        var number = new Input<int>("number") { Optional = true };
        var result = new Output<Value>("result");
        host.AddCommand(new NodeType("Read", number), call => call.Get(number));
        host.AddCommand(new NodeType("Write", result), call => call.Set(result, "text"));
        string root = Parent("Selector", Node("Read"), Node("Read", "'number': 5000000000"), Node("Write", "'result': { '$key': 'go' }"));
        Agent agent = host.Spawn(root, Go);
        agent.Observe(rows: false, trace: true);
        Equal(Status.Failure, agent.Tick(0.1));
        string trace = agent.TakeTrace();
        Contains("'number' has no value", trace);
        Contains("5000000000 does not fit in 32 bits", trace);
    }

    public static void ANodeCannotTickSaveOrDispose()
    {
        using var host = new TreeHost();
        byte[] saved = null;
        Snapshot snapshot = null;
        host.AddCommand(new NodeType("Meddle"), call =>
        {
            Action[] attempts =
            {
                () => host.Tick(0.1), () => call.Agent.Tick(0.1), () => call.Agent.Save(), () => host.Reload(), host.Dispose, () => host.SetLanguage("fr"),
                () => host.TakeSnapshot(), snapshot.Retake, snapshot.RollBack, () => host.RestoreAgent(saved, default, null, out _),
            };
            foreach (Action attempt in attempts) Refused(TreeError.InsideNode, "", attempt);
        });
        Agent agent = host.Spawn(Node("Meddle"));
        (saved, snapshot) = (agent.Save(), host.TakeSnapshot());
        Equal(Status.Success, agent.Tick(0.1));
    }

    public static void AChangeThatIsRefusedLaterIsReported()
    {
        using var host = new TreeHost();
        host.AddCommand(new NodeType("Meddle"), call => call.Agent.Set("go", "text"));
        host.Spawn(Node("Meddle"), Go);
        Contains("go", Throws<TreeException>(() => host.Tick(0.1)).Message);
    }

    public static void MistakesInANodeAreNamed()
    {
        using var host = new TreeHost();
        Call kept = null;
        host.AddCommand(new NodeType("Oops"), call =>
        {
            kept = call;
            Contains("'name' was not given to the node type Oops", Throws<ArgumentException>(() => call.Get(Logged.Name)).Message);
            Contains("needs an owner of type String", Throws<InvalidCastException>(() => call.Owner<string>()).Message);
            Contains("has no ticket", Throws<InvalidOperationException>(() => _ = call.Ticket).Message);
            Throws<TreeException>(() => call.TickChild(0));
        });
        Equal(Status.Success, host.Spawn(Node("Oops")).Tick(0.1));
        Refused(TreeError.OutsideNode, "Ticket", () => kept.Get(Logged.Name));
        Refused(TreeError.OutsideNode, "Ticket", () => kept.Fail());
        Refused(TreeError.OutsideNode, "", () => kept.Random());
    }

    public static void BadDeclarationsAreNamed()
    {
        using var host = new TreeHost();
        Contains("declare it above", Throws<ArgumentException>(() => new NodeType("Early", new Parameter[] { null })).Message);
        Contains("TreeType.Register", Throws<ArgumentException>(() => host.AddCommand(new NodeType("A", new Input<Uri>("u")), _ => { })).Message);
        Contains("Sequence", Throws<TreeException>(() => host.AddCommand(new NodeType("Sequence"), _ => { })).Message);
        Contains("twin", Throws<TreeException>(() => host.AddCommand(new NodeType("B", new Input<int>("twin"), new Input<int>("twin")), _ => { })).Message);
        Contains("NUL", Throws<ArgumentException>(() => host.AddCommand(new NodeType("C\0D"), _ => { })).Message);
    }

    public static void BadFilesKeysAndSavesAreNamed()
    {
        using var host = new TreeHost();
        Refused(TreeError.Load, "Missing", () => host.Spawn(Node("Missing")));
        Refused(TreeError.Load, "nowhere", () => host.LoadFolder("nowhere"));
        Agent agent = host.Spawn(Node("Idle"), Go + ", 'n': { 'type': 'int' }");
        Refused(TreeError.UnknownName, "og", () => agent.Set("og", true));
        Refused(TreeError.WrongType, "go", () => agent.Set("go", 1.5));
        Refused(TreeError.WrongType, "'n' is unset", () => agent.Get<int>("n"));
        Refused(TreeError.WrongType, "Bool, not Text", () => agent.Get<string>("go"));
        Refused(TreeError.UnknownName, "typo", () => agent.Post(new TreeEvent("typo")));
        Refused(TreeError.Save, "", () => host.RestoreAgent(new byte[] { 1, 2 }, default, null, out _));
        Refused(TreeError.Save, "", () => host.RestoreGroup(new byte[0]));
        Throws<ArgumentException>(() => agent.Set(default(Key<bool>), true));
    }

    public static void WhatIsDisposedOrForeignIsRefused()
    {
        var host = new TreeHost();
        using var other = new TreeHost();
        Agent gone = host.Spawn(Node("Idle"), Go);
        gone.Dispose();
        Agent agent = host.CreateAgent(Path, new Entity(2));
        gone.Dispose();
        Refused(TreeError.Handle, "", () => gone.Set("go", true));
        Refused(TreeError.Handle, "", () => agent.Join(other.CreateGroup()));
        Equal(Status.Running, agent.Tick(0.1));

        (Group group, Snapshot snapshot) = (host.CreateGroup(), host.TakeSnapshot());
        host.Dispose();
        foreach (IDisposable late in new IDisposable[] { host, agent, group, snapshot }) late.Dispose();
        Action[] uses = { () => host.Tick(0.1), () => agent.Set("go", true), () => agent.Save(), () => host.CreateAgent(Path, default), snapshot.RollBack };
        foreach (Action use in uses) Throws<ObjectDisposedException>(use);
    }
}
