//! Looks for nodes below a branch, through wrappers and embeddings.
//!
//! The ways down that are given here stop at the earlier branches of an inner Priority, which are searched from there.
//! So a lint that searches from every Priority visits each node once.

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::expr::expression_keys;
use treewright_model::{Address, BuiltIn, Json, Name, Node, bound_key, formula_text, named_key};

use super::behaviour::answers_failure;
use super::branch::{Branch, Embedded};

/// Gives the children that a search goes on to.
pub type Step<'a> = fn(&'a Branch<'a>) -> &'a [Branch<'a>];

#[derive(Clone)]
pub struct Found<'a> {
    pub branch: &'a Branch<'a>,
    /// Its node, or the embedding in the searched file that leads to it.
    pub here: &'a Node,
    /// From the searched file.
    pub address: Name,
    /// Its file, if that is an embedded one.
    pub file: Option<&'a str>,
}

impl<'a> Found<'a> {
    /// A branch of the searched file.
    pub fn new(branch: &'a Branch<'a>) -> Self {
        Self { branch, here: branch.node, address: branch.node.id.clone(), file: None }
    }

    /// The same, as the file with this embedding sees it.
    pub fn through(&self, embedding: &'a Node, tree: &Embedded<'a>) -> Self {
        let address = Address::new(&embedding.step_into(tree.path)).join(&self.address);
        Self { branch: self.branch, here: embedding, address, file: self.file.or(Some(tree.path)) }
    }
}

pub struct Search<'a> {
    step: Step<'a>,
    is_wanted: fn(&Branch) -> bool,
    /// The first find in each embedded tree, so that each is searched once.
    embedded: FxHashMap<&'a str, Option<Found<'a>>>,
}

impl<'a> Search<'a> {
    pub fn new(step: Step<'a>, is_wanted: fn(&Branch) -> bool) -> Self {
        Self { step, is_wanted, embedded: FxHashMap::default() }
    }

    /// All that is wanted in the branch's own file, and the first in each embedding.
    pub fn all(&mut self, top: &'a Branch<'a>) -> Vec<Found<'a>> {
        top.walk(self.step).filter_map(|branch| self.at(branch)).collect()
    }

    pub fn first(&mut self, top: &'a Branch<'a>) -> Option<Found<'a>> {
        top.walk(self.step).find_map(|branch| self.at(branch))
    }

    fn at(&mut self, branch: &'a Branch<'a>) -> Option<Found<'a>> {
        let Some(tree) = &branch.embedded else { return (self.is_wanted)(branch).then(|| Found::new(branch)) };
        if !self.embedded.contains_key(tree.path) {
            let first = self.first(&tree.root);
            self.embedded.insert(tree.path, first);
        }
        Some(self.embedded[tree.path].as_ref()?.through(branch.node, tree))
    }
}

/// All children, but of a Priority only the last.
pub fn own_children<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    if branch.is(BuiltIn::Priority) { branch.last_child() } else { &branch.children }
}

/// The children whose failure fails the branch, and which have their turn again when it starts on the next tick.
pub fn retried_children<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    use BuiltIn::*;
    let (children, Some(built_in)) = (&branch.children[..], branch.built_in) else { return &[] };
    match built_in {
        Sequence | ReactiveSequence | RandomSequence => {
            up_to(children, |child| child.behaviour.fleeting.is_some() || !child.behaviour.may.succeed)
        }
        Selector => {
            let takes_the_turn = |child: &Branch| {
                child.behaviour.gate.is_none() && (child.behaviour.may.succeed || child.behaviour.may.run)
            };
            &children[children.iter().rposition(takes_the_turn).unwrap_or(0)..]
        }
        RandomSelector | Utility if children.iter().all(|child| child.behaviour.gate.is_some()) => children,
        StateMachine if !answers_failure(branch.node) => up_to(children, |state| state.behaviour.fleeting.is_some()),
        Priority => branch.last_child(),
        Finally => branch.body(),
        IfThenElse if children.first().is_some_and(|test| test.behaviour.fleeting.is_some()) => &[],
        IfThenElse if children.len() == 3 => &children[1..],
        Parallel => match branch.node.param("main").and_then(Json::as_str) {
            Some("first") => branch.body(),
            Some(_) => branch.last_child(),
            None if branch.node.params.is_empty() => children,
            None => &[],
        },
        Inverter if !branch.behaviour.may.run => children,
        IfThenElse | Switch | Guard | Timeout | Delay | Chance | Cooldown | Limit | Resume | AlwaysFail | Repeat
        | ForEach => children,
        _ => &[],
    }
}

/// Those of the [`retried_children`] that have their turn in the tick that starts the branch.
pub fn polled_children<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    let children = retried_children(branch);
    match branch.built_in {
        Some(BuiltIn::Sequence | BuiltIn::ReactiveSequence) => up_to(children, |child| child.behaviour.runs_again),
        Some(BuiltIn::Delay) => &[],
        Some(BuiltIn::StateMachine) => up_to(children, |_| true),
        // A child that fails having run only conditions is not counted.
        _ if counts_failures(branch) && children.iter().all(|child| child.behaviour.gate.is_none()) => &[],
        _ => children,
    }
}

/// Whether it is a `Cooldown` or `Limit` that holds back a child which has failed.
pub fn counts_failures(branch: &Branch) -> bool {
    let differs = |param: &str, default: &str| branch.node.param(param).is_some_and(|given| given != default);
    branch.is(BuiltIn::Cooldown) && differs("from", "success")
        || branch.is(BuiltIn::Limit) && differs("counting", "successes")
}

/// The branches up to and including the first that `is_last`.
pub fn up_to<'a>(branches: &'a [Branch<'a>], is_last: fn(&Branch) -> bool) -> &'a [Branch<'a>] {
    branches.iter().position(is_last).map_or(branches, |last| &branches[..=last])
}

/// Whether a branch writes a key of its own conditions each time that it runs, and so may not start again.
pub fn changes_its_condition<'a>(top: &'a Branch<'a>) -> bool {
    let (mut read, mut written) = (FxHashSet::default(), FxHashSet::default());
    for branch in top.walk(|branch| if branch.is(BuiltIn::Once) { &[] } else { own_children(branch) }) {
        match (branch.built_in, branch.node.param("condition")) {
            (Some(BuiltIn::Set | BuiltIn::Clear), _) => written.extend(branch.node.param("key").and_then(named_key)),
            (Some(BuiltIn::Check | BuiltIn::Guard), Some(condition)) => {
                let text = formula_text(condition).or(condition.as_str()).unwrap_or_default();
                read.extend(expression_keys(text).into_iter().map(|span| &text[span]).chain(bound_key(condition)));
            }
            _ => {}
        }
    }
    !read.is_disjoint(&written)
}
