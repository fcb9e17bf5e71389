//! One user's settings for all projects.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use treewright_project::storage::{Home, read_json};

use crate::command::{Dock, Pane, Theme};

const SCALES: RangeInclusive<f32> = 0.7..=2.0;
const MAX_RECENT_PROJECTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub scale: f32,
    /// Newest first.
    pub recent_projects: Vec<PathBuf>,
    pub layout: WindowLayout,
}

/// Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowLayout {
    pub window_size: Option<[f32; 2]>,
    pub window_position: Option<[f32; 2]>,
    pub is_maximized: bool,
    pub left_width: f32,
    pub right_width: f32,
    pub bottom_height: f32,
    pub palette_height: f32,
    /// `None` until the designer opens or folds it.
    pub is_palette_open: Option<bool>,
    pub left_pane: Pane,
    pub bottom_pane: Pane,
    pub is_bottom_open: bool,
    /// A tree's graph has the window to itself.
    #[serde(skip)]
    pub hides_panels: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { theme: Theme::Dark, scale: 1.0, recent_projects: Vec::new(), layout: WindowLayout::default() }
    }
}

impl Default for WindowLayout {
    fn default() -> Self {
        Self {
            window_size: None,
            window_position: None,
            is_maximized: false,
            left_width: 320.0,
            right_width: 335.0,
            bottom_height: 235.0,
            palette_height: 320.0,
            is_palette_open: None,
            left_pane: Pane::Outline,
            bottom_pane: Pane::Timeline,
            is_bottom_open: true,
            hides_panels: false,
        }
    }
}

impl WindowLayout {
    pub const DEFAULT_WINDOW_SIZE: [f32; 2] = [1600.0, 900.0];

    pub fn bring_forward(&mut self, pane: Pane) {
        match pane.dock() {
            Dock::Left => self.left_pane = pane,
            Dock::Bottom => (self.bottom_pane, self.is_bottom_open) = (pane, true),
            Dock::Fixed => {}
        }
    }
}

impl Settings {
    pub fn load(home: &Home) -> Self {
        let settings: Self = read_json(&home.settings_file()).unwrap_or_default();
        Self { scale: settings.scale.clamp(*SCALES.start(), *SCALES.end()), ..settings }
    }

    /// Rounds it to tenths.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = ((scale * 10.0).round() / 10.0).clamp(*SCALES.start(), *SCALES.end());
    }

    pub fn add_recent_project(&mut self, root: &Path) {
        self.recent_projects.retain(|recent| recent != root);
        self.recent_projects.insert(0, root.to_owned());
        self.recent_projects.truncate(MAX_RECENT_PROJECTS);
    }
}
