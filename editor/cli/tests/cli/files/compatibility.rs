//! Files as releases stored them, which every later version must read alike. Never edit the fixtures.

use super::*;

#[test]
fn files_of_format_1_check_clean_and_play_as_they_did() {
    let fixtures: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let run = |arguments: [&str; 2]| finish(Command::new(PROGRAM).args(arguments), &fixtures, 0);
    let printed: String = run(["check", "."]);
    assert!(printed.contains("Checked 4 files: 0 errors") && !printed.contains("unknown field"), "{printed}");
    run(["test", "mission.scenario.json"]);
}

/// It has states, named types, formulas, lines and translations.
#[test]
fn the_second_releases_sample_project_checks_clean_and_plays_as_it_did() {
    let fixtures: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-2");
    let run = |arguments: [&str; 2]| finish(Command::new(PROGRAM).args(arguments), &fixtures, 0);
    let printed: String = run(["check", "."]);
    assert!(printed.contains(" files: 0 errors") && !printed.contains("unknown field"), "{printed}");
    run(["test", "."]);
}
