//! The sheet of a catalog's placeholders: the node types that designers use and a programmer has yet to write.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::named_types::names_in;
use treewright_model::{Catalog, Kind, Name, NodeType, ParamSpec, Sources, Type, WrittenType};

use super::error::ExportError;
use super::format::Format;
use super::html::html;
use super::markdown::markdown;
use super::page::{Block, Section};
use super::values::{type_words, value_words};

/// For each node type, how many nodes of it each tree has.
type Uses<'a> = BTreeMap<&'a Name, BTreeMap<&'a str, usize>>;

/// The bytes of the file. `catalog` is the file at `path`; a placeholder that the game has since written is left out.
pub fn export_placeholders(
    sources: &Sources,
    path: &str,
    catalog: &Catalog,
    format: Format,
) -> Result<Vec<u8>, ExportError> {
    let write = match format {
        Format::Html => html,
        Format::Markdown => markdown,
        Format::Png | Format::Svg => return Err(ExportError::CatalogAsPicture),
    };
    let all = sources.catalog.nodes.iter().filter(|(_, node_type)| node_type.placeholder);
    let (own, others): (Vec<_>, Vec<_>) = all.partition(|(name, _)| catalog.nodes.contains_key(*name));
    let mut blocks = Vec::from_iter(Block::paragraph(if own.is_empty() {
        "This catalog has no placeholders."
    } else {
        "Designers use these node types, and the game lacks them. A type that the game registers under the same name \
         takes the place of its placeholder."
    }));
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().map(|(name, _)| name.as_str()).collect();
        blocks.push(Block::Paragraph(format!("Other catalogs of the project have these: {}.", names.join(", "))));
    }
    let uses = uses(sources);
    let mut sections = vec![Section { title: format!("Placeholders of {path}"), tree: None, blocks }];
    sections.extend(own.iter().map(|(name, node_type)| placeholder(name, node_type, &uses)));
    sections.extend(named_types(&sources.catalog, own.iter().flat_map(|(_, node_type)| node_type.params.values())));
    Ok(write(&sections).into())
}

fn uses(sources: &Sources) -> Uses<'_> {
    let mut uses = Uses::new();
    for (path, tree) in &sources.trees {
        for node in tree.nodes() {
            *uses.entry(&node.type_name).or_default().entry(path).or_default() += 1;
        }
    }
    uses
}

fn placeholder(name: &Name, node_type: &NodeType, uses: &Uses) -> Section {
    let kind = match node_type.kind {
        Kind::Action => "action: can take many ticks",
        Kind::Command if node_type.takes_over => "command: halts what it displaces, then acts and finishes at once",
        Kind::Command => "command: acts and finishes at once",
        Kind::Condition => "condition: answers at once and changes nothing",
        Kind::Decorator => "decorator: has one child",
        Kind::Composite => "composite: has children",
    };
    let trees: Vec<String> = uses.get(name).into_iter().flatten().map(|(path, n)| format!("{path} ({n})")).collect();
    let used = if trees.is_empty() { "no tree yet".to_owned() } else { trees.join(", ") };
    let facts = [kind.to_owned(), node_type.category.clone(), node_type.caption.clone(), used];
    let blocks = [
        Block::paragraph(&node_type.help),
        Block::table(["Kind", "Category", "Caption", "Used in"], [facts]),
        declarations("Parameter", node_type.params.iter()).or_else(|| Block::paragraph("It has no parameters.")),
    ];
    Section { title: name.to_string(), tree: None, blocks: blocks.into_iter().flatten().collect() }
}

/// The named types that `params` need, however indirectly.
fn named_types<'a>(catalog: &'a Catalog, params: impl Iterator<Item = &'a ParamSpec>) -> Option<Section> {
    let mut pending: Vec<&ParamSpec> = params.collect();
    let mut needed = BTreeSet::new();
    while let Some(spec) = pending.pop() {
        let new = names_in(spec.written_type()).into_iter().filter(|name| needed.insert(*name));
        pending.extend(new.filter_map(|name| catalog.types.get(name)));
    }
    let types = catalog.types.iter().filter(|(name, _)| needed.contains(name));
    let rows = types.map(|(name, spec)| [name.to_string(), type_words(spec.written_type()), spec.help.clone()]);
    let table = Block::table(["Name", "Type", "Help"], rows)?;
    Some(Section { title: "Named types".to_owned(), tree: None, blocks: vec![table] })
}

fn declarations<'a>(title: &'static str, specs: impl Iterator<Item = (&'a Name, &'a ParamSpec)>) -> Option<Block> {
    let mut rows = Vec::new();
    for (name, spec) in specs {
        add_declaration(&mut rows, name.to_string(), spec);
    }
    Block::table([title, "Type", "Default", "Limits", "Unit", "Help"], rows)
}

/// The fields of a record, and of a list's records, follow it in rows of their own.
fn add_declaration(rows: &mut Vec<[String; 6]>, name: String, spec: &ParamSpec) {
    let default = match &spec.default {
        _ if spec.output => "output: the node writes it to a key".to_owned(),
        Some(default) => value_words(default),
        None if spec.optional => "optional".to_owned(),
        None => "required".to_owned(),
    };
    let limits = [
        spec.min.map(|min| format!("at least {min}")),
        spec.max.map(|max| format!("at most {max}")),
        (!spec.extensions.is_empty()).then(|| format!(".{}", spec.extensions.join(" ."))),
    ];
    let limits = limits.into_iter().flatten().collect::<Vec<_>>().join(", ");
    rows.push([name.clone(), type_words(spec.written_type()), default, limits, spec.unit.clone(), spec.help.clone()]);
    let (name, holder) = match spec.written_type() {
        WrittenType::Plain(Type::List(item)) => (name + "[]", &**item),
        _ => (name, spec),
    };
    if let WrittenType::Plain(Type::Record(fields)) = holder.written_type() {
        for (field, spec) in fields.iter() {
            add_declaration(rows, format!("{name}.{field}"), spec);
        }
    }
}
