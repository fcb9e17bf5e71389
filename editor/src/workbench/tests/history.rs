//! Undo, redo and "unsaved".

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use treewright_model::format::list_files;
use treewright_model::{Address, KeyDecl, Type};
use treewright_project::document::Transaction;
use treewright_project::storage::text_of;

use super::*;
use crate::command::NodeCommand;
use crate::workbench::Target;

fn set_seconds(seconds: u32) -> Transaction {
    Transaction::new("Set seconds")
        .merging("d")
        .edit_node(MAIN, "d", move |node| node.params.insert("seconds", seconds))
}

#[test]
fn one_drag_is_one_step_and_the_next_drag_another() {
    let (_folder, mut workbench) = project();
    (2..9).for_each(|seconds| workbench.apply(set_seconds(seconds)));
    workbench.seal();
    workbench.apply(set_seconds(20));
    workbench.apply(Command::Undo);
    assert_eq!(workbench.locate("d").unwrap().node.params.get("seconds").unwrap(), 8);
    workbench.apply(Command::Undo);
    assert!(!workbench.can(&Command::Undo));
}

#[test]
fn a_change_that_ends_where_it_began_leaves_no_step() {
    let (_folder, mut workbench) = project();
    [1, 5, 1].into_iter().for_each(|seconds| workbench.apply(set_seconds(seconds)));
    assert!(!workbench.can(&Command::Undo));
}

#[test]
fn unsaved_follows_the_content_and_not_the_history() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "c", NodeCommand::MoveLater).unwrap();
    assert!(workbench.document().is_unsaved(MAIN));
    workbench.apply(NodeCommand::MoveEarlier);
    assert!(!workbench.document().is_unsaved(MAIN));
    workbench.apply(set_seconds(5));
    save(&mut workbench);
    workbench.apply(Command::Undo);
    assert!(workbench.document().is_unsaved(MAIN));
}

#[test]
fn undoing_in_another_tab_goes_there_and_says_so() {
    let (_folder, mut workbench) = project();
    workbench.apply(set_seconds(5));
    workbench.apply(Command::OpenFile(PATROL.into()));
    workbench.apply(Command::Undo);
    assert_eq!((workbench.active_path(), workbench.selection()), (Some(MAIN), &names("d")[..]));
    assert_eq!(workbench.notices()[0].text, "Undone: Set seconds.");
}

#[test]
fn a_transaction_that_is_refused_half_way_changes_nothing() {
    let (_folder, mut workbench) = project();
    assert!(workbench.try_apply(set_seconds(5).rename(MAIN, PATROL)).is_err());
    assert!(workbench.document().unsaved_paths().is_empty());
}

fn texts(workbench: &Workbench) -> BTreeMap<String, String> {
    let text = |path: &str| text_of(workbench.document().content(path).unwrap()).unwrap();
    workbench.document().paths().map(|path| (path.to_owned(), text(path))).collect()
}

/// Those of the open tree, and of the trees that it embeds directly.
fn addresses(workbench: &Workbench) -> Vec<Name> {
    let mut all = Vec::new();
    for node in workbench.active_tree().into_iter().flat_map(|tree| tree.nodes()) {
        let inner = node.embedded_path().and_then(|path| workbench.document().tree(&path));
        all.push(node.id.clone());
        all.extend(inner.into_iter().flat_map(|tree| tree.nodes()).map(|each| Address::new(&node.id).join(&each.id)));
    }
    all
}

fn random_command(workbench: &Workbench, rng: &mut Rng) -> Command {
    let all: Vec<Name> = addresses(workbench);
    let mut address = || rng.choice(&all).cloned().unwrap_or_default();
    let (some, place): (Vec<Name>, Name) = (vec![address(), address()], address());
    let nodes: Vec<Name> = some[..rng.usize(1..=2)].to_vec();
    let target: Target = [Target::Before, Target::After, Target::Into][rng.usize(..3)](place);
    let type_name: Name = rng.choice(workbench.document().catalog().nodes.keys()).unwrap().clone();
    let file: String = rng.choice(workbench.document().sources().trees.keys()).cloned().unwrap_or_default();
    let (word, id): (String, Name) = (format!("é \"{}\"\n", rng.u8(..)), nodes[0].clone());
    let simple: [NodeCommand; 11] = {
        use NodeCommand::*;
        [MoveEarlier, MoveLater, Indent, Outdent, Delete, Duplicate, ToggleDisabled, Unwrap, Cut, Copy, Paste]
    };
    match rng.u8(..32) {
        0..=6 => Command::Select(nodes),
        7..=14 => rng.choice(simple).unwrap().into(),
        15..=17 => {
            NodeCommand::Add { node: Node::new("", type_name).into(), target: rng.bool().then_some(target) }.into()
        }
        18..=20 => NodeCommand::Move { nodes, target }.into(),
        21 => NodeCommand::Wrap(type_name).into(),
        22 => NodeCommand::ChangeType(type_name).into(),
        23 => {
            Transaction::new("Note").merging("note").edit_node(file, id, move |node| node.note.clone_from(&word)).into()
        }
        24 => {
            let key = move |tree: &mut treewright_model::Tree| {
                drop(tree.blackboard.insert(type_name.clone(), KeyDecl::new(Type::Int)))
            };
            Transaction::new("Declare").edit_tree(file, key).into()
        }
        25 => FileCommand::Move { from: file, to: format!("moved/{}.tree.json", rng.u8(..3)) }.into(),
        26 => [FileCommand::Duplicate, FileCommand::Delete][rng.usize(..2)](file).into(),
        27 => rng.choice([FileCommand::Save, FileCommand::Choose(0)]).unwrap().into(),
        28 => Command::Undo,
        29 => Command::Redo,
        _ => Command::OpenFile(file),
    }
}

fn repeat(workbench: &mut Workbench, command: Command) {
    while workbench.can(&command) {
        workbench.apply(command.clone());
    }
}

/// Saves, and checks that the folder holds exactly the project and reads back as it.
fn save_and_reload(workbench: &mut Workbench, seed: u64) {
    save(workbench);
    let root: &std::path::Path = workbench.root().unwrap();
    let written = list_files(root).into_iter().map(|path| (path.clone(), on_disk(workbench, &path)));
    let is_tree = |(path, _): &(String, String)| path.ends_with(".tree.json");
    assert!(written.filter(is_tree).eq(texts(workbench).into_iter().filter(is_tree)), "seed {seed}");
    assert_eq!(
        crate::testing::open(root, "").document().sources().trees,
        workbench.document().sources().trees,
        "seed {seed}"
    );
}

#[test]
fn undoing_all_restores_the_first_bytes_redoing_all_the_last_and_saving_loses_nothing() {
    for seed in 0..12 {
        fastrand::seed(seed);
        let mut rng = Rng::with_seed(seed);
        let (_folder, mut workbench) = project();
        let first: BTreeMap<String, String> = texts(&workbench);
        for _ in 0..150 {
            workbench.apply(random_command(&workbench, &mut rng));
            for tree in workbench.document().sources().trees.values() {
                let ids: BTreeSet<&Name> = tree.nodes().map(|node| &node.id).collect();
                assert_eq!(ids.len(), tree.nodes().count(), "seed {seed}");
            }
        }
        repeat(&mut workbench, Command::Redo);
        let last: BTreeMap<String, String> = texts(&workbench);
        assert_ne!(last, first, "seed {seed}");
        save_and_reload(&mut workbench, seed);
        repeat(&mut workbench, Command::Undo);
        assert_eq!(texts(&workbench), first, "seed {seed}");
        save_and_reload(&mut workbench, seed);
        repeat(&mut workbench, Command::Redo);
        assert_eq!(texts(&workbench), last, "seed {seed}");
    }
}
