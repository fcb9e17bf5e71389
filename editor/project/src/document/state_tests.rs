//! Transitions, settings and formulas through every edit that moves or replaces a node.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::read_tree;
use treewright_model::{Json, Name, Node, Scope, Transition};

use super::{Direction, Document, Edit, Refusal, Structure, Target};
use crate::fixtures::{MAIN, document, file_text, refactor, state, state_machine};
use crate::refactor::move_files;
use crate::search::{NodeFinder, Query, Symbol, find_uses};

const INNER: &str = "inner.tree.json";
const START: &str = "root(m>c(a>b>a b>c c>a) inner)";

/// The machine and its embedded tree have the same ids.
fn project() -> Document {
    let machine = || state_machine("m", &["c"], [state("a", &["b", "a"]), state("b", &["c"]), state("c", &["a"])]);
    let inner = json!({ "id": "inner", "name": "inner", "type": "EmbeddedTree", "params": { "tree": INNER } });
    let root = json!({ "id": "root", "name": "root", "type": "Sequence", "children": [machine(), inner] });
    document([("main", json!({ "root": root })), ("inner", json!({ "root": machine() }))])
}

/// A tree by its nodes' names, such as `m>b(a>b b)`: the machine and `a` each have a transition to `b`.
fn sketch(document: &Document, file: &str) -> String {
    fn label(node: &Node) -> &str {
        if node.name.is_empty() { &node.type_name } else { &node.name }
    }
    fn branch(node: &Node, siblings: &[std::sync::Arc<Node>]) -> String {
        let mut text = label(node).to_owned();
        for (list, states) in [(node.transitions_out(), siblings), (node.transitions_from_any_state(), &node.children)]
        {
            for id in list.iter().filter_map(Transition::target) {
                text += &format!(">{}", states.iter().find(|state| state.id == id).map_or("?", |state| label(state)));
            }
        }
        let below: Vec<String> = node.children.iter().map(|child| branch(child, &node.children)).collect();
        if below.is_empty() { text } else { format!("{text}({})", below.join(" ")) }
    }
    branch(document.tree(file).unwrap().root.as_ref().unwrap(), &[])
}

fn ids(text: &str) -> Vec<Name> {
    text.split(' ').map(Name::from).collect()
}

fn assert_sound(document: &Document) {
    for file in document.sources().trees.keys() {
        let errors: Vec<_> = check_tree(document.sources(), file).into_iter().filter(|it| it.is_error()).collect();
        assert!(errors.is_empty(), "{errors:?}");
    }
}

/// Commits an edit, and gives what it selects.
fn apply(document: &mut Document, edit: impl FnOnce(Structure) -> Result<Edit, Refusal>) -> Vec<Name> {
    let Edit { transaction, selection, .. } = edit(Structure { document, top: MAIN }).unwrap();
    document.commit(transaction).unwrap();
    assert_sound(document);
    selection
}

fn after(edit: impl FnOnce(Structure) -> Result<Edit, Refusal>) -> String {
    let mut document = project();
    apply(&mut document, edit);
    sketch(&document, MAIN)
}

#[test]
fn a_state_that_leaves_takes_the_transitions_to_it_away_in_one_undo_step() {
    let mut document = project();
    apply(&mut document, |it| it.delete("Delete", &ids("c")));
    assert_eq!(sketch(&document, MAIN), "root(m(a>b>a b) inner)");
    document.undo().unwrap();
    assert_eq!(sketch(&document, MAIN), START);
    assert_eq!(after(|it| it.outdent(&ids("b"))), "root(m>c(a>a c>a) b>? inner)");
    assert_eq!(after(|it| it.shift(&ids("b"), Direction::Earlier)), "root(m>c(b>c a>b>a c>a) inner)");
}

#[test]
fn states_that_move_to_another_file_keep_the_transitions_among_them() {
    let mut document = project();
    apply(&mut document, |it| it.delete("Delete", &ids("inner/c")));
    apply(&mut document, |it| it.move_to(&ids("a b"), &Target::Into("inner/m".into())));
    assert_eq!(sketch(&document, MAIN), "root(m>c(c) inner)");
    let states = &document.tree(INNER).unwrap().root.as_ref().unwrap().children;
    let targets = |at: usize| states[at].transitions_out().iter().filter_map(Transition::target).collect::<Vec<_>>();
    assert_eq!((targets(2), targets(3)), (vec![states[3].id.clone(), states[2].id.clone()], vec![]));
}

#[test]
fn copies_lead_to_each_other() {
    assert_eq!(after(|it| it.duplicate(&ids("m"))), "root(m>c(a>b>a b>c c>a) m>c(a>b>a b>c c>a) inner)");
    let mut document = project();
    let copy = apply(&mut document, |it| it.duplicate(&ids("a"))).remove(0);
    let transitions = document.resolve(MAIN, &copy).unwrap().node.transitions_out();
    assert_eq!(transitions.iter().filter_map(Transition::target).collect::<Vec<_>>(), ["b".into(), copy]);
}

#[test]
fn a_wrapper_takes_the_place_of_a_state_and_gives_it_back() {
    let mut document = project();
    let wrapper = apply(&mut document, |it| it.wrap(&ids("a"), "Resume"));
    assert_eq!(sketch(&document, MAIN), "root(m>c(Resume>b>Resume(a) b>c c>Resume) inner)");
    apply(&mut document, |it| it.change_type(&wrapper, "Inverter"));
    apply(&mut document, |it| it.unwrap(&wrapper));
    assert_eq!(document.tree(MAIN), project().tree(MAIN));
    assert_eq!(after(|it| it.wrap(&ids("b c"), "Sequence")), "root(m>Sequence(a>Sequence>a Sequence>a(b c)) inner)");
}

#[test]
fn a_new_finally_gets_an_empty_clean_up() {
    let wanted = "root(m>c(a>Finally>a Finally>c(b Clean-up) c>a) inner)";
    assert_eq!(after(|it| it.wrap(&ids("b"), "Finally")), wanted);
    let mut document = project();
    let wrapper = apply(&mut document, |it| it.wrap(&ids("b"), "Inverter"));
    apply(&mut document, |it| it.change_type(&wrapper, "Finally"));
    assert_eq!(sketch(&document, MAIN), wanted);
}

#[test]
fn states_keep_their_transitions_in_a_machine_inside_a_machine() {
    let mut document = project();
    let wrapper = apply(&mut document, |it| it.wrap(&ids("b c"), "StateMachine"));
    assert_eq!(sketch(&document, MAIN), "root(m>StateMachine(a>StateMachine>a StateMachine>a(b>c c)) inner)");
    apply(&mut document, |it| it.unwrap(&wrapper));
    assert_eq!(sketch(&document, MAIN), "root(m>b(a>b>a b>a>c c>a) inner)");
}

#[test]
fn extracting_and_inlining_keep_every_transition() {
    let mut document = project();
    let embedding = refactor(&mut document, |copy| copy.extract(MAIN, "a", "a.tree.json")).unwrap();
    assert_eq!([MAIN, "a.tree.json"].map(|file| sketch(&document, file)), [START, "a"]);
    assert_sound(&document);
    refactor(&mut document, |copy| copy.inline(MAIN, &embedding)).unwrap();
    assert_eq!(document.tree(MAIN), project().tree(MAIN));
    refactor(&mut document, |copy| copy.inline(MAIN, "inner")).unwrap();
    assert_eq!(sketch(&document, MAIN), "root(m>c(a>b>a b>c c>a) inner>c(a>b>a b>c c>a))");
    assert_sound(&document);
}

#[test]
fn the_reader_leads_transitions_to_the_states_whose_ids_it_replaces() {
    let machine = |id| state_machine(id, &["b"], [state("a", &["b", "c/d"]), state("b", &[]), state("c/d", &["a"])]);
    let text = file_text(json!({ "root": { "type": "Sequence", "children": [machine("m"), machine("n")] } }));
    let mut document = project();
    let tree = read_tree("", text.as_bytes()).value.unwrap();
    document.commit(super::Transaction::new("").put(MAIN, tree)).unwrap();
    assert_eq!(sketch(&document, MAIN), "Sequence(m>b(a>b>c/d b c/d>a) n>b(a>b>c/d b c/d>a))");
}

/// A Utility whose children use keys in scores, formulas and texts.
fn scored() -> Document {
    let int = json!({ "type": "int", "default": 1 });
    let children = json!([
        { "id": "say", "type": "Alert", "as_child": { "score": "rage" },
          "params": { "lines": [{ "text": { "$text": "{left} s to go" } }] } },
        { "id": "run", "type": "EmbeddedTree", "as_child": { "score": "if(brain == 'inner.tree.json', 2, 0)" },
          "params": { "tree": INNER, "keys": { "pace": { "$expr": "left * 2" }, "line": { "$text": "{left}!" } } } },
        { "id": "fly", "type": "Travel", "as_child": { "score": 1 }, "params": { "speed": { "$expr": "rage + 1" } } } ]);
    let main = json!({ "blackboard": { "rage": int, "left": int, "brain": { "type": "string", "default": "" } },
        "root": { "id": "best", "type": "Utility", "children": children } });
    let inner = json!({
        "blackboard": { "pace": { "type": "float", "scope": "parameter" }, "line": { "type": "string", "scope": "parameter" } },
        "root": { "id": "all", "type": "Sequence", "children": [
            { "id": "go", "type": "FlyTo", "params": { "speed": { "$key": "pace" } } }] } });
    document([("main", main), ("inner", inner)])
}

fn node<'a>(document: &'a Document, address: &str) -> &'a Node {
    document.resolve(MAIN, address).unwrap().node
}

fn users(document: &Document, symbol: Symbol) -> Vec<String> {
    find_uses(document.sources(), &symbol).iter().map(|each| each.node.id.to_string()).collect()
}

#[test]
fn keys_in_scores_formulas_and_texts_are_renamed_found_and_copied() {
    let mut document = scored();
    refactor(&mut document, |copy| copy.rename_key(MAIN, "rage", "anger")).unwrap();
    refactor(&mut document, |copy| copy.rename_key(MAIN, "left", "rest")).unwrap();
    assert_sound(&document);
    let key = |key: &str| Symbol::Key { file: MAIN.into(), key: key.into() };
    assert_eq!([users(&document, key("anger")), users(&document, key("rest"))], [["say", "fly"], ["say", "run"]]);
    let (fragment, _) = Structure { document: &document, top: MAIN }.copy(&ids("say")).unwrap();
    assert_eq!(fragment.blackboard.keys().collect::<Vec<_>>(), ["anger", "rest"]);
    for typed in ["anger alert", "to go"] {
        let found = NodeFinder::default().find(document.sources(), MAIN, &Query::new(typed));
        assert_eq!(found.iter().map(|node| &node.id).collect::<Vec<_>>(), ["say"], "{typed}");
    }
}

#[test]
fn an_extracted_branch_takes_its_text_and_leaves_its_score() {
    let mut document = scored();
    let embedding = refactor(&mut document, |copy| copy.extract(MAIN, "say", "say.tree.json")).unwrap();
    assert_sound(&document);
    assert_eq!(node(&document, &embedding).setting("score"), Some(&json!("rage")));
    assert_eq!(node(&document, &embedding).param("keys"), Some(&json!({ "left": { "$key": "left" } })));
}

#[test]
fn an_inlined_tree_works_out_its_arguments_as_it_starts() {
    let mut document = scored();
    let branch = refactor(&mut document, |copy| copy.inline(MAIN, "run")).unwrap();
    assert_sound(&document);
    let branch = node(&document, &branch);
    let values: Json = branch.children.iter().map(|step| step.param("value").cloned()).collect();
    assert_eq!(values, json!([{ "$text": "{left}!" }, { "$expr": "left * 2" }, null]));
    assert_eq!(branch.as_child, node(&scored(), "run").as_child);
}

#[test]
fn keys_in_a_text_are_aliased_into_an_embedded_tree_and_a_worked_out_argument_stays_inside() {
    let mut document = scored();
    let refusal = Structure { document: &document, top: MAIN }.move_to(&ids("run/go"), &Target::After("say".into()));
    assert!(refusal.err().unwrap().0.contains("'pace' is worked out"));
    apply(&mut document, |it| it.move_to(&ids("say"), &Target::Into("run/all".into())));
    assert_eq!(document.tree(INNER).unwrap().blackboard["left"].scope, Scope::Parameter);
    assert_eq!(node(&document, "run").param("keys").unwrap()["left"], json!({ "$key": "left" }));
}

#[test]
fn a_formula_survives_a_change_of_type() {
    let mut document = scored();
    apply(&mut document, |it| it.change_type(&ids("fly"), "FlyTo"));
    assert_eq!(node(&document, "fly").params, node(&scored(), "fly").params);
}

#[test]
fn a_path_in_a_score_or_formula_is_a_use_and_follows_its_file() {
    let spawn = |path: &str| {
        let choice = format!("if(true, '{path}', 'main.tree.json')");
        json!({ "root": { "id": "s", "type": "Spawn", "params": { "brain": { "$expr": choice } },
            "as_child": { "score": choice, "case": path, "transitions": [{ "to": "s", "if": choice }] } } })
    };
    let [mut before, wanted] =
        [INNER, "new.tree.json"].map(|path| document([("main", spawn(path)), ("inner", json!({}))]));
    assert_eq!(users(&before, Symbol::Tree(MAIN.into())), ["s"]);
    before.commit(move_files(&before, String::new(), &[(INNER.into(), "new.tree.json".into())])).unwrap();
    assert_eq!(before.tree(MAIN), wanted.tree(MAIN));
}

#[test]
fn inlining_keeps_the_warnings_that_the_embedding_allows() {
    let embedding =
        json!({ "id": "e", "type": "EmbeddedTree", "allow": ["repeated", "unused-key"], "params": { "tree": INNER } });
    let inner = json!({ "type": "Idle", "allow": ["repeated"] });
    let mut document = document([("main", json!({ "root": embedding })), ("inner", json!({ "root": inner }))]);
    refactor(&mut document, |copy| copy.inline(MAIN, "e")).unwrap();
    assert_eq!(document.tree(MAIN).unwrap().root.as_ref().unwrap().allow, ["repeated", "unused-key"]);
}

#[test]
fn a_state_that_is_cut_gets_the_transitions_to_it_back_when_it_is_first_pasted_into_its_machine() {
    let mut document = project();
    let structure = Structure { document: &document, top: MAIN };
    let (fragment, origin) = structure.copy(&ids("c")).unwrap();
    assert_eq!(structure.delete("Cut", &ids("c")).unwrap().warnings, ["The 2 transitions to 'c' were removed too."]);
    assert_eq!(structure.outdent(&ids("b")).unwrap().warnings, ["The transition to 'b' was removed too."]);
    apply(&mut document, |it| it.delete("Cut", &ids("c")));
    for expected in ["root(m>c(a>b>a c>a b>c) inner)", "root(m>c(a>b>a c>a c>a b>c) inner)"] {
        apply(&mut document, |it| it.paste("Paste", fragment.clone(), &origin, &Target::Before("b".into())));
        assert_eq!(sketch(&document, MAIN), expected);
    }
}

#[test]
fn a_new_root_allows_the_warnings_about_keys_that_the_old_one_did() {
    let root = json!({ "id": "a", "type": "Idle", "allow": ["unused-key", "unreachable"] });
    let mut document = document([("main", json!({ "root": root, "blackboard": { "spare": { "type": "int" } } }))]);
    apply(&mut document, |it| it.wrap(&ids("a"), "Sequence"));
    assert_eq!(document.tree(MAIN).unwrap().root.as_ref().unwrap().allow, ["unused-key"]);
    assert_eq!(crate::lint::lint_tree(document.sources(), MAIN, None), []);
}

#[test]
fn an_edit_finds_its_node_also_after_the_same_transaction_moved_it() {
    let mut document = project();
    let lift_states = |tree: &mut treewright_model::Tree| {
        let root = std::sync::Arc::make_mut(tree.root.as_mut().unwrap());
        let states = Node { children: root.children[0].children.clone(), ..Node::new("new", "StateMachine") };
        root.children = vec![states.into()];
    };
    let edit = super::Transaction::new("Edit")
        .edit_node(MAIN, "a", |node| node.name += "1")
        .edit_tree(MAIN, lift_states)
        .edit_node(MAIN, "b", |node| node.name += "2");
    document.commit(edit).unwrap();
    assert_eq!(sketch(&document, MAIN), "root(StateMachine(a1>b2>a1 b2>c c>a1))");
}
