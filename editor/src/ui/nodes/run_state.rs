//! What the debugger knows about the open tree's nodes, in the views' terms.

use treewright_model::Name;
use treewright_sim::NodeStatus;

use crate::workbench::Workbench;
use crate::workbench::debugger::{Control, RunView};

/// With no run, every query returns nothing.
pub struct RunState<'a> {
    view: Option<RunView<'a>>,
}

impl<'a> RunState<'a> {
    pub fn new(workbench: &'a Workbench, path: &str) -> Self {
        Self { view: workbench.debugger().view(path) }
    }

    pub fn status(&self, address: &str) -> Option<NodeStatus> {
        self.view.as_ref()?.status(address)
    }

    pub fn is_current(&self, address: &str) -> bool {
        self.view.as_ref().is_some_and(|view| view.is_current(address))
    }

    pub fn running_for(&self, address: &str) -> Option<f64> {
        self.view.as_ref()?.running_for(address)
    }

    pub fn running(&self) -> Vec<Name> {
        self.view.as_ref().map(RunView::running).unwrap_or_default()
    }

    pub fn control(&self, address: &str) -> Option<Control> {
        self.view.as_ref()?.control(address)
    }
}
