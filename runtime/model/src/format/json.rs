//! JSON that remembers its lines and comments, in a flat list: compact, and dropped without recursion.

use std::ops::Range;

use super::writer::canonical_number;
use crate::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Null,
    Bool(bool),
    Number,
    Text,
    List,
    Object,
}

/// A value or a field's name. A list's items follow it, as do an object's names and values in turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub shape: Shape,
    pub line: u32,
    /// For text and numbers, where they lie in [`JsonDocument::texts`].
    pub start: u32,
    /// For a list or an object, the slot after its last.
    pub end: u32,
}

/// A parsed JSON file.
#[derive(Clone, Debug, Default)]
pub struct JsonDocument {
    pub(super) slots: Vec<Slot>,
    pub(super) texts: String,
    /// Each comment line, with the slot that it is attached to.
    pub(super) comments: Vec<(u32, String)>,
}

impl JsonDocument {
    pub fn root(&self) -> JsonRef<'_> {
        JsonRef { document: self, index: 0, first: 0 }
    }

    pub(super) fn text(&self, slot: Slot) -> &str {
        &self.texts[slot.start as usize..slot.end as usize]
    }
}

/// A value in a [`JsonDocument`].
#[derive(Clone, Copy, Debug)]
pub struct JsonRef<'a> {
    document: &'a JsonDocument,
    index: u32,
    /// The slot of its name when it is a field, and otherwise its own.
    first: u32,
}

impl<'a> JsonRef<'a> {
    fn slot(self) -> Slot {
        self.document.slots[self.index as usize]
    }

    /// The slots of this value and its name.
    pub(super) fn span(self) -> Range<u32> {
        let slot: Slot = self.slot();
        self.first..if matches!(slot.shape, Shape::List | Shape::Object) { slot.end } else { self.index + 1 }
    }

    /// The line, from 1, on which it begins.
    pub fn line(self) -> u32 {
        self.document.slots[self.first as usize].line
    }

    /// The name of the field whose value it is.
    pub fn name(self) -> Option<&'a str> {
        (self.first != self.index).then(|| self.document.text(self.document.slots[self.first as usize]))
    }

    pub fn is_null(self) -> bool {
        self.slot().shape == Shape::Null
    }

    pub fn is_list(self) -> bool {
        self.slot().shape == Shape::List
    }

    pub fn is_object(self) -> bool {
        self.slot().shape == Shape::Object
    }

    pub fn as_bool(self) -> Option<bool> {
        if let Shape::Bool(flag) = self.slot().shape { Some(flag) } else { None }
    }

    pub fn as_str(self) -> Option<&'a str> {
        (self.slot().shape == Shape::Text).then(|| self.document.text(self.slot()))
    }

    /// A number as it is written.
    pub(super) fn digits(self) -> Option<&'a str> {
        (self.slot().shape == Shape::Number).then(|| self.document.text(self.slot()))
    }

    pub fn as_f64(self) -> Option<f64> {
        self.digits()?.parse().ok()
    }

    fn members(self, shape: Shape) -> impl Iterator<Item = JsonRef<'a>> {
        let end: u32 = if self.slot().shape == shape { self.slot().end } else { 0 };
        let mut first: u32 = self.index + 1;
        std::iter::from_fn(move || {
            let member: JsonRef<'a> =
                (first < end).then(|| Self { first, index: first + u32::from(shape == Shape::Object), ..self })?;
            first = member.span().end;
            Some(member)
        })
    }

    /// The items of a list; anything else has none.
    pub fn items(self) -> impl Iterator<Item = JsonRef<'a>> {
        self.members(Shape::List)
    }

    /// The fields of an object, in the file's order; anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, JsonRef<'a>)> {
        self.members(Shape::Object).map(|value| (value.name().unwrap_or_default(), value))
    }

    pub fn get(self, name: &str) -> Option<JsonRef<'a>> {
        self.entries().find(|(field, _)| *field == name).map(|(_, value)| value)
    }

    /// Whether lists and objects nest more than `levels` deep in it.
    pub(super) fn is_deeper_than(self, levels: usize) -> bool {
        let mut members = self.members(if self.is_list() { Shape::List } else { Shape::Object });
        members.any(|member| levels == 0 || member.is_deeper_than(levels - 1))
    }

    /// The plain value, in which `3.0` is `3`.
    pub fn to_json(self) -> Json {
        match self.slot().shape {
            Shape::Null => Json::Null,
            Shape::Bool(flag) => Json::Bool(flag),
            Shape::Text => Json::from(self.document.text(self.slot())),
            Shape::Number => {
                let digits: &str = self.document.text(self.slot());
                let whole = digits.parse::<i64>().map(Json::from).or_else(|_| digits.parse::<u64>().map(Json::from));
                whole.unwrap_or_else(|_| digits.parse().map_or(Json::Null, canonical_number))
            }
            Shape::List => {
                let mut items: Vec<Json> = Vec::with_capacity(self.items().count());
                for item in self.items() {
                    items.push(item.to_json());
                }
                Json::Array(items)
            }
            Shape::Object => {
                let mut fields: serde_json::Map<String, Json> = serde_json::Map::with_capacity(self.entries().count());
                for (name, value) in self.entries() {
                    fields.insert(name.to_owned(), value.to_json());
                }
                Json::Object(fields)
            }
        }
    }
}
