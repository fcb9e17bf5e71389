//! Says in a sentence why a wait is locked.

use treewright_model::BuiltIn;
use treewright_model::check::ResolvedTransition;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::dataflow::{Use, Variable, keys_of, transitions_in};
use super::encoding::Future;
use super::model::Model;
use super::precision::Precision;
use super::search::{Budget, Search};
use super::tick::State;
use super::waits::{WaitKind, path_up};
use crate::messaging::listened_event;
use crate::words;

/// How many keys and events the sentence names, and how many values of a key.
const MAX_NAMED: usize = 3;
/// How far it looks ahead for the values that the keys still take.
const MAX_STATES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Lock {
    /// The node that waits.
    pub node: NodeIndex,
    /// How it would end if it got what it waits for.
    pub exit: NodeEvent,
    /// "'Wait for the door' waits for ever: door_open is false, and nothing left can change it"
    pub message: String,
}

/// `wait` is locked in `state`.
pub fn diagnose(model: &Model, precision: &Precision, state: &State, wait: NodeIndex, budget: Budget<'_>) -> Lock {
    let mut search = Search::new(model, precision.clone(), state.clone());
    let is_whole: bool = search.run(Budget { states: MAX_STATES, ..budget }).is_ok() && search.sample_gap == 1;
    let later: Vec<&State> = search.samples.iter().map(|it| &**it).filter(|it| it.running.contains(&wait)).collect();
    let (keys, events) = awaited(model, state, wait);
    let of_keys = keys.into_iter().filter(|key| !model.flow.game_keys.contains(key));
    let of_keys = of_keys.map(|key| key_cause(model, KeyIndex(key as u32), state, is_whole.then_some(&later)));
    let mut causes: Vec<String> = Vec::new();
    for cause in
        of_keys.chain(events.into_iter().filter_map(|(event, has_filter)| event_cause(model, event, has_filter)))
    {
        if causes.len() < MAX_NAMED && !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let (title, is_state) = (model.compiled.title(wait), is_state(&model.outline, wait));
    let message: String = match &causes[..] {
        [] if is_state => format!("'{title}' is a state that nothing leaves"),
        [] => format!("'{title}' waits for ever: nothing that the tree or the game can still do ends it"),
        _ => format!("'{title}' waits for ever: {}", causes.join("; ")),
    };
    Lock { node: wait, exit: model.waits.exit(&model.outline, wait), message }
}

fn is_state(outline: &Outline, node: NodeIndex) -> bool {
    outline.parent(node).is_some_and(|parent| outline.built_in(parent) == Some(BuiltIn::StateMachine))
}

/// The keys that decide whether the wait ends, and the events, each with whether its listener has a `where`.
fn awaited<'a>(model: &'a Model, state: &State, wait: NodeIndex) -> (Vec<Variable>, Vec<(&'a str, bool)>) {
    let outline: &Outline = &model.outline;
    let (mut nodes, mut transitions): (Vec<NodeIndex>, Vec<(NodeIndex, &ResolvedTransition)>) =
        (Vec::new(), Vec::new());
    let kind: Option<WaitKind> = model.waits.kind(wait);
    if kind != Some(WaitKind::State) {
        nodes.extend(outline.branch(wait).map(NodeIndex));
    }
    for (above, branch) in path_up(outline, wait).filter(|_| matches!(kind, Some(WaitKind::Idle | WaitKind::State))) {
        match outline.built_in(above) {
            Some(BuiltIn::Guard) => nodes.push(above),
            Some(BuiltIn::Priority | BuiltIn::ReactiveSequence) => nodes.extend((above.0..branch.0).map(NodeIndex)),
            Some(BuiltIn::StateMachine) => {
                transitions.extend(transitions_in(&outline.resolved(branch).settings).iter().map(|it| (branch, it)));
            }
            _ => {}
        }
    }
    let decides = |node: &&NodeIndex| {
        !matches!(outline.built_in(**node), None | Some(BuiltIn::Set | BuiltIn::Log | BuiltIn::Emit))
    };
    let mut keys: Vec<Variable> = Vec::new();
    let mut events: Vec<(&str, bool)> = Vec::new();
    for node in nodes.iter().filter(decides).copied() {
        let is_payload = |key: &Variable| outline.keys_written(node).contains(&KeyIndex(*key as u32));
        keys.extend(model.flow.uses_of(node).flat_map(Use::variables).filter(|key| !is_payload(key)));
        events
            .extend(listened_event(outline, node).map(|event| (event, outline.source(node).param("where").is_some())));
    }
    for (owner, transition) in
        transitions.into_iter().filter(|(owner, it)| it.on.is_none() && state.running.contains(owner))
    {
        keys.extend(keys_of(outline, owner, transition));
        events.extend(transition.event.as_deref().map(|event| (event, false)));
    }
    (keys, events)
}

/// `later` has all the states that can follow, if they are known.
fn key_cause(model: &Model, key: KeyIndex, state: &State, later: Option<&Vec<&State>>) -> String {
    let held: Option<Value> = state.instance.get(key);
    let lead = format!("{} is {}", words::key(&model.outline, key), words::value(held.as_ref()));
    let mut others: Vec<String> = Vec::new();
    for value in
        later.into_iter().flatten().map(|state| state.instance.get::<Value>(key)).filter(|value| *value != held)
    {
        let shown: String = words::value(value.as_ref());
        if others.len() <= MAX_NAMED && !others.contains(&shown) {
            others.push(shown);
        }
    }
    let is_counted: bool = model.counters.iter().any(|counter| counter.key == key);
    let is_known: bool = later.is_some() || model.flow.writers[key.0 as usize].is_empty();
    let may_write = |writer: &NodeIndex| Future::of(model, &state.running, None).holds_any(&[writer.0]);
    let is_open: bool = is_counted && model.flow.writers[key.0 as usize].iter().any(may_write);
    match others.len() {
        0 if is_known && !is_open => {
            format!("{lead}, and nothing left in the tree, the scenario or the game can change it")
        }
        1..=MAX_NAMED if !is_open => format!("{lead}, and can only become {}", others.join(" or ")),
        _ => format!("{lead}, and never comes to a value that ends the wait"),
    }
}

fn event_cause(model: &Model, event: &str, has_filter: bool) -> Option<String> {
    let (is_games, is_own): (bool, bool) = (model.freedom.events.contains(event), model.is_self_sent(event));
    let is_declared: bool = model.outline.sources().catalog.events.contains_key(event);
    Some(match () {
        _ if has_filter && (is_games || is_own || is_declared) => {
            format!("no event {event} that can come passes its 'where'")
        }
        _ if is_games => return None,
        _ if is_declared => format!("the scenario sends no more of the event {event}"),
        _ if is_own => format!("nothing left in the tree sends the event {event}, and no catalog declares it"),
        _ => format!("no catalog declares the event {event}, so the game never sends it"),
    })
}
