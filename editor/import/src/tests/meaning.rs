//! Runs imported trees, and holds them to what BehaviorTree.CPP 4.10.0 did with the originals.

use serde_json::{Value as Json, json};
use treewright_runtime::{Action, Entity, Game, Instance, Library, Param, Registry, Status, Value};

use super::*;

struct Transcript;

impl Game for Transcript {
    type World<'w> = Vec<String>;
}

/// `Say` says `m`. `Work` is running on `ticks` ticks, then says `m`, and fails if `gives` is "no".
fn registry() -> Registry<Transcript> {
    let words = |value: Option<Value>| match value.map(|value| value.to_json()) {
        Some(Json::String(text)) => text,
        number => number.and_then(|number| number.as_f64()).map_or("?".to_owned(), |number| number.to_string()),
    };
    let mut registry = Registry::<Transcript>::new();
    let mut node = registry.node("Say");
    let m = node.input(Param::<Option<Value>>::new("m"));
    node.command(move |cx| {
        let said = words(cx.get(m)?);
        cx.world.push(said);
        Ok(())
    });
    let mut node = registry.node("Work");
    let (m, ticks) = (node.input(Param::<Option<Value>>::new("m")), node.input(Param::<i64>::new("ticks")));
    let gives = node.input(Param::<String>::new("gives"));
    node.action(Action::<Transcript, i64>::with_state(move |cx, done| {
        *done += 1;
        if *done <= cx.get(ticks)? {
            return Ok(Status::Running);
        }
        let said = words(cx.get(m)?);
        cx.world.push(said);
        Ok(if cx.get(gives)? == "no" { Status::Failure } else { Status::Success })
    }));
    registry
}

/// What the file's first tree says and gives in 60 ticks of 0.05 s, and the remarks on nodes.
fn play(text: &str) -> (Json, Vec<String>) {
    let project = Project::new();
    let plan = project.import("t.xml", text);
    let library = Library::from_folder(project.out()).unwrap();
    let program = library.compile(&registry(), &plan.files[0].path).unwrap();
    let (mut agent, mut says) = (Instance::new(&program, 1), Vec::new());
    let result = match (0..60).map(|_| agent.tick(&mut says, Entity(0), 0.05)).find(|status| *status != Status::Running)
    {
        Some(Status::Success) => "success",
        Some(_) => "failure",
        None => "running",
    };
    let remarks = plan.remarks.into_iter().filter(|remark| remark.node.is_some()).map(|remark| remark.text);
    (json!({"says": says, "result": result}), remarks.collect())
}

#[test]
fn each_case_does_what_the_library_did_or_names_the_difference() {
    let noted = [
        ("divide-by-zero", "Dividing by zero fails"),
        ("loop-text-queue-script", "also splits text"),
        ("repeat-key-changes", "read once"),
    ];
    let originals: serde_json::Map<String, Json> =
        serde_json::from_str(&case("behaviortree-cpp/original.json")).unwrap();
    assert_eq!(originals.len(), 18);
    for (name, original) in originals {
        let (played, remarks) = play(&case(&format!("behaviortree-cpp/{name}.xml")));
        match noted.iter().find(|(other, _)| *other == name) {
            Some((_, words)) => assert!(remarks.iter().any(|remark| remark.contains(words)), "{name}: {remarks:?}"),
            None => assert_eq!(played, original, "{name}"),
        }
    }
}

/// Each line has a seeded random tree, and what the library did when it was ticked with `tickExactlyOnce`. Trees in
/// which a noted difference shows are left out.
#[test]
fn random_trees_do_what_the_library_did() {
    let mut wrong = Vec::new();
    for line in case("random-trees.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let (played, remarks) = play(case["xml"].as_str().unwrap());
        if played != json!({"says": case["says"], "result": case["result"]}) {
            wrong.push(format!("{line}\t{played}\t{}", json!(remarks)));
        }
    }
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}

fn says(main: &str, others: &str) -> Json {
    let text = xml(&format!("<Sequence>{main}</Sequence>")).replace("</root>", &format!("{others}</root>"));
    play(&text).0["says"].clone()
}

#[test]
fn each_call_of_a_subtree_keeps_its_own_values_through_any_depth() {
    let trees = r#"<BehaviorTree ID="Outer"><Sequence><SubTree ID="Count" n="10"/><SubTree ID="Count" n="20"/></Sequence>
        </BehaviorTree><BehaviorTree ID="Count"><Say m="{n}" _post="n+=1"/></BehaviorTree>"#;
    let main = r#"<Repeat num_cycles="2"><SubTree ID="Outer"/></Repeat><SubTree ID="Outer"/>"#;
    assert_eq!(says(main, trees), json!(["10", "20", "11", "21", "10", "20"]));
}

#[test]
fn keys_that_would_share_a_name_stay_apart_in_subtrees() {
    let trees = r#"<BehaviorTree ID="Middle"><Sequence><Script code="x:='middle'"/><SubTree ID="Inner" _autoremap="true"/>
        </Sequence></BehaviorTree>
        <BehaviorTree ID="Inner"><Sequence><Say m="{x}"/><Say m="{@x}"/><Say m="{a.b}"/><Say m="{a_b}"/></Sequence></BehaviorTree>"#;
    let main = r#"<Script code="x:='top'"/><SubTree ID="Middle" a.b="dot" a_b="line"/>"#;
    assert_eq!(says(main, trees), json!(["middle", "top", "dot", "line"]));
    let main =
        r#"<Script code="_skips:=7"/><Repeat num_cycles="2"><Say m="x" _skipIf="true"/></Repeat><Say m="{_skips}"/>"#;
    assert_eq!(says(main, ""), json!(["7"]));
}

#[test]
fn a_limit_from_a_key_holds_unless_it_is_zero() {
    for (limit, wanted) in [(0, "done"), (100, "late"), (900, "done")] {
        let timed = r#"<Timeout msec="{limit}"><Work m="done" ticks="6" gives="yes"/></Timeout>"#;
        let main = format!(r#"<Script code="limit:={limit}"/><Fallback>{timed}<Say m="late"/></Fallback>"#);
        assert_eq!(says(&main, ""), json!([wanted]));
    }
}

#[test]
fn a_halt_resets_version_3s_sequence_star_but_a_failure_does_not() {
    let file = |first: &str, second: &str| {
        let star = format!(r#"<Timeout msec="100"><SequenceStar><Say m="{first}"/>{second}</SequenceStar></Timeout>"#);
        let body = format!(r#"<RetryUntilSuccessful num_attempts="2">{star}</RetryUntilSuccessful>"#);
        play(&xml(&body).replace("\"4\"", "\"3\"")).0["says"].clone()
    };
    assert_eq!(file("a", r#"<Work m="b" ticks="9" gives="yes"/>"#), json!(["a", "a"]));
    assert_eq!(file("a", r#"<Work m="b" ticks="0" gives="no"/>"#), json!(["a", "b", "b"]));
}

#[test]
fn a_halt_script_on_a_branch_that_ends_at_once_does_not_restart_a_later_one() {
    let first = r#"<Sequence _onHalted="n:=1"><AlwaysFailure/><Sleep msec="10"/></Sequence>"#;
    let main = format!(r#"<ReactiveFallback>{first}<Work m="done" ticks="3" gives="yes"/></ReactiveFallback>"#);
    assert_eq!(says(&main, ""), json!(["done"]));
}
