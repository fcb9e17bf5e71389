//! What a game's node needs to know of its place in a tree, laid out for its calls.

use treewright_model::Value;

use super::code::NO_NODE;
use crate::ids::NodeTypeId;
use crate::plan::{Binding, Origin, Plan};
use crate::slot::Place;
use crate::trace::NodeIndex;

#[derive(Clone)]
pub(crate) struct Site {
    pub node: u32,
    pub cell: u32,
    pub type_id: NodeTypeId,
    /// One for each parameter.
    pub sources: Vec<Source>,
}

/// Where a parameter's value usually is. Its binding says what holds if it is not there.
#[derive(Clone)]
pub(crate) enum Source {
    Literal(Value),
    Slot(Place),
    Absent,
}

/// While no node of the game's is being called.
pub(crate) static NO_SITE: Site = Site { node: NO_NODE, cell: 0, type_id: NodeTypeId::NONE, sources: Vec::new() };

impl Site {
    pub fn of(plan: &Plan, node: u32) -> Self {
        let Origin::Game(_) = plan.step(node).origin else { return Self { node, ..NO_SITE.clone() } };
        let source = |binding: &Binding| match (binding.key, &binding.literal) {
            (Some(key), _) => Source::Slot(plan.slot(key).place),
            (None, Some(literal)) => Source::Literal(literal.clone()),
            (None, None) => Source::Absent,
        };
        Self {
            node,
            cell: plan.step(node).cell.unwrap_or_default(),
            type_id: NodeTypeId::of(&plan.outline.source(NodeIndex(node)).type_name),
            sources: plan.bindings_of(node).iter().map(source).collect(),
        }
    }
}
