using System;

namespace Treewright
{
    /// <summary>Why the runtime refused something. Later versions may add causes.</summary>
    public enum TreeError
    {
        /// <summary>An argument cannot be used.</summary>
        Argument = -1,
        /// <summary>The agent, group or snapshot was disposed, or is another host's.</summary>
        Handle = -2,
        /// <summary>This cannot be done from inside a node.</summary>
        InsideNode = -3,
        /// <summary>This can be done only from inside a node.</summary>
        OutsideNode = -4,
        /// <summary>A file cannot be read, or a tree does not compile.</summary>
        Load = -5,
        /// <summary>The tree has no such key, or nothing knows the event.</summary>
        UnknownName = -6,
        /// <summary>A value is unset, or is not of the type that was needed.</summary>
        WrongType = -7,
        /// <summary>It cannot be done now, as when an event's queue is full or a port is taken.</summary>
        Refused = -8,
        /// <summary>A save cannot be written or read.</summary>
        Save = -9,
        /// <summary>A fault in Treewright, or a native library of another version.</summary>
        Internal = -11,
    }

    /// <summary>A refusal by the runtime. The message names the cause.</summary>
    public sealed class TreeException : Exception
    {
        internal TreeException(TreeError error, string message) : base(message) => Error = error;

        /// <summary>The kind of cause.</summary>
        public TreeError Error { get; }

        /// <summary>The tree is at fault and not the game's code, so the node fails and nothing is rethrown.</summary>
        internal bool IsNodeFailure { get; set; }
    }
}
