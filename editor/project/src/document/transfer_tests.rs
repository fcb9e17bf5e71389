//! A node that crosses between files keeps its keys, or the edit is refused.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::{Address, Json, Name, Scope, bound_key};

use super::{Document, Edit, Located, Refusal, Structure, Target};
use crate::fixtures::{MAIN, document};
use crate::keys::{arguments, is_global, visit_keys};

/// Nodes are found by name, which unlike an id survives a paste.
fn node(name: &str, type_name: &str, params: Json) -> Json {
    json!({ "id": name, "name": name, "type": type_name, "params": params })
}

fn reads(name: &str, key: &str) -> Json {
    node(name, "WaitUntil", json!({ "condition": format!("{key} > 0") }))
}

fn writes(name: &str, key: &str) -> Json {
    node(name, "Set", json!({ "key": key, "value": "1" }))
}

fn embeds(name: &str, tree: &str, keys: Json) -> Json {
    node(name, "EmbeddedTree", json!({ "tree": format!("{tree}.tree.json"), "keys": keys }))
}

/// A Sequence of `children`, with int keys in these scopes.
fn tree(keys: &[(&str, &str)], children: Json) -> Json {
    let key = |(name, scope): &(&str, &str)| (name.to_string(), json!({ "type": "int", "default": 0, "scope": scope }));
    let blackboard: Json = keys.iter().map(key).collect();
    json!({ "blackboard": blackboard, "root": { "id": "root", "type": "Sequence", "children": children } })
}

/// `main` embeds `middle` and `side`, and `middle` embeds `inner`. Each has an `n` of its own.
fn nested() -> Document {
    let main = json!([
        writes("set_n", "n"),
        reads("get_n", "n"),
        reads("get_all", "all"),
        embeds("m", "middle", json!({ "given": { "$key": "n" }, "fixed": 4 })),
        embeds("s", "side", json!({})),
    ]);
    let middle = json!([
        reads("get_given", "given"),
        writes("set_fixed", "fixed"),
        reads("get_fixed", "fixed"),
        reads("get_middle_n", "n"),
        embeds("i", "inner", json!({})),
    ]);
    let inner = json!([writes("set_inner_n", "n"), reads("get_inner_n", "n"), writes("set_all", "all")]);
    document([
        ("main", tree(&[("n", "local"), ("all", "shared")], main)),
        ("middle", tree(&[("n", "local"), ("given", "parameter"), ("fixed", "parameter")], middle)),
        ("inner", tree(&[("n", "local"), ("all", "shared")], inner)),
        ("side", tree(&[("n", "local")], json!([reads("get_side_n", "n")]))),
    ])
}

/// Every node that runs when `top` does, by address.
fn addresses(document: &Document, top: &str, embedding: Address) -> Vec<Name> {
    let mut all = Vec::new();
    for node in document.tree(top).unwrap().nodes() {
        let address = embedding.join(&node.id);
        all.extend(node.embedded_path().iter().flat_map(|inner| addresses(document, inner, Address::new(&address))));
        all.push(address);
    }
    all
}

/// The address of the variable that a key stands for, once aliases are followed.
fn variable(document: &Document, node: Address, key: &str) -> Name {
    let file = document.resolve(MAIN, node.as_str()).unwrap().file;
    if is_global(document.tree(file).unwrap().blackboard[key].scope) {
        return format!("shared {key}").into();
    }
    let alias = node.embedding().and_then(|embedding| {
        let given = arguments(document.resolve(MAIN, embedding.as_str())?.node)?;
        Some(variable(document, embedding, bound_key(given.get(key)?)?))
    });
    alias.unwrap_or_else(|| node.with_name(key))
}

/// The names of the nodes, grouped by the variable that they use.
fn sharing(document: &Document) -> Vec<Vec<String>> {
    let mut users = std::collections::BTreeMap::<Name, Vec<String>>::new();
    for address in addresses(document, MAIN, Address::TOP) {
        let Located { file, node } = document.resolve(MAIN, &address).unwrap();
        if node.embedded_path().is_none() {
            visit_keys(node, &document.tree(file).unwrap().blackboard, document.catalog(), |key, _| {
                users.entry(variable(document, Address::new(&address), key)).or_default().push(node.name.clone());
            });
        }
    }
    let mut groups: Vec<Vec<String>> = users.into_values().collect();
    groups.iter_mut().for_each(|group| group.sort());
    groups.sort();
    groups
}

fn apply(
    document: &mut Document,
    top: &str,
    edit: impl FnOnce(Structure) -> Result<Edit, Refusal>,
) -> Result<Vec<String>, Refusal> {
    let edit = edit(Structure { document, top })?;
    document.commit(edit.transaction).unwrap();
    for path in document.sources().trees.keys() {
        assert_eq!(check_tree(document.sources(), path), []);
    }
    Ok(edit.warnings)
}

fn move_into(document: &mut Document, address: &str, parent: &str) -> Result<Vec<String>, Refusal> {
    let (nodes, target) = ([address.into()], Target::Into(parent.into()));
    let allowed = Structure { document, top: MAIN }.can_move(&nodes, &target);
    let result = apply(document, MAIN, |tree| tree.move_to(&nodes, &target));
    assert_eq!(allowed, result.clone().map(drop), "a drag shows what the drop will do");
    result
}

/// Each place is an open tree and an address in it.
fn cut_and_paste(document: &mut Document, from: (&str, &str), to: (&str, &str)) -> Result<Vec<String>, Refusal> {
    let nodes = [from.1.into()];
    let (fragment, origin) = Structure { document, top: from.0 }.copy(&nodes)?;
    apply(document, from.0, |tree| tree.delete("Cut", &nodes))?;
    apply(document, to.0, |tree| tree.paste("Paste", fragment, &origin, &Target::Into(to.1.into())))
}

const ROOTS: [&str; 4] = ["root", "m/root", "m/i/root", "s/root"];

fn leaves(document: &Document) -> Vec<Name> {
    let uses_key = |address: &Name| document.resolve(MAIN, address).unwrap().node.name.contains("et_");
    addresses(document, MAIN, Address::TOP).into_iter().filter(uses_key).collect()
}

#[test]
fn every_move_and_every_cut_and_paste_keeps_who_shares_a_key() {
    let before = sharing(&nested());
    for leaf in leaves(&nested()) {
        for root in ROOTS {
            let (mut moved, mut pasted) = (nested(), nested());
            assert_eq!(move_into(&mut moved, &leaf, root), Ok(Vec::new()), "{leaf} to {root}");
            assert_eq!(sharing(&moved), before, "{leaf} to {root}");
            assert_eq!(cut_and_paste(&mut pasted, (MAIN, &leaf), (MAIN, root)), Ok(Vec::new()), "{leaf} to {root}");
            assert_eq!(sharing(&pasted), before, "{leaf} pasted in {root}");
        }
    }
}

#[test]
fn random_moves_of_several_nodes_keep_who_shares_a_key() {
    for seed in 0..20 {
        let (mut random, mut document) = (fastrand::Rng::with_seed(seed), nested());
        let before = sharing(&document);
        for step in 0..12 {
            let nodes = random.choose_multiple(leaves(&document), 1 + step % 3);
            let target = Target::Into(random.choice(ROOTS).unwrap().into());
            apply(&mut document, MAIN, |tree| tree.move_to(&nodes, &target)).unwrap();
            assert_eq!(sharing(&document), before, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn cut_and_paste_between_tabs_keeps_who_shares_a_key() {
    let inner = "inner.tree.json";
    for (from, to) in [((MAIN, "get_n"), (inner, "root")), ((inner, "get_inner_n"), (MAIN, "s/root"))] {
        let mut document = nested();
        cut_and_paste(&mut document, from, to).unwrap();
        assert_eq!(sharing(&document), sharing(&nested()), "{from:?}");
    }
}

#[test]
fn an_alias_that_exists_is_used_and_a_literal_becomes_the_default() {
    let mut document = nested();
    move_into(&mut document, "get_n", "m/root").unwrap();
    assert_eq!(document.resolve(MAIN, "m/get_n").unwrap().node.params.get("condition").unwrap(), "given > 0");
    assert_eq!(document.tree("middle.tree.json").unwrap().blackboard.len(), 3);
    move_into(&mut document, "m/get_fixed", "root").unwrap();
    let fixed = &document.tree(MAIN).unwrap().blackboard["fixed"];
    assert_eq!((fixed.scope, &fixed.default), (Scope::Local, &Some(json!(4))));
}

#[test]
fn other_embeddings_get_the_key_too_or_the_move_is_refused() {
    let project = |other_keys: &[(&str, &str)]| {
        let (first, second) = (embeds("a", "part", json!({})), embeds("b", "part", json!({})));
        document([
            ("main", tree(&[("n", "local")], json!([writes("set", "n"), reads("get", "n"), first, second]))),
            ("other", tree(other_keys, json!([first]))),
            ("part", tree(&[], json!([]))),
        ])
    };
    let cause = move_into(&mut project(&[]), "get", "a/root").unwrap_err().0;
    assert!(cause.starts_with("'part' would need the key 'n', and 'other' embeds it too."), "{cause}");
    assert_eq!(cut_and_paste(&mut project(&[]), (MAIN, "get"), (MAIN, "a/root")).unwrap_err().0, cause);

    let mut document = project(&[("n", "local")]);
    move_into(&mut document, "get", "a/root").unwrap();
    for (top, id) in [(MAIN, "a"), (MAIN, "b"), ("other.tree.json", "a")] {
        let keys = document.resolve(top, id).unwrap().node.params.get("keys");
        assert_eq!(keys, Some(&json!({ "n": { "$key": "n" } })), "{top} {id}");
    }

    let mut document = project(&[]);
    let (fragment, origin) = Structure { document: &document, top: MAIN }.copy(&["get".into()]).unwrap();
    let paste = |tree: Structure| tree.paste("Paste", fragment, &origin, &Target::Into("a/root".into()));
    let warnings = apply(&mut document, MAIN, paste).unwrap();
    assert_eq!(warnings[0], format!("The copy does not share its keys with the original. {cause}"));
}

#[test]
fn a_key_cannot_leave_an_embedding_that_relies_on_resetting_it() {
    let looped = json!({ "id": "loop", "type": "Repeat", "children": [embeds("a", "part", json!({}))] });
    let part = json!([writes("set", "n"), reads("get", "n"), reads("get_limit", "limit"), reads("again", "limit")]);
    let mut document =
        document([("main", tree(&[], json!([looped]))), ("part", tree(&[("n", "local"), ("limit", "local")], part))]);
    for address in ["a/get", "a/set"] {
        let cause = move_into(&mut document, address, "root").unwrap_err().0;
        assert!(cause.starts_with("The key 'n' is reset each time 'part' starts"), "{cause}");
    }
    move_into(&mut document, "a/get_limit", "root").expect("nothing writes it");
}

#[test]
fn a_shared_key_is_not_taken_for_a_local_one_of_its_name() {
    let mut document = document([
        ("main", tree(&[("n", "shared")], json!([reads("get", "n"), embeds("a", "part", json!({}))]))),
        ("part", tree(&[("n", "local")], json!([]))),
    ]);
    let cause = move_into(&mut document, "get", "a/root").unwrap_err().0;
    assert_eq!(cause, "'part' has a key 'n' of its own, which is not the shared one. Rename either first.");
}

#[test]
fn a_move_cannot_make_a_tree_embed_itself() {
    let mut document = document([
        ("main", tree(&[], json!([embeds("a", "middle", json!({})), embeds("b", "inner", json!({}))]))),
        ("middle", tree(&[], json!([embeds("i", "inner", json!({}))]))),
        ("inner", tree(&[], json!([]))),
    ]);
    assert_eq!(move_into(&mut document, "a", "b/root").unwrap_err().0, "'inner' would then embed itself.");
}

#[test]
fn a_paste_into_an_unrelated_tree_says_what_became_of_the_keys() {
    let project = |keys: &[(&str, &str)]| {
        document([("main", tree(&[("n", "local")], json!([reads("get", "n")]))), ("other", tree(keys, json!([])))])
    };
    let paste = |keys| cut_and_paste(&mut project(keys), (MAIN, "get"), ("other.tree.json", "root")).unwrap();
    assert_eq!(paste(&[]), ["This tree now has its own 'n' too, which nothing here sets."]);
    assert_eq!(paste(&[("n", "group")]), ["This tree already has 'n' with another scope, and keeps it."]);
    assert_eq!(paste(&[("n", "parameter")]), [""; 0]);
}
