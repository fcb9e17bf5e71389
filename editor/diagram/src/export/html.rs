//! Writes a document as one web page, with no script and nothing to fetch.

use rustc_hash::FxHashMap;

use super::outline::OutlineNode;
use super::page::{Block, Section, Table};
use super::svg::font_faces;
use super::text::escape_xml;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; font-src data:">
"#;

/// The first section gives the page its title.
pub fn html(sections: &[Section]) -> String {
    let trees = sections.iter().enumerate().filter_map(|(at, section)| Some((section.tree.as_deref()?, at)));
    let mut page = Page { text: HEAD.to_owned(), sections, section_of: trees.collect() };
    let has_picture =
        sections.iter().flat_map(|section| &section.blocks).any(|block| matches!(block, Block::Picture(_)));
    page.element("title", sections.first().map_or("", |first| &first.title));
    let fonts = if has_picture { font_faces() } else { String::new() };
    page.text += &format!("<style>\n{}{fonts}</style>\n</head>\n<body>\n", include_str!("page.css"));
    for at in 0..sections.len() {
        page.section(at);
    }
    page.text + "</body>\n</html>\n"
}

struct Page<'a> {
    text: String,
    sections: &'a [Section],
    /// By the path of the tree that it shows.
    section_of: FxHashMap<&'a str, usize>,
}

impl Page<'_> {
    /// `tag` may have attributes.
    fn element(&mut self, tag: &str, text: &str) {
        let name = tag.split(' ').next().unwrap_or(tag);
        self.text += &format!("<{tag}>{}</{name}>\n", escape_xml(text));
    }

    fn link(&mut self, section: usize) {
        self.element(&format!("a href=\"#section-{section}\""), &self.sections[section].title);
    }

    fn section(&mut self, at: usize) {
        let section = &self.sections[at];
        let (title, heading) = if at == 0 { ("h1", "h2") } else { ("h2", "h3") };
        self.text += &format!("<section id=\"section-{at}\">\n");
        self.element(title, &section.title);
        if at == 0 && self.sections.len() > 1 {
            self.text += "<nav>Also on this page:\n";
            for other in 1..self.sections.len() {
                self.link(other);
            }
            self.text += "</nav>\n";
        }
        for block in &section.blocks {
            match block {
                Block::Heading(words) => self.element(heading, words),
                Block::Paragraph(words) => self.element("p", words),
                Block::Table(table) => self.table(table),
                Block::Picture(svg) => {
                    let switch = "<label><input type=\"checkbox\"> Actual size</label>";
                    self.text += &format!("<figure>{switch}<div tabindex=\"0\">{svg}</div></figure>\n");
                }
                Block::Outline(root) => self.node(root),
            }
        }
        self.text += "</section>\n";
    }

    fn table(&mut self, Table { head, rows }: &Table) {
        self.text += "<table>\n<tr>";
        for title in head {
            self.element("th", title);
        }
        for row in rows {
            self.text += "</tr>\n<tr>";
            for cell in row {
                self.element("td", cell);
            }
        }
        self.text += "</tr>\n</table>\n";
    }

    /// One element for each level, since browsers flatten a page that nests more than 512.
    fn node(&mut self, node: &OutlineNode) {
        let (whole, head) = if node.children.is_empty() { ("div", "div") } else { ("details", "summary") };
        let open = if node.children.is_empty() { "" } else { " open" };
        self.text += &format!("<{whole} class=\"node\"{open}><{head}>");
        if let Some(number) = node.number {
            self.element("span class=\"remark\"", &format!("{number}."));
        }
        if let Some(role) = &node.role {
            self.element("span class=\"role\"", role);
        }
        self.element("b", &node.title);
        if !node.remarks.is_empty() {
            self.element("span class=\"remark\"", &node.remarks.join("; "));
        }
        let embedded: Vec<usize> =
            node.embeds.iter().filter_map(|path| self.section_of.get(&**path).copied()).collect();
        for section in embedded {
            self.link(section);
        }
        self.text += &format!("</{head}>\n");
        if !node.details.is_empty() {
            self.text += "<dl>";
            for (label, value) in &node.details {
                self.element("dt", label);
                self.element("dd", value);
            }
            self.text += "</dl>\n";
        }
        if !node.note.is_empty() {
            self.element("p class=\"note\"", &node.note);
        }
        for child in &node.children {
            self.node(child);
        }
        self.text += &format!("</{whole}>\n");
    }
}
