//! Validates against the part of JSON Schema draft 7 that the published schemas use. Any other keyword panics.

use treewright_model::Json;

pub struct Validator<'a> {
    root: &'a Json,
    /// The entries of `properties` that accepted a value other than `null`, within subschemas that held.
    pub matched: Vec<&'a Json>,
}

impl<'a> Validator<'a> {
    pub fn new(root: &'a Json) -> Self {
        Self { root, matched: Vec::new() }
    }

    pub fn accepts(&mut self, value: &Json) -> bool {
        self.holds(self.root, value)
    }

    fn holds(&mut self, schema: &'a Json, value: &Json) -> bool {
        let Some(keywords) = schema.as_object() else { return schema == true };
        let before = self.matched.len();
        let holds = keywords.iter().all(|(keyword, given)| self.keyword_holds(schema, keyword, given, value));
        if !holds {
            self.matched.truncate(before);
        }
        holds
    }

    fn keyword_holds(&mut self, schema: &'a Json, keyword: &str, given: &'a Json, value: &Json) -> bool {
        let listed = || given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice).iter();
        let mut fields = value.as_object().into_iter().flatten();
        let size = || given.as_u64().unwrap() as usize;
        match keyword {
            "$schema" | "title" | "description" | "definitions" | "then" => true,
            "$ref" => self.holds(self.root.pointer(&given.as_str().unwrap()[1..]).unwrap(), value),
            "type" => listed().any(|name| has_type(value, name.as_str().unwrap())),
            "const" => value == given || value.as_f64().is_some_and(|number| given.as_f64() == Some(number)),
            "enum" => listed().any(|choice| choice == value),
            "minimum" => value.as_f64().is_none_or(|number| number >= given.as_f64().unwrap()),
            "maximum" => value.as_f64().is_none_or(|number| number <= given.as_f64().unwrap()),
            "minLength" => value.as_str().is_none_or(|text| text.chars().count() >= size()),
            "pattern" => value.as_str().is_none_or(|text| matches(given.as_str().unwrap(), text)),
            "maxItems" => value.as_array().is_none_or(|items| items.len() <= size()),
            "items" => value.as_array().into_iter().flatten().all(|item| self.holds(given, item)),
            "required" => !value.is_object() || listed().all(|name| value.get(name.as_str().unwrap()).is_some()),
            "properties" => fields.all(|(name, field)| {
                let Some(property) = given.get(name) else { return true };
                self.matched.extend(Some(property).filter(|_| !field.is_null()));
                self.holds(property, field)
            }),
            "patternProperties" => {
                fields.all(|(name, field)| by_pattern(schema, name).all(|own| self.holds(own, field)))
            }
            "additionalProperties" => fields
                .filter(|(name, _)| schema["properties"].get(name).is_none() && by_pattern(schema, name).count() == 0)
                .all(|(_, field)| self.holds(given, field)),
            "dependencies" => fields.filter_map(|(name, _)| given.get(name)).all(|needed| self.holds(needed, value)),
            "anyOf" => listed().any(|option| self.holds(option, value)),
            "allOf" => listed().all(|part| self.holds(part, value)),
            "not" => !self.holds(given, value),
            "if" => !self.holds(given, value) || self.holds(&schema["then"], value),
            other => panic!("the validator does not know the keyword '{other}'"),
        }
    }
}

fn has_type(value: &Json, name: &str) -> bool {
    match value {
        Json::Null => name == "null",
        Json::Bool(_) => name == "boolean",
        Json::Number(_) => name == "number" || name == "integer" && value.as_f64().unwrap().fract() == 0.0,
        Json::String(_) => name == "string",
        Json::Array(_) => name == "array",
        Json::Object(_) => name == "object",
    }
}

fn by_pattern<'a>(schema: &'a Json, name: &str) -> impl Iterator<Item = &'a Json> {
    let patterns = schema["patternProperties"].as_object().into_iter().flatten();
    patterns.filter(move |(pattern, _)| matches(pattern, name)).map(|(_, subschema)| subschema)
}

fn matches(pattern: &str, text: &str) -> bool {
    match pattern {
        "." => !text.is_empty(),
        "/" => text.contains('/'),
        r"^\$schema$" => text == "$schema",
        other => panic!("the validator does not know the pattern '{other}'"),
    }
}
