//! The answers that a designer can pick for the outputs of a game's action.

use treewright_model::check::Arg;
use treewright_model::expr::Term;
use treewright_model::{BuiltIn, Name, ParamSpec, Type, named_key};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

/// An output that is written to a key.
pub struct OutputChoices<'a> {
    pub name: &'a Name,
    pub spec: &'a ParamSpec,
    pub key: KeyIndex,
    /// Its likely values; none if the tree and the catalog name none.
    pub values: Vec<Value>,
    /// The parameter whose lines it numbers, and the number of the first.
    pub numbers: Option<(&'a Name, i64)>,
}

/// The outputs of `node` that the tree keeps.
pub fn kept_outputs(outline: &Outline, node: NodeIndex) -> impl Iterator<Item = (&Name, &ParamSpec, KeyIndex)> {
    let outputs = outline.node_type(node).params.iter().filter(|(_, spec)| spec.output);
    outputs.filter_map(move |(name, spec)| {
        Some((name, spec, outline.key_seen_by(node, named_key(outline.source(node).param(name)?)?)?))
    })
}

/// An output's values are those of its type, or else the node's own list of options and the cases that tell them apart.
pub fn output_choices(outline: &Outline, node: NodeIndex) -> Vec<OutputChoices<'_>> {
    let choices = |(name, spec, key)| {
        let (values, numbers) = (values_of(outline, node, spec, key), numbered_list(outline, node, spec));
        OutputChoices { name, spec, key, values, numbers }
    };
    kept_outputs(outline, node).map(choices).collect()
}

fn values_of(outline: &Outline, node: NodeIndex, spec: &ParamSpec, key: KeyIndex) -> Vec<Value> {
    let key_type = &outline.key(key).declaration.value_type;
    let found: Vec<Value> = match (&spec.value_type, key_type) {
        (Type::Enum(names), _) | (_, Type::Enum(names)) => {
            names.iter().map(|name| Value::Text(name.as_str().into())).collect()
        }
        (Type::Bool, _) | (_, Type::Bool) => vec![Value::Bool(true), Value::Bool(false)],
        (Type::String | Type::Int | Type::Any, _) => {
            [line_numbers(outline, node, spec), options(outline, node), cases(outline, key)].concat()
        }
        _ => Vec::new(),
    };
    let mut values = Vec::new();
    for value in found {
        if !values.contains(&value) && spec.read(&value.to_json()).is_ok() && key_type.admit(value.clone()).is_some() {
            values.push(value);
        }
    }
    values
}

/// A whole number whose least value is 0 or 1 numbers the node's list of lines, if it has just one such list.
fn numbered_list<'a>(outline: &'a Outline, node: NodeIndex, output: &ParamSpec) -> Option<(&'a Name, i64)> {
    let first = output.min.filter(|min| output.value_type == Type::Int && [0.0, 1.0].contains(min))?;
    let mut lists = outline.node_type(node).params.iter().filter(|(_, spec)| match &spec.value_type {
        Type::List(item) => item.value_type == Type::String && (spec.translate || item.translate),
        _ => false,
    });
    let (name, _) = lists.next()?;
    lists.next().is_none().then_some((name, first as i64))
}

/// The numbers that `output` has for the lines that are written in the node.
fn line_numbers(outline: &Outline, node: NodeIndex, output: &ParamSpec) -> Vec<Value> {
    let Some((list, first)) = numbered_list(outline, node, output) else { return Vec::new() };
    let count = outline.source(node).param(list).and_then(|lines| lines.as_array()).map_or(0, Vec::len);
    (first..).take(count).map(Value::Int).collect()
}

/// The items of the lists that are written in the node.
fn options(outline: &Outline, node: NodeIndex) -> Vec<Value> {
    let lists = outline.resolved(node).args.iter().filter_map(|arg| match arg {
        Arg::Literal(Value::List(items)) => Some(items.iter().cloned()),
        _ => None,
    });
    lists.flatten().collect()
}

/// The case of a child of a `Switch`; `None` for the default.
pub fn case_of(outline: &Outline, child: NodeIndex) -> Option<Value> {
    outline.resolved(child).settings.first()?.to_expression()?.root.evaluate(&|_| None).ok()
}

/// The constants in the conditions and switches that read nothing but `key`.
fn cases(outline: &Outline, key: KeyIndex) -> Vec<Value> {
    let mut found = Vec::new();
    for node in outline.nodes() {
        match (outline.built_in(node), outline.expression(node)) {
            (Some(BuiltIn::Switch), _) if outline.keys_read(node) == [key] => {
                found.extend(outline.children(node).filter_map(|child| case_of(outline, child)));
            }
            (Some(BuiltIn::Check | BuiltIn::Guard | BuiltIn::WaitUntil), Some((condition, _)))
                if outline.keys_read(node) == [key] =>
            {
                condition.root.walk(&mut |term| {
                    if let Term::Constant(value) = term {
                        found.push(value.clone());
                    }
                });
            }
            _ => {}
        }
    }
    found
}
