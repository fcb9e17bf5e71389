//! Reads saves of format 1, which were JSON in every serde format.

use serde_json::json;
use treewright_model::Json;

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
