//! The hooks of a game's decorators and composites nest around those of their children.

use serde_json::json;
use treewright_runtime::{Action, Context, Entity, Failure, Game, Instance, Library, Registry, Status, TraceEvent};

use crate::harness::{branch, node, tree};

struct Logging;

impl Game for Logging {
    type World<'w> = Vec<String>;
}

type Tick = fn(&mut Context<'_, '_, Logging>, &mut u32) -> Result<Status, Failure>;

/// Gives its child two ticks, then fails.
const BRIEFLY: Tick = |cx, ticks| {
    *ticks += 1;
    Ok(if *ticks > 2 { Status::Failure } else { cx.tick_child(0) })
};

fn logged(name: &'static str, tick: Tick) -> Action<Logging, u32> {
    let action = Action::<Logging, u32>::with_state(tick).begin(move |cx, _| {
        cx.world.push(format!("{name}.begin"));
        Ok(())
    });
    action.end(move |cx, _| {
        assert_eq!(cx.tick_child(0), Status::Failure, "an end hook runs no child");
        cx.world.push(format!("{name}.end"));
    })
}

/// The hooks that run when `wrapper`, around `New`, outranks `Old` from the second tick on.
fn hooks_under(wrapper: &str, ticks: usize) -> String {
    let mut registry = Registry::<Logging>::new();
    for name in ["Old", "New"] {
        registry.node(name).action(logged(name, |_, _| Ok(Status::Running)));
    }
    registry.node("Hold").decorator(logged("Hold", BRIEFLY));
    registry.node("Many").composite(logged("Many", BRIEFLY));
    registry.node("Shut").decorator(Action::new(|_| Ok(Status::Failure)));
    registry.node("Picky").decorator(logged("Picky", BRIEFLY).prepare(|_, _| Ok(Status::Failure)));
    let urgent =
        node("g:Guard", json!({ "condition": "go" }), [branch(&format!("w:{wrapper}"), [branch("n:New", [])])]);
    let root = branch("p:Priority", [urgent, branch("o:Old", [])]);
    let file = tree(json!({ "go": { "type": "bool", "default": false } }), root).to_string();
    let program = Library::from_files([("t.tree.json", file)]).compile(&registry, "t.tree.json").unwrap();
    let [plain, observed] = [false, true].map(|observed| {
        let (mut instance, mut log) = (Instance::new(&program, 1), Vec::new());
        for _ in 0..ticks {
            if observed {
                instance.tick_observed(&mut log, Entity(0), 0.1, &mut Vec::<TraceEvent>::new());
            } else {
                instance.tick(&mut log, Entity(0), 0.1);
            }
            instance.set("go", true).unwrap();
        }
        log.join(" ")
    });
    assert_eq!(plain, observed);
    plain
}

#[test]
fn the_old_action_ends_before_a_wrapper_begins_and_its_child_ends_before_it_does() {
    for wrapper in ["Hold", "Many"] {
        let expected = format!("Old.begin Old.end {wrapper}.begin New.begin New.end {wrapper}.end Old.begin");
        assert_eq!(hooks_under(wrapper, 4), expected);
    }
}

#[test]
fn a_wrapper_that_has_no_begin_or_that_prepare_settles_disturbs_nothing() {
    assert_eq!(hooks_under("Shut", 4), "Old.begin");
    assert_eq!(hooks_under("Picky", 4), "Old.begin");
}

#[test]
fn a_limit_that_a_displaced_clean_up_resets_has_all_its_starts_left() {
    let mut registry = Registry::<Logging>::new();
    registry.node("Hold").decorator(logged("Hold", BRIEFLY));
    let options = json!({ "counting": "starts", "tag": "t" });
    let limit = node("l:Limit", options, [branch("h:Hold", [branch("no:Fail", [])])]);
    let tidy = branch("f:Finally", [branch("i:Idle", []), node("r:Reset", json!({ "tag": "t" }), [])]);
    let file = tree(json!({}), branch("p:Priority", [limit, tidy])).to_string();
    let program = Library::from_files([("t.tree.json", file)]).compile(&registry, "t.tree.json").unwrap();
    let (mut instance, mut log) = (Instance::new(&program, 1), Vec::new());
    for _ in 0..3 {
        instance.tick(&mut log, Entity(0), 0.1);
    }
    assert_eq!(log, ["Hold.begin", "Hold.end"].repeat(3));
}
