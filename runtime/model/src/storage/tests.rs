use std::collections::BTreeSet;
use std::io;
use std::sync::Mutex;

use super::*;

/// Files by path. Folders called `locked` cannot be listed, and names that begin with `dangling` are broken links.
#[derive(Default)]
struct Imitation {
    paths: Vec<&'static str>,
    listed: Mutex<Vec<String>>,
}

fn imitation(paths: &[&'static str]) -> Imitation {
    Imitation { paths: paths.to_vec(), ..Imitation::default() }
}

impl Storage for Imitation {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.listed.lock().unwrap().push(folder.to_owned());
        if folder.ends_with("locked") {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.paths.iter().filter_map(|path| path.strip_prefix(&prefix));
        let names: BTreeSet<_> =
            inside.map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true))).collect();
        let entry = |(name, is_folder): (&str, bool)| {
            let is_link = name.starts_with("dangling");
            let kind = match (is_link, is_folder) {
                (true, _) => EntryKind::Unreadable(io::ErrorKind::NotFound.into()),
                (false, true) => EntryKind::Folder,
                (false, false) => EntryKind::File,
            };
            Entry { name: name.into(), kind, is_link }
        };
        Ok(names.into_iter().map(entry).collect())
    }

    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[test]
fn what_may_hold_part_of_the_project_and_cannot_be_read_is_an_error() {
    let listing = list_project(&imitation(&[
        "A.Tree.JSON",
        "a.tree.json",
        "ai/locked/b.tree.json",
        "dangling",
        "dangling.png",
        "dangling.scenario.json",
        ".git/locked/x",
        "mod/m.nodes.json",
        "mod/locked/x",
    ]));
    assert_eq!(Vec::from_iter(&listing.files), ["a.tree.json"]);
    assert_eq!(
        listing.problems.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "A.Tree.JSON: error: this is not read: its name must end in .tree.json, in lower case",
            "ai/locked: error: this is a folder that cannot be read: permission denied",
            "dangling: error: this is a link that cannot be followed: entity not found",
            "dangling.scenario.json: error: this is a link that cannot be followed: entity not found",
        ]
    );
    assert!(matches!(listing.exclusion("ai/locked/b.tree.json"), Some(Exclusion::Unreadable { .. })));
}

#[test]
fn a_folder_called_target_is_left_out_only_if_it_is_a_build_folder() {
    let listing = list_project(&imitation(&[
        "ai/target/pick.tree.json",
        "built/target/CACHEDIR.TAG",
        "built/target/x.tree.json",
        "tool/Cargo.toml",
        "tool/target/x.tree.json",
    ]));
    assert_eq!(Vec::from_iter(&listing.files), ["ai/target/pick.tree.json"]);
    assert_eq!(Vec::from_iter(&listing.assets), ["tool/Cargo.toml"]);
    assert_eq!(listing.exclusion("tool/target/x.tree.json"), Some(&Exclusion::BuildFolder("tool/target".to_owned())));
}

#[test]
fn finding_a_tree_lists_only_the_folders_on_its_way() {
    let storage = imitation(&["AI/boss/a.tree.json", "AI/other/b.tree.json", "art/c.png"]);
    assert_eq!(Walker::new(&storage).find_tree("ai/boss/A.tree.json").as_deref(), Some("AI/boss/a.tree.json"));
    assert_eq!(*storage.listed.lock().unwrap(), ["", "AI", "AI/boss"]);
}
