//! What may still happen in a running tree. It errs towards "may", so what it rules out cannot happen.

use std::ops::BitOr;

use rustc_hash::FxHashSet;
use treewright_model::{Kind, Name};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex};

use super::locks::LockFinder;
use crate::compiled::listened_event;
use crate::simulation::Simulation;

/// What a node may do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct May {
    pub succeed: bool,
    pub fail: bool,
    pub run: bool,
}

impl May {
    const SUCCEED: Self = Self { succeed: true, fail: false, run: false };
    const FAIL: Self = Self { succeed: false, fail: true, run: false };
    const RUN: Self = Self { succeed: false, fail: false, run: true };

    /// A condition that is known, or that may go either way.
    fn answer(truth: Option<bool>) -> Self {
        Self { succeed: truth != Some(false), fail: truth != Some(true), run: false }
    }

    fn inverted(self) -> Self {
        Self { succeed: self.fail, fail: self.succeed, ..self }
    }

    fn inverted_if(self, inverts: bool) -> Self {
        if inverts { self.inverted() } else { self }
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

pub struct Future<'a> {
    pub finder: &'a LockFinder,
    pub simulation: &'a Simulation,
    pub running: &'a FxHashSet<NodeIndex>,
    /// The keys that may change. Looking at a node adds those that it may write.
    pub loose: FxHashSet<KeyIndex>,
    /// The events that may arrive.
    pub events: FxHashSet<Name>,
    /// By node index, what the game's conditions will go on saying; with none, they may say anything.
    pub answers: Option<&'a [Option<bool>]>,
}

impl<'a> Future<'a> {
    fn tree(&self) -> &'a Outline {
        &self.simulation.compiled().simulated
    }

    /// The value that the node's condition will always have, if it is settled.
    pub fn truth(&self, node: NodeIndex) -> Option<bool> {
        self.finder.truth(node, self.simulation, &self.loose)
    }

    pub fn may_hear(&self, node: NodeIndex) -> bool {
        listened_event(self.tree().source(node)).is_none_or(|event| self.events.contains(event))
    }

    /// From where `node` is now, or from its start if it is not running.
    pub fn onwards(&mut self, node: NodeIndex) -> May {
        self.visit(node, self.running.contains(&node))
    }

    pub fn afresh(&mut self, node: NodeIndex) -> May {
        self.visit(node, false)
    }

    fn visit(&mut self, node: NodeIndex, resumes: bool) -> May {
        let outline: &Outline = self.tree();
        let children: Vec<NodeIndex> = outline.children(node).collect();
        // A required input that is unset fails a node as it starts.
        let is_unset = |key: &KeyIndex| self.simulation.value(*key).is_none();
        let lacks_input: bool = !self.finder.has_condition(node) && outline.keys_read(node).iter().any(is_unset);
        if !self.finder.rewrites_same(node, self.simulation, &self.loose) {
            self.loose.extend(outline.keys_written(node));
        }
        let may: May = match outline.source(node).type_name.as_str() {
            "Sequence" => self.in_order(&children, resumes, false),
            "Selector" => self.in_order(&children, resumes, true),
            "ReactiveSequence" => self.reactive(&children, resumes, false),
            "Priority" => self.reactive(&children, resumes, true),
            "Parallel" => self.parallel(node, resumes, None),
            _ if outline.node_type(node).kind == Kind::Composite => {
                let all: May = children.iter().fold(May::default(), |may, child| may | self.child(*child, resumes));
                all | May::answer(None)
            }
            _ => match children.first() {
                Some(child) => self.decorator(node, *child, resumes),
                None => self.leaf(node, resumes),
            },
        };
        if lacks_input { may | May::FAIL } else { may }
    }

    fn child(&mut self, child: NodeIndex, parent_resumes: bool) -> May {
        self.visit(child, parent_resumes && self.running.contains(&child))
    }

    /// A Sequence, or if `mirrored` a Selector.
    fn in_order(&mut self, children: &[NodeIndex], resumes: bool, mirrored: bool) -> May {
        let current = children.iter().position(|child| resumes && self.running.contains(child));
        let mut may: May = May::SUCCEED;
        for child in &children[current.unwrap_or(0)..] {
            if may.succeed {
                may = May { succeed: false, ..may } | self.child(*child, resumes).inverted_if(mirrored);
            }
        }
        may.inverted_if(mirrored)
    }

    fn reactive(&mut self, children: &[NodeIndex], resumes: bool, mirrored: bool) -> May {
        let mut may: May = May::SUCCEED;
        for child in children {
            if may.succeed {
                let mut own: May = self.child(*child, resumes).inverted_if(mirrored);
                // It begins again after an earlier child has run, or while a later one does.
                let begins_again: bool = may.run || (own.succeed && Some(child) != children.last());
                if begins_again && resumes && self.running.contains(child) {
                    own = own | self.afresh(*child).inverted_if(mirrored);
                }
                may = May { succeed: false, ..may } | own;
            }
        }
        may.inverted_if(mirrored)
    }

    /// The child `stuck` is taken never to end.
    pub fn parallel(&mut self, node: NodeIndex, resumes: bool, stuck: Option<NodeIndex>) -> May {
        let outline: &Outline = self.tree();
        let (mut count, mut successes, mut may): (u64, u64, May) = (0, 0, May::default());
        for child in outline.children(node) {
            let own: May = match child {
                _ if Some(child) == stuck => May::RUN,
                _ if resumes && !self.running.contains(&child) => May::SUCCEED,
                _ => self.child(child, resumes),
            };
            (count, successes, may) = (count + 1, successes + u64::from(own.succeed), may | own);
        }
        let needed: u64 =
            outline.source(node).params.get("successes").map_or(count, |given| given.as_u64().unwrap_or(0));
        May { succeed: successes >= needed.min(count), ..may }
    }

    fn decorator(&mut self, node: NodeIndex, child: NodeIndex, resumes: bool) -> May {
        let source = self.tree().source(node);
        let type_name: &str = &source.type_name;
        if type_name == "Guard" && self.truth(node) == Some(false) {
            return May::FAIL;
        }
        if type_name == "EmbeddedTree" && !resumes {
            self.loose.extend(self.finder.own_keys(node));
        }
        let mut may: May = self.child(child, resumes);
        match type_name {
            "EmbeddedTree" => may,
            "Inverter" => may.inverted(),
            "AlwaysSucceed" | "AlwaysFail" => {
                May { succeed: may.ends(), fail: false, ..may }.inverted_if(type_name == "AlwaysFail")
            }
            "Repeat" | "Retry" | "ForEach" => {
                let mirrored: bool = type_name == "Retry";
                if resumes && may.inverted_if(mirrored).succeed {
                    may = may | self.afresh(child);
                }
                let is_counted: bool = !source.params.is_empty();
                May { succeed: is_counted, run: true, ..may.inverted_if(mirrored) }.inverted_if(mirrored)
            }
            "Guard" => May { fail: may.fail || self.truth(node).is_none(), ..may },
            "Delay" => may | May::RUN,
            "Once" => may | May::answer(None),
            _ => may | May::FAIL,
        }
    }

    fn leaf(&mut self, node: NodeIndex, resumes: bool) -> May {
        let source = self.tree().source(node);
        match source.type_name.as_str() {
            "Succeed" | "Clear" | "Emit" | "Log" => May::SUCCEED,
            "Fail" => May::FAIL,
            "Idle" => May::RUN,
            "Wait" | "RandomWait" => May::SUCCEED | May::RUN,
            "Check" => May::answer(self.truth(node)),
            "WaitUntil" => {
                let answer: May = May::answer(self.truth(node));
                May { succeed: answer.succeed, fail: false, run: answer.fail }
            }
            "OnEvent" => May { succeed: self.may_hear(node), ..May::FAIL },
            "WaitForEvent" => {
                let may_be_latched: bool = !resumes && source.params.get("latched").is_some();
                May { succeed: may_be_latched || self.may_hear(node), ..May::RUN }
            }
            _ => match self.tree().node_type(node).kind {
                Kind::Condition => May::answer(self.answers.and_then(|answers| answers[node.0 as usize])),
                kind => May { run: kind == Kind::Action, ..May::answer(None) },
            },
        }
    }
}
