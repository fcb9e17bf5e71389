//! What a reader makes of another tool's files, before types, keys and paths are settled.

use std::collections::BTreeMap;

use treewright_model::format::canonical_json;
use treewright_model::{Json, Kind, Name, NodeType, Type};

use super::Remark;
use super::script::Expr;

#[derive(Default)]
pub struct Draft {
    pub trees: Vec<DraftTree>,
    /// The node types that the files describe, by the other tool's name.
    pub declared: BTreeMap<Name, NodeType>,
    /// What is to be said about the files as a whole.
    pub remarks: Vec<Remark>,
}

impl Draft {
    pub fn remark(&mut self, file: &str, text: String) {
        self.remarks.push(Remark { file: file.to_owned(), node: None, text });
    }
}

pub struct DraftTree {
    /// What other trees call it by.
    pub id: String,
    /// What its file is named after.
    pub title: String,
    pub description: String,
    /// The game starts it; other trees are there to be embedded.
    pub is_main: bool,
    pub root: Step,
}

#[derive(Clone, Debug)]
pub enum What {
    BuiltIn(&'static str),
    /// One of the game's types, with its kind if the file says.
    Foreign(Name, Option<Kind>),
    /// Another tree. The parameters are its keys.
    Subtree {
        id: String,
        title: String,
        sharing: Sharing,
    },
}

/// Which of its caller's keys a tree sees without being given them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Nothing,
    /// Those that do not begin with `_`.
    Public,
    Everything,
}

/// What a node gives for a parameter.
#[derive(Clone, Debug)]
pub enum Given {
    Literal(Json),
    /// A literal whose type is not known yet.
    Text(String),
    /// The other tool's name for a key; `@` before it means the topmost blackboard.
    Key(Name),
    Condition(Expr),
    Value(Expr),
}

/// A node to be.
#[derive(Clone, Debug)]
pub struct Step {
    pub what: What,
    pub name: String,
    /// The author's comments.
    pub notes: Vec<String>,
    /// How it differs from the original. These go into its note and into the report.
    pub remarks: Vec<String>,
    pub disabled: bool,
    pub params: Vec<(Name, Given)>,
    pub children: Vec<Step>,
}

impl Step {
    pub fn new(what: What, children: Vec<Step>) -> Self {
        let (notes, remarks, params) = (Vec::new(), Vec::new(), Vec::new());
        Self { what, name: String::new(), notes, remarks, disabled: false, params, children }
    }

    pub fn parent(built_in: &'static str, children: Vec<Step>) -> Self {
        Self::new(What::BuiltIn(built_in), children)
    }

    pub fn leaf(built_in: &'static str) -> Self {
        Self::parent(built_in, Vec::new())
    }

    /// A node for the game to run a script with, since ours cannot.
    pub fn game_script(type_name: &str, kind: Kind, code: &str) -> Self {
        Self::new(What::Foreign(type_name.into(), Some(kind)), Vec::new())
            .with("code", Given::Literal(code.into()))
            .remark(format!("Expressions cannot say what this script says, so the game must run it: {code}"))
    }

    /// The steps in turn, with no `Sequence` around a single one.
    pub fn in_turn(steps: Vec<Step>) -> Self {
        <[Step; 1]>::try_from(steps).map_or_else(|steps| Self::parent("Sequence", steps), |[only]| only)
    }

    pub fn with(mut self, param: &str, given: Given) -> Self {
        self.params.push((param.into(), given));
        self
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(text.into());
        self
    }

    pub fn is_built_in(&self, names: &[&str]) -> bool {
        matches!(self.what, What::BuiltIn(name) if names.contains(&name))
    }

    pub fn param(&self, name: &str) -> Option<&Given> {
        self.params.iter().find(|(param, _)| param == name).map(|(_, given)| given)
    }

    /// The key and the value of a `Set`.
    pub fn assignment(&self) -> Option<(&Name, &Given)> {
        let Given::Key(key) = self.param("key").filter(|_| self.is_built_in(&["Set"]))? else { return None };
        Some((key, self.param("value")?))
    }

    /// This step and all below it, parents before children.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        let mut pending: Vec<&Step> = vec![self];
        std::iter::from_fn(move || {
            let step: &Step = pending.pop()?;
            pending.extend(step.children.iter().rev());
            Some(step)
        })
    }

    /// A `Repeat` or a `Retry`; with no `rounds` it goes on forever.
    pub fn looping(built_in: &'static str, rounds: Option<Given>, children: Vec<Step>) -> Self {
        let is_single: bool = matches!(&rounds, Some(Given::Literal(count)) if count.as_i64() <= Some(1));
        let mut step: Step = Self::parent(built_in, children);
        step.params
            .extend(rounds.map(|rounds| (if built_in == "Retry" { "attempts" } else { "count" }.into(), rounds)));
        if is_single { step } else { step.remark("Rounds that finish at once now take a tick each.") }
    }
}

/// The literal that untyped text most likely means. What a number would not give back, such as `+33` or `1.10`,
/// stays text; the zeros of `2.0` and `0.50` are only padding.
pub fn guess(text: &str) -> Json {
    let unpadded: &str = match text.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0') => whole,
        Some(("0" | "-0", _)) => text.trim_end_matches('0'),
        _ => text,
    };
    let wanted: Type = match text {
        "true" | "false" | "True" | "False" => Type::Bool,
        _ if text.parse::<i64>().is_ok_and(|number| number.to_string() == text) => Type::Int,
        _ if text.contains('.') && text.parse::<f64>().is_ok_and(|number| number.to_string() == unpadded) => {
            Type::Float
        }
        _ => Type::String,
    };
    convert(text, &wanted).unwrap_or_else(|| text.into())
}

/// Untyped text as a literal of this type, by the rules of BehaviorTree.CPP.
pub fn convert(text: &str, wanted: &Type) -> Option<Json> {
    let list = |item: &Type| text.split_terminator(';').map(|part| convert(part, item)).collect::<Option<Json>>();
    let literal: Json = match (wanted, text.trim()) {
        (Type::Any, _) => guess(text),
        (Type::Bool, "true" | "True" | "TRUE" | "1") => true.into(),
        (Type::Bool, "false" | "False" | "FALSE" | "0") => false.into(),
        (Type::Int | Type::Entity, digits) => digits.parse::<i64>().ok()?.into(),
        (Type::Float, digits) => canonical_json(&digits.parse::<f64>().ok()?.into()),
        (Type::Vec2 | Type::Vec3, _) => list(&Type::Float)?,
        (Type::List(item), _) => list(&item.value_type)?,
        _ => text.into(),
    };
    wanted.read(&literal).is_ok().then_some(literal)
}

/// The narrowest type of a literal.
pub fn type_of(literal: &Json) -> Type {
    match literal {
        Json::Bool(_) => Type::Bool,
        Json::Number(number) if number.is_i64() => Type::Int,
        Json::Number(_) => Type::Float,
        Json::String(_) => Type::String,
        _ => Type::Any,
    }
}

impl Given {
    /// A literal as this type holds it, or `None` if it does not fit or is no literal.
    pub fn as_literal(&self, wanted: &Type) -> Option<Json> {
        match self {
            Self::Literal(literal) => wanted.read(literal).is_ok().then(|| literal.clone()),
            Self::Text(text) => convert(text, wanted),
            _ => None,
        }
    }
}
