//! A game for the generator's trees whose leaves answer at random, and have the hooks that the scripted game lacks.

use serde_json::Value as Json;
use treewright_runtime::{Action, Context, Game, Param, Program, Registry, Status};

use crate::harness::library;

pub struct Dice;

/// Each call's agent, node and hook.
pub type Calls = Vec<(u64, u32, &'static str)>;

impl Game for Dice {
    type World<'w> = Calls;
}

/// Notes the call, and gives true with this probability. It panics with the other.
fn roll(cx: &mut Context<'_, '_, Dice>, hook: &'static str, probability: f64, panics: f64) -> bool {
    cx.world.push((cx.agent.0, cx.node().0, hook));
    if cx.random() < panics {
        std::panic::resume_unwind(Box::new(hook));
    }
    cx.random() < probability
}

/// `panics` is the share of calls that do.
pub fn compile(files: &[Json], panics: f64) -> Program<Dice> {
    let mut registry = Registry::<Dice>::new();
    let turn = move |cx: &mut Context<'_, '_, Dice>| match roll(cx, "tick", 0.6, panics) {
        true => Status::Running,
        false => (cx.random() < 0.8).into(),
    };
    for name in ["Test", "Do", "Cut", "Act", "Hold"] {
        let mut node = if name == "Cut" { registry.node(name).takes_over() } else { registry.node(name) };
        node.input(Param::<Option<String>>::new("script"));
        match name {
            "Test" => node.condition(move |cx| Ok(roll(cx, "test", 0.5, panics))),
            "Act" => {
                node.action(Action::new(move |cx| Ok(turn(cx))).halt(move |cx, ()| _ = roll(cx, "halt", 0.0, panics)))
            }
            "Hold" => {
                let counted = Action::with_state(move |cx, ticks: &mut u32| {
                    *ticks += 1;
                    Ok(if *ticks == 4 { Status::Success } else { turn(cx) })
                });
                node.action(
                    counted
                        .end(move |cx, ticks| _ = roll(cx, ["end", "late end"][usize::from(*ticks > 1)], 0.0, panics)),
                );
            }
            _ => node.command(move |cx| if roll(cx, "do", 0.9, panics) { Ok(()) } else { Err("unlucky".into()) }),
        }
    }
    library(files).compile(&registry, "main.tree.json").unwrap()
}
