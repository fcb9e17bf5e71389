//! Builds a [`Plan`]: binds each node's parameters, and gives it room for its state.

use std::any::TypeId;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::check::{Arg, Resolved, ResolvedTransition};
use treewright_model::expr::Expression;
use treewright_model::{BuiltIn, ParamSpec, Role, Type, Value};

use super::assembler::{Below, Needs, Rules};
use super::slots::place_slots;
use crate::outline::Outline;
use crate::plan::{Binding, Formula, LeafInfo, Operand, Origin, Plan, Step, Transition};
use crate::trace::{KeyIndex, NodeIndex};

/// The first free word, and the first free lane. Nodes in one lane never run together, so they can share cells.
#[derive(Clone, Copy)]
struct Free {
    word: u32,
    lane: u32,
    /// The same for a game's decorators and composites and all below them, which can start before they displace anything.
    branch_lane: u32,
}

struct Planner<'a> {
    outline: &'a Outline,
    plan: Plan,
    /// One for each step.
    needs: Vec<Needs>,
    cells: FxHashMap<(bool, u32, TypeId), u32>,
    /// The type of each slot.
    slot_types: Vec<Type>,
    /// For each formula, whether it is a condition.
    are_conditions: Vec<bool>,
    tags: FxHashMap<Arc<str>, u32>,
    /// The written positions of each machine's enabled states.
    states: FxHashMap<NodeIndex, Arc<[u32]>>,
}

/// `origins` has one for each node of the outline.
pub(crate) fn lay_out(outline: &Arc<Outline>, origins: Vec<Origin>, leaves: Vec<LeafInfo>, rules: Rules) -> Plan {
    let plan = Plan {
        outline: outline.clone(),
        steps: Vec::with_capacity(origins.len()),
        bindings: Vec::new(),
        formulas: Vec::new(),
        transitions: Vec::new(),
        events: FxHashMap::default(),
        queued_events: FxHashSet::default(),
        tags: Vec::new(),
        leaves,
        child_lists: Vec::new(),
        slots: Vec::new(),
        node_words: 0,
        revision: 0,
        first_words: Box::default(),
        first_values: Vec::new(),
        cells: Vec::new(),
        remembering: Vec::new(),
    };
    let mut planner = Planner {
        outline,
        plan,
        needs: Vec::with_capacity(origins.len()),
        cells: FxHashMap::default(),
        slot_types: outline.keys().iter().map(|key| key.declaration.value_type.clone()).collect(),
        are_conditions: Vec::new(),
        tags: FxHashMap::default(),
        states: FxHashMap::default(),
    };
    for (node, origin) in outline.nodes().zip(origins) {
        planner.add_step(node, origin, rules(origin).needs(outline, node));
    }
    if !planner.plan.steps.is_empty() {
        let free = Free { word: planner.plan.node_words as u32, lane: 0, branch_lane: 0 };
        planner.plan.node_words = planner.place(0, free, false).word as usize;
    }
    place_slots(&mut planner.plan, &planner.slot_types, &planner.are_conditions);
    planner.plan
}

impl Planner<'_> {
    /// Words that no other node shares.
    fn lasting_words(&mut self, count: u32) -> u32 {
        let first = self.plan.node_words as u32;
        self.plan.node_words += count as usize;
        first
    }

    fn add_step(&mut self, node: NodeIndex, origin: Origin, needs: Needs) {
        let Resolved { source, node_type, args, settings, .. } = &*self.outline.placed(node).resolved;
        let first_arg = self.plan.bindings.len() as u32;
        for ((name, spec), arg) in node_type.params.iter().zip(args) {
            let operand: Option<Operand> = match (node_type.built_in, name.as_str(), arg) {
                (Some(_), "tag", Arg::Literal(Value::Text(tag))) if !tag.is_empty() => Some(self.add_to_tag(tag, node)),
                (Some(built_in), ..) if spec.role == Role::Event => built_in
                    .event_heard(source)
                    .map(|event| Operand::Event(self.number_event(event, needs.queues_event))),
                _ => None,
            };
            let binding: Binding = self.bind(node, node, spec, arg);
            self.plan.bindings.push(Binding { operand: operand.unwrap_or(binding.operand), ..binding });
        }
        let first_setting = self.plan.bindings.len() as u32;
        let parent: Option<NodeIndex> = self.outline.parent(node);
        for (position, arg) in settings.iter().enumerate() {
            let parent: NodeIndex = parent.expect("only a parent reads settings");
            let weight = ParamSpec { default: Some(1.into()), ..ParamSpec::new(Type::Float) };
            let declared = self.outline.node_type(parent).child_settings.get_index(position);
            let binding: Binding = self.bind(node, parent, declared.map_or(&weight, |(_, spec)| spec), arg);
            self.plan.bindings.push(binding);
        }
        let first_child = self.plan.child_lists.len() as u32;
        self.plan.child_lists.extend(self.outline.children(node).map(|child| child.0));
        let above = parent.map(|NodeIndex(parent)| (parent, self.plan.step(parent), self.needs[parent as usize]));
        let resumed_by: Option<u32> = above.and_then(|(parent, step, needs)| match needs.below {
            Below::Inherited => step.resumed_by,
            Below::Remembered => Some(parent),
            Below::Afresh => None,
        });
        let reports_activity = above.is_some_and(|(_, step, needs)| step.reports_activity || needs.counts_activity);
        let step = Step {
            origin,
            args: first_arg..first_setting,
            settings: first_setting,
            children: first_child..self.plan.child_lists.len() as u32,
            word: 0,
            memory: self.lasting_words(needs.memory),
            slot: KeyIndex(self.slot_types.len() as u32),
            cell: None,
            first_strand: None,
            watches: node_type.built_in.is_some_and(BuiltIn::watches),
            resumed_by,
            reports_activity,
            can_run: needs.waits,
        };
        self.slot_types.extend(needs.slot.then_some(Type::Any));
        self.plan.remembering.extend((needs.memory > 0).then_some(node.0));
        self.plan.steps.push(step);
        self.needs.push(needs);
    }

    /// `reader` is the node itself, or its parent for a setting.
    fn bind(&mut self, node: NodeIndex, reader: NodeIndex, spec: &ParamSpec, arg: &Arg) -> Binding {
        let mut binding = Binding { key: None, literal: None, required: spec.is_required(), operand: Operand::Plain };
        match arg {
            _ if spec.role == Role::Expression
                && let Some(expression) = arg.to_expression() =>
            {
                binding.operand = Operand::Formula(self.add_formula(node, expression, spec.value_type == Type::Bool));
            }
            Arg::Literal(value) => binding.literal = Some(value.clone()),
            Arg::Key(number) => {
                binding.key = Some(self.outline.embedding_of(node).slots[*number as usize]);
                binding.literal = spec.default_value().filter(|_| !spec.output);
            }
            Arg::Expression(expression) if reader != node => {
                binding.operand = Operand::Formula(self.add_formula(node, expression.clone(), false));
            }
            Arg::Expression(expression) => {
                binding.operand = Operand::Captured(self.add_formula(node, expression.clone(), false));
                binding.key = Some(KeyIndex(self.slot_types.len() as u32));
                self.slot_types.push(spec.value_type.clone());
            }
            Arg::Transitions(list) => binding.operand = self.add_transitions(reader, list),
            Arg::Absent | Arg::Keys(_) => {}
        }
        binding
    }

    fn add_formula(&mut self, node: NodeIndex, expression: Arc<Expression>, is_condition: bool) -> u32 {
        self.are_conditions.push(is_condition);
        self.plan.formulas.push(Formula {
            expression,
            slots: self.outline.embedding_of(node).slots.clone(),
            kernel: None,
            cache: None,
        });
        self.plan.formulas.len() as u32 - 1
    }

    fn add_transitions(&mut self, machine: NodeIndex, list: &[ResolvedTransition]) -> Operand {
        let outline: &Outline = self.outline;
        let written = |state: NodeIndex| outline.placed(state).position;
        let states =
            self.states.entry(machine).or_insert_with(|| outline.children(machine).map(written).collect()).clone();
        let first = self.plan.transitions.len() as u32;
        for (each, position) in list.iter().zip(0..) {
            let Ok(to) = states.binary_search(&each.to) else { continue };
            let condition = each.condition.clone().map(|condition| self.add_formula(machine, condition, true));
            let event = each.event.as_ref().map(|event| self.number_event(event, false));
            self.plan.transitions.push(Transition { to: to as u32, position, condition, on: each.on, event });
        }
        Operand::Transitions(first, self.plan.transitions.len() as u32)
    }

    fn number_event(&mut self, event: &str, is_queued: bool) -> u32 {
        let next = self.plan.events.len() as u32;
        let number: u32 = *self.plan.events.entry(event.into()).or_insert(next);
        self.plan.queued_events.extend(is_queued.then_some(number));
        number
    }

    /// A node that only names the tag, having no children, is not one of those that have it.
    fn add_to_tag(&mut self, tag: &Arc<str>, node: NodeIndex) -> Operand {
        let next = self.tags.len() as u32;
        let number: u32 = *self.tags.entry(tag.clone()).or_insert(next);
        self.plan.tags.resize(self.tags.len(), Vec::new());
        self.plan.tags[number as usize].extend(self.outline.children(node).next().map(|_| node.0));
        Operand::Tag(number)
    }

    /// Gives out storage from `free` on, and returns what is still free after this branch.
    fn place(&mut self, node: u32, mut free: Free, is_in_game_branch: bool) -> Free {
        let (needs, state) = (self.needs[node as usize], self.plan.state_type(node));
        let step: &mut Step = &mut self.plan.steps[node as usize];
        step.word = free.word;
        step.first_strand = needs.forks.then_some(free.word + needs.words);
        free.word += needs.words + step.strands().len() as u32;
        let is_in_game_branch = is_in_game_branch || (needs.forks && matches!(step.origin, Origin::Game(_)));
        if let Some(state) = state {
            let lane: &mut u32 = if is_in_game_branch { &mut free.branch_lane } else { &mut free.lane };
            step.cell = Some(*self.cells.entry((is_in_game_branch, *lane, state.id)).or_insert_with(|| {
                self.plan.cells.push(state);
                self.plan.cells.len() as u32 - 1
            }));
            *lane += 1;
        }
        let run_together = needs.forks && !needs.one_at_a_time;
        // A watcher starts a new child while the old one is still alive, so those two cannot share words either. They can
        // share a cell, since an action takes its cell only when it has displaced the old one.
        let overlap = run_together || step.watches;
        let mut highest: Free = free;
        for position in 0..self.plan.children(node).len() {
            let child: u32 = self.plan.children(node)[position];
            let lane: u32 = if run_together { highest.lane } else { free.lane };
            let after: Free =
                self.place(child, Free { lane, ..if overlap { highest } else { free } }, is_in_game_branch);
            highest = Free {
                word: highest.word.max(after.word),
                lane: highest.lane.max(after.lane),
                branch_lane: highest.branch_lane.max(after.branch_lane),
            };
            self.plan.steps[node as usize].can_run |= self.plan.step(child).can_run;
        }
        highest
    }
}
