using System;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>Agents that <see cref="Agent.Join"/> one share their keys of <c>group</c> scope, and hear each other's events.</summary>
    public sealed unsafe class Group : Blackboard, IDisposable
    {
        private bool isDisposed;

        internal Group(Context context, ulong handle) : base(context) => Handle = handle;

        /// <summary>Takes a key out, so that members may join with another type for it.</summary>
        public void Remove(string key) => Context.Check(Native.tw_group_remove(Context.Handle, Handle, Context.KeyHandle(Symbol.Of(key))));

        /// <summary>The group's keys, for <see cref="TreeHost.RestoreGroup"/>. Its members are saved separately.</summary>
        public byte[] Save(SaveFormat format = SaveFormat.Json)
        {
            byte* bytes;
            nuint size;
            Context.Check(Native.tw_group_save(Context.Handle, Handle, (int)format, &bytes, &size));
            return Context.ReadBytes(bytes, size);
        }

        /// <summary>Lets go of the group. Its members go on sharing it.</summary>
        public void Dispose()
        {
            if (isDisposed || Context.IsDisposed) return;
            Context.Check(Native.tw_group_destroy(Context.Handle, Handle));
            isDisposed = true;
        }

        private protected override int Read(ulong key, tw_value* raw) => Native.tw_group_get(Context.Handle, Handle, key, raw);

        private protected override int Write(ulong key, tw_value* raw) => Native.tw_group_set(Context.Handle, Handle, key, raw);
    }
}
