//! A true-or-false expression that is evaluated from outside the tree, for an expectation or a breakpoint.

use std::sync::Arc;

use treewright_model::expr::Expression;
use treewright_model::{Name, Type};
use treewright_runtime::outline::{Outline, Watch};
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::words;

/// Whether the error for an unknown name says "did you mean", which has to read all the known names.
#[derive(Clone, Copy, PartialEq)]
pub enum Suggest {
    Name,
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Condition {
    text: Arc<str>,
    watch: Arc<Watch>,
}

impl Condition {
    /// Over the keys of the top tree.
    pub fn at_top(outline: &Outline, text: &str, suggest: Suggest) -> Result<Self, String> {
        Self::new(outline, None, text, suggest)
    }

    /// Over the keys of the tree that holds `node`.
    pub fn at_node(outline: &Outline, node: NodeIndex, text: &str) -> Result<Self, String> {
        Self::new(outline, Some(node), text, Suggest::Nothing)
    }

    fn new(outline: &Outline, node: Option<NodeIndex>, text: &str, suggest: Suggest) -> Result<Self, String> {
        let mut parsed = Watch::new(outline, node, text, &[]);
        if parsed.is_err() && suggest == Suggest::Name {
            let keys: Vec<&str> = outline.sources().trees[outline.path()].blackboard.keys().map(Name::as_str).collect();
            parsed = Watch::new(outline, node, text, &keys);
        }
        let watch = parsed.map_err(|error| error.message)?;
        if !Type::Bool.accepts(&watch.result) {
            return Err(format!("it must be true or false, but it is {}", watch.result.in_words()));
        }
        if let Some(function) = watch.first_draw() {
            return Err(format!("it only looks at the run, so it cannot use {function}()"));
        }
        Ok(Self { text: text.into(), watch: Arc::new(watch) })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn keys(&self) -> Vec<KeyIndex> {
        self.watch.keys().collect()
    }

    /// The expression, and the slot of each key number in it.
    pub fn bound(&self) -> (Arc<Expression>, Arc<[KeyIndex]>) {
        self.watch.bound()
    }

    /// Why it does not hold: "gold is -5". `None` if it does.
    pub fn cause(
        &self,
        outline: &Outline,
        seconds: f64,
        value_of: impl Fn(KeyIndex) -> Option<Value>,
    ) -> Option<String> {
        let state = |key: KeyIndex| format!("{} is {}", words::key(outline, key), words::value(value_of(key).as_ref()));
        Some(match self.holds(seconds, &value_of) {
            Ok(true) => return None,
            Ok(false) if self.keys().is_empty() => "it is false".to_owned(),
            Ok(false) => self.keys().into_iter().map(state).collect::<Vec<String>>().join(" and "),
            Err(cause) => cause,
        })
    }

    /// At the time `seconds`. The error says why there is no answer.
    pub fn holds(&self, seconds: f64, value_of: impl Fn(KeyIndex) -> Option<Value>) -> Result<bool, String> {
        self.watch.evaluate(seconds, value_of).map(|value| value == Value::Bool(true))
    }
}
