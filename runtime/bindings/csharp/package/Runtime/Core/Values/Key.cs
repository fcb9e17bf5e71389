using System;
using System.Collections.Generic;

namespace Treewright
{
    /// <summary>A key of the blackboard, in any tree and host. A string converts to one, which costs a look-up, so keep those that are used on every frame.</summary>
    public readonly struct Key<T>
    {
        internal readonly Symbol Symbol;

        /// <summary>The key of this name.</summary>
        public Key(string name) => Symbol = Symbol.Of(name);

        /// <summary>The key of this name.</summary>
        public static implicit operator Key<T>(string name) => new Key<T>(name);

        /// <summary>The key's name.</summary>
        public override string ToString() => Symbol?.Name ?? "";
    }

    /// <summary>A name with a small number, by which a host finds its own handle for that name in an array.</summary>
    internal sealed class Symbol
    {
        private static readonly Dictionary<string, Symbol> All = new Dictionary<string, Symbol>();

        internal readonly string Name;
        internal readonly int Number;

        private Symbol(string name, int number) => (Name, Number) = (name, number);

        internal static Symbol Of(string name)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            lock (All)
            {
                if (!All.TryGetValue(name, out Symbol symbol)) All.Add(name, symbol = new Symbol(name, All.Count));
                return symbol;
            }
        }
    }
}
