//! Reading and writing an agent's slots, and evaluating formulas over them.

use std::borrow::Cow;

use treewright_model::Value;
use treewright_model::clock::clock_seconds;
use treewright_model::expr::{Environment, Fault};

use super::State;
use crate::kernel::Inputs;
use crate::plan::{Binding, Formula, Plan};
use crate::slot::{Bits, Place, Repr, Slot};
use crate::trace::KeyIndex;

impl State {
    pub fn value<'a>(&'a self, plan: &'a Plan, key: KeyIndex) -> Option<Cow<'a, Value>> {
        let slot: &Slot = plan.slot(key);
        let Place { repr, at } = slot.place;
        slot.is_set(&self.words).then_some(())?;
        Some(match repr {
            Repr::Boxed => Cow::Borrowed(self.cold.as_ref()?.values[at as usize].as_ref()?),
            Repr::Choice => Cow::Borrowed(&slot.choices[self.word(at) as usize]),
            _ => Cow::Owned(Bits::load(&self.words, slot.place)?.read(|value| Some(value.clone()))?),
        })
    }

    pub fn owned_value(&self, plan: &Plan, key: KeyIndex) -> Option<Value> {
        self.value(plan, key).map(Cow::into_owned)
    }

    #[inline]
    pub fn read<'a>(&'a self, plan: &'a Plan, binding: &'a Binding) -> Option<Cow<'a, Value>> {
        let literal = || binding.literal.as_ref().map(Cow::Borrowed);
        binding.key.map_or_else(literal, |key| self.value(plan, key).or_else(literal))
    }

    /// False while the key has its default because nothing has set or cleared it.
    pub fn is_written(&self, plan: &Plan, key: KeyIndex) -> bool {
        self.word(plan.slot(key).flags) & plan.slot(key).written_flag() != 0
    }

    pub fn mark_written(&mut self, plan: &Plan, key: KeyIndex, is_written: bool) {
        let (flags, flag) = (self.word_mut(plan.slot(key).flags), plan.slot(key).written_flag());
        *flags = if is_written { *flags | flag } else { *flags & !flag };
    }

    pub fn is_cleared_in_group(&self, key: KeyIndex) -> bool {
        self.cold.as_ref().is_some_and(|cold| cold.cleared_in_group.contains(&key))
    }

    /// Writes a key in place if the value has just its type and nothing has to hear of it. Returns whether that changed
    /// it, or `None` if it is not written.
    #[inline(always)]
    pub fn write_plain(&mut self, plan: &Plan, key: KeyIndex, bits: Bits) -> Option<bool> {
        plan.slots.get(key.0 as usize).filter(|slot| slot.is_plain)?.store(&mut self.words, bits)
    }

    /// Stores a value that fits the key, for the agent's group too. Returns whether it changed anything.
    pub fn write(&mut self, plan: &Plan, key: KeyIndex, value: Option<Value>) -> bool {
        if let Some(membership) = self.membership().filter(|_| !plan.slot(key).is_plain) {
            membership.publish(key, &value);
        }
        self.write_own(plan, key, value)
    }

    /// Gives a key that is not the group's its default again. Returns whether that changed it.
    pub fn reset(&mut self, plan: &Plan, key: KeyIndex) -> bool {
        let changes = self.write_own(plan, key, plan.outline.key(key).initial.clone());
        self.mark_written(plan, key, false);
        changes
    }

    /// Stores a value that fits the key in the agent's own copy only.
    pub fn write_own(&mut self, plan: &Plan, key: KeyIndex, value: Option<Value>) -> bool {
        let slot: &Slot = plan.slot(key);
        if let Some(cold) = &mut self.cold {
            cold.cleared_in_group.retain(|cleared| *cleared != key);
        }
        let changes: bool = match (value, &mut self.cold) {
            (value, Some(cold)) if slot.place.repr == Repr::Boxed => {
                slot.clear(&mut self.words);
                self.words[slot.flags as usize] |= if value.is_some() { slot.set_flag } else { 0 };
                let held: &mut Option<Value> = &mut cold.values[slot.place.at as usize];
                let changes = *held != value;
                if changes {
                    *held = value;
                }
                changes
            }
            (Some(value), _) => {
                let stored: Option<bool> = slot.encode(&value).and_then(|bits| slot.store(&mut self.words, bits));
                debug_assert!(stored.is_some(), "{value:?} was not admitted to a {:?} slot", slot.place.repr);
                stored == Some(true)
            }
            (None, _) => slot.clear(&mut self.words),
        };
        if let Some(stamp) = slot.stamp.filter(|_| changes) {
            *self.word_mut(plan.revision) += 1;
            *self.word_mut(stamp) = self.word(plan.revision);
        }
        changes
    }

    /// Keeps a value for a node in a slot that is no key's.
    pub fn capture(&mut self, plan: &Plan, slot: KeyIndex, value: Value) {
        // A value that equals the last one can still differ from it, as -0 does from 0.
        self.write_own(plan, slot, None);
        self.write_own(plan, slot, Some(value));
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs { words: &self.words, now: self.now }
    }

    /// The value of a formula that draws nothing at random.
    #[inline]
    pub fn peek(&self, plan: &Plan, formula: &Formula) -> Result<Value, Fault> {
        match formula.kernel.as_ref().and_then(|kernel| kernel.evaluate(self.inputs())) {
            Some(value) => Ok(value),
            None => self.interpret(plan, formula),
        }
    }

    #[inline]
    pub fn peek_number(&self, plan: &Plan, formula: &Formula) -> Option<f64> {
        let quick: Option<f64> = formula.kernel.as_ref().and_then(|kernel| kernel.number(self.inputs()));
        quick.or_else(|| self.interpret(plan, formula).ok()?.as_number())
    }

    #[inline]
    pub fn read_number(&self, plan: &Plan, binding: &Binding) -> Option<f64> {
        match binding.key {
            Some(_) => self.read(plan, binding)?.as_number(),
            None => binding.literal.as_ref()?.as_number(),
        }
    }

    fn interpret(&self, plan: &Plan, formula: &Formula) -> Result<Value, Fault> {
        let environment = Environment { seconds: Some(clock_seconds(self.now)), random: None };
        let read = |number: u32| self.owned_value(plan, formula.slots[number as usize]);
        formula.expression.root.evaluate_with(&read, &environment)
    }
}
