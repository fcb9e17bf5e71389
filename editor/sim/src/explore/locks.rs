//! Finds soft-locks: waits for a key or an event that nothing left in the tree, the scenario or the game can bring.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Json, Name, bound_key};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::future::{Future, May};
use super::trial::{games_keys, parameters};
use crate::compiled::{CompiledTree, listened_event};
use crate::condition::Condition;
use crate::script::{Cue, Script};
use crate::simulation::Simulation;
use crate::words;

/// What a locked node waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Key(KeyIndex, Option<Value>),
    Event(Name),
}

#[derive(Clone, Debug)]
pub struct Lock {
    pub node: NodeIndex,
    pub needs: Vec<Need>,
    /// How the node would end if it got what it waits for.
    pub way_out: NodeEvent,
    /// An earlier start of the node did end.
    pub ended_before: bool,
}

impl Lock {
    /// "'Wait for the door' waits for ever: door_open is false, and nothing left can change it"
    pub fn describe(&self, compiled: &CompiledTree) -> String {
        let need = |need: &Need| match need {
            Need::Key(key, value) => {
                let (name, value): (String, String) =
                    (compiled.outline.key_address(*key), words::value(value.as_ref()));
                format!("{name} is {value}, and nothing left in the tree, the scenario or the game can change it")
            }
            Need::Event(event) => format!("no catalog declares the event {event}, so the game never sends it"),
        };
        let needs: Vec<String> = self.needs.iter().take(3).map(need).collect();
        format!("'{}' waits for ever: {}", compiled.title(self.node), needs.join("; "))
    }
}

pub struct LockFinder {
    compiled: Arc<CompiledTree>,
    /// The scenario's own timeline, without a trial's random entries.
    script: Arc<Script>,
    /// Each condition as alternatives, each a list of parts that must all hold.
    conditions: FxHashMap<NodeIndex, Vec<Vec<Condition>>>,
    /// For a `Set`, whether the key holds already what it would write.
    rewrites: FxHashMap<NodeIndex, Condition>,
    games_keys: FxHashSet<KeyIndex>,
}

impl LockFinder {
    pub fn new(compiled: &Arc<CompiledTree>, script: &Arc<Script>) -> Self {
        let outline: &Outline = &compiled.simulated;
        let condition = |node: NodeIndex| {
            let text: String = expression(outline, node, "condition")?;
            let all = |parts: &str| -> Option<Vec<Condition>> {
                split(parts, ["and", "&&"])
                    .into_iter()
                    .map(|part| Condition::at_node(outline, node, part).ok())
                    .collect()
            };
            Some((node, split(&text, ["or", "||"]).into_iter().map(all).collect::<Option<_>>()?))
        };
        let rewrite = |node: NodeIndex| {
            let key: &Name = &outline.key(*outline.keys_written(node).first()?).name;
            let text: String = match outline.source(node).type_name.as_str() {
                "Set" => format!("{key} == ({})", expression(outline, node, "value")?),
                "Clear" => format!("not is_set({key})"),
                _ => return None,
            };
            // Through an alias, the slot may have another name here.
            let same: Condition = Condition::at_node(outline, node, &text).ok()?;
            (outline.key_seen_by(node, key) == outline.keys_written(node).first().copied()).then_some((node, same))
        };
        let built_ins = || outline.nodes().filter(|node| outline.node_type(*node).is_built_in());
        Self {
            conditions: built_ins().filter_map(condition).collect(),
            rewrites: built_ins().filter_map(rewrite).collect(),
            games_keys: games_keys(compiled).into_iter().chain(parameters(outline)).collect(),
            compiled: Arc::clone(compiled),
            script: Arc::clone(script),
        }
    }

    pub(super) fn has_condition(&self, node: NodeIndex) -> bool {
        self.conditions.contains_key(&node)
    }

    /// The value of the node's condition, if it does not depend on any `loose` key.
    pub(super) fn truth(&self, node: NodeIndex, now: &Simulation, loose: &FxHashSet<KeyIndex>) -> Option<bool> {
        let all = |parts: &Vec<Condition>| decide(parts.iter().map(|part| settled(part, now, loose)), false);
        decide(self.conditions.get(&node)?.iter().map(all), true)
    }

    pub(super) fn rewrites_same(&self, node: NodeIndex, now: &Simulation, loose: &FxHashSet<KeyIndex>) -> bool {
        self.rewrites.get(&node).is_some_and(|same| settled(same, now, loose) == Some(true))
    }

    /// The keys that an embedding resets as it starts.
    pub(super) fn own_keys(&self, embedding: NodeIndex) -> Vec<KeyIndex> {
        let outline: &Outline = &self.compiled.simulated;
        let Some(root) = outline.children(embedding).next() else { return Vec::new() };
        let prefix: String = outline.address(embedding) + "/";
        let keys = outline.sources().trees[outline.file(root)].blackboard.keys();
        keys.filter_map(|name| outline.key_seen_by(root, name))
            .filter(|key| outline.key_address(*key).starts_with(&prefix))
            .collect()
    }

    /// `answers` holds how each node last ended.
    pub fn find(&self, now: &Simulation, answers: &[Option<bool>]) -> Option<Lock> {
        let running_nodes: Vec<NodeIndex> = now.running_nodes();
        let running: FxHashSet<NodeIndex> = running_nodes.iter().copied().collect();
        running_nodes.iter().rev().find_map(|node| {
            let way_out: NodeEvent = self.way_out(*node)?;
            let mut open: Future = self.future(now, &running, *node, None);
            let may: May = open.onwards(*node);
            let needs: Vec<Need> = self.needs(&open, *node);
            if needs.is_empty() || may.ends() || self.is_overtaken(&mut open, *node) {
                return None;
            }
            // Being shot down is no way out of a wait, but any interruption is what an Idle is there for.
            let is_idle: bool = way_out == NodeEvent::Halt;
            let mut future: Future = if is_idle { open } else { self.future(now, &running, *node, Some(answers)) };
            let ended_before: bool = answers[node.0 as usize].is_some();
            (!self.is_interrupted(&mut future, *node)).then_some(Lock { node: *node, needs, way_out, ended_before })
        })
    }

    /// For a node that waits, how it ends when its wait is over.
    fn way_out(&self, node: NodeIndex) -> Option<NodeEvent> {
        let outline: &Outline = &self.compiled.simulated;
        let is_endless: bool = outline.source(node).params.is_empty();
        let holds_up_a_sequence = || {
            let is_not_last = |above: NodeIndex| {
                let is_sequence: bool = matches!(&*outline.source(above).type_name, "Sequence" | "Selector");
                is_sequence && outline.children(above).last().is_some_and(|last| !outline.contains(last, node))
            };
            outline
                .ancestry(node)
                .skip(1)
                .take_while(|above| outline.source(*above).type_name != "Parallel")
                .any(is_not_last)
        };
        match outline.source(node).type_name.as_str() {
            "WaitUntil" | "WaitForEvent" => Some(NodeEvent::Success),
            "Retry" if is_endless => Some(NodeEvent::Success),
            "Repeat" if is_endless && holds_up_a_sequence() => Some(NodeEvent::Failure),
            "Idle" => Some(NodeEvent::Halt),
            _ => None,
        }
    }

    /// What can change while `waiter` waits. With `answers`, the game does nothing that the scenario does not say.
    fn future<'a>(
        &'a self,
        simulation: &'a Simulation,
        running: &'a FxHashSet<NodeIndex>,
        waiter: NodeIndex,
        answers: Option<&'a [Option<bool>]>,
    ) -> Future<'a> {
        // Events of one name queue up, so those just posted may be still to come.
        let cues: &[Cue] = &self.script.cues;
        let is_pending = |cue: &&Cue| cue.tick as usize + cues.len() > simulation.tick() as usize;
        let ahead = || cues.iter().filter(|cue| cue.tick > simulation.tick());
        let mut future: Future = Future {
            finder: self,
            simulation,
            running,
            loose: ahead().flat_map(|cue| &cue.writes).map(|(key, _)| *key).collect(),
            events: cues.iter().filter(is_pending).filter_map(|cue| Some(cue.event.as_ref()?.0.clone())).collect(),
            answers: answers.filter(|_| ahead().all(|cue| cue.stubs.is_empty())),
        };
        if answers.is_none() {
            future.loose.extend(&self.games_keys);
            future.events.extend(self.compiled.sources.catalog.events.keys().cloned());
        }
        loop {
            let known: usize = future.loose.len();
            future.onwards(waiter);
            for (above, branch) in self.path_up(waiter) {
                self.beside(above, branch, running).for_each(|other| _ = future.onwards(other));
            }
            if future.loose.len() == known {
                return future;
            }
        }
    }

    /// Each ancestor of `node`, with its child that holds `node`.
    fn path_up(&self, node: NodeIndex) -> impl Iterator<Item = (NodeIndex, NodeIndex)> {
        self.compiled.simulated.ancestry(node).skip(1).zip(self.compiled.simulated.ancestry(node))
    }

    /// The children of `above` that are ticked while `branch` runs.
    fn beside(
        &self,
        above: NodeIndex,
        branch: NodeIndex,
        running: &FxHashSet<NodeIndex>,
    ) -> impl Iterator<Item = NodeIndex> {
        let type_name: &str = &self.compiled.simulated.source(above).type_name;
        self.compiled.simulated.children(above).filter(move |child| match type_name {
            "Parallel" => *child != branch && running.contains(child),
            "Priority" | "ReactiveSequence" => *child < branch,
            _ => false,
        })
    }

    /// The settled keys and impossible events in the branches that decide whether `waiter` ends.
    fn needs(&self, future: &Future, waiter: NodeIndex) -> Vec<Need> {
        let outline: &Outline = &self.compiled.simulated;
        let below = |top: NodeIndex| {
            (top.0..outline.nodes().len() as u32).map(NodeIndex).take_while(move |node| outline.contains(top, *node))
        };
        let mut deciding: Vec<NodeIndex> = below(waiter).collect();
        if outline.source(waiter).type_name == "Idle" {
            for (above, branch) in
                self.path_up(waiter).filter(|(above, _)| outline.source(*above).type_name != "Parallel")
            {
                deciding.push(above);
                deciding.extend(self.beside(above, branch, future.running).flat_map(below));
            }
        }
        let mut needs: Vec<Need> = Vec::new();
        for node in deciding {
            let keys: Vec<KeyIndex> = if future.truth(node).is_some() { outline.keys_read(node) } else { Vec::new() };
            let keys = keys.into_iter().filter(|key| !future.loose.contains(key));
            let event: Option<&str> = listened_event(outline.source(node)).filter(|_| !future.may_hear(node));
            for need in keys
                .map(|key| Need::Key(key, future.simulation.value(key)))
                .chain(event.map(|it| Need::Event(it.into())))
            {
                if !needs.contains(&need) {
                    needs.push(need);
                }
            }
        }
        needs
    }

    /// Whether a `Timeout` or a `Parallel` above `waiter` can move on without it.
    fn is_overtaken(&self, future: &mut Future, waiter: NodeIndex) -> bool {
        self.path_up(waiter).any(|(above, branch)| match self.compiled.simulated.source(above).type_name.as_str() {
            "Timeout" => true,
            "Parallel" => {
                let others: May = future.parallel(above, true, Some(branch));
                others.succeed || (others.fail && !self.could_succeed(future, branch))
            }
            _ => false,
        })
    }

    /// Whether `branch` would succeed with every key and event at its call. One that would not only watches for a loss.
    fn could_succeed(&self, future: &Future, branch: NodeIndex) -> bool {
        let loose: FxHashSet<KeyIndex> = (0..self.compiled.simulated.keys().len() as u32).map(KeyIndex).collect();
        let events: FxHashSet<Name> = self.compiled.listened_events().into_iter().collect();
        Future { loose, events, answers: None, ..*future }.onwards(branch).succeed
    }

    /// Whether a reactive ancestor may halt `waiter`.
    fn is_interrupted(&self, future: &mut Future, waiter: NodeIndex) -> bool {
        let running: &FxHashSet<NodeIndex> = future.running;
        self.path_up(waiter).any(|(above, branch)| match self.compiled.simulated.source(above).type_name.as_str() {
            "Guard" => future.truth(above) != Some(true),
            "Priority" => {
                self.beside(above, branch, running).map(|it| future.afresh(it)).any(|may| may.succeed || may.run)
            }
            "ReactiveSequence" => {
                self.beside(above, branch, running).map(|it| future.afresh(it)).any(|may| may.fail || may.run)
            }
            _ => false,
        })
    }
}

/// A parameter of a built-in as an expression.
fn expression(outline: &Outline, node: NodeIndex, param: &str) -> Option<String> {
    let given: &Json = outline.source(node).params.get(param)?;
    Some(given.as_str().or_else(|| bound_key(given)).map_or_else(|| given.to_string(), str::to_owned))
}

/// The condition's value, if it mentions no `loose` key.
fn settled(condition: &Condition, now: &Simulation, loose: &FxHashSet<KeyIndex>) -> Option<bool> {
    let is_settled: bool = condition.keys().iter().all(|key| !loose.contains(key));
    is_settled.then(|| condition.holds(|key| now.value(key)).ok())?
}

/// An `or` (`decisive` is true) or an `and` of values that may be unknown.
fn decide(parts: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result: Option<bool> = Some(!decisive);
    for part in parts {
        match part {
            Some(value) if value == decisive => return part,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

/// Splits an expression at an operator, in either spelling, wherever that stands outside brackets and quotes.
fn split<'a>(text: &'a str, [word, symbol]: [&str; 2]) -> Vec<&'a str> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut parts, mut start, mut depth, mut quote): (Vec<&str>, usize, i32, Option<char>) = (Vec::new(), 0, 0, None);
    for (at, letter) in text.char_indices() {
        let is_word: bool = text[at..].strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_name))
            && !text[..at].ends_with(is_name);
        match (quote, letter) {
            (Some(open), _) => quote = (letter != open).then_some(open),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(') => depth += 1,
            (None, ')') => depth -= 1,
            _ if depth == 0 && at >= start && (is_word || text[at..].starts_with(symbol)) => {
                parts.push(&text[start..at]);
                start = at + if is_word { word.len() } else { symbol.len() };
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
