//! A plain search to hold the prover to: every input on every tick, whole states, and every timer counted.

use std::collections::{BTreeSet, HashMap};

use treewright_model::Kind;
use treewright_runtime::outline::Outline;
use treewright_runtime::{Action, Entity, Game, Instance, KeyIndex, NodeIndex, Program, Registry, Status, TraceEvent};

use super::super::waits::{Halt, Waits};
use super::*;
use crate::is_stubbed;

const MAX_STATES: usize = 400;
const MAX_EDGES: usize = 20_000;
/// Generators that are tried on each tick of a tree that draws.
const SEEDS: u64 = 12;

struct Scripted;

/// The answers for one tick, each with how many there are. It counts through them like an odometer.
#[derive(Default)]
struct Answers {
    digits: Vec<(u64, u64)>,
    used: usize,
}

impl Game for Scripted {
    type World<'w> = Answers;
}

impl Answers {
    fn take(&mut self, count: u64) -> u64 {
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    fn status(&mut self) -> Status {
        [Status::Running, Status::Success, Status::Failure][self.take(3) as usize]
    }

    fn advance(&mut self) -> bool {
        self.used = 0;
        while let Some((digit, count)) = self.digits.pop() {
            if digit + 1 < count {
                self.digits.push((digit + 1, count));
                return true;
            }
        }
        false
    }
}

struct Edge {
    from: usize,
    to: usize,
    /// The first ending of each node, with whether it releases a wait.
    endings: HashMap<NodeIndex, bool>,
}

#[derive(Debug)]
pub struct Truth {
    /// The waits that are locked in some state, if the game could choose the draws too.
    pub locked: BTreeSet<NodeIndex>,
    /// Those that in some state nothing can end at all.
    pub endless: BTreeSet<NodeIndex>,
    pub endings: BTreeSet<(FinalStatus, Option<String>)>,
    pub started: BTreeSet<NodeIndex>,
    pub has_draws: bool,
}

fn program(outline: &Outline) -> Program<Scripted> {
    let mut registry = Registry::<Scripted>::new();
    for (name, spec) in outline.sources().catalog.nodes.iter().filter(|(_, spec)| is_stubbed(spec)) {
        let declaration = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => declaration.condition(|cx| Ok(cx.world.take(2) == 0)),
            Kind::Command => declaration.command(|cx| if cx.world.take(2) == 0 { Ok(()) } else { Err("no".into()) }),
            _ => declaration
                .action(Action::<Scripted>::new(|cx| Ok(cx.world.status())).prepare(|cx, ()| Ok(cx.world.status()))),
        }
    }
    Program::from_sources(outline.sources(), &registry, outline.path()).unwrap()
}

fn describe(outline: &Outline, instance: &mut Instance<Scripted>) -> String {
    let running = instance.running_nodes();
    let mut text = format!("{:?} {:?} {running:?}", instance.status(), instance.outcome());
    let state = instance.raw_state();
    for node in outline.nodes() {
        let is_running = running.contains(&node);
        match outline.source(node).type_name.as_str() {
            "Once" | "Limit" => text += &format!(" m{}", state.memory(node)),
            "Cooldown" => text += &format!(" t{}", state.time_left(node).div_ceil(70_560_000)),
            "Wait" | "RandomWait" | "Delay" | "Timeout" | "Utility" if is_running => {
                text += &format!(" t{}", state.time_left(node).div_ceil(70_560_000));
            }
            "RandomSelector" | "RandomSequence" if is_running => {
                text += &format!("{:?}", Vec::from_iter(state.upcoming(node)))
            }
            _ => {}
        }
        if is_running {
            state.progress(node, &mut |word| text += &format!(" {word}"));
        }
    }
    for key in (0..outline.keys().len() as u32).map(KeyIndex).filter(|key| !outline.key(*key).declaration.external) {
        text += &format!(" {:?}", state.value(key));
    }
    for (node, left, rest) in state.bookmarks() {
        text += &format!(
            " {node:?} {:?} {}",
            left.map(|it| it.div_ceil(70_560_000)),
            serde_json::to_string(&rest).unwrap()
        );
    }
    let events =
        state.events().map(|(name, it)| format!("{name} {} {:?} {:?}", it.latest.is_some(), it.waiting, it.backlog));
    text + &format!("{:?}", BTreeSet::from_iter(events))
}

fn endings(outline: &Outline, waits: &Waits, trace: &[TraceEvent]) -> HashMap<NodeIndex, bool> {
    let mut endings = HashMap::new();
    for (at, event) in trace.iter().enumerate() {
        let earlier = || trace[..at].iter().rev();
        let (node, is_release) = match *event {
            TraceEvent::Success { node } | TraceEvent::Failure { node, .. } => (node, true),
            TraceEvent::Halt { node, by: Some(by) } => {
                let has_succeeded = earlier().find_map(|event| match *event {
                    TraceEvent::Success { node } if outline.parent(node) == Some(by) => Some(true),
                    TraceEvent::Failure { node, .. } if outline.parent(node) == Some(by) => Some(false),
                    _ => None,
                });
                let transition = earlier().find_map(|event| match *event {
                    TraceEvent::Transition { node, from, to, .. } if node == by => Some((from, to)),
                    _ => None,
                });
                (
                    node,
                    waits.is_deliberate(
                        outline,
                        node,
                        Halt { by, has_succeeded: has_succeeded == Some(true), transition },
                    ),
                )
            }
            _ => continue,
        };
        endings.entry(node).or_insert(is_release);
    }
    endings
}

/// The states that `starts` can reach while `wait` goes on running.
fn reach(edges: &[Vec<Edge>], wait: NodeIndex, start: usize) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(state) = pending.pop() {
        if reached.insert(state) {
            pending.extend(edges[state].iter().filter(|edge| !edge.endings.contains_key(&wait)).map(|edge| edge.to));
        }
    }
    reached
}

/// `None` if the tree is too large for it.
pub fn search(compiled: &CompiledTree) -> Option<Truth> {
    let outline = &compiled.simulated;
    let text = format!("{:?}", outline.source(NodeIndex(0)));
    let has_draws = ["Random", "random", "Chance"].iter().any(|word| text.contains(word));
    let (waits, mut states) = (Waits::new(outline), vec![Instance::new(&program(outline), 0)]);
    let (mut numbers, mut edges, mut edge_count) = (HashMap::new(), Vec::<Vec<Edge>>::new(), 0);
    let mut truth = Truth { locked: [].into(), endless: [].into(), endings: [].into(), started: [].into(), has_draws };
    while edges.len() < states.len() {
        let (from, mut answers, mut own) = (edges.len(), Answers::default(), Vec::new());
        while states[from].status() == Status::Running {
            let (mut instance, mut trace) = (states[from].clone(), Vec::new());
            instance.set("alert", text.contains("alert") && answers.take(2) == 1).unwrap();
            if text.contains("alarm") && answers.take(2) == 1 {
                instance.post("alarm", None).unwrap();
            }
            *instance.raw_state().generator() = answers.take(if has_draws { SEEDS } else { 1 });
            let status = instance.tick_observed(&mut answers, Entity(0), if from == 0 { 0.0 } else { 0.1 }, &mut trace);
            truth.started.extend(
                trace.iter().filter_map(|it| if let TraceEvent::Start { node } = it { Some(*node) } else { None }),
            );
            if status != Status::Running {
                let result = if status == Status::Success { FinalStatus::Success } else { FinalStatus::Failure };
                truth.endings.insert((result, instance.outcome().map(str::to_owned)));
            }
            let to = *numbers.entry(describe(outline, &mut instance)).or_insert_with(|| {
                states.push(instance);
                states.len() - 1
            });
            own.push(Edge { from, to, endings: endings(outline, &waits, &trace) });
            edge_count += 1;
            (states.len() < MAX_STATES && edge_count < MAX_EDGES).then_some(())?;
            if !answers.advance() {
                break;
            }
        }
        own.dedup_by(|left, right| (left.to, &left.endings) == (right.to, &right.endings));
        edges.push(own);
    }
    for wait in outline.nodes().filter(|node| waits.kind(*node).is_some()) {
        let waiting = (0..states.len()).filter(|state| states[*state].running_nodes().contains(&wait));
        let futures: HashMap<usize, BTreeSet<usize>> =
            waiting.map(|state| (state, reach(&edges, wait, state))).collect();
        for (state, future) in &futures {
            let ahead = || future.iter().flat_map(|it| &edges[*it]);
            if ahead().any(|edge| edge.endings.get(&wait) == Some(&true)) {
                continue;
            }
            truth.endless.extend(ahead().all(|edge| !edge.endings.contains_key(&wait)).then_some(wait));
            // The game can come back here again and again, and end each action on the way.
            let cycle: Vec<&Edge> =
                ahead().filter(|edge| !edge.endings.contains_key(&wait) && futures[&edge.to].contains(state)).collect();
            let ends = |action: &NodeIndex| {
                cycle.iter().any(|edge| edge.endings.contains_key(action) && future.contains(&edge.from))
            };
            let actions =
                states[*state].running_nodes().into_iter().filter(|node| outline.source(*node).type_name == "Walk");
            truth.locked.extend((!cycle.is_empty() && actions.collect::<Vec<_>>().iter().all(ends)).then_some(wait));
        }
    }
    Some(truth)
}
