//! Writes a document as Markdown, with tables as GitHub has them.

use super::outline::OutlineNode;
use super::page::{Block, Section, Table};
use super::text::escape_markdown;

/// The first section gives the document its title.
pub fn markdown(sections: &[Section]) -> String {
    let mut parts = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        let level = if at == 0 { "#" } else { "##" };
        parts.push(format!("{level} {}\n", escape_markdown(&section.title)));
        for block in &section.blocks {
            parts.push(match block {
                Block::Heading(title) => format!("{level}# {title}\n"),
                Block::Paragraph(text) => escape_markdown(text) + "\n",
                Block::Table(content) => table(content),
                Block::Picture(_) => continue,
                Block::Outline(root) => {
                    let mut list = String::new();
                    write_node(&mut list, root, "", "- ");
                    list
                }
            });
        }
    }
    parts.join("\n")
}

fn table(Table { head, rows }: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rows: String = rows.iter().map(|row| line(row.iter().map(|cell| escape_markdown(cell)).collect())).collect();
    format!("| {} |\n|{}\n{rows}", head.join(" | "), " --- |".repeat(head.len()))
}

fn write_node(list: &mut String, node: &OutlineNode, indent: &str, marker: &str) {
    let inner = format!("{indent}{}", " ".repeat(marker.len()));
    let mut title = node.role.as_ref().map(|role| format!("*{}* · ", escape_markdown(role))).unwrap_or_default();
    title += &match escape_markdown(&node.title) {
        blank if blank.is_empty() => "…".to_owned(),
        words => format!("**{words}**"),
    };
    if !node.remarks.is_empty() {
        title += &format!(" ({})", escape_markdown(&node.remarks.join("; ")));
    }
    let details = node.details.iter().map(|(label, value)| escape_markdown(&format!("{label}: {value}")));
    let note = (!node.note.is_empty()).then(|| format!("*Note:* {}", escape_markdown(&node.note)));
    let lines: Vec<String> = [title].into_iter().chain(details).chain(note).collect();
    // Two spaces end a line within the item.
    *list += &format!("{indent}{marker}{}\n", lines.join(&format!("  \n{inner}")));
    for child in &node.children {
        write_node(list, child, &inner, &child.marker());
    }
}
