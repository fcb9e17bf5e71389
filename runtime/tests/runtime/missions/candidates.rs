//! An embedded tree that a key chooses.

use serde_json::{Value as Json, json};
use treewright_runtime::{Program, Reason, Wake};

use super::notation::{every_tick, guarded, plain, set, timed};
use crate::harness::{Agent, Scripted, branch, compile, leaf, library, registry, tree};

fn chooser() -> Json {
    leaf("c:EmbeddedTree", json!({ "tree": { "$key": "brain" } }))
}

/// A file whose key `brain` lists `values`.
fn choosing(values: Json, root: Json) -> Json {
    tree(json!({ "brain": { "type": "tree", "values": values }, "x": { "type": "int", "default": 0 } }), root)
}

fn both() -> Json {
    json!(["1.tree.json", "./2.tree.json"])
}

/// The first candidate holds, and the second waits twice. Their roots have one id.
fn program(values: Json, root: Json) -> Program<Scripted> {
    let waits = branch("a:Sequence", [timed("w:Wait", 0.1, []), timed("v:Wait", 0.3, [])]);
    compile(&[choosing(values, root), tree(json!({}), plain("a:Hold")), tree(json!({}), waits)])
}

fn choose<'a>(agent: &'a mut Agent, path: &str) -> &'a mut Agent {
    agent.instance.set("brain", path.to_owned()).unwrap();
    agent
}

fn errors(files: &[Json]) -> Vec<String> {
    let error = library(files).compile(&registry(), "main.tree.json").unwrap_err();
    error.problems().iter().map(|problem| format!("{}: {}", problem.node().unwrap_or(""), problem.message())).collect()
}

#[test]
fn the_key_is_read_as_the_node_starts() {
    let mut agent = Agent::of(&program(both(), every_tick(chooser())), 1);
    choose(&mut agent, "2.tree.json").expect(&["loop+ any+ c+ c:2+ c:2/a+ c:2/w+"]);
    assert_eq!(agent.instance.next_wake(), Wake::After(0.1));
    choose(&mut agent, "1.tree.json").expect(&["c:2/w= c:2/v+", "", ""]);
    agent.expect(&["c:2/v= c:2/a= c:2= c= any= any+ c+ c:1+ c:1/a+ c:1/a>"]);
    assert_eq!(agent.halt(), "c:1/a~ c:1~ c~ any~ loop~");
}

#[test]
fn a_path_that_is_not_listed_is_refused_and_an_unset_key_fails_the_node() {
    let mut agent = Agent::of(&program(both(), chooser()), 1);
    let refusal = agent.instance.set("brain", "main.tree.json".to_owned()).unwrap_err().to_string();
    assert!(refusal.contains("one of 1.tree.json, ./2.tree.json"), "{refusal}");
    let brain = agent.instance.program().key("brain").unwrap();
    assert_eq!(agent.expect(&["c+ c!"]).reason_of("c"), Some(Reason::Unset(brain)));
}

#[test]
fn a_path_that_comes_through_a_wider_key_fails_the_node_with_a_reason() {
    let outer = leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json", "keys": { "brain": { "$key": "any" } } }));
    let listed = json!({ "brain": { "type": "tree", "values": ["2.tree.json"], "scope": "parameter" } });
    let any = json!({ "any": { "type": "tree", "default": "9.tree.json" } });
    let files = [tree(any, outer), tree(listed, chooser()), tree(json!({}), plain("a:Hold"))];
    let reason = Agent::of(&compile(&files), 1).expect(&["e+ e/c+ e/c! e!"]).reason_of("e/c");
    assert_eq!(reason, Some(Reason::Other("\"9.tree.json\" is not one of the trees that 'brain' lists".into())));
}

#[test]
fn each_candidate_has_its_own_keys_and_one_with_nothing_enabled_succeeds() {
    let given = json!({ "tree": { "$key": "brain" }, "keys": { "n": { "$expr": "x + 4" }, "out": { "$key": "x" } } });
    let parameter = json!({ "type": "int", "scope": "parameter" });
    let inner = |root: Json| tree(json!({ "n": parameter, "out": parameter }), root);
    let first = set("s", "brain", "if(x == 0, '1.tree.json', '2.tree.json')");
    let root = every_tick(branch("q:Sequence", [first, leaf("c:EmbeddedTree", given)]));
    let mut agent =
        Agent::of(&compile(&[choosing(both(), root), inner(set("a", "out", "n * 2")), inner(plain("-a:Hold"))]), 1);
    assert_eq!((agent.skip(1).int("x"), agent.int("c:1/n")), (Some(8), Some(4)));
    agent.expect(&["any+ q+ s+ s= c+ c= q= any="]);
}

#[test]
fn saves_and_reloads_keep_the_running_candidate_whatever_the_key_says() {
    let mut agent = Agent::of(&program(both(), chooser()), 1);
    choose(&mut agent, "2.tree.json").skip(2);
    choose(&mut agent, "1.tree.json").save_and_load().expect(&[""]);
    assert!(agent.reload(&program(json!(["2.tree.json", "1.tree.json"]), chooser())).unwrap().is_exact());
    assert_eq!(agent.running(), ["c", "c:2", "c:2/a", "c:2/v"]);
    agent.reload(&program(json!(["1.tree.json"]), chooser())).unwrap();
    agent.expect(&["c+ c:1+ c:1/a+ c:1/a>"]);
}

#[test]
fn a_reload_that_drops_the_running_candidate_halts_it() {
    let mut agent = Agent::of(&program(both(), chooser()), 1);
    choose(&mut agent, "1.tree.json").skip(1);
    let report = agent.reload(&program(json!(["2.tree.json"]), chooser())).unwrap();
    assert_eq!(agent.world.calls, ["c:1/a tick", "c:1/a halt"]);
    assert!(!report.is_exact());
    assert_eq!(agent.instance.get::<String>("brain"), None);
}

#[test]
fn a_resume_goes_on_in_the_candidate_that_was_running() {
    let mut agent = Agent::of(&program(both(), every_tick(guarded(branch("r:Resume", [chooser()])))), 1);
    choose(&mut agent, "2.tree.json").skip(2).set("x", 1).skip(2);
    choose(&mut agent, "1.tree.json").save_and_load().set("x", 0).skip(1);
    assert_eq!(agent.running()[4..], ["c", "c:2", "c:2/a", "c:2/v"]);
}

#[test]
fn every_candidate_is_checked() {
    let (hold, quick) = (tree(json!({}), plain("a:Hold")), tree(json!({}), plain("a:Do")));
    let with = |values: Json, root: Json| errors(&[choosing(values, root), quick.clone(), hold.clone()]);
    assert_eq!(
        with(json!(["1.tree.json", "gone/for/good.tree.json"]), chooser()),
        ["c: the embedded tree 'gone/for/good.tree.json' is missing"]
    );
    assert_eq!(
        with(json!(["1.tree.json", "main.tree.json"]), chooser()),
        ["c: embedding cycle: main.tree.json -> main.tree.json"]
    );
    assert_eq!(
        with(both(), branch("f:Finally", [plain("b:Hold"), chooser()])),
        ["c: a clean-up must finish at once, but 'Hold' can take time"]
    );
    assert!(with(json!([]), chooser())[0].contains("must list the trees"));
    assert!(with((0..257).map(|_| "1.tree.json").collect(), chooser())[0].contains("limit of 256 trees"));
    assert!(
        with(both(), leaf("c:EmbeddedTree", json!({ "tree": { "$key": "x" } })))[0].contains("holds a whole number")
    );
    assert!(with(both(), set("s", "brain", "'3.tree.json'"))[0].contains("must be one of 1.tree.json"));

    let takes = tree(json!({ "n": { "type": "int", "scope": "parameter" } }), plain("a:Do"));
    let giving =
        |n: Json| choosing(both(), leaf("c:EmbeddedTree", json!({ "tree": { "$key": "brain" }, "keys": { "n": n } })));
    assert_eq!(errors(&[giving(json!(1)), takes.clone(), hold]), ["c: '2.tree.json' has no parameter 'n'"]);
    assert_eq!(
        errors(&[giving(json!({ "$key": "missing" })), takes.clone(), takes]),
        ["c: the key 'missing' is not declared on this tree's blackboard"]
    );
}
