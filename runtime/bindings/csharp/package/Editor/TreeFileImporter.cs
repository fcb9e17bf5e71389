using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Treewright
{
    /// <summary>Keeps each file's bytes as they are, since the runtime reads them itself.</summary>
    [ScriptedImporter(1, new[] { "tree.json", "nodes.json", "translation.json" })]
    internal sealed class TreeFileImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            TreeFile file = ScriptableObject.CreateInstance<TreeFile>();
            file.assetPath = context.assetPath;
            file.content = File.ReadAllBytes(context.assetPath);
            context.AddObjectToAsset("file", file);
            context.SetMainObject(file);
        }
    }
}
