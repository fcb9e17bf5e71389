using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Treewright;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Check;
using static Trees;

/// <summary>Plays Unity's part, with the manual's runner.</summary>
static class UnityTests
{
    const string Folder = "Assets/Resources/Trees/";
    const BindingFlags Any = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    static readonly string Move = "{ 'id': 'move', 'type': 'MoveTo', 'params': { 'to': [0, 0, 2] } }";

    static Type EditorType(string name) => Type.GetType($"Treewright.{name}, Treewright.Editor");

    static void Send(MonoBehaviour target, string message, int times = 1)
    {
        for (; times > 0; times--) ((Action)target.GetType().GetMethod(message, Any).CreateDelegate(typeof(Action), target))();
    }

    static void Announce(string[] imported, string[] moved) =>
        EditorType("TreeFileWatcher").GetMethod("OnPostprocessAllAssets", Any).Invoke(null, new object[] { imported, new string[0], moved, moved });

    static TreeFile Import(string path, string text)
    {
        Directory.CreateDirectory(System.IO.Path.GetDirectoryName(path));
        File.WriteAllText(path, text);
        AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
        Announce(new[] { path }, new string[0]);
        return (TreeFile)StandIn.Assets[path];
    }

    static GameTrees NewScene()
    {
        EditorStandIn.ReloadAssemblies();
        EditorStandIn.Importer = (ScriptedImporter)Activator.CreateInstance(EditorType("TreeFileImporter"));
        typeof(TreeRunner).GetField("current", Any).SetValue(null, null);
        StandIn.Scene.Clear();
        StandIn.Assets.Clear();
        StandIn.Log.Clear();
        var runner = new GameTrees { liveLink = false };
        StandIn.Scene.Add(runner);
        return runner;
    }

    static TreeAgent Enable(TreeFile tree)
    {
        var component = new TreeAgent { tree = tree };
        Send(component, "OnEnable");
        return component;
    }

    public static void TheManualsAgentMovesThroughAnEmbeddedTree()
    {
        GameTrees runner = NewScene();
        Import(Folder + "ai/move.tree.json", Tree(Move));
        string root = Parent("Sequence", Node("EmbeddedTree", "'tree': 'ai/move.tree.json'"), Node("Emit", "'event': 'arrived'"));
        TreeAgent guard = Enable(Import(Folder + "guard.tree.json", Tree(root)));
        var log = new List<string>();
        guard.emitted.AddListener((name, _) => log.Add(name));
        guard.finished.AddListener((result, _) => log.Add($"{result}"));
        Send(runner, "Update", 3);
        Equal(new Vector3(0, 0, 2), guard.transform.position);
        Equal("arrived Success", log.Take());
        Contains("Move to {to}", File.ReadAllText(Folder + "game.nodes.json"));
        Equal(0, StandIn.Log.Count);
    }

    public static void AChangedTreeIsReloadedAndABrokenOneIsLogged()
    {
        GameTrees runner = NewScene();
        TreeAgent guard = Enable(Import(Folder + "guard.tree.json", Tree(Move)));
        Send(runner, "Update");
        Import(Folder + "guard.tree.json", Tree(Node("Fly")));
        Contains("Fly", (string)StandIn.Log.Single());
        Import(Folder + "guard.tree.json", Tree(Move.Replace("2]", "-1]")));
        Send(runner, "Update", 3);
        Equal(new Vector3(0, 0, -1), guard.transform.position);
    }

    public static void AMovedTreeIsKnownByItsNewPath()
    {
        NewScene();
        TreeFile outside = Import("Assets/guard.tree.json", Tree(Move));
        Contains("is not in the project's folder", Throws<ArgumentException>(() => Enable(outside)).Message);
        StandIn.Assets[Folder + "moved.tree.json"] = outside;
        File.Copy("Assets/guard.tree.json", Folder + "moved.tree.json", overwrite: true);
        Announce(new string[0], new[] { Folder + "moved.tree.json" });
        Announce(new[] { Folder + "moved.tree.json" }, new string[0]);
        Equal("moved.tree.json", Enable((TreeFile)StandIn.Assets[Folder + "moved.tree.json"]).Agent.Tree);
    }

    public static void AnAgentRunsOnlyWhileItIsEnabledAndGoesOnFromASave()
    {
        GameTrees runner = NewScene();
        string keys = "'tint': { 'type': 'color', 'external': true }, 'at': { 'type': 'vec2', 'external': true }";
        var guard = new TreeAgent { tree = Import(Folder + "guard.tree.json", Tree(Move, keys)), enabled = false };
        guard.Agent.Set("tint", new Color { r = 1, a = 1 });
        guard.Agent.Set("at", new Vector2(1, 2));
        Send(runner, "Update");
        Equal(0, guard.transform.position.z);

        guard.enabled = true;
        Send(guard, "OnEnable");
        Send(runner, "Update");
        byte[] saved = guard.Agent.Save();
        Send(guard, "OnDisable");
        Send(runner, "Update");
        Equal(1, guard.transform.position.z);

        Equal(true, guard.Restore(saved).IsExact);
        Send(runner, "Update");
        Equal(2, guard.transform.position.z);
        Equal("{\"at\":[1,2],\"tint\":\"#ff0000ff\"}", runner.Host.Agents().Single().Keys().ToString());
    }

    class BrokenTrees : TreeRunner
    {
        public TreeHost Given;

        protected override void AddNodes(TreeHost host) => (Given = host).AddCommand(new NodeType("Sequence"), _ => { });
    }

    public static void ARunnerWhoseNodesAreRefusedLeavesNoHostOpen()
    {
        var runner = new BrokenTrees();
        Contains("Sequence", Throws<TreeException>(() => _ = runner.Host).Message);
        Throws<ObjectDisposedException>(() => runner.Given.Tick(0.1));
    }

    public static void AnAssemblyReloadClosesTheAgentsAndTheLink()
    {
        GameTrees runner = NewScene();
        Agent agent = Enable(Import(Folder + "guard.tree.json", Tree(Move))).Agent;
        ushort port = runner.Host.Listen("Game", port: 0);
        EditorStandIn.ReloadAssemblies();
        Equal(false, agent.IsAlive);
        using var next = new TreeHost();
        Equal(port, next.Listen("Game", port));
    }
}
