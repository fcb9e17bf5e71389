//! Trees such as designers make, with keys, expressions, timers and action state.

mod body;
mod boss;
mod crowd;
mod game;
mod soldier;
mod storage;
mod wingman;

use game::{Escort, Fighter, compile};
use treewright_runtime::KeyHandle;

use crate::measure::compare;

fn soldier() -> Fighter {
    Fighter::new(compile("soldier.tree.json", include_str!("soldier.tree.json")))
}

fn boss() -> Fighter {
    Fighter::new(compile("boss.tree.json", include_str!("boss.tree.json")))
}

pub fn crowds() {
    crowd::run(&boss().program);
}

pub fn ticks() {
    compare("soldier", &soldier(), &soldier::ByHand);
    compare("boss", &boss(), &boss::ByHand);
    let sample = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../trees/ai/wingman.tree.json"));
    let wingman = compile("wingman.tree.json", &sample.expect("the sample project is beside the runtime"));
    compare("wingman", &Escort(wingman, KeyHandle::new("target")), &wingman::ByHand);
}

pub fn storage() {
    storage::run(&soldier());
}
