using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Treewright
{
    /// <summary>Writes values as JSON, for which .NET Standard has no library.</summary>
    internal static class Json
    {
        /// <summary>Nobody types a longer number.</summary>
        private const int MaxTypedLength = 12;

        internal static string Write(Value value) => Write(value, Exactly);

        /// <summary>For designers to read: the game's <c>0.1f</c> is 0.1, and not 0.10000000149011612.</summary>
        internal static string WriteEntry(Value entry) => Write(entry, AsTyped);

        internal static Value Texts(IEnumerable<string> texts) => Value.List(texts.Select(text => (Value)text).ToArray());

        private static string Write(Value value, Func<double, string> number) => value.Kind switch
        {
            ValueKind.Bool => (bool)value ? "true" : "false",
            ValueKind.Int => value.Integer.ToString(CultureInfo.InvariantCulture),
            ValueKind.Float => number((double)value),
            ValueKind.Text => Quote((string)value),
            ValueKind.Vec2 => Write(Value.List(value.Numbers.X, value.Numbers.Y), number),
            ValueKind.Vec3 => Write(Value.List(value.Numbers.X, value.Numbers.Y, value.Numbers.Z), number),
            ValueKind.Entity => ((Entity)value).Id.ToString(CultureInfo.InvariantCulture),
            ValueKind.Color => Quote(((Rgba)value).ToString()),
            ValueKind.List => $"[{string.Join(",", value.Items.Select(item => Write(item, number)))}]",
            ValueKind.Record => $"{{{string.Join(",", value.Fields.Select(field => $"{Quote(field.Name)}:{Write(field.Value, number)}"))}}}",
            _ => "null",
        };

        private static string Exactly(double number) => number.ToString("R", CultureInfo.InvariantCulture);

        private static string AsTyped(double number)
        {
            string exact = Exactly(number);
            bool wasFloat = exact.Length > MaxTypedLength && (float)number == number && number != Math.Floor(number);
            return wasFloat ? ((float)number).ToString("R", CultureInfo.InvariantCulture) : exact;
        }

        private static string Quote(string text) =>
            $"\"{string.Concat(text.Select(unit => unit < ' ' || unit == '"' || unit == '\\' ? $"\\u{(int)unit:x4}" : unit.ToString()))}\"";
    }
}
