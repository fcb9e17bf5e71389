using System;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>A copy of all of a host's agents and their groups. To take one on every frame, keep a ring of them and retake the oldest.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        private readonly TreeHost host;
        private ulong handle;
        private Agent?[] agents = Array.Empty<Agent?>();

        internal Snapshot(TreeHost host, ulong handle) => (this.host, this.handle) = (host, handle);

        /// <summary>Replaces the copy with one of the present.</summary>
        public void Retake()
        {
            int result = Native.tw_snapshot_take(host.Context.Handle, handle, Dispatcher.Callback, host.User);
            if (result >= 0) host.Table.CopyTo(ref agents);
            host.Complete(result);
        }

        /// <summary>Goes back to the copy, and undoes the agents that came and went. Nothing is halted, and running actions are restored.</summary>
        public void RollBack()
        {
            if (handle == 0) throw new ObjectDisposedException(nameof(Snapshot));
            host.RefuseInsideNode("roll back");
            host.Table.RollBack(agents);
            host.Complete(Native.tw_snapshot_roll_back(host.Context.Handle, handle, Dispatcher.Callback, host.User));
        }

        /// <summary>Frees the copy.</summary>
        public void Dispose()
        {
            if (handle == 0 || host.Context.IsDisposed) return;
            host.Context.Check(Native.tw_snapshot_destroy(host.Context.Handle, handle));
            (handle, agents) = (0, Array.Empty<Agent?>());
        }
    }
}
