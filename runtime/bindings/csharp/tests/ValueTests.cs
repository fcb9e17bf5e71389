using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Treewright;
using static Check;
using static Trees;

static class ValueTests
{
    enum Mood { Calm, Wild = 7 }

    /// <summary>Passes a value from the game through a key, an input, an output and an event, and as a default.</summary>
    static void RoundTrip<T>(T value, string declared, string json)
    {
        using var host = new TreeHost();
        var (from, fallback, to) = (new Input<T>("from"), new Input<T>("fallback") { Default = value }, new Output<T>("to"));
        var posted = new TreeEvent<T>("posted");
        string Show(T shown) => TreeType.Of<T>().ToValue(shown).ToString();
        var seen = new List<string>();
        host.AddEvent(posted);
        host.AddCommand(new NodeType("Copy", from, fallback, to), call =>
        {
            call.Set(to, call.Get(from));
            seen.Add(Show(call.Get(fallback)));
        });
        string root = Parent("Sequence", Node("Copy", "'from': { '$key': 'a' }, 'to': { '$key': 'b' }"), Node("WaitForEvent", "'event': 'posted', 'payload': { '$key': 'c' }"));
        Agent agent = host.Spawn(root, $"'a': {{ {declared}, 'external': true }}, 'b': {{ {declared} }}, 'c': {{ {declared} }}");
        agent.Set("a", value);
        host.Tick(0.1);
        agent.Post(posted, value);
        host.Tick(0.1);
        seen.AddRange(new[] { Show(agent.Get<T>("b")), Show(agent.Get<T>("c")), agent.Keys()["b"].ToString() });
        Equal(string.Join(" ", Enumerable.Repeat(json, 4)), seen.Take());
        agent.Unset<T>("a");
        Equal(false, agent.TryGet<T>("a", out _));
    }

    public static void EveryTypeCrossesWhole()
    {
        RoundTrip(true, "'type': 'bool'", "true");
        RoundTrip(-3, "'type': 'int'", "-3");
        RoundTrip(long.MinValue, "'type': 'int'", "-9223372036854775808");
        RoundTrip(0.5f, "'type': 'float'", "0.5");
        RoundTrip(0.1 + 0.2, "'type': 'float'", "0.30000000000000004");
        RoundTrip("", "'type': 'string'", "\"\"");
        RoundTrip("é 日本 🌳 \"\0", "'type': 'string'", "\"é 日本 🌳 \\u0022\\u0000\"");
        RoundTrip(new string('é', 5000), "'type': 'string'", $"\"{new string('é', 5000)}\"");
        RoundTrip(new Vec2(1.5, -2), "'type': 'vec2'", "[1.5,-2]");
        RoundTrip(new Vec3(1, 2, 0.1), "'type': 'vec3'", "[1,2,0.1]");
        RoundTrip(new Entity(ulong.MaxValue), "'type': 'entity'", "18446744073709551615");
        RoundTrip(new Rgba(255, 136, 0, 1), "'type': 'color'", "\"#ff880001\"");
        RoundTrip(Mood.Wild, "'type': 'enum', 'values': ['Calm', 'Wild']", "\"Wild\"");
        RoundTrip(Value.Record(("n", 1), ("tags", Value.List("a", "b"))), "'type': 'any'", "{\"n\":1,\"tags\":[\"a\",\"b\"]}");
    }

    public static void TheGamesOwnTypesCrossWhole()
    {
        TreeType<Version> version = TreeType.Record(new Input<int>("major"), new Input<int>("minor")).As(
            record => new Version((int)(long)record["major"], (int)(long)record["minor"]),
            own => Value.Record(("major", own.Major), ("minor", own.Minor)));
        TreeType.Register(TreeType.List(version));
        string declared = "'type': 'list', 'item': { 'type': 'record', 'fields': { 'major': 'int', 'minor': 'int' } }";
        Version[] versions = Enumerable.Range(0, 300).Select(minor => new Version(1, minor)).ToArray();
        RoundTrip(versions, declared, $"[{string.Join(",", versions.Select(own => $"{{\"major\":1,\"minor\":{own.Minor}}}"))}]");
    }

    public static void AValueThatIsNestedWithoutEndIsRefused()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn(Node("Idle"), "'a': { 'external': true }");
        Value deep = Enumerable.Range(0, 100_000).Aggregate((Value)1, (inner, _) => Value.List(inner));
        Refused(TreeError.Argument, "nested", () => agent.Set("a", deep));
    }

    public static void MoreTextsThanTheCacheHoldsStayThemselves()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn(Node("Idle"), "'a': { 'type': 'string', 'external': true }");
        for (int number = 0; number < 20_000; number++)
        {
            agent.Set("a", $"text {number % 9_000}");
            Equal($"text {number % 9_000}", agent.Get<string>("a"));
        }
    }

    public static void TheCatalogHasAllThatWasDeclaredInAnyCulture()
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (commas.NumberFormat.NumberDecimalSeparator, commas.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = commas;
        using var host = new TreeHost();
        Parameter[] parameters =
        {
            new Input<double>("speed") { Default = 1.5, Min = -1, Max = 9.5, Unit = "m/s", Help = "Fast." },
            new Input<string>("text") { Multiline = true, Translate = true, Optional = true },
            new Input<string>("art", TreeType.Asset("png")),
            new Input<string>("brain", TreeType.Tree()),
            new Output<Mood>("mood"),
        };
        var type = new NodeType("Go", parameters)
        {
            Caption = "{speed}", Category = "Moves", Help = "Goes.", Keywords = new[] { "walk" }, Icon = "boat", Deprecated = true, ReplacedBy = "Cut", Stub = (Status.Failure, 2.5),
        };
        host.AddAction(type, _ => Status.Success);
        host.AddCommand(new NodeType("Cut") { TakesOver = true }, _ => { });
        host.AddEvent(new TreeEvent<Entity>("step") { Help = "Heard.", KeepLatest = true });
        string catalog = Regex.Replace(host.CatalogJson(), @"\s", "").Replace('"', '\'');
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;

        string[] parts =
        {
            "'kind':'action'", "'caption':'{speed}'", "'category':'Moves'", "'help':'Goes.'", "'keywords':['walk']", "'icon':'boat'", "'deprecated':true",
            "'replaced_by':'Cut'", "'result':'failure','seconds':2.5", "'type':'float','default':1.5", "'min':-1,'max':9.5", "'unit':'m/s'", "'help':'Fast.'",
            "'multiline':true", "'translate':true", "'optional':true", "'extensions':['png']", "'brain':{'type':'tree'}", "'values':['Calm','Wild']",
            "'output':true", "'takes_over':true", "'payload':{'type':'entity'}", "'keep_latest':true", "'help':'Heard.'",
        };
        foreach (string part in parts) Contains(part, catalog);
    }

    public static void DesignersSeeAFloatAsItWasTyped()
    {
        using var host = new TreeHost();
        var pace = new Input<float>("pace") { Default = 0.3f, Min = 0.1f, Max = 1 / 3.0 };
        host.AddCondition(new NodeType("Go", pace, new Input<Vec2>("at") { Default = new Vec2(0.7f, 2) }), call => call.Get(pace) == 0.1f);
        string catalog = Regex.Replace(host.CatalogJson(), @"\s", "");
        foreach (string part in new[] { "\"default\":0.3,", "\"min\":0.1,", "\"max\":0.3333333333333333", "[0.7,2" }) Contains(part, catalog);
        Equal(Status.Success, host.Spawn(Node("Go", "'pace': 0.1")).Tick(0.1));
    }

    public static void HostsOnSeveralThreadsShareKeysAndParameters()
    {
        var (count, seen) = (new Key<int>("count"), new Input<int>("seen"));
        Parallel.For(0, 4, thread =>
        {
            using var host = new TreeHost();
            int total = 0;
            host.AddAction(new NodeType("Add", seen), call =>
            {
                total += call.Get(seen);
                return Status.Running;
            });
            Agent agent = host.Spawn(Node("Add", "'seen': { '$key': 'count' }"), "'count': { 'type': 'int', 'external': true }");
            for (int tick = 0; tick < 1000; tick++)
            {
                agent.Set(count, thread);
                host.Tick(0.1);
            }
            Equal(1000 * thread, total);
        });
    }
}
