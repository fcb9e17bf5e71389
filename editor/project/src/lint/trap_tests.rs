//! Each trap is found through wrappers and embeddings, its fixes mend it, and its sound neighbours get no warning.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::read_tree;
use treewright_model::{Code, Diagnostic, Json, Transition};

use super::*;
use crate::document::Document;
use crate::fixtures::{MAIN, branch, document, file_text, state, state_machine};

/// Like [`branch`], with short names for some nodes and their parameters. `Inner` embeds the second tree.
fn tree(text: &str) -> Json {
    fn expand(node: &mut Json) {
        let (type_name, params) = match node["type"].as_str().unwrap() {
            "Chance" => ("Chance", json!({ "probability": 0.1 })),
            "Check" => ("Check", json!({ "condition": "alert" })),
            "Guard" => ("Guard", json!({ "condition": "alert" })),
            "OnEvent" => ("OnEvent", json!({ "event": "alarm" })),
            "Latched" => ("WaitForEvent", json!({ "event": "alarm", "latched": true })),
            "Emit" => ("Emit", json!({ "event": "alarm" })),
            "Rest" => ("Cooldown", json!({ "seconds": 2, "from": "end" })),
            "Raise" => ("Set", json!({ "key": "alert", "value": "true" })),
            "Calm" => ("Set", json!({ "key": "alert", "value": "false" })),
            "Find" => ("Scan", json!({ "found": "foe" })),
            "Use" => ("Check", json!({ "condition": "foe == foe" })),
            "Ask" => ("Guard", json!({ "condition": "is_set(foe)" })),
            "Inner" => ("EmbeddedTree", json!({ "tree": "inner.tree.json" })),
            "Chosen" => ("EmbeddedTree", json!({ "tree": { "$key": "brain" } })),
            "Passing" => ("EmbeddedTree", json!({ "tree": "inner.tree.json", "keys": { "foe": { "$key": "foe" } } })),
            _ => ("", Json::Null),
        };
        if !type_name.is_empty() {
            (node["type"], node["params"]) = (type_name.into(), params);
        }
        node["children"].as_array_mut().unwrap().iter_mut().for_each(expand);
    }
    let mut root = branch(text);
    expand(&mut root);
    with_keys(root)
}

fn with_keys(root: Json) -> Json {
    json!({ "root": root, "blackboard": {
        "alert": { "type": "bool", "default": false, "scope": "shared" },
        "brain": { "type": "tree", "values": ["inner.tree.json"], "default": "inner.tree.json" },
        "foe": { "type": "entity" },
        "mood": { "type": "enum", "values": ["calm", "wild", "sad"], "default": "calm" } } })
}

/// `text` is the main tree, and then perhaps ` | ` and the inner one.
fn project(text: &str) -> Document {
    let (main, inner) = text.split_once(" | ").unwrap_or((text, "Succeed"));
    let mut inner = tree(inner);
    inner["blackboard"]["foe"]["scope"] = "parameter".into();
    document([("main", tree(main)), ("inner", inner)])
}

fn problems(document: &Document) -> Vec<Diagnostic> {
    let all = check_tree(document.sources(), MAIN).into_iter().chain(lint_tree(document.sources(), MAIN, None));
    all.filter(|problem| !matches!(problem.code.name(), "unused-key" | "never-set")).collect()
}

fn names(document: &Document) -> Vec<&'static str> {
    problems(document).iter().map(|problem| problem.code.name()).collect()
}

/// What is wrong with the project, once a fix has been applied to its one problem.
fn after_fix(mut document: Document, label: &str) -> Result<Vec<&'static str>, String> {
    let offered = fixes(&document, problems(&document).first().ok_or("no problem")?);
    let labels: Vec<&String> = offered.iter().map(|fix| &fix.label).collect();
    let fix = offered.iter().find(|fix| fix.label == label).ok_or(format!("only {labels:?}"))?;
    let Some(FixStep::Edit(transaction)) = fix.steps.last().cloned() else { return Err("not an edit".into()) };
    document.commit(transaction).unwrap();
    Ok(names(&document))
}

/// What goes amiss with a project that should have one problem, which a fix mends and which it can allow.
fn faults(make: impl Fn() -> Document, name: &str, label: &str) -> Vec<String> {
    let found = problems(&make());
    if names(&make()) != [name] {
        return vec![format!("wanted {name}, found {found:?}")];
    }
    let labels = [label, if found[0].is_error() { label } else { "It is on purpose" }];
    let left = labels.into_iter().map(|label| (label, after_fix(make(), label)));
    left.filter(|(_, left)| *left != Ok(Vec::new())).map(|left| format!("{name}: {left:?}")).collect()
}

#[test]
fn each_trap_is_found_and_mended() {
    let (limit, draw, rest) = ("Change to Limit", "Draw once a second", "Cool down for 5 s after it ends");
    let (end, out) = ("End the tree in failure", "Move the condition out of the Finally");
    let cases = [
        ("once-blocks", limit, "Repeat[Priority[Guard[Once[FlyTo]], FlyAway]]"),
        ("once-blocks", limit, "Priority[Sequence[CanSee, Resume[Once[FlyTo]], Beep], FlyAway]"),
        ("once-blocks", "Change to Limit in 'inner'", "Priority[Guard[Inner], FlyAway] | Sequence[Once[FlyTo]]"),
        ("once-keeps-failure", limit, "Repeat[Priority[Once[Sequence[Check, FlyTo]], FlyAway]]"),
        ("once-keeps-failure", limit, "Once[Timeout[Inner]] | Sequence[Selector[CanSee, Check], FlyTo]"),
        ("chance-every-tick", draw, "Repeat[Priority[Chance[FlyTo], FlyAway]]"),
        ("chance-every-tick", draw, "Priority[Cooldown[Sequence[CanSee, Chance[FlyTo]]], FlyAway]"),
        ("chance-every-tick", "Draw once a second in 'inner'", "Priority[Inner, FlyAway] | Guard[Chance[FlyTo]]"),
        ("chance-every-tick", draw, "Priority[StateMachine[Chance[FlyTo]], FlyAway]"),
        ("timeout-restarts", rest, "Priority[Guard[StateMachine[Timeout[FlyTo]]], FlyAway]"),
        ("once-keeps-failure", limit, "Once[StateMachine[Guard[FlyTo]]]"),
        ("timeout-restarts", rest, "Repeat[Priority[Guard[Timeout[FlyTo]], FlyAway]]"),
        ("timeout-restarts", rest, "Priority[Sequence[CanSee, Alert, Inner], FlyAway] | Timeout[FlyTo]"),
        ("timeout-restarts", "Cool down however it ends", "Priority[Cooldown[Timeout[FlyTo]], FlyAway]"),
        ("halted-after-one-tick", "Make the parent a Sequence", "Priority[ReactiveSequence[OnEvent, FlyTo], FlyAway]"),
        ("halted-after-one-tick", "Make the parent a Sequence", "ReactiveSequence[Inner, FlyTo] | Guard[OnEvent]"),
        ("failing-interrupt", end, "Priority[Guard[Sequence[Alert, Fail]], FlyAway]"),
        ("failing-interrupt", end, "Priority[Sequence[OnEvent, AlwaysFail[Alert]], FlyAway]"),
        ("failing-interrupt", "Let the last branch resume", "Priority[Guard[Inner], FlyAway] | AlwaysFail[Alert]"),
        ("finally-restarts", out, "Priority[Finally[Guard[FlyTo], Beep], FlyAway]"),
        ("finally-restarts", out, "Priority[Resume[Finally[Sequence[CanSee, FlyTo], Beep]], FlyAway]"),
        (
            "undone-write",
            "Take over first, with a Finally",
            "Priority[Sequence[CanSee, Raise, FlyTo], Finally[FlyAway, Calm]]",
        ),
        ("undone-write", "It is on purpose", "Priority[Sequence[CanSee, Raise], Inner] | Finally[FlyAway, Calm]"),
        ("undone-write", "It is on purpose", "Priority[Sequence[CanSee, Inner], Finally[FlyAway, Calm]] | Raise"),
        (
            "unheard-event",
            "Send it to the tree instead",
            "Parallel[Sequence[Wait, Emit], Sequence[WaitForEvent, FlyTo]]",
        ),
        ("unheard-event", "Send it to the tree as well in 'inner'", "Parallel[Inner, WaitForEvent] | Delay[Emit]"),
        ("unheard-event", "Send it to the tree as well", "Parallel[Inner, Emit] | WaitForEvent"),
        ("latched-in-loop", "Queue the events", "Repeat[Sequence[Latched, FlyTo]]"),
        ("latched-in-loop", "Queue the events in 'inner'", "Repeat[Retry[Inner]] | Timeout[Latched]"),
        ("read-before-set", "Pass 'foe'", "Ask[Inner] | Sequence[Beep, Use]"),
        ("read-before-set", "The game sets it", "Repeat[Sequence[Use, Find]]"),
        ("read-before-set", "The game sets it", "Parallel[Use, Delay[Find]]"),
        ("read-before-set", "The game sets it", "Sequence[Passing, Find] | Use"),
        ("unreachable", "Disable it", "Sequence[Inner, Beep] | Sequence[Alert, End]"),
        ("unreachable", "Disable it", "Selector[End, Beep]"),
        ("blocking-wait", "Change to On event", "Priority[Resume[Sequence[WaitForEvent, FlyTo]], FlyAway]"),
        ("bad-clean-up", "Run it after the Finally", "Finally[FlyTo, Sequence[Beep, Wait]]"),
        ("bad-clean-up", "Run it after the Finally", "Finally[FlyTo, Wait]"),
    ];
    let amiss = cases.into_iter().flat_map(|(name, label, text)| {
        faults(|| project(text), name, label).into_iter().map(move |fault| format!("{text}: {fault}"))
    });
    assert_eq!(amiss.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn sound_neighbours_of_the_traps_get_no_warning() {
    let sound = [
        "Priority[Sequence[Check, Once[Beep], FlyTo], FlyAway]",
        "Priority[Guard[AlwaysFail[Once[FlyTo]]], Guard[Limit[FlyTo]], Once[FlyAway]]",
        "Priority[Sequence[Check, Once[FlyTo], Calm], Sequence[OnEvent, Once[FlyTo]], FlyAway]",
        "Once[Sequence[FlyTo, CanSee]]",
        "Once[Selector[CanSee, FlyTo]]",
        "Priority[Sequence[OnEvent, Chance[FlyTo]], Sequence[CanSee, FlyTo, Chance[Beep]], Chance[FlyAway]]",
        "Priority[Guard[Selector[Chance[FlyTo], Alert]], FlyAway]",
        "Priority[Guard[Rest[Timeout[FlyTo]]], Sequence[OnEvent, Timeout[FlyTo]], Timeout[FlyAway]]",
        "Priority[Guard[Selector[Timeout[FlyTo], Calm]], Guard[Finally[Timeout[FlyTo], Calm]], FlyAway]",
        "ReactiveSequence[Inverter[OnEvent], Selector[OnEvent, CanSee], FlyTo]",
        "Priority[Sequence[OnEvent, AlwaysFail[Alert]], Inner] | Resume[FlyAway]",
        "Priority[Guard[Repeat[FlyTo]], Guard[Sequence[Alert, End]], Sequence[OnEvent, Raise, Fail], FlyAway]",
        "Priority[Guard[Finally[FlyTo, Beep]], Finally[Guard[FlyAway], Beep]]",
        "Priority[Sequence[CanSee, FlyTo, Raise], Sequence[CanSee, Calm], Finally[FlyAway, Calm]]",
        "Sequence[Priority[Sequence[CanSee, Raise], FlyTo], Finally[FlyAway, Calm]]",
        "Sequence[Emit, FlyTo]",
        "Sequence[Latched, Repeat[Sequence[Once[Latched], FlyTo]]]",
        "Sequence[Find, Use, Passing] | Use",
        "Inner | Ask[Use]",
        "Repeat[Selector[Use, Find]]",
        "Repeat[Sequence[AlwaysSucceed[Ask[Use]], Find]]",
        "Parallel[Sequence[Wait, Use], Find]",
        "Selector[Sequence[CanSee, FlyTo], Sequence[Alert, End]]",
    ];
    let warned = sound.into_iter().map(|text| (text, names(&project(text)))).filter(|(_, names)| !names.is_empty());
    assert_eq!(warned.collect::<Vec<_>>(), []);
}

#[test]
fn settings_texts_and_names_are_judged_and_mended() {
    let child = |id: &str, settings: Json| json!({ "id": id, "type": "FlyTo", "as_child": settings });
    let machine = |ways: Json| {
        json!({ "type": "StateMachine", "params": { "transitions": [{ "to": "flee", "if": "alert" }] },
            "children": [child("walk", json!({ "transitions": ways })), child("flee", json!({}))] })
    };
    let switch = |cases: Json| {
        let children: Vec<Json> =
            cases.as_array().unwrap().iter().map(|case| child("", json!({ "case": case }))).collect();
        json!({ "type": "Switch", "params": { "value": "mood" }, "children": children })
    };
    let say = |text: &str| json!({ "type": "Alert", "params": { "lines": [{ "text": text }] } });
    let two_states = json!({ "type": "StateMachine", "children": [child("a", json!({})), child("b", json!({}))] });
    let slow_state = json!({ "type": "Priority", "children": [{ "type": "StateMachine", "children": [
        child("a", json!({ "transitions": [{ "to": "b", "on": "success" }] })),
        { "id": "b", "type": "Finally", "children": [{ "type": "FlyTo" }, { "type": "Idle" }] }] }] });
    let cases = [
        ("unreachable-state", "Go to it when the state before it succeeds", two_states),
        ("missing-case", "Add the missing cases", switch(json!(["calm"]))),
        ("missing-case", "Succeed on any other value", switch(json!(["calm", "sad"]))),
        ("unreachable", "Disable it", switch(json!(["calm", null, "calm"]))),
        ("plain-braces", "Fill in the keys", say("I am {mood}, {not} {")),
        ("unused-setting", "Remove 'score'", child("a", json!({ "score": "1" }))),
        ("unused-setting", "Remove 'weight'", json!({ "type": "FlyTo", "weight": 2 })),
        ("bad-value", "Use 'flee'", machine(json!([{ "to": "fleee", "on": "success" }]))),
        ("bad-value", "Remove the transition", machine(json!([{ "to": "gone" }]))),
        ("bad-value", "Remove the faulty transitions", machine(json!([{ "to": "flee", "on": "done" }]))),
        ("type-mismatch", "Put it in a list", machine(json!({ "to": "flee", "on": "success" }))),
        ("undeclared-event", "Use 'alarm'", machine(json!([{ "to": "flee", "event": "alarn" }]))),
        ("undeclared-key", "Declare 'health'", machine(json!([{ "to": "flee", "if": "health < 3" }]))),
        ("bad-clean-up", "Run it after the Finally", slow_state),
        ("unknown-warning", "Use 'repeated'", json!({ "type": "FlyTo", "allow": ["repeted"] })),
    ];
    let of = |root: &Json| document([("main", with_keys(root.clone()))]);
    let amiss = cases.iter().flat_map(|(name, label, root)| faults(|| of(root), name, label));
    assert_eq!(amiss.collect::<Vec<_>>(), [""; 0]);
    for root in [machine(json!([])), switch(json!(["calm", null])), say("{{mood}} {other} {mood is} {é")] {
        assert_eq!(names(&of(&root)), [""; 0], "{root}");
    }
}

#[test]
fn a_warning_prints_its_name_and_a_node_allows_it_by_name_or_note() {
    let once = |field: &str, value: Json| {
        let mut main = tree("Once[Guard[FlyTo]]");
        main["root"][field] = value;
        document([("main", main)])
    };
    let printed = problems(&once("allow", json!(["repeated"])))[0].to_string();
    assert!(printed.ends_with("never tries again [once-keeps-failure]"), "{printed}");
    assert_eq!(names(&once("note", json!("This is On Purpose."))), [""; 0]);
    let all = once("allow", json!(["once-keeps-failure", "unused-key"]));
    assert_eq!(lint_tree(all.sources(), MAIN, None), []);

    let read = |allow: Json| {
        let text = file_text(json!({ "root": { "type": "Idle", "colour": 1, "allow": allow } }));
        read_tree(MAIN, text.as_bytes()).problems.len()
    };
    assert_eq!([read(json!([])), read(json!(["unknown-field"]))], [1, 0]);
    assert_eq!(
        names(&document([("main", json!({ "root": { "type": "Nope", "allow": ["unknown-type"] } }))])),
        ["unknown-type"]
    );
}

/// Expanded, the last tree would be there 2^40 times.
#[test]
fn each_embedded_tree_is_searched_once() {
    let embed = |level: usize| json!({ "type": "EmbeddedTree", "params": { "tree": format!("{level}.tree.json") } });
    let names: [String; 41] = std::array::from_fn(|level| level.to_string());
    let sources = crate::fixtures::sources::<41>(std::array::from_fn(|level| {
        let root = match level {
            0 => {
                json!({ "type": "Repeat", "children": [{ "type": "Priority", "children": [embed(1), { "type": "FlyTo" }] }] })
            }
            40 => tree("Guard[Timeout[FlyTo]]")["root"].take(),
            _ => json!({ "type": "Sequence", "children": [embed(level + 1), embed(level + 1)] }),
        };
        (names[level].as_str(), with_keys(root))
    }));
    let found = lint_tree(&sources, "0.tree.json", None);
    let timeouts: Vec<_> = found.iter().filter(|warning| warning.code.name() == "timeout-restarts").collect();
    assert!(matches!(timeouts[..], [one] if one.message.starts_with("in '40.tree.json', ")), "{found:?}");
}

#[test]
fn a_leaf_with_children_stays_the_state_that_it_was() {
    let mut leaf = state("a", &["a", "b"]);
    leaf["children"] = json!([{ "type": "Beep" }]);
    let mut document = document([("main", json!({ "root": state_machine("m", &["a"], [leaf, state("b", &["a"])]) }))]);
    let problem = problems(&document).into_iter().find(|problem| problem.code == Code::ChildCount).unwrap();
    let FixStep::Edit(transaction) = fixes(&document, &problem).remove(0).steps.remove(0) else { panic!("no edit") };
    document.commit(transaction).unwrap();
    assert_eq!(check_tree(document.sources(), MAIN), []);
    let machine = document.tree(MAIN).unwrap().root.as_ref().unwrap();
    let (sequence, other) = (&machine.children[0], &machine.children[1]);
    let targets = |list: &[Json]| list.iter().filter_map(Transition::target).collect::<Vec<_>>();
    assert_eq!(sequence.children.iter().map(|step| step.type_name.as_str()).collect::<Vec<_>>(), ["Idle", "Beep"]);
    assert_eq!(targets(sequence.transitions_out()), [sequence.id.clone(), other.id.clone()]);
    for list in [other.transitions_out(), machine.transitions_from_any_state()] {
        assert_eq!(targets(list), [sequence.id.as_str()]);
    }
}

#[test]
fn a_candidate_has_the_traps_and_fixes_of_a_plain_embedding() {
    let found = |text: &str| {
        let document = project(text);
        let with_fixes = |problem: &Diagnostic| (problem.code.name(), fixes(&document, problem).len());
        problems(&document).iter().map(with_fixes).collect::<Vec<_>>()
    };
    for (text, warns) in [
        ("Priority[Inner, Idle] | Once[Wait]", true),
        ("Priority[Inner, Idle] | Chance[Wait]", true),
        ("Sequence[Inner, Wait] | Idle", true),
        ("Sequence[Inner, Latched] | Emit", true),
        ("Inner | Use", true),
        ("Once[Inner] | Sequence[CanSee, FlyTo]", true),
        ("ReactiveSequence[Inner, FlyTo] | OnEvent", true),
        ("Priority[Inner, Idle] | Sequence[WaitForEvent, FlyTo]", true),
        ("Priority[Finally[Inner, Beep], Idle] | Sequence[CanSee, FlyTo]", true),
        ("Priority[Sequence[Inner, Chance[FlyTo]], Idle] | OnEvent", false),
        ("Sequence[Inner, Wait] | Wait", false),
    ] {
        assert_eq!(!found(text).is_empty(), warns, "{text}");
        assert_eq!(found(&text.replace("Inner", "Chosen")), found(text), "{text}");
    }
}

#[test]
fn an_empty_if_is_a_warning() {
    let names = |document: &Document| problems(document).iter().map(|it| it.code.name()).collect::<Vec<_>>();
    assert_eq!(names(&project("IfThenElse[Sequence, Wait, Wait]")), ["empty-if"]);
    assert_eq!(names(&project("IfThenElse[Sequence[Check], Wait, Wait]")), [""; 0]);
    let machine = |type_name: &str| {
        let first = json!({ "id": "a", "type": type_name, "as_child": { "transitions": [{ "to": "b" }] } });
        document([("main", with_keys(state_machine("m", &[], [first, state("b", &[])])))])
    };
    assert_eq!(names(&machine("Idle")), [""; 0]);
    let mut document = machine("FlyTo");
    assert_eq!(names(&document), ["empty-if"]);
    let FixStep::Edit(mend) = fixes(&document, &problems(&document)[0]).remove(0).steps.remove(0) else { panic!() };
    document.commit(mend).unwrap();
    assert_eq!(names(&document), [""; 0]);
}

#[test]
fn traps_are_found_by_what_states_scores_and_candidates_can_do() {
    let found = |root: Json| names(&document([("main", with_keys(root))]));
    let placed = |id: &str, text: &str, settings: Json| {
        let mut root = tree(text)["root"].take();
        (root["id"], root["as_child"]) = (id.into(), settings);
        root
    };
    let machine = |first: &str, way: Json, back: Json| {
        let states = [("s", first, json!([way])), ("t", "FlyAway", back)];
        let states = states.map(|(id, text, ways)| placed(id, text, json!({ "transitions": ways })));
        json!({ "type": "StateMachine", "children": states })
    };
    let interrupting = |branch: Json| json!({ "type": "Priority", "children": [branch, { "type": "Idle" }] });
    let on = |to: &str, result: &str| json!({ "to": to, "on": result });

    assert_eq!(found(machine("Beep", json!({ "to": "t", "if": "alert" }), json!([]))), ["unreachable-state"]);
    let hasty = document([("main", with_keys(machine("Beep", json!({ "to": "t" }), json!([]))))]);
    assert_eq!(names(&hasty).len(), 2);
    assert!(problems(&hasty).iter().all(|problem| problem.message.contains("finishes at once")));

    let orders = |back: Json| found(machine("Sequence[Latched, FlyTo]", on("t", "success"), back));
    assert_eq!(orders(json!([on("s", "success")])), ["latched-in-loop"]);
    assert_eq!(orders(json!([on("t", "success"), { "to": "s", "if": "alert" }])), [""; 0]);
    let filtered = |filter: &str| {
        let mut root = tree("Repeat[Latched]")["root"].take();
        root["children"][0]["params"]["where"] = filter.into();
        found(root)
    };
    assert_eq!([filtered("alert").len(), filtered("1 < 2").len()], [0, 1]);

    for (result, expected) in [("success", &["timeout-restarts"][..]), ("failure", &[])] {
        assert_eq!(found(interrupting(machine("Timeout[FlyTo]", on("t", result), json!([])))), expected);
    }
    assert_eq!(found(interrupting(machine("Finally[Beep, Beep]", on("t", "success"), json!([])))), [""; 0]);
    let best = json!({ "type": "Utility", "children": [placed("s", "Chance[FlyTo]", json!({ "score": "1" }))] });
    assert_eq!(found(interrupting(best)), ["chance-every-tick"]);

    let mut main = tree("Priority[Guard[Chosen], Finally[FlyAway, Calm]]");
    main["blackboard"]["brain"]["values"] = json!(["inner.tree.json", "second.tree.json"]);
    let trees = [("main", main), ("inner", tree("FlyTo")), ("second", tree("Sequence[Raise, FlyTo]"))];
    assert_eq!(names(&document(trees)), ["undone-write"]);
}

#[test]
fn a_warning_calls_a_node_by_its_name() {
    let named = |name: &str| json!({ "id": name, "name": name, "type": "Idle" });
    let wrapped = json!({ "id": "wrapper", "type": "Resume", "children": [named("Warden")] });
    for (parent, second, said) in [
        ("Sequence", named("Warden"), "'Warden' can never run, because 'Cell'"),
        ("StateMachine", wrapped, "the state 'Warden' can never run"),
    ] {
        let root = json!({ "id": "root", "type": parent, "children": [named("Cell"), second] });
        let found = problems(&document([("main", with_keys(root))]));
        assert!(found.iter().any(|problem| problem.message.starts_with(said)), "{found:?}");
    }
}

#[test]
fn a_parameter_can_take_the_choices_that_its_key_has_gained() {
    let mut inner = tree("Succeed");
    inner["blackboard"]["mood"] = json!({ "type": "enum", "values": ["calm", "wild"], "scope": "parameter" });
    let params = json!({ "tree": "inner.tree.json", "keys": { "mood": { "$key": "mood" } } });
    let main = with_keys(json!({ "id": "root", "type": "EmbeddedTree", "params": params }));
    let document = document([("main", main), ("inner", inner)]);
    assert_eq!(after_fix(document, "Give the parameter the choices of 'mood'"), Ok(Vec::new()));
}
