using System;
using System.Collections.Generic;
using System.Linq;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>What designers see a <typeparamref name="T"/> as, and how it is converted. <see cref="TreeType"/> makes them.</summary>
    public sealed unsafe class TreeType<T>
    {
        internal delegate T Reader(tw_value* raw, Context context);
        /// <summary>Fills in a value that is unset.</summary>
        internal delegate void Writer(T value, tw_value* raw, Context context);

        /// <summary>The one that keys use, and parameters unless they name another.</summary>
        internal static TreeType<T>? Default;

        /// <summary>The type's fields in a catalog.</summary>
        internal readonly (string Name, Value Value)[] Fields;
        internal readonly Reader Read;
        internal readonly Writer Write;
        /// <summary>For a default in a catalog.</summary>
        internal readonly Func<T, Value> ToValue;

        internal TreeType((string, Value)[] fields, Reader read, Writer write, Func<T, Value> toValue) =>
            (Fields, Read, Write, ToValue) = (fields, read, write, toValue);

        /// <summary>A type of the game's own, which designers see as this one.</summary>
        public TreeType<TOwn> As<TOwn>(Func<T, TOwn> read, Func<TOwn, T> write) => new TreeType<TOwn>(
            Fields,
            (raw, context) => read(Read(raw, context)),
            (value, raw, context) =>
            {
                if (value is not null) Write(write(value), raw, context);
            },
            value => ToValue(write(value)));

        internal TreeType<T> Described(params (string, Value)[] fields) => new TreeType<T>(fields, Read, Write, ToValue);
    }

    /// <summary>The types that parameters, keys and payloads can have.</summary>
    public static unsafe class TreeType
    {
        static TreeType()
        {
            Add("bool", ValueKind.Bool, (raw, _) => Expect(raw, ValueKind.Bool)->integer != 0, (flag, raw, _) => raw->integer = flag ? 1 : 0, (bool flag) => flag);
            Add("int", ValueKind.Int, (raw, _) => Expect(raw, ValueKind.Int)->integer, (number, raw, _) => raw->integer = number, (long number) => number);
            Add("float", ValueKind.Float, ReadFloat, (number, raw, _) => raw->x = number, (double number) => number);
            Add("vec2", ValueKind.Vec2, (raw, _) => new Vec2(Expect(raw, ValueKind.Vec2)->x, raw->y), (at, raw, _) => (raw->x, raw->y) = (at.X, at.Y), (Vec2 at) => at);
            Add("vec3", ValueKind.Vec3, (raw, _) => new Vec3(Expect(raw, ValueKind.Vec3)->x, raw->y, raw->z), (at, raw, _) => (raw->x, raw->y, raw->z) = (at.X, at.Y, at.Z), (Vec3 at) => at);
            Add("entity", ValueKind.Entity, (raw, _) => new Entity((ulong)Expect(raw, ValueKind.Entity)->integer), (entity, raw, _) => raw->integer = (long)entity.Id, (Entity entity) => entity);
            Add("color", ValueKind.Color, (raw, _) => Rgba.Unpack(Expect(raw, ValueKind.Color)->integer), (color, raw, _) => raw->integer = color.Packed, (Rgba color) => color);
            Register(new TreeType<string>(Named("string"), (raw, context) => context.ReadText(Expect(raw, ValueKind.Text)), (text, raw, context) => context.Write(text, raw), text => text));
            Register(new TreeType<Value>(Named("any"), (raw, context) => context.Read(raw), (value, raw, context) => context.Write(value, raw), value => value));
            Register(Of<long>().As(Narrow, number => number));
            Register(Of<double>().As(number => (float)number, number => number));
        }

        /// <summary>
        /// The type that was registered for <typeparamref name="T"/>. From the start there are <c>bool</c>, <c>int</c>, <c>long</c>, <c>float</c>,
        /// <c>double</c>, <c>string</c>, every enum, <see cref="Vec2"/>, <see cref="Vec3"/>, <see cref="Entity"/>, <see cref="Rgba"/> and <see cref="Value"/>.
        /// </summary>
        public static TreeType<T> Of<T>() => TreeType<T>.Default ??= OfEnum<T>();

        /// <summary>Lets keys, events and parameters hold a <typeparamref name="T"/>, in every host.</summary>
        public static void Register<T>(TreeType<T> type) => TreeType<T>.Default = type ?? throw new ArgumentNullException(nameof(type));

        /// <summary>An <c>enum</c>: a text that is one of these.</summary>
        public static TreeType<string> OneOf(params string[] names) => Of<string>().Described(("type", "enum"), ("values", Json.Texts(names)));

        /// <summary>An <c>asset</c>: the path of a file with one of these endings (<c>png</c>), or with any if there are none.</summary>
        public static TreeType<string> Asset(params string[] extensions) => Of<string>().Described(("type", "asset"), ("extensions", Json.Texts(extensions)));

        /// <summary>A <c>tree</c>: the path of a tree in the project.</summary>
        public static TreeType<string> Tree() => Of<string>().Described(Named("tree"));

        /// <summary>A <c>record</c> with these fields. <see cref="TreeType{T}.As"/> turns it into a type of the game's own.</summary>
        public static TreeType<Value> Record(params Parameter[] fields) => Of<Value>().Described(("type", "record"), ("fields", Parameter.Describe(fields)));

        /// <summary>A <c>list</c>. Reading one makes a new array.</summary>
        public static TreeType<T[]> List<T>(TreeType<T> item) => new TreeType<T[]>(
            new (string, Value)[] { ("type", "list"), ("item", Value.Record(item.Fields)) },
            (raw, context) =>
            {
                var items = new T[Expect(raw, ValueKind.List)->count];
                for (int index = 0; index < items.Length; index++) items[index] = item.Read(raw->items + index, context);
                return items;
            },
            (items, raw, context) =>
            {
                if (items == null) return;
                raw->kind = (int)ValueKind.List;
                raw->count = (uint)items.Length;
                raw->items = context.WriteItems(items.Length);
                for (int index = 0; index < items.Length; index++) item.Write(items[index], raw->items + index, context);
            },
            items => Value.List(items.Select(item.ToValue).ToArray()));

        private static TreeType<T> OfEnum<T>()
        {
            if (!typeof(T).IsEnum) throw new ArgumentException($"Trees cannot hold a {typeof(T)} until it is given to TreeType.Register");
            string[] names = Enum.GetNames(typeof(T));
            var values = (T[])Enum.GetValues(typeof(T));
            return OneOf(names).As(
                name =>
                {
                    int index = Array.IndexOf(names, name);
                    return index >= 0 ? values[index] : throw new TreeException(TreeError.WrongType, $"'{name}' is not a {typeof(T).Name}");
                },
                value =>
                {
                    for (int index = 0; index < values.Length; index++)
                    {
                        if (EqualityComparer<T>.Default.Equals(values[index], value)) return names[index];
                    }
                    throw new TreeException(TreeError.WrongType, $"{value} has no name in {typeof(T).Name}");
                });
        }

        private static void Add<T>(string name, ValueKind kind, TreeType<T>.Reader read, TreeType<T>.Writer write, Func<T, Value> toValue) =>
            Register(new TreeType<T>(Named(name), read, (value, raw, context) =>
            {
                raw->kind = (int)kind;
                write(value, raw, context);
            }, toValue));

        private static (string, Value)[] Named(string name) => new (string, Value)[] { ("type", name) };

        private static tw_value* Expect(tw_value* raw, ValueKind kind) => raw->kind == (int)kind ? raw : throw Value.Misfit((ValueKind)raw->kind, kind);

        private static double ReadFloat(tw_value* raw, Context context) => raw->kind == (int)ValueKind.Int ? raw->integer : Expect(raw, ValueKind.Float)->x;

        private static int Narrow(long number) =>
            number == (int)number ? (int)number : throw new TreeException(TreeError.WrongType, $"{number} does not fit in 32 bits");
    }
}
