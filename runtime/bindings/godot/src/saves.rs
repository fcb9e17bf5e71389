//! Saves as JSON. An instance id lasts only as long as the process, so a save names a node by its path.

use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use treewright_host::Entity;

use crate::values::{FREED, entity_of, is_object, object_of};

const NODE: &str = "$node";

pub fn write(saved: &impl Serialize) -> Result<String, String> {
    let mut json: Json = serde_json::to_value(saved).map_err(|error| error.to_string())?;
    replace(&mut json, &mut |name, value| {
        let entity = Entity(value.as_u64().filter(|_| name == "entity")?);
        let object: Option<Gd<Object>> = object_of(Some(entity).filter(|entity| is_object(*entity))?);
        if let Some(object) = object {
            match object.clone().try_cast::<Node>() {
                Ok(node) if node.is_inside_tree() => return Some(json!({ NODE: node.get_path().to_string() })),
                _ => godot_warn!("Treewright: {object} has no path, so it is not saved"),
            }
        }
        Some(json!({ "entity": FREED.0 }))
    });
    Ok(json.to_string())
}

/// Also gives the paths at which there is no node now. Those count as freed.
pub fn read<T: DeserializeOwned>(text: &str, root: &Gd<Node>) -> Result<(T, Vec<String>), String> {
    let damaged = |error: serde_json::Error| format!("the save cannot be read: {error}");
    let (mut json, mut missing): (Json, Vec<String>) = (serde_json::from_str(text).map_err(damaged)?, Vec::new());
    replace(&mut json, &mut |name, value| {
        let path: &str = value.as_str().filter(|_| name == NODE)?;
        let node: Option<Gd<Node>> = root.get_node_or_null(path);
        if node.is_none() {
            missing.push(path.to_owned());
        }
        Some(json!({ "entity": node.map_or(FREED, |node| entity_of(node.instance_id())).0 }))
    });
    Ok((serde_json::from_value(json).map_err(damaged)?, missing))
}

/// Offers `change` each object that has one field.
fn replace(json: &mut Json, change: &mut impl FnMut(&str, &Json) -> Option<Json>) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| replace(item, change)),
        Json::Object(fields) => {
            let only = fields.iter().next().filter(|_| fields.len() == 1);
            match only.and_then(|(name, value)| change(name, value)) {
                Some(changed) => *json = changed,
                None => fields.values_mut().for_each(|field| replace(field, change)),
            }
        }
        _ => {}
    }
}
