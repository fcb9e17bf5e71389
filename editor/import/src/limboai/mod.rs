//! Reads the behaviour trees of LimboAI, which are Godot's text resources (`.tres`).
//!
//! `loader` gives a graph of resources, and `convert` walks its tasks. Unlike the other readers, this one declares each
//! tree's keys itself, since a blackboard plan gives their types.

mod bbcode;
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
mod titles;
mod utility_tasks;
mod values;
mod variable_tasks;
mod variant;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use treewright_model::format::decode_text;
use treewright_model::{Diagnostic, KeyDecl, MAX_LEVELS, Name, Tree, Type};

use self::convert::{ConvertedTree, Converter, tree_id};
use self::loader::Loader;
pub use self::loader::check_syntax;
use self::nodes::wrap;
use self::sections::read_header;
use self::titles::{Titles, name_of};
use self::values::Literal;
use self::variant::Resource;
use crate::input::{Input, has_ending, unsupported};
use crate::ir::{ImportedNode, ImportedProject, ImportedTree, ParamValue, TypeRef};
use crate::paths::file_name;
use crate::plan::CATALOG;

/// Whether a file is one of Godot's, by its ending or its first tag.
pub fn is_resource(input: &Input) -> bool {
    has_ending(&input.path, &["tres"]) || header(input).is_some_and(|(name, _)| name.starts_with("gd_"))
}

/// Whether a resource says that it is a behaviour tree, or is too damaged to say what it is.
pub fn may_be_tree(text: &str) -> bool {
    let header = text.find("[gd_resource").and_then(|start| read_header(&text[start..]));
    header.is_none_or(|header| header.field("type") == "BehaviorTree")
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
    converter.titles = Titles::new(existing);
    let mut loader = Loader::new(inputs, &imported.left_out, &mut converter.locator);
    let resources: Vec<Rc<Resource>> = inputs.iter().map(|input| loader.load(input)).collect::<Result<_, _>>()?;
    let mut named: Vec<usize> = Vec::new();
    for resource in &resources {
        if resource.class != "BehaviorTree" {
            let cause = format!("this resource's type is '{}', not LimboAI's BehaviorTree", resource.class);
            return Err(unsupported(&resource.file, 1, &cause));
        }
        named.push(converter.tree(resource, "")?);
    }
    if !converter.scripts.missing.is_empty() {
        let list: String = converter.scripts.missing.into_iter().collect::<Vec<String>>().join(", ");
        let text = format!(
            "These scripts were not found, so their nodes lack the parameters that Godot left out for having their \
             default values, and it is a guess which variables they write: {list}."
        );
        imported.remark(CATALOG, text);
    }
    imported.declared.extend(converter.types);
    let called: BTreeSet<String> = existing.values().flat_map(|tree| tree.all_embedded_paths()).collect();
    let mut trees: Vec<(usize, ImportedTree)> = Vec::new();
    for (index, tree) in converter.trees.into_iter().enumerate() {
        let is_main = !tree.is_embedded && !called.contains(&file_name(&tree.title));
        let stem: String = name_of(Path::new(&*tree.source.file));
        if tree.source.is_file_tree() && tree.title != stem {
            let text = format!("Another tree is called '{stem}', so this one is kept as '{}'.", tree.title);
            imported.remark(&tree.source.file, text);
        }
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
        root = wrap("Repeat", wrap("AlwaysSucceed", root)).named("Start again whenever it ends");
    }
    if levels(&root) > MAX_LEVELS {
        return Err(
            source.problem("root_task", format!("once converted, this tree is more than {MAX_LEVELS} levels deep"))
        );
    }
    if blackboard.has_unknown_readers && blackboard.used().any(|(_, variable)| variable.first_use.is_none()) {
        root.allow.push("unused-key".into());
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
