//! The editor's benchmark. It prints Markdown tables; `benches/frames.rs` runs it and counts its allocations.

mod editing;
mod frames;
mod loading;
mod projects;
mod window;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// The heap in use, which the benchmark's allocator keeps current.
pub static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The most that [`LIVE_BYTES`] has been since this was last set.
pub static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Runs one section by name, or all.
pub fn run(only: Option<&str>) {
    let sections: [(&str, fn()); 6] = [
        ("frames", frames::frames),
        ("editing", editing::editing),
        ("palette", editing::palette),
        ("scaling", loading::scaling),
        ("project", loading::large_project),
        ("idle", frames::idle),
    ];
    if only.is_some_and(|only| sections.iter().all(|(name, _)| *name != only)) {
        eprintln!("The sections are {}.", sections.map(|(name, _)| name).join(", "));
    }
    for (_, section) in sections.into_iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        section();
        println!();
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start: Instant = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn megabytes(counter: &AtomicUsize) -> f64 {
    counter.load(Relaxed) as f64 / 1e6
}

/// The value that `share` of the samples are no more than.
fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted: Vec<f64> = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

fn print_heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}
