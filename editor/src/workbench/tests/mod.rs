//! The workbench on real folders, without a window.

mod compatibility;
mod debugger;
mod editing;
mod files;
mod fixes;
mod history;
mod safety;

use std::fs;
use std::time::{Duration, Instant};

use treewright_model::format::{read_tree, write_tree};
use treewright_model::{Name, Node};

use super::{Dialog, Workbench};
use crate::command::{Command, FileCommand, Question};

const MAIN: &str = "main.tree.json";
const PATROL: &str = "ai/patrol.tree.json";

/// `Sequence(a Inverter(b) Selector(c d) patrol)`, where `patrol` embeds `Sequence(x y)`.
fn project() -> (tempfile::TempDir, Workbench) {
    let main = r#"{ "format": 1,
        "blackboard": { "pause": { "type": "float", "default": 2 }, "ammo": { "type": "int", "default": 3 } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "a", "type": "Wait", "name": "a", "params": { "seconds": { "$key": "pause" } } },
            { "id": "not", "type": "Inverter", "children": [{ "id": "b", "type": "Fail", "name": "b" }] },
            { "id": "any", "type": "Selector", "children": [
                { "id": "c", "type": "Check", "name": "c", "params": { "condition": "ammo > 0" } },
                { "id": "d", "type": "Wait", "name": "d", "params": { "seconds": 1 } } ] },
            { "id": "patrol", "type": "EmbeddedTree", "name": "patrol", "params": { "tree": "ai/patrol.tree.json" } }
        ] } }"#;
    let patrol = r#"{ "format": 1, "root": { "id": "top", "type": "Sequence", "children": [
        { "id": "x", "type": "Succeed", "name": "x" }, { "id": "a", "type": "Succeed", "name": "y" } ] } }"#;
    let canonical = |text: &str| write_tree(&read_tree("", text.as_bytes()).into_result().unwrap());
    crate::testing::workbench(&[(MAIN, &canonical(main)), (PATROL, &canonical(patrol))])
}

/// A tree in one line: names, or else types, with children in brackets and `-` before what is disabled.
fn shape(workbench: &Workbench, path: &str) -> String {
    fn of(node: &Node) -> String {
        let own: &str = if node.name.is_empty() { &node.type_name } else { &node.name };
        let children: Vec<String> = node.children.iter().map(|child| of(child)).collect();
        let inside: String = if children.is_empty() { String::new() } else { format!("({})", children.join(" ")) };
        format!("{}{own}{inside}", if node.disabled { "-" } else { "" })
    }
    workbench.document().tree(path).unwrap().root.as_deref().map(of).unwrap_or_default()
}

fn names(addresses: &str) -> Vec<Name> {
    addresses.split_whitespace().map(Name::from).collect()
}

/// Selects the addresses and gives the command.
fn with(workbench: &mut Workbench, addresses: &str, command: impl Into<Command>) -> Result<(), String> {
    workbench.apply(Command::Select(names(addresses)));
    workbench.try_apply(command).map_err(|refusal| refusal.0)
}

fn answer(workbench: &mut Workbench, question: Question, text: &str) -> Result<(), String> {
    workbench.apply(FileCommand::Ask(question));
    workbench.apply(FileCommand::Answer(text.to_owned()));
    workbench.finish_saving();
    let Some(Dialog::Prompt(prompt)) = workbench.dialog().cloned() else { return Ok(()) };
    workbench.apply(FileCommand::Dismiss);
    Err(prompt.refusal.unwrap())
}

fn choose(workbench: &mut Workbench, label: &str) {
    let Some(Dialog::Choice(choice)) = workbench.dialog() else { panic!("nothing is asked") };
    let position: usize = choice.options.iter().position(|(offered, _)| *offered == label).unwrap();
    workbench.try_apply(FileCommand::Choose(position)).unwrap();
    workbench.finish_saving();
}

fn save(workbench: &mut Workbench) {
    workbench.apply(FileCommand::Save);
    workbench.finish_saving();
}

fn on_disk(workbench: &Workbench, path: &str) -> String {
    fs::read_to_string(workbench.root().unwrap().join(path)).unwrap()
}

/// Runs frames until background work has brought something about.
fn run_until(workbench: &mut Workbench, is_done: impl Fn(&Workbench) -> bool) {
    let start = Instant::now();
    while !is_done(workbench) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        workbench.update(0.1);
        std::thread::sleep(Duration::from_millis(1));
    }
}
