//! What one user finds as they left it: settings for all projects, and tabs and the like for each.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use treewright_model::Json;
use treewright_project::storage::{Home, Job, read_json, write_json};

use super::tabs::Tabs;
use super::window::SCALES;
use super::{Countdown, Workbench};
use crate::command::{Pane, Theme};

const SECONDS_BETWEEN_WRITES: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub scale: f32,
    /// Newest first.
    pub recent_projects: Vec<PathBuf>,
    pub layout: Layout,
}

/// Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub window_size: Option<[f32; 2]>,
    pub window_position: Option<[f32; 2]>,
    pub is_maximized: bool,
    pub left_width: f32,
    pub right_width: f32,
    pub bottom_height: f32,
    pub palette_height: f32,
    pub left_pane: Pane,
    pub bottom_pane: Pane,
    pub is_bottom_open: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { theme: Theme::Dark, scale: 1.0, recent_projects: Vec::new(), layout: Layout::default() }
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            window_size: None,
            window_position: None,
            is_maximized: false,
            left_width: 320.0,
            right_width: 335.0,
            bottom_height: 235.0,
            palette_height: 320.0,
            left_pane: Pane::Outline,
            bottom_pane: Pane::Timeline,
            is_bottom_open: true,
        }
    }
}

impl Layout {
    pub const USUAL_WINDOW: [f32; 2] = [1600.0, 900.0];
}

impl Settings {
    pub fn load(home: &Home) -> Self {
        let settings: Self = read_json(&home.settings_file()).unwrap_or_default();
        Self { scale: settings.scale.clamp(*SCALES.start(), *SCALES.end()), ..settings }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Session {
    pub tabs: Tabs,
    pub memory: BTreeMap<String, Json>,
}

/// Writes the settings and the session soon after they may have changed.
#[derive(Default)]
pub(super) struct SessionWriter {
    delay: Countdown,
    job: Job<()>,
    /// Each file's last content, so that it is not written again.
    written: BTreeMap<PathBuf, Json>,
}

impl SessionWriter {
    pub fn touch(&mut self) {
        self.delay.start(SECONDS_BETWEEN_WRITES);
    }
}

impl Workbench {
    /// What [`Self::remember`] last stored for this user and project.
    pub fn recall<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        self.project.memory.get(key).and_then(|stored| T::deserialize(stored).ok()).unwrap_or_default()
    }

    pub fn remember<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) {
        self.project.memory.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self.session.touch();
    }

    pub fn set_layout(&mut self, layout: Layout) {
        if self.settings.layout != layout {
            self.settings.layout = layout;
            self.session.touch();
        }
    }

    fn session_file(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.session_file(self.root().filter(|_| !self.is_loading())?))
    }

    pub(super) fn read_session(&self) -> Session {
        self.session_file().and_then(|file| read_json(&file)).unwrap_or_default()
    }

    pub(super) fn update_session(&mut self, dt: f64) -> Option<Duration> {
        if self.session.delay.advance(dt) {
            self.write_session();
        }
        self.session.delay.remaining()
    }

    /// Losing these files loses no work, so a failure to write them is not reported.
    pub(super) fn write_session(&mut self) {
        let Some(home) = &self.home else { return };
        let session: Session = Session { tabs: self.project.tabs.clone(), memory: self.project.memory.clone() };
        let settings = (Some(home.settings_file()), serde_json::to_value(&self.settings));
        let files: Vec<(PathBuf, Json)> = [settings, (self.session_file(), serde_json::to_value(session))]
            .into_iter()
            .filter_map(|(file, value)| file.zip(value.ok()))
            .filter(|(file, value)| self.session.written.get(file) != Some(value))
            .collect();
        if !files.is_empty() {
            self.session.written.extend(files.iter().cloned());
            self.session.job.wait();
            let write = move || files.iter().for_each(|(file, value)| drop(write_json(file, value)));
            self.session.job = Job::start(super::Waker::default(), write);
        }
    }

    /// Writes what is pending, as the window closes.
    pub fn close(&mut self) {
        self.write_session();
        self.session.job.wait();
        self.flush_journal();
    }
}
