//! Files as releases stored them, which every later version must read alike. Never edit the fixtures.

use super::*;

#[track_caller]
fn check_and_play(folder: &str, summary: &str, scenarios: &str) {
    let fixtures: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder);
    let run = |arguments: [&str; 2]| finish(Command::new(PROGRAM).args(arguments), &fixtures, 0);
    let printed: String = run(["check", "."]);
    assert!(printed.contains(summary) && !printed.contains("unknown field"), "{printed}");
    run(["test", scenarios]);
}

#[test]
fn files_of_format_1_check_clean_and_play_as_they_did() {
    check_and_play("format-1", "Checked 4 files: 0 errors", "mission.scenario.json");
}

/// It has states, named types, formulas, lines and translations.
#[test]
fn the_second_releases_sample_project_checks_clean_and_plays_as_it_did() {
    check_and_play("release-2", "Checked 28 files: 0 errors", ".");
}
