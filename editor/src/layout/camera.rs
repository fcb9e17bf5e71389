//! What part of the graph is in view, and where its places fall on the screen.

use serde::{Deserialize, Serialize};

use super::{Place, Region};

/// A card's width and height at 100%, in points.
const CARD: [f64; 2] = [200.0, 52.0];
const MAX_ZOOM: f64 = 2.0;
/// Zooming out stops here, unless the tree is still too large to see.
const MIN_ZOOM: f64 = 0.25;
/// Further out than this, levels stop closing up, or a wide tree would shrink to a line.
const MIN_LEVEL_ZOOM: f64 = 0.6;
/// A tree opens no smaller than this, so that its cards can be read.
const MIN_OPENING_ZOOM: f64 = 0.5;
/// Kept clear at the edge of the view, in points.
const MARGIN: f64 = 24.0;
/// A fitted tree leaves this much more of the height, for the buttons at the foot of the view.
const FOOT: f64 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Orientation {
    #[default]
    TopDown,
    LeftToRight,
}

impl Orientation {
    /// Turns `[across, level]` into `[x, y]`, and back.
    pub fn turn<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        match self {
            Self::TopDown => [first, second],
            Self::LeftToRight => [second, first],
        }
    }

    /// From one card to the next, across and between levels, at 100%.
    fn pitch(self) -> [f64; 2] {
        match self {
            Self::TopDown => [CARD[0] + 14.0, CARD[1] + 44.0],
            Self::LeftToRight => [CARD[1] + 12.0, CARD[0] + 48.0],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub center: Place,
    pub zoom: f64,
}

/// A camera on a tree, in a view of some size. Screen points are measured from the view's centre.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    pub camera: Camera,
    pub orientation: Orientation,
    /// The view's extent across and along the levels, in points.
    extent: [f64; 2],
    bounds: Region,
}

impl Projection {
    /// With no camera yet, it shows the whole tree if that can be read, and otherwise its root.
    pub fn new(camera: Option<Camera>, orientation: Orientation, size: [f64; 2], bounds: Region) -> Self {
        let extent: [f64; 2] = orientation.turn(size).map(|side| side.max(4.0 * MARGIN));
        let start = Camera { center: Place::default(), zoom: 1.0 };
        let mut projection = Self { camera: camera.unwrap_or(start), orientation, extent, bounds };
        if camera.is_none() {
            projection.open();
        }
        projection.camera.zoom = projection.allowed_zoom(projection.camera.zoom);
        projection
    }

    fn open(&mut self) {
        self.fit(self.bounds);
        if self.camera.zoom < MIN_OPENING_ZOOM {
            self.camera.zoom = MIN_OPENING_ZOOM;
            // On the root, but with no room wasted at one side while the tree is cut at the other.
            let span: f64 = self.bounds.max.across - self.bounds.min.across + 1.0;
            let cut_off: f64 = ((span - self.extent[0] / self.pitch()[0]) / 2.0).max(0.0);
            self.camera.center.across += (-self.camera.center.across).clamp(-cut_off, cut_off);
        }
        self.camera.center.level = (self.extent[1] / 2.0 - MARGIN) / self.pitch()[1] - self.card_share()[1] / 2.0;
    }

    fn zoom_to_fit(&self, region: Region) -> [f64; 2] {
        let (pitch, card): ([f64; 2], [f64; 2]) = (self.orientation.pitch(), self.orientation.turn(CARD));
        let span: [f64; 2] = [region.max.across - region.min.across, region.max.level - region.min.level];
        let kept_clear: [f64; 2] = self.orientation.turn([2.0 * MARGIN, 2.0 * MARGIN + FOOT]);
        [0, 1].map(|axis| (self.extent[axis] - kept_clear[axis]) / (span[axis] * pitch[axis] + card[axis]))
    }

    fn allowed_zoom(&self, zoom: f64) -> f64 {
        let [across, along] = self.zoom_to_fit(self.bounds);
        zoom.max((0.8 * across.min(along)).min(MIN_ZOOM)).min(MAX_ZOOM)
    }

    /// From one card to the next, across and between levels, in points.
    pub fn pitch(&self) -> [f64; 2] {
        let [across, along] = self.orientation.pitch();
        let least: f64 = MIN_LEVEL_ZOOM.min(self.zoom_to_fit(self.bounds)[1]);
        [across * self.camera.zoom, along * self.camera.zoom.max(least)]
    }

    /// How much of the pitch a card fills, across and between levels.
    pub fn card_share(&self) -> [f64; 2] {
        let (pitch, card): ([f64; 2], [f64; 2]) = (self.orientation.pitch(), self.orientation.turn(CARD));
        [card[0] / pitch[0], card[1] / pitch[1]]
    }

    /// The region that cards with their centres in `centers` cover.
    pub fn covered_by(&self, centers: Region) -> Region {
        let [across, level] = self.card_share();
        centers.grown(across / 2.0, level / 2.0)
    }

    pub fn screen_from_place(&self, place: Place) -> [f64; 2] {
        let (pitch, center): ([f64; 2], Place) = (self.pitch(), self.camera.center);
        self.orientation.turn([(place.across - center.across) * pitch[0], (place.level - center.level) * pitch[1]])
    }

    pub fn place_from_screen(&self, point: [f64; 2]) -> Place {
        let (pitch, center): ([f64; 2], Place) = (self.pitch(), self.camera.center);
        let [across, level] = self.orientation.turn(point);
        Place { across: center.across + across / pitch[0], level: center.level + level / pitch[1] }
    }

    pub fn visible(&self) -> Region {
        let (pitch, center): ([f64; 2], Place) = (self.pitch(), self.camera.center);
        Region::between(center, center).grown(self.extent[0] / 2.0 / pitch[0], self.extent[1] / 2.0 / pitch[1])
    }

    /// Moves the picture by some points. The tree cannot be pushed out of sight.
    pub fn pan(&mut self, [x, y]: [f64; 2]) {
        self.camera.center = self.place_from_screen([-x, -y]);
        let pitch: [f64; 2] = self.pitch();
        let reach: [f64; 2] = [0, 1].map(|axis| (self.extent[axis] / 2.0 - MARGIN) / pitch[axis]);
        self.camera.center = self.bounds.grown(reach[0], reach[1]).clamp(self.camera.center);
    }

    /// Zooms while what is at `point` stays there.
    pub fn zoom_about(&mut self, point: [f64; 2], factor: f64) {
        let held: Place = self.place_from_screen(point);
        self.camera.zoom = self.allowed_zoom(self.camera.zoom * factor);
        let [x, y] = self.screen_from_place(held);
        self.pan([point[0] - x, point[1] - y]);
    }

    /// Shows all the cards whose centres are in `region`, at 100% if they fit.
    pub fn fit(&mut self, region: Region) {
        let [across, along] = self.zoom_to_fit(region);
        self.camera = Camera { center: region.center(), zoom: across.min(along).min(1.0) };
    }

    /// Pans as little as will bring a card wholly into view.
    pub fn reveal(&mut self, card: Place) {
        let (pitch, share): ([f64; 2], [f64; 2]) = (self.pitch(), self.card_share());
        let slack: [f64; 2] =
            [0, 1].map(|axis| ((self.extent[axis] / 2.0 - MARGIN) / pitch[axis] - share[axis] / 2.0).max(0.0));
        let allowed = Region::between(card, card).grown(slack[0], slack[1]);
        // After a long jump, the card's surroundings matter more than a steady picture.
        if (card.across - self.camera.center.across).abs() * pitch[0] > self.extent[0] {
            self.camera.center.across = card.across;
        }
        self.camera.center = allowed.clamp(self.camera.center);
    }
}
