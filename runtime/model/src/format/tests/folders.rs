use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::*;

fn folder(paths: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for path in paths.iter().map(|path| folder.path().join(path)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "{\"format\": 1}").unwrap();
    }
    folder
}

#[test]
fn a_project_is_the_nearest_folder_with_a_catalog() {
    let hidden = [".git/x.tree.json", "target/x.tree.json", "target/CACHEDIR.TAG", "notes.json"];
    let folder: TempDir = folder(&[&["a.nodes.json", "ai/b.tree.json", "mod/c.nodes.json"][..], &hidden].concat());
    let root: &Path = folder.path();
    assert_eq!(list_files(root), ["a.nodes.json", "ai/b.tree.json"]);
    assert_eq!(find_files(root).len(), 3);
    let roundabout: PathBuf = root.join("mod/../ai/b.tree.json");
    assert_eq!(
        (project_root(&roundabout).as_path(), project_path(root, &roundabout).as_deref()),
        (root, Some("ai/b.tree.json"))
    );
    assert_eq!(project_root(&root.join("mod/new.tree.json")), root.join("mod"));
}

#[cfg(unix)]
#[test]
fn links_that_loop_are_not_followed() {
    let folder: TempDir = folder(&["ai/b.tree.json"]);
    for (target, link) in [("..", "ai/up"), ("ai", "again"), ("self", "self")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(list_files(folder.path()), ["ai/b.tree.json"]);
}

#[test]
fn loading_one_tree_reads_only_what_it_needs_and_stays_inside() {
    let folder: TempDir = folder(&["outside.tree.json", "p/a.nodes.json", "p/used.tree.json", "p/other.tree.json"]);
    let embed = |path: &str| format!(r#"{{"type": "EmbeddedTree", "params": {{"tree": "{path}"}}}}"#);
    let children: String = ["USED.tree.json", "../outside.tree.json", "t.tree.json"].map(embed).join(",");
    let text = format!(r#"{{"format": 1, "root": {{"type": "Sequence", "children": [{children}]}}}}"#);
    fs::write(folder.path().join("p/t.tree.json"), text).unwrap();
    let loaded: Loaded = load_trees(&folder.path().join("p"), ["t.tree.json"]);
    assert_eq!(loaded.lines.keys().collect::<Vec<&String>>(), ["a.nodes.json", "t.tree.json", "used.tree.json"]);
}

#[cfg(windows)]
#[test]
fn a_path_in_another_letter_case_names_the_same_project_and_file() {
    let folder: TempDir = folder(&["Forêt/a.nodes.json", "Forêt/ai/b.tree.json"]);
    let root: PathBuf = project_root(&folder.path().join("Forêt"));
    let typed = PathBuf::from(root.to_str().unwrap().to_lowercase()).join("../FORÊT/AI/B.tree.json");
    assert_eq!(project_root(&typed).to_str(), root.to_str());
    assert_eq!(project_path(&root, &typed).unwrap(), "ai/b.tree.json");
    assert_eq!(project_path(&root, &typed.with_file_name("New.tree.json")).unwrap(), "ai/New.tree.json");
}
