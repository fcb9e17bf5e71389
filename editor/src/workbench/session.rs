//! One user's state for one project, and the writer of that and of the settings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use treewright_model::Json;
use treewright_project::search::PaletteHistory;
use treewright_project::storage::{Countdown, Job, Waker, write_json};
use treewright_sim::Breakpoints;

use super::live::LiveSettings;
use super::tabs::Tabs;
use super::view::GraphOptions;

const SECONDS_BETWEEN_WRITES: f64 = 2.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Session {
    pub tabs: Tabs,
    #[serde(rename = "memory")]
    pub settings: ProjectSettings,
}

/// A part that cannot be read takes its default, and leaves the others whole.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ProjectSettings {
    #[serde(deserialize_with = "or_default")]
    pub breakpoints: Breakpoints,
    #[serde(deserialize_with = "or_default")]
    pub graph: GraphOptions,
    #[serde(deserialize_with = "or_default")]
    pub palette: PaletteHistory,
    #[serde(flatten, deserialize_with = "or_default")]
    pub live: LiveSettings,
}

fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(T::deserialize(Json::deserialize(deserializer)?).unwrap_or_default())
}

/// Writes the settings and the session in the background, soon after they may have changed.
#[derive(Default)]
pub(super) struct SessionWriter {
    delay: Countdown,
    job: Job<()>,
    /// Each file's last content, so that it is not written again.
    written: BTreeMap<PathBuf, Json>,
}

impl SessionWriter {
    pub fn schedule(&mut self) {
        self.delay.start(SECONDS_BETWEEN_WRITES);
    }

    /// Returns whether a write has just become due.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.delay.advance(dt)
    }

    pub fn time_to_next_write(&self) -> Option<Duration> {
        self.delay.remaining()
    }

    /// Losing these files loses no work, so a failure is only logged.
    pub fn write(&mut self, mut files: Vec<(PathBuf, Json)>) {
        files.retain(|(file, value)| self.written.get(file) != Some(value));
        if files.is_empty() {
            return;
        }
        self.written.extend(files.iter().cloned());
        self.wait();
        self.job = Job::start(Waker::default(), move || {
            for (file, value) in files {
                if let Err(error) = write_json(&file, &value) {
                    log::warn!("Could not write {}: {error}", file.display());
                }
            }
        });
    }

    pub fn wait(&mut self) {
        self.job.wait();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_damaged_part_of_a_session_leaves_the_others_whole() {
        let memory = json!({ "graph": 7, "palette": { "recent": ["Wait"] }, "live port": 4000, "unknown": true });
        let Session { settings, .. } = serde_json::from_value(json!({ "memory": memory })).unwrap();
        assert!(!settings.graph.hide_minimap);
        assert_eq!(settings.palette.recent, ["Wait"]);
        assert_eq!(settings.live.port, 4000);
        assert!(settings.live.pushes_on_save);
    }
}
