//! What an edit, an undo and a keystroke in the palette cost.

use egui::{Event, Key};
use tempfile::TempDir;
use treewright_model::{BuiltIn, Node};
use treewright_project::document::{Target, Transaction};

use super::heap::{LIVE_BYTES, megabytes};
use super::measure::{milliseconds, percentile, print_heading};
use super::projects::{TREE, node_id, project};
use super::window::Window;
use treewright::headless::{Command, NodeCommand};

const NODES: usize = 10_000;
const EDITS: usize = 100;
const UNDO_STEPS: usize = 1000;

/// Gives the command for each step.
type Edit = fn(usize) -> Command;

/// Spreads the edits over the tree, sparing its root.
fn edited_node(step: usize) -> String {
    node_id(1 + step * 7919 % (NODES - 1))
}

pub(super) fn rename(step: usize) -> Command {
    Transaction::new("Rename").edit_node(TREE, edited_node(step), move |node| node.name = format!("Step {step}")).into()
}

fn add(step: usize) -> Command {
    NodeCommand::Add {
        node: Node::new("", BuiltIn::Succeed).into(),
        target: Some(Target::After(edited_node(step).into())),
    }
    .into()
}

/// The time until the edit is drawn, and until the problems that its check found are drawn too.
fn cost_of(window: &mut Window, command: Command) -> [f64; 2] {
    let drawn: f64 = milliseconds(|| window.apply(command)) + window.frame();
    let checked: f64 = milliseconds(|| window.editor.finish_loading()) + window.frame();
    [drawn, drawn + checked]
}

pub fn editing() {
    let folder: TempDir = project(1, NODES, 300);
    let window: &mut Window = &mut Window::on(&folder.path().join(TREE));
    println!("An edit at 10,000 nodes in ms: median / 95th percentile. The check runs on another thread\n");
    print_heading(&["edit", "until laid out and drawn", "until checked and drawn again"]);
    let edits: [(&str, Edit); 4] =
        [("rename a node", rename), ("add a node", add), ("undo", |_| Command::Undo), ("redo", |_| Command::Redo)];
    for (name, edit) in edits {
        let costs: Vec<[f64; 2]> = (0..EDITS).map(|step| cost_of(window, edit(step))).collect();
        let cells: [String; 2] = [0, 1].map(|part| {
            let times: Vec<f64> = costs.iter().map(|cost| cost[part]).collect();
            format!("{:.1} / {:.1}", percentile(&times, 0.5), percentile(&times, 0.95))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
    let before: f64 = megabytes(&LIVE_BYTES);
    for step in EDITS..EDITS + UNDO_STEPS {
        window.apply(if step % 2 == 0 { rename(step) } else { add(step) });
    }
    window.settle();
    println!("\n1,000 more undo steps add {:.1} MB.", megabytes(&LIVE_BYTES) - before);
    for _ in 0..UNDO_STEPS {
        window.apply(Command::Undo);
    }
    assert_eq!(window.editor.row_count(), NODES + EDITS, "every step was kept");
}

pub fn palette() {
    let folder: TempDir = project(1, NODES, 2000);
    let window: &mut Window = &mut Window::on(&folder.path().join(TREE));
    window.press(Key::Space);
    window.settle();
    let mut times: Vec<f64> = Vec::new();
    for query in ["fly ship", "atack convoy", "nearest beacon", "zzqx", "repair"].repeat(4) {
        for letter in query.chars() {
            window.send(Event::Text(letter.into()));
            times.push(window.frame());
        }
        for _ in query.chars() {
            window.press(Key::Backspace);
            times.push(window.frame());
        }
    }
    window.send(Event::Text("RepairShip".into()));
    window.settle();
    window.press(Key::Enter);
    window.settle();
    assert_eq!(window.editor.row_count(), NODES + 1, "the keys went to the palette");
    let [median, slow] = [0.5, 0.95].map(|share| percentile(&times, share));
    println!(
        "A palette keystroke over 2,000 types, with its frame: median {median:.1} ms, 95th percentile {slow:.1} ms"
    );
}
