//! Treewright against hand-written code and bonsai-bt. An argument picks one of the sections.

mod bare;
mod field;
mod measure;

use std::process::Command;

use measure::{AGENTS, FRAMES, RUNS};

const SECTIONS: [(&str, fn()); 5] = [
    ("field", || ticks(field::ticks)),
    ("bare", || ticks(bare::ticks)),
    ("bonsai", bonsai),
    ("storage", field::storage),
    ("crowd", field::crowds),
];

fn ticks(rows: fn()) {
    println!("\n{AGENTS} agents, {FRAMES} frames, one thread, best of {RUNS}. Nanoseconds and bytes for one agent.\n");
    println!("| workload | Treewright | by hand | ratio | bytes | allocations in all ticks | spawn |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    rows();
}

fn bonsai() {
    println!("\n| workload | Treewright | bonsai-bt | ratio | bonsai-bt's bytes |\n| --- | --- | --- | --- | --- |");
    for name in bare::names() {
        let this_program = std::env::current_exe().expect("the benchmark's path");
        assert!(Command::new(this_program).args(["bonsai", name]).status().is_ok_and(|status| status.success()));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let [_, workload] = arguments.as_slice() {
        return bare::against_bonsai(workload);
    }
    for (name, run) in SECTIONS {
        if arguments.first().is_none_or(|wanted| wanted == name) {
            run();
        }
    }
}
