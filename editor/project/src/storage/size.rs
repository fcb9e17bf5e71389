//! Whether a file has grown too large to be saved. This is asked after every edit, so most trees are not written out.

use treewright_model::format::write_tree;
use treewright_model::{Code, Diagnostic, Json, MAX_FILE_BYTES, Node, Place, Tree};

use super::reading::text_of;
use crate::document::Content;

/// The most bytes that one byte of text takes in a file: `\u001b`.
const ESCAPED_BYTE: usize = 6;
/// A line without its indent and its texts: a field's name, a number, quotes and a comma.
const LINE: usize = 40;

/// The error of a file that has grown too large to be saved.
pub fn check_size(path: &str, content: &Content) -> Option<Diagnostic> {
    if content.as_tree().is_some_and(|tree| most_bytes(tree) as u64 <= MAX_FILE_BYTES) {
        return None;
    }
    let size = text_of(content)?.len() as u64;
    (size > MAX_FILE_BYTES).then(|| {
        let limit = MAX_FILE_BYTES >> 20;
        let message = format!("the file has grown past the limit of {limit} MiB, so it cannot be saved; split it up");
        Diagnostic::error(Code::Limit, path, Place::File, message)
    })
}

/// A size that the tree's text cannot pass.
fn most_bytes(tree: &Tree) -> usize {
    write_tree(&Tree { root: None, ..tree.clone() }).len() + tree.root.as_ref().map_or(0, |root| of_branch(root, 1))
}

/// `depth` counts the lists and objects around it.
fn of_branch(node: &Node, depth: usize) -> usize {
    // Every field is named, so that a new one cannot be forgotten.
    let Node {
        id,
        type_name,
        name,
        note,
        show_note,
        branch_color,
        disabled,
        weight,
        as_child,
        allow,
        params,
        children,
        extras,
    } = node;
    let text = |text: &str| if text.is_empty() { 0 } else { line(depth + 1, text) };
    let flags = [*show_note, branch_color.is_some(), *disabled];
    // These open on one line and close on another, as the node itself does.
    let groups = [true, !as_child.is_empty(), !params.is_empty(), !children.is_empty()];
    let count = |present: &[bool]| present.iter().filter(|is| **is).count();
    let mut bytes = (count(&flags) + 2 * count(&groups)) * line(depth + 1, "");
    bytes += text(id) + text(type_name) + text(name) + text(note);
    bytes += allow.iter().map(|name| line(depth + 1, name)).sum::<usize>();
    bytes += weight.as_ref().map_or(0, |weight| of_value("", weight, depth + 1));
    for fields in [as_child, params, &extras.fields] {
        bytes += fields.iter().map(|(name, value)| of_value(name, value, depth + 2)).sum::<usize>();
    }
    bytes +=
        extras.comments.iter().flat_map(|lines| lines.split(['\n', '\r'])).map(|each| line(depth, each)).sum::<usize>();
    bytes + children.iter().map(|child| of_branch(child, depth + 2)).sum::<usize>()
}

fn of_value(name: &str, value: &Json, depth: usize) -> usize {
    let inside: usize = match value {
        Json::String(text) => ESCAPED_BYTE * text.len(),
        Json::Array(items) => line(depth, "") + items.iter().map(|item| of_value("", item, depth + 1)).sum::<usize>(),
        Json::Object(fields) => {
            line(depth, "") + fields.iter().map(|(name, field)| of_value(name, field, depth + 1)).sum::<usize>()
        }
        Json::Null | Json::Bool(_) | Json::Number(_) => 0,
    };
    line(depth, name) + inside
}

fn line(depth: usize, text: &str) -> usize {
    2 * depth + LINE + ESCAPED_BYTE * text.len()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;

    use super::*;

    #[test]
    fn the_estimate_is_never_below_the_size_of_the_text() {
        fn escapes() -> String {
            "\u{1}".repeat(200)
        }
        let edits: [fn(&mut Node); 8] = [
            |node| (node.show_note, node.disabled) = (true, true),
            |node| {
                (node.id, node.type_name, node.name, node.note) =
                    (escapes().into(), escapes().into(), escapes(), escapes())
            },
            |node| node.allow = vec!["".into(); 200],
            |node| node.weight = Some(json!({ "$expr": escapes() })),
            |node| node.params.insert(escapes(), json!([[[{ escapes(): vec![json!([null]); 50] }]]])),
            |node| node.as_child.insert("a", vec![-1.234_567_890_123_456_7e-300; 200]),
            |node| node.extras.fields.insert("a", escapes()),
            |node| node.extras.comments = vec!["\n".repeat(200)],
        ];
        for (number, edit) in edits.into_iter().enumerate() {
            for levels in [1, 60] {
                let mut root = None;
                for _ in 0..levels {
                    let mut node = Node { children: Vec::from_iter(root), ..Node::new("a", "B") };
                    edit(&mut node);
                    root = Some(Arc::new(node));
                }
                let tree = Tree { root, ..Tree::default() };
                assert!(most_bytes(&tree) >= write_tree(&tree).len(), "edit {number} at {levels} levels");
            }
        }
    }
}
