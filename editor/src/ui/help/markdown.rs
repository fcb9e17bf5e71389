//! Turns a page of Markdown into blocks to draw and search.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Default)]
pub struct Span {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

pub enum Block {
    Heading {
        level: usize,
        text: String,
        anchor: String,
    },
    /// `depth` counts the lists that it is in. The first paragraph of an item has a `marker`.
    Paragraph {
        spans: Vec<Span>,
        depth: usize,
        marker: Option<String>,
    },
    Code(String),
    /// The first row is the head.
    Table(Vec<Vec<Vec<Span>>>),
    Image {
        path: String,
        description: String,
    },
}

pub fn plain_text(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

impl Block {
    /// Its words, a table's row by row.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Heading { text, .. } | Self::Code(text) | Self::Image { description: text, .. } => vec![text.clone()],
            Self::Paragraph { spans, .. } => vec![plain_text(spans)],
            Self::Table(rows) => {
                rows.iter().map(|row| row.iter().map(|cell| plain_text(cell)).collect::<Vec<_>>().join(" · ")).collect()
            }
        }
    }
}

pub fn parse(markdown: &str) -> Vec<Block> {
    let mut builder = Builder::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => builder.start(tag),
            Event::End(tag) => builder.end(tag),
            Event::Text(text) => builder.push(&text),
            Event::Code(text) => {
                builder.spans.push(Span { text: text.into_string(), is_code: true, ..builder.style.clone() })
            }
            Event::SoftBreak => builder.push(" "),
            Event::HardBreak => builder.push("\n"),
            _ => {}
        }
    }
    builder.blocks
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// What the next text looks like.
    style: Span,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    rows: Vec<Vec<Vec<Span>>>,
    image: String,
}

impl Builder {
    fn push(&mut self, text: &str) {
        let look = |span: &Span| (span.is_bold, span.is_italic, span.is_code, span.link.clone());
        match self.spans.last_mut() {
            Some(last) if look(last) == look(&self.style) => last.text += text,
            _ => self.spans.push(Span { text: text.to_owned(), ..self.style.clone() }),
        }
    }

    fn take_text(&mut self) -> String {
        plain_text(&std::mem::take(&mut self.spans))
    }

    fn end_paragraph(&mut self) {
        if !self.spans.is_empty() {
            let spans = std::mem::take(&mut self.spans);
            self.blocks.push(Block::Paragraph { spans, depth: self.lists.len(), marker: self.marker.take() });
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.style.is_bold = true,
            Tag::Emphasis => self.style.is_italic = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                self.end_paragraph();
                self.image = dest_url.into_string();
            }
            Tag::List(first) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                self.marker = Some(number.map_or("•".to_owned(), |number| format!("{number}.")));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.end_paragraph();
                // The outline of a recipe names its tree after the language.
                if let Some(file) = info.split_whitespace().find(|word| word.ends_with(".tree.json")) {
                    let link = Some(format!("recipes/{file}"));
                    self.spans.push(Span { text: "Open this recipe".to_owned(), link, ..Span::default() });
                    self.end_paragraph();
                }
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => self.end_paragraph(),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        let block = match tag {
            TagEnd::Strong => return self.style.is_bold = false,
            TagEnd::Emphasis => return self.style.is_italic = false,
            TagEnd::Link => return self.style.link = None,
            TagEnd::List(_) => {
                self.lists.pop();
                return;
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(std::mem::take(&mut self.spans));
                }
                return;
            }
            TagEnd::Table => Block::Table(std::mem::take(&mut self.rows)),
            TagEnd::CodeBlock => Block::Code(self.take_text().trim_end().to_owned()),
            TagEnd::Image => Block::Image { description: self.take_text(), path: self.image.clone() },
            TagEnd::Heading(level) => {
                let text = self.take_text();
                Block::Heading { level: level as usize, anchor: anchor(&text), text }
            }
            _ => return self.end_paragraph(),
        };
        self.blocks.push(block);
    }
}

/// As GitHub makes it, so that a link works in both places.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || ['-', '_'].contains(letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
