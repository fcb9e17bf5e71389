using System.Collections.Generic;
using Treewright;

/// <summary>Trees for tests, in JSON with ' for ".</summary>
static class Trees
{
    public const string Path = "t.tree.json";

    public static string Tree(string root, string keys = "") => $"{{ 'format': 1, 'blackboard': {{ {keys} }}, 'root': {root} }}".Replace('\'', '"');

    public static string Node(string type, string parameters = "", params string[] children) =>
        $"{{ 'type': '{type}', 'params': {{ {parameters} }}, 'children': [{string.Join(", ", children)}] }}";

    public static string Parent(string type, params string[] children) => Node(type, "", children);

    /// <summary>Runs `first` while the key `go` is true, and else `second`.</summary>
    public static string Either(string first, string second) => Parent("Priority", Node("Guard", "'condition': 'go'", first), second);

    public const string Go = "'go': { 'type': 'bool', 'default': false, 'external': true }";

    public static Agent Spawn(this TreeHost host, string root, string keys = "", object owner = null)
    {
        host.LoadFile(Path, Tree(root, keys));
        return host.CreateAgent(Path, new Entity(1), owner);
    }

    public static void Tick(this TreeHost host, int times, double deltaTime)
    {
        for (int tick = 0; tick < times; tick++) host.Tick(deltaTime);
    }

    /// <summary>Empties a log, and gives what it held.</summary>
    public static string Take(this List<string> log)
    {
        string taken = string.Join(" ", log);
        log.Clear();
        return taken;
    }
}

/// <summary>A latent action that logs its hooks.</summary>
class Logged : TreeAction
{
    public static readonly Input<string> Name = new("name");
    public static readonly Output<int> Answer = new("answer") { Optional = true };

    readonly List<string> log;
    readonly List<Ticket> tickets;
    string name;

    Logged(List<string> log, List<Ticket> tickets) => (this.log, this.tickets) = (log, tickets);

    public static string Node(string name) => $"{{ 'id': '{name}', 'type': 'Logged', 'params': {{ 'name': '{name}' }} }}";

    public static (List<string>, List<Ticket>) Add(TreeHost host)
    {
        var (log, tickets) = (new List<string>(), new List<Ticket>());
        host.AddAction(new NodeType("Logged", Name, Answer), () => new Logged(log, tickets));
        return (log, tickets);
    }

    public override Status Prepare(Call call)
    {
        name = call.Get(Name);
        log.Add($"{name}.prepare");
        return name == "settled" ? Status.Success : Status.Running;
    }

    public override Status Begin(Call call)
    {
        log.Add($"{name}.begin");
        tickets.Add(call.Ticket);
        return Status.Running;
    }

    public override void Halt(Call call) => log.Add($"{name}.halt");

    public override void End(Call call) => log.Add($"{name}.end");
}
