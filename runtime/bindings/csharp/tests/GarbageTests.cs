using System;
using System.Collections.Generic;
using System.IO;
using Treewright;
using static Check;
using static Trees;

static class GarbageTests
{
    enum Mood { Calm, Wild }

    static long BytesInFrames(Action frame)
    {
        for (int warmUp = 0; warmUp < 100; warmUp++) frame();
        long before = Garbage.Bytes();
        for (int counted = 0; counted < 300; counted++) frame();
        return Garbage.Bytes() - before;
    }

    public static void TheCounterSeesGarbage() => Equal(true, BytesInFrames(() => GC.KeepAlive(new object())) >= 300 * 16);

    public static void ASteadyFrameMakesNone()
    {
        using var host = new TreeHost();
        var (text, mood, at, next) = (new Input<string>("text"), new Input<Mood>("mood"), new Input<Vec3>("at"), new Output<Mood>("next"));
        var (here, name, alarm, bell) = (new Key<Vec3>("here"), new Key<string>("name"), new Key<bool>("alarm"), new TreeEvent<Entity>("bell") { KeepLatest = true });
        int finished = 0, emitted = 0, steps = 0;
        IEnumerable<Step> Forever(Call call)
        {
            for (; ; steps++) yield return Step.Wait(2);
        }
        host.AddEvent(bell);
        host.AddCondition(new NodeType("Look", text, at), call => call.Get(text) == "Ann" && call.Get(at).X == 1 && call.Owner<string>() != call.NodeId);
        host.AddCommand(new NodeType("Turn", mood, next), call => call.Set(next, call.Get(mood)));
        host.AddCommand(new NodeType("Refuse"), call => call.Fail("no"));
        host.AddAction(Rest.Type, () => new Rest());
        host.AddAction(AskTheWay.Type, () => new AskTheWay());
        host.AddCoroutine(new NodeType("Forever"), Forever);
        host.Emitted += (_, _, payload) => emitted += ((string)payload).Length;
        host.Finished += (agent, result, _) =>
        {
            finished += result == Status.Success ? 1 : 0;
            agent.Restart();
        };
        string keys = "'here': { 'type': 'vec3', 'external': true }, 'name': { 'type': 'string', 'external': true }, 'house': { 'type': 'float' }, "
            + "'mood': { 'type': 'enum', 'values': ['Calm', 'Wild'] }, 'alarm': { 'type': 'bool', 'scope': 'group' }";
        string root = Parent(
            "Sequence", Node("Look", "'text': { '$key': 'name' }, 'at': { '$key': 'here' }"), Node("Turn", "'mood': 'Wild', 'next': { '$key': 'mood' }"),
            Parent("Inverter", Node("Refuse")), Node("Rest"), Node("AskTheWay", "'house': { '$key': 'house' }"), Node("WaitForEvent", "'event': 'bell'"),
            Node("Emit", "'event': 'said', 'payload': 'x'"));
        Agent agent = host.Spawn(root, keys, "owner");
        host.LoadFile("forever.tree.json", Tree(Node("Forever")));
        host.CreateAgent("forever.tree.json", new Entity(2));
        Group group = host.CreateGroup();
        agent.Join(group);
        agent.Observe(rows: true);
        var rows = new List<Row>();

        Equal(0, BytesInFrames(() =>
        {
            agent.Set(here, new Vec3(1, 2, 3));
            agent.Set(name, "Ann");
            agent.Set("house", agent.Get(here).Y + agent.Get(name).Length);
            group.Set(alarm, agent.Status == Status.Running);
            agent.Post(bell, agent.Entity);
            while (AskTheWay.Asking.Count > 0) AskTheWay.AnswerOne(15);
            host.Tick(1);
            agent.GetRows(rows);
        }));
        AskTheWay.Asking.Clear();
        Equal((33, 33, 199), (finished, emitted, steps));
    }

    class Drift : TickedAction
    {
        float metres;

        public override Status Begin(Call call)
        {
            metres = 0;
            return Status.Running;
        }

        public override Status Tick(Call call)
        {
            metres += 0.5f;
            return call.Seconds == 2 * metres ? Status.Running : Status.Failure;
        }

        public override void Save(Call call, BinaryWriter writer) => writer.Write(metres);

        public override Status Restore(Call call, BinaryReader reader)
        {
            metres = reader.ReadSingle();
            return Status.Running;
        }
    }

    public static void ARollbackOnEveryFrameMakesNone()
    {
        using var host = new TreeHost();
        host.AddAction(Rest.Type, () => new Rest());
        host.AddAction(new NodeType("Drift"), () => new Drift());
        Agent agent = host.Spawn(Parent("Parallel", Parent("Repeat", Node("Rest")), Node("Drift")));
        using Snapshot snapshot = host.TakeSnapshot();
        Equal(0, BytesInFrames(() =>
        {
            snapshot.Retake();
            host.Tick(3, 1);
            snapshot.RollBack();
            host.Tick(1);
        }));
        Equal((Status.Running, 400.0), (agent.Status, agent.Seconds));
    }
}
