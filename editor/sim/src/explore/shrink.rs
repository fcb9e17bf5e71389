//! Removes from a random scenario whatever its finding does not need.

use treewright_project::scenario::{Outcome, ScenarioFile, StubDuration, Stubs};

/// `shows` says whether a candidate still has the finding; `scenario` does.
pub fn shrink(scenario: ScenarioFile, shows: impl Fn(&ScenarioFile) -> bool) -> ScenarioFile {
    let mut shrinker = Shrinker { best: scenario, shows, attempts_left: MAX_ATTEMPTS };
    for _ in 0..2 {
        shrinker.drop_ranges(|it| it.timeline.len(), |it, range| _ = it.timeline.drain(range));
        shrinker.drop_ranges(|it| it.stubs.len(), |it, range| it.stubs = without(&it.stubs, range));
        shrinker.drop_ranges(
            |it| it.blackboard.iter().len(),
            |it, range| {
                let kept = it.blackboard.iter().enumerate().filter(|(at, _)| !range.contains(at));
                it.blackboard = kept.map(|(_, (key, value))| (key.clone(), value.clone())).collect();
            },
        );
    }
    for name in shrinker.best.stubs.keys().cloned().collect::<Vec<_>>() {
        while shrinker.best.stubs[&name].len() > 1 && shrinker.attempt(|it| _ = it.stubs.get_mut(&name).map(Vec::pop)) {
        }
        shrinker.attempt(|it| it.stubs.get_mut(&name).into_iter().flatten().for_each(simplify));
    }
    shrinker.attempt(|it| it.seed = None);
    shrinker.best
}

/// Each attempt is a whole run, so the result for a huge tree may not be minimal.
const MAX_ATTEMPTS: u32 = 600;

struct Shrinker<F> {
    best: ScenarioFile,
    shows: F,
    attempts_left: u32,
}

impl<F: Fn(&ScenarioFile) -> bool> Shrinker<F> {
    fn attempt(&mut self, change: impl FnOnce(&mut ScenarioFile)) -> bool {
        let Some(left) = self.attempts_left.checked_sub(1) else { return false };
        self.attempts_left = left;
        let mut candidate: ScenarioFile = self.best.clone();
        change(&mut candidate);
        let keeps: bool = (self.shows)(&candidate);
        if keeps {
            self.best = candidate;
        }
        keeps
    }

    /// Tries to drop all of a list, then its halves, and so on down to single items, from the back.
    fn drop_ranges(&mut self, len: fn(&ScenarioFile) -> usize, drop: fn(&mut ScenarioFile, std::ops::Range<usize>)) {
        let mut size: usize = len(&self.best).next_power_of_two();
        while size > 0 {
            let mut end: usize = len(&self.best);
            while end > 0 {
                let start: usize = end.saturating_sub(size);
                self.attempt(|candidate| drop(candidate, start..end));
                end = start;
            }
            size /= 2;
        }
    }
}

fn without(stubs: &Stubs, range: std::ops::Range<usize>) -> Stubs {
    let kept = stubs.iter().enumerate().filter(|(at, _)| !range.contains(at));
    kept.map(|(_, (name, outcomes))| (name.clone(), outcomes.clone())).collect()
}

/// Drops the outputs, and makes a time in seconds 1 s.
fn simplify(outcome: &mut Outcome) {
    let duration: StubDuration = if matches!(outcome.duration, StubDuration::Seconds(_)) {
        StubDuration::Seconds(1.0)
    } else {
        outcome.duration
    };
    *outcome = Outcome::new(outcome.result, duration);
}
