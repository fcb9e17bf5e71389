//! Whether a branch may succeed, fail or keep running. It errs towards "may", so what it rules out cannot happen.
//!
//! Each node type has one rule, which [`NodeType::flow`] applies to a [`Branch`]. The lints describe a branch by its
//! file alone, and the search for soft-locks by a running tree.

use std::ops::BitOr;

use crate::{BuiltIn, Json, Node, NodeType, Role, Type, bound_key, formula_text, has_template};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct May {
    pub succeed: bool,
    pub fail: bool,
    /// It may be running when a tick ends.
    pub run: bool,
}

impl May {
    pub const SUCCEED: Self = Self { succeed: true, fail: false, run: false };
    pub const FAIL: Self = Self { succeed: false, fail: true, run: false };
    pub const RUN: Self = Self { succeed: false, fail: false, run: true };
    /// Either result, at once.
    pub const END: Self = Self { succeed: true, fail: true, run: false };
    pub const ANYTHING: Self = Self { succeed: true, fail: true, run: true };

    /// A condition that is known, or that may go either way.
    pub fn answer(truth: Option<bool>) -> Self {
        Self { succeed: truth != Some(false), fail: truth != Some(true), run: false }
    }

    /// All that some child may do.
    pub fn any_child(branch: &mut dyn Branch) -> Self {
        (0..branch.child_count()).fold(Self::default(), |may, child| may | branch.child(child))
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        if inverts { Self { succeed: self.fail, fail: self.succeed, ..self } } else { self }
    }

    pub fn ends(self) -> bool {
        self.succeed || self.fail
    }
}

impl BitOr for May {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { succeed: self.succeed || other.succeed, fail: self.fail || other.fail, run: self.run || other.run }
    }
}

/// What is known of one node. Children are numbered among the enabled ones, and a rule asks only about those that it
/// may reach. The provided methods describe a tree that has not started.
pub trait Branch {
    fn node(&self) -> &Node;

    fn child_count(&self) -> usize;

    /// What a child may do from where it is, or from its start if it is not running.
    fn child(&mut self, child: usize) -> May;

    /// Whether the node may fail for want of a usable value: see [`may_fault`].
    fn may_fault(&self) -> bool;

    /// The number of the child that was written at `position`, unless it is disabled.
    fn enabled_child(&self, position: usize) -> Option<usize> {
        let (earlier, rest) = self.node().children.split_at_checked(position)?;
        let number: usize = earlier.iter().filter(|child| !child.disabled).count();
        (!rest.first()?.disabled && number < self.child_count()).then_some(number)
    }

    /// What a child may do from its start.
    fn child_afresh(&mut self, child: usize) -> May {
        self.child(child)
    }

    /// Whether the node goes on from where it is, and does not start.
    fn resumes(&self) -> bool {
        false
    }

    /// Whether the node resumes, with this child running.
    fn is_running(&self, _child: usize) -> bool {
        false
    }

    /// Whether the node may remember a result that its child can no longer give.
    fn has_history(&self) -> bool {
        false
    }

    /// What the node's condition will always say, if that is settled.
    fn condition(&self) -> Option<bool> {
        constant_condition(self.node())
    }

    /// What a game's condition will always answer, if that is settled.
    fn answer(&self) -> Option<bool> {
        None
    }

    /// Whether the key that chooses the node's tree lists one with nothing enabled.
    fn has_absent_candidate(&self) -> bool {
        false
    }

    /// Whether the event that the node listens for may arrive.
    fn may_hear(&self) -> bool {
        true
    }
}

/// Whether a node may fail over a parameter or a weight, if nothing is known of the keys: a key may be unset, an
/// expression may have no value, and what the game gives to an optional output may not fit its key.
pub fn may_fault(node: &Node, node_type: &NodeType) -> bool {
    let has_open_weight = |child: &Node| child.weight.as_ref().is_some_and(Json::is_object);
    if node_type.built_in.is_some_and(BuiltIn::uses_weights) && node.children.iter().any(|child| has_open_weight(child))
    {
        return true;
    }
    node_type.params.iter().any(|(name, spec)| {
        node.param(name).is_some_and(|given| match spec.role {
            _ if spec.output => spec.optional && spec.value_type == Type::Any,
            Role::Expression if given.is_string() => constant(given).is_none(),
            Role::Expression => given.is_object() || has_template(given),
            Role::Value => bound_key(given).is_some() || is_worked_out(given),
            Role::Keys => given.as_object().is_some_and(|keys| keys.values().any(is_worked_out)),
            Role::Event | Role::Literal | Role::Transitions => false,
        })
    })
}

fn is_worked_out(given: &Json) -> bool {
    formula_text(given).is_some() || has_template(given)
}

/// The value of a condition that is just `true` or `false`.
pub fn constant_condition(node: &Node) -> Option<bool> {
    constant(node.param("condition")?)
}

fn constant(given: &Json) -> Option<bool> {
    given.as_bool().or_else(|| given.as_str()?.trim().parse().ok())
}
