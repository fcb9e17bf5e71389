//! A tree's visible rows with their picture, and the camera that looks at it.

mod camera;

pub use camera::{Camera, Projection};
use treewright_diagram::{Arrow, Diagram, FaceCache, Style};
pub use treewright_diagram::{Fold, Folds, Row, Rows};
use treewright_model::{Name, Sources};

/// One transition in the open tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TransitionId {
    /// The address of the state that it leaves, or of the machine.
    pub owner: Name,
    /// It is one of the owner's transitions from any state. A machine that is itself a state has both kinds.
    pub from_any: bool,
    pub position: usize,
}

/// One version of one tree with one set of folds. Nodes are named by their row in both views.
#[derive(Default)]
pub struct Layout {
    pub rows: Rows,
    pub diagram: Diagram,
}

impl Layout {
    /// Takes time in proportion to the number of rows.
    pub fn new(sources: &Sources, path: &str, folds: &Folds, style: Style, faces: &mut FaceCache) -> Self {
        let rows = Rows::new(sources, path, folds);
        Self { diagram: Diagram::new(&rows, sources, style, faces), rows }
    }

    pub fn transition_id(&self, arrow: &Arrow) -> TransitionId {
        let Arrow { machine, owner, position, .. } = *arrow;
        TransitionId { owner: self.rows.address(owner), from_any: owner == machine, position }
    }

    pub fn arrow(&self, id: &TransitionId) -> Option<&Arrow> {
        let wanted = (self.rows.find(&id.owner)?, id.from_any, id.position);
        self.diagram.arrows.iter().find(|arrow| (arrow.owner, arrow.owner == arrow.machine, arrow.position) == wanted)
    }
}
