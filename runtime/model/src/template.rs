//! The form `{ "$text": "{left} s left" }`: text with slots that are filled in as its node starts.

use crate::Json;
use crate::compact::inserted;

const TEXT: &str = "$text";
const ID: &str = "id";

/// The template in a value of the form `{ "$text": template }`, which may also have an `"id"`.
pub fn template_text(value: &Json) -> Option<&str> {
    let object = value.as_object()?;
    let has_id = object.get(ID).is_some_and(Json::is_string);
    object.get(TEXT)?.as_str().filter(|_| object.len() == 1 + usize::from(has_id))
}

/// The name that a template has for translators.
pub fn template_id(value: &Json) -> Option<&str> {
    template_text(value).and(value.get(ID)?.as_str())
}

/// The value `{ "$text": text, "id": id }`.
pub fn template_binding(text: &str, id: Option<&str>) -> Json {
    let fields = [(TEXT, text)].into_iter().chain(id.map(|id| (ID, id)));
    Json::Object(inserted(fields.map(|(name, value)| (name.to_owned(), Json::from(value)))))
}

/// Every template in a value, inside its lists and records too.
pub fn templates_in(value: &Json) -> Vec<&str> {
    match value {
        _ if let Some(text) = template_text(value) => vec![text],
        Json::Array(items) => items.iter().flat_map(templates_in).collect(),
        Json::Object(fields) => fields.values().flat_map(templates_in).collect(),
        _ => Vec::new(),
    }
}

/// The same templates as [`templates_in`], to be rewritten.
pub fn templates_in_mut(value: &mut Json) -> Vec<&mut String> {
    if template_text(value).is_some() {
        return if let Json::String(text) = &mut value[TEXT] { vec![text] } else { Vec::new() };
    }
    match value {
        Json::Array(items) => items.iter_mut().flat_map(templates_in_mut).collect(),
        Json::Object(fields) => fields.values_mut().flat_map(templates_in_mut).collect(),
        _ => Vec::new(),
    }
}

/// Whether a value has a `$text` field at any depth, well formed or not.
pub fn has_template(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().any(has_template),
        Json::Object(fields) => fields.contains_key(TEXT) || fields.values().any(has_template),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{has_template, template_binding, template_id, template_text, templates_in, templates_in_mut};

    #[test]
    fn the_form_is_a_text_and_at_most_an_id() {
        let named = template_binding("{left} s", Some("hud.left"));
        assert_eq!(named, json!({ "$text": "{left} s", "id": "hud.left" }));
        assert_eq!((template_text(&named), template_id(&named)), (Some("{left} s"), Some("hud.left")));
        for other in [json!({ "$text": 1 }), json!({ "$text": "a", "id": 1 }), json!({ "$text": "a", "b": "c" })] {
            assert!(template_text(&other).is_none() && template_id(&other).is_none() && has_template(&other));
        }
    }

    #[test]
    fn templates_are_found_inside_lists_and_records() {
        let mut value = json!(["{plain}", { "line": { "$text": "{a}", "id": "x" } }, [{ "$text": "{b}" }]]);
        templates_in_mut(&mut value).into_iter().for_each(|text| text.push('!'));
        assert_eq!(templates_in(&value), ["{a}!", "{b}!"]);
    }
}
