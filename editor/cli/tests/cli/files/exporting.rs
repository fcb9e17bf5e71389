//! `export`.

use super::*;

#[test]
fn the_sample_mission_is_written_in_every_format() {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    for ending in ["svg", "html", "md"] {
        let printed = folder.run(&format!("export game/convoy-escort.tree.json --out shown/convoy.{ending}"), 0);
        assert_eq!(printed, format!("Wrote shown/convoy.{ending}.\n"));
        assert!(folder.read(&format!("shown/convoy.{ending}")).contains("Spawn freighter Amber"), "{ending}");
    }
    assert!(folder.read("shown/convoy.md").contains("\n## missions/convoy-leg\n"));
    folder.run("export game/ai/flagship.tree.json --out flagship.png", 0);
    assert!(fs::read(folder.0.path().join("flagship.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_catalog_gives_its_placeholders_even_beside_a_damaged_tree() {
    let catalog = r#"{"format": 1, "nodes": {"OpenGate": {"kind": "action", "placeholder": true}}}"#;
    let main = tree(r#"{"type": "OpenGate"}"#);
    let folder = Folder::with(&[("game.nodes.json", catalog), ("main.tree.json", &main), ("bad.tree.json", "{")]);
    folder.run("export game.nodes.json --out todo.md", 0);
    assert!(folder.read("todo.md").contains("main.tree.json (1)"));
    assert!(folder.run("export game.nodes.json --out todo.png", 2).contains("a catalog has no picture"));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_file() {
    let large =
        tree(&format!(r#"{{"type": "Sequence", "children": [{}]}}"#, [r#"{"type": "Idle"}"#; 10_000].join(",")));
    let folder = Folder::with(&[
        ("game.nodes.json", r#"{"format": 1}"#),
        ("large.tree.json", &large),
        ("bad.tree.json", "{"),
        ("outer.tree.json", &tree(&embedding("bad.tree.json"))),
        ("unknown.tree.json", &tree(r#"{"type": "Mystery"}"#)),
        ("old.svg", "old"),
        ("folder.md/file", ""),
    ]);
    for (arguments, code, cause) in [
        ("large.tree.json --out old.svg", 1, "10001 nodes, past the limit of 10000"),
        ("bad.tree.json --out old.svg", 1, "bad.tree.json:1: error"),
        ("outer.tree.json --out old.svg", 1, "cannot be read whole"),
        ("none.tree.json --out old.svg", 2, "there is no file"),
        ("old.svg --out old.svg", 2, "is not a tree or a catalog"),
        ("unknown.tree.json --out unknown.tree.json", 2, "must end in .svg, .png, .html or .md"),
        ("unknown.tree.json --out folder.md", 1, "cannot write folder.md"),
    ] {
        let printed = folder.run(&format!("export {arguments}"), code);
        assert!(printed.contains(cause), "{printed}");
    }
    assert_eq!(folder.read("old.svg"), "old");
    folder.run("export unknown.tree.json --out old.svg", 0);
    assert!(folder.read("old.svg").contains("Mystery"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_tree_is_not_written_through() {
    let main = tree(r#"{"type": "Idle"}"#);
    let folder = Folder::with(&[("main.tree.json", &main)]);
    std::os::unix::fs::symlink("main.tree.json", folder.0.path().join("main.md")).unwrap();
    assert!(folder.run("export main.tree.json --out main.md", 1).contains("a link to a project's own file"));
    assert_eq!(folder.read("main.tree.json"), main);
}
