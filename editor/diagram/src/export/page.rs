//! What a document says, before it is written as HTML or Markdown.

use super::outline::OutlineNode;

pub struct Section {
    pub title: String,
    /// The project path of the tree that it shows, by which embeddings link to it.
    pub tree: Option<String>,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(&'static str),
    Paragraph(String),
    Table(Table),
    /// An `<svg>` element.
    Picture(String),
    Outline(OutlineNode),
}

pub struct Table {
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Block {
    /// `None` for no text.
    pub fn paragraph(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::Paragraph(text.to_owned()))
    }

    /// Leaves out the columns that are empty. `None` for no rows.
    pub fn table<const N: usize>(head: [&'static str; N], rows: impl IntoIterator<Item = [String; N]>) -> Option<Self> {
        let rows: Vec<[String; N]> = rows.into_iter().collect();
        let used: Vec<usize> = (0..N).filter(|column| rows.iter().any(|row| !row[*column].is_empty())).collect();
        let table = Table {
            head: used.iter().map(|column| head[*column]).collect(),
            rows: rows.iter().map(|row| used.iter().map(|column| row[*column].clone()).collect()).collect(),
        };
        (!used.is_empty()).then_some(Self::Table(table))
    }
}
