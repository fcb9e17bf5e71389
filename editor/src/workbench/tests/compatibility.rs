//! What version 0.1.0 kept for a user opens whole. That version wrote the fixtures, which are never regenerated.

use std::path::Path;

use treewright_project::storage::{Home, copy_project};

use super::*;
use crate::command::Theme;
use crate::workbench::Waker;

/// Where the project was when the fixtures were written.
const OLD_ROOT: &str = "/tmp/game";

#[test]
fn a_released_journal_settings_and_session_open_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/user-0.1.0");
    let folder = tempfile::tempdir().unwrap();
    let (root, home) = (folder.path().join("game"), Home::within(&folder.path().join("home")));
    copy_project(&fixtures.join("project"), &root, &Default::default()).unwrap();
    let old_home = Home::within(&fixtures.join("home"));
    let journal = old_home.recovery_folder().read_dir().unwrap().next().unwrap().unwrap();
    for (from, to) in [
        (old_home.settings_file(), home.settings_file()),
        (old_home.session_file(Path::new(OLD_ROOT)), home.session_file(&root)),
        (journal.path(), home.recovery_folder().join(journal.file_name())),
    ] {
        let new_root = serde_json::to_string(&root).unwrap();
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::write(to, fs::read_to_string(from).unwrap().replace(&format!("\"{OLD_ROOT}\""), &new_root)).unwrap();
    }

    let mut workbench = Workbench::new(home, Waker::default());
    workbench.start(None);
    workbench.finish_loading();
    assert_eq!((workbench.settings.theme, workbench.settings.scale), (Theme::Light, 1.1));
    assert!(!workbench.settings.layout.is_bottom_open);
    assert_eq!((workbench.active_path(), workbench.selection()), (Some(MAIN), &names("p")[..]));
    let breakpoints = serde_json::to_value(workbench.debugger().breakpoints()).unwrap();
    assert_eq!(breakpoints["nodes"][MAIN]["p"]["events"][0], "start");
    choose(&mut workbench, "Restore");
    assert_eq!(workbench.disk_conflicts(), []);
    assert_eq!(shape(&workbench, MAIN), "Sequence(Catch breath EmbeddedTree)");
    assert_eq!(workbench.unsaved().listing(), "Changed: 'main'\nMoved: 'patrol' to 'route'");
}
