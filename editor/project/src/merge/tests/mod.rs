use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use treewright_model::format::{read_tree, write_tree};
use treewright_model::{KeyDecl, Name, Node, Tree, Type, built_ins};

use super::builder::TreeBuilder;
use super::indexed::IndexedTree;
use super::*;

mod states;
mod values;

/// A tree from a sketch such as `r(a b=2 T(c))`. Capitals are inverters, other parents sequences, and leaves waits.
fn tree(sketch: &str) -> Tree {
    let mut open: Vec<Node> = vec![Node::default()];
    let close = |open: &mut Vec<Node>| {
        let node: Arc<Node> = Arc::new(open.pop().unwrap());
        open.last_mut().unwrap().children.push(node);
    };
    for word in sketch.replace('(', "( ").replace(')', " )").split_whitespace() {
        match (word.strip_suffix('('), word.split_once('=').unwrap_or((word, "1"))) {
            _ if word == ")" => close(&mut open),
            (Some(id), _) if id.starts_with(char::is_uppercase) => open.push(Node::new(id, "Inverter")),
            (Some(id), _) => open.push(Node::new(id, "Sequence")),
            (None, (id, seconds)) => {
                let params = [("seconds", seconds.parse::<i64>().unwrap().into())].into_iter().collect();
                open.push(Node { params, ..Node::new(id, "Wait") });
                close(&mut open);
            }
        }
    }
    Tree { root: open[0].children.pop(), ..Tree::default() }
}

/// Merges, and takes the result through its file.
fn merged(base: &Tree, ours: &Tree, theirs: &Tree) -> Tree {
    read_tree("", write_tree(&merge(base, ours, theirs, built_ins())).as_bytes()).into_result().unwrap()
}

fn settled(tree: &Tree, side: Side) -> Result<Tree, &'static str> {
    let conflicts = conflicts_in(tree);
    let one_by_one = conflicts.chunks(1).try_fold(tree.clone(), |tree, conflict| resolve(&tree, conflict, side));
    assert_eq!(resolve(tree, &conflicts, side), one_by_one);
    one_by_one
}

fn edited(base: &Tree, edit: impl FnOnce(&mut Node)) -> Tree {
    let mut tree = base.clone();
    edit(Arc::make_mut(tree.root.as_mut().unwrap()));
    tree
}

#[test]
fn changes_that_do_not_clash_combine() {
    for [base, ours, theirs, wanted] in [
        ["r(a b)", "r(a=2 b)", "r(a b=3)", "r(a=2 b=3)"],
        ["r(a s(b))", "r(s(b a))", "r(a=5 s(b))", "r(s(b a=5))"],
        ["r(a b)", "r(a x b)", "r(a y b z)", "r(a x y b z)"],
        ["r(a b c d)", "r(b c d a)", "r(a b d c)", "r(b d c a)"],
        ["r(a b c)", "r(a c)", "r(a b x c)", "r(a x c)"],
        ["r(a b)", "r(T(a) b)", "r(x a b)", "r(x T(a) b)"],
        ["r(T(a) b)", "r(a b)", "r(x T(a=2) b)", "r(x a=2 b)"],
        ["r(s(a b) c)", "r(c)", "r(s(a) c)", "r(c)"],
        ["r(a b c)", "r(c a b)", "r(x a b c)", "r(x c a b)"],
        ["r(a b)", "r(b a)", "r(T(a) b)", "r(b T(a))"],
        ["r(s(a b c) t())", "r(s(b c a) t())", "r(s(a c) t(b))", "r(s(c a) t(b))"],
        ["r(a)", "T(r(a))", "r(a b)", "T(r(a b))"],
    ] {
        assert_eq!(merged(&tree(base), &tree(ours), &tree(theirs)), tree(wanted), "{base}: {ours} + {theirs}");
    }
}

#[test]
fn a_clash_is_one_choice_that_keeps_all_other_changes() {
    for [base, ours, theirs, with_ours, with_theirs] in [
        ["r(a b)", "r(a=2 b)", "r(a=3 b=4)", "r(a=2 b=4)", "r(a=3 b=4)"],
        ["r(a b)", "r(b=2)", "r(a=3 b)", "r(b=2)", "r(a=3 b=2)"],
        ["r(s(a) b)", "r(s(a x) b)", "r(b y)", "r(s(a x) b y)", "r(b y)"],
        ["r(a b)", "r(T(a) b)", "r(U(a) b x)", "r(T(a) b x)", "r(U(a) b x)"],
        ["r(T(a))", "r(T(x))", "r(T(y))", "r(T(x))", "r(T(y))"],
        ["r(s(a) t(b))", "r(s(a t(b)))", "r(t(b s(a)))", "r(s(a t(b)))", "r(t(b s(a)))"],
        ["r(a s() t())", "r(s(a) t())", "r(s() t(a=2))", "r(s(a=2) t())", "r(s() t(a=2))"],
        ["r(a b c d)", "r(b c a d)", "r(b c d a)", "r(b c a d)", "r(b c d a)"],
        ["r(a b c)", "r(b a c)", "r(a c b)", "r(b a c)", "r(a c b)"],
        ["r(a b c)", "r(a c b)", "r(b a c=2)", "r(a c=2 b)", "r(b a c=2)"],
        ["r(a b c)", "r(b a c)", "r(s(a b) c)", "r(b a c)", "r(s(a b) c)"],
        ["r(a b c)", "r(s(a b) c)", "r(a c b)", "r(s(a b) c)", "r(a c b)"],
        ["r(a)", "r(a x y)", "r(a y x)", "r(a x y)", "r(a y x)"],
        ["r(s(a) b)", "r(a b)", "r(s(a x) b)", "r(a b)", "r(s(a x) b)"],
        ["", "r(a)", "s(b)", "r(a)", "s(b)"],
    ] {
        let result: Tree = merged(&tree(base), &tree(ours), &tree(theirs));
        assert_eq!(conflicts_in(&result).len(), 1, "{base}: {ours} + {theirs}");
        assert_eq!(settled(&result, Side::Ours), Ok(tree(with_ours)), "{base}: {ours} + {theirs}");
        assert_eq!(settled(&result, Side::Theirs), Ok(tree(with_theirs)), "{base}: {ours} + {theirs}");
    }
}

#[test]
fn a_conflict_that_the_two_sides_resolved_differently_is_a_conflict_again() {
    for sketches in [
        ["r(a b)", "r(a=2 b)", "r(a=3 b)"],
        ["r(a b)", "r(b)", "r(a=3 b)"],
        ["r(a b)", "r(T(a) b)", "r(U(a) b)"],
        ["r(a b c)", "r(b a c)", "r(a c b)"],
    ] {
        let [start, first, second] = sketches.map(tree);
        let open = merged(&start, &first, &second);
        for (ours, theirs) in [(&first, &second), (&second, &first)] {
            let result = merged(&open, ours, theirs);
            assert_eq!(conflicts_in(&result).len(), 1, "{sketches:?}");
            assert_eq!(settled(&result, Side::Ours).as_ref(), Ok(ours), "{sketches:?}");
            assert_eq!(settled(&result, Side::Theirs).as_ref(), Ok(theirs), "{sketches:?}");
            assert_eq!(merged(&open, ours, ours), *ours, "{sketches:?}");
            assert_eq!(merged(&open, &open, theirs), *theirs, "{sketches:?}");
        }
    }
}

#[test]
fn fields_parameters_and_comments_of_one_node_combine() {
    let base: Tree = edited(&tree("a"), |node| node.params.insert("keys", json!({ "x": 1 })));
    let ours: Tree = edited(&base, |node| {
        (node.name, node.extras.comments) = ("Pause".to_owned(), vec!["ours".to_owned()]);
        node.params.insert("keys", json!({ "x": 2 }));
    });
    let theirs: Tree = edited(&base, |node| {
        (node.disabled, node.extras.comments) = (true, vec!["theirs".to_owned()]);
        node.params.insert("keys", json!({ "x": 1, "y": 3 }));
    });
    let wanted: Tree = edited(&ours, |node| {
        node.disabled = true;
        node.extras.comments.push("theirs".to_owned());
        node.params.insert("keys", json!({ "x": 2, "y": 3 }));
    });
    assert_eq!(merged(&base, &ours, &theirs), wanted);
}

#[test]
fn a_new_type_against_an_edit_of_the_old_parameters_is_one_choice() {
    let ours: Tree = edited(&tree("a"), |node| *node = Node::new("a", "Idle"));
    let result: Tree = merged(&tree("a"), &ours, &tree("a=2"));
    assert_eq!((settled(&result, Side::Ours), settled(&result, Side::Theirs)), (Ok(ours), Ok(tree("a=2"))));
}

#[test]
fn a_new_type_against_children_that_were_not_meant_for_it_is_one_choice() {
    let typed = |sketch: &str, name: &str| edited(&tree(sketch), |root| root.type_name = name.into());
    for (base, retyped, other) in [
        (tree("r(a)"), typed("r(a)", "Inverter"), tree("r(a x)")),
        (tree("r(a)"), typed("r(a)", "GamesOwn"), tree("r()")),
        (tree("r()"), typed("r()", "Idle"), tree("r(x)")),
        (tree("r(a b)"), typed("r(a)", "Inverter"), tree("r(a y)")),
        (tree("r(a b)"), typed("r(a b)", "IfThenElse"), tree("r(x a b)")),
        (tree("r(a b)"), typed("r(a b)", "IfThenElse"), tree("r(b a)")),
        (typed("r(a b)", "IfThenElse"), tree("r(a b)"), typed("r(a b x)", "IfThenElse")),
    ] {
        for (ours, theirs) in [(&retyped, &other), (&other, &retyped)] {
            let result: Tree = merged(&base, ours, theirs);
            assert!(conflicts_in(&result).len() == 1 && [&ours.root, &theirs.root].contains(&&result.root));
            assert_eq!(settled(&result, Side::Ours).as_ref(), Ok(ours));
            assert_eq!(settled(&result, Side::Theirs).as_ref(), Ok(theirs));
        }
    }
    assert_eq!(merged(&tree("r(a)"), &typed("r(a)", "Inverter"), &tree("r(T(a))")), typed("r(T(a))", "Inverter"));
    assert_eq!(merged(&tree("r(a)"), &typed("r(a)", "Priority"), &tree("r(a x)")), typed("r(a x)", "Priority"));
}

#[test]
fn two_reorders_merge_pair_by_pair_or_are_a_choice() {
    let listing = |order: &[&str]| tree(&format!("r({})", order.join(" ")));
    let base: [&str; 5] = ["a", "b", "c", "d", "e"];
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [ours, theirs] = [base; 2].map(|mut order| {
            order.swap(random.usize(..5), random.usize(..5));
            listing(&order)
        });
        let result: Tree = merged(&listing(&base), &ours, &theirs);
        if !conflicts_in(&result).is_empty() {
            assert_eq!((settled(&result, Side::Ours), settled(&result, Side::Theirs)), (Ok(ours), Ok(theirs)));
            continue;
        }
        for (first, second) in (0..5).flat_map(|at| base[at + 1..].iter().map(move |second| (base[at], *second))) {
            let is_flipped =
                |tree: &Tree| IndexedTree::of(tree).ids().find(|id| [first, second].contains(id)) == Some(second);
            assert_eq!(is_flipped(&result), is_flipped(&ours) || is_flipped(&theirs), "seed {seed}");
        }
    }
}

#[test]
fn keys_merge_by_field_and_a_clash_is_a_choice() {
    let with_key = |default: i64, help: &str| {
        let key = KeyDecl { default: Some(default.into()), help: help.to_owned(), ..KeyDecl::new(Type::Int) };
        Tree { blackboard: [("ammo".into(), key)].into(), ..tree("a") }
    };
    assert_eq!(merged(&with_key(1, ""), &with_key(2, ""), &with_key(1, "Shots")), with_key(2, "Shots"));
    let result: Tree = merged(&with_key(1, ""), &with_key(2, "Shots"), &with_key(3, ""));
    assert_eq!(settled(&result, Side::Theirs), Ok(with_key(3, "Shots")));
    let result: Tree = merged(&with_key(1, ""), &tree("a"), &with_key(3, ""));
    assert_eq!((settled(&result, Side::Ours), &result.blackboard), (Ok(tree("a")), &with_key(3, "").blackboard));
}

#[test]
fn a_diff_speaks_of_nodes() {
    let new: Tree = edited(&tree("r(s(b a=2) t(x y) d)"), |root| root.name = "Ambush".to_owned());
    assert_eq!(
        diff(&tree("r(d a s(b) u(c))"), &new, built_ins()),
        [
            "removed 'Sequence' under 'Sequence', with 1 node below it [u]",
            "renamed 'Sequence' to 'Ambush' [r]",
            "moved 'Sequence' to be first under 'Ambush' [s]",
            "added 'Sequence' under 'Ambush', with 2 nodes below it [t]",
            "moved 'Wait 2 s' under 'Sequence' [a]",
            "changed seconds of 'Wait 2 s' from 1 to 2 [a]",
        ]
    );
    assert_eq!(diff(&new, &new, built_ins()), [""; 0]);
}

/// Makes a few random edits of the kinds that the editor offers.
fn scrambled(base: &Tree, prefix: &str, random: &mut fastrand::Rng) -> Tree {
    let mut tree = base.clone();
    for number in 0..random.usize(1..4) {
        let mut builder = TreeBuilder::of(&tree);
        let ids: Vec<Name> = builder.nodes.keys().cloned().collect();
        let [id, target] = [(); 2].map(|()| ids[random.usize(..ids.len())].clone());
        let parent: Name = IndexedTree::of(&tree).parent(&id).unwrap().into();
        let at: usize = builder.children[&parent].iter().position(|child| *child == id).unwrap();
        let is_list = |id: &Name| builder.nodes.get(id).is_some_and(|node| node.type_name == "Sequence");
        let is_inside = tree.nodes().any(|node| node.id == id && node.descendants().any(|below| below.id == target));
        let fresh: Name = format!("{prefix}{number}").into();
        match (random.u8(..6), is_list(&parent), is_list(&target)) {
            (0, true, _) => drop(builder.children.get_mut(&parent).unwrap().remove(at)),
            (1 | 2, true, true) if !is_inside => {
                builder.children.get_mut(&parent).unwrap().remove(at);
                let siblings: &mut Vec<Name> = builder.children.get_mut(&target).unwrap();
                siblings.insert(random.usize(..=siblings.len()), id);
            }
            (3, ..) => {
                builder.nodes.insert(fresh.clone(), Node::new(fresh.clone(), "Inverter"));
                builder.children.insert(fresh.clone(), vec![id]);
                builder.children.get_mut(&parent).unwrap()[at] = fresh;
            }
            (4, _, true) => {
                builder.nodes.insert(fresh.clone(), Node::new(fresh.clone(), "Idle"));
                builder.children.get_mut(&target).unwrap().insert(0, fresh);
            }
            _ if builder.children[&id].len() == 1 => {
                builder.children.get_mut(&parent).unwrap()[at] = builder.children[&id][0].clone();
            }
            _ => builder.nodes.get_mut(&id).unwrap().name = fresh.into(),
        }
        tree.root = builder.into_root();
    }
    tree
}

#[test]
fn random_merges_are_proper_trees_that_lose_no_work() {
    let base: Tree = tree("r(a s(b T(c) t(d e)) U(v(f g)) h)");
    let is_proper = |tree: &Tree| {
        let fits = |node: &Arc<Node>| built_ins().nodes[&node.type_name].child_count().contains(&node.children.len());
        tree.root.is_some() && tree.nodes().all(fits)
    };
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [ours, theirs] = ["ours", "theirs"].map(|prefix| scrambled(&base, prefix, &mut random));
        assert_eq!(merge(&base, &ours, &base, built_ins()), ours, "seed {seed}");
        assert_eq!(merge(&base, &base, &theirs, built_ins()), theirs, "seed {seed}");
        assert_eq!(merge(&base, &ours, &ours, built_ins()), ours, "seed {seed}");
        assert_eq!(diff(&base, &ours, built_ins()).is_empty(), base == ours, "seed {seed}");
        let result: Tree = merged(&base, &ours, &theirs);
        assert!(is_proper(&result), "seed {seed}");
        for (side, prefix, own) in [(Side::Ours, "ours", &ours), (Side::Theirs, "theirs", &theirs)] {
            let chosen: Tree = settled(&result, side).unwrap_or_else(|cause| panic!("seed {seed}: {cause}"));
            let marks = |tree: &Tree| -> BTreeSet<String> {
                let all = tree.nodes().flat_map(|node| [node.id.to_string(), node.name.clone()]);
                all.filter(|mark| mark.starts_with(prefix)).collect()
            };
            assert!(is_proper(&chosen), "seed {seed}");
            assert_eq!(marks(&chosen), marks(own), "seed {seed}");
        }
    }
}
