//! The kernels of operators.

use treewright_model::expr::Operator;

use super::operand::{Kernel, Operand, Scalar};

/// `with_constant!(operator in [Add, Subtract], |OPERATOR| body)` has a copy of the body for each of those operators.
macro_rules! with_constant {
    ($operator:ident in [$($variant:ident),*], |$constant:ident| $body:expr) => {
        match $operator {
            $(Operator::$variant => {
                const $constant: Operator = Operator::$variant;
                Some($body)
            })*
            _ => None,
        }
    };
}

pub(super) fn binary(operator: Operator, left: Kernel, right: Kernel) -> Option<Kernel> {
    use Operator::{Add, Divide, Equal, Multiply, NotEqual, Remainder, Subtract};
    let is_arithmetic = matches!(operator, Add | Subtract | Multiply | Divide | Remainder);
    match (operator, left, right) {
        (Equal | NotEqual, Kernel::Bool(left), Kernel::Bool(right)) => compare(operator, left, right),
        (Equal | NotEqual, Kernel::Entity(left), Kernel::Entity(right)) => compare(operator, left, right),
        (_, Kernel::Int(left), Kernel::Int(right)) if !is_arithmetic => compare(operator, left, right),
        (_, Kernel::Int(left), Kernel::Int(right)) if operator != Divide => {
            with_constant!(operator in [Add, Subtract, Multiply, Remainder], |OPERATOR| {
                Kernel::Int(left.zip(right, |left, right| OPERATOR.on_ints(left, right).ok()))
            })
        }
        (Add | Subtract, Kernel::Vec2(left), Kernel::Vec2(right)) => Some(Kernel::Vec2(on_axes(operator, left, right))),
        (Add | Subtract, Kernel::Vec3(left), Kernel::Vec3(right)) => Some(Kernel::Vec3(on_axes(operator, left, right))),
        (Multiply | Divide, Kernel::Vec2(axes), scale) | (Multiply, scale, Kernel::Vec2(axes)) => {
            Some(Kernel::Vec2(on_axes(operator, axes, scale.into_float()?.map(|scale| Some([scale; 2])))))
        }
        (Multiply | Divide, Kernel::Vec3(axes), scale) | (Multiply, scale, Kernel::Vec3(axes)) => {
            Some(Kernel::Vec3(on_axes(operator, axes, scale.into_float()?.map(|scale| Some([scale; 3])))))
        }
        (_, left, right) if !is_arithmetic => compare(operator, left.into_float()?, right.into_float()?),
        (_, left, right) => {
            let (left, right) = (left.into_float()?, right.into_float()?);
            with_constant!(operator in [Add, Subtract, Multiply, Divide, Remainder], |OPERATOR| {
                Kernel::Float(left.zip(right, |left, right| OPERATOR.on_floats(left, right).ok()))
            })
        }
    }
}

pub(super) fn compare<T: Scalar + PartialOrd>(
    operator: Operator,
    left: Operand<T>,
    right: Operand<T>,
) -> Option<Kernel> {
    with_constant!(operator in [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual], |OPERATOR| {
        Kernel::Bool(left.zip(right, |left, right| {
            Some(match OPERATOR {
                Operator::Equal => left == right,
                Operator::NotEqual => left != right,
                Operator::Less => left < right,
                Operator::LessOrEqual => left <= right,
                Operator::Greater => left > right,
                _ => left >= right,
            })
        }))
    })
}

fn on_axes<const N: usize>(operator: Operator, left: Operand<[f64; N]>, right: Operand<[f64; N]>) -> Operand<[f64; N]> {
    left.zip(right, move |left, right| operator.on_axes(left, right).ok())
}

/// `vector.x`.
pub(super) fn axis(vector: Kernel, name: &str) -> Option<Kernel> {
    let axis: usize = ["x", "y", "z"].iter().position(|axis| *axis == name)?;
    match vector {
        Kernel::Vec2(axes) => Some(Kernel::Float(axes.map(move |axes| axes.get(axis).copied()))),
        Kernel::Vec3(axes) => Some(Kernel::Float(axes.map(move |axes| axes.get(axis).copied()))),
        _ => None,
    }
}

/// `or` if `decisive` is true, and `and` if not.
pub(super) fn logic(decisive: bool, first: Operand<bool>, second: Operand<bool>) -> Operand<bool> {
    Operand::computed(move |inputs| if first.get(inputs)? == decisive { Some(decisive) } else { second.get(inputs) })
}
