namespace Treewright
{
    /// <summary>What events with and without a payload have in common.</summary>
    public abstract class TreeEventBase
    {
        internal readonly Symbol Symbol;

        private protected TreeEventBase(string name) => Symbol = Symbol.Of(name);

        /// <summary>What trees call it.</summary>
        public string Name => Symbol.Name;

        /// <summary>What the editor says of it.</summary>
        public string? Help { get; set; }

        /// <summary>A new post replaces one that is still waiting. Set it for an event that is posted more than once a tick.</summary>
        public bool KeepLatest { get; set; }

        private protected virtual Value Payload => default;

        internal Value Describe() => Value.Record(("help", Help), ("keep_latest", KeepLatest), ("payload", Payload));
    }

    /// <summary>An event that carries nothing.</summary>
    public sealed class TreeEvent : TreeEventBase
    {
        /// <summary>The event of this name.</summary>
        public TreeEvent(string name) : base(name) { }
    }

    /// <summary>An event that carries a <typeparamref name="T"/>.</summary>
    public sealed class TreeEvent<T> : TreeEventBase
    {
        private readonly TreeType<T>? type;

        /// <summary>The event of this name. With no type, it has the one that is registered.</summary>
        public TreeEvent(string name, TreeType<T>? type = null) : base(name) => this.type = type;

        internal TreeType<T> Type => type ?? TreeType.Of<T>();

        private protected override Value Payload => Value.Record(Type.Fields);
    }
}
