using UnityEngine;

namespace Treewright
{
    /// <summary>Lets parameters, keys and payloads hold Unity's vectors and colours.</summary>
    internal static class UnityTypes
    {
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        internal static void Register()
        {
            TreeType.Register(TreeType.Of<Vec2>().As(at => new Vector2((float)at.X, (float)at.Y), at => new Vec2(at.x, at.y)));
            TreeType.Register(TreeType.Of<Vec3>().As(at => new Vector3((float)at.X, (float)at.Y, (float)at.Z), at => new Vec3(at.x, at.y, at.z)));
            TreeType.Register(TreeType.Of<Rgba>().As(color => new Color32(color.R, color.G, color.B, color.A), color => new Rgba(color.r, color.g, color.b, color.a)));
            TreeType.Register(TreeType.Of<Color32>().As<Color>(color => color, color => color));
        }
    }
}
