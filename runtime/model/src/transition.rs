//! A way from one state of a `StateMachine` to another.

use crate::{Json, Name, shortened};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    /// The id of a state.
    pub to: Name,
    /// The `"if"`, written like the condition of a `Check`.
    pub condition: Option<Json>,
    /// The state's result that it answers: true for success.
    pub on: Option<bool>,
    pub event: Option<Name>,
}

impl Transition {
    pub const FIELDS: [&str; 4] = ["to", "on", "event", "if"];

    /// The error completes a sentence such as "transition 2 …".
    pub fn read(written: &Json) -> Result<Self, String> {
        let shown = |value: &Json| shortened(&value.to_string(), 60).into_owned();
        let fields =
            written.as_object().ok_or_else(|| format!("must be an object with a \"to\", not {}", shown(written)))?;
        if let Some(stray) = fields.keys().find(|name| !Self::FIELDS.contains(&name.as_str())) {
            return Err(format!("has no field '{}'; its fields are {}", shortened(stray, 60), Self::FIELDS.join(", ")));
        }
        let field = |name: &str| fields.get(name).filter(|given| !given.is_null());
        let to: Name = match field("to") {
            Some(Json::String(id)) if !id.is_empty() => id.into(),
            Some(Json::Number(id)) => id.to_string().into(),
            _ => return Err("needs a \"to\": the id of the state that it leads to".to_owned()),
        };
        let on: Option<bool> = match field("on") {
            None => None,
            Some(result) if result == "success" || result == "failure" => Some(result == "success"),
            Some(other) => {
                return Err(format!("must have \"success\" or \"failure\" for \"on\", not {}", shown(other)));
            }
        };
        let event: Option<Name> = match field("event") {
            None => None,
            Some(Json::String(event)) if !event.is_empty() => Some(event.into()),
            Some(other) => return Err(format!("must have the name of an event for \"event\", not {}", shown(other))),
        };
        if on.is_some() && event.is_some() {
            return Err("cannot have both \"on\" and \"event\"".to_owned());
        }
        Ok(Self { to, condition: field("if").cloned(), on, event })
    }

    /// Those of a written list that can be read.
    pub fn all(written: Option<&Json>) -> impl Iterator<Item = Self> {
        written.and_then(Json::as_array).into_iter().flatten().filter_map(|each| Self::read(each).ok())
    }

    pub fn to_json(&self) -> Json {
        let values: [Option<Json>; 4] = [
            Some(self.to.as_str().into()),
            self.on.map(|succeeded| if succeeded { "success" } else { "failure" }.into()),
            self.event.as_deref().map(Json::from),
            self.condition.clone(),
        ];
        Self::FIELDS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
