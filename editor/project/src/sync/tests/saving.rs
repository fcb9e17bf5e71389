//! What a save may and may not do to the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use treewright_model::storage::{Disk, Entry, Storage};

use super::editor::{Editor, IDLE, MAIN, PATROL, Project};
use crate::document::{Content, Document};
use crate::storage::{ProjectDisk, SaveError, Stamp, Waker, copy_project};
use crate::sync::{DiskSync, SyncEvent};

#[derive(Default)]
struct Quirks {
    /// The stamp of every file, as a coarse clock gives to versions of one size.
    fixed_stamp: Option<Stamp>,
    /// A file that another program writes, with this text, right after the editor's next write.
    racing_write: Mutex<Option<(&'static str, String)>>,
    /// A file that another program holds open, so that the next read of it fails.
    busy_file: Mutex<Option<&'static str>>,
    /// While it is true, no file can be read.
    is_locked: Arc<AtomicBool>,
    /// The program of the racing write holds its file open afterwards.
    racer_holds_on: bool,
}

struct QuirkyDisk(Disk, Quirks);

fn open_with(project: &Project, quirks: Quirks) -> Editor {
    let disk = Arc::new(QuirkyDisk(Disk::new(project.root()), quirks));
    let (sync, files) = DiskSync::open_on(disk, &project.root(), None, Waker::default());
    Editor { sync, document: Document::new(files, 0) }
}

impl Storage for QuirkyDisk {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.0.list(folder)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if self.1.is_locked.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        match self.1.busy_file.lock().unwrap().take_if(|busy| *busy == path) {
            Some(_) => Err(io::ErrorKind::ResourceBusy.into()),
            None => self.0.read(path),
        }
    }

    fn real_path(&self, folder: &str) -> io::Result<PathBuf> {
        self.0.real_path(folder)
    }
}

impl ProjectDisk for QuirkyDisk {
    fn stamp(&self, path: &str) -> Option<Stamp> {
        self.0.stamp(path).map(|stamp| self.1.fixed_stamp.unwrap_or(stamp))
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.write(path, bytes)?;
        let Some((raced, text)) = self.1.racing_write.lock().unwrap().take() else { return Ok(()) };
        if self.1.racer_holds_on {
            *self.1.busy_file.lock().unwrap() = Some(raced);
        }
        self.0.write(raced, text.as_bytes())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.0.rename(from, to)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.0.remove(path)
    }
}

#[test]
fn a_change_with_the_same_size_and_time_is_merged_and_not_overwritten() {
    let project = Project::new();
    let fixed_stamp = Disk::new(project.root()).stamp(MAIN);
    let mut editor = open_with(&project, Quirks { fixed_stamp, ..Quirks::default() });
    editor.set_note(MAIN, "b", "mine");
    project.replace(MAIN, r#""seconds": 1"#, r#""seconds": 7"#);
    editor.save_all();
    assert!(project.read(MAIN).contains(r#""seconds": 7"#));
    assert!(project.read(MAIN).contains("mine"));
}

/// An editor whose next save is overtaken by another program's edit of `path`.
fn racing_with_an_edit_of(project: &Project, path: &'static str) -> Editor {
    let text = project.read(path).replacen(r#""seconds": 1"#, r#""seconds": 7"#, 1);
    open_with(project, Quirks { racing_write: Some((path, text)).into(), ..Quirks::default() })
}

#[test]
fn a_file_that_changes_while_others_are_being_saved_is_not_overwritten() {
    let project = Project::new();
    let mut editor = racing_with_an_edit_of(&project, MAIN);
    editor.set_note(IDLE, "i", "written first");
    editor.set_note(MAIN, "b", "mine");
    let failures = editor.save().unwrap().failures;
    assert!(project.read(MAIN).contains(r#""seconds": 7"#));
    assert_eq!(Vec::from_iter(failures.keys()), [MAIN]);
    editor.save_all();
    assert!(project.read(MAIN).contains(r#""seconds": 7"#));
    assert!(project.read(MAIN).contains("mine"));
}

#[test]
fn a_file_that_cannot_be_read_just_before_it_is_replaced_is_not_overwritten() {
    let project = Project::new();
    let text = project.read(MAIN).replacen(r#""seconds": 1"#, r#""seconds": 7"#, 1);
    let quirks = Quirks { racing_write: Some((MAIN, text)).into(), racer_holds_on: true, ..Quirks::default() };
    let mut editor = open_with(&project, quirks);
    editor.set_note(IDLE, "i", "written first");
    editor.set_note(MAIN, "b", "mine");
    assert_eq!(Vec::from_iter(editor.save().unwrap().failures.keys()), [MAIN]);
    editor.save_all();
    assert!(project.read(MAIN).contains(r#""seconds": 7"#));
    assert!(project.read(MAIN).contains("mine"));
}

#[test]
fn a_file_that_changes_while_it_is_being_moved_is_not_deleted() {
    let project = Project::new();
    let mut editor = racing_with_an_edit_of(&project, IDLE);
    editor.rename(IDLE, "rest.tree.json").unwrap();
    editor.save();
    assert!(project.read(IDLE).contains(r#""seconds": 7"#));
    assert!(editor.save().is_none());
    assert_eq!(editor.sync.conflicts()[0].path, IDLE);
}

#[cfg(unix)]
#[test]
fn a_file_and_a_link_to_it_are_saved_together_only_with_one_content() {
    const LINK: &str = "link.tree.json";
    let project = Project::new();
    std::os::unix::fs::symlink(MAIN, project.root().join(LINK)).unwrap();
    let mut editor = project.open();
    editor.rename(PATROL, "walk.tree.json").unwrap();
    editor.save_all();
    editor.set_note(LINK, "a", "through the link");
    editor.set_note(MAIN, "b", "directly");
    editor.save();
    editor.save_all();
    let saved = project.open();
    assert_eq!([saved.note(MAIN, "a"), saved.note(MAIN, "b")], ["through the link", "directly"]);
}

#[test]
fn a_file_that_was_busy_is_read_again_though_its_stamp_is_the_same() {
    let project = Project::new();
    let mut editor = open_with(&project, Quirks { busy_file: Some(MAIN).into(), ..Quirks::default() });
    assert_eq!(editor.document.content(MAIN), Some(&Content::Unreadable));
    editor.rescan();
    assert!(editor.document.tree(MAIN).is_some());
}

#[test]
fn a_file_that_is_only_locked_fails_to_save_and_is_no_conflict() {
    let (project, is_locked) = (Project::new(), Arc::new(AtomicBool::new(false)));
    let mut editor = open_with(&project, Quirks { is_locked: is_locked.clone(), ..Quirks::default() });
    editor.set_note(MAIN, "b", "mine");
    is_locked.store(true, Ordering::SeqCst);
    assert!(matches!(editor.save().unwrap().failures[MAIN], SaveError::Io(_)));
    is_locked.store(false, Ordering::SeqCst);
    editor.save_all();
    assert!(project.read(MAIN).contains("mine"));
}

#[test]
fn a_conflict_with_a_changed_and_locked_file_ends_by_itself_once_that_can_be_read() {
    let (project, is_locked) = (Project::new(), Arc::new(AtomicBool::new(false)));
    let mut editor = open_with(&project, Quirks { is_locked: is_locked.clone(), ..Quirks::default() });
    editor.set_note(MAIN, "b", "mine");
    project.replace(MAIN, r#""seconds": 1"#, r#""seconds": 77"#);
    is_locked.store(true, Ordering::SeqCst);
    assert!(editor.save().is_none());
    is_locked.store(false, Ordering::SeqCst);
    let settles = (0..5000).any(|_| {
        editor.sync.update(&mut editor.document, 0.5);
        std::thread::sleep(std::time::Duration::from_millis(1));
        editor.sync.conflicts().is_empty()
    });
    assert!(settles);
    editor.save_all();
    assert!(project.read(MAIN).contains("77") && project.read(MAIN).contains("mine"));
}

#[test]
fn edits_and_saves_made_while_a_save_runs_are_kept() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "first");
    editor.sync.save(&mut editor.document, None);
    editor.undo();
    editor.sync.finish_saving(&mut editor.document);
    assert!(editor.document.is_unsaved(MAIN));
    editor.sync.save(&mut editor.document, None);
    editor.set_note(MAIN, "a", "second");
    editor.save_all();
    assert_eq!(project.open().note(MAIN, "a"), "second");
}

#[test]
fn a_scan_after_a_save_finds_nothing_to_do() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    editor.save_all();
    project.write(PATROL, &project.read(PATROL));
    editor.rescan();
    assert!(editor.sync.take_events().is_empty());
    project.write("face.png", "pixels");
    editor.rescan();
    assert!(
        matches!(&editor.sync.take_events()[..], [SyncEvent::AssetsChanged(assets)] if assets.contains("face.png"))
    );
}

#[test]
fn a_read_only_file_is_not_deleted() {
    let project = Project::new();
    let mut editor = project.open();
    editor.rename(IDLE, "rest.tree.json").unwrap();
    let mut permissions = project.root().join(IDLE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.root().join(IDLE), permissions).unwrap();
    assert_eq!(editor.save().unwrap().failures[IDLE].to_string(), "it is read-only");
    assert!(project.files().contains(IDLE));
}

#[test]
fn a_parent_is_not_saved_without_the_branch_that_was_extracted_from_it() {
    let project = Project::new();
    project.write("blocked", "a file, not a folder");
    let mut editor = project.open();
    editor.extract(MAIN, "a", "blocked/part.tree.json").unwrap();
    editor.set_note(IDLE, "i", "unrelated");
    assert!(matches!(editor.save().unwrap().failures[MAIN], SaveError::NeedsUnsaved(_)));
    assert_eq!(project.open().dangling(), None);
    assert_eq!(project.open().note(IDLE, "i"), "unrelated");
}

#[test]
fn opening_a_project_removes_what_a_killed_save_left() {
    let project = Project::new();
    project.write("ai/.treewright-abc.tmp", "{");
    DiskSync::open(&project.root(), None, Waker::default());
    assert_eq!(project.root().join("ai").read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_project_has_its_linked_folders() {
    use std::os::unix::fs::symlink;
    let (project, shared, copy) = (Project::new(), Project::new(), tempfile::tempdir().unwrap());
    symlink(shared.root().join("ai"), project.root().join("common")).unwrap();
    symlink("..", project.root().join("up")).unwrap();
    symlink("nowhere", project.root().join("dangling")).unwrap();
    copy_project(&project.root(), copy.path(), &[(IDLE.to_owned(), None)].into()).unwrap();
    assert_eq!(fs::read_to_string(copy.path().join("common/patrol.tree.json")).unwrap(), shared.read(PATROL));
    assert_eq!(["common", "up", IDLE].map(|path| copy.path().join(path).exists()), [true, false, false]);
    assert!(!copy.path().join("common").is_symlink());
}

#[test]
fn a_copy_that_fails_leaves_its_folder_empty() {
    let (project, copy) = (Project::new(), tempfile::tempdir().unwrap());
    let tree = project.open().document.content(MAIN).cloned();
    let unsaved = BTreeMap::from([("a/b.tree.json".to_owned(), tree), (MAIN.to_owned(), Some(Content::Unreadable))]);
    assert!(copy_project(&project.root(), copy.path(), &unsaved).is_err());
    assert_eq!(copy.path().read_dir().unwrap().count(), 0);
}
