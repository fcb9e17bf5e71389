//! Reads the behaviour trees of LimboAI, which are Godot's text resources (`.tres`).
//!
//! `loader` gives a graph of resources, and `convert` walks its tasks. Unlike the other readers, this one declares each
//! tree's keys itself, since a blackboard plan gives their types.

mod blackboard;
mod blackboard_plan;
mod composites;
mod convert;
mod decorators;
mod engine_tasks;
mod game_types;
mod loader;
mod locator;
mod nodes;
mod operators;
mod scopes;
mod script_source;
mod script_tasks;
mod sections;
mod syntax;
#[cfg(test)]
mod syntax_tests;
mod utility_tasks;
mod values;
mod variable_tasks;
mod variant;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use treewright_model::format::{FileKind, decode_text};
use treewright_model::{Diagnostic, KeyDecl, MAX_LEVELS, Name, Tree, Type};

use self::convert::{ConvertedTree, Converter, tree_id};
use self::loader::Loader;
use self::nodes::{looping, wrap};
use self::sections::read_header;
use self::values::Literal;
use self::variant::Resource;
use crate::input::{Input, has_ending, unsupported};
use crate::ir::{ImportedNode, ImportedProject, ImportedTree, ParamValue, TypeRef};

/// Whether a file is one of Godot's, by its ending or its first tag.
pub fn is_resource(input: &Input) -> bool {
    has_ending(&input.path, &["tres"]) || header(input).is_some_and(|(name, _)| name.starts_with("gd_"))
}

/// Whether a file says that it is a behaviour tree.
pub fn is_tree(input: &Input) -> bool {
    header(input).is_some_and(|(name, class)| name == "gd_resource" && class == "BehaviorTree")
}

/// The name and the `type` of a file's first tag.
fn header(input: &Input) -> Option<(String, String)> {
    let tag = read_header(&decode_text(&input.name, &input.bytes).ok()?)?;
    Some((tag.name.clone(), tag.field("type")))
}

/// Adds the trees of `inputs`, and those that they call, to `imported`. `existing` are the trees of the project.
pub fn read(
    inputs: &[Input],
    existing: &BTreeMap<String, Arc<Tree>>,
    imported: &mut ImportedProject,
) -> Result<(), Diagnostic> {
    let mut converter = Converter::default();
    let mut loader = Loader::new(inputs, &mut converter.locator);
    let resources: Vec<Rc<Resource>> = inputs.iter().map(|input| loader.load(input)).collect::<Result<_, _>>()?;
    let mut named: Vec<usize> = Vec::new();
    for resource in &resources {
        if resource.class != "BehaviorTree" {
            let cause = format!("this resource's type is '{}', not LimboAI's BehaviorTree", resource.class);
            return Err(unsupported(&resource.file, 1, &cause));
        }
        named.push(converter.tree(resource, "")?);
    }
    for (file, scripts) in converter.scripts.missing {
        let list: String = scripts.into_iter().collect::<Vec<String>>().join(", ");
        let text = format!(
            "These scripts were not found, so their nodes lack the parameters that Godot left out for having their \
             default values, and it is a guess which variables they write: {list}."
        );
        imported.remark(&file, text);
    }
    imported.declared.extend(converter.types);
    let called: BTreeSet<String> = existing.values().flat_map(|tree| tree.all_embedded_paths()).collect();
    let mut trees: Vec<(usize, ImportedTree)> = Vec::new();
    for (index, tree) in converter.trees.into_iter().enumerate() {
        let is_main = !tree.is_embedded && !called.contains(&format!("{}{}", tree.title, FileKind::Tree.ending()));
        trees.push((index, finish(tree, is_main, imported)?));
    }
    for (_, tree) in trees.iter().rev() {
        widen_to_fit(tree, imported);
    }
    // The files that were named come first, in their order.
    trees.sort_by_cached_key(|(index, _)| named.iter().position(|each| each == index).unwrap_or(usize::MAX));
    imported.trees.extend(trees.into_iter().map(|(_, tree)| tree));
    Ok(())
}

fn finish(tree: ConvertedTree, is_main: bool, imported: &mut ImportedProject) -> Result<ImportedTree, Diagnostic> {
    let ConvertedTree { title, description, mut root, blackboard, source, .. } = tree;
    if is_main {
        // A restart by the game would not do: limits and cooldowns would forget, and keys would be reset.
        root = looping("Repeat", wrap("AlwaysSucceed", root)).named("Start again whenever it ends");
    }
    if levels(&root) > MAX_LEVELS {
        return Err(
            source.problem("root_task", format!("once converted, this tree is more than {MAX_LEVELS} levels deep"))
        );
    }
    let id: String = tree_id(&title);
    imported.declared_keys.insert(id.clone(), blackboard.declare(is_main, &mut root.remarks));
    Ok(ImportedTree { id, title, description, is_main, root })
}

fn levels(node: &ImportedNode) -> usize {
    1 + node.children.iter().map(levels).max().unwrap_or(0)
}

/// Lets each parameter, of a placeholder or of an embedded tree, take any value if `tree` gives it a key of another type.
fn widen_to_fit(tree: &ImportedTree, imported: &mut ImportedProject) {
    let keys: BTreeMap<Name, KeyDecl> = imported.declared_keys[&tree.id].clone();
    for (node, (param, given)) in
        tree.root.descendants().flat_map(|node| node.params.iter().map(move |param| (node, param)))
    {
        let ParamValue::Key(key) = given else { continue };
        let taken = match &node.type_ref {
            TypeRef::BuiltIn(_) => None,
            TypeRef::Custom(name, _) => {
                let spec = imported.declared.get_mut(name).and_then(|declared| declared.params.get_mut(param));
                spec.filter(|spec| !spec.output && !spec.value_type.accepts(&keys[key].value_type)).map(|spec| {
                    (spec.min, spec.max, spec.optional) = (None, None, true);
                    (&mut spec.value_type, &mut spec.default)
                })
            }
            TypeRef::Subtree { id, .. } => {
                let inner = imported.declared_keys.get_mut(id).and_then(|inner| inner.get_mut(param));
                let unfit = inner.filter(|inner| !inner.value_type.accepts(&keys[key].value_type));
                unfit.map(|inner| (&mut inner.value_type, &mut inner.default))
            }
        };
        if let Some((value_type, default)) = taken {
            let old = Literal { value_type: std::mem::take(value_type), json: default.take(), loss: None };
            *default = old.json.clone().filter(|_| old.fits(&Type::Any));
        }
    }
}
