//! A project in a temporary folder, and editors that open it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;
use treewright_model::storage::{Disk, list_project};
use treewright_model::{BuiltIn, Json, Node};

use crate::document::{Document, Outcome, Step, Transaction, WorkingCopy};
use crate::fixtures::file_text;
use crate::refactor::move_files;
use crate::storage::{CaseBlindDisk, ProjectDisk, Waker, parse, text_of};
use crate::sync::{DiskSync, SaveReport, SyncEvent};

pub const MAIN: &str = "main.tree.json";
pub const PATROL: &str = "ai/patrol.tree.json";
pub const IDLE: &str = "ai/idle.tree.json";
pub const CATALOG: &str = "game.nodes.json";
pub const SCENARIO: &str = "main.scenario.json";

pub struct Project {
    folder: TempDir,
    ignores_case: bool,
}

impl Project {
    /// `main` has the waits `a` and `b` and embeds `ai/patrol`, which has `x` and `y`. Nothing uses `ai/idle`.
    pub fn new() -> Self {
        let project = Self { folder: TempDir::new().unwrap(), ignores_case: false };
        let wait = |id: &str| json!({ "id": id, "type": "Wait", "params": { "seconds": 1 } });
        let tree = |children: Json| json!({ "root": { "id": "root", "type": "Sequence", "children": children } });
        let embed = json!({ "id": "embed", "type": "EmbeddedTree", "params": { "tree": PATROL } });
        for (path, fields) in [
            (MAIN, tree(json!([wait("a"), wait("b"), embed]))),
            (PATROL, tree(json!([wait("x"), wait("y")]))),
            (IDLE, tree(json!([wait("i"), wait("j")]))),
            (CATALOG, json!({ "nodes": { "Fly": { "kind": "action" } } })),
            (SCENARIO, json!({ "tree": MAIN })),
        ] {
            project.write(path, &text_of(&parse(path, file_text(fields).as_bytes()).0).unwrap());
        }
        project
    }

    pub fn ignoring_case() -> Self {
        Self { ignores_case: true, ..Self::new() }
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    pub fn journals(&self) -> PathBuf {
        self.folder.path().join("journals")
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        Disk::new(self.root()).write(path, text.as_bytes()).unwrap();
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old));
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    pub fn files(&self) -> BTreeSet<String> {
        list_project(&Disk::new(self.root())).files
    }

    pub fn open(&self) -> Editor {
        self.open_with(Some(self.journals()))
    }

    pub fn open_without_journal(&self) -> Editor {
        self.open_with(None)
    }

    fn open_with(&self, journals: Option<PathBuf>) -> Editor {
        let disk = Disk::new(self.root());
        let disk: Arc<dyn ProjectDisk> = if self.ignores_case { Arc::new(CaseBlindDisk(disk)) } else { Arc::new(disk) };
        let (sync, files) = DiskSync::open_on(disk, &self.root(), journals, Waker::default());
        Editor { sync, document: Document::new(files, 0) }
    }

    /// Lets another editor change the project and save.
    pub fn outside(&self, change: impl FnOnce(&mut Editor)) {
        let mut other = self.open_without_journal();
        change(&mut other);
        other.save_all();
    }

    /// Kills the editor after its journal was written, changes the project, and restores the work in a new editor.
    pub fn crash(&self, mut editor: Editor, meanwhile: impl FnOnce()) -> Editor {
        assert!(editor.sync.flush_journal(&mut editor.document));
        drop(editor);
        meanwhile();
        let mut editor = self.open();
        if editor.sync.find_orphan().is_some() {
            editor.sync.restore(&mut editor.document);
        }
        editor
    }
}

pub struct Editor {
    pub sync: DiskSync,
    pub document: Document,
}

impl Editor {
    pub fn try_commit(&mut self, transaction: Transaction) -> Outcome {
        let step = self.document.commit(transaction)?;
        self.follow(step);
        Ok(())
    }

    pub fn commit(&mut self, transaction: Transaction) {
        self.try_commit(transaction).unwrap();
    }

    pub fn undo(&mut self) {
        let step = self.document.undo();
        self.follow(step);
    }

    pub fn redo(&mut self) {
        let step = self.document.redo();
        self.follow(step);
    }

    fn follow(&mut self, step: Option<Step>) {
        for (from, to) in step.iter().flat_map(|step| &step.renames) {
            self.sync.follow_rename(from, to);
        }
    }

    pub fn set_note(&mut self, path: &str, id: &str, note: &str) {
        let note = note.to_owned();
        self.commit(Transaction::new("Note").edit_node(path, id, move |node| node.note.clone_from(&note)));
    }

    pub fn note(&self, path: &str, id: &str) -> &str {
        &self.document.resolve(path, id).unwrap().node.note
    }

    pub fn embed(&mut self, path: &str, id: &str, tree: &str) {
        let mut node = Node::new(id, BuiltIn::EmbeddedTree);
        node.params.insert("tree", tree);
        self.commit(
            Transaction::new("Embed").edit_node(path, "root", move |root| root.children.push(node.clone().into())),
        );
    }

    pub fn extract(&mut self, path: &str, id: &str, to: &str) -> Outcome {
        let mut copy = WorkingCopy::new(&self.document);
        copy.extract(path, id, to)?;
        self.try_commit(Transaction::new("Extract").with_changes(copy))
    }

    /// Moves a file or a folder.
    pub fn rename(&mut self, from: &str, to: &str) -> Outcome {
        let inside = self.document.paths().filter(|path| *path == from || path.starts_with(&format!("{from}/")));
        let moves: Vec<_> = inside.map(|old| (old.to_owned(), format!("{to}{}", &old[from.len()..]))).collect();
        self.try_commit(move_files(&self.document, "Rename".to_owned(), &moves))
    }

    pub fn delete(&mut self, path: &str) {
        self.commit(Transaction::new("Delete").delete(path));
    }

    pub fn rescan(&mut self) {
        self.sync.rescan_now(&mut self.document, &BTreeSet::new());
    }

    /// `None` if conflicts blocked it.
    pub fn save(&mut self) -> Option<SaveReport> {
        self.sync.take_events();
        self.sync.save(&mut self.document, None);
        self.sync.finish_saving(&mut self.document);
        self.sync.take_events().into_iter().find_map(|event| match event {
            SyncEvent::Saved(report) => Some(report),
            _ => None,
        })
    }

    #[track_caller]
    pub fn save_all(&mut self) {
        let report = self.save().unwrap_or_else(|| panic!("{:?}", self.sync.conflicts()));
        assert!(report.failures.is_empty(), "{:?}", report.failures);
        assert_eq!(self.document.unsaved_paths(), &BTreeSet::new());
    }

    /// The first file that names a tree which is not there, and that tree.
    pub fn dangling(&self) -> Option<(&str, String)> {
        self.document.paths().find_map(|path| {
            let mut named = self.document.content(path)?.named_trees().into_iter();
            Some((path, named.find(|tree| self.document.content(tree).is_none())?))
        })
    }
}
