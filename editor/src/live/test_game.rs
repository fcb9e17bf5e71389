//! A tiny game for the tests to attach to, in this process or in one of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use treewright_runtime::{Entity, Game, Instance, Library, Link, Registry};

pub const PATH: &str = "sentry.tree.json";
pub const TREE: &str = r#"{ "format": 1,
  "blackboard": { "alarm": { "type": "bool", "default": false, "external": true } },
  "root": { "id": "root", "type": "Priority", "children": [
    { "id": "guard", "type": "Guard", "params": { "condition": "alarm" }, "children": [
      { "id": "fight", "type": "Idle", "name": "Fight" } ] },
    { "id": "rest", "type": "Idle", "name": "Rest" } ] } }"#;
const PORT_VARIABLE: &str = "TREEWRIGHT_TEST_GAME_PORT";

pub struct Outpost;

impl Game for Outpost {
    type World<'w> = ();
}

pub struct TestGame {
    pub link: Link,
    pub sentries: [Instance<Outpost>; 2],
    library: Library,
}

impl TestGame {
    pub fn new(port: u16, tree: &str) -> Self {
        let library = Library::from_files([(PATH, tree)]);
        let sentry: Instance<Outpost> = Instance::new(&library.compile(&Registry::new(), PATH).unwrap(), 1);
        Self { link: Link::listen("Outpost", port).unwrap(), sentries: [sentry.clone(), sentry], library }
    }

    /// Returns whether the editor let it step.
    pub fn frame(&mut self) -> bool {
        for (path, text) in self.link.take_pushed() {
            self.library.insert(&path, text);
            let compiled = self.library.compile(&Registry::new(), PATH);
            for sentry in &mut self.sentries {
                compiled.iter().for_each(|program| _ = sentry.reload(program, &mut (), Entity(0)).unwrap());
            }
            self.link.report(compiled.map(|_| "Reloaded."));
        }
        let agents = (0..).zip(["North", "South"]).zip(&mut self.sentries);
        let steps: bool = self.link.sync(agents.map(|((id, name), sentry)| (Entity(id), name, sentry)));
        for (id, sentry) in (0..).zip(&mut self.sentries).filter(|_| steps) {
            self.link.tick(sentry, &mut (), Entity(id), 0.1);
        }
        steps
    }
}

/// The game in a process of its own, which is killed when this is dropped.
pub struct GameProcess {
    pub port: u16,
    child: Child,
}

impl GameProcess {
    pub fn start(port: u16) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "live::test_game::serve", "--ignored", "--nocapture"]);
        let mut child: Child = command.env(PORT_VARIABLE, port.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port: u16 = lines.find_map(|line| line.split_once("port ")?.1.parse().ok()).unwrap();
        Self { port, child }
    }
}

impl Drop for GameProcess {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
#[ignore = "the body of a GameProcess"]
fn serve() {
    let Ok(port) = std::env::var(PORT_VARIABLE) else { return };
    let mut game = TestGame::new(port.parse().unwrap(), TREE);
    println!("port {}", game.link.port());
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(120) {
        game.frame();
        std::thread::sleep(Duration::from_millis(5));
    }
}
