//! Merges JSON that keeps its comments and the order of its fields: records field by field, lists item by item.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::{FileReader, JsonRef, JsonWriter, Parsed, read_authored};
use treewright_model::{Json, Name, Type};

use super::lines::merge_line;
use super::lists::{merge_list, merge_sets};
use super::versions::{Side, Versions};

/// An object with one of these is a single value.
const ATOM_FIELDS: [&str; 3] = ["$key", "$expr", "$text"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub shape: Shape,
    pub comments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A scalar, a key binding, a formula or a filled-in text.
    Atom(Json),
    List(Vec<Element>),
    Record(Vec<(Name, Element)>),
}

impl From<Shape> for Element {
    fn from(shape: Shape) -> Self {
        Self { shape, comments: Vec::new() }
    }
}

/// Fields are put in name order, as files write a designer's values.
impl From<&Json> for Element {
    fn from(value: &Json) -> Self {
        let mut element = Self::from(match value {
            Json::Array(items) => Shape::List(items.iter().map(Self::from).collect()),
            Json::Object(fields) if !ATOM_FIELDS.iter().any(|name| fields.contains_key(*name)) => {
                Shape::Record(fields.iter().map(|(name, field)| (name.into(), field.into())).collect())
            }
            _ => Shape::Atom(value.clone()),
        });
        element.sort_fields();
        element
    }
}

impl Element {
    /// Reads the text of an authored file.
    pub fn parse(text: &str) -> Option<Self> {
        read_authored("", text.as_bytes(), |reader, root| Some(Self::read(reader, root))).value
    }

    fn read(reader: &mut FileReader, at: JsonRef) -> Self {
        let shape = if at.is_list() {
            Shape::List(at.items().map(|item| Self::read(reader, item)).collect())
        } else if at.is_object() && ATOM_FIELDS.iter().all(|name| at.get(name).is_none()) {
            Shape::Record(at.entries().map(|(name, field)| (name.into(), Self::read(reader, field))).collect())
        } else {
            Shape::Atom(at.to_json())
        };
        Self { shape, comments: reader.comments(at) }
    }

    fn to_text(&self) -> String {
        let mut writer = JsonWriter::default();
        self.write(writer.comments(&self.comments));
        writer.finish()
    }

    fn write(&self, writer: &mut JsonWriter) {
        match &self.shape {
            Shape::Atom(value) => writer.literal(value),
            Shape::List(items) => writer.list(false, |writer| {
                for item in items {
                    item.write(writer.comments(&item.comments));
                }
            }),
            Shape::Record(fields) => writer.object(false, |writer| {
                for (name, field) in fields {
                    field.write(writer.comments(&field.comments).name(name));
                }
            }),
        }
    }

    pub fn to_json(&self) -> Json {
        match &self.shape {
            Shape::Atom(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Record(fields) => fields.iter().map(|(name, field)| (name.as_str(), field.to_json())).collect(),
        }
    }

    fn atom(&self) -> Option<&Json> {
        if let Shape::Atom(value) = &self.shape { Some(value) } else { None }
    }

    fn items(&self) -> Option<&[Self]> {
        if let Shape::List(items) = &self.shape { Some(items) } else { None }
    }

    fn fields(&self) -> Option<&[(Name, Self)]> {
        if let Shape::Record(fields) = &self.shape { Some(fields) } else { None }
    }

    /// A field of a record. A missing one is added as `empty`.
    pub fn field_or_insert(&mut self, name: &str, empty: Shape) -> Option<&mut Self> {
        let Shape::Record(fields) = &mut self.shape else { return None };
        if !fields.iter().any(|(known, _)| known == name) {
            fields.push((name.into(), empty.into()));
        }
        fields.iter_mut().find(|(known, _)| known == name).map(|(_, field)| field)
    }

    pub fn sort_fields(&mut self) {
        if let Shape::Record(fields) = &mut self.shape {
            fields.sort_by(|left, right| left.0.cmp(&right.0));
        }
    }

    /// Whether it could be a `vec2` or a `vec3`.
    pub fn is_like_vector(&self) -> bool {
        let is_number = |item: &Self| matches!(item.shape, Shape::Atom(Json::Number(_)));
        self.items().is_some_and(|items| (2..=3).contains(&items.len()) && items.iter().all(is_number))
    }
}

/// The records of a list's base that one side edited or removed, by each of their fields.
struct ChangedRecords<'a>(FxHashMap<&'a (Name, Element), &'a Element>);

impl<'a> ChangedRecords<'a> {
    fn between(base: &'a [Element], new: &[Element]) -> Self {
        let kept: FxHashSet<&Element> = new.iter().collect();
        let fields_of = |record: &'a Element| record.fields().into_iter().flatten().map(move |field| (field, record));
        Self(base.iter().filter(|item| !kept.contains(item)).flat_map(fields_of).collect())
    }

    /// Whether `new` shares more fields with one of them than with `old`, whose place it has. It was then probably
    /// edited and moved there, and the other side's edits to `old` are not meant for it.
    fn has_closer(&self, new: &Element, old: &Element) -> bool {
        let fields: FxHashSet<_> = new.fields().into_iter().flatten().collect();
        let shared = |record: &Element| record.fields().into_iter().flatten().filter(|it| fields.contains(it)).count();
        let with_old = shared(old);
        let mut candidates: Vec<&Element> = fields.iter().filter_map(|field| self.0.get(field).copied()).collect();
        candidates.sort_unstable_by_key(|record| std::ptr::from_ref(*record));
        candidates.dedup_by(|left, right| std::ptr::eq(*left, *right));
        candidates.into_iter().any(|record| shared(record) > with_old)
    }
}

/// The merged value, with `side`'s part wherever the two conflict. Below `depth` levels, values are taken whole.
fn merge_element(values: Versions<Option<&Element>>, value_type: &Type, side: Side, depth: usize) -> Option<Element> {
    let (Some(ours), Some(theirs), None, 1..) = (values.ours, values.theirs, values.agreed(), depth) else {
        return values.preferring(side).cloned();
    };
    // Half of each side's position would be a place that neither chose.
    let is_vector = !matches!(value_type, Type::List(_))
        && values.all().iter().all(|value| value.is_some_and(Element::is_like_vector));
    let lists = values.map(|value| value.and_then(Element::items)).transpose().filter(|_| !is_vector);
    let shape = if let (Some(ours), Some(theirs)) = (ours.fields(), theirs.fields()) {
        let base = values.base.and_then(Element::fields).unwrap_or_default();
        Shape::Record(merge_record(&Versions { base, ours, theirs }, value_type, side, depth - 1))
    } else if let Some(lists) = lists {
        let item_type = if let Type::List(item) = value_type { &item.value_type } else { &Type::Any };
        let changed = Side::BOTH.map(|side| (side, ChangedRecords::between(lists.base, lists.of(side))));
        Shape::List(merge_list(&lists, side, |items| {
            if changed.iter().any(|(side, changed)| changed.has_closer(items.of(*side), items.base)) {
                return None;
            }
            merge_element(items.map(|item| Some(*item)), item_type, side, depth - 1)
        }))
    } else if let Some(line) =
        values.map(|value| value.and_then(Element::atom)).transpose().and_then(|it| merge_line(&it, side))
    {
        Shape::Atom(line)
    } else {
        values.map(|value| value.map(|value| &value.shape)).preferring(side).cloned()?
    };
    let comments = merge_sets(&values.map(|value| value.map_or(&[][..], |value| &value.comments)));
    Some(Element { shape, comments })
}

fn merge_record(
    records: &Versions<&[(Name, Element)]>,
    value_type: &Type,
    side: Side,
    depth: usize,
) -> Vec<(Name, Element)> {
    let fields = records.map(|fields| fields.iter().map(|(name, field)| (name, field)).collect::<FxHashMap<_, _>>());
    let names = records.map(|fields| fields.iter().map(|(name, _)| name).collect::<Vec<_>>());
    let ordered = merge_list(&names.map(Vec::as_slice), side, |names| Some(*names.ours));
    let all: IndexSet<&Name> = ordered.iter().chain(&names.ours).chain(&names.theirs).copied().collect();
    let merge_field = |name: &Name| {
        let declared = if let Type::Record(specs) = value_type { specs.get(name) } else { None };
        let field_type = declared.map_or(&Type::Any, |spec| &spec.value_type);
        let field = merge_element(fields.map(|fields| fields.get(name).copied()), field_type, side, depth)?;
        Some((name.clone(), field))
    };
    all.into_iter().filter_map(merge_field).collect()
}

/// A designer's value with both sides' changes, and `side`'s part wherever the two conflict.
pub fn merge_value(values: &Versions<Option<&Json>>, value_type: &Type, side: Side) -> Option<Json> {
    if let Some(agreed) = values.agreed() {
        return agreed.cloned();
    }
    let elements = values.map(|value| value.map(Element::from));
    merge_element(elements.map(Option::as_ref), value_type, side, usize::MAX).map(|merged| merged.to_json())
}

/// A file merged twice, with our part and with their part of each conflict. `read` parses the merged text.
///
/// Changes to different fields can be an error together, as `ticks` and `seconds` are in one outcome. The merge is then
/// repeated with ever larger parts taken whole. `None` if not even the fields of the file itself combine.
pub fn merge_file<T>(files: &Versions<Element>, read: impl Fn(&str, &[u8]) -> Parsed<T>) -> Option<[T; 2]> {
    const DEPTHS: [usize; 6] = [usize::MAX, 5, 4, 3, 2, 1];
    let parse = |file: &Element| read("", file.to_text().as_bytes());
    let errors = |parsed: &Parsed<T>| {
        parsed
            .problems
            .iter()
            .filter(|problem| problem.is_error())
            .map(|error| error.message.clone())
            .collect::<Vec<_>>()
    };
    let known: IndexSet<String> = Side::BOTH.iter().flat_map(|side| errors(&parse(files.of(*side)))).collect();
    let merge = |side: Side, depth: usize| {
        let parsed = parse(&merge_element(files.map(Some), &Type::Any, side, depth)?);
        let is_valid = !parsed.lossy && errors(&parsed).iter().all(|error| known.contains(error));
        parsed.value.filter(|_| is_valid)
    };
    DEPTHS.into_iter().find_map(|depth| Some([merge(Side::Ours, depth)?, merge(Side::Theirs, depth)?]))
}
