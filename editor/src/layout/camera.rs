//! What part of the graph is in view, and where its points fall on the screen.

use serde::{Deserialize, Serialize};
use treewright_diagram::{Diagram, Point, Rect, Style};

const MAX_ZOOM: f64 = 2.0;
/// Zooming out stops here, unless the tree is still too large to see.
const MIN_ZOOM: f64 = 0.2;
/// Further out than this, a direction in which the whole tree shows stops shrinking, or a wide tree would become a line.
const MIN_UNIFORM_ZOOM: f64 = 0.25;
/// A tree opens whole if that takes no less than this, so that its cards can be read.
const MIN_OPENING_ZOOM: f64 = 0.5;
/// A larger tree opens on its root, at this zoom.
const PARTIAL_OPENING_ZOOM: f64 = 0.85;
/// Kept clear at the edge of the view, in screen points.
const MARGIN: f64 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredCamera")]
pub struct Camera {
    pub center: Point,
    pub zoom: f64,
    /// The layout that it was aimed at. It means nothing in another.
    pub style: Style,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredCamera {
    InPoints {
        center: Point,
        zoom: f64,
        style: Style,
    },
    /// As version 0.1.0 wrote it. Of its layouts, only left-to-right is carried over.
    InCards {
        center: CardPosition,
        zoom: f64,
    },
}

#[derive(Deserialize)]
struct CardPosition {
    across: f64,
    level: f64,
}

impl From<StoredCamera> for Camera {
    fn from(stored: StoredCamera) -> Self {
        match stored {
            StoredCamera::InPoints { center, zoom, style } => Self { center, zoom, style },
            StoredCamera::InCards { center: CardPosition { across, level }, zoom } => {
                Self { center: Point::new(100.0 + level * 248.0, across * 64.0), zoom, style: Style::LeftToRight }
            }
        }
    }
}

/// A camera on a tree, in a view of some size. Screen points are measured from the view's centre.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    pub camera: Camera,
    /// The view's width and height, less its margins.
    room: [f64; 2],
    bounds: Rect,
}

impl Projection {
    /// With no camera yet, it shows the whole tree if that can be read, and otherwise its root.
    pub fn new(camera: Option<Camera>, size: [f64; 2], diagram: &Diagram) -> Self {
        let (style, bounds) = (diagram.style, diagram.bounds());
        let kept = camera.filter(|camera| camera.style == style);
        let camera = kept.unwrap_or(Camera { center: Point::default(), zoom: 1.0, style });
        let mut projection = Self { camera, room: size.map(|side| (side - 2.0 * MARGIN).max(2.0 * MARGIN)), bounds };
        if kept.is_none() {
            projection.open(diagram.cards.first().map_or(bounds, |root| root.rect).center());
        }
        projection.camera.zoom = projection.allowed_zoom(projection.camera.zoom);
        projection
    }

    fn open(&mut self, root: Point) {
        self.fit(self.bounds);
        if self.camera.zoom < MIN_OPENING_ZOOM {
            self.camera.zoom = PARTIAL_OPENING_ZOOM;
        }
        // On the root, but with no room wasted at one side while the tree is cut at the other.
        let ([width, height], bounds) = (self.room.map(|side| side / self.camera.zoom), self.bounds);
        let cut_off = [bounds.width() - width, bounds.height() - height].map(|excess| excess.max(0.0) / 2.0);
        self.camera.center = Rect::at(bounds.center()).grown(cut_off[0], cut_off[1]).clamp(root);
        match self.camera.style {
            Style::LeftToRight => self.camera.center.x = bounds.min.x + width / 2.0,
            Style::Compact | Style::TopDown => self.camera.center.y = bounds.min.y + height / 2.0,
        }
    }

    fn zoom_to_fit(&self, region: Rect) -> [f64; 2] {
        [self.room[0] / region.width().max(1.0), self.room[1] / region.height().max(1.0)]
    }

    fn allowed_zoom(&self, zoom: f64) -> f64 {
        let [x, y] = self.zoom_to_fit(self.bounds);
        zoom.max((0.8 * x.min(y)).min(MIN_ZOOM)).min(MAX_ZOOM)
    }

    /// Screen points for each point of the picture, across and down.
    pub fn scale(&self) -> [f64; 2] {
        self.zoom_to_fit(self.bounds).map(|fitting| self.camera.zoom.max(fitting.min(MIN_UNIFORM_ZOOM)))
    }

    pub fn screen_from_point(&self, point: Point) -> [f64; 2] {
        let (scale, center) = (self.scale(), self.camera.center);
        [(point.x - center.x) * scale[0], (point.y - center.y) * scale[1]]
    }

    pub fn point_from_screen(&self, [x, y]: [f64; 2]) -> Point {
        let scale = self.scale();
        self.camera.center.moved(x / scale[0], y / scale[1])
    }

    /// From the centre of the view to `beyond` screen points past its margins, in points of the picture.
    fn reach(&self, beyond: f64) -> [f64; 2] {
        let scale = self.scale();
        [0, 1].map(|axis| (self.room[axis] / 2.0 + beyond) / scale[axis])
    }

    pub fn visible(&self) -> Rect {
        let [x, y] = self.reach(MARGIN);
        Rect::at(self.camera.center).grown(x, y)
    }

    /// Moves the picture by some screen points. The tree cannot be pushed out of sight.
    pub fn pan(&mut self, [x, y]: [f64; 2]) {
        let [reach_x, reach_y] = self.reach(-MARGIN);
        self.camera.center = self.bounds.grown(reach_x, reach_y).clamp(self.point_from_screen([-x, -y]));
    }

    /// Zooms while what is at `point` on the screen stays there.
    pub fn zoom_about(&mut self, point: [f64; 2], factor: f64) {
        let held = self.point_from_screen(point);
        self.camera.zoom = self.allowed_zoom(self.camera.zoom * factor);
        let [x, y] = self.screen_from_point(held);
        self.pan([point[0] - x, point[1] - y]);
    }

    /// Shows all of `region`, at 100% if it fits.
    pub fn fit(&mut self, region: Rect) {
        let [x, y] = self.zoom_to_fit(region);
        (self.camera.center, self.camera.zoom) = (region.center(), x.min(y).min(1.0));
    }

    /// Pans as little as will bring a card wholly into view.
    pub fn reveal(&mut self, card: Rect) {
        let ([x, y], middle) = (self.reach(0.0), card.center());
        // After a long jump, the card's surroundings matter more than a steady picture.
        if (middle.x - self.camera.center.x).abs() > 2.0 * x {
            self.camera.center.x = middle.x;
        }
        if (middle.y - self.camera.center.y).abs() > 2.0 * y {
            self.camera.center.y = middle.y;
        }
        let allowed = Rect::at(middle).grown((x - card.width() / 2.0).max(0.0), (y - card.height() / 2.0).max(0.0));
        // Rounding must not move a camera that has only just been fitted.
        if allowed.distance(self.camera.center) > 0.01 {
            self.camera.center = allowed.clamp(self.camera.center);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(bounds: Rect, style: Style) -> Projection {
        let camera = Camera { center: Point::default(), zoom: 1.0, style };
        let mut projection = Projection { camera, room: [850.0, 550.0], bounds };
        projection.open(Point::default());
        projection
    }

    #[test]
    fn a_lopsided_tree_opens_whole_if_it_fits_across_and_otherwise_on_its_root() {
        let middle = |min: f64, max: f64| {
            opened(Rect::between(Point::new(min, 0.0), Point::new(max, 3000.0)), Style::TopDown).camera.center.x
        };
        assert_eq!((middle(-100.0, 500.0), middle(-2000.0, 9000.0)), (200.0, 0.0));
    }

    #[test]
    fn the_camera_is_exact_at_the_far_end_of_a_huge_tree() {
        for far in [Point::new(21_400_000.3, 400.0), Point::new(400.0, 21_400_000.3)] {
            let bounds = Rect::between(Point::default(), far);
            let mut view = opened(bounds, Style::Compact);
            view.reveal(Rect::at(far).grown(100.0, 30.0));
            let before = view.screen_from_point(far);
            assert!(before[0].abs() < 450.0);
            assert!(before[1].abs() < 300.0);
            view.zoom_about(before, 1.3);
            view.pan([0.25, 0.0]);
            let after = view.screen_from_point(far);
            assert!((after[0] - before[0] - 0.25).abs() < 1e-6);
            assert!((after[1] - before[1]).abs() < 1e-6);

            view.fit(bounds);
            assert!(view.visible().contains(bounds));
            assert!(view.scale().contains(&MIN_UNIFORM_ZOOM), "levels stay apart");
        }
    }
}
