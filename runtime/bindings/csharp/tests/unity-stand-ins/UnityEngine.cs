// The few members of Unity that the package and the manual use, with Unity's signatures, and just enough behaviour to test with.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    /// <summary>Not Unity's: where tests put objects, and find what was logged.</summary>
    public static class StandIn
    {
        public static readonly List<Object> Scene = new();
        public static readonly Dictionary<string, Object> Assets = new();
        public static readonly List<object> Log = new();
    }

    public class Object
    {
        public string name { get; set; } = "Object";
        public static T FindAnyObjectByType<T>() where T : Object => StandIn.Scene.OfType<T>().FirstOrDefault();
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public class Transform : Object
    {
        public Vector3 position { get; set; }
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new();
        public bool enabled { get; set; } = true;
        public bool isActiveAndEnabled => enabled;
    }

    public static class Resources
    {
        public static T[] LoadAll<T>(string path) where T : Object =>
            StandIn.Assets.Where(asset => asset.Key.Contains($"/Resources/{path}/")).Select(asset => asset.Value).OfType<T>().ToArray();
    }

    public static class Debug
    {
        public static bool isDebugBuild => true;
        public static void LogWarning(object message, Object context) => StandIn.Log.Add(message);
        public static void LogError(object message, Object context) => StandIn.Log.Add(message);
        public static void LogException(Exception exception, Object context) => StandIn.Log.Add(exception);
    }

    public static class Application
    {
        public static bool isPlaying => true;
        public static string productName => "Game";
    }

    public static class Time
    {
        public static float deltaTime => 0.5f;
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 MoveTowards(Vector3 current, Vector3 target, float maxDistanceDelta)
        {
            (float x, float y, float z) = (target.x - current.x, target.y - current.y, target.z - current.z);
            float share = maxDistanceDelta / (float)Math.Sqrt(x * x + y * y + z * z);
            return share >= 1 ? target : new Vector3(current.x + x * share, current.y + y * share, current.z + z * share);
        }

        public static bool operator ==(Vector3 left, Vector3 right) => left.Equals(right);
        public static bool operator !=(Vector3 left, Vector3 right) => !left.Equals(right);
        public override bool Equals(object other) => other is Vector3 vector && (x, y, z) == (vector.x, vector.y, vector.z);
        public override int GetHashCode() => (x, y, z).GetHashCode();
    }

    public struct Color
    {
        public float r, g, b, a;
    }

    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
        public static implicit operator Color(Color32 from) => new() { r = from.r / 255f, g = from.g / 255f, b = from.b / 255f, a = from.a / 255f };
        public static implicit operator Color32(Color from) => new((byte)(from.r * 255), (byte)(from.g * 255), (byte)(from.b * 255), (byte)(from.a * 255));
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute { public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class ContextMenu : Attribute { public ContextMenu(string itemName) { } }
    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }

    // These only have to be there, so that a name of ours that clashes with one does not compile.
    public class Input { }
    public class Event { }
    public class Tree { }
    public class Coroutine { }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0, T1>(T0 first, T1 second);

    public class UnityEvent<T0, T1>
    {
        UnityAction<T0, T1> listeners;
        public void AddListener(UnityAction<T0, T1> call) => listeners += call;
        public void Invoke(T0 first, T1 second) => listeners?.Invoke(first, second);
    }
}
