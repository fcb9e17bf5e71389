//! What the mission shows the player: the camera, alerts and objectives.

use serde::{Deserialize, Serialize};
use treewright_runtime::{Color, Entity};

use super::{PLAYER, STEP, Space, Vector, vector};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub camera: Camera,
    pub controls_locked: bool,
    /// One for each `MultiAlert` that is running.
    pub alerts: Vec<Alert>,
    pub objectives: Vec<Objective>,
    last_ticket: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub centre: Vector,
    pub zoom: f64,
    pub follows: Option<Entity>,
    pub shake: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: vector(900.0, -100.0), zoom: 0.7, follows: None, shake: 0.0 }
    }
}

impl Camera {
    pub fn on_player(space: &Space) -> Self {
        let centre: Vector = space.ship(PLAYER).map_or(Vector::ZERO, |ship| ship.position);
        Self { centre, zoom: 1.0, follows: Some(PLAYER), shake: 0.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    /// The id by which its node removes it.
    pub ticket: u64,
    pub corner: Corner,
    pub speaker: Option<Entity>,
    pub line: Line,
    /// Its text in any language.
    #[serde(default)]
    pub wording: Option<treewright_runtime::Line>,
}

/// One thing that somebody says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    pub portrait: Option<String>,
    pub sound: Option<String>,
    #[serde(default)]
    pub speaker: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Corner {
    TopLeft,
    TopRight,
    Bottom,
}

impl Corner {
    pub const ALL: [Self; 3] = [Self::TopLeft, Self::TopRight, Self::Bottom];

    /// Its name in trees.
    pub fn word(self) -> &'static str {
        match self {
            Self::TopLeft => "top left",
            Self::TopRight => "top right",
            Self::Bottom => "bottom",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub text: String,
    /// Its text in any language.
    #[serde(default)]
    pub wording: Option<treewright_runtime::Line>,
    pub marker: Option<Vector>,
    pub color: Color,
    /// Whether it was met, once that is settled.
    pub met: Option<bool>,
}

impl Stage {
    pub fn new_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Words all that is on show anew, as after a change of language.
    pub fn reword(&mut self, text_of: impl Fn(&treewright_runtime::Line) -> String) {
        let alerts = self.alerts.iter_mut().map(|alert| (&mut alert.line.text, &alert.wording));
        let objectives = self.objectives.iter_mut().map(|objective| (&mut objective.text, &objective.wording));
        for (text, wording) in alerts.chain(objectives) {
            if let Some(wording) = wording {
                *text = text_of(wording);
            }
        }
    }

    pub fn hide_alert(&mut self, ticket: u64) {
        self.alerts.retain(|alert| alert.ticket != ticket);
    }

    pub fn step(&mut self, space: &Space) {
        let camera: &mut Camera = &mut self.camera;
        if let Some(ship) = camera.follows.and_then(|id| space.ship(id)) {
            camera.centre += (ship.position + ship.velocity * 0.4 - camera.centre) * (4.0 * STEP);
        }
        camera.shake = (camera.shake - STEP).max(0.0);
    }
}
