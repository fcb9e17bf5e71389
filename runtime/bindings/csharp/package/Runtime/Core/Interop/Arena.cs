using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Treewright.Interop
{
    /// <summary>Native memory for the arguments of one call. It grows to what the game needs, and is then reused.</summary>
    internal sealed unsafe class Arena
    {
        private readonly List<IntPtr> outgrown = new List<IntPtr>();
        private IntPtr block;
        private long capacity, used;
        private bool isFreed;

        internal byte* Allocate(long size)
        {
            if (isFreed) throw new ObjectDisposedException("TreeHost");
            size = (size + 7) & ~7L;
            if (used + size > capacity)
            {
                long larger = Math.Max(1024, 2 * capacity + size);
                IntPtr next = Marshal.AllocHGlobal((IntPtr)larger);
                outgrown.Add(block);
                (block, capacity, used) = (next, larger, 0);
            }
            used += size;
            return (byte*)block + used - size;
        }

        internal void Reset() => used = 0;

        internal void Free()
        {
            outgrown.ForEach(Marshal.FreeHGlobal);
            Marshal.FreeHGlobal(block);
            isFreed = true;
        }
    }
}
