//! Plays the mission with the scripted pilot and no window.

use std::thread;
use std::time::{Duration, Instant};

use treewright_runtime::Status;

use crate::host::Host;
use crate::world::STEP;

/// A mission that takes longer is stuck.
const MAX_SECONDS: f64 = 900.0;

/// Runs flat out, or in real time if there is a link for an editor to attach to. Says whether the mission was won.
pub fn play(mut host: Host) -> bool {
    while host.mission.status() == Status::Running && host.mission.script().seconds() < MAX_SECONDS {
        let began = Instant::now();
        if host.sync() {
            host.step(&host.autopilot());
        }
        host.notices.drain(..).for_each(|notice| println!("{notice}"));
        if host.link.is_some() {
            thread::sleep(Duration::from_secs_f64(STEP).saturating_sub(began.elapsed()));
        }
    }
    let result: &str = match host.mission.status() {
        Status::Success => "won",
        Status::Failure => "lost",
        Status::Running => "still not over",
    };
    let count = |key: &str| host.mission.script().get::<i64>(key).unwrap_or(0);
    let (seconds, safe, lost): (f64, i64, i64) = (host.mission.script().seconds(), count("safe"), count("lost"));
    let outcome = host.mission.script().outcome().map(|name| format!(" Outcome: {name}.")).unwrap_or_default();
    println!("Mission {result} after {seconds:.1} s. Freighters: {safe} safe, {lost} lost.{outcome}");
    host.mission.status() == Status::Success
}
