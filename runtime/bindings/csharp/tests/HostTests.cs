using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using Treewright;
using static Check;
using static Trees;

static class HostTests
{
    const string Alarm = "'alarm': { 'type': 'bool', 'default': false, 'scope': 'group' }";

    public static void EventsAndEndingsReachTheGame()
    {
        using var host = new TreeHost();
        var log = new List<string>();
        host.Emitted += (agent, name, payload) => log.Add($"{agent.Entity} {name} {(long)payload}");
        host.Finished += (_, result, outcome) => log.Add($"{result} {outcome}");
        string root = Parent("Sequence", Node("WaitForEvent", "'event': 'bell'"), Node("Emit", "'event': 'won', 'payload': 7"), Node("End", "'result': 'failure', 'outcome': 'died'"));
        Agent agent = host.Spawn(root);
        host.Tick(3, 0.1);
        agent.Post(new TreeEvent("bell"));
        host.Tick(3, 0.1);
        Equal("#1 won 7 Failure died", log.Take());
        Equal(("died", Trees.Path), (agent.Outcome, agent.Tree));
    }

    public static void ANodeReadsTheKeysOfItsOwnAgent()
    {
        using var host = new TreeHost();
        host.AddCondition(new NodeType("Go"), call => call.Agent.Get<bool>("go"));
        Agent agent = host.Spawn(Node("Go"), Go);
        agent.Set("go", true);
        Equal(Status.Success, agent.Tick(0.1));
    }

    public static void AGroupIsSharedSavedAndLeft()
    {
        foreach (SaveFormat format in new[] { SaveFormat.Json, SaveFormat.Binary })
        {
            using var host = new TreeHost();
            Agent member = host.Spawn(Node("WaitUntil", "'condition': 'alarm'"), Alarm), leaver = host.CreateAgent(Trees.Path, new Entity(2));
            using Group group = host.CreateGroup();
            member.Join(group);
            leaver.Join(group);
            leaver.Leave();
            host.Tick(0.1);
            group.Set("alarm", true);
            host.Tick(0.1);
            Equal((Status.Success, Status.Running), (member.Status, leaver.Status));

            using Group restored = host.RestoreGroup(group.Save(format), format);
            Equal(true, restored.Get<bool>("alarm"));
            restored.Remove("alarm");
            Equal(false, Encoding.UTF8.GetString(restored.Save()).Contains("alarm"));
        }
    }

    public static void APausedAgentsClockStandsStill()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn(Node("Wait", "'seconds': 1"));
        host.Tick(0.5);
        agent.SetPaused(true);
        host.Tick(10, 0.5);
        Equal((Status.Running, 0.5), (agent.Status, agent.Seconds));
        agent.SetPaused(false);
        host.Tick(2, 0.5);
        Equal(Status.Success, agent.Status);
    }

    public static void AnActionThatSavesNothingBeginsAgainWithANewTicket()
    {
        foreach (SaveFormat format in new[] { SaveFormat.Json, SaveFormat.Binary })
        {
            using var host = new TreeHost();
            var (log, tickets) = Logged.Add(host);
            Agent agent = host.Spawn(Parent("Sequence", Logged.Node("settled"), Logged.Node("a")));
            host.Tick(0.1);
            log.Clear();
            byte[] saved = agent.Save(format);
            agent.Discard();
            Agent restored = host.RestoreAgent(saved, new Entity(5), null, out RestoreReport report, format);
            host.RestoreAgent(saved, new Entity(6), null, out _, format).Dispose();
            host.Tick(3, 0.1);
            Equal("a.prepare a.begin", log.Take());
            Equal(true, report.IsExact);
            Equal((false, true), (tickets[0].Succeed(), tickets[1].Succeed()));
            Equal(Status.Success, restored.Tick(0.1));
        }
    }

    public static void AnActionThatWasAnsweredBeforeTheSaveDoesNotBeginAgain()
    {
        using var host = new TreeHost();
        var (log, tickets) = Logged.Add(host);
        Agent agent = host.Spawn(Logged.Node("a"));
        host.Tick(0.1);
        tickets[0].Succeed();
        log.Clear();
        Equal(Status.Success, host.RestoreAgent(agent.Save(), new Entity(2), null, out _).Tick(0.1));
        Equal("", log.Take());
    }

    public static void ACoroutineStartsAgainAfterALoadButGoesOnAfterAReload()
    {
        var log = new List<string>();
        IEnumerable<Step> Nap(Call call)
        {
            log.Add($"yawn@{call.Seconds}");
            yield return Step.Wait(3 + call.Random() / 2);
            log.Add($"wake@{call.Seconds}");
        }
        using var host = new TreeHost();
        host.AddCoroutine(new NodeType("Nap"), Nap);
        Agent agent = host.Spawn("{ 'id': 'nap', 'type': 'Nap' }");
        host.Tick(2, 1);
        Rest.SaveAndLoad(agent);
        host.Tick(2, 1);
        host.LoadFile(Trees.Path, Tree(Parent("Sequence", "{ 'id': 'nap', 'type': 'Nap' }")));
        host.Reload();
        host.Tick(9, 1);
        Equal("yawn@1 yawn@3 wake@7", log.Take());
    }

    public static void ASaveOfAPatchedTreeSaysWhatWasSkipped()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn("{ 'id': 'music', 'type': 'Finally', 'children': [{ 'type': 'Idle' }, { 'type': 'Succeed' }] }");
        host.Tick(0.1);
        byte[] saved = agent.Save();
        host.LoadFile(Trees.Path, Tree(Node("Idle")));
        host.Reload();
        host.RestoreAgent(saved, new Entity(2), null, out RestoreReport report);
        Equal(false, report.IsExact);
        Equal("music", report.SkippedCleanUps.Single());
        Contains("music", report.ToString());
    }

    public static void ARollbackBringsBackAgentsAndTheStateOfActions()
    {
        using var host = new TreeHost();
        var log = new List<string>();
        host.AddAction(Rest.Type, () => new Rest());
        host.Finished += (agent, _, _) => log.Add($"{agent.Owner}@{agent.Seconds}");
        Agent first = host.Spawn(Node("Rest"), owner: "first");
        host.Tick(4, 1);
        using Snapshot snapshot = host.TakeSnapshot();
        for (int round = 0; round < 2; round++)
        {
            host.Tick(2, 1);
            first.Dispose();
            Agent second = host.CreateAgent(Trees.Path, new Entity(2), "second");
            host.Tick(1);
            snapshot.RollBack();
            Equal((true, false), (first.IsAlive, second.IsAlive));
            using Agent third = host.CreateAgent(Trees.Path, new Entity(3));
            Refused(TreeError.Handle, "", second.Halt);
        }
        host.Tick(20, 1);
        Equal("first@10", log.Take());
    }

    public static void AReloadKeepsWhatGoesOnAndHaltsTheRest()
    {
        using var host = new TreeHost();
        var (log, tickets) = Logged.Add(host);
        string Both(string other) => $"{{ 'id': 'both', 'type': 'Parallel', 'children': [{Logged.Node("kept")}, {other}] }}";
        Agent agent = host.Spawn(Both(Logged.Node("dropped")));
        host.Tick(0.1);
        log.Clear();

        host.LoadFile(Trees.Path, "{ broken");
        Refused(TreeError.Load, Trees.Path, () => host.Reload());
        Equal("", log.Take());

        host.LoadFile(Trees.Path, Tree(Both(Node("Succeed"))));
        Contains("dropped", host.Reload());
        Equal("dropped.halt dropped.end", log.Take());
        Equal(true, tickets[0].Succeed());
        Equal(Status.Success, agent.Tick(0.1));
    }

    public static void FilesReadAsPeopleSaveThem()
    {
        using var host = new TreeHost();
        string tree = Tree("{ 'type': 'Succeed', 'childern': [] }");
        host.LoadFile("été/a.tree.json", Encoding.Unicode.GetBytes("\uFEFF" + tree));
        host.LoadFile("b.tree.json", "\uFEFF" + tree);
        Equal("b.tree.json été/a.tree.json", string.Join(" ", host.Trees().OrderBy(path => path, StringComparer.Ordinal)));
        foreach (string path in host.Trees()) Contains("childern", host.Check(path));
    }

    public static void LinesFollowTheLanguage()
    {
        using var host = new TreeHost();
        var text = new Input<string>("text") { Translate = true };
        var said = new List<(string Text, Line Line)>();
        host.AddCommand(new NodeType("Say", text), call => said.Add((call.Get(text), call.Lines(text).Single())));
        host.LoadFile("fr.translation.json", "{ 'format': 1, 'lines': { 'left': { 'source': '{n} left', 'text': 'Plus que {n}' } } }".Replace('\'', '"'));
        host.Spawn(Parent("Repeat", Node("Say", "'text': { '$text': '{n} left', 'id': 'left' }")), "'n': { 'type': 'int', 'default': 3 }");
        host.Tick(0.1);
        Equal("fr", host.Languages().Single());
        Equal(true, host.SetLanguage("fr"));
        host.Tick(0.1);
        Equal(("3 left", "Plus que 3"), (said[0].Text, said[1].Text));
        Equal(("left", "3 left", 3L), (said[0].Line.Id, said[0].Line.Text, (long)said[0].Line.Values["n"]));
        Equal("Plus que 3", host.TextOf(said[0].Line.Saved));
        Equal(false, host.SetLanguage("de"));
    }

    public static void RowsShowHowNodesEnded()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn(Parent("Selector", Node("Fail"), Node("Wait", "'seconds': 2")));
        agent.Observe(rows: true);
        host.Tick(0.1);
        var rows = new List<Row> { default };
        agent.GetRows(rows);
        Equal("0:Running 1:Failed 1:Running", string.Join(" ", rows.Select(row => $"{row.Depth}:{row.Status}")));
        Equal("Wait 2 s", rows[2].Caption);
    }

    public static void AnEditorAttachesPausesAndPushes()
    {
        using var host = new TreeHost();
        Agent agent = host.Spawn(Node("Idle"));
        agent.SetName("Baker");
        using var editor = new TcpClient { ReceiveTimeout = 20_000 };
        editor.Connect(IPAddress.Loopback, host.Listen("Village", port: 0));
        void Send(string message, Func<bool> isDone)
        {
            editor.Client.Send(Encoding.UTF8.GetBytes(message.Replace('\'', '"') + "\n"));
            for (int wait = 0; !isDone(); wait++) Thread.Sleep(wait < 4000 ? 5 : throw new TimeoutException(message));
        }

        Send("{'type':'hello','protocol':1}", () => host.Tick(0.1) && host.IsEditorAttached);
        Send("{'type':'pause'}", () => !host.Tick(0.1));
        var heard = new StreamReader(editor.GetStream());
        Contains("Village", heard.ReadLine());
        while (!heard.ReadLine().Contains("Baker")) host.Tick(0.1);
        Send("{'type':'resume'}", () => host.Tick(0.1));
        Send($"{{'type':'push','files':{{'{Trees.Path}':{(Value)Tree(Node("Succeed"))}}}}}", () => host.Tick(0.1) && agent.Status == Status.Success);
        host.StopListening();
        Equal(false, host.IsEditorAttached);
    }
}
