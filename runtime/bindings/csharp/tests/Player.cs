using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Treewright;

/// <summary>Plays the script of the suite for bindings, with stubs written in C#.</summary>
sealed class Player
{
    sealed class Outcome
    {
        public Status Result;
        public int Ticks;
        public (string Name, Value Value)[] Outputs;
    }

    sealed class Run
    {
        public Outcome Outcome;
        public Parameter[] Parameters;
        public Ticket Ticket;
        public long Due;
    }

    readonly TextWriter transcript;
    readonly bool isTraced, isTicked;
    readonly Dictionary<string, Queue<Outcome>> stubs = new();
    readonly Dictionary<string, Run> runs = new();
    TreeHost host;
    Agent agent;
    Group group;
    string project;
    long tick;

    Player(TextWriter transcript, bool isTraced, bool isTicked) => (this.transcript, this.isTraced, this.isTicked) = (transcript, isTraced, isTicked);

    public static void Play(string folder, string transcript, bool isTraced, bool isTicked)
    {
        using var writer = new StreamWriter(transcript) { NewLine = "\n" };
        var player = new Player(writer, isTraced, isTicked);
        foreach (string line in File.ReadLines(Path.Combine(folder, "script.txt"))) player.Obey(folder, new Words(line));
    }

    void Obey(string folder, Words line)
    {
        switch (line.Word())
        {
            case "project":
                host?.Dispose();
                (host, project) = (new TreeHost(), Path.Combine(folder, line.Word()));
                host.Emitted += (_, name, payload) => transcript.WriteLine($"heard {name} {Words.Of(payload)}");
                break;
            case "type": Declare(line); break;
            case "event": host.AddEvent(line.Word(), line.Text()); break;
            case "load": host.LoadFolder(project); break;
            case "case":
                transcript.WriteLine($"case {line.Word()}");
                stubs.Clear();
                runs.Clear();
                (agent, group, tick) = (host.CreateAgent(line.Word(), default, seed: ulong.Parse(line.Word())), host.CreateGroup(), 0);
                agent.Join(group);
                agent.Observe(rows: false, isTraced);
                break;
            case "stub":
                stubs[line.Word()] = new Queue<Outcome>(line.Many(() => new Outcome { Result = line.Result(), Ticks = line.Count(), Outputs = line.Fields() }));
                break;
            case "init": agent.Set(line.Word(), line.Value()); break;
            case "set":
                string key = line.Word();
                agent.Set(key, line.Value());
                WriteKey("wrote", key);
                break;
            case "share": group.Set(line.Word(), line.Value()); break;
            case "post": agent.Post(new TreeEvent<Value>(line.Word()), line.Value()); break;
            case "finish":
                Run run = runs[line.Word()];
                (run.Outcome, run.Due) = (new Outcome { Result = line.Result(), Outputs = line.Fields() }, tick + 1);
                break;
            case "tick":
                (int times, double deltaTime) = (line.Count(), line.Float());
                for (; times > 0 && agent.Status == Status.Running; times--) Tick(deltaTime);
                break;
            case "read": WriteKey("key", line.Word()); break;
            case "end":
                transcript.WriteLine($"result {agent.Status.ToString().ToLowerInvariant()} {Words.Of(agent.Outcome)}");
                agent.Dispose();
                group.Dispose();
                break;
            case string word: throw new FormatException($"'{word}' is no instruction");
        }
    }

    void WriteKey(string word, string key) => transcript.WriteLine($"{word} {key} {Words.Of(agent.TryGet(key, out Value value) ? value : default)}");

    void Tick(double deltaTime)
    {
        tick++;
        foreach (Run run in runs.Values.Where(run => !isTicked && run.Due == tick))
        {
            foreach (var (name, value) in run.Outcome.Outputs) run.Ticket.Set(OutputOf(run.Parameters, name), value);
            _ = run.Outcome.Result == Status.Success ? run.Ticket.Succeed() : run.Ticket.Fail();
        }
        transcript.WriteLine("tick");
        host.Tick(deltaTime);
        if (isTraced) transcript.Write(agent.TakeTrace());
    }

    void Declare(Words line)
    {
        (string name, string kind, string entry) = (line.Word(), line.Word(), line.Text());
        Parameter[] parameters = line.Many<Parameter>(() => line.Word() == "in" ? new Input<Value>(line.Word()) : new Output<Value>(line.Word()));
        var type = new NodeType(name, parameters) { Entry = entry };
        bool Succeeds(Call call) => Finish(call, parameters, Start(call, parameters)) == Status.Success;

        if (kind == "condition") host.AddCondition(type, Succeeds);
        else if (kind == "command") host.AddCommand(type, call => _ = Succeeds(call) ? default : call.Fail("its stub says so"));
        else host.AddAction(type, () => isTicked ? new TickedStub(new Stub(this, parameters)) : new Stub(this, parameters));
    }

    Outcome Start(Call call, Parameter[] parameters)
    {
        var inputs = parameters.OfType<Input<Value>>().Select(input => (input.Name, call.TryGet(input, out Value value) ? value : default));
        transcript.WriteLine($"saw {call.NodeId} {Words.Of(inputs.ToArray())}");
        Queue<Outcome> outcomes = stubs[call.NodeId];
        return outcomes.Count > 1 ? outcomes.Dequeue() : outcomes.Peek();
    }

    static Status Finish(Call call, Parameter[] parameters, Outcome outcome)
    {
        foreach (var (name, value) in outcome.Outputs) call.Set(OutputOf(parameters, name), value);
        return outcome.Result;
    }

    static Output<Value> OutputOf(Parameter[] parameters, string name) => (Output<Value>)parameters.Single(parameter => parameter.Name == name);

    sealed class Stub : TreeAction
    {
        readonly Player player;
        readonly Parameter[] parameters;
        Run run;

        public Stub(Player player, Parameter[] parameters) => (this.player, this.parameters) = (player, parameters);

        public override Status Prepare(Call call)
        {
            Outcome outcome = player.Start(call, parameters);
            long due = outcome.Result == Status.Running ? long.MaxValue : player.tick + outcome.Ticks;
            run = new Run { Outcome = outcome, Parameters = parameters, Ticket = call.Ticket, Due = due };
            return FinishIfDue(call);
        }

        public override Status Begin(Call call)
        {
            player.transcript.WriteLine($"began {call.NodeId}");
            player.runs[call.NodeId] = run;
            return Status.Running;
        }

        public override void Halt(Call call) => player.transcript.WriteLine($"halted {call.NodeId}");

        public Status FinishIfDue(Call call) => run.Due <= player.tick ? Finish(call, parameters, run.Outcome) : Status.Running;
    }

    sealed class TickedStub : TickedAction
    {
        readonly Stub stub;

        public TickedStub(Stub stub) => this.stub = stub;

        public override Status Prepare(Call call) => stub.Prepare(call);
        public override Status Begin(Call call) => stub.Begin(call);
        public override Status Tick(Call call) => stub.FinishIfDue(call);
        public override void Halt(Call call) => stub.Halt(call);
    }
}
