//! Trees with no key, timer or action state, whose leaves do next to nothing. They show the engine's own cost.

mod contenders;
mod world;

use contenders::{Bonsai, ByHand, Treewright};
use world::Workload;

use crate::measure::{compare, measure};

const WORKLOADS: [(&str, Workload); 4] = [
    ("deep-1", Workload::Deep(1)),
    ("deep-32", Workload::Deep(32)),
    ("guard", Workload::Guard),
    ("script", Workload::Script),
];

/// A script's round takes 80 frames.
const PEER_FRAMES: usize = 160;

pub fn ticks() {
    for (name, workload) in WORKLOADS {
        compare(name, &Treewright::load(workload), &ByHand::load(workload));
    }
}

/// bonsai-bt allocates as it runs, and is slower on a heap that earlier work has scattered. So that each workload can
/// have a fresh process, this runs one.
pub fn against_bonsai(name: &str) {
    let workload: Workload = WORKLOADS.iter().find(|(each, _)| *each == name).expect("a workload's name").1;
    let (bonsai, ours) =
        (measure(&Bonsai::load(workload), PEER_FRAMES), measure(&Treewright::load(workload), PEER_FRAMES));
    assert!(ours.bodies == bonsai.bodies, "{name}: the leaves did different work");
    println!("| {name} | {:.1} | {:.1} | {:.1} | {} |", ours.tick, bonsai.tick, bonsai.tick / ours.tick, bonsai.bytes);
}

pub fn names() -> [&'static str; 4] {
    WORKLOADS.map(|(name, _)| name)
}
