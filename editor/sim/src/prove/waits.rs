//! Which nodes are waits, and which endings of a wait are the tree's own design.

use rustc_hash::FxHashSet;
use treewright_model::check::ResolvedTransition;
use treewright_model::flow::{Branch, May, may_fault};
use treewright_model::{BuiltIn, Kind, Node};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::NodeIndex;
use treewright_runtime::outline::Outline;

use super::dataflow::transitions_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaitKind {
    /// A state of a `StateMachine`, which something must be able to leave.
    State,
    /// An endless `Retry`, or an endless `Repeat` that holds up a later step.
    Poll,
    Idle,
    /// A `WaitUntil` or a `WaitForEvent`.
    Wait,
}

/// What has halted a wait.
pub struct Halt {
    pub by: NodeIndex,
    /// If `by` is a `Parallel`, whether the last of its children to finish succeeded.
    pub has_succeeded: bool,
    /// If `by` is a `StateMachine`, the states that it goes from and to.
    pub transition: Option<(NodeIndex, NodeIndex)>,
}

pub struct Waits {
    kinds: Vec<Option<WaitKind>>,
    may: Vec<May>,
    /// The transitions, as pairs of states, that lose the mission.
    defeats: FxHashSet<(NodeIndex, NodeIndex)>,
    /// The states whose own transitions all do, so that they wait for nothing else.
    doomed: FxHashSet<NodeIndex>,
}

struct StaticBranch<'a> {
    outline: &'a Outline,
    node: NodeIndex,
    children: Vec<May>,
}

impl Branch for StaticBranch<'_> {
    fn node(&self) -> &Node {
        self.outline.source(self.node)
    }

    fn child_count(&self) -> usize {
        self.children.len()
    }

    fn child(&mut self, child: usize) -> May {
        self.children[child]
    }

    fn may_fault(&self) -> bool {
        may_fault(self.node(), self.outline.node_type(self.node))
    }

    fn has_absent_candidate(&self) -> bool {
        self.child_count() < self.outline.resolved(self.node).children.len()
    }
}

impl Waits {
    pub fn new(outline: &Outline) -> Self {
        let mut may: Vec<May> = vec![May::default(); outline.nodes().len()];
        for node in outline.nodes().rev() {
            let children: Vec<May> = outline.children(node).map(|child| may[child.0 as usize]).collect();
            may[node.0 as usize] = outline.node_type(node).flow(&mut StaticBranch { outline, node, children });
        }
        let mut waits = Self { kinds: Vec::new(), may, defeats: FxHashSet::default(), doomed: FxHashSet::default() };
        waits.kinds = outline.nodes().map(|node| waits.classify(outline, node)).collect();
        for machine in outline.nodes().filter(|node| outline.built_in(*node) == Some(BuiltIn::StateMachine)) {
            waits.find_defeats(outline, machine);
        }
        waits
    }

    pub fn kind(&self, node: NodeIndex) -> Option<WaitKind> {
        self.kinds[node.0 as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.iter().all(Option::is_none)
    }

    /// How the node ends when its wait is over.
    pub fn exit(&self, outline: &Outline, node: NodeIndex) -> NodeEvent {
        match outline.built_in(node) {
            _ if matches!(self.kind(node), Some(WaitKind::Idle | WaitKind::State)) => NodeEvent::Halt,
            Some(BuiltIn::Repeat) => NodeEvent::Failure,
            _ => NodeEvent::Success,
        }
    }

    /// Of several locked waits, the one to tell of. A branch that only watches for a loss is no news.
    pub fn most_telling(&self, outline: &Outline, locked: impl Iterator<Item = NodeIndex>) -> Option<NodeIndex> {
        locked.max_by_key(|wait| (self.rank(outline, *wait), *wait))
    }

    /// Whether the wait holds up a branch that could succeed, and then its kind.
    pub fn rank(&self, outline: &Outline, wait: NodeIndex) -> (bool, Option<WaitKind>) {
        let mut branches =
            path_up(outline, wait).filter(|(above, _)| outline.built_in(*above) == Some(BuiltIn::Parallel));
        (branches.all(|(_, branch)| self.may[branch.0 as usize].succeed), self.kind(wait))
    }

    fn classify(&self, outline: &Outline, node: NodeIndex) -> Option<WaitKind> {
        use BuiltIn::{Check, Guard, Idle, Limit, OnEvent, Once, Parallel, Priority, ReactiveSequence, Repeat, Retry};
        use BuiltIn::{Selector, Sequence, StateMachine, Switch, Timeout, Utility, WaitForEvent, WaitUntil};
        let asks = |inner: u32| match outline.built_in(NodeIndex(inner)) {
            Some(it) => {
                matches!(it, Check | Guard | WaitUntil | WaitForEvent | OnEvent | Limit | Once | Switch | Utility)
            }
            None => {
                outline.node_type(NodeIndex(inner)).kind == Kind::Condition
                    || !outline.keys_read(NodeIndex(inner)).is_empty()
            }
        };
        let blocks_later_step = || {
            path_up(outline, node).take_while(|(above, _)| outline.built_in(*above) != Some(Parallel)).any(
                |(above, branch)| {
                    matches!(outline.built_in(above), Some(Sequence | Selector))
                        && outline.branch(branch).end < outline.branch(above).end
                },
            )
        };
        let is_watched = || {
            path_up(outline, node).any(|(above, branch)| match outline.built_in(above) {
                Some(Guard | StateMachine) => true,
                Some(Priority | ReactiveSequence) => (above.0..branch.0).any(asks),
                _ => false,
            })
        };
        let polls = |built_in: BuiltIn| built_in.is_endless(outline.source(node)) && outline.branch(node).any(asks);
        let may: May = self.may[node.0 as usize];
        let kind: WaitKind = match outline.built_in(node) {
            Some(WaitUntil | WaitForEvent) => WaitKind::Wait,
            Some(Idle) if is_watched() => WaitKind::Idle,
            Some(Retry) if may.succeed && polls(Retry) => WaitKind::Poll,
            Some(Repeat) if may.fail && blocks_later_step() && polls(Repeat) => WaitKind::Poll,
            _ if may.run && outline.built_in(outline.parent(node)?) == Some(StateMachine) => WaitKind::State,
            _ => return None,
        };
        path_up(outline, node).all(|(above, _)| outline.built_in(above) != Some(Timeout)).then_some(kind)
    }

    /// Whether the halt releases `wait` even if only the game can bring it about.
    pub fn is_deliberate(
        &self,
        outline: &Outline,
        wait: NodeIndex,
        Halt { by, has_succeeded, transition }: Halt,
    ) -> bool {
        // These two are there to be interrupted.
        let is_passive: bool = matches!(self.kind(wait), Some(WaitKind::Idle | WaitKind::State));
        match outline.built_in(by) {
            _ if self.kind(wait) == Some(WaitKind::State) => true,
            Some(BuiltIn::End) => is_passive || ends_in_success(outline, by) || outline.contains(wait, by),
            _ if !outline.contains(by, wait) => is_passive,
            Some(BuiltIn::Parallel) => {
                // A failure elsewhere is a way on for a branch that could never succeed: one that watches for a loss.
                let watches =
                    path_up(outline, wait).any(|(above, branch)| above == by && !self.may[branch.0 as usize].succeed);
                is_passive || has_succeeded || watches || outline.source(by).param("main").is_some()
            }
            Some(BuiltIn::StateMachine) => {
                transition.is_none_or(|(from, to)| match self.defeats.contains(&(from, to)) {
                    true => is_passive && self.doomed.contains(&from),
                    false => is_passive || !self.only_restarts(outline, from, to),
                })
            }
            Some(BuiltIn::Utility) => true,
            _ => is_passive,
        }
    }

    /// Whether a transition leads straight back to its state, or to a pause that changes nothing and can only return.
    fn only_restarts(&self, outline: &Outline, from: NodeIndex, to: NodeIndex) -> bool {
        let leads_back = |it: &ResolvedTransition| it.to as usize == outline.position(from);
        let is_inert = |node: NodeIndex| {
            outline.keys_written(node).is_empty()
                && !matches!(outline.built_in(node), Some(BuiltIn::End | BuiltIn::Emit))
        };
        let ways_out: &[ResolvedTransition] = transitions_in(&outline.resolved(to).settings);
        let may: May = self.may[to.0 as usize];
        from == to
            || (!may.succeed && !may.fail && !ways_out.is_empty())
                && ways_out.iter().all(leads_back)
                && outline.branch(to).map(NodeIndex).all(is_inert)
    }

    /// A defeat is a state from which nothing leads back or to a success, and from which the machine can fail or the
    /// tree end in failure.
    fn find_defeats(&mut self, outline: &Outline, machine: NodeIndex) {
        let states: Vec<NodeIndex> = outline.children(machine).collect();
        let target = |it: &ResolvedTransition| {
            states.binary_search_by_key(&(it.to as usize), |state| outline.position(*state)).ok()
        };
        let own = |state: usize| transitions_in(&outline.resolved(states[state]).settings);
        let from_any: &[ResolvedTransition] = transitions_in(&outline.resolved(machine).args);
        let may_give = |state: usize, succeeds: bool| self.may[states[state].0 as usize].inverted_if(!succeeds).succeed;
        let ends_with = |state: usize, succeeds: bool| {
            let is_such_end = |node: NodeIndex| {
                outline.built_in(node) == Some(BuiltIn::End) && ends_in_success(outline, node) == succeeds
            };
            let is_answered =
                from_any.iter().chain(own(state)).any(|it| it.on == Some(succeeds) && it.condition.is_none());
            (may_give(state, succeeds) && !is_answered) || outline.branch(states[state]).map(NodeIndex).any(is_such_end)
        };
        let (wins, loses): (Vec<bool>, Vec<bool>) =
            (0..states.len()).map(|it| (ends_with(it, true), ends_with(it, false))).unzip();
        let is_defeat = |from: usize, to: usize| {
            let (mut pending, mut seen, mut can_lose) = (vec![to], FxHashSet::default(), false);
            while let Some(state) = pending.pop() {
                if state == from || wins[state] {
                    return false;
                }
                if seen.insert(state) {
                    can_lose |= loses[state];
                    let answers =
                        from_any.iter().chain(own(state)).filter(|it| it.on.is_some_and(|on| may_give(state, on)));
                    pending.extend(own(state).iter().filter(|it| it.on.is_none()).chain(answers).filter_map(target));
                }
            }
            can_lose
        };
        let halting = |list: &[ResolvedTransition]| {
            list.iter().filter(|it| it.on.is_none()).filter_map(target).collect::<Vec<usize>>()
        };
        let (mut defeats, mut doomed): (Vec<(NodeIndex, NodeIndex)>, Vec<NodeIndex>) = (Vec::new(), Vec::new());
        for from in (0..states.len()).filter(|_| loses.contains(&true)) {
            let targets = halting(from_any).into_iter().chain(halting(own(from)));
            defeats.extend(targets.filter(|to| is_defeat(from, *to)).map(|to| (states[from], states[to])));
            doomed.extend(halting(own(from)).into_iter().all(|to| is_defeat(from, to)).then_some(states[from]));
        }
        self.defeats.extend(defeats);
        self.doomed.extend(doomed);
    }
}

/// Each ancestor of `node`, nearest first, with its child that holds `node`.
pub fn path_up(outline: &Outline, node: NodeIndex) -> impl Iterator<Item = (NodeIndex, NodeIndex)> {
    outline.ancestry(node).skip(1).zip(outline.ancestry(node))
}

fn ends_in_success(outline: &Outline, end: NodeIndex) -> bool {
    outline.source(end).param("result").is_none_or(|result| result == "success")
}
