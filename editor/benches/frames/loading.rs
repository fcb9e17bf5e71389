//! How opening, checking and saving grow with a tree, and how the window fares while a large project opens.

use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use treewright_model::check::check_tree;

use super::editing::rename;
use super::heap::{LIVE_BYTES, PEAK_BYTES, megabytes};
use super::measure::{milliseconds, percentile, print_heading};
use super::projects::{TREE, project};
use super::window::{FRAME_SECONDS, Window};
use treewright::headless::{Command, FileCommand};

const ROUNDS: usize = 7;

/// Milliseconds, and the megabytes by which the heap peaked above where it began.
type Cost = [f64; 2];

fn cost_of(work: impl FnOnce()) -> Cost {
    PEAK_BYTES.store(LIVE_BYTES.load(Relaxed), Relaxed);
    let before: f64 = megabytes(&LIVE_BYTES);
    [milliseconds(work), megabytes(&PEAK_BYTES) - before]
}

fn open_check_save(nodes: usize) -> [Cost; 3] {
    let folder: TempDir = project(1, nodes, 300);
    let mut window = Window::new();
    let open: Cost = cost_of(|| {
        window.apply(Command::OpenPath(folder.path().join(TREE)));
        window.editor.finish_loading();
        window.frame();
    });
    let check: Cost = cost_of(|| drop(black_box(check_tree(window.editor.document().sources(), TREE))));
    window.apply(rename(0));
    window.settle();
    let save: Cost = cost_of(|| {
        window.apply(FileCommand::Save);
        window.editor.finish_loading();
    });
    assert!(!window.editor.document().is_unsaved(TREE));
    [open, check, save]
}

pub fn scaling() {
    println!("The best of {ROUNDS} rounds, and the peak of the heap above its start\n");
    print_heading(&["step", "10,000 nodes", "100,000 nodes", "time grows", "memory grows"]);
    let rounds: Vec<[[Cost; 3]; 2]> = (0..ROUNDS).map(|_| [10_000, 100_000].map(open_check_save)).collect();
    for (step, name) in ["open, check and draw", "check", "save"].into_iter().enumerate() {
        let [small, large]: [Cost; 2] = [0, 1].map(|size| {
            [0, 1].map(|part| rounds.iter().map(|round| round[size][step][part]).fold(f64::INFINITY, f64::min))
        });
        let cell = |[time, memory]: Cost| format!("{time:.1} ms, {memory:.1} MB");
        println!(
            "| {name} | {} | {} | {:.1} x | {:.1} x |",
            cell(small),
            cell(large),
            large[0] / small[0],
            large[1] / small[1]
        );
    }
}

pub fn large_project() {
    let folder: TempDir = project(1000, 100, 300);
    let mut window = Window::new();
    let start = Instant::now();
    let mut frames: Vec<f64> = vec![milliseconds(|| window.apply(Command::OpenPath(folder.path().join(TREE))))];
    while window.editor.is_loading_or_checking() {
        let frame: f64 = window.frame();
        frames.push(frame);
        std::thread::sleep(Duration::from_secs_f64((FRAME_SECONDS - frame / 1e3).max(0.0)));
    }
    let total: u128 = start.elapsed().as_millis();
    assert_eq!(window.editor.document().sources().trees.len(), 1000);
    let longest: f64 = percentile(&frames, 1.0);
    println!(
        "1,000 trees of 100 nodes are open and checked after {total} ms; the longest frame meanwhile took {longest:.1} ms."
    );
}
