//! The outlines in `docs/recipes.md` are those of the trees in `docs/recipes`. `TREEWRIGHT_UPDATE_DOCS=1` rewrites them.

use std::fs;
use std::path::Path;

use treewright_model::format::{caption, load_folder};
use treewright_model::{Catalog, Json, Node, Transition, Tree, bound_key};

/// Opens an outline. The tree's path follows on the same line.
const FENCE: &str = "```text ";

#[test]
fn the_page_shows_every_recipe_as_it_is() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let mut sources = load_folder(&docs.join("recipes")).sources;
    let page = fs::read_to_string(docs.join("recipes.md")).unwrap();

    let mut parts = page.split(FENCE);
    let mut current = parts.next().unwrap().to_owned();
    for part in parts {
        let (path, rest) = part.split_once('\n').unwrap();
        let (_, prose) = rest.split_once("```").unwrap();
        let tree = sources.trees.remove(path).unwrap_or_else(|| panic!("{path} is missing, or shown twice"));
        let lines = outline(tree.root.as_ref().unwrap(), &tree, &sources.catalog);
        current += &format!("{FENCE}{path}\n{}\n```{prose}", lines.join("\n"));
    }
    assert!(sources.trees.is_empty(), "the page leaves out {:?}", sources.trees.keys());

    if std::env::var_os("TREEWRIGHT_UPDATE_DOCS").is_some() {
        fs::write(docs.join("recipes.md"), current).unwrap();
    } else {
        assert!(page == current, "docs/recipes.md is out of date; run this test with TREEWRIGHT_UPDATE_DOCS=1");
    }
}

fn outline(node: &Node, tree: &Tree, catalog: &Catalog) -> Vec<String> {
    let transitions = Transition::all(node.param("transitions").or(node.setting("transitions")));
    let children = node.children.iter().flat_map(|child| outline(child, tree, catalog));
    let below = transitions.map(|transition| sentence(&transition, tree)).chain(children);
    std::iter::once(row(node, catalog)).chain(below.map(|line| format!("    {line}"))).collect()
}

/// The node's name and caption, then the properties that the caption leaves out.
fn row(node: &Node, catalog: &Catalog) -> String {
    let caption = caption(node, catalog);
    let template: &str = &catalog.nodes[&node.type_name].caption;
    let is_in_caption = |name: &str, value: &Json| {
        template.contains(&format!("{{{name}}}")) || value.as_str().is_some_and(|text| caption.contains(text))
    };
    let params = node.params.iter().filter(|(name, value)| !is_in_caption(name, value));
    let properties: Vec<String> = (node.as_child.iter().chain(params))
        .filter(|(name, _)| *name != "transitions")
        .map(|(name, value)| format!("{name}: {}", words(value)))
        .collect();
    let title = if node.name.is_empty() { caption } else { format!("{}: {caption}", node.name) };
    if properties.is_empty() { title } else { format!("{title}  [{}]", properties.join("; ")) }
}

fn sentence(transition: &Transition, tree: &Tree) -> String {
    let state = tree.nodes().find(|node| node.id == transition.to).unwrap();
    assert_eq!((transition.on, &transition.event), (None, &None), "an outline shows only a transition's condition");
    format!("→ {} if {}", state.name, words(transition.condition.as_ref().unwrap()))
}

fn words(value: &Json) -> String {
    match value {
        Json::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Json::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        _ => bound_key(value).or(value.as_str()).map_or_else(|| value.to_string(), str::to_owned),
    }
}
