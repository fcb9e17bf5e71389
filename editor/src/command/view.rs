//! Commands of the outline and graph.

use treewright_diagram::Style;
use treewright_model::Name;

use crate::layout::Camera;

/// The two views of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum View {
    #[default]
    Outline,
    Graph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ViewCommand {
    /// Gives a view the keyboard.
    Focus(View),
    /// Moves the selection as the focused view is laid out.
    Step(Arrow),
    /// Grows or shrinks the selection by one node.
    Extend(Arrow),
    /// Moves the selection this many rows, or as far as there are.
    Jump(isize),
    /// Selects the rows from where the selection began to this one.
    SelectTo(Name),
    /// Unfolds to a node and brings it into sight, without selecting it.
    ScrollTo(Name),
    /// With `deep`, everything below the node too.
    SetOpen {
        address: Name,
        open: bool,
        deep: bool,
    },
    ToggleFold,
    FoldAll,
    UnfoldAll,
    /// Starts typing a name for the selected node, in the focused view.
    Rename,
    EndRename,
    Fit,
    FitSelection,
    ZoomIn,
    ZoomOut,
    ActualSize,
    SetStyle(Style),
    NextStyle,
    ToggleMinimap,
    MoveCamera(Camera),
    /// The graph's width and height in points.
    Resize([f64; 2]),
}
