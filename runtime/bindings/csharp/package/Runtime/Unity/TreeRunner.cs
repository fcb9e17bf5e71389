using System;
using UnityEngine;

namespace Treewright
{
    /// <summary>Loads the project and ticks every <see cref="TreeAgent"/>. Derive from it to add the game's nodes, and put one in the scene.</summary>
    public abstract class TreeRunner : MonoBehaviour
    {
        private static TreeRunner current;

        /// <summary>The Treewright project, as a folder of Assets/Resources.</summary>
        [Tooltip("The Treewright project, as a folder of Assets/Resources.")]
        public string folder = "Trees";

        /// <summary>Lets Treewright attach, in the Unity editor and in development builds.</summary>
        [Tooltip("Lets Treewright attach, in the Unity editor and in development builds.")]
        public bool liveLink = true;

        private TreeHost host;

        /// <summary>The scene's runner, or null.</summary>
        public static TreeRunner Current => current != null ? current : current = FindAnyObjectByType<TreeRunner>();

        /// <summary>The host, which is made when it is first needed.</summary>
        public TreeHost Host => host ??= Open();

        /// <summary>An attached Treewright has the trees paused, so the rest of the game should stand still too.</summary>
        public bool IsPausedByEditor { get; private set; }

        private string Root => $"Assets/Resources/{folder.Trim('/')}/";

        /// <summary>Adds the game's node types and events.</summary>
        protected abstract void AddNodes(TreeHost host);

        /// <summary>Ticks all agents. Override it to tick at another time.</summary>
        protected virtual void Update() => IsPausedByEditor = !Host.Tick(Time.deltaTime);

        /// <summary>Halts all agents, and closes the live link.</summary>
        protected virtual void OnDestroy() => Close();

        internal string PathOf(TreeFile file) => file.assetPath.StartsWith(Root, StringComparison.Ordinal)
            ? file.assetPath.Substring(Root.Length)
            : throw new ArgumentException($"{file.assetPath} is not in the project's folder, {Root}");

        internal void Reload()
        {
            if (host == null) return;
            Load(host);
            string losses = host.Reload();
            if (losses != "") Debug.LogWarning(losses, this);
        }

        private TreeHost Open()
        {
            UnityTypes.Register();
            var opened = new TreeHost();
            try
            {
                AddNodes(opened);
                Load(opened);
            }
            catch
            {
                // Each frame tries again, and the library has room for only so many hosts.
                opened.Dispose();
                throw;
            }
            opened.Error += (agent, exception) => Debug.LogException(exception, agent.Owner as UnityEngine.Object);
            opened.Emitted += (agent, eventName, payload) => (agent.Owner as TreeAgent)?.emitted.Invoke(eventName, payload);
            opened.Finished += (agent, result, outcome) => (agent.Owner as TreeAgent)?.finished.Invoke(result, outcome);
#if UNITY_EDITOR
            WriteCatalog(opened);
            // Unity keeps the native library loaded, so what is not closed now would stay open for good.
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Close;
#endif
            try
            {
                if (liveLink && Debug.isDebugBuild) opened.Listen(Application.productName);
            }
            catch (TreeException refusal)
            {
                Debug.LogWarning($"Treewright cannot attach to this game: {refusal.Message}", this);
            }
            return opened;
        }

        private void Load(TreeHost target)
        {
            foreach (TreeFile file in Resources.LoadAll<TreeFile>(folder.Trim('/'))) target.LoadFile(PathOf(file), file.content);
        }

        private void Close()
        {
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Close;
#endif
            host?.Dispose();
            host = null;
        }

#if UNITY_EDITOR
        /// <summary>Gives the designers the game's nodes. Playing does so too.</summary>
        [ContextMenu("Write catalog")]
        public void WriteCatalog()
        {
            UnityTypes.Register();
            using var declared = new TreeHost();
            AddNodes(declared);
            WriteCatalog(declared);
        }

        private void WriteCatalog(TreeHost declared)
        {
            (string path, string json) = (Root + "game.nodes.json", declared.CatalogJson());
            System.IO.Directory.CreateDirectory(Root);
            if (!System.IO.File.Exists(path) || System.IO.File.ReadAllText(path) != json) System.IO.File.WriteAllText(path, json);
        }
#endif
    }
}
