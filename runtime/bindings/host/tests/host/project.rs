use std::net::TcpStream;
use std::time::{Duration, Instant};

use treewright_host::runtime::protocol::{Connection, ToEditor, ToGame};
use treewright_host::*;

use crate::game::*;

#[test]
fn a_reload_keeps_the_ticket_of_a_run_that_goes_on_and_halts_one_that_does_not() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.tick(0.1, &game).unwrap();
    host.load_file(PATH, tree(&node("Sequence", "", &[WALK])).as_bytes());
    assert_eq!(host.reload(&game).unwrap(), "");
    assert_eq!(host.input(game.ticket(), 0).unwrap(), Some(Value::Float(3.0)));

    host.load_file(PATH, tree(&node("Fly", "", &[])).as_bytes());
    assert!(host.reload(&game).unwrap_err().to_string().contains("Fly"));
    assert!(host.is_running(game.ticket()));

    host.load_file(PATH, tree(&node("Idle", "", &[])).as_bytes());
    assert!(host.reload(&game).unwrap().contains("entity 7"));
    assert_eq!(game.hooks(), [Hook::Begin, Hook::Halt, Hook::End]);
    assert_eq!(host.get(agent, host.key("goal")).unwrap(), Some(Value::Int(3)));
}

#[test]
fn a_bad_declaration_is_refused_with_its_cause() {
    let (host, _) = host(WALK);
    let before = host.catalog_json();
    for (name, entry, cause) in [
        ("Walk", r#"{ "kind": "action" }"#, "declared twice"),
        ("Sequence", r#"{ "kind": "action" }"#, "built-in"),
        ("Run", "{}", "kind"),
        ("Run", r#"{ "kind": "action", "parms": {} }"#, "parms"),
        ("Run", r#"{ "kind": "action", "params": { "to": { "type": "int", "default": "far" } } }"#, "whole number"),
        ("Run", r#"{ "kind": "action", "params": { "to": { "type": "list", "item": "flaot" } } }"#, "'flaot'"),
        ("Run", "{", "Run"),
    ] {
        let error = host.declare_json(name, entry, Hooks::NONE).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(host.catalog_json(), before);
}

#[test]
fn the_catalog_that_a_host_writes_declares_the_same() {
    let ((host, _), other) = (host(WALK), Host::new());
    host.declare_event_json("bell", r#"{ "payload": "entity", "keep_latest": true }"#).unwrap();
    other.declare_catalog(&host.catalog_json(), Hooks::BEGIN).unwrap();
    assert_eq!(other.catalog_json(), host.catalog_json());
}

#[test]
fn the_editor_can_push_a_tree_to_a_sleeping_agent_and_watch_it() {
    let ((host, agent), game) = (host(WALK), Game::default());
    host.set_name(agent, "Walker").unwrap();
    let stream = TcpStream::connect(("127.0.0.1", host.listen("Test", 0).unwrap())).unwrap();
    let mut editor: Connection<ToEditor> = Connection::open(stream, || {}).unwrap();
    let wait_for = |editor: &mut Connection<ToEditor>, wanted: &dyn Fn(&ToEditor) -> bool| {
        let began = Instant::now();
        while !std::iter::from_fn(|| editor.receive().unwrap()).any(|message| wanted(&message)) {
            assert!(began.elapsed() < Duration::from_secs(60));
            if host.sync_link(&game).unwrap() {
                host.tick(0.1, &game).unwrap();
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    editor.send(&ToGame::Hello { protocol: 1 }).unwrap();
    wait_for(&mut editor, &|it| matches!(it, ToEditor::Agents { agents, .. } if agents[0].name == "Walker"));
    assert!(host.is_attached());

    editor.send(&ToGame::Watch { agent: Some(Entity(1)) }).unwrap();
    editor.send(&ToGame::SetKey { agent: Entity(1), key: "goal".into(), value: Some(Value::Int(5)) }).unwrap();
    wait_for(&mut editor, &|it| {
        matches!(it, ToEditor::Tick { .. }) && host.get(agent, host.key("goal")).unwrap() == Some(Value::Int(5))
    });

    editor.send(&ToGame::Push { files: [(PATH.to_owned(), tree(&node("Idle", "", &[])))].into() }).unwrap();
    wait_for(&mut editor, &|it| matches!(it, ToEditor::Notice { text, error: false } if text.starts_with("Reloaded")));
    assert_eq!(game.hooks(), [Hook::Begin, Hook::Halt, Hook::End]);

    editor.send(&ToGame::Pause).unwrap();
    wait_for(&mut editor, &|it| matches!(it, ToEditor::Paused { paused: true }));
    assert!(!host.sync_link(&game).unwrap());
}
