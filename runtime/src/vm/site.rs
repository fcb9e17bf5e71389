//! What a game's node needs to know of its place in a tree, laid out for its calls.

use super::code::NO_NODE;
use crate::ids::NodeTypeId;
use crate::param::Input;
use crate::plan::{Binding, Plan};
use crate::slot::{Bits, Place, Repr};
use crate::trace::NodeIndex;
use crate::typed::FromValue;

#[derive(Clone)]
pub(crate) struct Site {
    pub node: u32,
    pub cell: u32,
    pub type_id: NodeTypeId,
    /// One for each parameter.
    pub sources: Vec<Source>,
}

/// The quick way to a parameter's value. Its binding says what holds wherever this gives nothing.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    /// The node's type and the value's representation in one number, so that a read checks both at once.
    tag: u64,
    /// The word of its key, or [`LITERAL`].
    at: u32,
    literal: [u64; 3],
}

const LITERAL: u32 = u32::MAX;

#[inline(always)]
fn tag(owner: NodeTypeId, repr: Repr) -> u64 {
    owner.0.wrapping_add(repr as u64)
}

/// While no node of the game's is being called.
pub(crate) static NO_SITE: Site = Site { node: NO_NODE, cell: 0, type_id: NodeTypeId::NONE, sources: Vec::new() };

impl Site {
    /// A parameter that is of just the type asked for, and is a literal or a key that is set.
    #[inline(always)]
    pub fn read<T: FromValue>(&self, input: Input<T>, words: &[u64]) -> Option<T> {
        let repr: Repr = T::READ_FROM;
        let source = self.sources.get(input.position as usize).filter(|source| source.tag == tag(input.owner, repr))?;
        let held: &[u64] = match source.at as usize {
            at if at != LITERAL as usize => words.get(at..at + repr.words())?,
            _ => &source.literal[..repr.words()],
        };
        let bits: Bits = Bits::load(held, Place { repr, at: 0 }).filter(|bits| !bits.looks_unset())?;
        bits.read(|value| T::from_optional(Some(value)))
    }

    pub fn of(plan: &Plan, node: u32) -> Self {
        let type_id = NodeTypeId::of(&plan.outline.source(NodeIndex(node)).type_name);
        let source = |binding: &Binding| {
            let (Place { repr, at }, literal) = match (binding.key, binding.literal.as_ref().and_then(Bits::of)) {
                (Some(key), _) => (plan.slot(key).place, [0; 3]),
                (None, Some(bits)) => (Place { repr: bits.repr, at: LITERAL }, bits.words),
                (None, None) => (Place { repr: Repr::Boxed, at: LITERAL }, [0; 3]),
            };
            Source { tag: tag(type_id, repr), at, literal }
        };
        Self {
            node,
            cell: plan.step(node).cell.unwrap_or_default(),
            type_id,
            sources: plan.bindings_of(node).iter().map(source).collect(),
        }
    }
}
