//! A delay that frames count down.

use std::time::Duration;

#[derive(Default)]
pub struct Countdown {
    seconds_left: Option<f64>,
}

impl Countdown {
    /// Does nothing if it is running already.
    pub fn start(&mut self, seconds: f64) {
        self.seconds_left.get_or_insert(seconds);
    }

    /// Returns whether it has just run out.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.seconds_left = self.seconds_left.map(|left| left - dt);
        self.seconds_left.take_if(|left| *left <= 0.0).is_some()
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.seconds_left.map(Duration::from_secs_f64)
    }
}
