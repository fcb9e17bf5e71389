//! Builds a [`Plan`]: binds each node's parameters, and gives it room for its state.

use std::any::TypeId;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::check::{Arg, Resolved};
use treewright_model::{BuiltIn, ParamSpec, Role, Type};

use super::assembler::{Needs, Rules};
use crate::ids::NodeTypeId;
use crate::outline::Outline;
use crate::plan::{Binding, Formula, LeafInfo, Operand, Origin, Plan, Step};
use crate::trace::{KeyIndex, NodeIndex};

/// The first free word, and the first free lane. Nodes in one lane never run together, so they can share cells.
#[derive(Clone, Copy)]
struct Free {
    word: u32,
    lane: u32,
}

struct Planner<'a> {
    outline: &'a Outline,
    plan: Plan,
    /// One for each step.
    needs: Vec<Needs>,
    cells: FxHashMap<(u32, TypeId), u32>,
}

/// `origins` has one for each node of the outline.
pub(crate) fn lay_out(outline: &Arc<Outline>, origins: Vec<Origin>, leaves: Vec<LeafInfo>, rules: Rules) -> Plan {
    let plan = Plan {
        outline: outline.clone(),
        steps: Vec::with_capacity(origins.len()),
        bindings: Vec::new(),
        formulas: Vec::new(),
        events: FxHashMap::default(),
        leaves,
        child_lists: Vec::new(),
        words: 0,
        slots: outline.keys.len(),
        cells: 0,
    };
    let mut planner = Planner { outline, plan, needs: Vec::with_capacity(origins.len()), cells: FxHashMap::default() };
    for (node, origin) in outline.nodes().zip(origins) {
        planner.add_step(node, origin, rules(origin).needs(outline, node));
    }
    if !planner.plan.steps.is_empty() {
        planner.plan.words = planner.place(0, Free { word: planner.plan.words as u32, lane: 0 }).word as usize;
    }
    Plan { cells: planner.cells.len(), ..planner.plan }
}

impl Planner<'_> {
    /// Words that no other node shares.
    fn lasting_words(&mut self, count: u32) -> u32 {
        let first = self.plan.words as u32;
        self.plan.words += count as usize;
        first
    }

    fn add_step(&mut self, node: NodeIndex, origin: Origin, needs: Needs) {
        let Resolved { source, node_type, args, .. } = &*self.outline.placed(node).resolved;
        let first_arg = self.plan.bindings.len() as u32;
        for (spec, arg) in node_type.params.values().zip(args) {
            let binding: Binding = self.bind(node, spec, arg);
            self.plan.bindings.push(binding);
        }
        let first_child = self.plan.child_lists.len() as u32;
        self.plan.child_lists.extend(self.outline.children(node).map(|child| child.0));
        let step = Step {
            origin,
            type_id: NodeTypeId::of(&source.type_name),
            args: first_arg..self.plan.bindings.len() as u32,
            children: first_child..self.plan.child_lists.len() as u32,
            word: 0,
            memory: self.lasting_words(needs.memory),
            slot: KeyIndex(self.plan.slots as u32),
            cell: None,
            first_strand: None,
            watches: node_type.built_in.is_some_and(BuiltIn::watches),
            can_run: needs.waits || needs.forks,
        };
        self.plan.slots += usize::from(needs.slot);
        self.plan.steps.push(step);
        self.needs.push(needs);
    }

    fn bind(&mut self, node: NodeIndex, spec: &ParamSpec, arg: &Arg) -> Binding {
        let operand: Option<Operand> = match spec.role {
            Role::Expression => self.add_formula(node, spec),
            Role::Event => self.number_event(node),
            Role::Value | Role::Keys => None,
        };
        let (key, literal) = match arg {
            Arg::Literal(value) => (None, Some(value.clone())),
            Arg::Key(number) => {
                let key: KeyIndex = self.outline.embedding_of(node).slots[*number as usize];
                (Some(key), spec.default_value().filter(|_| !spec.output))
            }
            Arg::Absent | Arg::Expression(_) | Arg::Keys(_) => (None, None),
        };
        Binding { key, literal, required: spec.is_required(), operand: operand.unwrap_or(Operand::Plain) }
    }

    fn add_formula(&mut self, node: NodeIndex, spec: &ParamSpec) -> Option<Operand> {
        let (expression, slots) = self.outline.expression(node)?;
        let cache: u32 = self.lasting_words(u32::from(spec.value_type == Type::Bool));
        self.plan.formulas.push(Formula { expression, slots: slots.clone(), cache });
        Some(Operand::Formula(self.plan.formulas.len() as u32 - 1))
    }

    fn number_event(&mut self, node: NodeIndex) -> Option<Operand> {
        let event: &str = self.outline.built_in(node)?.event_heard(self.outline.source(node))?;
        let next = self.plan.events.len() as u32;
        Some(Operand::Event(*self.plan.events.entry(event.into()).or_insert(next)))
    }

    /// Gives out storage from `free` on, and returns what is still free after this branch.
    fn place(&mut self, node: u32, mut free: Free) -> Free {
        let (needs, state) = (self.needs[node as usize], self.plan.state_type(node));
        let step: &mut Step = &mut self.plan.steps[node as usize];
        step.word = free.word;
        step.first_strand = needs.forks.then_some(free.word + needs.words);
        free.word += needs.words + step.strands().len() as u32;
        if let Some(state) = state {
            let next = self.cells.len() as u32;
            step.cell = Some(*self.cells.entry((free.lane, state.id)).or_insert(next));
            free.lane += 1;
        }
        // A watcher starts a new child while the old one is still alive, so those two cannot share either.
        let children_overlap = needs.forks || step.watches;
        let mut highest = free;
        for position in 0..self.plan.children(node).len() {
            let child: u32 = self.plan.children(node)[position];
            let after: Free = self.place(child, if children_overlap { highest } else { free });
            highest = Free { word: highest.word.max(after.word), lane: highest.lane.max(after.lane) };
            self.plan.steps[node as usize].can_run |= self.plan.step(child).can_run;
        }
        highest
    }
}
