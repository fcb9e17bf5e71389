//! The game's end against an editor that speaks raw JSON lines, well and badly.

use std::io::{BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::Link;
use super::connection::{Connection, MAX_MESSAGE_BYTES, read_message};
use super::protocol::ToEditor;
use crate::inspect::tests::{Empty, duel, sentry};
use crate::random::SplitMix64;
use crate::{Entity, Instance, NodeIndex, TraceEvent};

struct TestGame {
    link: Link,
    agents: Vec<Instance<Empty>>,
}

impl TestGame {
    fn new() -> Self {
        Self { link: Link::listen("Test", 0).unwrap(), agents: vec![Instance::new(&sentry(), 1); 2] }
    }

    /// Says whether the game stepped.
    fn frame(&mut self) -> bool {
        let steps: bool = self.link.sync((0..).zip(&mut self.agents).map(|(id, agent)| (Entity(id), id, agent)));
        for (id, agent) in (0..).zip(&mut self.agents).filter(|_| steps) {
            self.link.tick(agent, &mut (), Entity(id), 0.5);
        }
        steps
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            self.frame();
            std::thread::sleep(Duration::from_micros(500));
        }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.link.port())).unwrap()
    }

    fn greet(&self, protocol: u32) -> Connection<Json> {
        let editor: Connection<Json> = Connection::open(self.connect(), || {}).unwrap();
        editor.send(&json!({ "type": "hello", "protocol": protocol })).unwrap();
        editor
    }

    /// An editor that is watching agent 1.
    fn attach(&mut self) -> Connection<Json> {
        let mut editor: Connection<Json> = self.greet(1);
        editor.send(&json!({ "type": "watch", "agent": 1 })).unwrap();
        self.wait_for(&mut editor, "tick");
        editor
    }

    /// Plays until a message of this type arrives.
    fn wait_for(&mut self, editor: &mut Connection<Json>, kind: &str) -> Json {
        self.wait_for_match(editor, |message| message["type"] == kind)
    }

    fn wait_for_match(&mut self, editor: &mut Connection<Json>, wanted: impl Fn(&Json) -> bool) -> Json {
        let mut received: Option<Json> = None;
        self.run_until(|_| {
            received = std::iter::from_fn(|| editor.receive().unwrap()).find(&wanted);
            received.is_some()
        });
        received.unwrap()
    }

    fn pause(&mut self, editor: &mut Connection<Json>) {
        editor.send(&json!({ "type": "pause" })).unwrap();
        self.wait_for_match(editor, |message| message["paused"] == true);
    }
}

#[test]
fn an_editor_is_told_the_agents_and_the_tree_that_one_runs() {
    let mut game = TestGame::new();
    let mut editor: Connection<Json> = game.greet(7);
    assert_eq!(game.wait_for(&mut editor, "welcome"), json!({ "type": "welcome", "protocol": 1, "game": "Test" }));
    let listing: Json = game.wait_for(&mut editor, "agents");
    assert_eq!(
        (&listing["total"], &listing["agents"][1]),
        (&json!(2), &json!({ "id": 1, "name": "1", "tree": "sentry.tree.json" }))
    );

    editor.send(&json!({ "type": "from_the_future" })).unwrap();
    editor.send(&json!({ "type": "watch", "agent": 1, "new_field": true })).unwrap();
    let tree: Json = game.wait_for(&mut editor, "tree");
    assert_eq!(tree["nodes"], json!(["root", "guard", "fight", "rest", "count", "nap", "nap/sleep"]));
    assert_eq!((&tree["keys"], tree["files"].as_object().unwrap().len()), (&json!(["alarm", "naps"]), 3));
    let state: Json = game.wait_for(&mut editor, "state");
    assert_eq!(
        (&state["running"], &state["values"]),
        (&json!([0, 3, 5, 6]), &json!([{ "bool": false }, { "int": 1 }]))
    );

    assert_eq!(game.link.watched(), Some(Entity(1)));
    game.agents[1].set("naps", 9).unwrap();
    game.wait_for_match(&mut editor, |tick| {
        tick["events"][0] == json!({ "write": { "node": null, "key": 1, "value": { "int": 9 } } })
    });
}

#[test]
fn a_second_editor_and_an_unknown_version_are_told_why_not() {
    let mut game = TestGame::new();
    let mut ancient: Connection<Json> = game.greet(0);
    assert!(game.wait_for(&mut ancient, "refused")["reason"].as_str().unwrap().contains("versions 1 to"));
    let _first: Connection<Json> = game.attach();
    let mut second: Connection<Json> = game.greet(1);
    assert_eq!(game.wait_for(&mut second, "refused")["reason"], "another editor is attached");
}

#[test]
fn a_paused_game_steps_one_tick_takes_edits_and_goes_on_when_the_editor_dies() {
    let mut game = TestGame::new();
    let mut editor: Connection<Json> = game.attach();
    game.pause(&mut editor);
    let ticks: u64 = game.agents[1].ticks();
    editor.send(&json!({ "type": "set_key", "agent": 1, "key": "naps", "value": { "text": "many" } })).unwrap();
    assert_eq!(game.wait_for(&mut editor, "notice")["text"], "'naps' must be a whole number");
    editor.send(&json!({ "type": "set_key", "agent": 1, "key": "naps", "value": { "int": 5 } })).unwrap();
    assert_eq!(game.wait_for(&mut editor, "keys")["changes"], json!([[1, { "int": 5 }]]));

    for _ in 0..3 {
        editor.send(&json!({ "type": "step" })).unwrap();
    }
    editor.send(&json!({ "type": "set_key", "agent": 1, "key": "naps", "value": null })).unwrap();
    game.wait_for(&mut editor, "keys");
    assert!(!game.frame());
    assert_eq!((game.agents[1].ticks(), game.agents[1].get::<i64>("naps")), (ticks + 3, None));

    drop(editor);
    game.run_until(TestGame::frame);
    assert!(!game.link.is_attached());
}

#[test]
fn a_breakpoint_stops_the_game_on_its_tick_even_after_a_reload() {
    let mut game = TestGame::new();
    let mut editor: Connection<Json> = game.attach();
    let nodes: Json = json!([{ "node": "nap/sleep", "on": "halt" }, { "node": "gone", "on": "start" }]);
    editor.send(&json!({ "type": "breakpoints", "nodes": nodes, "keys": ["naps"] })).unwrap();
    editor.send(&json!({ "type": "push", "files": { "nap.tree.json": "text" } })).unwrap();
    game.run_until(|game| game.link.take_pushed().get("nap.tree.json").is_some_and(|text| text == "text"));
    game.agents[1].reload(&sentry(), &mut (), Entity(1)).unwrap();
    game.wait_for(&mut editor, "tree");

    for alarm in [true, false] {
        game.agents[1].set("alarm", alarm).unwrap();
        assert_eq!((game.frame(), game.frame()), (true, false));
        editor.send(&json!({ "type": "resume" })).unwrap();
        game.run_until(TestGame::frame);
    }
}

#[test]
fn a_posted_event_arrives_and_a_restart_sends_a_fresh_state() {
    let mut game = TestGame::new();
    game.agents[1].set("alarm", true).unwrap();
    let mut editor: Connection<Json> = game.attach();
    editor.send(&json!({ "type": "post", "agent": 1, "event": "peace" })).unwrap();
    game.run_until(|game| game.agents[1].status() == crate::Status::Success);
    game.agents[1] = Instance::new(&sentry(), 1);
    assert_eq!(game.wait_for(&mut editor, "state")["seconds"], 0.0);
}

#[test]
fn skipped_time_does_not_restart_the_editors_timeline() {
    let mut game = TestGame::new();
    let mut editor = game.attach();
    game.pause(&mut editor);
    game.agents[1].skip_time(30.0);
    editor.send(&json!({ "type": "step" })).unwrap();
    let next = game.wait_for_match(&mut editor, |message| message["type"] == "state" || message["type"] == "tick");
    assert_eq!((&next["type"], &next["seconds"]), (&json!("tick"), &json!(game.agents[1].seconds())));
}

#[test]
fn an_editor_that_stops_reading_misses_ticks_and_is_then_brought_up_to_date() {
    let tree: Json = json!({ "format": 1, "root": { "type": "Repeat", "children": [
        { "type": "Log", "params": { "message": "x".repeat(200_000) } } ] } });
    let library = crate::Library::from_files([("loud.tree.json", tree.to_string())]);
    let mut game = TestGame::new();
    game.agents[1] = Instance::new(&library.compile(&crate::Registry::new(), "loud.tree.json").unwrap(), 1);
    let mut editor: Connection<Json> = game.attach();
    assert!((0..200).all(|_| game.frame()));
    assert!(game.wait_for(&mut editor, "state")["seconds"].as_f64().unwrap() >= 100.0);
}

#[test]
fn garbage_and_endless_lines_only_cost_their_sender_its_connection() {
    let mut game = TestGame::new();
    let _silent: Vec<TcpStream> = (0..10).map(|_| game.connect()).collect();
    game.connect().write_all(b"GET / HTTP/1.1\r\n\r\n{\"type\":\"hello\",\"protocol\":1}\n").unwrap();
    game.connect().write_all(b"{\"type\":\"pause\"}\n").unwrap();
    for garbage in [
        b"\xff\xfe\x00\n".to_vec(),
        b"[".repeat(5000).into_iter().chain(*b"\n").collect(),
        vec![b'x'; MAX_MESSAGE_BYTES],
    ] {
        let mut stream: TcpStream = game.connect();
        stream.write_all(b"{\"type\":\"hello\",\"protocol\":1}\n{\"type\":\"pause\"}\n").unwrap();
        game.run_until(|game| !game.frame());
        stream.write_all(&garbage).unwrap();
        game.run_until(|game| !game.link.is_attached());
        assert!(game.frame());
    }
    game.attach();
}

#[test]
fn scores_transitions_and_the_outcome_reach_the_editor_even_one_that_comes_late() {
    let mut game = TestGame { agents: vec![Instance::new(&duel(), 1); 2], ..TestGame::new() };
    let mut editor = game.attach();
    game.agents[1].set("hp", 3).unwrap();
    let scores = json!({ "scores": { "node": 1, "scores": [null, 1.5, 1.0] } });
    game.agents[1].restart(&mut (), Entity(1));
    game.wait_for_match(&mut editor, |tick| tick["events"].as_array().is_some_and(|events| events.contains(&scores)));

    game.agents[1].set("hp", 0).unwrap();
    let last = game.wait_for_match(&mut editor, |message| message["outcome"] == "died");
    assert_eq!(
        last["events"][1],
        json!({ "transition": { "node": 0, "from": 1, "to": 5, "owner": 1, "position": 0 } })
    );
    editor.send(&json!({ "type": "watch", "agent": 1 })).unwrap();
    assert_eq!(game.wait_for(&mut editor, "state")["outcome"], "died");
}

#[test]
fn events_and_reasons_from_a_later_version_are_left_out() {
    let events: Json = json!([{ "teleport": {} }, { "failure": { "node": 2, "reason": "sunspots" } }]);
    let received: ToEditor =
        serde_json::from_value(json!({ "type": "tick", "agent": 1, "seconds": 1, "events": events })).unwrap();
    let events: Vec<TraceEvent> = vec![TraceEvent::Failure { node: NodeIndex(2), reason: None }];
    assert_eq!(received, ToEditor::Tick { agent: Entity(1), seconds: 1.0, events, outcome: None });
}

/// Mutates real requests, and feeds the game every one that still reads as a message.
#[test]
fn fuzzed_requests_never_panic_or_wedge_the_game() {
    const REQUESTS: [&str; 7] = [
        r#"{"type":"watch","agent":1}"#,
        r#"{"type":"step"}"#,
        r#"{"type":"set_key","agent":1,"key":"alarm","value":{"bool":true}}"#,
        r#"{"type":"set_key","agent":1,"key":"nap/naps","value":{"list":[{"int":9223372036854775807}]}}"#,
        r#"{"type":"post","agent":1,"event":"peace","payload":{"vec2":[1e300,0]}}"#,
        r#"{"type":"breakpoints","nodes":[{"node":"nap/sleep","on":"halt"}],"keys":["shared:naps"]}"#,
        r#"{"type":"push","files":{"../a.tree.json":"{}"}}"#,
    ];
    const SPLICES: [&str; 10] = ["", "/", "0", "-1", "null", "\"", "é", "[]", "\\u0000", "99999999999999999999"];
    let mut random = SplitMix64(5);
    let mut below = |limit: usize| (random.fraction() * limit as f64) as usize;
    let mut game = TestGame::new();
    let mut editor: Connection<Json> = game.attach();
    let mut sent: usize = 0;
    for _ in 0..10_000 {
        let mut line: Vec<u8> = format!("{}\n", REQUESTS[below(REQUESTS.len())]).into_bytes();
        for _ in 0..below(3) {
            let at: usize = below(line.len());
            line.splice(at..(at + below(4)).min(line.len() - 1), SPLICES[below(SPLICES.len())].bytes());
        }
        if let Ok(Some((request, _))) = read_message::<super::protocol::ToGame>(&mut BufReader::new(&*line), 4096) {
            sent += usize::from(editor.send(&request).is_ok());
            game.frame();
            while editor.receive().unwrap().is_some() {}
        }
    }
    assert!(sent > 3000);
    editor.send(&json!({ "type": "push", "files": { "last": "" } })).unwrap();
    game.run_until(|game| game.link.take_pushed().contains_key("last"));
}
