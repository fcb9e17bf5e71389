//! The editor against real games, and against peers that misbehave.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use treewright_model::Node;
use treewright_project::document::Transaction;
use treewright_runtime::protocol::{Connection, RunningTree, ToEditor, ToGame};
use treewright_runtime::{Entity, Value};
use treewright_sim::{Baseline, NodeStatus, Position};

use super::test_game::{GameProcess, PATH, TREE, TestGame};
use super::{LinkState, RemoteAgent};
use crate::command::{Command, DebuggerCommand, FileCommand, LiveCommand};
use crate::testing::{self, Editor};
use crate::workbench::Workbench;
use crate::workbench::debugger::Run;

fn eventually(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn update_until(workbench: &mut Workbench, mut is_done: impl FnMut(&Workbench) -> bool) {
    eventually(|| {
        workbench.update(0.0);
        is_done(workbench)
    });
}

fn runs(workbench: &Workbench, id: &str) -> bool {
    workbench.debugger().view(PATH).and_then(|view| view.status(id)) == Some(NodeStatus::Running)
}

fn is_playing(workbench: &Workbench) -> bool {
    workbench.debugger().run().is_some_and(|run| run.is_playing())
}

fn last_tick(workbench: &Workbench) -> u32 {
    workbench.debugger().run().unwrap().recording().last_tick()
}

fn set_alarm(is_on: bool) -> DebuggerCommand {
    DebuggerCommand::SetKey { file: PATH.to_owned(), key: "alarm".into(), value: Some(Value::Bool(is_on)) }
}

fn replace_rest(type_name: &'static str) -> Transaction {
    Transaction::new("Edit").edit_node(PATH, "rest", move |node: &mut Node| *node = Node::new("nap", type_name))
}

#[test]
fn in_two_processes_it_attaches_breaks_reloads_and_outlives_a_killed_game() {
    let game = GameProcess::start(0);
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    workbench.apply(LiveCommand::Attach(game.port));
    update_until(&mut workbench, |workbench| runs(workbench, "rest"));
    assert_eq!((workbench.live().agents().len(), workbench.live().watched().unwrap().name.as_str()), (2, "North"));

    workbench.apply(DebuggerCommand::ToggleBreakpointOn { file: PATH.to_owned(), id: "fight".into() });
    workbench.apply(set_alarm(true));
    update_until(&mut workbench, |workbench| !is_playing(workbench));
    let stopped_at: u32 = last_tick(&workbench);
    assert!(runs(&workbench, "fight"));
    workbench.apply(set_alarm(false));
    workbench.apply(DebuggerCommand::Seek(Position::end_of(stopped_at)));
    workbench.apply(DebuggerCommand::StepTick);
    update_until(&mut workbench, |workbench| runs(workbench, "rest"));
    assert_eq!(last_tick(&workbench), stopped_at + 1);
    workbench.apply(DebuggerCommand::PlayPause);

    workbench.apply(replace_rest("Idle"));
    update_until(&mut workbench, |workbench| workbench.live().differing_trees() == [PATH]);
    workbench.apply(FileCommand::Save);
    workbench.finish_saving();
    update_until(&mut workbench, |workbench| runs(workbench, "nap"));
    assert!(workbench.live().differing_trees().is_empty());

    let port: u16 = game.port;
    drop(game);
    update_until(&mut workbench, |workbench| matches!(workbench.live().link(), Some(LinkState::Disconnected(_))));
    assert!(runs(&workbench, "nap"));
    assert!(!workbench.debugger().has_game());

    // The new game starts from its own copy of the tree.
    let _game = GameProcess::start(port);
    update_until(&mut workbench, |workbench| workbench.debugger().has_game());
    assert_eq!(workbench.live().differing_trees(), [PATH]);
}

#[test]
fn a_change_to_a_named_type_reaches_a_game_that_has_no_catalog() {
    let catalog =
        |values: Json| json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": values } } }).to_string();
    let tree = TREE.replace(r#""blackboard": {"#, r#""blackboard": { "mood": { "type": "Mood" },"#);
    let mut game = TestGame::new(0, TREE);
    let (_folder, mut workbench) = testing::workbench(&[(PATH, &tree), ("own.nodes.json", &catalog(json!(["calm"])))]);
    workbench.apply(LiveCommand::Attach(game.link.port()));
    update_until(&mut workbench, |workbench| game.frame() && runs(workbench, "rest"));
    let wider = treewright_model::format::read_catalog("", catalog(json!(["calm", "wild"])).as_bytes()).value.unwrap();
    workbench.apply(Transaction::new("Edit").put("own.nodes.json", wider));
    workbench.apply(FileCommand::Save);
    workbench.finish_saving();
    update_until(&mut workbench, |_| game.frame() && game.sentries[0].set("mood", "wild".to_owned()).is_ok());
    update_until(&mut workbench, |workbench| game.frame() && workbench.live().differing_trees().is_empty());

    let pushed = workbench.document().tree(PATH).cloned();
    workbench.apply(replace_rest("Idle"));
    update_until(&mut workbench, |workbench| workbench.live().differing_trees() == [PATH]);
    workbench.apply(LiveCommand::TakeGamesTrees);
    assert_eq!(workbench.document().tree(PATH).cloned(), pushed);
}

#[test]
fn a_push_brings_the_trees_that_a_key_can_choose_and_the_running_one_shows() {
    let file = |keys: Json, root: Json| json!({ "format": 1, "blackboard": keys, "root": root }).to_string();
    let brain = json!({ "type": "tree", "values": ["a.tree.json", "ai/b.tree.json"], "default": "ai/b.tree.json" });
    let chooser = json!({ "id": "c", "type": "EmbeddedTree", "params": { "tree": { "$key": "brain" } } });
    let (top, idle) = (file(json!({ "brain": brain }), chooser), file(json!({}), json!({ "id": "i", "type": "Idle" })));
    let mut game = TestGame::new(0, TREE);
    let (_folder, mut workbench) =
        testing::workbench(&[(PATH, &top), ("a.tree.json", &idle), ("ai/b.tree.json", &idle)]);
    workbench.apply(LiveCommand::Attach(game.link.port()));
    update_until(&mut workbench, |workbench| game.frame() && workbench.live().differing_trees() == [PATH]);
    workbench.apply(LiveCommand::Push);
    update_until(&mut workbench, |workbench| game.frame() && runs(workbench, "c:ai:b/i"));
    assert!(!runs(&workbench, "c:a/i"));
    update_until(&mut workbench, |workbench| game.frame() && workbench.live().differing_trees().is_empty());
}

#[test]
fn a_saved_translation_is_pushed_apart_from_the_trees() {
    const FRENCH: &str = "fr.translation.json";
    let mut game = TestGame::new(0, TREE);
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    workbench.apply(LiveCommand::Attach(game.link.port()));
    update_until(&mut workbench, |workbench| game.frame() && runs(workbench, "rest"));
    workbench.apply(Transaction::new("").put(FRENCH, treewright_model::lines::Translations::default()));
    workbench.apply(FileCommand::Save);
    workbench.finish_saving();
    // A frame takes the pushed trees, and must leave the translation.
    update_until(&mut workbench, |_| {
        game.frame() && game.frame() && game.link.take_translations().contains_key(FRENCH)
    });
}

#[test]
fn the_window_attaches_lists_agents_and_says_when_the_game_has_gone() {
    let mut game = TestGame::new(0, &TREE.replace("Rest", "Doze"));
    game.sentries[1].set("alarm", true).unwrap();
    let mut editor = Editor::new(&[(PATH, TREE)]);
    editor.press("Ctrl+L");
    editor.type_text(&game.link.port().to_string());
    editor.click("Attach");
    let mut play_until = |editor: &mut Editor, is_done: &dyn Fn(&Editor) -> bool| {
        eventually(|| {
            game.frame();
            editor.step();
            is_done(editor)
        });
        editor.settle();
    };
    play_until(&mut editor, &|editor| runs(editor.workbench(), "rest"));
    assert!(editor.has("Attached to Outpost"));
    editor.click("Watch South");
    play_until(&mut editor, &|editor| runs(editor.workbench(), "fight"));

    editor.click("Take the game's version");
    assert_eq!(editor.workbench().locate("rest").unwrap().node.name, "Doze");
    editor.apply(Command::Undo);
    editor.click("Push now");
    play_until(&mut editor, &|editor| {
        editor.workbench().notices().iter().any(|notice| notice.text == "Game: Reloaded.")
    });
    play_until(&mut editor, &|editor| {
        editor.workbench().debugger().has_game() && !editor.has("Take the game's version")
    });

    drop(game);
    eventually(|| {
        editor.step();
        editor.has("Disconnected")
    });
    editor.click("Detach");
    assert!(editor.has("Attach"));
}

#[test]
fn a_tree_that_the_game_refuses_is_reported_and_stopping_lets_the_game_go_on() {
    let mut game = TestGame::new(0, TREE);
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    workbench.apply(LiveCommand::Attach(game.link.port()));
    update_until(&mut workbench, |workbench| game.frame() && runs(workbench, "rest"));
    workbench.apply(replace_rest("Snooze"));
    workbench.apply(LiveCommand::Push);
    update_until(&mut workbench, |workbench| {
        game.frame() && workbench.notices().iter().any(|notice| notice.is_warning && notice.text.contains("Snooze"))
    });

    workbench.apply(DebuggerCommand::PlayPause);
    update_until(&mut workbench, |_| !game.frame());
    workbench.apply(DebuggerCommand::Stop);
    update_until(&mut workbench, |_| game.frame());
    assert!(workbench.live().is_connected());
    assert!(workbench.live().watched().is_none());
}

#[test]
fn a_paused_game_can_go_on_though_the_chosen_agent_has_gone() {
    let mut game = TestGame::new(0, TREE);
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    workbench.apply(LiveCommand::Attach(game.link.port()));
    update_until(&mut workbench, |workbench| game.frame() && runs(workbench, "rest"));
    workbench.apply(DebuggerCommand::PlayPause);
    update_until(&mut workbench, |_| !game.frame());

    let mut frame_without_south = || game.link.sync([(Entity(0), "North", &mut game.sentries[0])]);
    workbench.apply(LiveCommand::Watch(Entity(1)));
    update_until(&mut workbench, |workbench| !frame_without_south() && workbench.can(&LiveCommand::Resume.into()));
    workbench.apply(LiveCommand::Resume);
    eventually(frame_without_south);
}

#[test]
fn a_peer_that_is_no_game_is_named_and_tried_again() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    workbench.apply(LiveCommand::Attach(listener.local_addr().unwrap().port()));
    for (answer, said) in [
        ("HTTP/1.1 400 Bad Request\r\n", "not a live link message"),
        ("{\"type\":\"welcome\",\"protocol\":99,\"game\":\"\"}\n", "upgrade Treewright"),
        ("{\"type\":\"refused\",\"reason\":\"another editor is attached\"}\n", "another editor"),
    ] {
        let mut stream: TcpStream = listener.accept().unwrap().0;
        stream.write_all(answer.as_bytes()).unwrap();
        update_until(
            &mut workbench,
            |workbench| matches!(workbench.live().link(), Some(LinkState::Disconnected(cause)) if cause.contains(said)),
        );
    }
}

/// What a real game says about a sentry that is alarmed and calmed: its tree, its state and its ticks.
fn real_messages() -> Vec<Json> {
    let mut game = TestGame::new(0, TREE);
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, game.link.port())).unwrap();
    let mut editor: Connection<Json> = Connection::open(stream, || {}).unwrap();
    [ToGame::Hello { protocol: 1 }, ToGame::Watch { agent: Some(Entity(0)) }]
        .iter()
        .for_each(|message| editor.send(message).unwrap());
    let mut messages = Vec::new();
    eventually(|| {
        let alarm = game.sentries[0].ticks().is_multiple_of(3);
        game.sentries[0].set("alarm", alarm).unwrap();
        game.frame();
        messages.extend(editor.receive().unwrap().filter(|message| message.get("agent").is_some()));
        messages.len() == 10
    });
    messages
}

fn mutate(json: &mut Json, random: &mut fastrand::Rng) {
    let odd: [Json; 8] =
        [json!(0), json!(1), json!(3), json!(4), json!(u32::MAX), json!(1e300), json!(null), json!({ "text": "" })];
    match json {
        Json::Array(items) if !items.is_empty() => match (random.usize(..items.len()), random.u8(..6)) {
            (at, 0) => drop(items.remove(at)),
            (at, 1) => items.push(items[at].clone()),
            (at, 2) => items.swap(0, at),
            (at, _) => mutate(&mut items[at], random),
        },
        Json::Object(fields) if !fields.is_empty() => {
            let at: usize = random.usize(..fields.len());
            fields.values_mut().skip(at).take(1).for_each(|value| mutate(value, random));
        }
        Json::String(text) if !text.is_empty() => _ = text.remove(text.floor_char_boundary(random.usize(..text.len()))),
        _ => *json = odd[random.usize(..odd.len())].clone(),
    }
}

/// Shows all that the mirror lets through. `None` if it refused something.
fn replay(workbench: &mut Workbench, messages: &[Json]) -> Option<()> {
    let mut messages = messages.iter().map(|message| serde_json::from_value::<ToEditor>(message.clone()).ok());
    let ToEditor::Tree(tree) = messages.next()?? else { return None };
    let mut remote = RemoteAgent::new(&tree).ok()?;
    for message in messages {
        match message? {
            ToEditor::State { seconds, running, values, .. } => {
                remote.start_from(seconds, &running, &values).ok()?;
                workbench.debugger_mut().attach(
                    remote.outline.clone(),
                    String::new(),
                    Baseline { seconds, running, values },
                );
            }
            ToEditor::Tick { seconds, events, .. } => {
                remote.follow_tick(seconds, &events).ok()?;
                workbench.debugger_mut().feed(seconds, &events);
            }
            _ => {}
        }
    }
    Some(())
}

#[test]
fn fuzzed_messages_are_refused_or_safe_to_step_through_and_explain() {
    let real: Vec<Json> = real_messages();
    let (_folder, mut workbench) = testing::workbench(&[(PATH, TREE)]);
    assert_eq!(replay(&mut workbench, &real), Some(()));
    let mut random = fastrand::Rng::with_seed(5);
    let mut refused: usize = 0;
    for _ in 0..600 {
        let mut messages: Vec<Json> = real.clone();
        mutate(&mut messages[random.usize(..real.len())], &mut random);
        refused += usize::from(replay(&mut workbench, &messages).is_none());
        for _ in 0..20 {
            workbench.apply(DebuggerCommand::BackNode);
            let run: &Run = workbench.debugger().run().unwrap();
            for node in run.outline().nodes() {
                assert_ne!(run.narrate(|narrator| narrator.explain(node, run.moment())).to_string(), "");
            }
        }
        workbench.debugger_mut().take_live_requests();
    }
    assert!((100..550).contains(&refused), "{refused}");
}

fn remote_agent(root: Json, catalog: Json, nodes: &[&str]) -> RemoteAgent {
    let files =
        json!({ PATH: json!({ "format": 1, "root": root }).to_string(), "game.nodes.json": catalog.to_string() });
    let tree = json!({ "agent": 0, "path": PATH, "files": files, "nodes": nodes, "keys": [] });
    let mut remote = RemoteAgent::new(&serde_json::from_value::<RunningTree>(tree).unwrap()).unwrap();
    remote.start_from(0.0, &[0, 1].map(treewright_runtime::NodeIndex), &[]).unwrap();
    remote
}

#[test]
fn scores_and_transitions_must_fit_the_tree() {
    let root = json!({ "id": "m", "type": "StateMachine", "children": [
        { "id": "u", "type": "Utility", "as_child": { "transitions": [{ "to": "b", "on": "failure" }] },
          "children": [{ "id": "a", "type": "Idle", "as_child": { "score": "1" } }] },
        { "id": "b", "type": "Idle" } ] });
    let accepts = |event: Json| {
        let mut remote = remote_agent(root.clone(), json!({ "format": 1 }), &["m", "u", "a", "b"]);
        remote.follow_tick(1.0, &[serde_json::from_value(event).unwrap()]).is_ok()
    };
    let transition = json!({ "node": 0, "from": 1, "to": 3, "owner": 1, "position": 0 });
    assert!(accepts(json!({ "transition": transition })));
    for field in ["node", "from", "to", "owner", "position"] {
        for wrong in (0..5).chain([u32::MAX]).filter(|wrong| transition[field] != *wrong) {
            let mut changed = transition.clone();
            changed[field] = wrong.into();
            assert!(!accepts(json!({ "transition": changed })), "{changed}");
        }
    }
    let scores = |node: u32, count: usize| accepts(json!({ "scores": { "node": node, "scores": vec![1.0; count] } }));
    assert_eq!([scores(1, 1), scores(1, 2), scores(0, 2), scores(9, 1)], [true, false, false, false]);
}

#[test]
fn a_game_of_the_first_release_sends_no_outcome_and_may_have_its_own_switch() {
    let root = json!({ "id": "s", "type": "Switch", "children": [{ "id": "e", "type": "End" }] });
    let catalog = json!({ "format": 1, "nodes": { "Switch": { "kind": "decorator" }, "End": { "kind": "action" } } });
    let mut remote = remote_agent(root, catalog, &["s", "e"]);
    let tick = json!({ "type": "tick", "agent": 0, "seconds": 1, "events": [{ "success": { "node": 1 } }] });
    let Ok(ToEditor::Tick { seconds, events, outcome, .. }) = serde_json::from_value(tick) else { panic!("no tick") };
    assert_eq!(remote.follow_tick(seconds, &events), Ok(()));
    assert_eq!(remote.follow_outcome(outcome), None);
    let died = || Some("died".to_owned());
    assert_eq!([remote.follow_outcome(died()), remote.follow_outcome(died())], [died(), None]);
}
