use super::*;

pub const EVERYTHING: &str = include_str!("everything.xml");

fn converted(body: &str) -> (String, Plan) {
    let project = Project::new();
    let plan: Plan = project.import("t.xml", &xml(body));
    (project.sketch("t"), plan)
}

#[test]
fn nodes_with_an_exact_equal_carry_no_note() {
    for (body, wanted) in [
        (
            "<ReactiveFallback><AlwaysFailure/><ForceSuccess><AlwaysSuccess/></ForceSuccess></ReactiveFallback>",
            "Priority[Fail AlwaysSucceed[Succeed]]",
        ),
        (
            r#"<Control ID="Fallback"><Decorator ID="Inverter"><Action ID="A"/></Decorator></Control>"#,
            "Selector[Inverter[A]]",
        ),
        (
            r#"<Timeout msec="1500"><Delay delay_msec="20"><Sleep msec="3000"/></Delay></Timeout>"#,
            "Timeout(seconds=1.5)[Delay(seconds=0.02)[Wait(seconds=3)]]",
        ),
        (r#"<Sleep msec="{t}"/>"#, "Wait(seconds={$expr:t / 1000)"),
        (
            r#"<Parallel success_count="-2" failure_count="2"><A/><A/><A/></Parallel>"#,
            "Parallel(failures=2 successes=2)[A A A]",
        ),
        (
            r#"<Script code="n:=0x10; n *= 2+1; s = 'a'"/>"#,
            "Sequence[Set(key=$n value=16) Set(key=$n value=n * (2 + 1)) Set(key=$s value='a')]",
        ),
        (
            r#"<ScriptCondition code="1<n<=3 &amp;&amp; n && !(a||b)"/>"#,
            "Check(condition=1 < n and n <= 3 and n != 0 and not (a or b))",
        ),
        (r#"<Script code="on:=false; on:=1"/>"#, "Sequence[Set(key=$on value=false) Set(key=$on value=true)]"),
        (
            r#"<SetBlackboard output_key="k" value="true" _successIf="k=='true'"/>"#,
            "Selector[Check(condition=k == 'true') Set(key=$k value='true')]",
        ),
        (r#"<SetBlackboard output_key="k" value="it's"/>"#, r"Set(key=$k value='it\\'s')"),
        (
            r#"<Sequence><A _skipIf="x"/><A _while="x"/><A/></Sequence>"#,
            "Sequence[Selector[Check(condition=x) A] Priority[Check(condition=not x) A] A]",
        ),
        (
            r#"<Fallback><A _skipIf="x"/><A _while="x"/><A/></Fallback>"#,
            "Selector[Sequence[Check(condition=not x) A] Guard(condition=x)[A] A]",
        ),
        (r#"<A _failureIf="x" _successIf="y"/>"#, "Sequence[Check(condition=not x) Selector[Check(condition=y) A]]"),
        (r#"<A _onFailure="n:=1"/>"#, "IfThenElse[A Succeed Sequence[Set(key=$n value=1) Fail]]"),
        (r#"<Precondition if="x" else="RUNNING"><A/></Precondition>"#, "Sequence[WaitUntil(condition=x) A]"),
        (
            r#"<Switch2 variable="{v}" case_1="a" case_2="b"><A/><B/><C/></Switch2>"#,
            "Priority[Guard(condition=v == 'a')[A] Guard(condition=v == 'b')[B] Guard(condition=not is_set(v) or v != 'a' and v != 'b')[C]]",
        ),
    ] {
        let (sketch, plan) = converted(body);
        assert_eq!(sketch, wanted);
        assert!(plan.remarks.iter().all(|remark| remark.node.is_none()), "{body}: {:?}", plan.remarks);
    }
}

#[test]
fn what_differs_is_said_on_the_node_and_in_the_report() {
    for (body, wanted, words) in [
        ("<AsyncSequence><A/></AsyncSequence>", "Sequence[A]", "pauses for a tick"),
        (r#"<UnsetBlackboard key="{k}"/>"#, "Clear(key=$k)", "whose name 'k' holds"),
        (r#"<Script code="a := b | 1"/>"#, "Script(code=a := b | 1)", "uses bitwise operators"),
        (r#"<RetryUntilSuccesful num_attempts="-1"><A/></RetryUntilSuccesful>"#, "Retry[A]", "take a tick each"),
        (r#"<Script code="a := b .. c"/>"#, "Script(code=a := b .. c)", "the game must run it"),
        (
            r#"<Script code="a:='x'; c:=a+a"/>"#,
            "Sequence[Set(key=$a value='x') Script(code=c := a + a)]",
            "the game must run it",
        ),
        (r#"<Script code="c:=a+b"/>"#, "Set(key=$c value=a + b)", "the original joins it"),
        (
            r#"<Fallback><A _while="n>2 && n!='x'"/><A/></Fallback>"#,
            "Selector[ReactiveSequence[ScriptCondition(code=(n > 2) && (n != 'x')) A] A]",
            "the game must run it",
        ),
        (r#"<Script code="state:=IDLE"/>"#, "Set(key=$state value=IDLE)", "If it is an enum value"),
        (r#"<AlwaysSuccess _onHalted="x:=1"/>"#, "Succeed", "_onHalted=\"x:=1\""),
        (r#"<Inverter colour="red"><A/></Inverter>"#, "Inverter[A]", "colour=\"red\""),
        (r#"<A _skipIf="x"/>"#, "Selector[Check(condition=x) A]", "skipped as a whole"),
        (r#"<Gate><A/><A _skipIf="x"/></Gate>"#, "Gate[A Selector[Check(condition=x) A]]", "no longer sees"),
        (r#"<Timeout msec="soon"><A/></Timeout>"#, "TimeoutDecorator(msec=soon)[A]", "game must provide"),
        (r#"<A to="{arm/pose}"/>"#, "A(to=$arm_pose)", "is called 'arm_pose'"),
        (r#"<SubTree ID="MainTree"/>"#, "#EmbeddedTree(tree=t.tree.json)", "contain itself"),
    ] {
        let (sketch, plan) = converted(body);
        assert_eq!(sketch, wanted);
        assert!(plan.remarks.iter().any(|remark| remark.node.is_some() && remark.text.contains(words)), "{body}");
    }
}

#[test]
fn a_file_that_does_not_name_its_version_is_read_by_what_it_shows() {
    for (sign, is_key, is_noted) in [
        ("<A/>", true, true),
        ("<SequenceStar/>", true, false),
        ("<Sleep msec='1'/>", false, false),
        ("<SubTree ID='Go' to='{home}'/>", false, false),
        ("<Action ID='Script' code='n:=1'/>", false, false),
    ] {
        let project = Project::new();
        let text = xml(&format!("<Sequence><SubTree ID='Go' to='home'/>{sign}</Sequence>"));
        let plan: Plan = project.import("t.xml", &text.replace(" BTCPP_format=\"4\"", ""));
        assert_eq!(project.sketch("t").starts_with("Sequence[EmbeddedTree(keys={to:$home"), is_key, "{sign}");
        assert_eq!(mentions(&plan, "does not show its version"), is_noted, "{sign}");
    }
}

#[test]
fn a_bare_value_names_a_key_in_version_3_and_is_a_literal_in_version_4() {
    for (version, call, wanted) in [
        ("", r#"<SubTree ID="Go" to="home"/>"#, "{to:$home"),
        ("", r#"<Go to="home"/>"#, "{to:$home"),
        ("", r#"<SubTree ID="Go" __shared_blackboard="true"/>"#, "{_own:$_own,to:$to"),
        ("", r#"<SubTreePlus ID="Go" to="home"/>"#, "{to:home"),
        ("BTCPP_format='4'", r#"<SubTree ID="Go" to="home"/>"#, "{to:home"),
        ("BTCPP_format='4'", r#"<SubTree ID="Go" to="{home}"/>"#, "{to:$home"),
        ("BTCPP_format='4'", r#"<SubTree ID="Go" _autoremap="1"/>"#, "{to:$to"),
    ] {
        let project = Project::new();
        let called = r#"<BehaviorTree ID="Go"><Walk to="{to}" by="{_own}"/></BehaviorTree>"#;
        project
            .import("t.xml", &format!("<root {version}><BehaviorTree ID='Main'>{call}</BehaviorTree>{called}</root>"));
        assert_eq!(project.sketch("t"), format!("EmbeddedTree(keys={wanted} tree=Go.tree.json)"), "{call}");
    }
}

#[test]
fn a_key_that_a_subtree_never_uses_is_not_demanded_of_its_other_callers() {
    let calls = r#"<Sequence><SubTree ID="Go" spare="1"/><SubTree ID="Go" _autoremap="true"/></Sequence>"#;
    let wanted = "Sequence[EmbeddedTree(keys={spare:1 tree=Go.tree.json) EmbeddedTree(tree=Go.tree.json)]";
    assert_eq!(converted(calls).0, wanted);
}

#[test]
fn models_give_types_and_comments_become_notes() {
    let project = Project::new();
    project.import("sentry.xml", EVERYTHING);
    let (tree, catalog) = (project.tree("sentry"), project.sources().catalog);
    let key = |name: &str| (tree.blackboard[name].value_type.word(), tree.blackboard[name].external);
    assert_eq!(
        ["message", "rounds", "alert", "route"].map(key),
        [("string", false), ("float", false), ("bool", false), ("list", true)]
    );
    assert_eq!([&tree, &project.tree("Patrol")].map(|tree| tree.blackboard["foe"].scope), [Scope::Shared; 2]);
    let radio = &catalog.nodes["Radio"].params;
    assert_eq!(
        (&*radio["channel"].help, &*radio["timeout"].unit, radio["heard"].output),
        ("Which one & why.", "ms", true)
    );
    let note = |of: &str| tree.nodes().find(|node| sketch(node).starts_with(of)).unwrap().note.clone();
    assert_eq!(
        [&tree.description, &note("Radio"), &note("Set(key=$pause")],
        ["A sentry's day.", "Keep the radio on.", "In milliseconds."]
    );
}

#[test]
fn includes_and_a_model_file_nearby_are_read() {
    let project = Project::new();
    let go = r#"<root><include path="../t.xml"/><BehaviorTree ID="Go"><Ready/></BehaviorTree></root>"#;
    project.write("parts/go.xml", go);
    project.write(
        "nodes.xml",
        r#"<root><TreeNodesModel><Condition ID="Ready"/><Action ID="Unused"/></TreeNodesModel></root>"#,
    );
    let includes = r#"<include path="parts\go.xml"/><include path="gone.xml"/><BehaviorTree"#;
    let plan: Plan = project.import("t.xml", &xml("<SubTree ID='Go'/>").replacen("<BehaviorTree", includes, 1));
    let catalog: Arc<Catalog> = project.sources().catalog;
    assert_eq!((project.sketch("Go").as_str(), catalog.nodes["Ready"].kind.word()), ("Ready", "condition"));
    assert!(mentions(&plan, "gone.xml was not found"));
    assert!(!catalog.nodes.contains_key("Unused"));
    assert_eq!(project.import("parts/go.xml", go).replaced().count(), 0);
}

#[test]
fn bad_xml_is_refused_with_its_line() {
    let nested =
        |levels: usize| xml(&format!("{}<A/>{}", "<Inverter>".repeat(levels - 1), "</Inverter>".repeat(levels - 1)));
    for (text, wanted) in [
        (xml("\n<A x='1' x='2'/>"), "2: the attribute 'x' is written twice"),
        (xml("\n\n<A></B>"), "3: this is not well-formed XML"),
        (xml("\n<<<<<<< HEAD\n<A/>\n=======\n>>>>>>> other\n"), "2: a git conflict marker"),
        (xml("\n<Action/>"), "2: <Action> needs an ID"),
        ("<html/>".to_owned(), "1: this is not a BehaviorTree.CPP file"),
        (nested(5000), "1: the file is past the limit of 200 levels"),
    ] {
        let refusal: String = Project::new().refusal("t.xml", &text);
        assert!(refusal.starts_with(wanted), "{refusal}");
    }
    assert_eq!(Project::new().import("t.xml", &nested(200)).errors, []);
}

#[test]
fn untyped_text_becomes_a_number_only_if_nothing_is_lost() {
    for text in
        ["+33123456789", "1.10", "007", "1e3", " 5", "5.", "inf", "99999999999999999999", "0.12345678901234567891"]
    {
        assert_eq!(literals::guess_literal(text), text);
    }
    for (text, number) in [("-3", -3.0), ("1.5", 1.5), ("2.0", 2.0), ("0.50", 0.5), ("0.00", 0.0)] {
        assert_eq!(literals::guess_literal(text).as_f64(), Some(number));
    }
    let (sketch, _) = converted(r#"<Sequence><Dial n="7" v="1.9"/><Dial n="+33" v="1.10"/></Sequence>"#);
    assert_eq!(sketch, "Sequence[Dial(n=7 v=1.9) Dial(n=+33 v=1.10)]");
}

#[test]
fn a_switch_notes_cases_that_may_match_as_numbers_or_enums() {
    for (case, is_noted) in [("1", true), ("RED", true), ("{other}", true), ("red", false)] {
        let switch = format!("<Switch2 variable='{{v}}' case_1='{case}' case_2='x'><A/><B/><C/></Switch2>");
        assert_eq!(
            mentions(&Project::new().import("t.xml", &xml(&switch)), "number or enum value"),
            is_noted,
            "{case}"
        );
    }
}

#[test]
fn an_undeclared_port_that_is_given_text_and_a_number_s_key_takes_any_value() {
    let project = Project::new();
    let plan = project.import("t.xml", &xml("<Sequence><Script code='a:=0'/><Say m='{a}'/><Say m='yes'/></Sequence>"));
    assert!(!mentions(&plan, "several types"));
    assert_eq!(project.sources().catalog.nodes["Say"].params["m"].value_type, Type::Any);
    assert_eq!(project.tree("t").blackboard["a"].value_type, Type::Float);
}
