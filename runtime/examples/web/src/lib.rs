//! A very small game for the web, by which the runtime's size is measured. These are its exports.
//!
//! Bytes pass both ways through one buffer. A function that fails gives false, and leaves the reason there.

#![allow(unsafe_code, reason = "exports keep their names, and nothing else in the module has those")]

mod race;

use std::cell::RefCell;
use std::error::Error;

use race::Race;
use treewright_runtime::Status;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static RACE: RefCell<Option<Race>> = const { RefCell::new(None) };
}

fn report(result: Result<(), Box<dyn Error>>) -> bool {
    result.map_err(|error| BUFFER.set(error.to_string().into_bytes())).is_ok()
}

fn with_race(work: impl FnOnce(&mut Race) -> Result<(), Box<dyn Error>>) -> bool {
    report(RACE.with_borrow_mut(|race| work(race.as_mut().ok_or("no tree is loaded")?)))
}

/// Makes the buffer `size` bytes long, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(size: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(size, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_size() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Starts a race with the tree in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> bool {
    report(Race::new(&BUFFER.take()).map(|race| RACE.set(Some(race))))
}

#[unsafe(no_mangle)]
pub extern "C" fn set_grip(grip: f64) -> bool {
    with_race(|race| Ok(race.driver.set("grip", grip)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn drop_flag() -> bool {
    with_race(|race| Ok(race.driver.post("flag", None)?))
}

/// Whether the race goes on.
#[unsafe(no_mangle)]
pub extern "C" fn tick(dt: f64) -> bool {
    RACE.with_borrow_mut(|race| race.as_mut().is_some_and(|race| race.tick(dt) == Status::Running))
}

#[unsafe(no_mangle)]
pub extern "C" fn position() -> f64 {
    RACE.with_borrow(|race| race.as_ref().map_or(0.0, |race| race.position))
}

/// Leaves a saved game in the buffer.
#[cfg(feature = "saves")]
#[unsafe(no_mangle)]
pub extern "C" fn save() -> bool {
    with_race(|race| race.save().map(|bytes| BUFFER.set(bytes)))
}

#[cfg(feature = "saves")]
#[unsafe(no_mangle)]
pub extern "C" fn restore() -> bool {
    with_race(|race| race.restore(&BUFFER.take()))
}
