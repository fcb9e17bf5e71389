//! Seeded random edits, refactors, undo, saves, outside changes, renames and crashes.
//!
//! Every edit leaves a unique mark in a file. No mark may vanish unless someone chose that, and every tree that a
//! file names must exist. `TREEWRIGHT_SEEDS=0..1000` runs more seeds.

use std::collections::BTreeSet;

use fastrand::Rng;
use treewright_model::{BuiltIn, Catalog, KeyDecl, Node, Tree, Type};

use super::editor::{CATALOG, Editor, Project};
use crate::document::{Document, Transaction, WorkingCopy, replace_nodes};
use crate::storage::{SaveError, text_of};
use crate::sync::Keep;

const STEPS: u32 = 60;

type Marks = BTreeSet<u32>;

fn marks_in(document: &Document) -> Marks {
    let text: String = document.paths().filter_map(|path| text_of(document.content(path)?)).collect();
    text.split("mark_").skip(1).filter_map(|rest| rest.split_once('_')?.0.parse().ok()).collect()
}

fn random_path(rng: &mut Rng) -> String {
    format!(
        "{}{}.tree.json",
        rng.choice(["", "ai/", "AI/", "npc/"]).unwrap(),
        rng.choice(["one", "two", "three", "One"]).unwrap()
    )
}

/// Some of these are refused, which is fine. None makes a file name a tree that is not there.
fn random_edit(editor: &mut Editor, rng: &mut Rng, number: u32) {
    let (document, mark) = (&editor.document, format!("mark_{number}_"));
    let trees = &document.sources().trees;
    let (path, other) = (rng.choice(trees.keys()).unwrap().clone(), rng.choice(trees.keys()).unwrap().clone());
    let nodes: Vec<_> = trees[&path].nodes().cloned().collect();
    let Some(node) = rng.choice(&nodes).cloned() else { return };
    let parent = rng
        .choice(Vec::from_iter(nodes.iter().filter(|node| node.type_name == "Sequence")))
        .map(|node| node.id.clone());
    let is_root = node.id == nodes[0].id;
    let transaction = Transaction::new("Edit");
    let add = |node: Node, at: usize| {
        let insert =
            move |parent: &mut Node| parent.children.insert(at.min(parent.children.len()), node.clone().into());
        transaction.clone().edit_node(&path, parent.clone().unwrap_or_default(), insert)
    };
    let mut copy = WorkingCopy::new(document);
    let transaction = match rng.u8(..20) {
        0..=3 => add(Node::new(&mark, *rng.choice(&[BuiltIn::Sequence, BuiltIn::Succeed]).unwrap()), rng.usize(..4)),
        4..=6 => transaction.edit_node(&path, &node.id, move |node| node.note.clone_from(&mark)),
        7 => transaction
            .edit_tree(&path, move |tree| _ = tree.blackboard.insert((&mark).into(), KeyDecl::new(Type::Int))),
        8 | 9 => {
            let mut embedding = Node::new(&mark, BuiltIn::EmbeddedTree);
            embedding.params.insert("tree", other);
            add(embedding, rng.usize(..4))
        }
        10 if !is_root => {
            transaction.edit_tree(&path, move |tree| replace_nodes(tree, |each| each.id == node.id, |_| Vec::new()))
        }
        11 => transaction.edit_node(&path, &node.id, |node| node.children.reverse()),
        12 => return drop(editor.extract(&path, &node.id, &random_path(rng))),
        13 if copy.inline(&path, &node.id).is_ok() => transaction.with_changes(copy),
        14 => return drop(editor.rename(&path, &random_path(rng))),
        15 => return drop(editor.rename(rng.choice(["ai", "AI"]).unwrap(), rng.choice(["ai", "AI", "npc"]).unwrap())),
        16 if document.paths().all(|user| !document.content(user).unwrap().named_trees().contains(&path)) => {
            transaction.delete(&path)
        }
        17 => {
            let tree = Tree { root: Some(Node::new(&mark, BuiltIn::Sequence).into()), ..Tree::default() };
            transaction.put(random_path(rng), tree)
        }
        18 => {
            let mut catalog = Catalog::clone(document.content(CATALOG).unwrap().as_catalog().unwrap());
            catalog.nodes.insert(mark.into(), catalog.nodes["Fly"].clone());
            transaction.put(CATALOG, catalog)
        }
        _ => {
            copy.edit_all_scenarios(|scenario| scenario.blackboard.insert(mark.as_str(), 1));
            transaction.with_changes(copy)
        }
    };
    editor.try_commit(transaction).ok();
}

struct Run {
    project: Project,
    rng: Rng,
    next_mark: u32,
    /// The marks that nobody has chosen to remove.
    wanted: Marks,
    theirs: Marks,
}

impl Run {
    fn edit(&mut self, editor: &mut Editor) {
        let before = marks_in(&editor.document);
        self.next_mark += 1;
        random_edit(editor, &mut self.rng, self.next_mark);
        let after = marks_in(&editor.document);
        self.wanted.retain(|mark| after.contains(mark) || !before.contains(mark));
        self.wanted.extend(after.difference(&before));
    }

    /// Gives whether their save went through.
    fn edit_outside(&mut self) -> bool {
        let (mut them, first) = (self.project.open_without_journal(), self.next_mark + 1);
        (0..self.rng.u8(1..=3)).for_each(|_| self.edit(&mut them));
        self.theirs.extend(first..=self.next_mark);
        save(&mut them)
    }

    /// Undo and redo may remove the user's own marks only, unless they take back an answer.
    fn undo_or_redo(&mut self, editor: &mut Editor) {
        let (before, undoes) = (marks_in(&editor.document), self.rng.u8(..3) > 0);
        let label = if undoes { editor.document.undo_label() } else { editor.document.redo_label() };
        let is_answer = matches!(label, Some("Keep mine" | "Take the disk's" | "Keep both"));
        if undoes {
            editor.undo()
        } else {
            editor.redo()
        }
        for mark in before.difference(&marks_in(&editor.document)) {
            let was_wanted = self.wanted.remove(mark);
            assert!(is_answer || !was_wanted || !self.theirs.contains(mark), "undo or redo removed their mark {mark}");
        }
    }

    /// The save's result reaches the document only after the work, however quickly the files are written.
    fn work_during_save(&mut self, editor: &mut Editor) {
        editor.sync.save(&mut editor.document, None);
        self.edit(editor);
        self.undo_or_redo(editor);
        self.undo_or_redo(editor);
        editor.sync.finish_saving(&mut editor.document);
    }

    /// An answer may cost marks of the side that was not chosen, and "both" none at all.
    fn answer(&mut self, editor: &mut Editor, mine: &Marks) {
        let keep = self.rng.choice([Keep::Mine, Keep::Disk, Keep::Both]).unwrap();
        let disk = marks_in(&self.project.open_without_journal().document);
        println!("{keep:?} for {:?}", editor.sync.conflicts());
        editor.sync.resolve(&mut editor.document, keep);
        assert_eq!(editor.sync.conflicts(), []);
        let after = marks_in(&editor.document);
        self.wanted.retain(|mark| match keep {
            Keep::Mine => after.contains(mark) || mine.contains(mark),
            Keep::Disk => after.contains(mark) || disk.contains(mark),
            Keep::Both => true,
        });
    }

    fn catch_up(&mut self, editor: &mut Editor) {
        editor.rescan();
        if !editor.sync.conflicts().is_empty() {
            self.answer(editor, &marks_in(&editor.document));
        }
        assert_eq!(&self.wanted - &marks_in(&editor.document), Marks::new(), "marks vanished");
    }

    fn check_disk(&self) {
        let saved = self.project.open_without_journal();
        assert_eq!(saved.dangling(), None);
        assert_eq!(&self.wanted - &marks_in(&saved.document), Marks::new(), "marks were not saved");
    }
}

/// Gives whether all was written. Two spellings of one name, on a disk that ignores case, are the only excuse.
fn save(editor: &mut Editor) -> bool {
    let Some(report) = editor.save() else { return false };
    let is_excused = |error: &SaveError| matches!(error, SaveError::Spelling(_) | SaveError::NeedsUnsaved(_));
    assert!(report.failures.values().all(is_excused), "{:?}", report.failures);
    report.failures.is_empty()
}

fn run(seed: u64) {
    fastrand::seed(seed);
    let project = if seed.is_multiple_of(2) { Project::new() } else { Project::ignoring_case() };
    let mut editor = project.open();
    let mut run = Run { project, rng: Rng::with_seed(seed), next_mark: 0, wanted: Marks::new(), theirs: Marks::new() };
    for step in 0..STEPS {
        let action = run.rng.u8(..21);
        println!("seed {seed}, step {step}, action {action}: {:?}", editor.document.paths().collect::<Vec<_>>());
        match action {
            0..=6 => run.edit(&mut editor),
            7..=10 => run.undo_or_redo(&mut editor),
            11..=13 => assert!(run.edit_outside()),
            14 => editor.rescan(),
            20 => run.work_during_save(&mut editor),
            15 | 16 => run.catch_up(&mut editor),
            17 | 18 if save(&mut editor) => run.check_disk(),
            17 | 18 if editor.sync.conflicts().is_empty() => return run.catch_up(&mut editor),
            17 | 18 => {}
            _ => {
                let mine = marks_in(&editor.document);
                editor = run.project.crash(editor, || ());
                if !editor.sync.conflicts().is_empty() {
                    run.answer(&mut editor, &mine);
                }
                run.catch_up(&mut editor);
            }
        }
        assert_eq!(editor.dangling(), None);
    }
    run.catch_up(&mut editor);
    if save(&mut editor) {
        run.check_disk();
    }
}

#[test]
fn no_edit_of_either_side_vanishes_and_every_embed_resolves() {
    let seeds = std::env::var("TREEWRIGHT_SEEDS").unwrap_or_else(|_| "0..16".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..1000");
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let failed: Vec<u64> = seeds.filter(|seed| std::panic::catch_unwind(|| run(*seed)).is_err()).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}
