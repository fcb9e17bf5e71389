//! Commands of the outline and graph.

use treewright_model::Name;

use super::{Entry, Menu, Shortcut};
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
    ToggleOrientation,
    ToggleMinimap,
    MoveCamera(Camera),
    /// The graph's width and height in points.
    Resize([f64; 2]),
}

pub fn entries() -> Vec<Entry> {
    use ViewCommand::*;
    const PAGE: isize = 15;
    let plain = Shortcut::plain;
    vec![
        Entry::new(Rename, "Rename node").menu(Menu::Node, 0).key(plain("F2")),
        Entry::new(ToggleFold, "Fold or unfold").menu(Menu::View, 0).key(plain("Period")),
        Entry::new(FoldAll, "Fold all").menu(Menu::View, 0).key(plain("[")),
        Entry::new(UnfoldAll, "Unfold all").menu(Menu::View, 0).key(plain("]")),
        Entry::new(Fit, "Fit to view").menu(Menu::View, 1).key(plain("F")),
        Entry::new(FitSelection, "Fit the selection").menu(Menu::View, 1).key(plain("F").shift()),
        Entry::new(ZoomIn, "Zoom in").key(plain("Plus")).key(plain("Equals")),
        Entry::new(ZoomOut, "Zoom out").key(plain("Minus")),
        Entry::new(ActualSize, "Zoom to 100%").menu(Menu::View, 1).key(plain("0")),
        Entry::new(ToggleOrientation, "Top-down or left-to-right").menu(Menu::View, 1).key(plain("L")),
        Entry::new(ToggleMinimap, "Show or hide the minimap").menu(Menu::View, 1).key(plain("M")),
        Entry::new(Focus(View::Graph), "Focus the graph").key(plain("G")),
        Entry::new(Step(Arrow::Up), "Select the node above").key(plain("ArrowUp")),
        Entry::new(Step(Arrow::Down), "Select the node below").key(plain("ArrowDown")),
        Entry::new(Step(Arrow::Left), "Fold, or select to the left").key(plain("ArrowLeft")),
        Entry::new(Step(Arrow::Right), "Unfold, or select to the right").key(plain("ArrowRight")),
        Entry::new(Extend(Arrow::Up), "Extend the selection up").key(plain("ArrowUp").shift()),
        Entry::new(Extend(Arrow::Down), "Extend the selection down").key(plain("ArrowDown").shift()),
        Entry::new(Extend(Arrow::Left), "Extend the selection left").key(plain("ArrowLeft").shift()),
        Entry::new(Extend(Arrow::Right), "Extend the selection right").key(plain("ArrowRight").shift()),
        Entry::new(Jump(-PAGE), "Select a page up").key(plain("PageUp")),
        Entry::new(Jump(PAGE), "Select a page down").key(plain("PageDown")),
        Entry::new(Jump(isize::MIN), "Select the root").key(plain("Home")),
        Entry::new(Jump(isize::MAX), "Select the last node").key(plain("End")),
    ]
}
