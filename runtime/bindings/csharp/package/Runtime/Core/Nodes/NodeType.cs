using System;

namespace Treewright
{
    /// <summary>A node type as designers see it. <see cref="TreeHost"/> joins it to its code.</summary>
    public sealed class NodeType
    {
        private readonly Parameter[] parameters;

        /// <summary>The type of this name. The editor shows the parameters in this order.</summary>
        public NodeType(string name, params Parameter[] parameters)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            if (Array.IndexOf(parameters, null) >= 0)
                throw new ArgumentException($"A parameter of {name} is null. If it is a static field, declare it above the node type.");
            this.parameters = (Parameter[])parameters.Clone();
        }

        /// <summary>What trees call it.</summary>
        public string Name { get; }

        /// <summary>What its nodes say, with each <c>{parameter}</c> filled in.</summary>
        public string? Caption { get; set; }

        /// <summary>Where the palette lists it.</summary>
        public string? Category { get; set; }

        /// <summary>What the editor says of it.</summary>
        public string? Help { get; set; }

        /// <summary>More words that the palette finds it by.</summary>
        public string[] Keywords { get; set; } = Array.Empty<string>();

        /// <summary>The name of a Phosphor icon, such as <c>video-camera</c>.</summary>
        public string? Icon { get; set; }

        /// <summary>A command, decorator or composite first halts the branches that it outranks, as every action does.</summary>
        public bool TakesOver { get; set; }

        /// <summary>Its uses get a warning.</summary>
        public bool Deprecated { get; set; }

        /// <summary>The type that the editor offers in place of a deprecated one.</summary>
        public string? ReplacedBy { get; set; }

        /// <summary>The built-in that stands in for a decorator or composite in a rehearsal.</summary>
        public string? SimulateAs { get; set; }

        /// <summary>How it ends in a rehearsal, and after how long.</summary>
        public (Status Result, double Seconds)? Stub { get; set; }

        /// <summary>The catalog's entry as it is, in place of the properties.</summary>
        internal string? Entry { get; set; }

        internal uint PositionOf(Parameter parameter)
        {
            for (int position = 0; position < parameters.Length; position++)
            {
                if (parameters[position] == parameter) return (uint)position;
            }
            throw new ArgumentException($"The parameter '{parameter?.Name}' was not given to the node type {Name}");
        }

        internal string Describe(string kind) => Entry ?? Json.WriteEntry(Value.Record(
            ("kind", kind),
            ("caption", Caption),
            ("category", Category),
            ("help", Help),
            ("keywords", Json.Texts(Keywords)),
            ("icon", Icon),
            ("takes_over", TakesOver && kind == "command"),
            ("deprecated", Deprecated),
            ("replaced_by", ReplacedBy),
            ("simulate_as", SimulateAs),
            ("stub", DescribeStub()),
            ("params", Parameter.Describe(parameters))));

        private Value DescribeStub() => Stub is var (result, seconds)
            ? Value.Record(("result", result.ToString().ToLowerInvariant()), ("seconds", seconds > 0 ? seconds : default(Value)))
            : default;
    }
}
