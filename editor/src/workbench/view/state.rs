//! What the outline and graph show of a tab, cached between frames.

use std::cell::RefCell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_diagram::{FaceCache, Style};
use treewright_model::{Diagnostic, Name};
use treewright_project::document::Document;

use super::marks::Marks;
use crate::command::View;
use crate::layout::{Folds, Layout, Projection};
use crate::workbench::tabs::Tab;

/// How the designer likes the graph, in every tab.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "StoredGraphOptions")]
pub struct GraphOptions {
    pub style: Style,
    pub hide_minimap: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredGraphOptions {
    style: Option<Style>,
    /// Version 0.1.0 wrote this in place of `style`. Top-down was its default, so only left-to-right is a choice.
    orientation: Option<Style>,
    hide_minimap: bool,
}

impl From<StoredGraphOptions> for GraphOptions {
    fn from(StoredGraphOptions { style, orientation, hide_minimap }: StoredGraphOptions) -> Self {
        let chosen = style.or(orientation.filter(|orientation| *orientation == Style::LeftToRight));
        Self { style: chosen.unwrap_or_default(), hide_minimap }
    }
}

#[derive(Default)]
pub struct ViewState {
    pub graph_options: GraphOptions,
    /// The view that the arrow keys and renaming act in.
    pub focused: View,
    /// The node whose name is being typed.
    pub renaming: Option<Name>,
    pub graph_size: [f64; 2],
    layout: RefCell<Option<CachedLayout>>,
    faces: RefCell<FaceCache>,
    marks: RefCell<Option<CachedMarks>>,
}

struct CachedLayout {
    path: String,
    revision: u64,
    folds: Arc<Folds>,
    layout: Arc<Layout>,
}

struct CachedMarks {
    layout: Arc<Layout>,
    selection: Vec<Name>,
    problems_revision: u64,
    marks: Arc<Marks>,
}

impl ViewState {
    pub fn new(graph_options: GraphOptions) -> Self {
        Self { graph_options, ..Self::default() }
    }

    /// A tab's rows and cards, worked out again only after an edit or a fold.
    pub fn layout(&self, document: &Document, tab: Option<&Tab>) -> Arc<Layout> {
        let Some(tab) = tab else { return Arc::default() };
        let (revision, style) = (document.revision(), self.graph_options.style);
        let mut cache = self.layout.borrow_mut();
        cache.take_if(|old| {
            old.revision != revision
                || old.layout.diagram.style != style
                || old.path != tab.path
                || !Arc::ptr_eq(&old.folds, &tab.view.folds)
        });
        let cached = cache.get_or_insert_with(|| CachedLayout {
            path: tab.path.clone(),
            revision,
            folds: tab.view.folds.clone(),
            layout: Arc::new(Layout::new(
                document.sources(),
                &tab.path,
                &tab.view.folds,
                style,
                &mut self.faces.borrow_mut(),
            )),
        });
        cached.layout.clone()
    }

    /// A tab's camera, in the graph's present size.
    pub fn projection(&self, document: &Document, tab: Option<&Tab>) -> Projection {
        Projection::new(tab.and_then(|tab| tab.view.camera), self.graph_size, &self.layout(document, tab).diagram)
    }

    /// `problems` gives those of a file, and `problems_revision` changes whenever they do.
    pub fn marks<'a>(
        &self,
        document: &Document,
        tab: Option<&Tab>,
        problems_revision: u64,
        problems: impl Fn(&str) -> &'a [Diagnostic],
    ) -> Arc<Marks> {
        let layout = self.layout(document, tab);
        let selection: &[Name] = tab.map_or(&[], |tab| &tab.selection);
        let mut cache = self.marks.borrow_mut();
        cache.take_if(|old| {
            !Arc::ptr_eq(&old.layout, &layout)
                || old.problems_revision != problems_revision
                || old.selection != selection
        });
        let cached = cache.get_or_insert_with(|| CachedMarks {
            marks: Arc::new(Marks::new(document, &layout, selection, problems)),
            layout,
            selection: selection.to_vec(),
            problems_revision,
        });
        cached.marks.clone()
    }

    /// Undo, or a change of tab, can take away the node that is being renamed.
    pub fn end_stale_rename(&mut self, document: &Document, active_path: Option<&str>) {
        self.renaming.take_if(|address| active_path.and_then(|path| document.resolve(path, address)).is_none());
    }
}
