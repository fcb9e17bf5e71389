//! The real `arena` program: its exit codes, and its live link as `docs/live-link.md` describes it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

const PORT_VARIABLE: &str = "ARENA_TEST_PORT";
const MISSION: u64 = 1;

fn arena(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.arg("--headless").args(arguments);
    command
}

/// A process that is killed when this is dropped.
struct Process {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child: Child = command.stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// What follows `words` in the next line that has them.
    fn said_after(&mut self, words: &str) -> String {
        self.output.by_ref().map_while(Result::ok).find_map(|line| Some(line.split_once(words)?.1.to_owned())).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn start_game() -> (Process, u16) {
    let mut game = Process::start(&mut arena(&["--port", "0"]));
    let port: u16 = game.said_after("Live link on port ").parse().unwrap();
    (game, port)
}

struct Editor(BufReader<TcpStream>);

impl Editor {
    /// Tries again while the game still has another editor.
    fn attach(port: u16) -> Self {
        let attempt = || {
            let mut editor = Self(BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap()));
            editor.send(json!({ "type": "hello", "protocol": 1 }));
            (editor.hear(|_| true)["type"] == "welcome").then_some(editor)
        };
        std::iter::repeat_with(attempt).take(500).flatten().next().unwrap()
    }

    fn send(&mut self, message: Json) {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn hear(&mut self, wanted: impl Fn(&Json) -> bool) -> Json {
        let (began, mut answered): (Instant, Instant) = (Instant::now(), Instant::now());
        loop {
            assert!(began.elapsed() < Duration::from_secs(60), "it never came");
            if answered.elapsed() > Duration::from_secs(1) {
                self.0.get_mut().write_all(b"\n").unwrap();
                answered = Instant::now();
            }
            let mut line = String::new();
            assert!(self.0.read_line(&mut line).unwrap() > 0, "the game hung up");
            if let Some(message) = serde_json::from_str(&line).ok().filter(&wanted) {
                return message;
            }
        }
    }

    fn next(&mut self, kind: &str) -> Json {
        self.hear(|message| message["type"] == kind)
    }
}

#[test]
fn the_scripted_pilot_wins() {
    let output: Output = arena(&[]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("Mission won"), "{said}");
    assert!(said.contains("Outcome: "), "{said}");
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn a_lost_mission_exits_with_1_and_a_broken_one_with_2() {
    let folder: tempfile::TempDir = tempfile::tempdir().unwrap();
    for (root, code, said) in [("Fail", 1, "Mission lost"), ("Teleport", 2, "Teleport")] {
        let tree: Json = json!({ "format": 1, "root": { "type": root } });
        std::fs::write(folder.path().join("convoy-escort.tree.json"), tree.to_string()).unwrap();
        let output: Output = arena(&["--trees"]).arg(folder.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).contains(said));
        assert_eq!(output.status.code(), Some(code));
    }
}

#[test]
fn an_editor_attaches_reloads_the_intro_and_stops_at_a_breakpoint_in_it() {
    let (_game, port) = start_game();
    let mut editor = Editor::attach(port);
    editor.send(json!({ "type": "pause" }));
    assert_eq!(editor.next("agents")["agents"][0]["name"], "Mission");
    editor.send(json!({ "type": "watch", "agent": MISSION }));

    // Whatever part of the cutscene is playing gives way to one new node.
    let mut intro: Json =
        serde_json::from_str(editor.next("tree")["files"]["intro.tree.json"].as_str().unwrap()).unwrap();
    intro["root"]["children"][2]["children"][1] =
        json!({ "id": "short", "type": "Wait", "params": { "seconds": 0.1 } });
    editor.send(json!({ "type": "breakpoints", "nodes": [{ "node": "intro/short", "on": "success" }] }));
    editor.send(json!({ "type": "push", "files": { "intro.tree.json": intro.to_string() } }));
    let notice: Json = editor.next("notice");
    assert!(notice["text"].as_str().unwrap().starts_with("Reloaded intro.tree.json."), "{notice}");
    let short: usize =
        editor.next("tree")["nodes"].as_array().unwrap().iter().position(|node| node == "intro/short").unwrap();

    editor.send(json!({ "type": "resume" }));
    let has_finished = |event: &Json| event["success"]["node"] == short;
    let stopped: Json =
        editor.hear(|tick| tick["events"].as_array().is_some_and(|events| events.iter().any(has_finished)));
    assert_eq!(editor.hear(|_| true), json!({ "type": "paused", "paused": true }));
    editor.send(json!({ "type": "step" }));
    let stepped: f64 = editor.next("tick")["seconds"].as_f64().unwrap() - stopped["seconds"].as_f64().unwrap();
    assert_eq!((stepped * 60.0).round(), 1.0);
}

#[test]
fn a_paused_game_goes_on_when_its_editor_is_killed() {
    let (_game, port) = start_game();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "pause_the_game", "--ignored", "--nocapture"]).env(PORT_VARIABLE, port.to_string());
    let mut doomed = Process::start(&mut command);
    let paused_at: f64 = doomed.said_after("paused at ").parse().unwrap();
    drop(doomed);

    let mut editor = Editor::attach(port);
    editor.send(json!({ "type": "watch", "agent": MISSION }));
    assert!(editor.next("tick")["seconds"].as_f64().unwrap() > paused_at);
}

#[test]
#[ignore = "the body of the editor process that another test kills"]
fn pause_the_game() {
    let Ok(port) = std::env::var(PORT_VARIABLE) else { return };
    let mut editor = Editor::attach(port.parse().unwrap());
    editor.send(json!({ "type": "pause" }));
    editor.hear(|message| message["paused"] == true);
    editor.send(json!({ "type": "watch", "agent": MISSION }));
    println!("paused at {}", editor.next("state")["seconds"]);
    editor.next("tick");
}
