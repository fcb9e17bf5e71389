//! Making, moving and opening files and projects.

use treewright_model::Code;
use treewright_project::storage::Home;

use super::*;
use crate::command::{NodeCommand, Theme, WindowCommand};
use crate::workbench::Waker;

fn tabs(workbench: &Workbench) -> Vec<&str> {
    workbench.tabs().iter().map(|tab| tab.path.as_str()).collect()
}

#[test]
fn a_new_tree_takes_any_sensible_name_and_says_what_is_wrong_with_others() {
    let (_folder, mut workbench) = project();
    let mut create = |name: &str| answer(&mut workbench, Question::NewTree(String::new()), name);
    for (name, cause) in [
        ("", "Type a name"),
        ("MAIN", "already has 'main'"),
        ("../out", "dot"),
        ("/top", "inside the project"),
        ("what?", "'?'"),
        ("target/a", "left out"),
    ] {
        assert!(create(name).unwrap_err().contains(cause), "{name}");
    }
    [" ai\\garde é ", "a.tree.json", "b.json"].into_iter().try_for_each(create).unwrap();
    assert_eq!(tabs(&workbench), [MAIN, "ai/garde é.tree.json", "a.tree.json", "b.tree.json"]);
}

#[test]
fn moving_a_folder_updates_uses_and_tabs_in_one_step() {
    let (folder, mut workbench) = project();
    workbench.apply(Command::OpenFile(PATROL.into()));
    answer(&mut workbench, Question::Rename(Some("ai".into())), "npc").unwrap();
    assert_eq!(tabs(&workbench), [MAIN, "npc/patrol.tree.json"]);
    save(&mut workbench);
    assert!(on_disk(&workbench, MAIN).contains("npc/patrol.tree.json") && !folder.path().join("ai").exists());
    workbench.apply(Command::Undo);
    assert_eq!(tabs(&workbench), [MAIN, PATROL]);
    assert!(!workbench.can(&Command::Undo));
}

#[test]
fn a_rename_of_letter_case_alone_keeps_the_file() {
    let (folder, mut workbench) = project();
    let before: String = on_disk(&workbench, MAIN);
    answer(&mut workbench, Question::Rename(None), "Main").unwrap();
    save(&mut workbench);
    assert_eq!(on_disk(&workbench, "Main.tree.json"), before);
    assert!(!treewright_model::format::list_files(folder.path()).contains(&MAIN.to_owned()));
}

#[test]
fn deleting_a_used_tree_asks_first_and_its_users_are_checked_again() {
    let (_folder, mut workbench) = project();
    let is_missed = |workbench: &mut Workbench| {
        workbench.finish_loading();
        workbench.problems(MAIN).iter().any(|problem| problem.code == Code::MissingTree)
    };
    workbench.apply(FileCommand::Delete(PATROL.into()));
    assert!(!is_missed(&mut workbench));
    choose(&mut workbench, "Delete");
    assert!(is_missed(&mut workbench));
    workbench.apply(Command::Undo);
    assert!(!is_missed(&mut workbench));
}

#[test]
fn save_as_moves_the_changes_to_the_new_file_and_asks_before_replacing() {
    let (_folder, mut workbench) = project();
    let before: String = on_disk(&workbench, MAIN);
    with(&mut workbench, "any", NodeCommand::Delete).unwrap();
    answer(&mut workbench, Question::SaveAs, "second").unwrap();
    assert_eq!(tabs(&workbench), ["second.tree.json"]);
    assert!(workbench.document().unsaved_paths().is_empty() && on_disk(&workbench, MAIN) == before);
    answer(&mut workbench, Question::SaveAs, "main").unwrap();
    assert_eq!(on_disk(&workbench, MAIN), before);
    choose(&mut workbench, "Replace");
    assert_eq!(on_disk(&workbench, MAIN), on_disk(&workbench, "second.tree.json"));
    assert!(!on_disk(&workbench, MAIN).contains("Selector"));
}

#[test]
fn save_as_leaves_no_embedding_without_its_tree() {
    let (_folder, mut workbench) = project();
    workbench.apply(FileCommand::Move { from: PATROL.to_owned(), to: "walk.tree.json".to_owned() });
    answer(&mut workbench, Question::SaveAs, "second").unwrap();
    assert!(on_disk(&workbench, "second.tree.json").contains("walk.tree.json"));
    assert!(on_disk(&workbench, "walk.tree.json").contains("Succeed"));
}

#[test]
fn the_uses_of_a_tree_that_was_never_saved_follow_it_to_the_name_that_it_is_saved_as() {
    let (_folder, mut workbench) = project();
    workbench.apply(FileCommand::Move { from: PATROL.to_owned(), to: "walk.tree.json".to_owned() });
    workbench.apply(Command::OpenFile("walk.tree.json".to_owned()));
    answer(&mut workbench, Question::SaveAs, "run").unwrap();
    assert_eq!(workbench.document().resolve(MAIN, "patrol/x").map(|found| found.file), Some("run.tree.json"));
}

#[test]
fn a_copy_of_the_project_gets_the_assets_and_the_unsaved_work() {
    let ((folder, mut workbench), other) = (project(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("ai/face.png"), "pixels").unwrap();
    with(&mut workbench, "any", NodeCommand::Delete).unwrap();
    answer(&mut workbench, Question::CopyProject, other.path().to_str().unwrap()).unwrap();
    workbench.finish_loading();
    assert_eq!((workbench.root(), workbench.active_path()), (Some(other.path()), Some(MAIN)));
    assert_eq!(shape(&workbench, MAIN), "Sequence(a Inverter(b) patrol)");
    assert_eq!(on_disk(&workbench, "ai/face.png"), "pixels");
    assert!(fs::read_to_string(folder.path().join(MAIN)).unwrap().contains("Selector"));
}

#[test]
fn the_first_start_has_the_samples_and_the_next_what_was_left() {
    let (home, projects) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let start = || {
        let mut workbench = Workbench::new(Home::within(home.path()), Waker::default());
        workbench.start(None);
        workbench.finish_loading();
        workbench
    };
    let mut first: Workbench = start();
    assert!(first.tab().is_none() && first.document().tree("intro.tree.json").is_some());
    answer(&mut first, Question::NewProject, projects.path().join("mine").to_str().unwrap()).unwrap();
    first.finish_loading();
    ["one", "two"].into_iter().try_for_each(|name| answer(&mut first, Question::NewTree(String::new()), name)).unwrap();
    save(&mut first);
    first.apply(WindowCommand::PreviousTab);
    first.apply(WindowCommand::SwitchTheme);
    first.apply(Command::ToggleFavourite("Wait".into()));
    first.close();

    let second: Workbench = start();
    assert_eq!(tabs(&second), [MAIN, "one.tree.json", "two.tree.json"]);
    assert_eq!((second.active_path(), second.settings.theme), (Some("one.tree.json"), Theme::Light));
    assert_eq!(second.palette_history().favourites, ["Wait"]);
    assert_eq!(second.settings.recent_projects.len(), 2);
}

#[test]
fn the_samples_are_copied_only_into_an_empty_folder() {
    let ((folder, mut workbench), empty) = (project(), tempfile::tempdir().unwrap());
    let refusal: String = answer(&mut workbench, Question::CopySamples, folder.path().to_str().unwrap()).unwrap_err();
    assert!(refusal.contains("not empty"));
    answer(&mut workbench, Question::CopySamples, empty.path().to_str().unwrap()).unwrap();
    workbench.finish_loading();
    assert_eq!((workbench.root(), tabs(&workbench)), (Some(empty.path()), vec!["intro.tree.json"]));
}

#[test]
fn a_missing_asset_is_no_longer_missed_once_it_appears() {
    let catalog =
        r#"{ "format": 1, "nodes": { "Show": { "kind": "command", "params": { "image": { "type": "asset" } } } } }"#;
    let tree = r#"{ "format": 1, "root": { "type": "Show", "params": { "image": "face.png" } } }"#;
    let (folder, mut workbench) = crate::testing::workbench(&[(MAIN, tree), ("game.nodes.json", catalog)]);
    assert_eq!(workbench.problems(MAIN).len(), 1);
    fs::write(folder.path().join("face.png"), "pixels").unwrap();
    run_until(&mut workbench, |workbench| workbench.problems(MAIN).is_empty());
}

fn last_notice(workbench: &Workbench) -> &str {
    &workbench.notices().last().unwrap().text
}

#[test]
fn what_a_save_does_to_the_disk_is_said_before_and_after() {
    let (folder, mut workbench) = project();
    fs::write(folder.path().join("ai/face.png"), "pixels").unwrap();
    workbench.rescan_now([]);
    answer(&mut workbench, Question::Rename(Some("ai".into())), "npc").unwrap();
    assert!(last_notice(&workbench).ends_with("when you save. Its other files, such as images, stay where they are."));
    answer(&mut workbench, Question::Rename(Some("npc/patrol.tree.json".into())), "walk").unwrap();
    answer(&mut workbench, Question::NewTree(String::new()), "fresh").unwrap();
    assert_eq!(workbench.unsaved().listing(), "Changed: 'main'\nNew: 'fresh'\nMoved: 'ai/patrol' to 'walk'");
    workbench.apply(FileCommand::Delete(MAIN.into()));
    workbench.apply(FileCommand::Quit);
    assert!(matches!(workbench.dialog(), Some(Dialog::Choice(asked)) if asked.text.ends_with("Deleted: 'main'")));
    assert_eq!(workbench.unsaved().count(), 3);
    choose(&mut workbench, "Save");
    assert_eq!(last_notice(&workbench), "Saved 'fresh'. Moved 'ai/patrol' to 'walk'. Deleted 'main' from the disk.");
    save(&mut workbench);
    assert_eq!(last_notice(&workbench), "Everything is saved already.");
    answer(&mut workbench, Question::Rename(Some("walk.tree.json".into())), "run").unwrap();
    assert_eq!(workbench.unsaved().listing(), "Moved: 'walk' to 'run'");
}

#[test]
fn reverting_the_project_asks_first() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "any", NodeCommand::Delete).unwrap();
    for (option, left) in [("Cancel", 1), ("Revert", 0)] {
        workbench.apply(FileCommand::OfferRevert);
        choose(&mut workbench, option);
        assert_eq!(workbench.unsaved().count(), left);
    }
}

#[test]
fn closing_a_tab_says_that_its_changes_still_wait() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "any", NodeCommand::Delete).unwrap();
    workbench.apply(WindowCommand::CloseTab(None));
    assert_eq!(last_notice(&workbench), "Your changes to 'main' are kept, and not saved yet.");
    assert!(tabs(&workbench).is_empty() && workbench.document().is_unsaved(MAIN));
}
