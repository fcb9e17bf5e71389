//! The "skipped" result, said with success and failure.
//!
//! A skipped node gives the result that has the same effect on its parent: success in a sequence, failure in a
//! fallback. Where the parent must tell the two apart, the node also adds one to a key, its *tally*.

use treewright_model::{Kind, Name};

use crate::ir::{ImportedNode, ParamValue};
use crate::script::{Expr, ExprContext, obstacle, read_condition};

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Success,
    Failure,
}

/// A question that a script asks.
#[derive(Clone)]
pub enum Test {
    Expression(Expr),
    /// A script that the game must run, and the answer that counts as yes.
    Script(String, bool),
}

impl Test {
    pub fn of(code: &str) -> Self {
        read_condition(code).map_or_else(|| Self::Script(code.to_owned(), true), Self::Expression)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Expression(condition) => Self::Expression(condition.negated()),
            Self::Script(code, answer) => Self::Script(code, !answer),
        }
    }

    /// A node that succeeds on yes.
    pub fn node(self) -> ImportedNode {
        match self {
            Self::Expression(condition) => ImportedNode::check(condition),
            Self::Script(code, true) => {
                ImportedNode::game_script("ScriptCondition", Kind::Condition, &code, obstacle(&code))
            }
            script @ Self::Script(..) => ImportedNode::parent("Inverter", vec![script.negated().node()]),
        }
    }
}

/// What a node does in place of answering "skipped".
#[derive(Clone)]
pub struct Skip {
    pub outcome: Outcome,
    pub tally: Option<Name>,
}

impl From<Outcome> for Skip {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, tally: None }
    }
}

impl Skip {
    pub fn counted(outcome: Outcome, tally: &Name) -> Self {
        Self { outcome, tally: Some(tally.clone()) }
    }

    pub fn inverted(&self) -> Self {
        let outcome = if self.outcome == Outcome::Success { Outcome::Failure } else { Outcome::Success };
        Self { outcome, tally: self.tally.clone() }
    }

    /// A node that is always skipped.
    pub fn node(&self) -> ImportedNode {
        match (self.outcome, &self.tally) {
            (Outcome::Success, None) => ImportedNode::leaf("Succeed"),
            (Outcome::Failure, None) => ImportedNode::leaf("Fail"),
            (Outcome::Success, Some(tally)) => increment(tally),
            (Outcome::Failure, Some(tally)) => ImportedNode::parent("AlwaysFail", vec![increment(tally)]),
        }
    }

    /// A node that is skipped on yes, and gives the other result on no.
    fn gate(&self, test: Test) -> ImportedNode {
        let (parent, question): (&str, ImportedNode) = match self.outcome {
            Outcome::Success => ("Sequence", test.node()),
            Outcome::Failure => ("Selector", test.negated().node()),
        };
        match self.tally {
            None => question,
            Some(_) => ImportedNode::parent(parent, vec![question, self.node()]).named("Count a skip").each_tick(),
        }
    }

    /// Skips `node` if the answer is yes as it is about to start.
    pub fn when(&self, test: Test, node: ImportedNode) -> ImportedNode {
        let parent: &str = if self.outcome == Outcome::Success { "Selector" } else { "Sequence" };
        ImportedNode::parent(parent, vec![self.gate(test), node])
    }

    /// Runs `node` while the answer is yes, and is skipped as soon as it is no.
    pub fn only_while(&self, test: Test, node: ImportedNode) -> ImportedNode {
        let name: String = match &test {
            Test::Expression(condition) if self.outcome == Outcome::Failure && self.tally.is_none() => {
                return guard(condition.clone(), node);
            }
            Test::Expression(condition) => condition.text(&Default::default(), ExprContext::Condition),
            Test::Script(code, _) => code.trim().to_owned(),
        };
        let parent: &str = if self.outcome == Outcome::Success { "Priority" } else { "ReactiveSequence" };
        ImportedNode::parent(parent, vec![self.gate(test.negated()), node]).named(format!("Only while {name}"))
    }

    /// Skips in this way after `body`, which gives `natural` when it is skipped, and then makes `was_skipped` true.
    /// The `setup` comes first.
    pub fn after(
        &self,
        mut setup: Vec<ImportedNode>,
        body: ImportedNode,
        natural: Outcome,
        was_skipped: Expr,
    ) -> ImportedNode {
        let ending: Option<ImportedNode> = match &self.tally {
            _ if self.outcome != natural => {
                let name: &str =
                    if natural == Outcome::Success { "Unless that was skipped" } else { "Or that was skipped" };
                Some(self.gate(Test::Expression(was_skipped)).named(name))
            }
            None => None,
            Some(tally) => {
                let count = ImportedNode::sequence(vec![ImportedNode::check(was_skipped), increment(tally)]);
                let parent: &str = if natural == Outcome::Success { "AlwaysSucceed" } else { "AlwaysFail" };
                Some(ImportedNode::parent(parent, vec![count]).named("Count a skip"))
            }
        };
        match (natural, ending) {
            (Outcome::Failure, Some(ending)) => setup.push(ImportedNode::parent("Selector", vec![body, ending])),
            (_, ending) => setup.extend([body].into_iter().chain(ending)),
        }
        ImportedNode::sequence(setup)
    }
}

pub fn guard(condition: Expr, node: ImportedNode) -> ImportedNode {
    ImportedNode::parent("Guard", vec![node]).with("condition", ParamValue::Condition(condition))
}

pub fn set_number(key: &Name, number: impl Into<i64>) -> ImportedNode {
    ImportedNode::set(key, Expr::Constant(number.into().into()))
}

pub fn increment(key: &Name) -> ImportedNode {
    ImportedNode::set(key, Expr::binary("+", Expr::Key(key.clone()), Expr::Constant(1.into())))
}

pub fn compare(key: &Name, operator: &'static str, number: usize) -> Expr {
    Expr::binary(operator, Expr::Key(key.clone()), Expr::Constant(number.into()))
}
