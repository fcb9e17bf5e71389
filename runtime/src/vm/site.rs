//! What a game's node needs to know of its place in a tree, laid out for its calls.

use std::hint::black_box;

use crate::ids::NodeTypeId;
use crate::param::Input;
use crate::plan::{Binding, NO_NODE, Plan};
use crate::slot::{Bits, Place, Repr, UNSET};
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
    /// The node's type, the value's representation and whether it is a key, in one number that a read checks at once.
    tag: u64,
    /// The literal, or first the word of the key.
    words: [u64; 3],
}

#[inline(always)]
fn tag(owner: NodeTypeId, repr: Repr, is_key: bool) -> u64 {
    owner.0.wrapping_add(2 * repr as u64 + u64::from(is_key))
}

/// While no node of the game's is being called.
pub(crate) static NO_SITE: Site = Site { node: NO_NODE, cell: 0, type_id: NodeTypeId::NONE, sources: Vec::new() };

impl Site {
    /// A parameter that is of just the type asked for, and is a literal or a key that is set.
    #[inline(always)]
    pub fn read<T: FromValue>(&self, input: Input<T>, words: &[u64]) -> Option<T> {
        let repr: Repr = T::READ_FROM;
        let source: &Source = self.sources.get(input.position as usize)?;
        let held: &[u64] = if source.tag == tag(input.owner, repr, false) {
            &source.words
        } else {
            let at = source.words[0] as u32 as usize;
            (source.tag == tag(input.owner, repr, true)).then_some(())?;
            words.get(at..at + repr.words()).filter(|held| held.first() != Some(&UNSET))?
        };
        // Were a vector's first word kept from that test, it would be passed on in two halves, and stall what reads it whole.
        let held: &[u64] = if repr.words() > 1 { black_box(held) } else { held };
        Bits::load(held, Place { repr, at: 0 })?.read(|value| T::from_optional(Some(value)))
    }

    pub fn of(plan: &Plan, node: u32) -> Self {
        let type_id = NodeTypeId::of(&plan.outline.source(NodeIndex(node)).type_name);
        let source = |binding: &Binding| match (
            binding.key.map(|key| plan.slot(key).place),
            binding.literal.as_ref().and_then(Bits::of),
        ) {
            (Some(Place { repr, at }), _) => Source { tag: tag(type_id, repr, true), words: [at.into(), 0, 0] },
            (None, Some(Bits { repr, words })) => Source { tag: tag(type_id, repr, false), words },
            (None, None) => Source { tag: tag(type_id, Repr::Boxed, false), words: [0; 3] },
        };
        Self {
            node,
            cell: plan.step(node).cell.unwrap_or_default(),
            type_id,
            sources: plan.bindings_of(node).iter().map(source).collect(),
        }
    }
}
