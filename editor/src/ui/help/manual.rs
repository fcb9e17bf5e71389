//! The pages that are built into the editor: following a link, and searching them.

use std::sync::LazyLock;

use treewright_manual::FILES;

use super::markdown::{Block, parse};

/// The pages that a designer needs most. The others follow in order of name.
const FIRST_PAGES: [&str; 10] = [
    "first-mission.md",
    "designers-guide.md",
    "vocabulary.md",
    "lines.md",
    "nodes.md",
    "recipes.md",
    "debugging.md",
    "scenarios.md",
    "warnings.md",
    "execution.md",
];

pub struct Page {
    pub file: &'static str,
    pub title: String,
    pub blocks: Vec<Block>,
}

/// A block of one of the [`pages`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub page: usize,
    pub block: usize,
}

pub struct Hit {
    pub position: Position,
    /// The page and the section.
    pub title: String,
    pub excerpt: String,
}

pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes)
}

/// The Markdown pages, and after them the schemas, which only links lead to.
pub fn pages() -> &'static [Page] {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let page = |&(file, bytes): &(&'static str, &[u8])| {
            let text = String::from_utf8_lossy(bytes);
            let blocks = if file.ends_with(".md") { parse(&text) } else { vec![Block::Code(text.into_owned())] };
            let title = if let Some(Block::Heading { text, .. }) = blocks.first() { text } else { file };
            Page { file, title: title.to_owned(), blocks }
        };
        let mut pages: Vec<Page> =
            FILES.iter().filter(|(file, _)| file.ends_with(".md") || file.starts_with("schemas/")).map(page).collect();
        pages.sort_by_key(|page| {
            (!page.is_listed(), FIRST_PAGES.iter().position(|first| *first == page.file).unwrap_or(usize::MAX))
        });
        pages
    });
    &PAGES
}

impl Page {
    pub fn is_listed(&self) -> bool {
        self.file.ends_with(".md")
    }
}

/// Where a link such as `nodes.md#finally` leads, from the page `from`.
pub fn follow(link: &str, from: usize) -> Option<Position> {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let page = if file.is_empty() { from } else { pages().iter().position(|page| page.file == file)? };
    let is_wanted =
        |block: &Block| wanted.is_empty() || matches!(block, Block::Heading { anchor, .. } if anchor == wanted);
    Some(Position { page, block: pages()[page].blocks.iter().position(is_wanted)? })
}

/// The passages that hold every typed word, headings first.
pub fn search(typed: &str) -> Vec<Hit> {
    let typed = typed.to_lowercase();
    let words: Vec<&str> = typed.split_whitespace().collect();
    let (mut headings, mut passages) = (Vec::new(), Vec::new());
    for (page, Page { title, blocks, .. }) in pages().iter().enumerate().filter(|(_, page)| page.is_listed()) {
        let mut section = title;
        for (block, content) in blocks.iter().enumerate() {
            if let Block::Heading { text, .. } = content {
                section = text;
            }
            let matches = |line: &String| words.iter().all(|word| line.to_lowercase().contains(word));
            let Some(line) = content.lines().into_iter().find(matches) else { continue };
            let position = Position { page, block };
            if matches!(content, Block::Heading { .. }) {
                headings.push(Hit { position, title: line, excerpt: title.clone() });
            } else {
                passages.push(Hit {
                    position,
                    title: format!("{section} · {title}"),
                    excerpt: excerpt(&line, words.first().unwrap_or(&"")),
                });
            }
        }
    }
    headings.append(&mut passages);
    headings
}

/// The line from just before `word` on.
fn excerpt(line: &str, word: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let start = words.iter().position(|each| each.to_lowercase().contains(word)).unwrap_or(0).saturating_sub(1);
    format!("{}{}", if start > 0 { "…" } else { "" }, words[start..].join(" "))
}
