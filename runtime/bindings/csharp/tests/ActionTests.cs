using System.Collections.Generic;
using Treewright;
using static Check;
using static Trees;

static class ActionTests
{
    public static void TheOldActionEndsBeforeTheNewOneBegins()
    {
        using var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        Agent agent = host.Spawn(Either(Logged.Node("new"), Logged.Node("old")), Go);
        host.Tick(3, 0.1);
        Equal("old.prepare old.begin", log.Take());
        agent.Set("go", true);
        host.Tick(0.1);
        Equal("new.prepare old.halt old.end new.begin", log.Take());
        agent.Dispose();
        Equal("new.halt new.end", log.Take());
    }

    public static void AnActionThatPrepareSettlesNeverBegins()
    {
        using var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        Equal(Status.Success, host.Spawn(Logged.Node("settled")).Tick(0.1));
        Equal("settled.prepare", log.Take());
    }

    public static void ATicketReadsInputsAndGivesOutputs()
    {
        using var host = new TreeHost();
        var (_, tickets) = Logged.Add(host);
        string keys = "'who': { 'type': 'string', 'default': 'Ann', 'external': true }, 'n': { 'type': 'int' }";
        Agent agent = host.Spawn(Node("Logged", "'name': { '$key': 'who' }, 'answer': { '$key': 'n' }"), keys);
        host.Tick(0.1);
        agent.Set("who", "Bo");
        Equal(true, tickets[0].TryGet(Logged.Name, out string name));
        Equal("Bo", name);
        Equal(true, tickets[0].Set(Logged.Answer, 42));
        Equal(true, tickets[0].Succeed());
        host.Tick(0.1);
        Equal(Status.Success, agent.Status);
        Equal(42, agent.Get<int>("n"));
    }

    public static void ALateAnswerDoesNotReachTheNextRun()
    {
        var host = new TreeHost();
        var (_, tickets) = Logged.Add(host);
        Agent agent = host.Spawn(Logged.Node("a"));
        host.Tick(0.1);
        agent.Restart();
        host.Tick(0.1);
        Equal(false, tickets[0].IsRunning);
        Equal(false, tickets[0].Succeed());
        Equal(false, tickets[0].Set(Logged.Answer, 1));
        Equal(false, tickets[0].TryGet(Logged.Name, out _));
        Equal(Status.Running, agent.Tick(0.1));
        Equal(true, tickets[1].IsRunning);
        host.Dispose();
        Equal(false, tickets[1].Fail("too late"));
        Equal(false, default(Ticket).Succeed());
    }

    public static void ACoroutineWaitsAsLongAsAWaitNode()
    {
        foreach (var (seconds, deltaTime) in new[] { (1.0, 0.1), (0.3, 0.1), (1.0, 1 / 30.0), (0.25, 1 / 60.0), (0.05, 0.1), (7.7, 0.7) })
        {
            using var host = new TreeHost();
            var ended = new List<double>();
            host.Finished += (agent, _, _) => ended.Add(agent.Seconds);
            host.AddCoroutine(new NodeType("Nap"), _ => new[] { Step.Wait(seconds) });
            host.Spawn(Node("Nap"));
            host.LoadFile("wait.tree.json", Tree(Node("Wait", $"'seconds': {(Value)seconds}")));
            host.CreateAgent("wait.tree.json", new Entity(2));
            host.Tick(40, deltaTime);
            Equal(2, ended.Count);
            Equal(ended[1], ended[0]);
        }
    }

    public static void CoroutinesOfSeveralAgentsKeepTheirOwnPlaces()
    {
        var log = new List<string>();
        IEnumerable<Step> Count(Call call)
        {
            try
            {
                for (int step = 1; step <= 2; step++)
                {
                    log.Add($"{call.Owner<string>()}{step}");
                    yield return Step.NextTick;
                }
                yield return Step.Fail("out of numbers");
            }
            finally
            {
                log.Add($"{call.Owner<string>()}.finally");
            }
        }
        using var host = new TreeHost();
        host.AddCoroutine(new NodeType("Count"), Count);
        Agent first = host.Spawn(Node("Count"), owner: "a");
        first.Observe(rows: false, trace: true);
        host.Tick(0.1);
        Agent second = host.CreateAgent(Path, new Entity(2), "b");
        host.Tick(2, 0.1);
        second.Halt();
        Equal("a1 a2 b1 a.finally b2 b.finally", log.Take());
        Equal(Status.Failure, first.Status);
        Contains("out of numbers", first.TakeTrace());
    }

    public static void ACoroutineMayHandOverItsTicketAndWaitForEver()
    {
        Ticket ticket = default;
        bool hasCleanedUp = false;
        IEnumerable<Step> Ask(Call call)
        {
            ticket = call.Ticket;
            try
            {
                yield return Step.Wait(double.PositiveInfinity);
            }
            finally
            {
                hasCleanedUp = true;
            }
        }
        using var host = new TreeHost();
        host.AddCoroutine(new NodeType("Ask"), Ask);
        Agent agent = host.Spawn(Node("Ask"));
        host.Tick(5, 1000);
        Equal(true, ticket.Fail());
        host.Tick(0.1);
        Equal((Status.Failure, true), (agent.Status, hasCleanedUp));
    }

    class TakeTurns : TickedAction
    {
        int turn;

        public override Status Begin(Call call)
        {
            turn = 0;
            return Status.Running;
        }

        public override Status Tick(Call call)
        {
            if (turn > 0) call.HaltChild(turn - 1);
            call.TickChild(turn++);
            return turn < call.ChildCount ? Status.Running : Status.Success;
        }
    }

    public static void ACompositeRunsItsChildrenInsideItsOwnTurn()
    {
        using var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        host.AddComposite(new NodeType("TakeTurns") { SimulateAs = "Sequence" }, () => new TakeTurns());
        Agent agent = host.Spawn(Parent("TakeTurns", Logged.Node("a"), Logged.Node("b")));
        for (int round = 0; round < 2; round++)
        {
            host.Tick(2, 0.1);
            Equal(Status.Success, agent.Status);
            Equal("a.prepare a.begin a.halt a.end b.prepare b.begin b.halt b.end", log.Take());
            agent.Restart();
        }
    }

    class PassOn : TickedAction
    {
        public override Status Tick(Call call) => call.TickChild(0);
    }

    public static void ADecoratorDisplacesOnlyIfItTakesOver()
    {
        foreach (bool takesOver in new[] { false, true })
        {
            using var host = new TreeHost();
            var (log, _) = Logged.Add(host);
            host.AddDecorator(new NodeType("PassOn") { TakesOver = takesOver }, () => new PassOn());
            Agent agent = host.Spawn(Either(Parent("PassOn", Node("Fail")), Logged.Node("old")), Go);
            host.Tick(0.1);
            log.Clear();
            agent.Set("go", true);
            host.Tick(0.1);
            Equal(takesOver ? "old.halt old.end old.prepare old.begin" : "", log.Take());
        }
    }

    public static void ANodeMayCreateAndDisposeAgents()
    {
        using var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        host.LoadFile("child.tree.json", Tree(Logged.Node("child")));
        host.AddCommand(new NodeType("Split"), call =>
        {
            host.CreateAgent("child.tree.json", new Entity(2));
            call.Agent.Dispose();
        });
        host.Emitted += (agent, name, _) => log.Add($"{agent.Owner}.{name}");
        Agent parent = host.Spawn(Parent("Finally", Parent("Sequence", Node("Split"), Logged.Node("parent")), Node("Emit", "'event': 'gone'")), owner: "parent");
        host.Tick(2, 0.1);
        Equal(false, parent.IsAlive);
        Equal(new Entity(2), host.Agents()[0].Entity);
        string hooks = log.Take();
        Contains("parent.prepare parent.begin parent.halt parent.end", hooks);
        Contains("parent.gone", hooks);
        Contains("child.prepare child.begin", hooks);
    }

    public static void DisposingTheHostHaltsItsAgents()
    {
        var host = new TreeHost();
        var (log, _) = Logged.Add(host);
        Agent agent = host.Spawn(Logged.Node("a"));
        host.Tick(0.1);
        host.Dispose();
        Equal("a.prepare a.begin a.halt a.end", log.Take());
        Equal(false, agent.IsAlive);
    }

    public static void RandomNumbersFollowTheSeed()
    {
        using var host = new TreeHost();
        var draws = new List<double>();
        host.AddCommand(new NodeType("Draw"), call => draws.Add(call.Random()));
        host.Spawn(Node("Draw"));
        host.CreateAgent(Path, new Entity(2));
        host.CreateAgent(Path, new Entity(3), seed: 1);
        host.Tick(0.1);
        Equal(draws[0], draws[2]);
        Equal(false, draws[0] == draws[1]);
    }
}
