//! What the debugger knows about the open tree's nodes, in the views' terms.

use treewright_model::{Json, Name, Node, has_template, template_binding, template_text};
use treewright_sim::NodeStatus;

use crate::layout::TransitionId;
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

    pub fn exists(&self) -> bool {
        self.view.is_some()
    }

    pub fn last_transition(&self, machine: &str) -> Option<TransitionId> {
        self.view.as_ref()?.last_transition(machine)
    }

    /// `node` with its texts as they were filled in when it last started. `None` if it has no such text.
    pub fn filled(&self, address: &str, node: &Node) -> Option<Node> {
        let view = self.view.as_ref().filter(|_| node.params.iter().any(|(_, value)| has_template(value)))?;
        let inputs = view.inputs(address)?;
        let mut filled = node.without_children();
        for (name, value) in inputs {
            if let Some(written) = filled.params.get_mut(&name) {
                fill_in(written, &value.to_json());
            }
        }
        Some(filled)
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

/// Replaces each template in `written` by the text at the same place in `actual`.
fn fill_in(written: &mut Json, actual: &Json) {
    match (written, actual) {
        (written, Json::String(text)) if template_text(written).is_some() => *written = template_binding(text, None),
        (Json::Array(items), Json::Array(actual)) => {
            items.iter_mut().zip(actual).for_each(|(item, actual)| fill_in(item, actual))
        }
        (Json::Object(fields), _) => fields.iter_mut().for_each(|(name, field)| fill_in(field, &actual[name])),
        _ => {}
    }
}
