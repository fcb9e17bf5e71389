using System;
using System.Globalization;
using System.Linq;
using Treewright;

/// <summary>Reads and writes the words of the suite's script and transcript.</summary>
sealed class Words
{
    readonly string[] words;
    int next;

    public Words(string line) => words = line.Split(' ');

    public string Word() => words[next++];

    public int Count() => int.Parse(Word());

    public double Float() => double.Parse(Word(), CultureInfo.InvariantCulture);

    public string Text() => Uri.UnescapeDataString(Word().Substring(1));

    public Status Result() => (Status)Enum.Parse(typeof(Status), Word(), ignoreCase: true);

    public T[] Many<T>(Func<T> read) => Enumerable.Range(0, Count()).Select(_ => read()).ToArray();

    public (string Name, Value Value)[] Fields() => Many(() => (Word(), Value()));

    public Value Value() => Word() switch
    {
        "none" => default(Value),
        "bool" => Word() == "1",
        "int" => long.Parse(Word(), CultureInfo.InvariantCulture),
        "float" => Float(),
        "text" => Text(),
        "vec2" => new Vec2(Float(), Float()),
        "vec3" => new Vec3(Float(), Float(), Float()),
        "entity" => new Entity(ulong.Parse(Word())),
        "color" => new Rgba((byte)Count(), (byte)Count(), (byte)Count(), (byte)Count()),
        "list" => Treewright.Value.List(Many(Value)),
        "record" => Treewright.Value.Record(Fields()),
        string kind => throw new FormatException($"'{kind}' is no kind of value"),
    };

    public static string Of(Value value) => value.Kind switch
    {
        ValueKind.Unset => "none",
        ValueKind.Bool => (bool)value ? "bool 1" : "bool 0",
        ValueKind.Text => $"text '{Uri.EscapeDataString((string)value)}",
        ValueKind.Color when (Rgba)value is var color => $"color {color.R} {color.G} {color.B} {color.A}",
        ValueKind.List => string.Join(" ", value.Items.Select(Of).Prepend($"list {value.Items.Count}")),
        ValueKind.Record => $"record {Of(value.Fields.ToArray())}",
        _ => $"{value.Kind.ToString().ToLowerInvariant()} {value.ToString().Trim('[', ']').Replace(',', ' ')}",
    };

    public static string Of((string Name, Value Value)[] fields) =>
        string.Join(" ", fields.Select(field => $"{field.Name} {Of(field.Value)}").Prepend($"{fields.Length}"));
}
