//! Turns a syntax tree into a kernel.

use treewright_model::Value;
use treewright_model::expr::{Operator, Term};

use super::operand::{Kernel, Operand};
use super::{functions, operators};
use crate::slot::{Place, Repr, Slot};

/// Each operation is a nested call, so a longer expression could overflow the stack.
const MAX_TERMS: usize = 200;

/// `slot_of` gives the slot of a key, by its number in the expression's file.
pub(crate) fn compile<'a>(root: &Term, slot_of: &dyn Fn(u32) -> &'a Slot) -> Option<Kernel> {
    let mut terms: usize = 0;
    root.walk(&mut |_| terms += 1);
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
            Term::Not(operand) => Some(Kernel::Bool(self.term(operand)?.into_bool()?.map(|flag| Some(!flag)))),
            Term::Logic { decisive, operands } => {
                let mut operands = operands.iter().rev().map(|operand| self.term(operand)?.into_bool());
                let last = operands.next()??;
                operands.try_fold(last, |rest, first| Some(operators::logic(*decisive, first?, rest))).map(Kernel::Bool)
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
                    let is_set =
                        Operand::computed(move |inputs| Some(inputs.words.get(flags as usize)? & set_flag != 0));
                    Some(Kernel::Bool(is_set))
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
        operators::compare(*operator, Operand::Word(slot.place.at), Operand::Constant(choice))
    }
}

fn constant(value: &Value) -> Option<Kernel> {
    Some(match *value {
        Value::Bool(flag) => Kernel::Bool(Operand::Constant(flag)),
        Value::Int(number) => Kernel::Int(Operand::Constant(number)),
        Value::Float(number) => Kernel::Float(Operand::Constant(number)),
        Value::Vec2(axes) => Kernel::Vec2(Operand::Constant(axes)),
        Value::Vec3(axes) => Kernel::Vec3(Operand::Constant(axes)),
        Value::Entity(entity) => Kernel::Entity(Operand::Constant(entity.0)),
        _ => return None,
    })
}

fn key(Place { repr, at }: Place) -> Option<Kernel> {
    Some(match repr {
        Repr::Bool => Kernel::Bool(Operand::Word(at)),
        Repr::Int => Kernel::Int(Operand::Word(at)),
        Repr::Float => Kernel::Float(Operand::Word(at)),
        Repr::Vec2 => Kernel::Vec2(Operand::Word(at)),
        Repr::Vec3 => Kernel::Vec3(Operand::Word(at)),
        Repr::Entity => Kernel::Entity(Operand::Word(at)),
        Repr::Color | Repr::Choice | Repr::Boxed => return None,
    })
}
