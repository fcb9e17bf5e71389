//! A panic in the game's code reaches the game, and leaves the instance in good order.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use treewright_runtime::{Action, Context, Entity, Input, Observer, Param, Status, TraceEvent};

use crate::harness::{Agent, Scripted, branch, compile, library, node, registry, scripted, tree};

/// `old` runs, and the next tick replaces it with `new`. Each panics in the hook that it is given.
fn about_to_switch(old: &str, new: &str) -> Agent {
    let mut registry = registry();
    let mut declared = registry.node("Risky");
    let script: Input<String> = declared.input(Param::new("script"));
    let hook = move |cx: &mut Context<'_, '_, Scripted>, name: &str| {
        cx.world.calls.push(format!("{} {name}", if cx.node().0 == 2 { "new" } else { "old" }));
        assert_ne!(cx.get(script).unwrap(), name);
    };
    let risky = Action::<Scripted, u8>::with_state(move |cx, _| {
        hook(cx, "tick");
        Ok(Status::Running)
    });
    let risky = risky.begin(move |cx, _| {
        hook(cx, "begin");
        Ok(())
    });
    declared.action(risky.halt(move |cx, _| hook(cx, "halt")).end(move |cx, _| hook(cx, "end")));
    let guard = node("g:Guard", json!({ "condition": "is_set(alarm)" }), [scripted("new:Risky", new)]);
    let root = branch("r:Priority", [guard, scripted("old:Risky", old)]);
    let program = library(&[tree(json!({ "alarm": "bool" }), root)]).compile(&registry, "main.tree.json").unwrap();
    let mut agent = Agent::of(&program, 1);
    agent.tick();
    agent.world.calls.clear();
    agent.instance.set("alarm", true).unwrap();
    agent
}

fn calls_after_panic(mut agent: Agent, step: impl FnOnce(&mut Agent)) -> String {
    assert!(catch_unwind(AssertUnwindSafe(|| step(&mut agent))).is_err());
    agent.instance.halt(&mut agent.world, Entity(0));
    agent.world.calls.join(", ")
}

#[test]
fn each_action_ends_once_whichever_hook_panics() {
    let switched = "old halt, old end, new begin, new tick, new halt, new end";
    let cases = [
        ("halt", "", switched),
        ("end", "", switched),
        ("", "begin", "old halt, old end, new begin, new end, old begin, old tick, old halt, old end"),
        ("", "tick", "old halt, old end, new begin, new tick, new end, old begin, old tick, old halt, old end"),
    ];
    for (old, new, calls) in cases {
        assert_eq!(calls_after_panic(about_to_switch(old, new), |agent| _ = agent.tick()), calls);
        assert_eq!(calls_after_panic(about_to_switch(old, new), |agent| _ = agent.tick_unobserved()), calls);
    }
}

#[test]
fn a_halt_restart_or_reload_completes_although_a_hook_panics() {
    let stops: [fn(&mut Agent); 3] = [
        |agent| agent.instance.halt(&mut agent.world, Entity(0)),
        |agent| agent.instance.restart(&mut agent.world, Entity(0)),
        |agent| _ = agent.reload(&compile(&[tree(json!({}), branch("i:Idle", []))])),
    ];
    for stop in stops {
        assert_eq!(calls_after_panic(about_to_switch("halt", ""), stop), "old halt, old end");
    }
}

#[test]
fn a_tick_completes_although_its_observer_panics() {
    struct Fragile;
    impl Observer for Fragile {
        fn record(&mut self, event: TraceEvent) {
            assert!(!matches!(event, TraceEvent::Begin { .. }));
        }
    }

    let tick = |agent: &mut Agent| _ = agent.instance.tick_observed(&mut agent.world, Entity(0), 0.1, &mut Fragile);
    let calls = calls_after_panic(about_to_switch("", ""), tick);
    assert_eq!(calls, "old halt, old end, new begin, new tick, new halt, new end");
}

#[test]
fn a_state_that_cannot_be_made_fails_its_node_and_ends_the_one_before_once() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Unmakeable(u8);
    impl Default for Unmakeable {
        fn default() -> Self {
            panic!("no route table is loaded")
        }
    }

    let mut registry = registry();
    registry.node("Route").action(Action::<Scripted, Unmakeable>::with_state(|_, _| Ok(Status::Running)));
    let walk = Action::<Scripted>::new(|cx| Ok(if cx.seconds() < 2.0 { Status::Running } else { Status::Success }));
    registry.node("Walk").action(walk.end(|cx, ()| cx.world.calls.push("end".to_owned())));
    let root = branch("s:Sequence", [branch("walk:Walk", []), branch("route:Route", [])]);
    let program = library(&[tree(json!({}), root)]).compile(&registry, "main.tree.json").unwrap();
    let Agent { mut instance, mut world, .. } = Agent::of(&program, 1);
    instance.tick(&mut world, Entity(0), 1.0);
    assert!(catch_unwind(AssertUnwindSafe(|| instance.tick(&mut world, Entity(0), 1.0))).is_err());
    assert_eq!(instance.status(), Status::Failure);
    instance.halt(&mut world, Entity(0));
    assert_eq!(world.calls, ["end"]);
}
