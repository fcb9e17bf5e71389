//! `import`.

use super::*;

const GUARD: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Guard"><Sequence>
    <Script code="awake := false; n := 2"/>
    <Sleep name="skipped" msec="9000" _while="awake && n > 1"/>
    <Fallback><AlwaysSuccess _skipIf="n == 2"/><Sleep msec="300" _onSuccess="n += 1"/></Fallback>
    <ScriptCondition code="n == 3"/></Sequence></BehaviorTree></root>"#;

#[test]
fn an_imported_tree_checks_clean_is_canonical_and_does_what_it_did() {
    let folder = Folder::with(&[("guard.xml", GUARD)]);
    assert!(folder.run("import guard.xml --out game", 0).contains("created game/Guard.tree.json"));
    folder.run("check game", 0);
    folder.run("fmt --check game", 0);
    assert!(folder.run("run game/Guard.tree.json --json", 0).contains(r#"{"result":"success","ticks":4"#));
}

#[test]
fn nothing_is_overwritten_without_force() {
    let folder = Folder::with(&[("guard.xml", GUARD), ("game/Guard.tree.json", "mine")]);
    assert!(folder.run("import guard.xml --out game", 1).contains("--force"));
    assert_eq!(folder.read("game/Guard.tree.json"), "mine");
    assert!(!folder.0.path().join("game/imported.nodes.json").exists());
    assert!(folder.run("import guard.xml --out game --force", 0).contains("replaced game/Guard.tree.json"));
    assert!(folder.run("import guard.xml --out game", 0).contains("unchanged game/Guard.tree.json"));
}

#[test]
fn scripts_that_mix_flags_and_numbers_give_the_librarys_answer_when_run() {
    for (script, condition) in [
        ("done:=false; done:=1", "done"),
        ("ok:=true", "ok==1"),
        ("ok:=true; ok+=1", "ok==2 && ok!=true"),
        ("n:=5; n:=n>3", "n==1 && n"),
        ("n:=5; n:=false; m:=n", "!m"),
        ("@n:=2", "@n"),
        ("x:=0.1+0.2", "x==0.3 && !(x!=0.3) && x!=0.31"),
    ] {
        let body = format!(r#"<Script code="{script}"/><ScriptCondition code="{condition}"/>"#);
        let text = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>{body}</Sequence></BehaviorTree></root>"#
        );
        let folder = Folder::with(&[("t.xml", &text)]);
        folder.run("import t.xml --out o", 0);
        let (written, printed): (String, String) = (folder.read("o/t.tree.json"), folder.run("run o/t.tree.json", 0));
        assert!(!written.contains("Import:") && printed.contains("succe"), "{written}\n{printed}");
    }
}

#[test]
fn actions_that_a_reactive_parent_starts_again_do_not_keep_a_rehearsal_from_ending() {
    let chest = include_str!("../../../../import/src/tests/cases/b3-never-finishes/chest.json");
    let door = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><ReactiveFallback><Inverter><Listen/></Inverter>
        <ReactiveSequence><SubTree ID="Ready"/><Open/></ReactiveSequence></ReactiveFallback></BehaviorTree>
        <BehaviorTree ID="Ready"><Sequence><IsNear/><Face/></Sequence></BehaviorTree></root>"#;
    let folder = Folder::with(&[("repo/chest.json", chest), ("repo/ai/door.xml", door)]);
    folder.run("import repo --out game", 0);
    for tree in ["chest", "door"] {
        assert!(folder.run(&format!("run game/{tree}.tree.json --json"), 0).contains(r#"{"result":"success""#));
    }
}
