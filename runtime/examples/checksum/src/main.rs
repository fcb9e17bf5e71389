//! Plays the sample trees for a long time from one seed, and prints a checksum of all that they did.
//!
//! Lockstep games and replays need it to be the same on every platform, and `.ci/platforms` holds it to that.

mod game;
mod run;

const SEED: u64 = 1;
const FRAMES: u32 = 20_000;

/// What the WebAssembly build exports.
#[allow(unsafe_code)]
// SAFETY: nothing else in the program has this name.
#[unsafe(no_mangle)]
pub extern "C" fn checksum() -> u64 {
    run::play(SEED, FRAMES, &mut |_, _| {}).expect("the sample trees run")
}

fn main() {
    println!("{:016x}", checksum());
}
