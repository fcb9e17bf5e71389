//! Reads the fields of an authored file, and collects all that is wrong with them.

use std::collections::BTreeMap;

use super::json::{JsonDocument, JsonRef};
use super::parsed::{Parsed, SourceMap};
use super::syntax::{MAX_PROBLEMS, read_json};
use crate::compact::{inserted, sort_by_key};
use crate::{Code, Diagnostic, Extras, FORMAT_VERSION, Json, Name, Place, Type, closest_name, shortened};

/// The deepest nesting of lists and records in a value or a type.
const MAX_VALUE_LEVELS: usize = 64;
/// Names and values in all the parameters, defaults and unknown fields of a file. Each takes about 100 bytes.
const MAX_LITERAL_PARTS: usize = 2_000_000;

/// Reads a file that is an object with a `"format"`; `read` makes the value from that object.
pub fn read_authored<T>(
    file: &str,
    bytes: &[u8],
    read: impl FnOnce(&mut FileReader, JsonRef) -> Option<T>,
) -> Parsed<T> {
    read_object(file, bytes, |reader, root| reader.accepts_format(root).then(|| read(reader, root))?)
}

pub(super) fn read_object<T>(
    file: &str,
    bytes: &[u8],
    read: impl FnOnce(&mut FileReader, JsonRef) -> Option<T>,
) -> Parsed<T> {
    read_document(file, read_json(file, bytes), read)
}

pub(super) fn read_document<T>(
    file: &str,
    Parsed { value, problems, lines, lossy }: Parsed<JsonDocument>,
    read: impl FnOnce(&mut FileReader, JsonRef) -> Option<T>,
) -> Parsed<T> {
    let Some(mut document) = value else { return Parsed::refused(problems) };
    let comments = inserted((0..).zip(document.comments.drain(..)).map(|(order, (slot, line))| ((slot, order), line)));
    let mut reader =
        FileReader { file: file.to_owned(), place: Place::File, problems, lines, lossy, comments, literal_parts: 0 };
    let value: Option<T> = reader.object(document.root()).and_then(|root| read(&mut reader, root));
    let value: Option<T> = value.filter(|_| reader.literal_parts <= MAX_LITERAL_PARTS);
    let FileReader { mut problems, lines, lossy, comments, .. } = reader;
    sort_by_key(&mut problems, |problem| problem.line);
    Parsed { lossy: lossy || value.is_none() || !comments.is_empty(), value, problems, lines }
}

/// Each method that reads a value reports one of the wrong shape, marks the file as lossy, and gives a blank.
/// `null` counts as leaving a field out.
pub struct FileReader {
    file: String,
    /// What the problems that are reported next are about.
    pub place: Place,
    pub(super) problems: Vec<Diagnostic>,
    pub(super) lines: SourceMap,
    lossy: bool,
    /// The comments that nothing has taken yet, by slot and by order in the file.
    comments: BTreeMap<(u32, u32), String>,
    literal_parts: usize,
}

impl FileReader {
    /// Makes `place` the subject of the next problems, and notes its line.
    pub fn enter(&mut self, place: Place, at: JsonRef) {
        self.lines.insert(place.clone(), at.line());
        self.place = place;
    }

    /// An error at `at`, for [`report`](Self::report).
    pub fn error(&self, code: Code, at: JsonRef, message: impl Into<String>) -> Diagnostic {
        Diagnostic { line: Some(at.line()), ..Diagnostic::error(code, &self.file, self.place.clone(), message) }
    }

    /// Records a problem with something that is kept all the same.
    pub fn report(&mut self, problem: Diagnostic) {
        let is_first_error = || problem.is_error() && !self.problems.iter().rev().any(Diagnostic::is_error);
        if self.problems.len() < MAX_PROBLEMS || is_first_error() {
            self.problems.push(problem);
        }
    }

    /// Records a problem with something that has to be left out.
    pub fn lose(&mut self, problem: Diagnostic) {
        self.lossy = true;
        self.report(problem);
    }

    /// Leaves `at` out; `cause` completes a sentence that begins with its name.
    pub fn reject(&mut self, at: JsonRef, cause: &str) {
        let subject: String = at.name().map_or("this".to_owned(), |name| format!("\"{}\"", shortened(name, 60)));
        self.lose(self.error(Code::Format, at, format!("{subject} {cause}")));
    }

    fn expect<T>(&mut self, at: JsonRef, found: Option<T>, wanted: &str) -> Option<T> {
        if found.is_none() && !(at.is_null() && at.name().is_some()) {
            let given: String = match at {
                _ if at.is_object() => "an object".to_owned(),
                _ if at.is_list() => "a list".to_owned(),
                _ => shortened(&at.to_json().to_string(), 60).into_owned(),
            };
            self.reject(at, &format!("must be {wanted}, not {given}"));
        }
        found
    }

    pub(super) fn accepts_format(&mut self, root: JsonRef) -> bool {
        let Some(field) = root.get("format") else {
            self.report(self.error(Code::Format, root, format!("the file needs \"format\": {FORMAT_VERSION}")));
            return true;
        };
        match field.as_f64() {
            Some(version) if version == FORMAT_VERSION as f64 => {}
            Some(version) if version > FORMAT_VERSION as f64 => {
                let cause = format!("is {version}, but this version reads up to {FORMAT_VERSION}; upgrade Treewright");
                self.reject(field, &cause);
                return false;
            }
            _ => self.reject(field, &format!("must be the number {FORMAT_VERSION}")),
        }
        true
    }

    pub fn object<'a>(&mut self, at: JsonRef<'a>) -> Option<JsonRef<'a>> {
        self.expect(at, at.is_object().then_some(at), "an object in { }")
    }

    pub fn entries<'a>(&mut self, at: JsonRef<'a>) -> impl Iterator<Item = (&'a str, JsonRef<'a>)> + use<'a> {
        self.object(at);
        at.entries()
    }

    pub fn items<'a>(&mut self, at: JsonRef<'a>) -> impl Iterator<Item = JsonRef<'a>> + use<'a> {
        self.expect(at, at.is_list().then_some(()), "a list in [ ]");
        at.items()
    }

    pub fn text<'a>(&mut self, at: JsonRef<'a>) -> &'a str {
        self.expect(at, at.as_str(), "text").unwrap_or_default()
    }

    pub fn texts<'a, T: From<&'a str>>(&mut self, at: JsonRef<'a>) -> Vec<T> {
        self.items(at).filter_map(|item| self.expect(item, item.as_str(), "text")).map(T::from).collect()
    }

    pub fn flag(&mut self, at: JsonRef) -> bool {
        self.expect(at, at.as_bool(), "true or false").unwrap_or_default()
    }

    pub fn number(&mut self, at: JsonRef) -> Option<f64> {
        if let Some(Err(cause)) = at.as_str().map(|text| Type::Float.read(&Json::from(text))) {
            self.reject(at, &cause);
            return None;
        }
        self.expect(at, at.as_f64(), "a number")
    }

    /// The one of `choices` whose word is given.
    pub fn choice<T: Copy>(&mut self, at: JsonRef, choices: &[T], word: impl Fn(T) -> &'static str) -> Option<T> {
        let given: &str = self.expect(at, at.as_str(), "text")?;
        let chosen: Option<T> = choices.iter().copied().find(|choice| word(*choice) == given);
        if chosen.is_none() {
            let words: Vec<&str> = choices.iter().copied().map(word).collect();
            let (name, shown) = (at.name().unwrap_or("type"), shortened(given, 60));
            let message = format!("\"{name}\" must be one of {}, not '{shown}'", words.join(", "));
            self.lose(self.error(Code::Format, at, message).about(given, closest_name(given, words)));
        }
        chosen
    }

    /// Whether `at` is shallow enough for the code that walks values and types.
    pub(super) fn accepts_depth(&mut self, at: JsonRef) -> bool {
        let is_too_deep = at.is_deeper_than(MAX_VALUE_LEVELS);
        if is_too_deep {
            let cause = format!("this value is nested deeper than the limit of {MAX_VALUE_LEVELS} levels");
            self.lose(self.error(Code::Limit, at, cause));
        }
        !is_too_deep
    }

    /// Any value.
    pub fn literal(&mut self, at: JsonRef) -> Json {
        let was_within = self.literal_parts <= MAX_LITERAL_PARTS;
        self.literal_parts += at.span().len();
        if self.literal_parts <= MAX_LITERAL_PARTS {
            return if self.accepts_depth(at) { at.to_json() } else { Json::Null };
        }
        if was_within {
            let cause = format!("the parameters are past the limit of {MAX_LITERAL_PARTS} names and values");
            self.problems.push(self.error(Code::Limit, at, cause));
        }
        Json::Null
    }

    /// Warns of the fields of `object` that are not `known`, and keeps them with its comments.
    /// Call it after reading the objects inside, so that those take their own comments first.
    pub fn extras(&mut self, object: JsonRef, known: &[&str]) -> Extras {
        let mut fields: Vec<(Name, Json)> = Vec::new();
        for (name, value) in object.entries().filter(|(name, _)| !known.contains(name)) {
            if name != "$schema" && self.problems.len() < MAX_PROBLEMS {
                let message = format!("unknown field \"{}\" has no effect", shortened(name, 60));
                let warning = Diagnostic::warning(Code::UnknownField, &self.file, self.place.clone(), message);
                let meant: Option<&str> = closest_name(name, known.iter().copied());
                self.report(Diagnostic { line: Some(value.line()), ..warning.about(name, meant) });
            }
            fields.push((name.into(), self.literal(value)));
        }
        Extras { fields: fields.into_iter().collect(), comments: self.comments(object) }
    }

    /// Takes the comments on and inside `at` that nothing has taken yet. Any left over make the file lossy.
    pub fn comments(&mut self, at: JsonRef) -> Vec<String> {
        if self.comments.is_empty() {
            return Vec::new();
        }
        let inside = (at.span().start, 0)..(at.span().end, 0);
        let mut taken: Vec<((u32, u32), String)> = self.comments.extract_if(inside, |_, _| true).collect();
        sort_by_key(&mut taken, |((_, order), _)| *order);
        taken.into_iter().map(|(_, line)| line).collect()
    }
}
