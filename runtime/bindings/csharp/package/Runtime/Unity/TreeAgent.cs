using System;
using UnityEngine;
using UnityEngine.Events;

namespace Treewright
{
    /// <summary>Runs a tree while it is enabled. Disabling it halts the tree, and enabling it starts afresh. Nodes get it as their owner.</summary>
    [AddComponentMenu("Treewright/Tree Agent")]
    public sealed class TreeAgent : MonoBehaviour
    {
        private static ulong lastEntity = uint.MaxValue;

        /// <summary>The tree to run.</summary>
        [Tooltip("A .tree.json in the runner's folder.")]
        public TreeFile tree;

        /// <summary>The game's handle for this agent, and its seed. With 0 it gets a new one, above those of 32 bits.</summary>
        [Tooltip("The game's handle for this agent, and the seed of its random choices. With 0 it gets a new one.")]
        public ulong entity;

        /// <summary>The tree emitted an event for the game: its name and payload.</summary>
        public UnityEvent<string, Value> emitted = new UnityEvent<string, Value>();

        /// <summary>The tree finished: its result, and the name of its ending or null.</summary>
        public UnityEvent<Status, string> finished = new UnityEvent<Status, string>();

        private Agent agent;
        private bool isStopping;

        /// <summary>The agent, for its keys, events, group and saves. It is made when it is first needed.</summary>
        public Agent Agent
        {
            get
            {
                if (isStopping || agent is { IsAlive: true }) return agent;
                if (tree == null) throw new InvalidOperationException($"The Tree Agent of {name} has no tree");
                Adopt(Runner.Host.CreateAgent(Runner.PathOf(tree), new Entity(entity != 0 ? entity : ++lastEntity), this));
                return agent;
            }
        }

        private static TreeRunner Runner => TreeRunner.Current != null ? TreeRunner.Current : throw new InvalidOperationException("The scene has no TreeRunner");

        /// <summary>Goes on from an <see cref="Agent.Save"/>, in place of what is running.</summary>
        public RestoreReport Restore(byte[] saved, SaveFormat format = SaveFormat.Json)
        {
            Agent restored = Runner.Host.RestoreAgent(saved, Agent.Entity, this, out RestoreReport report, format);
            agent.Discard();
            Adopt(restored);
            return report;
        }

        private void Adopt(Agent created)
        {
            agent = created;
            agent.SetName(name);
            agent.SetPaused(!isActiveAndEnabled);
        }

        private void OnEnable()
        {
            // AddComponent enables it before the caller can give it a tree.
            if (tree != null) Agent.SetPaused(false);
        }

        private void Start() => Agent.SetPaused(false);

        private void OnDisable() => Stop();

        private void OnDestroy() => Stop();

        // A clean-up that reads Agent must not make a new one.
        private void Stop()
        {
            isStopping = true;
            try { agent?.Dispose(); }
            finally { isStopping = false; }
        }
    }
}
