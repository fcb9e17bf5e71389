//! Short messages that show for a few seconds.

use std::time::Duration;

use treewright_project::storage::Countdown;

const MAX_NOTICES: usize = 3;

pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    life: Countdown,
}

#[derive(Default)]
pub(super) struct Notices(Vec<Notice>);

impl Notices {
    /// Oldest first.
    pub fn all(&self) -> &[Notice] {
        &self.0
    }

    pub fn notify(&mut self, text: String) {
        self.add(Notice { text, is_warning: false, life: Countdown::default() });
    }

    pub fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.add(Notice { text, is_warning: true, life: Countdown::default() });
    }

    fn add(&mut self, mut notice: Notice) {
        const LETTERS_READ_A_SECOND: f64 = 15.0;
        notice.life.start(if notice.is_warning { 4.0 } else { 2.0 } + notice.text.len() as f64 / LETTERS_READ_A_SECOND);
        self.0.retain(|shown| shown.text != notice.text);
        self.0.push(notice);
        if self.0.len() > MAX_NOTICES {
            self.0.remove(0);
        }
    }

    pub fn dismiss(&mut self, position: usize) {
        if position < self.0.len() {
            self.0.remove(position);
        }
    }

    /// Returns how soon it must run again.
    pub fn update(&mut self, dt: f64) -> Option<Duration> {
        // After an idle spell `dt` is long, and would expire a notice made in this very frame.
        const MAX_STEP: Duration = Duration::from_secs(1);
        self.0.retain_mut(|notice| !notice.life.advance(dt.min(MAX_STEP.as_secs_f64())));
        self.0.iter().filter_map(|notice| notice.life.remaining()).min().map(|left| left.min(MAX_STEP))
    }
}
