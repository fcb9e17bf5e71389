//! Evaluation. It never panics, allocates only to make a text, list or record, and uses only operations that IEEE 754
//! defines exactly.

use super::building::{TextBuilder, limited, list_of, text_of};
use super::comparing::{alike, equal, order};
use super::error::{DIVISION_BY_ZERO, Fault, OVERFLOW, finite, items, number};
use super::functions::{Arguments, Environment};
use super::syntax::{Expression, Operator, Term};
use crate::Value;

impl Expression {
    /// `read` gives the current value of a key, by its number in the expression's file.
    pub fn evaluate<'v>(&self, read: &impl Fn(u32) -> Option<&'v Value>) -> Result<Value, Fault> {
        self.root.evaluate(read)
    }

    pub fn test<'v>(&self, read: &impl Fn(u32) -> Option<&'v Value>) -> Result<bool, Fault> {
        self.root.test(read)
    }
}

impl Term {
    pub fn test<'v>(&self, read: &impl Fn(u32) -> Option<&'v Value>) -> Result<bool, Fault> {
        self.test_with(&|key| read(key).cloned(), &Environment::default())
    }

    /// With no clock and no chance.
    pub fn evaluate<'v>(&self, read: &impl Fn(u32) -> Option<&'v Value>) -> Result<Value, Fault> {
        self.evaluate_in(read, &Environment::default())
    }

    pub fn evaluate_in<'v>(
        &self,
        read: &impl Fn(u32) -> Option<&'v Value>,
        environment: &Environment<'_>,
    ) -> Result<Value, Fault> {
        self.evaluate_with(&|key| read(key).cloned(), environment)
    }

    pub fn test_with(&self, read: &dyn Fn(u32) -> Option<Value>, environment: &Environment<'_>) -> Result<bool, Fault> {
        match self.evaluate_with(read, environment)? {
            Value::Bool(flag) => Ok(flag),
            _ => Err(Fault::WrongType),
        }
    }

    /// For keys that are not held as values.
    pub fn evaluate_with(
        &self,
        read: &dyn Fn(u32) -> Option<Value>,
        environment: &Environment<'_>,
    ) -> Result<Value, Fault> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Key(key) => read(*key).ok_or(Fault::Unset(*key)),
            Self::Not(operand) => Ok(Value::Bool(!operand.test_with(read, environment)?)),
            Self::Logic { decisive, operands } => {
                for operand in operands {
                    if operand.test_with(read, environment)? == *decisive {
                        return Ok(Value::Bool(*decisive));
                    }
                }
                Ok(Value::Bool(!decisive))
            }
            Self::Chain(first, rest) => {
                rest.iter().try_fold(first.evaluate_with(read, environment)?, |left, (operator, right)| {
                    operator.apply(&left, &right.evaluate_with(read, environment)?)
                })
            }
            Self::Call(function, arguments) => (function.evaluate)(Arguments {
                count: arguments.len(),
                environment: *environment,
                get: &|at| arguments[at].evaluate_with(read, environment),
            }),
            Self::List(items) => {
                let items = items.iter().map(|item| item.evaluate_with(read, environment));
                limited(Value::List(items.collect::<Result<_, _>>()?))
            }
            Self::Record(fields) => {
                let fields =
                    fields.iter().map(|(name, field)| Ok((name.clone(), field.evaluate_with(read, environment)?)));
                limited(Value::Record(fields.collect::<Result<_, _>>()?))
            }
            Self::Text(parts) => {
                let mut text = TextBuilder::default();
                for (part, decimals) in parts {
                    text.push(&part.evaluate_with(read, environment)?, *decimals)?;
                }
                Ok(text.finish())
            }
        }
    }
}

impl Operator {
    fn apply(self, left: &Value, right: &Value) -> Result<Value, Fault> {
        let verdict: bool = match self {
            Self::Equal => equal(left, right),
            Self::NotEqual => !equal(left, right),
            Self::Less => order(left, right).ok_or(Fault::WrongType)?.is_lt(),
            Self::LessOrEqual => order(left, right).ok_or(Fault::WrongType)?.is_le(),
            Self::Greater => order(left, right).ok_or(Fault::WrongType)?.is_gt(),
            Self::GreaterOrEqual => order(left, right).ok_or(Fault::WrongType)?.is_ge(),
            Self::Alike => alike(left, right),
            Self::In => items(right)?.iter().any(|item| alike(left, item)),
            Self::Index => return item_at(left, right),
            Self::Field => return field_of(left, right),
            _ => return self.arithmetic(left, right),
        };
        Ok(Value::Bool(verdict))
    }

    fn arithmetic(self, left: &Value, right: &Value) -> Result<Value, Fault> {
        use Operator::{Add, Divide, Multiply, Subtract};
        match (self, left, right) {
            (_, Value::Int(left), Value::Int(right)) if self != Divide => self.on_ints(*left, *right).map(Value::Int),
            (Add, Value::Text(_), Value::Text(_)) => text_of(&[left, right]),
            (Add, Value::List(left), Value::List(right)) => list_of(left.iter().chain(right.iter()).cloned()),
            (Add | Subtract, Value::Vec2(left), Value::Vec2(right)) => self.on_axes(*left, *right).map(Value::Vec2),
            (Add | Subtract, Value::Vec3(left), Value::Vec3(right)) => self.on_axes(*left, *right).map(Value::Vec3),
            (Multiply | Divide, Value::Vec2(axes), scale) | (Multiply, scale, Value::Vec2(axes)) => {
                self.on_axes(*axes, [number(scale)?; 2]).map(Value::Vec2)
            }
            (Multiply | Divide, Value::Vec3(axes), scale) | (Multiply, scale, Value::Vec3(axes)) => {
                self.on_axes(*axes, [number(scale)?; 3]).map(Value::Vec3)
            }
            _ => self.on_floats(number(left)?, number(right)?).map(Value::Float),
        }
    }

    #[inline]
    pub fn on_ints(self, left: i64, right: i64) -> Result<i64, Fault> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            _ if right == 0 => return Err(DIVISION_BY_ZERO),
            _ => left.checked_rem(right),
        }
        .ok_or(OVERFLOW)
    }

    #[inline]
    pub fn on_floats(self, left: f64, right: f64) -> Result<f64, Fault> {
        finite(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ if right == 0.0 => return Err(DIVISION_BY_ZERO),
            Self::Divide => left / right,
            _ => left % right,
        })
    }

    #[inline]
    pub fn on_axes<const N: usize>(self, mut left: [f64; N], right: [f64; N]) -> Result<[f64; N], Fault> {
        for (axis, other) in left.iter_mut().zip(right) {
            *axis = self.on_floats(*axis, other)?;
        }
        Ok(left)
    }
}

fn item_at(list: &Value, index: &Value) -> Result<Value, Fault> {
    let (items, index) = (items(list)?, index.as_whole_number().ok_or(Fault::WrongType)?);
    let item = usize::try_from(index).ok().and_then(|index| items.get(index));
    item.cloned().ok_or(Fault::NoItem { index, count: items.len() as u32 })
}

fn field_of(whole: &Value, name: &Value) -> Result<Value, Fault> {
    let Value::Text(name) = name else { return Err(Fault::WrongType) };
    match (whole, &**name) {
        (Value::Record(_), name) => whole.field(name).cloned().ok_or(Fault::Other("the record has no such field")),
        (Value::Vec2([axis, _]) | Value::Vec3([axis, _, _]), "x")
        | (Value::Vec2([_, axis]) | Value::Vec3([_, axis, _]), "y")
        | (Value::Vec3([_, _, axis]), "z") => Ok(Value::Float(*axis)),
        _ => Err(Fault::WrongType),
    }
}
