//! A way from one state of a `StateMachine` to another.

use std::sync::Arc;

use crate::{BuiltIn, Fields, Json, Name, Node, shortened};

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
    /// The name of a machine's parameter, and of a state's setting, that lists them.
    pub const LIST: &str = "transitions";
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
        let to: Name = Self::target(written).ok_or("needs a \"to\": the id of the state that it leads to")?;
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

    /// The state that a written transition leads to, even if the rest of it cannot be read.
    pub fn target(written: &Json) -> Option<Name> {
        match written.get("to")? {
            Json::String(id) if !id.is_empty() => Some(id.into()),
            Json::Number(id) => Some(id.to_string().into()),
            _ => None,
        }
    }

    /// Leads each transition in `fields` to what `target` gives for its state, or removes it if that is `None`.
    pub fn retarget(fields: &mut Fields, target: &impl Fn(&str) -> Option<Name>) {
        let Some(list) = fields.get_mut(Self::LIST).and_then(Json::as_array_mut).filter(|list| !list.is_empty()) else {
            return;
        };
        list.retain_mut(|written| {
            let Some(old) = Self::target(written) else { return true };
            let Some(new) = target(&old) else { return false };
            if new != old {
                written["to"] = new.as_str().into();
            }
            true
        });
        if list.is_empty() {
            fields.remove(Self::LIST);
        }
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

impl Node {
    /// For a `StateMachine`, its transitions from any state, as they are written.
    pub fn transitions_from_any_state(&self) -> &[Json] {
        let list = self.params.get(Transition::LIST).filter(|_| self.type_name == BuiltIn::StateMachine.name());
        list.and_then(Json::as_array).map_or(&[], Vec::as_slice)
    }

    /// Its transitions to its siblings, as they are written.
    pub fn transitions_out(&self) -> &[Json] {
        self.as_child.get(Transition::LIST).and_then(Json::as_array).map_or(&[], Vec::as_slice)
    }

    /// Whether any transition is meant to lead to one of its children.
    pub fn has_transitions(&self) -> bool {
        !self.transitions_from_any_state().is_empty()
            || self.children.iter().any(|child| !child.transitions_out().is_empty())
    }

    /// Does [`Transition::retarget`] to all the transitions that lead to its children.
    pub fn retarget_states(&mut self, target: &impl Fn(&str) -> Option<Name>) {
        if !self.transitions_from_any_state().is_empty() {
            Transition::retarget(&mut self.params, target);
        }
        let changes = |written: &Json| Transition::target(written).is_some_and(|old| target(&old) != Some(old));
        for child in self.children.iter_mut().filter(|child| child.transitions_out().iter().any(changes)) {
            Transition::retarget(&mut Arc::make_mut(child).as_child, target);
        }
    }
}
