//! An outline as indented text, for a message or a design document.

use treewright_model::{Catalog, Node, Tree};

use super::outline::OutlineNode;
use super::text::printable;

/// Each branch comes with its tree and its parent there.
pub fn branches_as_text<'a>(
    catalog: &Catalog,
    branches: impl IntoIterator<Item = (&'a Tree, Option<&'a Node>, &'a Node)>,
) -> String {
    let mut text = String::new();
    for (tree, parent, node) in branches {
        write_node(&mut text, &OutlineNode::new(catalog, tree, parent, node), "", "");
    }
    text
}

fn write_node(text: &mut String, node: &OutlineNode, indent: &str, marker: &str) {
    let inner = format!("{indent}{}", " ".repeat(marker.len().max(2)));
    // Further lines of a designer's text are indented past any marker, so that they cannot pass for nodes.
    let mut write = |start: &str, line: String| {
        *text += start;
        *text += &printable(&line).replace('\n', &format!("\n{inner}    "));
        text.push('\n');
    };
    let role = node.role.as_ref().map(|role| format!("[{role}] ")).unwrap_or_default();
    let remarks = if node.remarks.is_empty() { String::new() } else { format!(" ({})", node.remarks.join("; ")) };
    write(indent, format!("{marker}{role}{}{remarks}", node.title));
    for (label, value) in &node.details {
        write(&inner, format!("  {label}: {value}"));
    }
    if !node.note.is_empty() {
        write(&inner, format!("  Note: {}", node.note));
    }
    for child in &node.children {
        write_node(text, child, &inner, &child.marker());
    }
}
