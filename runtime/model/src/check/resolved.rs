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
    /// `None` stands for a disabled child.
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
}
