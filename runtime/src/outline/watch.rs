//! Expressions that a debugger evaluates from outside a tree: breakpoint conditions and expectations.

#![allow(missing_docs, reason = "hidden from the documented API")]

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::expr::{Environment, Expression, ExpressionError, Fault, KeyTable, expression_keys};
use treewright_model::{KeyDecl, Name, Type, Value};

use super::Outline;
use crate::trace::{KeyIndex, NodeIndex};

#[derive(Debug)]
pub struct Watch {
    expression: Arc<Expression>,
    keys: Vec<(Name, KeyIndex)>,
    pub result: Type,
}

impl Watch {
    /// Names mean what they do at the node `at`, or else in the top file, where every shared and group key is seen too.
    /// `suggestions` are further key names, which an error may offer in place of an unknown one.
    pub fn new(
        outline: &Outline,
        at: Option<NodeIndex>,
        text: &str,
        suggestions: &[&str],
    ) -> Result<Self, ExpressionError> {
        let slot = |name: &str| at.and_then(|node| outline.key_seen_by(node, name)).or_else(|| outline.find_key(name));
        let mentioned = expression_keys(text).into_iter().map(|span| &text[span]);
        let names = mentioned.chain(suggestions.iter().copied());
        let slots: BTreeMap<Name, KeyIndex> = names.filter_map(|name| Some((name.into(), slot(name)?))).collect();
        let declarations: BTreeMap<Name, KeyDecl> =
            slots.iter().map(|(name, slot)| (name.clone(), KeyDecl::clone(&outline.key(*slot).declaration))).collect();
        let (expression, result) = Expression::parse(text, &KeyTable::new(&declarations))?;
        Ok(Self { expression: Arc::new(expression), keys: slots.into_iter().collect(), result })
    }

    /// The keys that it mentions.
    pub fn keys(&self) -> impl Iterator<Item = KeyIndex> {
        self.expression.keys.iter().map(|number| self.keys[*number as usize].1)
    }

    /// The expression, and the slot of each key number in it.
    pub fn bound(&self) -> (Arc<Expression>, Arc<[KeyIndex]>) {
        (Arc::clone(&self.expression), self.keys.iter().map(|(_, slot)| *slot).collect())
    }

    /// The name of the first function in it that draws at random.
    pub fn first_draw(&self) -> Option<&'static str> {
        self.expression.first_draw().map(|function| function.name)
    }

    /// `seconds` is what `time()` gives. The error says why there is no result.
    pub fn evaluate(&self, seconds: f64, value_of: impl Fn(KeyIndex) -> Option<Value>) -> Result<Value, String> {
        let values: Vec<Option<Value>> = self.keys.iter().map(|(_, slot)| value_of(*slot)).collect();
        let read = |number: u32| values[number as usize].as_ref();
        self.expression.root.evaluate_in(&read, &Environment { seconds: Some(seconds), random: None }).map_err(
            |fault| match fault {
                Fault::Unset(number) => format!("'{}' is not set", self.keys[number as usize].0),
                Fault::WrongType => "one of its keys holds the wrong kind of value".to_owned(),
                Fault::NoItem { index, count } => Fault::no_item_reason(index, count),
                Fault::Other(cause) => cause.to_owned(),
            },
        )
    }
}
