//! What a node is to its parent, in a few words.

use treewright_model::format::node_label;
use treewright_model::{BuiltIn, Catalog, Json, Node, Transition, bound_key, formula_text};

use crate::ui::theme::icon;
use crate::ui::values::plain;

/// Such as "Then", "Case calm", "Score 100 - hp" or "×3".
pub fn role(catalog: &Catalog, parent: &Node, child: &Node) -> Option<String> {
    let built_in = catalog.built_in(parent);
    let is_child = |node: &Node| node.id == child.id;
    let of_parent = match built_in {
        Some(BuiltIn::Switch) => {
            Some(child.setting("case").map_or("Otherwise".to_owned(), |case| format!("Case {}", words(case))))
        }
        Some(BuiltIn::Utility) => Some(format!("Score {}", child.setting("score").map_or("…".to_owned(), words))),
        Some(BuiltIn::StateMachine) => {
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
            roles.find(|(sibling, _)| is_child(sibling)).map(|(_, role)| (*role).to_owned())
        }
    };
    of_parent.or_else(|| {
        let weight = words(child.weight.as_ref()?);
        Some(if weight.contains(' ') { format!("×({weight})") } else { format!("×{weight}") })
    })
}

/// The states that a state's own transitions lead to.
pub fn exits(catalog: &Catalog, machine: &Node, state: &Node) -> Option<String> {
    const MAX_NAMED: usize = 4;
    let written = state.setting("transitions").filter(|_| catalog.built_in(machine) == Some(BuiltIn::StateMachine));
    let mut targets = Vec::new();
    for transition in Transition::all(written) {
        if !targets.contains(&transition.to) && targets.len() < MAX_NAMED {
            targets.push(transition.to);
        }
    }
    let found = targets.iter().filter_map(|id| machine.children.iter().find(|sibling| sibling.id == *id));
    let labels: Vec<String> = found.map(|target| node_label(target, catalog)).collect();
    (!labels.is_empty()).then(|| format!("{} {}", icon::ARROW_RIGHT, labels.join(", ")))
}

fn words(value: &Json) -> String {
    bound_key(value).or(formula_text(value)).map_or_else(|| plain(value), str::to_owned)
}
