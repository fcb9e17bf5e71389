//! Turns a syntax tree into a kernel.

use treewright_model::Value;
use treewright_model::expr::{Operator, Term};

use super::condition::Condition;
use super::operand::Operand;
use super::typed::Kernel;
use super::{functions, operators};
use crate::slot::{Place, Repr, Slot};

/// Each operation is a nested call, so a longer expression could overflow the stack.
const MAX_TERMS: usize = 200;
/// Each embedding of a file has its own kernels. So that they stay in proportion to the nodes, one program compiles at
/// most about this many terms for each formula, and this many more.
const TERMS_PER_FORMULA: usize = 4;
const SPARE_TERMS: usize = 250_000;

/// How many more terms of a program are compiled.
pub(crate) struct Budget(usize);

impl Budget {
    pub fn for_formulas(count: usize) -> Self {
        Self(count * TERMS_PER_FORMULA + SPARE_TERMS)
    }
}

/// `slot_of` gives the slot of a key, by its number in the expression's file.
pub(crate) fn compile<'a>(root: &Term, slot_of: &dyn Fn(u32) -> &'a Slot, budget: &mut Budget) -> Option<Kernel> {
    if budget.0 == 0 {
        return None;
    }
    let mut terms: usize = 0;
    root.walk(&mut |_| terms += 1);
    budget.0 = budget.0.saturating_sub(terms);
    if terms > MAX_TERMS { None } else { Compiler { slot_of }.term(root) }
}

struct Compiler<'c, 'a> {
    slot_of: &'c dyn Fn(u32) -> &'a Slot,
}

impl Compiler<'_, '_> {
    fn term(&self, term: &Term) -> Option<Kernel> {
        match term {
            Term::Constant(value) => constant(value),
            Term::Key(number) => key((self.slot_of)(*number).place),
            Term::Not(operand) => Some(Kernel::Bool(self.term(operand)?.into_bool()?.is(false))),
            Term::Logic { decisive, operands } => {
                let mut operands = operands.iter().map(|operand| self.term(operand)?.into_bool());
                let first = operands.next()??;
                operands.try_fold(first, |joined, next| Some(joined.join(*decisive, next?))).map(Kernel::Bool)
            }
            Term::Chain(first, rest) => self.choice_test(first, rest).or_else(|| {
                rest.iter().try_fold(self.term(first)?, |left, (operator, right)| match (operator, right) {
                    (Operator::Field, Term::Constant(Value::Text(name))) => operators::axis(left, name),
                    _ => operators::binary(*operator, left, self.term(right)?),
                })
            }),
            Term::Call(function, arguments) => match (function.name, arguments.as_slice()) {
                ("is_set", [Term::Key(number)]) => {
                    let Slot { flags, set_flag, .. } = *(self.slot_of)(*number);
                    Some(Kernel::Bool(Condition::flag(flags, set_flag)))
                }
                (name, _) => {
                    functions::call(name, arguments.iter().map(|each| self.term(each)).collect::<Option<_>>()?)
                }
            },
            Term::List(_) | Term::Record(_) | Term::Text(_) => None,
        }
    }

    /// `mood == "calm"` compares two positions.
    fn choice_test(&self, first: &Term, rest: &[(Operator, Term)]) -> Option<Kernel> {
        let [(operator @ (Operator::Equal | Operator::NotEqual), second)] = rest else { return None };
        let ((Term::Key(number), Term::Constant(name)) | (Term::Constant(name), Term::Key(number))) = (first, second)
        else {
            return None;
        };
        let slot: &Slot = (self.slot_of)(*number);
        let choice: u64 = slot.choice_of(name)?;
        Condition::ints(*operator, Operand::Word(slot.place.at), Operand::Constant(choice as i64)).map(Kernel::Bool)
    }
}

fn is_true(flag: Operand<i64>) -> Option<Kernel> {
    Condition::ints(Operator::NotEqual, flag, Operand::Constant(0)).map(Kernel::Bool)
}

fn constant(value: &Value) -> Option<Kernel> {
    Some(match *value {
        Value::Bool(flag) => is_true(Operand::Constant(flag.into()))?,
        Value::Int(number) => Kernel::Int(Operand::Constant(number)),
        Value::Float(number) => Kernel::Float(Operand::Constant(number)),
        Value::Vec2(axes) => Kernel::Vec2(Operand::Constant(axes)),
        Value::Vec3(axes) => Kernel::Vec3(Operand::Constant(axes)),
        Value::Entity(entity) => Kernel::Entity(Operand::Constant(entity.0 as i64)),
        _ => return None,
    })
}

fn key(Place { repr, at }: Place) -> Option<Kernel> {
    Some(match repr {
        Repr::Bool => is_true(Operand::Word(at))?,
        Repr::Int => Kernel::Int(Operand::Word(at)),
        Repr::Float => Kernel::Float(Operand::Word(at)),
        Repr::Vec2 => Kernel::Vec2(Operand::Word(at)),
        Repr::Vec3 => Kernel::Vec3(Operand::Word(at)),
        Repr::Entity => Kernel::Entity(Operand::Word(at)),
        Repr::Color | Repr::Choice | Repr::Boxed => return None,
    })
}
