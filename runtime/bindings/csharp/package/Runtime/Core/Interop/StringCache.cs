using System;
using System.Text;

namespace Treewright.Interop
{
    /// <summary>Gives the same string for the same UTF-8, so that reading a text on every frame makes no garbage.</summary>
    internal sealed unsafe class StringCache
    {
        private const int MaxBytes = 4096;
        /// <summary>A power of two. The table is emptied when it is half full.</summary>
        private const int Slots = 16384;

        private readonly char[] buffer = new char[MaxBytes];
        private readonly string?[] table = new string?[Slots];
        private int count;

        internal string Get(byte* utf8, int size)
        {
            if (size == 0) return "";
            if (size > MaxBytes) return Encoding.UTF8.GetString(utf8, size);

            int length;
            fixed (char* units = buffer) length = Encoding.UTF8.GetChars(utf8, size, units, MaxBytes);
            uint hash = 2166136261; // FNV-1a
            for (int index = 0; index < size; index++) hash = (hash ^ utf8[index]) * 16777619;

            int slot = (int)(hash % Slots);
            for (; table[slot] is string known; slot = (slot + 1) % Slots)
            {
                if (known.Length == length && IsInBuffer(known)) return known;
            }
            if (++count < Slots / 2) return table[slot] = new string(buffer, 0, length);

            Array.Clear(table, 0, Slots);
            count = 1;
            return table[hash % Slots] = new string(buffer, 0, length);
        }

        private bool IsInBuffer(string text)
        {
            for (int index = 0; index < text.Length; index++)
            {
                if (text[index] != buffer[index]) return false;
            }
            return true;
        }
    }
}
