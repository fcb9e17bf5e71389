using Treewright.Interop;

namespace Treewright
{
    /// <summary>The keys of an <see cref="Agent"/> or a <see cref="Group"/>.</summary>
    public abstract unsafe class Blackboard
    {
        internal ulong Handle;
        private protected readonly Context Context;

        private protected Blackboard(Context context) => Context = context;

        /// <summary>Sets a key. It throws if the key is not there, or the value does not fit.</summary>
        public void Set<T>(Key<T> key, T value)
        {
            ulong id = Context.KeyHandle(key.Symbol);
            tw_value raw = default;
            TreeType.Of<T>().Write(value, &raw, Context);
            Context.Check(Write(id, &raw));
        }

        /// <summary>Unsets a key.</summary>
        public void Unset<T>(Key<T> key)
        {
            tw_value raw = default;
            Context.Check(Write(Context.KeyHandle(key.Symbol), &raw));
        }

        /// <summary>A key's value. It throws if the key is unset.</summary>
        public T Get<T>(Key<T> key) => TryGet(key, out T value) ? value : throw new TreeException(TreeError.WrongType, $"the key '{key}' is unset");

        /// <summary>A key's value, or false if it is unset.</summary>
        public bool TryGet<T>(Key<T> key, out T value)
        {
            tw_value raw = default;
            Context.Check(Read(Context.KeyHandle(key.Symbol), &raw));
            bool isSet = raw.kind != (int)ValueKind.Unset;
            value = isSet ? TreeType.Of<T>().Read(&raw, Context) : default!;
            return isSet;
        }

        private protected abstract int Read(ulong key, tw_value* raw);

        private protected abstract int Write(ulong key, tw_value* raw);
    }
}
