//! What the picture says of a node besides its caption.

use treewright_model::format::{canonical_json, caption, state_namesake};
use treewright_model::lines::is_speaker;
use treewright_model::{
    BuiltIn, Catalog, Json, Node, NodeType, ParamSpec, Transition, Type, bound_key, formula_text, shortened,
    template_text,
};

use crate::rows::Rows;

/// What a node is to its parent, such as "Then", "Case calm", "Score 100 - hp" or "×3".
pub fn role(catalog: &Catalog, parent: &Node, child: &Node) -> Option<String> {
    role_under(catalog.built_in(parent), parent, child)
}

/// The [`role`] under a parent that is known to be `built_in`.
pub(crate) fn role_under(built_in: Option<BuiltIn>, parent: &Node, child: &Node) -> Option<String> {
    let is_child = |node: &Node| node.id == child.id;
    let of_parent = match built_in {
        Some(BuiltIn::Switch) => {
            Some(child.setting("case").map_or("Otherwise".to_owned(), |case| format!("Case {}", value_text(case))))
        }
        Some(BuiltIn::Utility) => Some(format!("Score {}", child.setting("score").map_or("…".to_owned(), value_text))),
        Some(BuiltIn::StateMachine) if !child.disabled => {
            let first = parent.children.iter().find(|state| !state.disabled);
            first.filter(|first| is_child(first)).map(|_| "Start".to_owned())
        }
        Some(BuiltIn::Parallel) => {
            let end = parent.param("main");
            let main =
                end.and_then(|end| if end == "first" { parent.children.first() } else { parent.children.last() });
            main.filter(|main| is_child(main)).map(|_| "Main".to_owned())
        }
        _ => {
            let mut roles = parent.children.iter().zip(built_in.map_or(&[][..], BuiltIn::child_roles));
            let role = roles.find(|(sibling, _)| is_child(sibling)).map(|(_, role)| *role);
            role.filter(|role| !same_letters(role, &child.name)).map(str::to_owned)
        }
    };
    of_parent.or_else(|| {
        let weight = value_text(child.weight.as_ref()?);
        Some(if weight.contains(' ') { format!("×({weight})") } else { format!("×{weight}") })
    })
}

/// Whether two names differ only in case, spaces and punctuation.
pub(crate) fn same_letters(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// The states that a state's own transitions lead to.
pub fn exits(rows: &Rows, state: usize, catalog: &Catalog) -> Option<String> {
    const MAX_NAMED: usize = 4;
    let written = rows[state].node.setting(Transition::LIST)?;
    rows[state].parent.filter(|parent| catalog.built_in(&rows[*parent].node) == Some(BuiltIn::StateMachine))?;
    let mut targets = Vec::new();
    for transition in Transition::all(Some(written)) {
        if !targets.contains(&transition.to) && targets.len() < MAX_NAMED {
            targets.push(transition.to);
        }
    }
    let found = targets.iter().filter_map(|id| rows.sibling(state, id));
    let labels: Vec<String> = found.map(|target| target_label(&rows[target].node, catalog)).collect();
    (!labels.is_empty()).then(|| format!("→ {}", labels.join(", ")))
}

/// What a transition calls the state that it leads to. It is cut short, since any number of them may repeat it.
pub(crate) fn target_label(state: &Node, catalog: &Catalog) -> String {
    const MAX_CHARS: usize = 200;
    let namesake = state_namesake(state, catalog);
    match namesake.name.as_str() {
        "" => shortened(&caption(namesake, catalog), MAX_CHARS).into_owned(),
        name => shortened(name, MAX_CHARS).into_owned(),
    }
}

/// Whether a node's children get numbers: their order decides which runs first, and nothing else says so.
pub(crate) fn numbers_children(node: &Node, node_type: Option<&NodeType>) -> bool {
    use BuiltIn::{Priority, ReactiveSequence, Selector, Sequence};
    node.children.len() > 1
        && node_type.is_some_and(|known| {
            matches!(known.built_in, None | Some(Sequence | Selector | ReactiveSequence | Priority))
        })
}

/// When a transition is taken, such as "on success, if hull < 0.5".
pub fn transition_label(transition: &Transition) -> String {
    let result = transition.on.map(|succeeded| if succeeded { "success" } else { "failure" });
    let on = result.or(transition.event.as_deref()).map(|cause| format!("on {cause}"));
    let condition = transition.condition.as_ref().map(|condition| format!("if {}", value_text(condition)));
    match (on, condition) {
        (Some(on), Some(condition)) => format!("{on}, {condition}"),
        (on, condition) => on.or(condition).unwrap_or_else(|| "always".to_owned()),
    }
}

/// A literal, key, formula or template as a designer would say it: no quotes, 3 for 3.0, and `(1, 2)` for a position.
pub fn value_text(value: &Json) -> String {
    if let Some(text) = value.as_str().or(bound_key(value)).or(formula_text(value)).or(template_text(value)) {
        return text.to_owned();
    }
    match value {
        Json::Array(items) => {
            let listed = items.iter().map(value_text).collect::<Vec<_>>().join(", ");
            let is_position = matches!(items.len(), 2 | 3) && items.iter().all(Json::is_number);
            if is_position { format!("({listed})") } else { format!("[{listed}]") }
        }
        Json::Object(fields) => {
            let fields: Vec<String> =
                fields.iter().map(|(name, field)| format!("{name}: {}", value_text(field))).collect();
            format!("{{{}}}", fields.join(", "))
        }
        _ => canonical_json(value).to_string(),
    }
}

/// The node's multi-line and filled-in texts, inside lists and records too.
pub fn dialogue<'a>(node: &'a Node, catalog: &Catalog) -> Vec<&'a str> {
    spoken(node, catalog).into_iter().map(|(_, line)| line).collect()
}

/// Who says a line, if the node or the record that holds it names a speaker, and the line.
type Spoken<'a> = (Option<&'a str>, &'a str);

/// The [`dialogue`] with its speakers.
pub(crate) fn spoken<'a>(node: &'a Node, catalog: &Catalog) -> Vec<Spoken<'a>> {
    let speaker = node.params.iter().find(|(name, _)| is_speaker(name)).and_then(|(_, speaker)| speaker.as_str());
    let mut lines = Vec::new();
    for (name, spec) in catalog.nodes.get(&node.type_name).iter().flat_map(|node_type| &node_type.params) {
        if let Some(value) = node.param(name) {
            // A list after the node's own line holds the answers to it.
            let speaker = speaker.filter(|_| lines.is_empty() || !value.is_array());
            collect_dialogue(value, spec, speaker, &mut lines);
        }
    }
    lines.retain(|(_, line)| !line.is_empty());
    lines
}

fn collect_dialogue<'a>(value: &'a Json, spec: &ParamSpec, speaker: Option<&'a str>, lines: &mut Vec<Spoken<'a>>) {
    match (value, &spec.value_type) {
        _ if let Some(template) = template_text(value) => lines.push((speaker, template)),
        (Json::String(text), Type::String) if spec.multiline => lines.push((speaker, text)),
        (Json::Array(items), Type::List(item)) => {
            items.iter().for_each(|value| collect_dialogue(value, item, speaker, lines));
        }
        (Json::Object(given), Type::Record(fields)) => {
            let speaker = given.iter().find(|(name, _)| is_speaker(name)).map_or(speaker, |(_, own)| own.as_str());
            for (value, field) in fields.iter().filter_map(|(name, field)| Some((given.get(name.as_str())?, field))) {
                collect_dialogue(value, field, speaker, lines);
            }
        }
        _ => {}
    }
}
