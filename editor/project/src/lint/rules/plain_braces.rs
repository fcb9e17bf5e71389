//! A key's name in braces, in text that is not filled in.

use std::ops::Range;

use treewright_model::expr::{escaped_template, expression_texts, template_keys};
use treewright_model::{BuiltIn, Json, Node, Place, Role, Sources, Tree, Type, template_binding};

use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::refactor::NodeParam;

pub const LINT: Lint = Lint {
    name: "plain-braces",
    explanation: "Plain text has the name of a key in braces. The player sees the braces, since only filled-in text \
                  puts the key's value there.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    if file.tree.blackboard.is_empty() {
        return;
    }
    for node in file.root.iter().flat_map(|root| root.walk(|branch| &branch.children)).map(|branch| branch.node) {
        for Mended { param, slot, .. } in mended_params(file.sources, file.tree, node) {
            let message =
                format!("'{}' is plain text, so it shows {slot} with its braces, not the key's value", param.name);
            let place = Place::Param(node.id.clone(), param.param().into());
            report.warn_about(node, place, Some(param.name), message);
        }
    }
}

struct Mended {
    param: NodeParam,
    /// The first that it has, as written.
    slot: String,
    /// Its value with filled-in text.
    value: Json,
}

fn mended_params(sources: &Sources, tree: &Tree, node: &Node) -> Vec<Mended> {
    if !node.params.iter().any(|(_, value)| has_brace(value)) {
        return Vec::new();
    }
    let mend = |param: NodeParam| {
        let mut value = param.get(node).filter(|_| !param.spec.output)?.clone();
        match param.spec.role {
            Role::Value => {}
            Role::Expression if sources.catalog.built_in(node) == Some(BuiltIn::Set) => {
                let expression = value.as_str()?.trim();
                let (_, text) =
                    expression_texts(expression).pop().filter(|(span, _)| span.len() == expression.len())?;
                value = text.into();
            }
            _ => return None,
        }
        let mut slot = None;
        fill_in(&mut value, &param.spec.value_type, tree, &mut slot);
        Some(Mended { param, slot: slot?, value })
    };
    NodeParam::all(sources, tree, node).into_iter().filter_map(mend).collect()
}

fn has_brace(value: &Json) -> bool {
    match value {
        Json::String(text) => text.contains('{'),
        Json::Array(items) => items.iter().any(has_brace),
        Json::Object(fields) => fields.values().any(has_brace),
        _ => false,
    }
}

/// Turns each text in `value` that has a key in braces into filled-in text.
fn fill_in(value: &mut Json, value_type: &Type, tree: &Tree, first: &mut Option<String>) {
    match (value_type, &mut *value) {
        (Type::String | Type::Any, Json::String(text)) => {
            let (mut template, mut from) = (String::new(), 0);
            for slot in key_slots(text, tree) {
                first.get_or_insert_with(|| text[slot.clone()].to_owned());
                template += &escaped_template(&text[from..slot.start]);
                template += &text[slot.clone()];
                from = slot.end;
            }
            if from > 0 {
                template += &escaped_template(&text[from..]);
                *value = template_binding(&template, None);
            }
        }
        (Type::List(item), Json::Array(items)) => {
            items.iter_mut().for_each(|each| fill_in(each, &item.value_type, tree, first))
        }
        (Type::Any, Json::Array(items)) => items.iter_mut().for_each(|each| fill_in(each, &Type::Any, tree, first)),
        (Type::Record(_) | Type::Any, Json::Object(given)) if !given.keys().any(|name| name.starts_with('$')) => {
            for (name, field) in given {
                let spec = if let Type::Record(fields) = value_type { fields.get(name.as_str()) } else { None };
                fill_in(field, spec.map_or(&Type::Any, |spec| &spec.value_type), tree, first);
            }
        }
        _ => {}
    }
}

/// Where `text` has braces around one of the tree's keys, or around a path into one.
fn key_slots<'a>(text: &'a str, tree: &'a Tree) -> impl Iterator<Item = Range<usize>> {
    let is_key = |name: &str| tree.blackboard.contains_key(name);
    text.match_indices('{').filter_map(move |(start, _)| {
        let end = start + 2 + text[start + 1..].find(['{', '}'])?;
        let slot = &text[start..end];
        let key = template_keys(slot, is_key).into_iter().next()?;
        let rest = &slot[key.end..];
        let is_path = rest == "}" || rest.starts_with(['.', '[']) || rest.strip_prefix(':').is_some_and(is_decimals);
        (slot.ends_with('}') && is_key(&slot[key]) && is_path && !text[..start].ends_with('{')).then_some(start..end)
    })
}

fn is_decimals(rest: &str) -> bool {
    rest.trim_end_matches('}').parse::<u8>().is_ok()
}

fn fixes(fixer: &mut Fixer) {
    let Some(node) = fixer.node() else { return };
    for Mended { param, value, .. } in mended_params(fixer.document.sources(), fixer.tree, node) {
        if fixer.problem.subject.as_ref() == Some(&param.name) {
            fixer.set("Fill in the keys", node, &param, value);
        }
    }
}
