//! Edits what the game does: the keys that a run starts with, and the timeline.

use egui::{Id, Response, Ui};
use treewright_model::{Fields, Json, Kind, Name, ParamSpec};
use treewright_project::scenario::{Anchor, FinalStatus, NodeEvent, ScenarioPart, TimelineEntry};

use super::form::{self, Form, Options, card, name_choice, removable};
use super::stubs;
use crate::ui::stub_fields::{self, NumberField};
use crate::ui::theme::{self, icon};
use crate::ui::values::{ValueEditor, choose, column, drop_down, form_label, initial_value, row_ids};
use crate::ui::widgets::icon_button;

const NAME_WIDTH: f32 = 170.0;

/// Something that a timeline entry can do.
#[derive(Clone, PartialEq)]
enum EntryAction {
    Set(Name),
    Send(Name),
    Stub(Name),
    Finish(Name),
}

pub fn starting_keys(ui: &mut Ui, form: &Form, keys: &mut Fields) {
    let add: Response = form::section(
        ui,
        "Keys at the start",
        "Give a key a value",
        keys.is_empty().then_some("Every key has its default."),
    );
    if let Some(key) = choose(&add, None, || unused_keys(form, keys)) {
        keys.insert(key.clone(), first_value(form, &key));
    }
    for key in names(keys) {
        if !card(ui, form, &ScenarioPart::Key(key.clone()), "Remove the key", |ui| {
            assignment(ui, form, form.id("keys"), keys, &key)
        }) {
            keys.remove(&key);
        }
    }
}

pub fn timeline(ui: &mut Ui, form: &Form, entries: &mut Vec<TimelineEntry>) {
    let hint = "What the game does, and when: it sets a key, sends an event, changes a stub or ends an action.";
    let add: Response = form::section(ui, "Timeline", "Add to the timeline", entries.is_empty().then_some(hint));
    if let Some(action) = choose(&add, None, || actions(form, &TimelineEntry::default())) {
        let mut entry = TimelineEntry {
            at: entries.iter().map(|entry| entry.at).fold(0.0, f64::max).floor() + 1.0,
            ..TimelineEntry::default()
        };
        add_action(form, &mut entry, action);
        entries.push(entry);
    }
    let (ids, mut number) = (row_ids(ui, form.id("timeline"), entries), 0);
    entries.retain_mut(|each| {
        number += 1;
        card(ui, form, &ScenarioPart::TimelineEntry(number - 1), "Remove the entry", |ui| {
            entry(ui, form, ids[number - 1], each)
        })
    });
}

fn names(fields: &Fields) -> Vec<Name> {
    fields.iter().map(|(name, _)| name.clone()).collect()
}

fn unused_keys(form: &Form, used: &Fields) -> Options {
    form.keys().into_iter().filter(|(key, _)| used.get(key).is_none()).collect()
}

fn key_spec(form: &Form, key: &str) -> Option<ParamSpec> {
    Some(ParamSpec::new(form.outline?.key(form.outline?.find_key(key)?).declaration.value_type.clone()))
}

fn payload_spec<'a>(form: &'a Form, event: &str) -> Option<&'a ParamSpec> {
    form.workbench.document().catalog().events.get(event)?.payload.as_ref()
}

fn first_value(form: &Form, key: &str) -> Json {
    key_spec(form, key).as_ref().map(initial_value).unwrap_or_default()
}

fn assignment(ui: &mut Ui, form: &Form, id: Id, keys: &mut Fields, key: &Name) {
    let spec: Option<ParamSpec> = key_spec(form, key);
    ui.horizontal_top(|ui| {
        let current = (key, form.shown_key(key));
        let renamed: Option<Name> =
            name_choice(ui, (id.with(key), "Key"), NAME_WIDTH, current, || unused_keys(form, keys));
        if let Some(spec) = &spec {
            let label = format!("Value of {}", form.key_words(key).unwrap_or_default());
            let editor = ValueEditor::new(form.workbench, id.with((key, "value")), &label, spec, keys.get(key));
            if let Some(value) = column(ui, ui.available_width(), |ui| editor.blank("Not set").show(ui)) {
                keys.insert(key.clone(), value);
            }
        }
        if let Some(other) = renamed {
            let fits =
                |value: &Json| value.is_null() || key_spec(form, &other).is_some_and(|spec| spec.read(value).is_ok());
            let kept: Option<Json> = keys.remove(key).filter(fits);
            keys.insert(other.clone(), kept.unwrap_or_else(|| first_value(form, &other)));
        }
    });
}

/// What can be added to `entry`.
fn actions(form: &Form, entry: &TimelineEntry) -> Vec<(EntryAction, String)> {
    let events: Options = if entry.event.is_none() { form.events() } else { Options::new() };
    let worded = |options: Options, action: fn(Name) -> EntryAction, verb: &'static str| {
        options.into_iter().map(move |(name, words)| (action(name), format!("{verb} {words}")))
    };
    worded(unused_keys(form, &entry.set), EntryAction::Set, "Set")
        .chain(worded(events, EntryAction::Send, "Send"))
        .chain(worded(stubs::unused_targets(form, &entry.stubs), EntryAction::Stub, "Stub:"))
        .chain(worded(form.targets(|spec| spec.kind == Kind::Action), EntryAction::Finish, "End:"))
        .collect()
}

fn add_action(form: &Form, entry: &mut TimelineEntry, action: EntryAction) {
    match action {
        EntryAction::Set(key) => entry.set.insert(key.clone(), first_value(form, &key)),
        EntryAction::Send(event) => {
            (entry.payload, entry.event) = (payload_spec(form, &event).map(initial_value), Some(event))
        }
        EntryAction::Stub(name) => _ = entry.stubs.insert(name.clone(), stubs::first_outcomes(form, &name)),
        EntryAction::Finish(name) => _ = entry.finish.insert(name, FinalStatus::Success.into()),
    }
}

fn entry(ui: &mut Ui, form: &Form, id: Id, entry: &mut TimelineEntry) {
    ui.horizontal_top(|ui| {
        if let Some(at) = NumberField::seconds(id.with("at"), "Time").show(ui, form.workbench, 64.0, Some(entry.at)) {
            entry.at = at.unwrap_or_default();
        }
        anchor(ui, form, id.with("from"), &mut entry.from);
        if let Some(action) =
            choose(&icon_button(ui, icon::PLUS, "Do more at this time"), None, || actions(form, entry))
        {
            add_action(form, entry, action);
        }
    });
    action_rows(ui, form, id, entry);
}

/// What the entry's time counts from.
fn anchor(ui: &mut Ui, form: &Form, id: Id, from: &mut Option<Anchor>) {
    const START: &str = "the start of the run";
    const EVENT_WIDTH: f32 = 92.0;
    ui.horizontal(|ui| ui.weak("after"));
    let node = from.as_ref().map(|from| from.node.clone()).unwrap_or_default();
    let shown = if from.is_some() { form.shown_node(&node) } else { Ok(START.to_owned()) };
    let options = || [(Name::default(), START.to_owned())].into_iter().chain(form.nodes()).collect();
    let width = (ui.available_width() - EVENT_WIDTH - 48.0).min(320.0);
    if let Some(node) = name_choice(ui, (id, "Counts from"), width, (&node, shown), options) {
        *from = (!node.is_empty()).then(|| Anchor { node, ..from.take().unwrap_or_default() });
    }
    if let Some(from) = from {
        let events = NodeEvent::ALL.map(|event| (event, event.verb()));
        let picked =
            column(ui, EVENT_WIDTH, |ui| drop_down(ui, id.with("event"), "When it first", &from.event, &events));
        from.event = picked.unwrap_or(from.event);
    }
}

fn action_rows(ui: &mut Ui, form: &Form, id: Id, entry: &mut TimelineEntry) {
    let count: usize = entry.set.iter().len() + entry.event.iter().len() + entry.stubs.len() + entry.finish.len();
    // An entry's only action has no remove button: the card's own button removes it.
    let row = |ui: &mut Ui, verb: &str, contents: &mut dyn FnMut(&mut Ui)| {
        let mut labelled = |ui: &mut Ui| {
            ui.horizontal_top(|ui| {
                form_label(ui, verb, "", 32.0, theme::colors(ui).weak);
                contents(ui);
            });
        };
        if count > 1 {
            return removable(ui, "Remove this part", labelled);
        }
        labelled(ui);
        false
    };
    for key in names(&entry.set) {
        if row(ui, "Set", &mut |ui| assignment(ui, form, id, &mut entry.set, &key)) {
            entry.set.remove(&key);
        }
    }
    if entry.event.is_some() && row(ui, "Send", &mut |ui| event(ui, form, id, entry)) {
        (entry.event, entry.payload) = (None, None);
    }
    for name in entry.stubs.keys().cloned().collect::<Vec<Name>>() {
        if row(ui, "Stub", &mut |ui| stubs::stub(ui, form, id, &mut entry.stubs, &name)) {
            entry.stubs.remove(&name);
        }
    }
    for name in entry.finish.keys().cloned().collect::<Vec<Name>>() {
        if row(ui, "End", &mut |ui| finish(ui, form, id.with(("finish", &name)), entry, &name)) {
            entry.finish.remove(&name);
        }
        if let (Some(spec), Some(outcome)) = (form.target_type(&name), entry.finish.get_mut(&name))
            && (outcome.result == FinalStatus::Success || !outcome.set.is_empty())
        {
            stub_fields::outputs(ui, form.workbench, id.with(("outputs", &name)), spec, outcome);
        }
    }
}

fn event(ui: &mut Ui, form: &Form, id: Id, entry: &mut TimelineEntry) {
    let Some(event) = entry.event.clone() else { return };
    if let Some(other) =
        name_choice(ui, (id.with("event"), "Event"), NAME_WIDTH, (&event, Ok(event.to_string())), || form.events())
    {
        add_action(form, entry, EntryAction::Send(other));
    } else if let Some(spec) = payload_spec(form, &event) {
        let editor = ValueEditor::new(form.workbench, id.with("payload"), "Payload", spec, entry.payload.as_ref());
        if let Some(payload) = column(ui, ui.available_width(), |ui| editor.blank("Carries nothing").show(ui)) {
            entry.payload = Some(payload).filter(|payload| !payload.is_null());
        }
    }
}

fn finish(ui: &mut Ui, form: &Form, id: Id, entry: &mut TimelineEntry, name: &Name) {
    let actions = || form.targets(|spec| spec.kind == Kind::Action);
    let renamed: Option<Name> =
        name_choice(ui, (id, "Action to end"), NAME_WIDTH, (name, form.shown_target(name)), actions);
    let results: [(FinalStatus, &str); 2] =
        [(FinalStatus::Success, "as a success"), (FinalStatus::Failure, "as a failure")];
    let mut outcome = entry.finish.remove(name).unwrap_or_default();
    let picked: Option<FinalStatus> =
        column(ui, 120.0, |ui| drop_down(ui, id.with("result"), "How it ends", &outcome.result, &results));
    outcome.result = picked.unwrap_or(outcome.result);
    if renamed.as_ref().is_some_and(|other| form.target_type(other) != form.target_type(name)) {
        outcome.set = Fields::default();
    }
    entry.finish.insert(renamed.unwrap_or_else(|| name.clone()), outcome);
}
