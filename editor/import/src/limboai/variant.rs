//! Godot's values and resources, as a `.tres` file holds them.

use std::cell::Cell;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexMap;
use treewright_model::{Code, Diagnostic, shortened};

use crate::input::problem_at;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Variant {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A `String` or a `StringName`.
    Text(String),
    Array(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// A constructor and its arguments, such as `Vector2(1, 2)` or `NodePath("..")`.
    Constructed(String, Vec<Variant>),
    Resource(Rc<Resource>),
    /// A resource in another file, which has not been read.
    Link(Rc<Link>),
}

/// An `[ext_resource]`.
#[derive(Debug, Default, PartialEq)]
pub struct Link {
    pub class: String,
    /// As it is written, usually from `res://`.
    pub path: String,
    pub uid: String,
    /// Where it is on disk, if it was found.
    pub file: Option<PathBuf>,
    /// It leads back to a file that links to this one.
    pub is_cycle: bool,
}

/// A `[sub_resource]`, or the `[resource]` of a file.
#[derive(Debug, Default, PartialEq)]
pub struct Resource {
    pub class: String,
    /// The file's name in diagnostics.
    pub file: Rc<str>,
    pub line: u32,
    /// It is its file's `[resource]`.
    pub is_main: bool,
    pub properties: IndexMap<String, Property>,
    /// How many resources deep it is, itself included.
    pub levels: usize,
    /// Its length in bytes if every resource that it refers to were written out in place.
    pub expanded_bytes: u64,
}

#[derive(Debug, Default, PartialEq)]
pub struct Property {
    pub value: Variant,
    pub line: u32,
    /// The importer has asked for it. What it never asks for gets a note.
    pub is_read: Cell<bool>,
}

impl Variant {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// A text, or the path of a `NodePath`.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Constructed(class, arguments) if class == "NodePath" => arguments.first()?.as_text(),
            _ => None,
        }
    }

    /// The items of an array, packed or not.
    pub fn as_items(&self) -> Option<&[Variant]> {
        match self {
            Self::Array(items) => Some(items),
            Self::Constructed(class, items) if class.ends_with("Array") => Some(items),
            _ => None,
        }
    }
}

/// Much as Godot writes it.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |items: &[Variant]| items.iter().map(Variant::to_string).collect::<Vec<String>>().join(", ");
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Self::Array(items) => write!(f, "[{}]", listed(items)),
            Self::Dictionary(entries) => {
                let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
            Self::Constructed(class, arguments) => write!(f, "{class}({})", listed(arguments)),
            Self::Resource(resource) => write!(f, "a {}", resource.class),
            Self::Link(link) => f.write_str(&link.path),
        }
    }
}

/// Godot leaves out a property that has its default value, so each getter takes that.
impl Resource {
    /// Whether it is a tree that has a file of its own.
    pub fn is_file_tree(&self) -> bool {
        self.is_main && self.class == "BehaviorTree"
    }

    pub fn get(&self, name: &str) -> Option<&Variant> {
        let property: &Property = self.properties.get(name)?;
        property.is_read.set(true);
        Some(&property.value).filter(|value| **value != Variant::Null)
    }

    /// An error on the line of this property, or else on that of the section.
    pub fn problem(&self, property: &str, message: impl Into<String>) -> Diagnostic {
        let line: u32 = self.properties.get(property).map_or(self.line, |found| found.line);
        problem_at(Code::Format, &self.file, line, message)
    }

    pub fn mismatch(&self, name: &str, wanted: &str) -> Diagnostic {
        let found: String = self.get(name).unwrap_or(&Variant::Null).to_string();
        self.problem(name, format!("'{name}' of this {} must be {wanted}, not {}", self.class, shortened(&found, 60)))
    }

    fn typed<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        default: T,
        read: impl Fn(&'a Variant) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        self.get(name).map_or(Some(default), read).ok_or_else(|| self.mismatch(name, wanted))
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64, Diagnostic> {
        self.typed(name, "a number", default, |value| value.as_number().filter(|number| !number.is_nan()))
    }

    /// A duration that a timer can hold: none is negative, and `inf` becomes some thirty years.
    pub fn seconds(&self, name: &str, default: f64) -> Result<f64, Diagnostic> {
        Ok(self.number(name, default)?.clamp(0.0, 1e9))
    }

    /// LimboAI's counts have 32 bits.
    pub fn count(&self, name: &str, default: i32) -> Result<i32, Diagnostic> {
        Ok(self.number(name, default.into())? as i32)
    }

    /// The item of `choices` that an enum's number stands for. The default is the first.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[T]) -> Result<T, Diagnostic> {
        let wanted = format!("a number from 0 to {}", choices.len() - 1);
        self.typed(name, &wanted, choices[0], |value| match value {
            Variant::Int(index) => choices.get(usize::try_from(*index).ok()?).copied(),
            _ => None,
        })
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool, Diagnostic> {
        self.typed(name, "true or false", default, |value| match value {
            Variant::Bool(flag) => Some(*flag),
            other => other.as_number().map(|number| number != 0.0),
        })
    }

    pub fn text(&self, name: &str) -> Result<&str, Diagnostic> {
        self.typed(name, "text", "", Variant::as_text)
    }

    pub fn items(&self, name: &str) -> Result<&[Variant], Diagnostic> {
        self.typed(name, "an array", &[][..], Variant::as_items)
    }

    pub fn texts(&self, name: &str) -> Result<Vec<&str>, Diagnostic> {
        self.typed(name, "an array of texts", Vec::new(), |value| {
            value.as_items()?.iter().map(Variant::as_text).collect()
        })
    }

    /// The resource of a property, which may lie in another file.
    pub fn resource(&self, name: &str) -> Result<Option<&Rc<Resource>>, Diagnostic> {
        match self.get(name) {
            None => Ok(None),
            Some(Variant::Resource(resource)) => Ok(Some(resource)),
            Some(Variant::Link(link)) => {
                Err(self.problem(name, format!("'{name}' is in {}, which was not found as a .tres file", link.path)))
            }
            Some(_) => Err(self.mismatch(name, "a resource")),
        }
    }

    /// The properties that nothing has asked for, apart from those that Godot keeps for itself.
    pub fn unread(&self) -> impl Iterator<Item = (&str, &Variant)> {
        let is_godots =
            |name: &str| name.starts_with("resource_") || name.starts_with("metadata/_") || name == "__meta__";
        self.properties
            .iter()
            .filter(move |(name, property)| !property.is_read.get() && !is_godots(name))
            .filter(|(_, property)| property.value != Variant::Null)
            .map(|(name, property)| (name.as_str(), &property.value))
    }
}
