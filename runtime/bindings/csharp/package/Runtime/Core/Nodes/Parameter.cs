using System;
using System.Collections.Generic;
using System.Linq;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>A parameter of a node type, or a field of a record. Several node types and hosts may share one.</summary>
    public abstract class Parameter
    {
        private protected Parameter(string name) => Name = name ?? throw new ArgumentNullException(nameof(name));

        /// <summary>What trees call it.</summary>
        public string Name { get; }

        /// <summary>What the editor says of it.</summary>
        public string? Help { get; set; }

        /// <summary>A node may leave it out, although it has no default.</summary>
        public bool Optional { get; set; }

        private protected abstract IEnumerable<(string, Value)> Fields();

        /// <summary>The parameters as a catalog has them.</summary>
        internal static Value Describe(Parameter[] parameters) => Value.Record(parameters.Select(parameter =>
        {
            IEnumerable<(string, Value)> fields = parameter.Fields().Append(("help", parameter.Help)).Append(("optional", parameter.Optional));
            return (parameter.Name, Value.Record(fields.ToArray()));
        }).ToArray());
    }

    /// <summary>A parameter that a node reads: a literal, or what the bound key holds now.</summary>
    public sealed class Input<T> : Parameter
    {
        private TreeType<T>? type;
        private T defaultValue = default!;
        private bool hasDefault;

        /// <summary>The input of this name. With no type, it has the one that is registered.</summary>
        public Input(string name, TreeType<T>? type = null) : base(name) => this.type = type;

        /// <summary>Its value where a node gives none, and while its key is unset.</summary>
        public T Default
        {
            get => defaultValue;
            set => (defaultValue, hasDefault) = (value, true);
        }

        /// <summary>The least that designers may give a number.</summary>
        public double? Min { get; set; }

        /// <summary>The most that designers may give a number.</summary>
        public double? Max { get; set; }

        /// <summary>Shown after a number.</summary>
        public string? Unit { get; set; }

        /// <summary>A text is edited in a box of several lines.</summary>
        public bool Multiline { get; set; }

        /// <summary>Players see this text, so it is a line for translators.</summary>
        public bool Translate { get; set; }

        private TreeType<T> Type => type ??= TreeType.Of<T>();

        internal unsafe T Read(tw_value* raw, Context context)
        {
            if (raw->kind == (int)ValueKind.Unset) throw Failure($"'{Name}' has no value");
            try
            {
                return Type.Read(raw, context);
            }
            catch (TreeException misfit)
            {
                throw Failure($"'{Name}': {misfit.Message}");
            }
        }

        private static TreeException Failure(string reason) => new TreeException(TreeError.WrongType, reason) { IsNodeFailure = true };

        private protected override IEnumerable<(string, Value)> Fields() => Type.Fields.Concat(new (string, Value)[]
        {
            ("default", hasDefault ? Type.ToValue(defaultValue) : default),
            ("min", Min.HasValue ? Min.Value : default(Value)),
            ("max", Max.HasValue ? Max.Value : default(Value)),
            ("unit", Unit),
            ("multiline", Multiline),
            ("translate", Translate),
        });
    }

    /// <summary>A parameter that names a key for the node to write.</summary>
    public sealed class Output<T> : Parameter
    {
        private TreeType<T>? type;

        /// <summary>The output of this name. With no type, it has the one that is registered.</summary>
        public Output(string name, TreeType<T>? type = null) : base(name) => this.type = type;

        internal TreeType<T> Type => type ??= TreeType.Of<T>();

        private protected override IEnumerable<(string, Value)> Fields() => Type.Fields.Append(("output", true));
    }
}
