//! Finds one text in literals, and tells from their types which enum it belongs to.
//!
//! Each enum that has the text among its values is first given one more value, its *tag*, which holds its number.
//! The tag then shows wherever that type arrives: through a name, a key, a field or an expression.

use std::collections::BTreeSet;

use treewright_model::{Json, Name, Type, template_text};

const TAG_START: char = '\0';

pub fn tag(number: usize) -> Name {
    format!("{TAG_START}{number}").into()
}

pub fn tag_of(value_type: &Type) -> Option<usize> {
    let Type::Enum(values) = value_type else { return None };
    values.last()?.strip_prefix(TAG_START)?.parse().ok()
}

pub fn has_tag(value_type: &Type) -> bool {
    match value_type {
        Type::List(item) => has_tag(&item.value_type),
        Type::Record(fields) => fields.values().any(|field| has_tag(&field.value_type)),
        other => tag_of(other).is_some(),
    }
}

pub fn item_of(list: &Type) -> &Type {
    if let Type::List(item) = list { &item.value_type } else { &Type::Any }
}

#[derive(Default)]
pub struct Scanner<'a> {
    pub value: &'a str,
    /// The text is replaced by `new` where it belongs to one of these enums.
    pub renamed: BTreeSet<usize>,
    pub new: &'a str,
    /// Pairs of enums whose values meet, so that they must agree.
    pub links: Vec<(usize, usize)>,
    /// The enum of each occurrence. `None` where no type says that it is a choice.
    pub found: Vec<Option<usize>>,
}

impl Scanner<'_> {
    /// Notes an occurrence, and says whether to replace it.
    pub fn occurs_as(&mut self, value_type: &Type) -> bool {
        let tag = tag_of(value_type);
        if tag.is_some() || matches!(value_type, Type::Any | Type::String) {
            self.found.push(tag);
        }
        tag.is_some_and(|tag| self.renamed.contains(&tag))
    }

    pub fn link(&mut self, left: &Type, right: &Type) {
        match (left, right) {
            (Type::List(left), Type::List(right)) => self.link(&left.value_type, &right.value_type),
            (Type::Record(left), Type::Record(right)) => {
                for (left, right) in left.iter().filter_map(|(name, field)| Some((field, right.get(name)?))) {
                    self.link(&left.value_type, &right.value_type);
                }
            }
            _ => self.links.extend(tag_of(left).zip(tag_of(right))),
        }
    }

    pub fn literal(&mut self, literal: &mut Json, value_type: &Type) {
        if template_text(literal).is_some() {
            return self.literal(&mut literal["$text"], value_type);
        }
        match literal {
            Json::String(text) if text == self.value && self.occurs_as(value_type) => self.new.clone_into(text),
            Json::Array(items) => items.iter_mut().for_each(|item| self.literal(item, item_of(value_type))),
            Json::Object(given) => {
                for (name, field) in given {
                    let declared = if let Type::Record(fields) = value_type { fields.get(name.as_str()) } else { None };
                    self.literal(field, declared.map_or(&Type::Any, |field| &field.value_type));
                }
            }
            _ => {}
        }
    }
}
