using System;
using System.IO;
using System.Runtime.InteropServices;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>The objects of all running actions, by ticket, and the streams that they save to and restore from.</summary>
    internal sealed unsafe class RunTable
    {
        private readonly Context context;
        private readonly MemoryStream stream = new MemoryStream();
        private readonly BinaryWriter writer;
        private readonly BinaryReader reader;
        private TreeAction?[] runs = new TreeAction?[16];

        internal RunTable(Context context) => (this.context, writer, reader) = (context, new Writer(stream), new BinaryReader(stream));

        /// <summary>The low half of a ticket is a small index.</summary>
        internal ref TreeAction? this[ulong ticket]
        {
            get
            {
                int index = (int)ticket;
                if (index >= runs.Length) Array.Resize(ref runs, 2 * index);
                return ref runs[index];
            }
        }

        internal void Save(TreeAction action, Call call)
        {
            stream.SetLength(0);
            action.Save(call, writer);
            fixed (byte* bytes = stream.GetBuffer()) context.Check(Native.tw_call_save(context.Handle, bytes, (nuint)stream.Length));
        }

        internal Status Restore(TreeAction action, Call call)
        {
            int size = (int)call.Raw->saved_size;
            stream.SetLength(size);
            if (size > 0) Marshal.Copy((IntPtr)call.Raw->saved, stream.GetBuffer(), 0, size);
            stream.Position = 0;
            return action.Restore(call, reader);
        }

        /// <summary>Mono's own allocates an array for each floating-point number.</summary>
        private sealed class Writer : BinaryWriter
        {
            internal Writer(Stream stream) : base(stream) { }

            public override void Write(double value) => Write(*(long*)&value);

            public override void Write(float value) => Write(*(int*)&value);
        }
    }
}
