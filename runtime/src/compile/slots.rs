//! Gives each key and captured value its room after the nodes' words, and compiles the formulas that read them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Name, Scope, Type, Value};

use crate::kernel::{self, Budget};
use crate::plan::Plan;
use crate::slot::{Place, Repr, Slot, UNSET};

/// Each slot has two flags.
const SLOTS_PER_WORD: usize = 32;

/// `types` has one for each slot, and `are_conditions` one for each formula.
pub(super) fn place_slots(plan: &mut Plan, types: &[Type], are_conditions: &[bool]) {
    let mut words: Vec<u64> = vec![0; plan.node_words + types.len().div_ceil(SLOTS_PER_WORD)];
    // Keyed by address, so that a long enum is not hashed again for each embedding.
    let mut choices: FxHashMap<*const [Name], Arc<[Value]>> = FxHashMap::default();
    for (number, value_type) in types.iter().enumerate() {
        let (repr, key) = (Repr::of(value_type), plan.outline.keys().get(number));
        let names: &[Name] = if let Type::Enum(names) = value_type { names } else { &[] };
        let as_values = || names.iter().map(|name| Value::Text(name.as_str().into())).collect();
        let slot = Slot {
            place: Place { repr, at: if repr == Repr::Boxed { plan.first_values.len() } else { words.len() } as u32 },
            flags: (plan.node_words + number / SLOTS_PER_WORD) as u32,
            set_flag: 1 << (number % SLOTS_PER_WORD * 2),
            stamp: None,
            is_plain: key.is_none_or(|key| key.declaration.scope != Scope::Group),
            choices: choices.entry(names).or_insert_with(as_values).clone(),
        };
        words.resize(words.len() + repr.words(), UNSET);
        let initial: Option<Value> = key.and_then(|key| value_type.admit(key.initial.clone()?));
        if let Some(initial) = &initial {
            if let Some(bits) = slot.encode(initial) {
                slot.store(&mut words, bits);
            }
            words[slot.flags as usize] = words[slot.flags as usize] & !slot.written_flag() | slot.set_flag;
        }
        plan.first_values.extend((repr == Repr::Boxed).then_some(initial));
        plan.slots.push(slot);
    }
    compile_formulas(plan, are_conditions, &mut words);
    plan.first_words = words.into();
}

/// A kernel is quicker than a look at a cache, so only a condition that has none gets one.
fn compile_formulas(plan: &mut Plan, are_conditions: &[bool], words: &mut Vec<u64>) {
    let mut new_word = || {
        words.push(0);
        words.len() as u32 - 1
    };
    let mut revision: Option<u32> = None;
    let mut budget = Budget::for_formulas(plan.formulas.len());
    for (formula, is_condition) in plan.formulas.iter_mut().zip(are_conditions) {
        let position = |number: u32| formula.slots[number as usize].0 as usize;
        formula.kernel =
            kernel::compile(&formula.expression.root, &|number| &plan.slots[position(number)], &mut budget);
        if *is_condition && formula.kernel.is_none() && !formula.expression.is_volatile {
            plan.revision = *revision.get_or_insert_with(&mut new_word);
            for number in &formula.expression.keys {
                let slot: &mut Slot = &mut plan.slots[position(*number)];
                slot.stamp.get_or_insert_with(&mut new_word);
                slot.is_plain = false;
            }
            formula.cache = Some(new_word());
        }
    }
}
