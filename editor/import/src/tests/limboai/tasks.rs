//! What each task becomes.

use serde_json::json;

use super::*;

fn assert_becomes(plan: &Task, cases: Vec<(Task, &str, &str)>) {
    for (root, wanted, words) in cases {
        let project = Project::new();
        let plan = project.import("t.tres", &file(&[], plan.clone(), root));
        assert_eq!(project.body("t"), wanted);
        assert!(words.is_empty() || mentions(&plan, words), "{wanted}: {:?}", plan.remarks);
    }
}

#[test]
fn composites_and_decorators_keep_their_meaning_or_say_how_not() {
    let fail = || leaf("BTFail", "");
    let weighted = |weight: &str| fail().and(&format!("metadata/_weight_ = {weight}"));
    let drawn = |first: &str| task("BTProbabilitySelector", "abort_on_failure = true", [weighted(first), fail()]);
    assert_becomes(
        &variables(&[("spots", 35, "PackedVector2Array(1, 2, 3, 4)")]),
        vec![
            (
                task("BTRandomSequence", "", [task("BTRandomSelector", "", [weighted("2.0")])]),
                "RandomSequence[RandomSelector[Fail]]",
                "",
            ),
            (task("BTProbabilitySelector", "", [weighted("0.0"), fail()]), "RandomSelector[#Fail Fail]", "weight is 0"),
            (drawn("2.0"), "Switch(value=pick([1, 1, 2]))[Fail Fail]", ""),
            (drawn("0.5"), "Switch(value=if(random(0.0, 1.5) < 0.5, 1, 2))[Fail Fail]", ""),
            (
                task("BTParallel", "", [wait(), fail()]),
                "Parallel(successes=1)[Wait(seconds=1) Fail]",
                "halts the other",
            ),
            (
                task("BTParallel", "num_successes_required = 2; num_failures_required = 2", [fail(), fail()]),
                "Parallel(failures=2)[Fail Fail]",
                "no longer succeed",
            ),
            (
                task("BTParallel", "num_successes_required = 2; repeat = true", [fail(), wait()]),
                "Parallel(successes=1)[Repeat[Fail] Wait(seconds=1)]",
                "",
            ),
            (
                task("BTTimeLimit", "", [task("BTDelay", "", [fail()])]),
                "Timeout(seconds=5)[Delay(seconds=1)[Fail]]",
                "last turn",
            ),
            (task("BTProbability", "", [fail()]), "Chance(probability=0.5)[Fail]", ""),
            (
                task("BTRepeat", "times = 3", [wait()]),
                "Repeat(count=3)[AlwaysSucceed[Wait(seconds=1)]]",
                "a tick later",
            ),
            (task("BTInvert", "", [fail().and("_enabled = false")]), "Selector[#Fail]", "no enabled child"),
            (task("BTInvert", "", [fail(), wait()]), "Inverter[Sequence[Fail #Wait(seconds=1)]]", "first child"),
            (task("BTFail", "", [wait()]), "Sequence[Fail #Wait(seconds=1)]", "never runs the children"),
            (
                task("BTForEach", "array_var = &\"spots\"; save_var = &\"spot\"", [fail()]),
                "ForEach(item=$spot list=$spots)[Fail]",
                "sees changes",
            ),
            (task("BTCooldown", "process_pause = true", [fail()]), "Cooldown(seconds=10)[Fail]", "paused"),
            (leaf("BTRandomWait", "min_duration = 3.0"), "RandomWait(max=3 min=3)", ""),
            (leaf("BTWait", "duration = 2.5; speed = 3"), "Wait(seconds=2.5)", "'speed' is not kept"),
            (leaf("BTAction", ""), "Fail", "no script"),
            (task("BTPlanner", "depth = 3", [fail()]), "Planner(depth=3)[Fail]", "game must provide"),
        ],
    );
}

#[test]
fn variables_are_checked_and_set_by_expressions() {
    let plan = variables(&[
        ("n", 2, "7"),
        ("x", 3, "0.5"),
        ("foe", 0, "null"),
        ("at", 5, "Vector2(1, 2)"),
        ("a b", 4, "\"\""),
    ]);
    let print = |text: &str| {
        leaf("BTConsolePrint", &format!("text = \"{text}\"; bb_format_parameters = PackedStringArray(\"n\", \"x\")"))
    };
    assert_becomes(
        &plan,
        vec![
            (check_var("n", 2, variable("x")), "Check(condition=n <= x)", ""),
            (check_var("a b", 0, saved("\"it's\"")), "Check(condition=a_b == 'it\\\\'s')", "is called 'a_b'"),
            (check_var("foe", 5, leaf("BBVariant", "")), "Check(condition=is_set(foe))", ""),
            (check_var("foe", 5, saved("3")), "Check(condition=not is_set(foe) or foe != 3)", ""),
            (check_var("n", 0, leaf("BBVariant", "type = 2")), "Check(condition=n == 0)", ""),
            (
                check_var("at", 1, saved("Vector2(0, 0)")),
                "CompareValues(left=$at operator=< right={$expr:vec2(0, 0))",
                "game must",
            ),
            (set_var("foe", 0, leaf("BBVariant", "")), "Clear(key=$foe)", ""),
            (set_var("at", 1, saved("Vector2(0, -1.5)")), "Set(key=$at value=at + vec2(0, -1.5))", ""),
            (set_var("x", 4, saved("2")), "Set(key=$x value=x / 2)", ""),
            (set_var("other", 4, saved("2")), "Set(key=$other value=other / 2)", "drops the fraction"),
            (set_var("n", 9, saved("1")), "Calculate(left=$n operator=&= result=$n right=1)", "game must"),
            (set_var("tint", 0, saved("Color(1, 0, 0, 1)")), "Set(key=$tint value=tint_value)", ""),
            (set_var("at", 0, saved("true")), "Set(key=$at value=true)", "now starts unset"),
            (print("%d%% {of %.2f"), "Log(message={$text:{n% {{of {x:2)", ""),
            (print("%04d"), "Log(message={$text:{n)", "'%04d'"),
        ],
    );
}

#[test]
fn a_cooldown_s_variable_becomes_a_tag_that_checks_follow() {
    let cooldown = task("BTCooldown", "cooldown_state_var = &\"rest\"", [wait()]);
    let root =
        task("BTSequence", "", [check_var("rest", 0, saved("false")), cooldown, set_var("rest", 0, saved("false"))]);
    let project = Project::new();
    project.import("t.tres", &file(&[], variables(&[("rest", 1, "false")]), root));
    assert_eq!(
        project.body("t"),
        "Sequence[Cooldown(seconds=0 tag=rest)[Succeed] Cooldown(seconds=10 tag=rest)[Wait(seconds=1)] Reset(tag=rest)]"
    );
    assert!(project.tree("t").blackboard.is_empty());
}

#[test]
fn the_plan_gives_typed_keys_that_widen_to_what_is_stored() {
    let plan = variables(&[
        ("hp", 2, "3"),
        ("tint", 20, "Color(1, 0.5, 0, 1)"),
        ("door", 22, "NodePath(\"../Door\")"),
        ("speed", 3, "4.0"),
    ])
    .and("var/speed/hint = 1\nvar/speed/hint_string = \"1,9,1\"\nbinding/speed = NodePath(\".:speed\")");
    let root = task(
        "BTSequence",
        "",
        [set_var("copy", 0, variable("hp")), set_var("hp", 3, saved("0.5")), check_var("seen", 0, saved("true"))],
    );
    let project = Project::new();
    let report = project.import("t.tres", &file(&[], plan, root));
    let keys = &project.tree("t").blackboard;
    let summary = |name: &str| (keys[name].value_type.word(), keys[name].default.clone(), keys[name].external);
    assert_eq!(summary("hp"), ("float", Some(json!(3)), false));
    assert_eq!(summary("copy"), ("float", None, false));
    assert_eq!(summary("tint"), ("color", Some(json!("#ff8000")), false));
    assert_eq!(summary("door"), ("entity", None, true));
    assert_eq!(summary("seen"), ("bool", None, true));
    assert_eq!(keys["speed"].help, "From 1 to 9. Stands for the property .:speed.");
    assert!(mentions(&report, "ties 'door' to the node at \"../Door\""));
}

#[test]
fn names_comments_and_disabled_tasks_are_kept() {
    let comment = |text: &str| leaf("BTComment", &format!("custom_name = \"{text}\""));
    let children = [
        comment("First"),
        task("BTWait", "_enabled = false", [comment("Inside")]),
        leaf("BTFail", ""),
        comment("Last"),
    ];
    let project = Project::new();
    project.write("project.godot", "");
    project.import(
        "t.tres",
        &plain(task("BTSequence", "custom_name = \"Rest\"", children))
            .replace("[resource]", "[resource]\ndescription = \"A\nguard\""),
    );
    assert_eq!(project.body("t"), "Sequence[#Wait(seconds=1) Fail]");
    let tree = project.tree("t");
    let shown: Vec<&str> = tree.nodes().filter(|node| node.show_note).map(|node| node.note.as_str()).collect();
    assert_eq!(shown, ["First\nInside", "Last"]);
    assert!(tree.nodes().any(|node| node.name == "Rest"));
    assert_eq!(tree.description, "A\nguard\nImported from res://t.tres");
}

#[test]
fn engine_tasks_become_placeholders() {
    let node = |path: &str| leaf("BBNode", &format!("saved_value = NodePath(\"{path}\")"));
    let player =
        |class: &str, properties: &str| leaf(class, properties).holding("animation_player", node("AnimationPlayer"));
    let call = Task {
        held: vec![saved("2"), variable("foe")],
        ..leaf("BTCallMethod", "method = &\"hit\"; args = [@, @]; result_var = &\"hurt\"")
    };
    let evaluate = Task {
        held: vec![saved("2")],
        ..leaf(
            "BTEvaluateExpression",
            "expression_string = \"hp * k\"; input_names = PackedStringArray(\"k\"); input_values = [@]",
        )
    };
    assert_becomes(
        &variables(&[]),
        vec![
            (
                player("BTPlayAnimation", "animation_name = &\"run\"; speed = 2.0"),
                "PlayAnimation(animation=run speed=2)",
                "",
            ),
            (
                player("BTPlayAnimation", "animation_name = &\"hit\"; await_completion = 3.0"),
                "PlayAnimationAndWait(animation=hit max_time=3)",
                "",
            ),
            (player("BTAwaitAnimation", "animation_name = &\"hit\""), "AwaitAnimation(animation=hit)", ""),
            (player("BTStopAnimation", "keep_state = true"), "StopAnimation(keep_state=true)", ""),
            (leaf("BTPauseAnimation", "").holding("animation_player", node("Rig")), "PauseAnimation(player=Rig)", ""),
            (leaf("BTPauseAnimation", ""), "Selector[#PauseAnimation]", "no 'animation_player'"),
            (
                call.holding("node", leaf("BBNode", "value_source = 1; variable = &\"foe\"")),
                "CallMethod(argument_1=2 argument_2=$foe method=hit node=$foe result=$hurt)",
                "",
            ),
            (evaluate.holding("node", node(".")), "EvaluateExpression(expression=hp * k input_k=2)", ""),
            (
                leaf("BTCheckAgentProperty", "property = &\"hp\"; check_type = 1").holding("value", saved("6")),
                "CheckAgentProperty(comparison=< property=hp value=6)",
                "",
            ),
            (
                leaf("BTSetAgentProperty", "property = &\"hp\"; operation = 2").holding("value", saved("1")),
                "SetAgentProperty(operation=-= property=hp value=1)",
                "",
            ),
        ],
    );
}

#[test]
fn a_trigger_follows_a_cooldown_s_tag_and_a_reset_notes_the_first_cooling() {
    let cooldown = task("BTCooldown", "cooldown_state_var = &\"rest\"", [wait()]);
    let project = Project::new();
    let root = task("BTSequence", "", [cooldown.clone(), leaf("BTCheckTrigger", "variable = &\"rest\"")]);
    assert!(!mentions(&project.import("t.tres", &plain(root)), "starts with"));
    assert!(project.body("t").ends_with("Sequence[Inverter[Cooldown(seconds=0 tag=rest)[Succeed]] Reset(tag=rest)]]"));
    let root = task("BTSequence", "", [set_var("rest", 0, saved("false")), cooldown.and("start_cooled = true")]);
    assert!(mentions(&project.import("t.tres", &plain(root)), "10 s of cooling that the agent starts with"));
}

#[test]
fn a_key_widens_for_a_value_of_a_mixed_list_or_key() {
    let plan = variables(&[("list", 28, "[1, \"a\"]"), ("item", 2, "0"), ("copy", 2, "0"), ("count", 2, "0")]);
    let each = task("BTForEach", "array_var = &\"list\"; save_var = &\"item\"", [set_var("count", 1, saved("1"))]);
    let project = Project::new();
    project.import("t.tres", &file(&[], plan, task("BTSequence", "", [set_var("copy", 0, variable("item")), each])));
    let types = ["item", "copy", "count"].map(|key| project.tree("t").blackboard[key].value_type.clone());
    assert_eq!(types, [Type::Any, Type::Any, Type::Int]);
}

#[test]
fn operations_and_parallels_name_what_they_lose() {
    for (root, words) in [
        (set_var("v", 4, saved("2")), "Vector3i, LimboAI drops the fractions"),
        (set_var("v", 3, saved("Vector2(1, 2)")), "it sets 'v' to zero"),
        (task("BTParallel", "", [leaf("BTFail", ""), wait()]), "those after it never run"),
    ] {
        let plan = Project::new().import("t.tres", &file(&[], variables(&[("v", 6, "Vector2i(7, 3)")]), root));
        assert!(mentions(&plan, words), "{words}: {:?}", plan.remarks);
    }
}

#[test]
fn a_plain_tree_has_no_notes_and_its_description_no_bbcode() {
    let project = Project::new();
    project.write("project.godot", "");
    let text = plain(wait()) + "description = \"[b]Wait[/b] for [color=cyan]a[0][/color].[br][SUCCESS]\"";
    assert_eq!(project.import("t.tres", &text).remarks, []);
    assert_eq!(project.tree("t").description, "Wait for a[0].\nSUCCESS\nImported from res://t.tres");
}
