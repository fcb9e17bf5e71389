using System.Collections.Generic;
using System.Linq;

namespace Treewright
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing.</summary>
        Unset = 0,
        /// <summary>A <c>bool</c>.</summary>
        Bool,
        /// <summary>An <c>int</c>, of 64 bits.</summary>
        Int,
        /// <summary>A <c>float</c>, of 64 bits.</summary>
        Float,
        /// <summary>A <c>string</c>, an <c>enum</c>'s name, or the path of an <c>asset</c> or <c>tree</c>.</summary>
        Text,
        /// <summary>A <c>vec2</c>.</summary>
        Vec2,
        /// <summary>A <c>vec3</c>.</summary>
        Vec3,
        /// <summary>An <c>entity</c>.</summary>
        Entity,
        /// <summary>A <c>color</c>.</summary>
        Color,
        /// <summary>A <c>list</c>.</summary>
        List,
        /// <summary>A <c>record</c>.</summary>
        Record,
    }

    /// <summary>Anything that a key can hold. The default is unset. A cast to another kind throws <see cref="TreeException"/>.</summary>
    public readonly struct Value
    {
        /// <summary>What it holds.</summary>
        public readonly ValueKind Kind;

        internal readonly long Integer;
        /// <summary>A float is in X.</summary>
        internal readonly Vec3 Numbers;
        /// <summary>A text, or the array of a list or record.</summary>
        internal readonly object? Reference;

        internal Value(ValueKind kind, long integer = 0, Vec3 numbers = default, object? reference = null) =>
            (Kind, Integer, Numbers, Reference) = (kind, integer, numbers, reference);

        /// <summary>A list of these items.</summary>
        public static Value List(params Value[] items) => new Value(ValueKind.List, reference: items.Clone());

        /// <summary>A record of these fields.</summary>
        public static Value Record(params (string Name, Value Value)[] fields) => new Value(ValueKind.Record, reference: fields.Clone());

        /// <summary>A list's items.</summary>
        public IReadOnlyList<Value> Items => (Value[])Expect(ValueKind.List).Reference!;

        /// <summary>A record's fields.</summary>
        public IReadOnlyList<(string Name, Value Value)> Fields => ((string, Value)[])Expect(ValueKind.Record).Reference!;

        /// <summary>A record's field, which is unset if the record lacks it.</summary>
        public Value this[string name] => Fields.FirstOrDefault(field => field.Name == name).Value;

        /// <summary>The value as files write it, in JSON.</summary>
        public override string ToString() => Json.Write(this);

#pragma warning disable CS1591 // The conversions need no comments.
        public static implicit operator Value(bool flag) => new Value(ValueKind.Bool, flag ? 1 : 0);
        public static implicit operator Value(long number) => new Value(ValueKind.Int, number);
        public static implicit operator Value(double number) => new Value(ValueKind.Float, numbers: new Vec3(number, 0, 0));
        public static implicit operator Value(string? text) => text == null ? default : new Value(ValueKind.Text, reference: text);
        public static implicit operator Value(Vec2 vector) => new Value(ValueKind.Vec2, numbers: new Vec3(vector.X, vector.Y, 0));
        public static implicit operator Value(Vec3 vector) => new Value(ValueKind.Vec3, numbers: vector);
        public static implicit operator Value(Entity entity) => new Value(ValueKind.Entity, (long)entity.Id);
        public static implicit operator Value(Rgba color) => new Value(ValueKind.Color, color.Packed);

        public static explicit operator bool(Value value) => value.Expect(ValueKind.Bool).Integer != 0;
        public static explicit operator long(Value value) => value.Expect(ValueKind.Int).Integer;
        public static explicit operator double(Value value) =>
            value.Kind == ValueKind.Int ? value.Integer : value.Expect(ValueKind.Float).Numbers.X;
        public static explicit operator string(Value value) => (string)value.Expect(ValueKind.Text).Reference!;
        public static explicit operator Vec2(Value value) => new Vec2(value.Expect(ValueKind.Vec2).Numbers.X, value.Numbers.Y);
        public static explicit operator Vec3(Value value) => value.Expect(ValueKind.Vec3).Numbers;
        public static explicit operator Entity(Value value) => new Entity((ulong)value.Expect(ValueKind.Entity).Integer);
        public static explicit operator Rgba(Value value) => Rgba.Unpack(value.Expect(ValueKind.Color).Integer);
#pragma warning restore CS1591

        internal static TreeException Misfit(ValueKind found, ValueKind wanted) =>
            new TreeException(TreeError.WrongType, $"the value is {found}, not {wanted}");

        private Value Expect(ValueKind kind) => Kind == kind ? this : throw Misfit(Kind, kind);
    }
}
