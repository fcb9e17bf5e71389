using System;
using System.Linq;
using Treewright;

/// <summary>The soldier of runtime/benches/peers, with the same senses and leaves.</summary>
sealed class Soldiers : Bench.IWorkload
{
    public const int Count = 10_000;

    static readonly Key<Vec2> Here = new("here"), Threat = new("threat");
    static readonly Key<double> Suspicion = new("suspicion"), Health = new("health");
    static readonly Key<Entity> Target = new("target");
    static readonly Input<Vec2> To = new("to");
    static readonly Input<Entity> At = new("at");
    static readonly Input<double> Speed = new("speed"), Rate = new("rate");
    static readonly Input<int> Clip = new("clip"), Frames = new("frames"), Line = new("line"), Damage = new("damage");

    readonly TreeHost host = new();
    readonly Body[] bodies = Enumerable.Range(0, Count).Select(_ => new Body()).ToArray();

    public Soldiers(string tree)
    {
        host.AddAction(new NodeType("MoveTo", To, Speed), call => Until(call.Owner<Body>().MoveTo(call.Get(To), call.Get(Speed))));
        host.AddAction(new NodeType("Aim", At, Rate), () => new Aim());
        host.AddAction(new NodeType("Animate", Clip, Frames), () => new Animate());
        host.AddCommand(new NodeType("Bark", Line), call => call.Owner<Body>().Note(100 + (ulong)call.Get(Line)));
        host.AddCommand(new NodeType("Fire", At, Damage), call => call.Owner<Body>().Note(call.Get(At).Id + (ulong)call.Get(Damage)));
        host.LoadFile("soldier.tree.json", tree);
        for (int number = 0; number < Count; number++) bodies[number].Agent = host.CreateAgent("soldier.tree.json", new Entity((ulong)number), bodies[number]);
    }

    public ulong Checksum => bodies.Aggregate(0UL, (sum, body) => sum + body.Checksum);

    public void Frame(int frame)
    {
        for (int number = 0; number < Count; number++) bodies[number].Perceive(frame, number);
        host.Tick(Bench.DeltaTime);
    }

    public void Dispose() => host.Dispose();

    static Status Until(bool isDone) => isDone ? Status.Success : Status.Running;

    static double Distance(Vec2 from, Vec2 to) => Math.Sqrt((from.X - to.X) * (from.X - to.X) + (from.Y - to.Y) * (from.Y - to.Y));

    sealed class Body
    {
        public Agent Agent;
        ulong work;
        Vec2 here;
        (bool HasTarget, double Health) known;

        public ulong Checksum => work ^ (ulong)BitConverter.DoubleToInt64Bits(here.X);

        public void Perceive(int frame, int number)
        {
            uint mixed = (uint)number * 0x9e3779b9;
            int time = (int)((mixed ^ mixed >> 15) * 0x85ebca6b >> 12) + frame;
            var threat = new Vec2(8 + Math.Abs(time % 1024 - 512) * 0.125, 4);
            double range = Distance(here, threat);
            Agent.Set(Here, here);
            Agent.Set(Threat, threat);
            Agent.Set(Suspicion, Math.Min(Math.Max(1.6 - range * 0.025, 0), 1));

            (bool, double) seen = (range < 30, time % 1536 < 128 ? 20 : 100);
            if (seen == known) return;
            known = seen;
            if (known.HasTarget) Agent.Set(Target, new Entity(7));
            else Agent.Unset(Target);
            Agent.Set(Health, known.Health);
        }

        public void Note(ulong number) => work = (work << 5 | work >> 59) ^ number;

        public bool MoveTo(Vec2 to, double speed)
        {
            (double left, double step) = (Distance(here, to), speed * Bench.DeltaTime);
            double share = left <= step ? 1 : step / left;
            here = new Vec2(here.X + (to.X - here.X) * share, here.Y + (to.Y - here.Y) * share);
            return left <= step;
        }
    }

    sealed class Aim : TickedAction
    {
        double progress;

        public override Status Begin(Call call)
        {
            progress = 0;
            return Status.Running;
        }

        public override Status Tick(Call call)
        {
            call.Owner<Body>().Note(call.Get(At).Id);
            return Until((progress += call.Get(Rate)) >= 1);
        }
    }

    sealed class Animate : TickedAction
    {
        int played;

        public override Status Begin(Call call)
        {
            played = 0;
            return Status.Running;
        }

        public override Status Tick(Call call)
        {
            call.Owner<Body>().Note((ulong)call.Get(Clip));
            return Until(++played >= call.Get(Frames));
        }
    }
}
