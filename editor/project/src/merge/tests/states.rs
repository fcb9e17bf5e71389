//! Settings and transitions in diffs and merges.

use treewright_model::Json;

use super::*;
use crate::document::{Edit, Refusal, Structure, Target, Transaction, edit_nodes};
use crate::fixtures::{MAIN, document, state, state_machine};

fn base() -> Tree {
    let machine = state_machine("m", &[], [state("a", &["b"]), state("b", &["c"]), state("c", &[])]);
    let root = json!({ "id": "root", "type": "Sequence", "children": [machine] });
    Tree::clone(document([("main", json!({ "root": root }))]).tree(MAIN).unwrap())
}

/// `tree` after an edit in the editor.
fn after(tree: &Tree, edit: impl FnOnce(Structure) -> Result<Edit, Refusal>) -> Tree {
    let mut document = document([]);
    document.commit(Transaction::new("").put(MAIN, tree.clone())).unwrap();
    document.commit(edit(Structure { document: &document, top: MAIN }).unwrap().transaction).unwrap();
    Tree::clone(document.tree(MAIN).unwrap())
}

fn with(tree: &Tree, id: &str, setting: &str, value: Json) -> Tree {
    let mut tree = tree.clone();
    let set =
        |node: &mut Node| if id == "m" { &mut node.params } else { &mut node.as_child }.insert(setting, value.clone());
    edit_nodes(&mut tree, |node| node.id == id, set);
    tree
}

fn leading(tree: &Tree, id: &str, transitions: Json) -> Tree {
    with(tree, id, "transitions", transitions)
}

fn wordings(tree: &Tree) -> Vec<[String; 3]> {
    let described = Conflict::describe(&conflicts_in(tree), tree, built_ins());
    described.into_iter().map(|each| [each.title, each.ours, each.theirs]).collect()
}

#[test]
fn settings_merge_one_by_one_and_transitions_item_by_item() {
    let base = base();
    let [first, second] = [json!({ "to": "a", "on": "failure" }), json!({ "to": "b", "if": "true" })];
    for id in ["c", "m"] {
        let [ours, theirs] = [&first, &second].map(|item| leading(&base, id, json!([item])));
        assert_eq!(merged(&base, &ours, &theirs), leading(&base, id, json!([first, second])));
        assert_eq!(merged(&ours, &base, &leading(&base, id, json!([first, second]))), theirs);
    }
    let (ours, theirs) = (with(&base, "c", "score", json!("1")), with(&base, "c", "case", json!(2)));
    assert_eq!(merged(&base, &ours, &theirs), with(&ours, "c", "case", json!(2)));
}

#[test]
fn two_values_for_a_setting_are_a_choice_in_words() {
    let base = base();
    let [ours, theirs] =
        [("hp < 1", json!({ "$expr": "2 + n" })), ("hp < 2", json!({ "$text": "{n} s" }))].map(|side| {
            let list = json!([{ "to": "b", "event": "alarm", "if": side.0 }]);
            with(&leading(&base, "a", list), "a", "score", side.1)
        });
    let result = merged(&base, &ours, &theirs);
    assert_eq!(
        wordings(&result),
        [
            ["Score of 'a'", "the formula 2 + n", "the filled-in text \"{n} s\""],
            ["Transitions of 'a'", "to 'b' on the event alarm if hp < 1", "to 'b' on the event alarm if hp < 2"]
        ]
    );
    assert_eq!((settled(&result, Side::Ours), settled(&result, Side::Theirs)), (Ok(ours), Ok(theirs)));
}

#[test]
fn a_new_transition_to_a_state_that_the_other_side_took_away_is_one_choice() {
    let (base, state) = (base(), ["b".into()]);
    let deleted = after(&base, |it| it.delete("", &state));
    let moved = after(&base, |it| it.move_to(&state, &Target::After("m".into())));
    for (taken, holder) in [(&deleted, "c"), (&deleted, "m"), (&moved, "c")] {
        let added = leading(&base, holder, json!([{ "to": "b", "on": "failure" }]));
        for (ours, theirs) in [(taken, &added), (&added, taken)] {
            let result = merged(&base, ours, theirs);
            let [wording] = &wordings(&result)[..] else { panic!("{:?}", wordings(&result)) };
            assert!(wording.contains(&"added a transition to 'b' [b]".to_owned()), "{wording:?}");
            assert_eq!(result.root, added.root);
            assert_eq!(settled(&result, Side::Ours).as_ref(), Ok(ours));
            assert_eq!(settled(&result, Side::Theirs).as_ref(), Ok(theirs));
        }
    }
    let unrelated = |tree: &Tree| leading(tree, "c", json!([{ "to": "a" }]));
    assert_eq!(merged(&base, &deleted, &unrelated(&base)), unrelated(&deleted));
}

#[test]
fn new_transitions_follow_a_state_that_the_other_side_wrapped_or_unwrapped() {
    let plain = base();
    let wrapped = after(&plain, |it| it.wrap(&["b".into()], "Resume"));
    let wrapper = IndexedTree::of(&wrapped).parent("b").unwrap().to_owned();
    let to = |tree: &Tree, id: &str| leading(tree, "c", json!([{ "to": id }]));
    let from = |tree: &Tree, id: &str| leading(tree, id, json!([{ "to": "c", "event": "alarm" }, { "to": "a" }]));
    for [base, one, other, wanted] in [
        [&plain, &wrapped, &to(&plain, "b"), &to(&wrapped, &wrapper)],
        [&wrapped, &plain, &to(&wrapped, &wrapper), &to(&plain, "b")],
        [&plain, &wrapped, &from(&plain, "b"), &from(&wrapped, &wrapper)],
    ] {
        assert_eq!([&merged(base, one, other), &merged(base, other, one)], [wanted; 2]);
    }
}

#[test]
fn both_sides_of_a_conflict_lead_to_the_wrapper_of_a_state() {
    let base = base();
    let to = |tree: &Tree, id: &str, when: &str| leading(tree, "m", json!([{ "to": id, "if": when }]));
    let ours = after(&to(&base, "b", "1 < 2"), |it| it.wrap(&["b".into()], "Resume"));
    let wrapper = IndexedTree::of(&ours).parent("b").unwrap().to_owned();
    let result = merged(&to(&base, "b", "true"), &ours, &to(&base, "b", "2 < 3"));
    assert_eq!(settled(&result, Side::Theirs), Ok(to(&ours, &wrapper, "2 < 3")));
    assert_eq!(settled(&result, Side::Ours), Ok(ours));
}

#[test]
fn settings_go_with_the_place_that_is_chosen() {
    let base = base();
    let wrapped = after(&base, |it| it.wrap(&["b".into(), "c".into()], "Sequence"));
    let moved = after(&base, |it| it.move_to(&["c".into()], &Target::After("m".into())));
    let [wrapped, moved] = [&wrapped, &moved].map(|tree| leading(tree, "a", json!([{ "to": "a" }])));
    let moved = leading(&moved, "b", json!([{ "to": "a" }]));
    for (ours, theirs) in [(&wrapped, &moved), (&moved, &wrapped)] {
        let result = merged(&base, ours, theirs);
        assert_eq!(settled(&result, Side::Ours).as_ref(), Ok(ours));
        assert_eq!(settled(&result, Side::Theirs).as_ref(), Ok(theirs));
    }
}

#[test]
fn a_diff_says_transitions_and_settings_in_words() {
    let kept = json!({ "to": "c", "event": "alarm" });
    let old = leading(&base(), "c", json!([{ "to": "a" }]));
    let new = leading(&base(), "m", json!([{ "to": "c", "if": "hp < 20" }]));
    let new = leading(&new, "a", json!([{ "to": "c", "on": "failure" }]));
    let new = with(&leading(&new, "b", json!([kept, { "to": "a" }])), "b", "score", json!("hp"));
    assert_eq!(
        diff(&old, &new, built_ins()),
        [
            "added a transition from any state of 'm' to 'c' if hp < 20 [m]",
            "changed the transition from 'a' to 'b' on the event alarm, so that it leads to 'c' on failure [a]",
            "set the score of 'b' to \"hp\" [b]",
            "added a transition from 'b' to 'a' [b]",
            "removed the transition from 'c' to 'a' [c]",
        ]
    );
    let swapped = leading(&new, "b", json!([{ "to": "a" }, kept]));
    let [line] = &diff(&new, &swapped, built_ins())[..] else { panic!("one move is one line") };
    assert!(line.starts_with("moved the transition from 'b' to ") && line.contains(" in its list"), "{line}");
}

/// The transitions of machines that lead to none of their states.
fn strays(tree: &Tree) -> Vec<&Json> {
    let mut strays = Vec::new();
    for machine in tree.nodes().filter(|node| node.type_name == "StateMachine") {
        let of_states = machine.children.iter().flat_map(|state| state.transitions_out());
        let all = machine.transitions_from_any_state().iter().chain(of_states);
        strays.extend(all.filter(|written| machine.children.iter().all(|state| written["to"] != *state.id)));
    }
    strays
}

/// Makes a few random edits to the states of the machine `m`.
fn reworked(base: &Tree) -> Tree {
    (0..fastrand::usize(1..4)).fold(base.clone(), |tree, _| {
        let states = IndexedTree::of(&tree).node("m").unwrap().children.clone();
        let Some([state, other]) = fastrand::choice(&states).zip(fastrand::choice(&states)).map(<[_; 2]>::from) else {
            return tree;
        };
        let selected = [state.id.clone()];
        let new = json!({ "to": other.id.as_str(), "if": format!("{} > 1", fastrand::u8(..)) });
        match fastrand::u8(..8) {
            0 => after(&tree, |it| it.delete("", &selected)),
            1 => after(&tree, |it| it.move_to(&selected, &Target::After("m".into()))),
            2 => after(&tree, |it| it.duplicate(&selected)),
            3 => after(&tree, |it| it.wrap(&[state.id.clone(), other.id.clone()], "Sequence")),
            4 if !state.children.is_empty() => after(&tree, |it| it.unwrap(&selected)),
            4 => after(&tree, |it| it.wrap(&selected, "Resume")),
            5 => leading(&tree, "m", json!([new])),
            _ => leading(&tree, &state.id, state.transitions_out().iter().cloned().chain([new]).collect()),
        }
    })
}

#[test]
fn random_edits_and_their_clean_merges_leave_no_transition_without_its_state() {
    for seed in 0..300 {
        fastrand::seed(seed);
        let base = reworked(&base());
        let [ours, theirs] = [(); 2].map(|()| reworked(&base));
        assert_eq!(merge(&base, &ours, &base, built_ins()), ours, "seed {seed}");
        assert_eq!(merge(&base, &base, &theirs, built_ins()), theirs, "seed {seed}");
        let result = merged(&base, &ours, &theirs);
        let conflicts = conflicts_in(&result);
        for tree in [&ours, &theirs].into_iter().chain(conflicts.is_empty().then_some(&result)) {
            assert!(strays(tree).is_empty(), "seed {seed}: {:?}", strays(tree));
        }
        assert!(Side::BOTH.iter().all(|side| resolve(&result, &conflicts, *side).is_ok()), "seed {seed}");
    }
}

fn extracted(tree: &Tree, id: &str) -> Tree {
    let mut document = document([]);
    document.commit(Transaction::new("").put(MAIN, tree.clone())).unwrap();
    crate::fixtures::refactor(&mut document, |copy| copy.extract(MAIN, id, "part.tree.json")).unwrap();
    Tree::clone(document.tree(MAIN).unwrap())
}

#[test]
fn an_extracted_branch_and_an_edit_to_it_are_one_choice() {
    let base = base();
    for id in ["a", "b", "c"] {
        let (moved, mut edited) = (extracted(&base, id), base.clone());
        edit_nodes(&mut edited, |node| node.id == id, |node| node.note = "edited".into());
        for (ours, theirs) in [(&moved, &edited), (&edited, &moved)] {
            let result = merged(&base, ours, theirs);
            assert_eq!(result.nodes().count(), base.nodes().count());
            assert_eq!(settled(&result, Side::Ours).as_ref(), Ok(ours));
            assert_eq!(settled(&result, Side::Theirs).as_ref(), Ok(theirs));
        }
    }
}

#[test]
fn no_merge_and_no_choice_leaves_a_transition_without_its_state() {
    let edit = |tree: Tree, rng: &mut fastrand::Rng| {
        let machine = tree.nodes().find(|node| node.id == "m").unwrap();
        let Some((one, other)) = rng.choice(&machine.children).zip(rng.choice(&machine.children)) else { return tree };
        let (ids, way) = ([one.id.clone()], json!([{ "to": other.id, "if": format!("{} > 0", rng.u8(..3)) }]));
        match rng.u8(..7) {
            0 => after(&tree, |it| it.delete("Delete", &ids)),
            1 => after(&tree, |it| it.wrap(&ids, "Sequence")),
            2 => after(&tree, |it| it.outdent(&ids)),
            3 => extracted(&tree, &one.id),
            4 => leading(&tree, "m", way),
            _ => leading(&tree, &one.id, way),
        }
    };
    let assert_whole = |tree: &Tree, seed: u64| {
        assert!(super::super::states::new_strays(&base(), tree).is_empty(), "seed {seed}: {}", write_tree(tree));
    };
    let mut conflicted = 0;
    for seed in 0..400 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [ours, theirs] = [(); 2].map(|()| (0..2).fold(base(), |tree, _| edit(tree, rng)));
        let mut result = merged(&base(), &ours, &theirs);
        assert_whole(&result, seed);
        conflicted += u32::from(!conflicts_in(&result).is_empty());
        while let Some(conflict) = rng.choice(conflicts_in(&result)) {
            let choose = |side: Side| resolve(&result, std::slice::from_ref(&conflict), side);
            result = choose(rng.choice(Side::BOTH).unwrap()).or_else(|_| choose(conflict.in_use)).unwrap();
            assert_whole(&result, seed);
        }
    }
    assert!(conflicted > 100, "only {conflicted} merges had conflicts");
}
