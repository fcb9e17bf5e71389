//! XML as BehaviorTree.CPP accepts it: with raw `&` and `<` in attributes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use treewright_model::format::decode_text;
use treewright_model::{Code, Diagnostic, MAX_LEVELS, MAX_NODES};

use crate::input::problem_at;

const MAX_ATTRIBUTES: usize = 500;
/// Elements, attributes and comments in one file; this bounds the memory that reading takes.
const MAX_PARTS: usize = 2 * MAX_NODES;

#[derive(Debug, Default)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The comments before it or after it on its line, and those after its last child.
    pub comments: Vec<String>,
    pub line: u32,
}

impl Element {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    /// This element and all below it, parents before children.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut pending: Vec<&Element> = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|element| pending.extend(element.children.iter().rev())))
    }

    /// A text that two elements share if they differ only in comments, layout and the order of attributes.
    pub fn fingerprint(&self) -> String {
        let own = |element: &Element| {
            let attributes: BTreeSet<&(String, String)> = element.attributes.iter().collect();
            format!("{:?}", (&element.tag, attributes, &element.text, element.children.len()))
        };
        self.descendants().map(own).collect()
    }
}

/// The top element of a file.
pub fn read_xml(file: &str, bytes: &[u8]) -> Result<Element, Diagnostic> {
    let text: Cow<str> = decode_text(file, bytes).or_else(|problem| latin_1(bytes, &problem).ok_or(problem))?;
    let mut reader: Reader<&[u8]> = Reader::from_str(&text);
    reader.config_mut().allow_dangling_amp = true;
    let mut builder = Builder { open: vec![Element::default()], line: 1, ..Builder::default() };
    let mut counted: usize = 0;
    loop {
        let start = reader.buffer_position() as usize;
        builder.line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count() as u32;
        counted = start;
        let outcome: Result<(), (Code, String)> = match reader.read_event() {
            Ok(Event::Eof) => return builder.finish(file),
            Ok(event) => builder.take(event),
            Err(error) => Err((Code::Syntax, format!("this is not well-formed XML: {error}"))),
        };
        if let Err((code, cause)) = outcome {
            return Err(match text.lines().position(|line| line.starts_with("<<<<<<<")) {
                Some(at) => problem_at(code, file, at as u32 + 1, "a git conflict marker; resolve the conflict first"),
                None => problem_at(code, file, builder.line, cause),
            });
        }
    }
}

/// The text of a file that is not UTF-8 and says that it is Latin-1.
fn latin_1(bytes: &[u8], problem: &Diagnostic) -> Option<Cow<'static, str>> {
    let declaration = String::from_utf8_lossy(&bytes[..bytes.len().min(80)]).to_lowercase();
    let says_so = ["iso-8859-1\"", "iso-8859-1'"].iter().any(|name| declaration.contains(name));
    (says_so && problem.code != Code::Limit).then(|| bytes.iter().map(|byte| char::from(*byte)).collect())
}

/// Resolves the entities that XML defines, and leaves any other `&` alone.
fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (entity, rest): (&str, &str) = piece.split_at(piece.find(';').map_or(0, |at| at + 1));
        let escaped = format!("&{entity}");
        text += &quick_xml::escape::unescape(&escaped).unwrap_or(Cow::Borrowed(&escaped));
        text += rest;
    }
    text
}

#[derive(Default)]
struct Builder {
    /// The unclosed elements, below one that stands for the file.
    open: Vec<Element>,
    comments: Vec<String>,
    line: u32,
    elements: usize,
    parts: usize,
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), (Code, String)> {
        match event {
            Event::Start(tag) => self.start(&tag)?,
            Event::Empty(tag) => {
                self.start(&tag)?;
                self.end();
            }
            Event::End(_) => self.end(),
            Event::Text(text) => self.text(&String::from_utf8_lossy(&text)),
            Event::CData(text) => self.text(&String::from_utf8_lossy(&text)),
            Event::GeneralRef(name) => self.text(&unescape(&format!("&{};", String::from_utf8_lossy(&name)))),
            Event::Comment(text) => self.comment(&String::from_utf8_lossy(&text)),
            _ => {}
        }
        let limit = if self.open.len() > MAX_LEVELS + 3 {
            format!("{MAX_LEVELS} levels")
        } else if self.elements > MAX_NODES {
            format!("{MAX_NODES} nodes")
        } else if self.parts > MAX_PARTS {
            format!("{MAX_PARTS} elements, attributes and comments")
        } else {
            return Ok(());
        };
        Err((Code::Limit, format!("the file is past the limit of {limit}")))
    }

    fn start(&mut self, tag: &BytesStart) -> Result<(), (Code, String)> {
        let name = String::from_utf8_lossy(tag.name().as_ref()).into_owned();
        if !name.starts_with(|first: char| first.is_alphanumeric() || first == '_') {
            return Err((Code::Syntax, "this is not well-formed XML: a '<' is not followed by a name".to_owned()));
        }
        let mut element = Element { tag: name, line: self.line, ..Element::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| (Code::Syntax, format!("a malformed attribute: {error}")))?;
            let name = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
            if element.get(&name).is_some() {
                return Err((Code::Syntax, format!("the attribute '{name}' is written twice; remove one")));
            }
            if element.attributes.len() == MAX_ATTRIBUTES {
                return Err((Code::Limit, format!("this is past the limit of {MAX_ATTRIBUTES} attributes")));
            }
            element.attributes.push((name, unescape(&String::from_utf8_lossy(&attribute.value))));
        }
        element.attributes.shrink_to_fit();
        element.comments = std::mem::take(&mut self.comments);
        self.elements += 1;
        self.parts += 1 + element.attributes.len();
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self) {
        let Some(mut element) = self.open.pop() else { return };
        element.comments.append(&mut self.comments);
        element.text = element.text.split_whitespace().collect::<Vec<&str>>().join(" ");
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(element);
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut().filter(|open| !open.text.is_empty() || !text.trim().is_empty()) {
            element.text += text;
        }
    }

    fn comment(&mut self, text: &str) {
        self.parts += 1;
        // Groot separates the trees of a file with comments that are rows of slashes.
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let comment: String = text.trim().lines().map(str::trim).collect::<Vec<&str>>().join("\n");
        let last: Option<&mut Element> = self
            .open
            .last_mut()
            .and_then(|open| if open.children.is_empty() { Some(open) } else { open.children.last_mut() });
        match last.filter(|element| element.line == self.line) {
            Some(element) => element.comments.push(comment),
            None => self.comments.push(comment),
        }
    }

    fn finish(mut self, file: &str) -> Result<Element, Diagnostic> {
        let mut last: Element = self.open.pop().unwrap_or_default();
        let (line, cause): (u32, String) = match (self.open.is_empty(), last.children.pop(), last.children.len()) {
            (false, ..) => (last.line, format!("the file ends before this <{}> is closed; it was cut short", last.tag)),
            (true, None, _) => (1, "the file holds no XML element".to_owned()),
            (true, Some(extra), 1..) => (extra.line, format!("<{}> comes after the end of the top element", extra.tag)),
            (true, Some(mut top), 0) => {
                top.comments.append(&mut self.comments);
                return Ok(top);
            }
        };
        Err(problem_at(Code::Syntax, file, line, cause))
    }
}
