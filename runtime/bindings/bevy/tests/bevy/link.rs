use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use serde_json::{Value as Json, json};
use treewright_bevy::runtime::protocol::Connection;
use treewright_bevy::{LiveLink, handle_of, not_paused};

use crate::harness::{Log, PATH, Test, tree, work};

/// Plays until a message has this field.
fn wait_for(test: &mut Test, editor: &mut Connection<Json>, field: &str, value: impl Into<Json>) -> Json {
    let (began, value) = (Instant::now(), value.into());
    loop {
        assert!(began.elapsed() < Duration::from_secs(60), "no message had {field}: {value}");
        test.app.update();
        if let Some(found) = std::iter::from_fn(|| editor.receive().unwrap()).find(|it| it[field] == value) {
            return found;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn the_editor_lists_watches_pushes_and_pauses() {
    let mut test = Test::new(work("dig"));
    let link = LiveLink::listen("Test", 0).unwrap();
    let mut editor = Connection::open(TcpStream::connect((Ipv4Addr::LOCALHOST, link.port())).unwrap(), || {}).unwrap();
    test.app.insert_resource(link).world_mut().entity_mut(test.agent).insert(Name::new("Digger"));

    editor.send(&json!({ "type": "hello", "protocol": 1 })).unwrap();
    assert_eq!(wait_for(&mut test, &mut editor, "type", "agents")["agents"][0]["name"], "Digger");
    editor.send(&json!({ "type": "watch", "agent": handle_of(test.agent).0 })).unwrap();
    wait_for(&mut test, &mut editor, "type", "tree");

    editor.send(&json!({ "type": "push", "files": { PATH: "{" } })).unwrap();
    assert!(wait_for(&mut test, &mut editor, "error", true)["text"].as_str().unwrap().contains(PATH));
    editor.send(&json!({ "type": "push", "files": { PATH: tree(work("sing")) } })).unwrap();
    wait_for(&mut test, &mut editor, "text", "Reloaded t.tree.json.");
    assert_eq!(test.log(), "begin dig, halt dig, begin sing");

    test.app.add_systems(PostUpdate, (|mut log: ResMut<Log>| log.0.push("step".to_owned())).run_if(not_paused));
    editor.send(&json!({ "type": "pause" })).unwrap();
    wait_for(&mut test, &mut editor, "paused", true);
    test.log();
    test.task("sing").fail("hoarse");
    assert_eq!(test.frame(), "");
    editor.send(&json!({ "type": "resume" })).unwrap();
    assert!(wait_for(&mut test, &mut editor, "type", "tick").to_string().contains("hoarse"));
    assert!(test.log().starts_with("Failure None, step"));
}
