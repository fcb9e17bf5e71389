//! What the checker read, for the compiler to start from.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::expr::Expression;
use crate::{Name, Node, NodeType, Tree, Value};

/// A checked tree file. It is complete only if the check found no error.
#[derive(Debug, Default)]
pub struct File {
    pub tree: Arc<Tree>,
    /// `None` if the root is disabled.
    pub root: Option<Arc<Resolved>>,
    /// Each key's default, in name order.
    pub defaults: Vec<Option<Value>>,
}

/// An enabled node, with its type looked up and its parameters read.
#[derive(Debug)]
pub struct Resolved {
    pub source: Arc<Node>,
    pub node_type: Arc<NodeType>,
    /// One for each of the type's parameters, in its order.
    pub args: Box<[Arg]>,
    /// What its parent reads of it: one for each of that type's child settings, or else its weight.
    pub settings: Box<[Arg]>,
    /// `None` stands for a disabled child. An embedding whose tree is chosen by a key has its candidates here.
    pub children: Box<[Option<Arc<Resolved>>]>,
}

/// What a node gives for a parameter. Keys are numbered within their file, in name order.
#[derive(Clone, Debug)]
pub enum Arg {
    Absent,
    Literal(Value),
    Key(u32),
    Expression(Arc<Expression>),
    /// For an `EmbeddedTree`: what it gives to each parameter key of its tree.
    Keys(BTreeMap<Name, Arg>),
    Transitions(Arc<[ResolvedTransition]>),
}

#[derive(Clone, Debug)]
pub struct ResolvedTransition {
    /// The target's position among the machine's children as they are written.
    pub to: u32,
    pub condition: Option<Arc<Expression>>,
    pub on: Option<bool>,
    pub event: Option<Name>,
}

impl Arg {
    /// A literal or a key stands for itself.
    pub fn to_expression(&self) -> Option<Arc<Expression>> {
        match self {
            Self::Expression(expression) => Some(expression.clone()),
            Self::Key(number) => Some(Arc::new(Expression::key(*number))),
            Self::Literal(value) => Some(Arc::new(Expression::constant(value.clone()))),
            Self::Absent | Self::Keys(_) | Self::Transitions(_) => None,
        }
    }
}
