// As UnityEngine.cs, for the editor.
using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>Not Unity's: what tests use to play the editor's part.</summary>
    public static class EditorStandIn
    {
        public static AssetImporters.ScriptedImporter Importer;
        public static void ReloadAssemblies() => AssemblyReloadEvents.Raise();
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
        internal static void Raise() => beforeAssemblyReload?.Invoke();
    }

    public enum ImportAssetOptions { ForceUpdate }

    public static class AssetDatabase
    {
        public static void ImportAsset(string path, ImportAssetOptions options) => EditorStandIn.Importer.OnImportAsset(new AssetImporters.AssetImportContext { assetPath = path });
        public static Type GetMainAssetTypeAtPath(string assetPath) => StandIn.Assets.TryGetValue(assetPath, out Object asset) ? asset.GetType() : null;
    }

    public class AssetPostprocessor { }
}

namespace UnityEditor.AssetImporters
{
    public class AssetImportContext
    {
        public string assetPath { get; internal set; }
        public void AddObjectToAsset(string identifier, Object obj) { }
        public void SetMainObject(Object obj) => StandIn.Assets[assetPath] = obj;
    }

    public abstract class ScriptedImporter : Object
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string[] exts) { } }
}
