//! What the checker reports.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use treewright_model::check::check_tree;
use treewright_model::format::load_files;
use treewright_model::{Code, Diagnostic, KeyDecl, Node, Sources, Tree};

use crate::harness::{branch, leaf, library, node, registry, tree};

fn problems(files: &[Json]) -> Vec<Diagnostic> {
    let catalog = json!({ "format": 1, "events": { "hit": { "payload": { "type": "entity" } } }, "nodes": {
        "Old": { "kind": "command", "deprecated": true, "replaced_by": "Aim" },
        "Aim": { "kind": "action", "params": { "at": { "type": "entity" }, "range": { "type": "float", "output": true } } },
    } })
    .to_string();
    let trees = files.iter().enumerate().map(|(number, file)| (format!("{number}.tree.json"), file.to_string()));
    check_tree(&load_files(trees.chain([("game.nodes.json".to_owned(), catalog)])).sources, "0.tree.json")
}

fn embed(id: &str, file: usize, keys: Json) -> Json {
    leaf(&format!("{id}:EmbeddedTree"), json!({ "tree": format!("{file}.tree.json"), "keys": keys }))
}

#[test]
fn each_mistake_gets_its_own_code_and_cause() {
    let keys: Json = json!({ "ammo": { "type": "int" }, "foe": { "type": "entity" }, "mood": { "type": "enum", "values": ["calm"] } });
    let inner: Json = tree(
        json!({ "pace": { "type": "float", "scope": "parameter" }, "own": { "type": "int" } }),
        branch("i:Idle", []),
    );
    let cases: Vec<(Json, Code, &str)> = vec![
        (branch("x:Sequnce", []), Code::UnknownType, "did you mean 'Sequence'?"),
        (branch("x:sequence", []), Code::UnknownType, "letter case"),
        (branch("x:Old", []), Code::Deprecated, "use 'Aim'"),
        (branch("x:Inverter", []), Code::ChildCount, "exactly one child"),
        (branch("x:IfThenElse", [branch("y:Idle", [])]), Code::ChildCount, "2 or 3"),
        (branch("x:Idle", [branch("y:Idle", [])]), Code::ChildCount, "cannot have children"),
        (branch("x:Wait", []), Code::MissingParam, "'seconds'"),
        (branch("x:Clear", []), Code::MissingParam, "'key'"),
        (node("x:Repeat", json!({ "cuont": 1 }), [branch("y:Idle", [])]), Code::UnknownParam, "did you mean 'count'?"),
        (leaf("x:Wait", json!({ "seconds": -1 })), Code::BadValue, "at least 0"),
        (leaf("x:Wait", json!({ "seconds": "1,5" })), Code::TypeMismatch, "point"),
        (leaf("x:RandomWait", json!({ "min": 2, "max": 1 })), Code::BadValue, "at least 'min'"),
        (leaf("x:Aim", json!({ "at": { "$key": "fo" } })), Code::UndeclaredKey, "did you mean 'foe'?"),
        (leaf("x:Aim", json!({ "at": { "$key": "ammo" } })), Code::TypeMismatch, "holds a whole number"),
        (leaf("x:Aim", json!({ "at": 1, "range": { "$key": "ammo" } })), Code::TypeMismatch, "gives a number"),
        (leaf("x:Aim", json!({ "at": 1, "range": 4 })), Code::TypeMismatch, "must name a key"),
        (leaf("x:Check", json!({ "condition": "amo > 1" })), Code::UndeclaredKey, "'ammo'"),
        (leaf("x:Check", json!({ "condition": "ammo >" })), Code::BadExpression, "ends"),
        (leaf("x:Check", json!({ "condition": "ammo + 1" })), Code::TypeMismatch, "true or false"),
        (leaf("x:Set", json!({ "key": "ammo", "value": "ammo / 2" })), Code::TypeMismatch, "whole number"),
        (leaf("x:Set", json!({ "key": "mood", "value": "'cross'" })), Code::TypeMismatch, "one of calm"),
        (
            node("x:ForEach", json!({ "list": ["a"], "item": "ammo" }), [branch("y:Idle", [])]),
            Code::TypeMismatch,
            "item 1",
        ),
        (leaf("x:OnEvent", json!({ "event": "hot" })), Code::UndeclaredEvent, "did you mean 'hit'?"),
        (leaf("x:OnEvent", json!({ "event": "hit", "payload": "ammo" })), Code::TypeMismatch, "an entity"),
        (leaf("x:EmbeddedTree", json!({ "tree": "../1.tree.json" })), Code::MissingTree, "cannot use '..'"),
        (embed("x", 7, json!({})), Code::MissingTree, "7.tree.json"),
        (embed("x", 1, json!({ "pase": 1 })), Code::UnknownParam, "did you mean 'pace'?"),
        (embed("x", 1, json!({ "own": 1 })), Code::UnknownParam, "scope"),
        (embed("x", 1, json!({ "pace": true })), Code::TypeMismatch, "a number"),
        (embed("x", 1, json!({ "pace": { "$key": "foe" } })), Code::TypeMismatch, "an entity"),
    ];
    for (root, code, cause) in cases {
        let found: Vec<Diagnostic> = problems(&[tree(keys.clone(), root.clone()), inner.clone()]);
        let [problem] = found.as_slice() else { panic!("{root}: {found:#?}") };
        assert_eq!((problem.code, problem.place.node().map(|id| id.as_str())), (code, Some("x")), "{root}");
        assert!(problem.message.contains(cause), "{root}: {}", problem.message);
        assert_eq!(problem.is_error(), ![Code::Deprecated, Code::UndeclaredEvent].contains(&code));
    }
}

#[test]
fn a_game_gets_every_problem_at_once_with_file_line_and_node() {
    let main: Json = tree(
        json!({}),
        branch(
            "r:Sequence",
            [branch("a:Teleport", []), leaf("b:Check", json!({ "condition": "x > y" })), embed("e", 1, json!({}))],
        ),
    );
    let files: [Json; 2] = [main, tree(json!({}), leaf("c:Act", json!({ "speed": 2 })))];
    let error = library(&files).compile(&registry(), "main.tree.json").unwrap_err();
    let found: Vec<(&str, Option<&str>)> =
        error.problems().iter().map(|problem| (problem.file(), problem.node())).collect();
    let main = |id: &'static str| ("main.tree.json", Some(id));
    assert_eq!(found, [("1.tree.json", Some("c")), main("a"), main("b"), main("b")]);
    let line = error.problems()[0].line().unwrap() as usize;
    assert!(format!("{:#}", files[1]).lines().nth(line - 1).unwrap().contains("speed"));
}

#[test]
fn a_broken_file_stops_only_the_trees_that_need_it() {
    let mut library =
        library(&[tree(json!({}), embed("e", 1, json!({}))), json!(null), tree(json!({}), branch("i:Idle", []))]);
    library.insert("1.tree.json", "{\n\"format\": 1,\n\"root\": {");
    for path in ["main.tree.json", "1.tree.json"] {
        let error = library.compile(&registry(), path).unwrap_err();
        let found: Vec<_> = error.problems().iter().map(|problem| (problem.file(), problem.line())).collect();
        assert_eq!(found, [("1.tree.json", Some(3))]);
    }
    assert!(library.compile(&registry(), "2.tree.json").is_ok());
    assert!(
        library
            .compile(&registry(), "mian.tree.json")
            .unwrap_err()
            .to_string()
            .contains("did you mean 'main.tree.json'")
    );
}

#[test]
fn problems_in_a_disabled_branch_are_warnings() {
    let found = problems(&[tree(
        json!({}),
        branch("r:Sequence", [branch("-s:Sequence", [branch("w:Wait", []), embed("e", 0, json!({}))])]),
    )]);
    assert_eq!(
        found.iter().map(|problem| (problem.code, problem.is_error())).collect::<Vec<_>>(),
        [(Code::MissingParam, false)]
    );
}

#[test]
fn a_cycle_is_reported_with_its_chain() {
    let found = problems(&[1, 2, 1].map(|next| tree(json!({}), embed("e", next, json!({})))));
    assert_eq!(found.len(), 1);
    assert!(found[0].message.ends_with("0.tree.json -> 1.tree.json -> 2.tree.json -> 1.tree.json"), "{found:?}");
}

#[test]
fn shared_keys_must_agree_on_their_type() {
    let shared = |value_type: &str| json!({ "alarm": { "type": value_type, "scope": "shared" } });
    let found = problems(&[tree(shared("bool"), embed("e", 1, json!({}))), tree(shared("int"), branch("i:Idle", []))]);
    assert!(
        matches!(found.as_slice(), [problem] if problem.code == Code::TypeMismatch && problem.message.contains("1.tree.json"))
    );
}

#[test]
fn embedding_past_the_limits_is_refused_without_being_expanded() {
    let chain = |files: usize, uses: usize| {
        let link = |number: usize| {
            let root: Json = match uses {
                1 => embed("e", number + 1, json!({})),
                _ => branch("s:Sequence", (0..uses).map(|each| embed(&format!("e{each}"), number + 1, json!({})))),
            };
            tree(json!({}), root)
        };
        let all: Vec<Json> = (0..files).map(link).chain([tree(json!({}), branch("i:Idle", []))]).collect();
        problems(&all).into_iter().map(|problem| problem.message).collect::<Vec<String>>().join("\n")
    };
    assert_eq!(chain(199, 1), "");
    assert!(chain(200, 1).contains("200 levels"));
    assert!(chain(2000, 1).contains("200 levels"));
    assert!(chain(90, 10).contains("1,000,000 nodes"));
}

#[test]
fn an_edit_can_leave_a_tree_empty_too_deep_or_with_a_bad_default() {
    let codes = |tree: Tree| {
        let mut sources: Sources = load_files([("", ""); 0]).sources;
        sources.trees.insert("t.tree.json".to_owned(), Arc::new(tree));
        check_tree(&sources, "t.tree.json").into_iter().map(|problem| problem.code).collect::<Vec<Code>>()
    };
    let key = KeyDecl { default: Some(json!("three")), ..KeyDecl::new(treewright_model::Type::Int) };
    assert_eq!(
        codes(Tree { blackboard: [("n".into(), key)].into(), ..Tree::default() }),
        [Code::TypeMismatch, Code::NoRoot]
    );
    let wrap = |inner: Node, level: usize| Node {
        children: vec![Arc::new(inner)],
        ..Node::new(level.to_string(), "Sequence")
    };
    let root: Node = (0..200).fold(Node::new("leaf", "Idle"), wrap);
    assert_eq!(codes(Tree { root: Some(Arc::new(root)), ..Tree::default() }), [Code::Limit]);
}

#[test]
fn a_library_takes_named_types_from_the_catalogs_among_its_files() {
    let catalog = json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": ["calm", "wild"] } } });
    let tree = json!({ "format": 1, "blackboard": { "mood": { "type": "Mood" } }, "root": { "type": "Idle" } });
    let mut library = treewright_runtime::Library::from_files([("t.tree.json", tree.to_string())]);
    let registry = crate::harness::registry();
    assert!(
        library
            .compile(&registry, "t.tree.json")
            .unwrap_err()
            .to_string()
            .contains("no catalog declares the type 'Mood'")
    );
    library.insert("design.nodes.json", catalog.to_string());
    let mut instance = treewright_runtime::Instance::new(&library.compile(&registry, "t.tree.json").unwrap(), 1);
    assert!(instance.set("mood", "wild").is_ok());
    assert!(instance.set("mood", "sad").is_err());
    let circular = json!({ "format": 1, "types": { "Mood": { "type": "list", "item": "Mood" } } });
    library.insert("design.nodes.json", circular.to_string());
    assert!(library.compile(&registry, "t.tree.json").unwrap_err().to_string().contains("'Mood' holds itself"));
}
