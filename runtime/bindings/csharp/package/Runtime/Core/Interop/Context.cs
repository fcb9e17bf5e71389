using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Treewright.Interop
{
    /// <summary>Owns a native context, and carries texts, values and errors to and from it.</summary>
    internal sealed unsafe class Context : IDisposable
    {
        /// <summary>TW_ERROR_STALE_TICKET, which is never thrown.</summary>
        private const int TicketIsStale = -10;

        internal readonly ulong Handle;

        private readonly Arena arena = new Arena();
        private readonly StringCache strings = new StringCache();
        /// <summary>By the number of each name. 0 is one that has not been looked up.</summary>
        private ulong[] keys = Array.Empty<ulong>(), events = Array.Empty<ulong>();

        internal Context()
        {
            uint version = Native.tw_abi_version();
            if (version < Native.TW_ABI_VERSION)
                throw new TreeException(TreeError.Internal, $"the treewright_c library is of version {version}, and this code needs {Native.TW_ABI_VERSION}");
            ulong handle;
            Check(Native.tw_context_create(&handle));
            Handle = handle;
        }

        ~Context() => Dispose();

        internal bool IsDisposed { get; private set; }

        public void Dispose()
        {
            if (IsDisposed) return;
            IsDisposed = true;
            if (Handle != 0) Native.tw_context_destroy(Handle);
            arena.Free();
            GC.SuppressFinalize(this);
        }

        /// <summary>Ends a native call: lets go of its arguments, and throws if it failed.</summary>
        internal void Check(int result)
        {
            arena.Reset();
            if (result < 0) throw Failure(result)!;
        }

        /// <summary>As <see cref="Check"/>, but false for a ticket whose action has ended.</summary>
        internal bool CheckTicket(int result)
        {
            bool isStale = result == TicketIsStale;
            Check(isStale ? 0 : result);
            return !isStale;
        }

        /// <summary>Null for a call that succeeded.</summary>
        internal Exception? Failure(int result)
        {
            if (result >= 0) return null;
            if (IsDisposed) return new ObjectDisposedException("TreeHost");
            return new TreeException((TreeError)result, Read(Native.tw_error(Handle)) ?? "");
        }

        internal ulong KeyHandle(Symbol? name)
        {
            if (name == null) throw new ArgumentException("The key has no name");
            ref ulong handle = ref Slot(ref keys, name);
            if (handle != 0) return handle;
            ulong found;
            Check(Native.tw_find_key(Handle, WriteName(name.Name), &found));
            return handle = found;
        }

        internal ulong EventHandle(Symbol name)
        {
            ref ulong handle = ref Slot(ref events, name);
            if (handle != 0) return handle;
            ulong found;
            Check(Native.tw_find_event(Handle, WriteName(name.Name), &found));
            return handle = found;
        }

        private static ref ulong Slot(ref ulong[] handles, Symbol name)
        {
            if (name.Number >= handles.Length) Array.Resize(ref handles, 2 * name.Number + 16);
            return ref handles[name.Number];
        }

        /// <summary>A name or path, which the library takes up to a NUL.</summary>
        internal byte* WriteName(string name)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            if (name.IndexOf('\0') >= 0) throw new ArgumentException($"'{name.Replace("\0", "\\0")}' has a NUL character in it");
            return WriteText(name, out _);
        }

        /// <summary>A sentence for people, or null.</summary>
        internal byte* WriteMessage(string? message) => message == null ? null : WriteText(message.Replace('\0', ' '), out _);

        internal byte* WriteText(string text, out uint size)
        {
            int count = Encoding.UTF8.GetByteCount(text);
            byte* bytes = arena.Allocate(count + 1L);
            fixed (char* units = text) Encoding.UTF8.GetBytes(units, text.Length, bytes, count);
            bytes[count] = 0;
            size = (uint)count;
            return bytes;
        }

        /// <summary>Gives a list or record this many unset items.</summary>
        internal tw_value* WriteItems(int count)
        {
            var items = (tw_value*)arena.Allocate((long)count * sizeof(tw_value));
            for (int index = 0; index < count; index++) items[index] = default;
            return items;
        }

        internal string? Read(byte* text)
        {
            if (text == null) return null;
            int size = 0;
            while (text[size] != 0) size++;
            return strings.Get(text, size);
        }

        internal static byte[] ReadBytes(byte* bytes, nuint size)
        {
            var copy = new byte[size];
            Marshal.Copy((IntPtr)bytes, copy, 0, copy.Length);
            return copy;
        }

        internal string ReadText(tw_value* raw) => strings.Get(raw->text, (int)raw->count);

        internal Value Read(tw_value* raw)
        {
            var kind = (ValueKind)raw->kind;
            switch (kind)
            {
                case ValueKind.Text:
                    return ReadText(raw);
                case ValueKind.List:
                    var items = new Value[raw->count];
                    for (int index = 0; index < items.Length; index++) items[index] = Read(raw->items + index);
                    return new Value(kind, reference: items);
                case ValueKind.Record:
                    var fields = new (string, Value)[raw->count];
                    for (int index = 0; index < fields.Length; index++)
                        fields[index] = (ReadText(raw->items + 2 * index), Read(raw->items + 2 * index + 1));
                    return new Value(kind, reference: fields);
                default:
                    return new Value(kind, raw->integer, new Vec3(raw->x, raw->y, raw->z));
            }
        }

        internal void Write(Value value, tw_value* raw, int depth = 0)
        {
            // The library has the limit. This only keeps the stack safe until it is asked.
            if (depth > 256) throw new TreeException(TreeError.Argument, "the value's lists and records are nested too deeply");
            raw->kind = (int)value.Kind;
            raw->integer = value.Integer;
            (raw->x, raw->y, raw->z) = (value.Numbers.X, value.Numbers.Y, value.Numbers.Z);
            switch (value.Reference)
            {
                case string text:
                    raw->text = WriteText(text, out raw->count);
                    break;
                case Value[] items:
                    raw->count = (uint)items.Length;
                    raw->items = WriteItems(items.Length);
                    for (int index = 0; index < items.Length; index++) Write(items[index], raw->items + index, depth + 1);
                    break;
                case ValueTuple<string, Value>[] fields:
                    raw->count = (uint)fields.Length;
                    raw->items = WriteItems(2 * fields.Length);
                    for (int index = 0; index < fields.Length; index++)
                    {
                        Write(fields[index].Item1, raw->items + 2 * index);
                        Write(fields[index].Item2, raw->items + 2 * index + 1, depth + 1);
                    }
                    break;
            }
        }
    }
}
