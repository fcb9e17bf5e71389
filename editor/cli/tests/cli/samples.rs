//! The projects that users learn from are models: canonical, free of warnings, and tested.

use std::path::Path;
use std::process::Command;

/// Runs a subcommand on `project`. It must succeed.
#[track_caller]
fn run(arguments: &[&str], project: &Path) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_treewright-cli")).args(arguments).arg(project).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    said
}

#[test]
fn the_samples_are_canonical_and_have_no_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("samples");
    run(&["new"], &project);
    run(&["fmt", "--check"], &project);
    let said = run(&["check"], &project);
    assert!(said.contains(": 0 errors, 0 warnings"), "{said}");
}

#[test]
fn a_new_mission_is_canonical_has_no_warnings_and_plays_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("mission");
    run(&["new", "--mission"], &project);
    run(&["fmt", "--check"], &project);
    let said = run(&["check"], &project);
    assert!(said.contains(": 0 errors, 0 warnings"), "{said}");
    let said = run(&["run"], &project.join("main.tree.json"));
    assert!(said.contains("Checkpoint vault"), "{said}");
}

#[test]
fn the_recipes_are_canonical_have_no_warnings_and_pass_scenarios_that_reach_every_node() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/recipes");
    run(&["fmt", "--check"], &project);
    run(&["check", "--strict"], &project);
    let said = run(&["test", "--coverage"], &project);
    assert!(said.contains("(100%)"), "{said}");
}

/// Each folder is a project with one scenario, which fails without the node or option that its tree shows.
#[test]
fn trees_that_clean_up_resume_reset_and_queue_survive_their_interruptions() {
    let projects = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/interruptions");
    run(&["check", "--strict"], &projects);
    let said = run(&["test"], &projects);
    assert!(said.contains("8 passed"), "{said}");
}
