//! How a save appears in the game's own serde format.
//!
//! A text format gets a map with a `format` field. A binary format gets one string: the format's
//! number as a character, then the data as `binary` writes it. It must be a string because format 1 was one, of JSON, and a format
//! such as postcard cannot be asked what comes next.

use std::borrow::{Borrow, Cow};

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::{Json, Name};

use super::data::{RunningNode, SaveData, SavedKey};
use super::labels::Label;
use super::wire::MapKey;
use super::{binary, format_1};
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
#[derive(Clone, Debug)]
pub struct SavedInstance(Form);

#[derive(Clone, Debug)]
enum Form {
    /// As an agent writes it, so that saving in a binary format is one copy.
    Written {
        tree: Name,
        binary: String,
    },
    Read(Box<SaveData>),
    Unreadable(Box<Unreadable>),
}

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
    /// The keys and running nodes of `rest` are left out.
    pub(crate) fn new<'a>(
        rest: SaveData,
        keys: impl ExactSizeIterator<Item = (&'a Label, SavedKey)>,
        running: impl ExactSizeIterator<Item = (&'a Label, RunningNode)>,
    ) -> Self {
        Self(Form::Written { binary: to_binary(&rest, keys, running), tree: rest.tree })
    }

    /// The path of the tree that it ran, for finding the program to restore it into.
    pub fn path(&self) -> &str {
        match &self.0 {
            Form::Written { tree, .. } => tree,
            Form::Read(data) => &data.tree,
            Form::Unreadable(unreadable) => unreadable.original["tree"].as_str().unwrap_or_default(),
        }
    }

    /// Fails as a restore would, if it is damaged or from a later version.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
        if let Form::Unreadable(unreadable) = &self.0 { Err(unreadable.error.clone()) } else { Ok(()) }
    }

    pub(crate) fn data(&self) -> Result<Cow<'_, SaveData>, Error> {
        match &self.0 {
            Form::Written { binary, .. } => from_binary(binary).map(Cow::Owned),
            Form::Read(data) => Ok(Cow::Borrowed(data)),
            Form::Unreadable(unreadable) => Err(unreadable.error.clone()),
        }
    }
}

impl PartialEq for SavedInstance {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Unreadable(own), Form::Unreadable(other)) => own == other,
            _ => self.data() == other.data(),
        }
    }
}

impl Serialize for SavedInstance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::Unreadable(unreadable) if serializer.is_human_readable() || unreadable.original.is_string() => {
                unreadable.original.serialize(serializer)
            }
            Form::Unreadable(unreadable) => unreadable.original.to_string().serialize(serializer),
            _ if serializer.is_human_readable() => {
                let data = self.data().map_err(S::Error::custom)?;
                to_text(&data).map_err(S::Error::custom)?.serialize(serializer)
            }
            Form::Written { binary, .. } => binary.serialize(serializer),
            Form::Read(data) => to_binary(data, data.keys.iter(), data.running.iter()).serialize(serializer),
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
        Ok(Self(match data {
            Ok(data) => Form::Read(Box::new(data)),
            Err(error) => Form::Unreadable(Box::new(Unreadable { original, error })),
        }))
    }
}

fn to_text(data: &SaveData) -> serde_json::Result<Json> {
    let mut json = serde_json::to_value(data)?;
    json["format"] = FORMAT.into();
    Ok(json)
}

fn from_text(json: &Json) -> Result<SaveData, Error> {
    match json["format"].as_u64() {
        Some(1) => SaveData::deserialize(&format_1::upgrade(json.clone())).map_err(damaged),
        Some(format) if format == u64::from(FORMAT) => SaveData::deserialize(json).map_err(damaged),
        format => Err(unknown_format(format)),
    }
}

fn to_binary(
    rest: &SaveData,
    keys: impl ExactSizeIterator<Item = (impl MapKey, impl Borrow<SavedKey>)>,
    running: impl ExactSizeIterator<Item = (impl MapKey, impl Borrow<RunningNode>)>,
) -> String {
    const USUAL_SIZE: usize = 320;
    let mut bytes: Vec<u8> = Vec::with_capacity(USUAL_SIZE);
    bytes.push(FORMAT);
    binary::write(&mut bytes, rest, keys, running);
    String::from_utf8(bytes).expect("it is all digits and texts")
}

fn from_binary(text: &str) -> Result<SaveData, Error> {
    match text.strip_prefix(char::from(FORMAT)) {
        Some(data) => binary::read(data).ok_or_else(|| damaged("it is cut off, or holds something that no save does")),
        None => Err(unknown_format(text.chars().next().map(u64::from))),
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
