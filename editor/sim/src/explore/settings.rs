//! How much to explore.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExploreSettings {
    pub runs: u32,
    pub seed: u64,
    /// How long each run may last.
    pub seconds: f64,
}

impl Default for ExploreSettings {
    fn default() -> Self {
        Self { runs: 2000, seed: 1, seconds: 300.0 }
    }
}
