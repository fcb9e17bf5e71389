//! The soldier in plain Rust, which the bindings' benchmarks compare themselves with. It needs no other dependency.
//!
//! Prints the nanoseconds for one agent in one frame, and a checksum of the leaves' work.

#![allow(dead_code, reason = "the runtime's benchmark has other workloads too")]

#[path = "../../../benches/peers/field/body.rs"]
mod body;
#[path = "../../../benches/peers/field/game.rs"]
mod game;
#[path = "../../../benches/peers/measure.rs"]
mod measure;

fn main() {
    let program = game::compile("soldier.tree.json", include_str!("../../../benches/peers/field/soldier.tree.json"));
    let figures = measure::measure(&game::Fighter::new(program), measure::FRAMES);
    let checksum: u64 = figures.bodies.iter().fold(0, |sum, body| sum.wrapping_add(body.work ^ body.here[0].to_bits()));
    println!("{:.1} {checksum}", figures.tick);
}
