//! Merges a file of any kind, with one side chosen for all its conflicts.

use treewright_model::format::{Parsed, read_catalog, write_catalog};
use treewright_model::{Catalog, Tree};

use super::conflict::Conflict;
use super::difference::{Difference, differences};
use super::element::{Element, Shape, merge_file};
use super::lines::merge_translations;
use super::resolve::resolve;
use super::trees::merge_trees;
use super::versions::{Side, Versions};
use super::wording::Wording;
use crate::document::Content;
use crate::scenario::{ScenarioFile, read_scenario, write_scenario};

pub struct Merged<T> {
    /// Has every change that combines, and the chosen side of each conflict.
    pub value: T,
    /// The same whichever side was chosen.
    pub conflicts: Vec<Wording>,
}

/// Merges two versions of a file. There is no `base` if both sides created it.
/// The catalog supplies wording, the types of parameters, and which nodes take any number of children.
pub fn merge_content(
    base: Option<&Content>,
    ours: &Content,
    theirs: &Content,
    side: Side,
    catalog: &Catalog,
) -> Merged<Content> {
    let contents = Versions { base, ours: Some(ours), theirs: Some(theirs) };
    if let Some(Some(agreed)) = contents.agreed() {
        return Merged { value: (*agreed).clone(), conflicts: Vec::new() };
    }
    let merged = match (ours, theirs) {
        (Content::Tree(ours), Content::Tree(theirs)) => {
            let base = base.and_then(Content::as_tree).cloned().unwrap_or_default();
            Some(merge_tree(&Versions { base: &*base, ours, theirs }, side, catalog))
        }
        (Content::Catalog(ours), Content::Catalog(theirs)) => {
            let base = base.and_then(Content::as_catalog).cloned().unwrap_or_default();
            merge_by_field(&Versions { base: &*base, ours, theirs }, side, catalog_element, read_catalog)
        }
        (Content::Scenario(ours), Content::Scenario(theirs)) => {
            let base = base.and_then(Content::as_scenario).cloned().unwrap_or_default();
            merge_by_field(&Versions { base: &*base, ours, theirs }, side, scenario_element, read_scenario)
        }
        (Content::Translation(ours), Content::Translation(theirs)) => {
            let base = base.and_then(Content::as_translation).cloned().unwrap_or_default();
            let (value, conflicts) = merge_translations(&Versions { base: &*base, ours, theirs }, side);
            Some(Merged { value: value.into(), conflicts })
        }
        _ => None,
    };
    merged.unwrap_or_else(|| {
        let describe = |content: &Content| {
            if content.kind().is_some() { "this version" } else { "a version that cannot be read" }.to_owned()
        };
        let conflict = Wording { title: "The whole file".to_owned(), ours: describe(ours), theirs: describe(theirs) };
        Merged { value: if side == Side::Ours { ours } else { theirs }.clone(), conflicts: vec![conflict] }
    })
}

fn merge_tree(trees: &Versions<&Tree>, side: Side, catalog: &Catalog) -> Merged<Content> {
    let (merged, conflicts) = merge_trees(trees, catalog);
    let wordings = Conflict::describe(&conflicts, &merged, catalog);
    // If the choices do not fit together, the tree keeps both sides, as it does after a merge by git.
    Merged { value: resolve(&merged, &conflicts, side).unwrap_or(merged).into(), conflicts: wordings }
}

/// Merges the files' canonical JSON, so every field of the format takes part without being named here.
fn merge_by_field<T: Into<Content>>(
    files: &Versions<&T>,
    side: Side,
    to_element: fn(&T) -> Option<Element>,
    read: fn(&str, &[u8]) -> Parsed<T>,
) -> Option<Merged<Content>> {
    let [ours, theirs] = merge_file(&files.map(|file| to_element(file)).transpose()?, read)?;
    let wording = |Difference { path, values: [ours, theirs] }| Wording { title: path.join(" › "), ours, theirs };
    let conflicts = differences(&to_element(&ours)?, &to_element(&theirs)?).into_iter().map(wording).collect();
    Some(Merged { value: if side == Side::Ours { ours } else { theirs }.into(), conflicts })
}

// Files leave out collections that are empty. These put them back, so that a first or last item merges like any other.

const EMPTY_LIST: Shape = Shape::List(Vec::new());
const EMPTY_RECORD: Shape = Shape::Record(Vec::new());

fn catalog_element(catalog: &Catalog) -> Option<Element> {
    let mut file = Element::parse(&write_catalog(catalog))?;
    if let Shape::Record(node_types) = &mut file.field_or_insert("nodes", EMPTY_RECORD)?.shape {
        for (_, node_type) in node_types {
            node_type.field_or_insert("keywords", EMPTY_LIST);
            node_type.field_or_insert("params", EMPTY_RECORD);
            node_type.sort_fields();
        }
    }
    file.field_or_insert("events", EMPTY_RECORD);
    file.field_or_insert("types", EMPTY_RECORD);
    file.sort_fields();
    Some(file)
}

fn scenario_element(scenario: &ScenarioFile) -> Option<Element> {
    let mut file = Element::parse(&write_scenario(scenario))?;
    file.field_or_insert("blackboard", EMPTY_RECORD);
    file.field_or_insert("stubs", EMPTY_RECORD);
    file.field_or_insert("timeline", EMPTY_LIST);
    file.field_or_insert("expect", EMPTY_LIST);
    file.sort_fields();
    Some(file)
}
