//! A project in a temporary folder, and the whole editor on it, for tests.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use tempfile::TempDir;
use treewright_model::format::write_tree;
use treewright_model::{Json, Name};
use treewright_project::fixtures::with_files;
use treewright_project::storage::Home;

use crate::app::App;
use crate::command::Command;
use crate::workbench::{Waker, Workbench};

/// A folder with these files. It is given an empty catalog if it has none, which makes it a project.
pub fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let has_catalog = files.iter().any(|(path, _)| path.ends_with(".nodes.json"));
    let catalog: Option<(&str, &str)> = (!has_catalog).then_some(("game.nodes.json", "{ \"format\": 1 }"));
    for (path, text) in files.iter().copied().chain(catalog) {
        let file: PathBuf = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    folder
}

/// A workbench on `path` in the project at `root`, loaded and checked. The user's own files hide in the project.
pub fn open(root: &Path, path: &str) -> Workbench {
    let mut workbench = Workbench::new(Home::within(&root.join(".home")), Waker::default());
    workbench.try_apply(Command::OpenPath(root.join(path))).unwrap();
    workbench.finish_loading();
    workbench
}

/// A workbench on a project of these files, with the first one open.
pub fn workbench(files: &[(&str, &str)]) -> (TempDir, Workbench) {
    let folder: TempDir = project(files);
    let workbench: Workbench = open(folder.path(), files.first().map_or("", |(path, _)| path));
    (folder, workbench)
}

/// The editor's window. Each method lets it settle afterwards.
pub struct Editor {
    harness: Harness<'static, App>,
    folder: TempDir,
}

impl Editor {
    /// On a project of these files, with the first one open.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::on(project(files), files.first().map_or("", |(path, _)| path))
    }

    /// On a copy of the samples, with `path` open.
    pub fn samples(path: &str) -> Self {
        let folder = TempDir::new().unwrap();
        treewright_project::storage::copy_samples(folder.path()).unwrap();
        Self::on(folder, path)
    }

    fn on(folder: TempDir, path: &str) -> Self {
        let workbench: Workbench = open(folder.path(), path);
        let builder = Harness::builder().with_size([1600.0, 900.0]).with_step_dt(1.0 / 60.0).with_max_steps(60);
        let harness: Harness<App> = builder.build_eframe(|creation| App::new(&creation.egui_ctx, workbench));
        let mut editor = Self { harness, folder };
        editor.settle();
        editor
    }

    /// Closes the window, and starts the editor again on `path`.
    pub fn restart(mut self, path: &str) -> Self {
        self.workbench_mut().close();
        drop(self.harness);
        Self::on(self.folder, path)
    }

    /// The project's folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn workbench(&self) -> &Workbench {
        &self.harness.state().workbench
    }

    pub fn workbench_mut(&mut self) -> &mut Workbench {
        &mut self.harness.state_mut().workbench
    }

    /// Runs the few frames that a command takes to show, and waits for loading and checking.
    pub fn settle(&mut self) {
        self.harness.step();
        self.workbench_mut().finish_loading();
        while self.workbench().debugger().is_finding_route() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.workbench_mut().update(0.0);
        }
        self.harness.run_steps(3);
    }

    pub fn apply(&mut self, command: impl Into<Command>) {
        self.workbench_mut().apply(command);
        self.settle();
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Of several widgets with the label, it clicks the last: a popup's, or the graph's rather than the outline's.
    pub fn click(&mut self, label: &str) {
        self.harness
            .query_all_by_label(label)
            .last()
            .unwrap_or_else(|| panic!("nothing is labelled '{label}'"))
            .click();
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(from.lerp(to, 0.5));
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.settle();
    }

    /// Presses keys such as `Ctrl+Shift+Z` or `ArrowDown`.
    pub fn press(&mut self, keys: &str) {
        let held = |name: &str, modifier: Modifiers| if keys.contains(name) { modifier } else { Modifiers::NONE };
        let modifiers: Modifiers =
            held("Ctrl+", Modifiers::COMMAND) | held("Shift+", Modifiers::SHIFT) | held("Alt+", Modifiers::ALT);
        self.harness.key_press_modifiers(modifiers, Key::from_name(keys.rsplit('+').next().unwrap()).unwrap());
        self.settle();
    }

    /// Types into whatever has the keyboard.
    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }
}

impl Deref for Editor {
    type Target = Harness<'static, App>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

pub fn workbench_on(tree: Json) -> (TempDir, Workbench) {
    with_files(tree, workbench)
}

/// The editor on a Sequence `root` of these children, with the first one selected.
pub fn editor_on(blackboard: Json, children: Json) -> Editor {
    let first: Option<Name> = children[0]["id"].as_str().map(Name::from);
    let root: Json = json!({ "id": "root", "type": "Sequence", "children": children });
    let mut editor: Editor = with_files(json!({ "blackboard": blackboard, "root": root }), Editor::new);
    editor.apply(Command::Select(vec![first.unwrap_or("root".into())]));
    editor
}

impl Editor {
    /// The open tree as its file would hold it.
    pub fn tree_json(&self) -> Json {
        serde_json::from_str(&write_tree(self.workbench().active_tree().unwrap())).unwrap()
    }

    /// A child of the open tree's root, as its file would hold it.
    pub fn child_json(&self, at: usize) -> Json {
        self.tree_json()["root"]["children"][at].take()
    }

    /// Clicks a field and types over what it holds, a letter at a time.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press("Ctrl+A");
        for letter in text.chars() {
            self.event(Event::Text(letter.to_string()));
        }
        self.settle();
    }
}
