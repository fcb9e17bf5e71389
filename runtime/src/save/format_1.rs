//! Reads saves of format 1, which were JSON in every serde format.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use treewright_model::Json;
use treewright_model::compact::inserted;

use super::data::{SaveData, SavedState};

/// A save of format 1 with its fields in their written order, which a game's state such as an `IndexMap` relies on.
#[derive(Deserialize, Serialize)]
pub(super) struct OrderedSave {
    format: Format1,
    #[serde(flatten)]
    fields: IndexMap<String, OrderedJson>,
}

#[derive(Deserialize, Serialize)]
#[serde(try_from = "u8")]
struct Format1(u8);

impl TryFrom<u8> for Format1 {
    type Error = &'static str;

    fn try_from(format: u8) -> Result<Self, Self::Error> {
        if format == 1 { Ok(Self(format)) } else { Err("another format") }
    }
}

/// [`Json`] sorts an object's fields, unless the game turns on serde_json's `preserve_order`.
#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum OrderedJson {
    Object(IndexMap<String, OrderedJson>),
    Array(Vec<OrderedJson>),
    Scalar(Json),
}

impl OrderedJson {
    fn field(&self, name: &str) -> Option<&Self> {
        if let Self::Object(fields) = self { fields.get(name) } else { None }
    }
}

impl OrderedSave {
    /// Gives `data`, which was read from this save, the states as they were written.
    pub fn copy_states_to(&self, data: &mut SaveData) -> serde_json::Result<()> {
        for (address, node) in &mut data.running {
            let state = self.fields.get("running").and_then(|running| running.field(address)?.field("state"));
            if let Some(OrderedJson::Array(state)) = state {
                node.state = Some(SavedState::Json(serde_json::to_string(&state.first())?));
            }
        }
        Ok(())
    }
}

/// The save in the text form of format 2. Whatever is damaged is left for the reader to refuse.
pub(super) fn upgrade(mut save: Json) -> Json {
    for key in fields(save.get_mut("keys")) {
        *key = json!({ "value": key.take() });
    }
    for node in fields(save.get_mut("running")) {
        for count in items(node.get_mut("needed")).filter(|count| count.is_null()) {
            *count = json!(0);
        }
        // The state was a list of one, so that `null` could be a state too.
        if let Some(state) = node.get_mut("state").filter(|state| state.is_array()) {
            *state = json!({ "json": state[0].to_string() });
        }
    }
    if let (Some(results), Some(times)) = (save["results"].as_object(), save["cooldowns"].as_object()) {
        let results = results.iter().map(|(node, result)| (node.clone(), json!({ "result": result })));
        save["memories"] = Json::Object(inserted(
            results.chain(times.iter().map(|(node, time)| (node.clone(), json!({ "since": time })))),
        ));
    }
    for event in items(save.get_mut("events")) {
        for payload in items(event.get_mut("waiting")) {
            *payload = json!({ "value": payload.take() });
        }
    }
    save
}

fn fields(object: Option<&mut Json>) -> impl Iterator<Item = &mut Json> {
    object.and_then(Json::as_object_mut).into_iter().flat_map(|fields| fields.values_mut())
}

fn items(list: Option<&mut Json>) -> impl Iterator<Item = &mut Json> {
    list.and_then(Json::as_array_mut).into_iter().flatten()
}
