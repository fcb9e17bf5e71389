using UnityEngine;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Treewright.Editor")]

namespace Treewright
{
    /// <summary>A tree, catalog or translation, as Unity has imported it.</summary>
    public sealed class TreeFile : ScriptableObject
    {
        [SerializeField, HideInInspector] internal string assetPath;
        [SerializeField, HideInInspector] internal byte[] content;
    }
}
