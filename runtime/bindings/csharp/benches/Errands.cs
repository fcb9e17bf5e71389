using System.Collections.Generic;
using System.Linq;
using Treewright;

/// <summary>Agents that go from one errand to the next. Each takes 1 to 5 s, so about 550 end and begin in a frame.</summary>
sealed class Errands : Bench.IWorkload
{
    public const int Count = 100_000;

    const string Tree = @"{ ""format"": 1, ""blackboard"": { ""alarm"": { ""type"": ""bool"", ""default"": false, ""external"": true } },
        ""root"": { ""type"": ""Repeat"", ""children"": [{ ""type"": ""Priority"", ""children"": [
          { ""type"": ""Guard"", ""params"": { ""condition"": ""alarm"" }, ""children"": [{ ""type"": ""Errand"", ""params"": { ""frames"": 10 } }] },
          { ""type"": ""Sequence"", ""children"": [
            { ""type"": ""Errand"", ""params"": { ""frames"": 60 } }, { ""type"": ""Errand"", ""params"": { ""frames"": 60 } }] }] }] } }";

    static readonly Input<int> Frames = new("frames");
    static readonly NodeType Type = new("Errand", Frames);

    readonly TreeHost host = new();
    /// <summary>The game's timer wheel: the tickets that are due in each frame.</summary>
    readonly List<Ticket>[] wheel = Enumerable.Range(0, 512).Select(_ => new List<Ticket>(1024)).ToArray();
    int now;

    public Errands(bool asCoroutines)
    {
        if (asCoroutines) host.AddCoroutine(Type, Steps);
        else host.AddAction(Type, () => new Errand { Game = this });
        host.LoadFile("errands.tree.json", Tree);
        for (ulong id = 0; id < Count; id++) host.CreateAgent("errands.tree.json", new Entity(id));
    }

    public ulong Checksum { get; private set; }

    public void Frame(int frame)
    {
        now = frame;
        List<Ticket> due = wheel[frame % wheel.Length];
        foreach (Ticket ticket in due) ticket.Succeed();
        due.Clear();
        host.Tick(Bench.DeltaTime);
    }

    public void Dispose() => host.Dispose();

    int Begin(Call call)
    {
        Checksum += (ulong)now;
        return call.Get(Frames) + (int)(240 * call.Random());
    }

    IEnumerable<Step> Steps(Call call)
    {
        yield return Step.Wait(Begin(call) * Bench.DeltaTime);
    }

    sealed class Errand : TreeAction
    {
        public Errands Game;

        public override Status Begin(Call call)
        {
            Game.wheel[(Game.now + Game.Begin(call)) % Game.wheel.Length].Add(call.Ticket);
            return Status.Running;
        }
    }
}
