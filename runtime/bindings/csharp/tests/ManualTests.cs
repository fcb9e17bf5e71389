using Treewright;
using static Check;
using static Trees;

/// <summary>Runs the classes of docs/csharp.md. The script `test` runs its first program.</summary>
static class ManualTests
{
    public static void TheCoroutineKnocksAndStepsBack()
    {
        using var host = new TreeHost();
        Knock.Add(host);
        Agent atHome = host.Spawn(Node("Knock", "'times': 2"), owner: new Villager());
        Agent away = host.CreateAgent(Path, new Entity(2), new Villager { Position = 6 });
        Equal("Knock!|Knock!|Steps back.|", Printed(() => host.Tick(3, 0.5)));
        Equal((Status.Failure, Status.Success), (atHome.Status, away.Status));
    }

    public static void TheLatentActionIsAnswered()
    {
        using var host = new TreeHost();
        host.AddAction(AskTheWay.Type, () => new AskTheWay());
        Agent agent = host.Spawn(Node("AskTheWay", "'house': { '$key': 'house' }"), "'house': { 'type': 'float' }");
        host.Tick(5, 0.1);
        AskTheWay.AnswerOne(15);
        Equal(Status.Success, agent.Tick(0.1));
        Equal(15, agent.Get<double>("house"));
    }

    public static void TheBellIsHeard()
    {
        using var host = new TreeHost();
        Senses.Add(host);
        string keys = "'visitor': { 'type': 'entity', 'external': true }, 'alarm': { 'type': 'bool', 'scope': 'group' }";
        string root = Parent("Sequence", Node("WaitForEvent", "'event': 'bell'"), Node("WaitUntil", "'condition': 'alarm and is_set(visitor)'"), Node("Emit", "'event': 'opened'"));
        Agent agent = host.Spawn(root, keys);
        host.Tick(0.1);
        Senses.Ring(agent, host.CreateGroup(), new Entity(7));
        Equal("#1 emitted opened|", Printed(() => host.Tick(0.1)));
        Equal(false, agent.IsAlive);
    }

    public static void TheRestGoesOnAfterALoad()
    {
        using var host = new TreeHost();
        host.AddAction(Rest.Type, () => new Rest());
        Agent agent = host.Spawn(Node("Rest"));
        host.Tick(8, 1);
        agent = Rest.SaveAndLoad(agent);
        Equal(Status.Running, agent.Tick(1));
        Equal(Status.Success, agent.Tick(1));
    }
}
