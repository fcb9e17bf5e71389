//! What a new placeholder type starts as, from where it is used or is about to be.

use indexmap::IndexMap;
use treewright_model::{BuiltIn, Kind, Name, NodeType, ParamSpec, Type, bound_key, template_text};
use treewright_project::document::{Structure, Target};
use treewright_project::search::{Symbol, Use, find_uses};

use crate::command::Pick;
use crate::workbench::Workbench;

/// A type that trees use already starts with the parameters that they give it.
pub fn guessed_type(workbench: &Workbench, name: &Name, then: Option<&Pick>) -> NodeType {
    let sources = workbench.document().sources();
    let uses = find_uses(sources, &Symbol::Type(name.clone()));
    let mut params: IndexMap<Name, ParamSpec> = IndexMap::new();
    for Use { file, node, .. } in &uses {
        for (param, value) in node.params.iter() {
            let key = bound_key(value).and_then(|key| sources.trees[file].blackboard.get(key));
            let literal = [Type::Bool, Type::Float, Type::String, Type::Vec2, Type::Vec3]
                .into_iter()
                .find(|guess| guess.read(value).is_ok())
                .or(template_text(value).map(|_| Type::String));
            let value_type = key.map(|key| key.value_type.clone()).or(literal).unwrap_or_default();
            let named = key.and_then(|key| key.named.clone());
            params.entry(param.clone()).or_insert(ParamSpec { optional: true, named, ..ParamSpec::new(value_type) });
        }
    }
    let kind = guessed_kind(workbench, &uses, then);
    let simulate_as = (!kind.is_leaf()).then(|| BuiltIn::Sequence.into());
    NodeType { kind, params, simulate_as, category: "Placeholders".to_owned(), ..NodeType::default() }
}

fn guessed_kind(workbench: &Workbench, uses: &[Use], then: Option<&Pick>) -> Kind {
    let document = workbench.document();
    let goes_to_clean_up = workbench.active_path().is_some_and(|top| {
        let structure = Structure { document, top };
        let target = if let Some(Pick::Add(target)) = then { target.clone() } else { None };
        structure.is_in_clean_up(&target.unwrap_or_else(|| structure.default_target(workbench.primary(), 1)))
    });
    let stands_in_clean_up =
        |each: &Use| Structure { document, top: &each.file }.is_in_clean_up(&Target::After(each.node.id.clone()));
    match uses.iter().map(|each| each.node.children.len()).max() {
        _ if then == Some(&Pick::Wrap) => Kind::Decorator,
        Some(2..) => Kind::Composite,
        Some(1) => Kind::Decorator,
        // A clean-up cannot hold an action.
        Some(0) if uses.iter().any(stands_in_clean_up) => Kind::Command,
        None if goes_to_clean_up => Kind::Command,
        _ => Kind::Action,
    }
}
