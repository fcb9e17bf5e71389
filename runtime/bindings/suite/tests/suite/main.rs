//! The suite passes a faithful player, and names the fault of any other.

mod player;

use std::fs;
use std::path::Path;
use std::process::Command;

use treewright_suite::{Line, Step, read_script};

fn run(args: &[&str], folder: &Path) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_treewright-suite")).current_dir(folder).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn check(suite: &Path, transcript: &str, flags: &[&str]) -> Result<String, String> {
    fs::write(suite.join("transcript.txt"), transcript).unwrap();
    run(&[&["check", ".", "transcript.txt"], flags].concat(), suite)
}

fn text(lines: &[impl ToString]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

#[track_caller]
fn assert_fails(report: Result<String, String>, parts: &[&str]) {
    let report = report.unwrap_err();
    for part in parts {
        assert!(report.contains(part), "{part:?} is not in {report}");
    }
}

/// One test, since writing the suite is most of its time.
#[test]
fn the_suite_tells_a_faithful_player_from_a_faulty_one() {
    let folder = tempfile::tempdir().unwrap();
    let suite = folder.path();
    run(&["write", "."], suite).unwrap();
    let script = read_script(&fs::read_to_string(suite.join("script.txt")).unwrap()).unwrap();
    let cases = |folder: &str| {
        script.iter().filter(|step| matches!(step, Step::Case { name, .. } if name.starts_with(folder))).count()
    };
    assert_eq!(cases("conformance/"), 264);
    assert!(cases("samples/") >= 15);
    assert!(cases("recipes/") >= 15);

    let passed = check(suite, &text(&player::play(suite, &script, true)), &[]).unwrap();
    assert!(passed.starts_with(&format!("All {} cases", cases(""))), "{passed}");
    check(suite, &text(&player::play(suite, &script, false)), &["--untraced"]).unwrap();

    // The last project is enough for the rest.
    let script = &script[script.iter().rposition(|step| matches!(step, Step::Project { .. })).unwrap()..];
    fs::write(suite.join("script.txt"), text(script)).unwrap();
    a_late_answer_fails(suite, script);
    a_changed_transcript_fails(suite, &player::play(suite, script, true));
}

fn a_late_answer_fails(suite: &Path, script: &[Step]) {
    let mut late = script.to_vec();
    for step in &mut late {
        if let Step::Stub { outcomes, .. } = step {
            outcomes.iter_mut().filter(|outcome| outcome.ticks > 0).for_each(|outcome| outcome.ticks += 1);
        }
    }
    let traced = check(suite, &text(&player::play(suite, &late, true)), &[]);
    assert_fails(
        traced,
        &["FAIL  boundary/values-full: at line", r#"expected  {"tick":11,"#, r#"but got   {"tick":12,"#],
    );
    let untraced = check(suite, &text(&player::play(suite, &late, false)), &["--untraced"]);
    assert_fails(untraced, &["FAIL  boundary/values-full: in what the host saw", "(tick 11)", "(tick 12)"]);
}

fn a_changed_transcript_fails(suite: &Path, lines: &[Line]) {
    let good = text(lines);
    let changed = |from: &str, to: &str| {
        assert!(good.contains(from), "{from}");
        check(suite, &good.replacen(from, to, 1), &[])
    };
    check(suite, &format!("\u{feff}{}", good.replace('\n', "\r\n")), &[]).unwrap();
    changed("share float 0.1", "share float 0.10000000149").unwrap();
    changed("who entity 1 ", "who int 1 ").unwrap();

    assert_fails(changed("share float 0.1", "share float 0.1001"), &["in what the host saw", "1 of"]);
    assert_fails(changed(r#""share":0.1"#, r#""share":0.10000000149"#), &["at line"]);
    assert_fails(changed("entity 9007199254740993", "entity 9007199254740992"), &["1 of"]);
    assert_fails(changed("halted work\n", ""), &["expected  halted work (tick 6)", "but got   began chase (tick 6)"]);
    assert_fails(changed("wrote target entity 7", "wrote target none"), &["but got   wrote target none (tick 5)"]);
    assert_fails(changed("heard said text 'One\n", ""), &["expected  heard said text 'One"]);
    assert_fails(changed("result running", "result failure"), &[r#"expected  {"result":"running""#]);
    assert_fails(changed("case boundary/values-full", "case other"), &["values-full: it was not played"]);
    assert_fails(changed("began work", "began"), &["transcript.txt:", "the line ends too soon"]);
    assert_fails(check(suite, &good.repeat(2), &[]), &["is played twice"]);
    assert_fails(check(suite, &good[..good.rfind("result").unwrap()], &[]), &["but got   nothing more"]);
    let untraced: Vec<&Line> = lines.iter().filter(|line| !matches!(line, Line::Trace(_))).collect();
    assert_fails(check(suite, &text(&untraced), &[]), &["at line 1 of"]);
}
