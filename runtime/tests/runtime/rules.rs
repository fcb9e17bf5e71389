//! One test for each rule of execution. See `Agent::tick` for the notation.

use serde_json::{Value as Json, json};
use treewright_runtime::{Entity, Reason, Status, TraceEvent, Value};

use crate::harness::{Agent, branch, compile, leaf, node, scripted, tree};

fn timed(head: &str, seconds: f64, child: impl IntoIterator<Item = Json>) -> Json {
    node(head, json!({ "seconds": seconds }), child)
}

fn hold(id: &str) -> Json {
    branch(&format!("{id}:Hold"), [])
}

fn reasons(agent: &Agent) -> Vec<Reason> {
    let reason =
        |event: &TraceEvent| if let TraceEvent::Failure { reason, .. } = event { reason.clone() } else { None };
    agent.trace.iter().filter_map(reason).collect()
}

#[test]
fn a_sequence_resumes_at_its_running_child_and_a_selector_mirrors_it() {
    Agent::new(branch(
        "r:Sequence",
        [scripted("a:Do", "s"), scripted("b:Act", "s1"), scripted("c:Do", "f"), hold("d")],
    ))
    .expect(&["r+ a+ a= b+ b>", "b= c+ c! r!"]);
    Agent::new(branch(
        "r:Selector",
        [scripted("a:Test", "f s"), scripted("b:Act", "f1"), scripted("c:Do", "s"), hold("d")],
    ))
    .expect(&["r+ a+ a! b+ b>", "b! c+ c= r="]);
}

#[test]
fn reactive_nodes_begin_at_their_first_child_and_halt_children_before_parents() {
    let later = || branch("s:Sequence", [hold("h")]);
    Agent::new(branch("r:Priority", [scripted("a:Test", "f f s"), later()])).expect(&[
        "r+ a+ a! s+ h+ h>",
        "a+ a!",
        "a+ a= h~ s~ r=",
    ]);
    Agent::new(branch("r:ReactiveSequence", [scripted("a:Test", "s f"), later()]))
        .expect(&["r+ a+ a= s+ h+ h>", "a+ a! h~ s~ r!"]);
}

#[test]
fn a_finished_tree_keeps_its_result_until_it_is_restarted() {
    let mut agent = Agent::new(branch("o:Once", [scripted("a:Do", "f s")]));
    agent.expect(&["o+ a+ a! o!", ""]);
    assert_eq!(agent.instance.status(), Status::Failure);
    agent.instance.restart(&mut agent.world, Entity(0));
    agent.expect(&["o+ a+ a= o="]);
}

#[test]
fn the_clock_is_exact_at_common_frame_rates() {
    for frames in [10_u64, 24, 25, 30, 60, 90, 120, 144] {
        let mut agent = Agent { dt: 1.0 / frames as f64, ..Agent::new(timed("w:Wait", 1.0, [])) };
        while agent.tick_unobserved() == Status::Running {}
        assert_eq!((agent.instance.ticks(), agent.instance.seconds()), (frames + 1, 1.0));
    }
}

#[test]
fn a_negative_or_meaningless_dt_stops_the_clock_and_a_huge_one_saturates() {
    let mut agent = Agent::new(timed("w:Wait", 1e9, []));
    for dt in [0.0, -5.0, f64::NAN, f64::NEG_INFINITY] {
        assert_eq!(agent.instance.tick(&mut agent.world, Entity(0), dt), Status::Running);
    }
    assert_eq!(agent.instance.seconds(), 0.0);
    assert_eq!([(); 3].map(|()| agent.instance.tick(&mut agent.world, Entity(0), f64::INFINITY)), [Status::Success; 3]);
}

#[test]
fn nodes_with_nothing_to_do_finish_at_once() {
    for name in ["Sequence", "ReactiveSequence", "RandomSequence", "Parallel"] {
        Agent::new(branch(&format!("r:{name}"), [])).expect(&["r+ r="]);
    }
    for name in ["Selector", "Priority", "RandomSelector"] {
        Agent::new(branch(&format!("r:{name}"), [hold("-off")])).expect(&["r+ r!"]);
    }
    Agent::new(node("r:Repeat", json!({ "count": 0 }), [hold("h")])).expect(&["r+ r="]);
    Agent::new(node("r:Retry", json!({ "attempts": 0 }), [hold("h")])).expect(&["r+ r!"]);
    Agent::new(timed("r:Wait", 0.0, [])).expect(&["r+ r="]);
    Agent::new(timed("r:Timeout", 0.0, [hold("h")])).expect(&["r+ r!"]);
    Agent::with_keys(
        json!({ "i": { "type": "int" } }),
        node("r:ForEach", json!({ "list": [], "item": "i" }), [hold("h")]),
    )
    .expect(&["r+ r="]);
}

#[test]
fn a_parallel_judges_after_each_child_and_halts_the_rest() {
    let parallel = |params: Json| {
        Agent::new(node("p:Parallel", params, [scripted("a:Act", "s1"), scripted("b:Act", "f2"), hold("c")]))
    };
    let started = "p+ a+ a> b+ b> c+ c>";
    parallel(json!({ "successes": 1 })).expect(&[started, "a= b~ c~ p="]);
    parallel(json!({})).expect(&[started, "a=", "b! c~ p!"]);
    parallel(json!({ "failures": 3 })).expect(&[started, "a=", "b! c~ p!"]);
    parallel(json!({ "successes": 2, "failures": 2 })).expect(&[started, "a=", "b!", ""]);
    Agent::new(node("p:Parallel", json!({ "successes": 2 }), [scripted("a:Do", "s"), hold("-b")]))
        .expect(&["p+ a+ a= p="]);
}

#[test]
fn if_then_else_runs_its_condition_to_the_end_and_keeps_disabled_places() {
    let choice = |children: Vec<Json>| Agent::new(branch("i:IfThenElse", children));
    choice(vec![scripted("c:Act", "s1"), hold("t"), hold("e")]).expect(&["i+ c+ c>", "c= t+ t>", ""]);
    choice(vec![scripted("c:Test", "f"), hold("t")]).expect(&["i+ c+ c! i!"]);
    choice(vec![hold("-c"), hold("t"), hold("e")]).expect(&["i+ e+ e>"]);
    choice(vec![scripted("c:Test", "s"), hold("-t"), hold("e")]).expect(&["i+ c+ c= i="]);
    choice(vec![scripted("c:Test", "f"), hold("t"), hold("-e")]).expect(&["i+ c+ c! i="]);
}

#[test]
fn a_decorator_or_embedding_with_nothing_enabled_is_absent() {
    let embedding: Json = leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json" }));
    let root: Json =
        branch("r:Sequence", [branch("f:AlwaysFail", [branch("i:Inverter", [embedding])]), scripted("a:Do", "s")]);
    Agent::of(&compile(&[tree(json!({}), root), tree(json!({}), hold("-h"))]), 1).expect(&["r+ a+ a= r="]);
}

#[test]
fn random_orders_follow_the_seed_and_the_weights() {
    let weighted = |id: &str, weight: f64| {
        let mut child: Json = scripted(&format!("{id}:Do"), "s");
        child["weight"] = weight.into();
        child
    };
    let program = compile(&[tree(
        json!({}),
        branch("r:RandomSequence", [weighted("z", 0.0), weighted("a", 1.0), weighted("b", 3.0)]),
    )]);
    let order = |seed: u64| Agent::of(&program, seed).tick();
    let b_first = (0..2000).filter(|seed| order(*seed) == "r+ b+ b= a+ a= z+ z= r=").count();
    assert!((1430..1570).contains(&b_first), "{b_first} of 2000");
    // Pinned: a seed must give this order in every version and on every platform.
    assert_eq!((0..12).map(|seed| order(seed)[3..4].to_owned()).collect::<String>(), "bbbbbbbabbba");
}

#[test]
fn chance_and_random_wait_keep_to_their_odds() {
    let chance = compile(&[tree(json!({}), node("c:Chance", json!({ "probability": 0.25 }), [scripted("a:Do", "s")]))]);
    let lucky = (0..2000).filter(|seed| Agent::of(&chance, *seed).tick_unobserved() == Status::Success).count();
    assert!((440..560).contains(&lucky), "{lucky} of 2000");
    let wait = compile(&[tree(json!({}), leaf("w:RandomWait", json!({ "min": 0.2, "max": 0.5 })))]);
    let ticks = (0..100).map(|seed| {
        let mut agent = Agent::of(&wait, seed);
        std::iter::repeat_with(|| agent.tick_unobserved()).take_while(|status| *status == Status::Running).count()
    });
    assert_eq!(ticks.collect::<std::collections::BTreeSet<usize>>(), [3, 4, 5].into());
}

#[test]
fn result_changing_decorators_pass_running_through() {
    for (name, script, end) in [
        ("Inverter", "s1", "a= d!"),
        ("Inverter", "f1", "a! d="),
        ("AlwaysSucceed", "f1", "a! d="),
        ("AlwaysFail", "s1", "a= d!"),
    ] {
        Agent::new(branch(&format!("d:{name}"), [scripted("a:Act", script)])).expect(&["d+ a+ a>", end]);
    }
}

#[test]
fn a_loop_starts_its_child_at_most_once_a_tick() {
    Agent::new(node("r:Repeat", json!({ "count": 3 }), [scripted("a:Act", "s1 s0 s0")]))
        .expect(&["r+ a+ a>", "a= a+ a=", "a+ a= r="]);
    Agent::new(branch("r:Repeat", [scripted("a:Do", "s s f")])).expect(&["r+ a+ a=", "a+ a=", "a+ a! r!"]);
    Agent::new(node("r:Retry", json!({ "attempts": 2 }), [scripted("a:Do", "f")])).expect(&["r+ a+ a!", "a+ a! r!"]);
}

#[test]
fn built_ins_capture_lists_counts_and_durations_as_they_start() {
    let keys: Json = json!({ "list": { "type": "list", "default": [5, 6] }, "n": { "type": "int", "default": 2 }, "i": { "type": "int" } });
    let mut agent = Agent::with_keys(
        keys.clone(),
        node("r:ForEach", json!({ "list": { "$key": "list" }, "item": { "$key": "i" } }), [scripted("a:Do", "s")]),
    );
    agent.expect(&["r+ a+ a="]).instance.set("list", vec![9_i64; 4]).unwrap();
    assert_eq!(agent.expect(&["a+ a= r="]).instance.get("i"), Some(6_i64));

    let mut agent =
        Agent::with_keys(keys.clone(), node("r:Repeat", json!({ "count": { "$key": "n" } }), [scripted("a:Do", "s")]));
    agent.expect(&["r+ a+ a="]).instance.set("n", 50_i64).unwrap();
    agent.expect(&["a+ a= r="]);

    let mut agent = Agent { dt: 1.0, ..Agent::with_keys(keys, leaf("w:Wait", json!({ "seconds": { "$key": "n" } }))) };
    agent.expect(&["w+"]).instance.set("n", 0_i64).unwrap();
    agent.expect(&["", "w="]);
}

#[test]
fn a_guard_checks_before_its_child_on_every_tick() {
    let mut agent = Agent::with_keys(
        json!({ "ok": { "type": "bool", "default": true } }),
        node("g:Guard", json!({ "condition": "ok" }), [hold("h")]),
    );
    agent.expect(&["g+ h+ h>", ""]).instance.set("ok", false).unwrap();
    assert_eq!(agent.expect(&["h~ g!"]).world.calls, ["h tick", "h tick", "h halt"]);
    assert_eq!(reasons(&agent), [Reason::ConditionFalse]);
}

#[test]
fn timers_act_at_the_first_tick_at_or_past_their_deadline() {
    let mut agent = Agent::new(timed("t:Timeout", 0.2, [scripted("a:Act", "s2")]));
    assert_eq!(agent.expect(&["t+ a+ a>", "", "a~ t!"]).world.calls, ["a prepare", "a tick", "a tick", "a halt"]);
    assert_eq!(reasons(&agent), [Reason::TimedOut]);
    Agent::new(timed("d:Delay", 0.15, [scripted("a:Do", "s")])).expect(&["d+", "", "a+ a= d="]);
}

#[test]
fn cooldown_and_once_remember_across_halts_and_embeddings() {
    let cooled: Json = branch(
        "s:Sequence",
        [branch("t:AlwaysSucceed", [timed("c:Cooldown", 0.3, [scripted("a:Do", "s")])]), hold("h")],
    );
    let mut agent = Agent::new(branch("r:Retry", [timed("o:Timeout", 0.1, [cooled])]));
    (0..7).for_each(|_| drop(agent.tick()));
    assert_eq!(agent.world.calls.iter().filter(|call| *call == "a do").count(), 3);

    let root: Json = branch("r:Retry", [leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json" }))]);
    Agent::of(&compile(&[tree(json!({}), root), tree(json!({}), branch("o:Once", [scripted("a:Do", "f s")]))]), 1)
        .expect(&["r+ e+ e/o+ e/a+ e/a! e/o! e!", "e+ e/o+ e/o! e!"]);
}

#[test]
fn the_old_action_stops_between_the_new_ones_prepare_and_its_first_tick() {
    let mut agent = Agent::new(branch("r:Priority", [scripted("new:Act", "f0 f0 s9"), hold("old")]));
    agent.expect(&["r+ new+ new! old+ old>", "new+ new!"]).world.calls.clear();
    assert_eq!(agent.expect(&["new+ old~ new>"]).world.calls, ["new prepare", "old halt", "new tick"]);
}

#[test]
fn only_actions_and_commands_that_take_over_displace_and_that_is_not_undone() {
    let contest = |first: &str| {
        let challenger: Json = branch("s:Sequence", [scripted("t:Test", "f s"), scripted(first, "f")]);
        let mut agent = Agent::new(branch("r:Priority", [challenger, hold("old")]));
        agent.tick();
        agent.tick()
    };
    assert_eq!(contest("c:Do"), "s+ t+ t= c+ c! s!");
    assert_eq!(contest("c:Test"), "s+ t+ t= c+ c! s!");
    assert_eq!(contest("c:Cut"), "s+ t+ t= c+ old~ c! s! old+ old>");
}

#[test]
fn branches_of_a_parallel_displace_what_it_outranks_but_never_each_other() {
    let both: Json = branch(
        "p:Parallel",
        [branch("s:Sequence", [scripted("t:Test", "f s"), scripted("a:Act", "s1"), hold("b")]), hold("c")],
    );
    Agent::new(branch("r:Priority", [both, hold("old")])).expect(&[
        "r+ p+ s+ t+ t! s! p! old+ old>",
        "p+ s+ t+ t= a+ old~ a> c+ c>",
        "a= b+ b>",
    ]);
}

#[test]
fn a_node_whose_required_input_is_unset_fails_with_a_reason_and_displaces_nothing() {
    let keys: Json = json!({ "n": { "type": "int" } });
    let root: Json = branch(
        "r:Priority",
        [
            leaf("w:Wait", json!({ "seconds": { "$key": "n" } })),
            leaf("c:WaitUntil", json!({ "condition": "n > 0" })),
            hold("h"),
        ],
    );
    let mut agent = Agent::with_keys(keys, root);
    agent.expect(&["r+ w+ w! c+ c! h+ h>", "w+ w! c+ c!"]);
    assert_eq!(reasons(&agent), vec![Reason::Unset(agent.instance.program().key("n").unwrap()); 2]);
}

#[test]
fn arithmetic_faults_fail_the_node_and_leave_the_key() {
    let mut agent = Agent::with_keys(
        json!({ "x": { "type": "float", "default": 0 } }),
        leaf("s:Set", json!({ "key": "x", "value": "1 / x" })),
    );
    assert_eq!(agent.expect(&["s+ s!"]).instance.get("x"), Some(0.0));
    assert_eq!(reasons(&agent), [Reason::Other("division by zero".into())]);
}

#[test]
fn a_key_of_any_type_is_judged_when_it_is_used() {
    let with = |value: Json, root: Json| Agent::with_keys(json!({ "x": { "type": "any", "default": value } }), root);
    let repeat = || node("r:Repeat", json!({ "count": { "$key": "x" } }), [scripted("a:Do", "s")]);
    let mut whole: Agent = with(json!(0), repeat());
    whole.instance.set("x", 2.0).unwrap();
    whole.expect(&["r+ a+ a=", "a+ a= r="]);
    for root in [repeat(), leaf("r:Check", json!({ "condition": "x" }))] {
        let cause = Reason::Other("it cannot use this kind of value: x is 2.5".into());
        assert_eq!(reasons(with(json!(2.5), root).expect(&["r+ r!"])), [cause]);
    }
}

#[test]
fn events_of_one_name_arrive_one_a_tick_in_order() {
    let wait: Json = leaf("w:WaitForEvent", json!({ "event": "hit", "payload": { "$key": "n" } }));
    let mut agent =
        Agent::with_keys(json!({ "n": { "type": "int" } }), node("r:Repeat", json!({ "count": 2 }), [wait]));
    agent.expect(&["r+ w+"]);
    [7, 8].into_iter().for_each(|payload| agent.instance.post("hit", Some(Value::Int(payload))).unwrap());
    assert_eq!(agent.expect(&["w= w+"]).instance.get("n"), Some(7_i64));
    assert_eq!(agent.expect(&["w= r="]).instance.get("n"), Some(8_i64));
}

#[test]
fn on_event_holds_for_its_tick_and_only_a_latched_wait_takes_an_earlier_event() {
    let listener = |head: &str, latched: Option<bool>| leaf(head, json!({ "event": "go", "latched": latched }));
    let on = |id: &str| leaf(&format!("{id}:OnEvent"), json!({ "event": "go" }));
    let later: Json = branch("l:Selector", [on("c"), listener("d:WaitForEvent", Some(true))]);
    let mut agent = Agent::new(branch(
        "r:Sequence",
        [on("a"), on("b"), timed("t:Delay", 0.1, [later]), listener("e:WaitForEvent", None)],
    ));
    agent.instance.post("go", None).unwrap();
    agent.expect(&["r+ a+ a= b+ b= t+", "l+ c+ c! d+ d= l= t= e+", ""]);
}

#[test]
fn emit_reaches_the_game_only_and_log_reaches_the_observer() {
    let children = [
        leaf("e:Emit", json!({ "event": "won", "payload": 3 })),
        leaf("l:Log", json!({ "message": "done" })),
        leaf("w:WaitForEvent", json!({ "event": "won" })),
    ];
    let mut agent = Agent::new(branch("r:Sequence", children));
    agent.tick();
    assert_eq!(agent.instance.emitted().collect::<Vec<_>>(), [("won", Some(&Value::Int(3)))]);
    assert!(agent.trace.iter().any(|event| matches!(event, TraceEvent::Log { message, .. } if **message == *"done")));
    assert_eq!(agent.expect(&[""]).instance.emitted().count(), 0);
}

#[test]
fn scopes_decide_what_embeddings_share_and_what_resets() {
    let count = |scope: &str| json!({ "type": "int", "default": 0, "scope": scope });
    let inner_keys: Json = json!({ "own": count("local"), "given": count("parameter"), "alias": count("parameter"), "all": count("shared") });
    let bumps = ["own", "given", "alias", "all"]
        .map(|key| leaf(&format!("{key}:Set"), json!({ "key": key, "value": format!("{key} + 1") })));
    let embed = |id: &str| {
        leaf(
            &format!("{id}:EmbeddedTree"),
            json!({ "tree": "1.tree.json", "keys": { "given": 10, "alias": { "$key": "mine" } } }),
        )
    };
    let root: Json = branch("r:Repeat", [branch("s:Sequence", [embed("x"), embed("y")])]);
    let mut agent = Agent::of(
        &compile(&[tree(json!({ "mine": count("local") }), root), tree(inner_keys, branch("s:Sequence", bumps))]),
        1,
    );
    (0..3).for_each(|_| drop(agent.tick()));
    let values = ["x/own", "y/own", "x/given", "mine", "y/alias", "all"].map(|key| agent.instance.get::<i64>(key));
    assert_eq!(values, [1, 1, 11, 6, 6, 6].map(Some));
}

#[test]
fn the_deepest_tree_runs_and_halts_on_a_small_stack() {
    for type_name in ["Sequence", "Priority", "Parallel"] {
        let opening: String = format!(r#"{{ "type": "{type_name}", "children": ["#).repeat(199);
        let text =
            format!(r#"{{ "format": 1, "root": {opening}{{ "id": "h", "type": "Hold" }}{} }}"#, "]}".repeat(199));
        let library = treewright_runtime::Library::from_files([("deep.tree.json", text)]);
        let mut agent = Agent::of(&library.compile(&crate::harness::registry(), "deep.tree.json").unwrap(), 1);
        agent.tick();
        let (restored, report) =
            treewright_runtime::Instance::restore(agent.instance.program(), &agent.instance.save()).unwrap();
        agent.instance = restored;
        agent.expect(&[""]);
        agent.instance.halt(&mut agent.world, Entity(0));
        assert_eq!(
            (report.kept.len(), agent.world.calls),
            (200, ["h tick", "h tick", "h halt"].map(String::from).to_vec())
        );
    }
}
