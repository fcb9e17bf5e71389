using System;

namespace Treewright
{
    /// <summary>What a node or a whole tree is doing, or how it ended.</summary>
    public enum Status
    {
        /// <summary>It failed.</summary>
        Failure = 0,
        /// <summary>It succeeded.</summary>
        Success = 1,
        /// <summary>It has not finished.</summary>
        Running = 2,
    }

    /// <summary>The game's own 64-bit handle for something. Trees only store and compare it.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        /// <summary>The handle.</summary>
        public readonly ulong Id;

        /// <summary>Wraps a handle.</summary>
        public Entity(ulong id) => Id = id;

        /// <inheritdoc/>
        public bool Equals(Entity other) => Id == other.Id;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Entity entity && Equals(entity);
        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"#{Id}";
        /// <summary>Whether the handles are the same.</summary>
        public static bool operator ==(Entity left, Entity right) => left.Id == right.Id;
        /// <summary>Whether the handles differ.</summary>
        public static bool operator !=(Entity left, Entity right) => left.Id != right.Id;
    }

    /// <summary>A <c>vec2</c>, at the precision that trees use.</summary>
    public readonly struct Vec2
    {
        /// <summary>A coordinate.</summary>
        public readonly double X, Y;

        /// <summary>Makes a vector.</summary>
        public Vec2(double x, double y) => (X, Y) = (x, y);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    /// <summary>A <c>vec3</c>, at the precision that trees use.</summary>
    public readonly struct Vec3
    {
        /// <summary>A coordinate.</summary>
        public readonly double X, Y, Z;

        /// <summary>Makes a vector.</summary>
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A <c>color</c>.</summary>
    public readonly struct Rgba
    {
        /// <summary>A channel.</summary>
        public readonly byte R, G, B, A;

        /// <summary>Makes a colour.</summary>
        public Rgba(byte r, byte g, byte b, byte a = 255) => (R, G, B, A) = (r, g, b, a);

        internal long Packed => (long)R << 24 | (long)G << 16 | (long)B << 8 | A;

        internal static Rgba Unpack(long bits) => new Rgba((byte)(bits >> 24), (byte)(bits >> 16), (byte)(bits >> 8), (byte)bits);

        /// <summary>As files write it: <c>#ff8800ff</c>.</summary>
        public override string ToString() => $"#{Packed:x8}";
    }
}
