//! Canonical JSON text. The layout never depends on how long a value is, so one edit changes one line.

use crate::compact::{inserted, sort_by_key};
use crate::{Extras, Json, bound_key};

/// `3.0` as `3`, where nothing is lost by it.
pub(super) fn canonical_number(number: f64) -> Json {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT { Json::from(number as i64) } else { Json::from(number) }
}

/// The value as it would be read back from a file: `3.0` is `3`.
pub fn canonical_json(value: &Json) -> Json {
    match value {
        Json::Number(number) if number.is_f64() => number.as_f64().map_or(Json::Null, canonical_number),
        Json::Array(items) => items.iter().map(canonical_json).collect(),
        Json::Object(fields) => {
            Json::Object(inserted(fields.iter().map(|(name, field)| (name.clone(), canonical_json(field)))))
        }
        other => other.clone(),
    }
}

/// A whole file that holds `value`, with its fields in the order given.
pub fn write_json(value: &Json) -> String {
    let mut writer = JsonWriter::default();
    writer.value(value, false);
    writer.finish()
}

/// Writes a file from top to bottom. Give each value of an object a [`name`](Self::name) first.
#[derive(Default)]
pub struct JsonWriter {
    text: Vec<u8>,
    depth: usize,
    /// Inside a list or object that is written on one line.
    inline: bool,
    /// The open list or object has a member already.
    has_member: bool,
    /// The comma, line break and name that come before the next value are written.
    is_placed: bool,
}

impl JsonWriter {
    pub fn finish(mut self) -> String {
        self.push("\n");
        String::from_utf8(self.text).expect("only text is written")
    }

    fn push(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn new_line(&mut self) {
        self.text.push(b'\n');
        self.text.resize(self.text.len() + 2 * self.depth, b' ');
    }

    fn place(&mut self) {
        if !self.is_placed && self.depth > 0 {
            match (self.has_member, self.inline) {
                (true, true) => self.push(", "),
                (true, false) => self.push(","),
                (false, _) => {}
            }
            if !self.inline {
                self.new_line();
            }
        }
        (self.is_placed, self.has_member) = (true, true);
    }

    fn scalar(&mut self, value: &(impl serde::Serialize + ?Sized)) {
        self.place();
        serde_json::to_writer(&mut self.text, value).expect("text and numbers can be written to memory");
        self.is_placed = false;
    }

    /// Comments go above the next item or field, where the reader finds them again. Not for use inside one line.
    pub fn comments(&mut self, comments: &[String]) -> &mut Self {
        for line in comments.iter().flat_map(|comment| comment.split(['\n', '\r'])) {
            self.place();
            self.push(format!("// {line}").trim_end());
            self.new_line();
        }
        self
    }

    pub fn name(&mut self, name: &str) -> &mut Self {
        if self.inline && !self.has_member {
            self.push(" ");
        }
        self.scalar(name);
        self.push(": ");
        self.is_placed = true;
        self
    }

    fn enclose(&mut self, [open, close]: [&str; 2], inline: bool, members: impl FnOnce(&mut Self)) {
        self.place();
        self.push(open);
        let was_inline: bool = self.inline;
        (self.inline, self.has_member, self.is_placed) = (was_inline || inline, false, false);
        self.depth += 1;
        members(self);
        self.depth -= 1;
        match (self.has_member, self.inline) {
            (true, false) => self.new_line(),
            (true, true) if close == "}" => self.push(" "),
            _ => {}
        }
        self.push(close);
        (self.inline, self.has_member, self.is_placed) = (was_inline, true, false);
    }

    /// An object, on one line if `inline`, and otherwise with a line for each field.
    pub fn object(&mut self, inline: bool, fields: impl FnOnce(&mut Self)) {
        self.enclose(["{", "}"], inline, fields);
    }

    pub fn list(&mut self, inline: bool, items: impl FnOnce(&mut Self)) {
        self.enclose(["[", "]"], inline, items);
    }

    /// A designer's value, with the fields of its records in name order.
    pub fn literal(&mut self, value: &Json) {
        self.value(value, true);
    }

    fn value(&mut self, value: &Json, sorted: bool) {
        match value {
            Json::Array(items) => self.list(items.iter().all(Json::is_number), |writer| {
                items.iter().for_each(|item| writer.value(item, sorted));
            }),
            Json::Object(fields) => self.object(bound_key(value).is_some(), |writer| {
                let mut ordered: Vec<(&String, &Json)> = fields.iter().collect();
                sort_by_key(&mut ordered, |(name, _)| sorted.then_some(*name));
                ordered.into_iter().for_each(|(name, field)| writer.name(name).value(field, sorted));
            }),
            Json::Number(_) => self.scalar(&canonical_json(value)),
            _ => self.scalar(value),
        }
    }

    /// A field that is left out when it is empty, like all that follow.
    pub fn text_field(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.name(name).scalar(text);
        }
    }

    pub fn texts_field(&mut self, name: &str, texts: &[impl AsRef<str>]) {
        if !texts.is_empty() {
            self.name(name).list(true, |writer| texts.iter().for_each(|text| writer.scalar(text.as_ref())));
        }
    }

    pub fn flag_field(&mut self, name: &str, flag: bool) {
        if flag {
            self.name(name).scalar(&true);
        }
    }

    pub fn number_field(&mut self, name: &str, number: Option<f64>) {
        self.literal_field(name, number.map(Json::from).as_ref());
    }

    pub fn literal_field(&mut self, name: &str, value: Option<&Json>) {
        if let Some(value) = value.filter(|value| !value.is_null()) {
            self.name(name).literal(value);
        }
    }

    /// The unknown fields of an object, less any that would repeat a `known` one.
    pub fn extra_fields(&mut self, extras: &Extras, known: &[&str]) {
        for (name, value) in extras.fields.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
            self.name(name).literal(value);
        }
    }
}
