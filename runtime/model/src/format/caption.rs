//! What a node says about itself: "Time out after 8 s".

use super::writer::canonical_json;
use crate::compact::{lowercase, uppercase};
use crate::{
    Catalog, Json, Kind, Node, NodeType, ParamSpec, ProjectPath, Type, bound_key, formula_text, shortened,
    template_text,
};

const MAX_VALUE_CHARS: usize = 80;
/// Stands for a value that is still to be given.
const BLANK: &str = "…";

/// The designer's name for a node, or else its caption.
pub fn node_label(node: &Node, catalog: &Catalog) -> String {
    if node.name.is_empty() { caption(node, catalog) } else { node.name.clone() }
}

/// The node that gives a state its name: the first with one among its decorators, or else the node that they wrap.
pub fn state_namesake<'a>(state: &'a Node, catalog: &Catalog) -> &'a Node {
    let is_decorator = catalog.nodes.get(&state.type_name).is_some_and(|known| known.kind == Kind::Decorator);
    match state.children.as_slice() {
        [wrapped] if is_decorator && state.name.is_empty() => state_namesake(wrapped, catalog),
        _ => state,
    }
}

/// What a child of a `StateMachine` is called. Wrapping it in a decorator does not change that.
pub fn state_label(state: &Node, catalog: &Catalog) -> String {
    node_label(state_namesake(state, catalog), catalog)
}

/// The caption of the node's type with its parameters filled in, on one line. Long values are cut.
pub fn caption(node: &Node, catalog: &Catalog) -> String {
    caption_within(node, catalog, MAX_VALUE_CHARS)
}

/// The [`caption`] with up to `max_chars` characters of each value.
pub fn caption_within(node: &Node, catalog: &Catalog, max_chars: usize) -> String {
    let Some(node_type) = catalog.nodes.get(&node.type_name) else { return type_title(&node.type_name) };
    let reworded: Option<String> = node_type.built_in.and_then(|built_in| built_in.reworded_caption(node));
    match reworded.as_deref().unwrap_or(&node_type.caption) {
        "" => type_title(&node.type_name),
        template => fill(template, node, node_type, max_chars),
    }
}

fn fill(template: &str, node: &Node, node_type: &NodeType, max_chars: usize) -> String {
    let mut text = String::new();
    let mut rest: &str = template;
    while let Some((before, (name, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        text += before;
        rest = after;
        let Some(spec) = node_type.params.get(name) else {
            text.extend(["{", name, "}"]);
            continue;
        };
        let value: Option<&Json> = node.params.get(name).or(spec.default.as_ref());
        text += &value.map_or(BLANK.to_owned(), |value| shown(value, spec, max_chars));
        // "Wait delay" reads better than "Wait delay s".
        if value.and_then(|value| bound_key(value).or(formula_text(value))).is_some() && !spec.unit.is_empty() {
            let after_unit: Option<&str> = rest.strip_prefix(' ').and_then(|rest| rest.strip_prefix(&spec.unit));
            rest = after_unit.filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(rest);
        }
    }
    (text + rest).replace(char::is_control, " ")
}

fn shown(value: &Json, spec: &ParamSpec, max_chars: usize) -> String {
    match (value, &spec.value_type) {
        (Json::Null, _) => BLANK.to_owned(),
        (Json::String(text), _) if text.is_empty() => BLANK.to_owned(),
        (Json::String(path), Type::Tree(_) | Type::Asset) => {
            let path = ProjectPath::with_slashes(path);
            let file = ProjectPath::new(&path).file_name();
            shortened(file.trim_end_matches(".tree.json"), max_chars).into_owned()
        }
        (Json::String(text), _) => shortened(text, max_chars).into_owned(),
        (Json::Array(axes), Type::Vec2 | Type::Vec3) if axes.len() <= 3 => {
            format!("({})", axes.iter().map(|axis| canonical_json(axis).to_string()).collect::<Vec<_>>().join(", "))
        }
        (Json::Array(items), _) => format!("{} item{}", items.len(), if items.len() == 1 { "" } else { "s" }),
        (Json::Object(_), _) => match bound_key(value).or(formula_text(value)).or(template_text(value)) {
            Some("") => BLANK.to_owned(),
            written => shortened(written.unwrap_or("{…}"), max_chars).into_owned(),
        },
        (Json::Number(_), Type::Entity) => format!("#{}", canonical_json(value)),
        (Json::Number(_) | Json::Bool(_), _) => canonical_json(value).to_string(),
    }
}

/// A type's or a parameter's name in words: `FlyTo` is "Fly to", and `spawn_NPC` is "Spawn NPC".
pub fn type_title(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut title = String::with_capacity(name.len() + 4);
    for (at, &letter) in letters.iter().enumerate() {
        let before: char = if at == 0 { ' ' } else { letters[at - 1] };
        let opens_word = letter.is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let is_gap = letter == '_' || letter.is_whitespace() || letter.is_control();
        let is_boundary = opens_word && before.is_alphanumeric()
            || (letter.is_uppercase() || letter.is_ascii_digit()) && before.is_lowercase();
        if (is_gap || is_boundary) && !title.is_empty() && !title.ends_with(' ') {
            title.push(' ');
        }
        match letter {
            _ if is_gap => {}
            _ if title.is_empty() => title += &uppercase(letter.encode_utf8(&mut [0; 4])),
            _ if opens_word => title += &lowercase(letter.encode_utf8(&mut [0; 4])),
            _ => title.push(letter),
        }
    }
    if title.is_empty() { name.to_owned() } else { title.trim_end().to_owned() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::caption;
    use crate::format::load_files;

    #[test]
    fn formulas_and_templates_read_as_they_were_typed() {
        for (root, expected) in [
            (json!({ "type": "Wait", "params": { "seconds": { "$expr": "2 + wave" } } }), "Wait 2 + wave"),
            (json!({ "type": "Log", "params": { "message": { "$text": "{n} left", "id": "a" } } }), "Log {n} left"),
            (json!({ "type": "Log", "params": { "message": { "$text": "" } } }), "Log …"),
        ] {
            let sources =
                load_files([("a.tree.json".to_owned(), json!({ "format": 1, "root": root }).to_string())]).sources;
            assert_eq!(caption(sources.trees["a.tree.json"].root.as_ref().unwrap(), &sources.catalog), expected);
        }
    }
}
