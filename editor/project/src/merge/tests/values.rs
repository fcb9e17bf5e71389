//! Lists and records, in trees, catalogs and scenarios.

use treewright_model::Json;
use treewright_model::format::{read_catalog, write_catalog};

use super::*;
use crate::document::Content;
use crate::scenario::read_scenario;

fn with_route(route: &Json) -> Tree {
    edited(&tree("a"), |node| node.params.insert("route", route.clone()))
}

fn merged_routes([base, ours, theirs]: [&Json; 3]) -> Tree {
    merged(&with_route(base), &with_route(ours), &with_route(theirs))
}

#[test]
fn lists_merge_item_by_item() {
    for [base, ours, theirs, wanted] in [
        [json!(["a", "b"]), json!(["A", "b"]), json!(["a", "B"]), json!(["A", "B"])],
        [json!(["a", "b"]), json!(["x", "a", "b"]), json!(["a", "B"]), json!(["x", "a", "B"])],
        [json!(["a", "b", "c"]), json!(["b", "c", "d"]), json!(["a", "b", "C"]), json!(["b", "C", "d"])],
        [json!(["a"]), json!(["a", "x", "z"]), json!(["a", "y", "z"]), json!(["a", "x", "z", "y"])],
        [json!(["a", "b", "c"]), json!(["c"]), json!(["a"]), json!([])],
        [json!(["a", "b", "c"]), json!(["c", "a", "b"]), json!(["A", "b", "c"]), json!(["c", "A", "b"])],
        [json!([0, 0, 0, 0]), json!([1, 0, 0, 1]), json!([0, 0, 2, 0]), json!([1, 0, 2, 1])],
        [json!([[0, 0], [1, 1]]), json!([[5, 5], [1, 1]]), json!([[0, 0], [6, 6]]), json!([[5, 5], [6, 6]])],
        [json!([{"x": 1, "y": 1}]), json!([{"x": 2, "y": 1}]), json!([{"x": 1, "y": 3}]), json!([{"x": 2, "y": 3}])],
    ] {
        assert_eq!(merged_routes([&base, &ours, &theirs]), with_route(&wanted), "{base}: {ours} + {theirs}");
    }
}

#[test]
fn a_conflict_in_a_list_keeps_the_other_changes_whichever_side_is_chosen() {
    for [base, ours, theirs, with_ours, with_theirs] in [
        [json!(["a", "b"]), json!(["A", "x"]), json!(["a", "y"]), json!(["A", "x"]), json!(["A", "y"])],
        [json!(["a", "b", "c"]), json!(["b", "c"]), json!(["A", "b", "C"]), json!(["b", "C"]), json!(["A", "b", "C"])],
        [json!({"x": 1}), json!({"x": 2, "y": 1}), json!({"x": 3}), json!({"x": 2, "y": 1}), json!({"x": 3, "y": 1})],
    ] {
        let result = merged_routes([&base, &ours, &theirs]);
        assert_eq!(conflicts_in(&result).len(), 1, "{base}: {ours} + {theirs}");
        assert_eq!(settled(&result, Side::Ours), Ok(with_route(&with_ours)));
        assert_eq!(settled(&result, Side::Theirs), Ok(with_route(&with_theirs)));
    }
}

#[test]
fn vectors_and_contested_moves_conflict_as_a_whole() {
    for [base, ours, theirs] in [
        [json!([0, 0]), json!([5, 0]), json!([0, 7])],
        [json!(["a", "b", "c"]), json!(["b", "c", "a"]), json!(["A", "b", "c"])],
        [json!(["a", "b", "c"]), json!(["b", "c", "a"]), json!(["b", "c"])],
        [json!(["a", "b", "c", "d"]), json!(["b", "c", "a", "d"]), json!(["b", "c", "d", "a"])],
        [json!(["a", "b"]), json!(["x", "a", "b"]), json!(["a", "b", "x"])],
    ] {
        let result = merged_routes([&base, &ours, &theirs]);
        assert_eq!(settled(&result, Side::Ours), Ok(with_route(&ours)), "{base}: {ours} + {theirs}");
        assert_eq!(settled(&result, Side::Theirs), Ok(with_route(&theirs)), "{base}: {ours} + {theirs}");
    }
}

#[test]
fn an_edit_never_lands_on_another_record_that_was_edited_and_took_its_place() {
    let stop = |name: &str, speed: u32, wait: u32| json!({"name": name, "speed": speed, "wait": wait});
    let base = json!([stop("gate", 1, 0), stop("well", 1, 0)]);
    let waits = json!([stop("gate", 1, 9), stop("well", 1, 0)]);
    for moved in [json!([stop("well", 2, 0), stop("barn", 1, 0)]), json!([stop("well", 2, 0), stop("gate", 2, 0)])] {
        for [ours, theirs] in [[&moved, &waits], [&waits, &moved]] {
            let result = merged_routes([&base, ours, theirs]);
            assert_eq!(settled(&result, Side::Ours), Ok(with_route(ours)), "{ours} + {theirs}");
            assert_eq!(settled(&result, Side::Theirs), Ok(with_route(theirs)), "{ours} + {theirs}");
        }
    }
    let in_place = json!([stop("door", 2, 0), stop("well", 2, 0)]);
    assert_eq!(merged_routes([&base, &in_place, &waits]), with_route(&json!([stop("door", 2, 9), stop("well", 2, 0)])));
}

#[test]
fn random_list_merges_keep_the_chosen_sides_items_and_repeat_none() {
    let base: Vec<String> = (0..7).map(|at| format!("base{at}")).collect();
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let sides = ["ours", "theirs"].map(|prefix| {
            let mut list = base.clone();
            for number in 0..random.usize(1..4) {
                let at = random.usize(..list.len());
                match random.u8(..4) {
                    0 => list[at] = format!("{prefix}{number}"),
                    1 => list.insert(at, format!("{prefix}{number}")),
                    2 => drop(list.remove(at)),
                    _ => {
                        let item = list.remove(at);
                        list.insert(random.usize(..=list.len()), item);
                    }
                }
            }
            list
        });
        let result = merged_routes([&json!(base), &json!(sides[0]), &json!(sides[1])]);
        let is_clean = conflicts_in(&result).is_empty();
        for (side, own) in Side::BOTH.into_iter().zip(&sides) {
            let chosen = settled(&result, side).unwrap().root.unwrap();
            let list: Vec<String> = serde_json::from_value(chosen.params.get("route").unwrap().clone()).unwrap();
            let context = format!("seed {seed}: {sides:?} gave {list:?}");
            assert_eq!(list.iter().collect::<BTreeSet<_>>().len(), list.len(), "{context}");
            assert!(own.iter().all(|item| base.contains(item) || list.contains(item)), "{context}");
            assert!(base.iter().all(|item| own.contains(item) || !list.contains(item)), "{context}");
            let is_kept_by_both = |item: &&String| sides.iter().all(|side| side.contains(item));
            assert!(!is_clean || base.iter().filter(is_kept_by_both).all(|item| list.contains(item)), "{context}");
        }
    }
}

#[test]
fn a_keys_enum_values_and_list_default_merge_by_item() {
    let with_keys = |values: &str, default: &str| {
        let text = format!(
            r#"{{"format": 1, "blackboard": {{"mood": {{"type": "enum", "values": [{values}]}},
                "counts": {{"type": "list", "default": [{default}]}}}}}}"#
        );
        read_tree("", text.as_bytes()).into_result().unwrap()
    };
    let [base, ours, theirs] = [(r#""a""#, "1, 2"), (r#""a", "b""#, "5, 2"), (r#""a", "c""#, "1, 6")]
        .map(|(values, default)| with_keys(values, default));
    assert_eq!(merged(&base, &ours, &theirs), with_keys(r#""a", "b", "c""#, "5, 6"));
}

#[test]
fn conflicts_and_diffs_show_the_difference_in_long_values() {
    let route = |x: u32| json!((0..90).map(|at| json!({"x": if at == 80 { x } else { at }})).collect::<Vec<_>>());
    let text = |end: &str| json!(format!("{}{end}", "é".repeat(500)));
    let wording = |values: [&Json; 3]| {
        let result = merged_routes(values);
        Conflict::describe(&conflicts_in(&result), &result, built_ins()).remove(0)
    };
    let Wording { ours, theirs, .. } = wording([&route(1), &route(200), &route(300)]);
    assert_eq!([ours, theirs], ["item 81 › x: 200", "item 81 › x: 300"]);
    let Wording { ours, theirs, .. } = wording([&text(""), &text("north"), &text("south")]);
    assert_eq!([ours, theirs], ["north", "south"].map(|end| format!("…{}{end}\"", "é".repeat(30))));
    assert_eq!(
        diff(&with_route(&route(1)), &with_route(&route(200)), built_ins()),
        ["changed route of 'Wait 1 s' (item 81 › x) from 1 to 200 [a]"]
    );
}

fn catalog(nodes: &str) -> Content {
    let text = format!("{{\"format\": 1, \"nodes\": {{{nodes}}}}}");
    read_catalog("", text.as_bytes()).into_result().unwrap().into()
}

fn scenario(fields: &str) -> Content {
    let text = format!("{{\"format\": 1, \"tree\": \"t.tree.json\", {fields}}}");
    read_scenario("", text.as_bytes()).into_result().unwrap().into()
}

/// The result with our side and with theirs, and each conflict as a line.
fn both_ways(base: Option<&Content>, ours: &Content, theirs: &Content) -> ([Content; 2], Vec<String>) {
    let [first, second] = Side::BOTH.map(|side| merge_content(base, ours, theirs, side, built_ins()));
    assert_eq!(first.conflicts, second.conflicts);
    let lines = first.conflicts.iter().map(|each| format!("{}: {} or {}", each.title, each.ours, each.theirs));
    ([first.value.clone(), second.value], lines.collect())
}

#[test]
fn catalogs_merge_by_field_and_keep_comments_and_the_order_of_parameters() {
    let attack = |help: &str, params: &str| {
        format!(r#""Attack": {{"kind": "action", "help": "{help}", "params": {{{params}}}}}"#)
    };
    let base = catalog(&attack("", r#""z": "int", "b": {"type": "int", "default": 1}"#));
    let ours = catalog(&attack("Hits", "\"z\": \"int\",\n// Why\n\"b\": {\"type\": \"int\", \"default\": 2}"));
    let flee = r#", "Flee": {"kind": "action"}"#;
    let theirs = catalog(&(attack("", r#""z": "int", "m": "bool", "b": {"type": "int", "default": 3}"#) + flee));
    let wanted = |default: u32| {
        let params =
            format!("\"z\": \"int\", \"m\": \"bool\",\n// Why\n\"b\": {{\"type\": \"int\", \"default\": {default}}}");
        catalog(&(attack("Hits", &params) + flee))
    };
    let (results, conflicts) = both_ways(Some(&base), &ours, &theirs);
    let text = |content: &Content| write_catalog(content.as_catalog().unwrap());
    assert_eq!(results.each_ref().map(text), [text(&wanted(2)), text(&wanted(3))]);
    assert_eq!(conflicts, ["nodes › Attack › params › b › default: 2 or 3"]);
}

#[test]
fn scenarios_merge_by_field_and_item() {
    let base = scenario(r#""expect": [{"result": "success"}]"#);
    let ours = scenario(r#""dt": 0.5, "timeline": [{"at": 1, "event": "a"}]"#);
    let theirs =
        scenario(r#""timeline": [{"at": 2, "event": "b"}], "expect": [{"result": "success"}, {"check": "x"}]"#);
    let wanted = scenario(
        r#""dt": 0.5, "timeline": [{"at": 1, "event": "a"}, {"at": 2, "event": "b"}], "expect": [{"check": "x"}]"#,
    );
    assert_eq!(both_ways(Some(&base), &ours, &theirs), ([wanted.clone(), wanted], Vec::new()));
}

#[test]
fn an_anchor_and_the_steps_of_an_order_merge() {
    let with = |node: &str, at: u32, emits: &[&str]| {
        let steps: Vec<String> = emits.iter().map(|event| format!(r#"{{"emit": "{event}"}}"#)).collect();
        let entry = format!(r#"{{"at": {at}, "from": {{"node": "{node}", "event": "start"}}, "event": "hit"}}"#);
        scenario(&format!(r#""timeline": [{entry}], "expect": [{{"in_order": [{}]}}]"#, steps.join(", ")))
    };
    let (ours, theirs) = (with("b", 1, &["first", "x", "y"]), with("a", 2, &["x", "y", "last"]));
    let wanted = with("b", 2, &["first", "x", "y", "last"]);
    assert_eq!(both_ways(Some(&with("a", 1, &["x", "y"])), &ours, &theirs), ([wanted.clone(), wanted], Vec::new()));
}

#[test]
fn fields_that_cannot_go_together_are_a_conflict() {
    let lasting = |seed: u32, length: &str| {
        scenario(&format!(r#""seed": {seed}, "stubs": {{"Walk": [{{"result": "success"{length}}}]}}"#))
    };
    let (ticks, seconds) = (r#", "ticks": 3"#, r#", "seconds": 2"#);
    let (results, conflicts) = both_ways(Some(&lasting(1, "")), &lasting(2, ticks), &lasting(1, seconds));
    assert_eq!(results, [lasting(2, ticks), lasting(2, seconds)]);
    assert_eq!(conflicts[0], "stubs › Walk › item 1 › ticks: 3 or nothing");
}

#[test]
fn a_tree_takes_the_chosen_side_and_stores_no_conflict() {
    let [base, ours, theirs, with_ours, with_theirs] =
        ["r(a b c)", "r(a=2 b x)", "r(a=3 b=4 c)", "r(a=2 b=4 x)", "r(a=3 b=4 x)"]
            .map(|sketch| Content::from(tree(sketch)));
    let conflicts = vec!["Seconds of 'Wait 2 s': 2 or 3".to_owned()];
    assert_eq!(both_ways(Some(&base), &ours, &theirs), ([with_ours, with_theirs], conflicts));
}

#[test]
fn files_that_both_sides_created_merge_and_an_unreadable_one_is_a_choice() {
    let [walk, flee] = [r#""Walk": {"kind": "action"}"#, r#""Flee": {"kind": "action"}"#];
    let both = catalog(&format!("{walk}, {flee}"));
    assert_eq!(both_ways(None, &catalog(walk), &catalog(flee)), ([both.clone(), both], Vec::new()));
    let (results, conflicts) = both_ways(Some(&catalog("")), &catalog(walk), &Content::Unreadable);
    assert_eq!(results, [catalog(walk), Content::Unreadable]);
    assert_eq!(conflicts, ["The whole file: this version or a version that cannot be read"]);
}

#[test]
fn the_trees_that_a_key_lists_merge_and_their_candidates_are_no_nodes() {
    let choosing = |sketch: &str, listed: &[&str]| {
        let mut file: Json = serde_json::from_str(&write_tree(&tree(sketch))).unwrap();
        file["blackboard"] = json!({ "brain": { "type": "tree", "values": listed } });
        file["root"]["children"][0] =
            json!({ "id": "c", "type": "EmbeddedTree", "params": { "tree": { "$key": "brain" } } });
        read_tree("", file.to_string().as_bytes()).into_result().unwrap()
    };
    let [w, x, y, z] = ["w.tree.json", "x.tree.json", "y.tree.json", "z.tree.json"];
    let (base, ours, theirs) = (choosing("r(c)", &[x, y]), choosing("r(c)", &[x, y, z]), choosing("r(c a)", &[w, y]));
    assert_eq!(merged(&base, &ours, &theirs), choosing("r(c a)", &[w, y, z]));
    let [line] = &diff(&base, &ours, built_ins())[..] else { panic!("one key has changed") };
    assert!(line.starts_with("changed values of the key 'brain'"), "{line}");
}
