using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Treewright
{
    /// <summary>Keeps the path in each file right when it moves, and gives changed trees to the game while it plays.</summary>
    internal sealed class TreeFileWatcher : AssetPostprocessor
    {
        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            foreach (string path in moved.Where(IsTreeFile)) AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
            if (!Application.isPlaying || !imported.Any(IsTreeFile) || TreeRunner.Current == null) return;
            try
            {
                TreeRunner.Current.Reload();
            }
            catch (TreeException broken)
            {
                Debug.LogError(broken.Message, TreeRunner.Current);
            }
        }

        private static bool IsTreeFile(string path) => AssetDatabase.GetMainAssetTypeAtPath(path) == typeof(TreeFile);
    }
}
