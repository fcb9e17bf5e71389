//! Which seconds the timeline shows, and where.

use egui::Rangef;

/// The seconds shown before a run is long enough to need more.
const MIN_SPAN: f64 = 6.0;
const CLOSEST_SPAN: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeRange {
    pub start: f64,
    pub span: f64,
}

impl TimeRange {
    /// Shows all from `first` to `last`. It grows in steps, so that bars hold still while a run plays.
    pub fn fitting(first: f64, last: f64) -> Self {
        let steps: f64 = ((last - first) / MIN_SPAN).max(1.0).log(1.5).ceil();
        Self { start: first, span: MIN_SPAN * 1.5_f64.powf(steps) }
    }

    /// Zooms in by `factor` about the time `anchor`. `None` once all of `whole` is in view.
    pub fn zoomed(self, factor: f64, anchor: f64, whole: Self) -> Option<Self> {
        let span: f64 = (self.span / factor).max(CLOSEST_SPAN);
        let start: f64 = anchor - (anchor - self.start) * span / self.span;
        (span < whole.span).then(|| Self { start, span }.within(whole))
    }

    pub fn within(self, whole: Self) -> Self {
        Self { start: self.start.min(whole.start + whole.span - self.span).max(whole.start), ..self }
    }

    /// Scrolls by a page if `seconds` is out of view.
    pub fn showing(self, seconds: f64) -> Self {
        let is_in_view = (self.start..=self.start + self.span).contains(&seconds);
        if is_in_view { self } else { Self { start: seconds - self.span * 0.1, ..self } }
    }
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub window: TimeRange,
    pub pixels: Rangef,
}

impl Axis {
    pub fn x(&self, seconds: f64) -> f32 {
        self.pixels.min + ((seconds - self.window.start) / self.window.span * f64::from(self.pixels.span())) as f32
    }

    pub fn seconds(&self, x: f32) -> f64 {
        self.window.start + f64::from((x - self.pixels.min) / self.pixels.span().max(1.0)) * self.window.span
    }

    /// Round times about 80 points apart, with their labels.
    pub fn marks(&self) -> impl Iterator<Item = (f32, String)> {
        const STEPS: [f64; 16] =
            [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
        let least: f64 = self.window.span * 64.0 / f64::from(self.pixels.span().max(64.0));
        let step: f64 = STEPS.into_iter().find(|step| *step >= least).unwrap_or((least / 3600.0).ceil() * 3600.0);
        let times = (0..100).map(move |count| ((self.window.start / step).ceil() + f64::from(count)) * step);
        times.take_while(|seconds| *seconds <= self.window.start + self.window.span).map(move |seconds| {
            let label: String = match step >= 60.0 {
                true => format!("{} min", (seconds / 60.0).round()),
                false => format!("{} s", (seconds * 100.0).round() / 100.0),
            };
            (self.x(seconds), label)
        })
    }
}
