//! How a save appears in the game's own serde format.
//!
//! A text format gets a map with a `format` field. A binary format gets one string whose characters are bytes: the
//! format's number, then the data in postcard. It must be a string because format 1 was one, of JSON, and a format
//! such as postcard cannot be asked what comes next.

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::Json;

use super::data::SaveData;
use super::format_1;
use crate::error::Error;

const FORMAT: u8 = 2;

/// An [`Instance`](crate::Instance) in a form for serde, to put in a saved game. It carries its own format version.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1, "root": { "id": "nap", "type": "Wait", "params": { "seconds": 3 } } }"#;
/// let library = Library::from_files([("cat.tree.json", tree)]);
/// let mut cat = Instance::new(&library.compile(&Registry::<Quiet>::new(), "cat.tree.json")?, 1);
/// cat.tick(&mut (), Entity(0), 0.0);
/// let text = serde_json::to_string(&cat.save())?;
///
/// let saved: SavedInstance = serde_json::from_str(&text)?;
/// let (cat, report) = Instance::restore(&library.compile(&Registry::<Quiet>::new(), saved.path())?, &saved)?;
/// assert!(report.is_exact());
/// assert_eq!(cat.next_wake(), Wake::After(3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SavedInstance(Result<Box<SaveData>, Box<Unreadable>>);

/// A newer or damaged save. It does not stop the game's own save from loading, and is written back as it came.
#[derive(Clone, Debug, PartialEq)]
struct Unreadable {
    original: Json,
    error: Error,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Stored {
    Format1(format_1::OrderedSave),
    Other(Json),
}

impl SavedInstance {
    pub(crate) fn new(data: SaveData) -> Self {
        Self(Ok(Box::new(data)))
    }

    /// The path of the tree that it ran, for finding the program to restore it into.
    pub fn path(&self) -> &str {
        match &self.0 {
            Ok(data) => &data.tree,
            Err(unreadable) => unreadable.original["tree"].as_str().unwrap_or_default(),
        }
    }

    pub(crate) fn data(&self) -> Result<&SaveData, Error> {
        self.0.as_deref().map_err(|unreadable| unreadable.error.clone())
    }
}

impl Serialize for SavedInstance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Ok(data) if serializer.is_human_readable() => {
                to_text(data).map_err(S::Error::custom)?.serialize(serializer)
            }
            Ok(data) => to_binary(data).map_err(S::Error::custom)?.serialize(serializer),
            Err(unreadable) if serializer.is_human_readable() || unreadable.original.is_string() => {
                unreadable.original.serialize(serializer)
            }
            Err(unreadable) => unreadable.original.to_string().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for SavedInstance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Serde's own buffering claims to be human-readable whatever the format, so either form may turn up here.
        let mut stored = if deserializer.is_human_readable() {
            Stored::deserialize(deserializer)?
        } else {
            Stored::Other(Json::String(String::deserialize(deserializer)?))
        };
        if let Stored::Other(Json::String(text)) = &stored
            && !text.starts_with(|first: char| first < ' ')
        {
            stored = serde_json::from_str(text).map_err(D::Error::custom)?;
        }
        let (original, ordered) = match stored {
            Stored::Format1(save) => (serde_json::to_value(&save).map_err(D::Error::custom)?, Some(save)),
            Stored::Other(json) => (json, None),
        };
        let mut data = original.as_str().map_or_else(|| from_text(&original), from_binary);
        if let (Ok(data), Some(ordered)) = (&mut data, ordered) {
            ordered.copy_states_to(data).map_err(D::Error::custom)?;
        }
        Ok(Self(data.map(Box::new).map_err(|error| Box::new(Unreadable { original, error }))))
    }
}

fn to_text(data: &SaveData) -> serde_json::Result<Json> {
    let mut json = serde_json::to_value(data)?;
    json["format"] = FORMAT.into();
    remove_null_fields(&mut json);
    Ok(json)
}

fn remove_null_fields(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_null_fields);
        }
        Json::Array(items) => items.iter_mut().for_each(remove_null_fields),
        _ => {}
    }
}

fn from_text(json: &Json) -> Result<SaveData, Error> {
    match json["format"].as_u64() {
        Some(1) => SaveData::deserialize(format_1::upgrade(json.clone())).map_err(damaged),
        Some(format) if format == u64::from(FORMAT) => SaveData::deserialize(json).map_err(damaged),
        format => Err(unknown_format(format)),
    }
}

fn to_binary(data: &SaveData) -> postcard::Result<String> {
    Ok(postcard::to_allocvec(&(FORMAT, data))?.into_iter().map(char::from).collect())
}

fn from_binary(text: &str) -> Result<SaveData, Error> {
    let bytes: Vec<u8> = text.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(damaged)?;
    match bytes.split_first() {
        Some((&FORMAT, data)) => postcard::from_bytes(data).map_err(damaged),
        other => Err(unknown_format(other.map(|(format, _)| (*format).into()))),
    }
}

fn unknown_format(format: Option<u64>) -> Error {
    format
        .filter(|format| *format > u64::from(FORMAT))
        .map_or_else(|| damaged("it has no format number"), Error::NewerSave)
}

fn damaged(cause: impl ToString) -> Error {
    Error::DamagedSave(cause.to_string())
}
