//! The sample project is a model: canonical, and free of warnings.

use std::path::PathBuf;
use std::process::{Command, Output};

#[test]
fn the_samples_are_canonical_and_have_no_warnings() {
    let folder: tempfile::TempDir = tempfile::tempdir().unwrap();
    let project: PathBuf = folder.path().join("samples");
    let run = |arguments: &[&str]| {
        let output: Output =
            Command::new(env!("CARGO_BIN_EXE_treewright-cli")).args(arguments).arg(&project).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{said}");
        said
    };
    run(&["new"]);
    run(&["fmt", "--check"]);
    let said: String = run(&["check"]);
    assert!(said.contains(": 0 errors, 0 warnings"), "{said}");
}
