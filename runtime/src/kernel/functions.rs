//! The kernels of the functions that conditions and scores use most. A function needs none to work.

use treewright_model::clock::clock_seconds;
use treewright_model::expr::{distance, remap};

use super::condition::Condition;
use super::operand::{Inputs, Operand, Scalar};
use super::typed::Kernel;

pub(super) fn call(name: &str, arguments: Vec<Kernel>) -> Option<Kernel> {
    let are_ints = arguments.iter().all(|argument| matches!(argument, Kernel::Int(_)));
    let mut arguments = arguments.into_iter();
    Some(match name {
        "time" => Kernel::Float(Operand::computed(|inputs| Some(clock_seconds(inputs.now)))),
        "distance" => Kernel::Float(match (arguments.next()?, arguments.next()?) {
            (Kernel::Vec2(from), Kernel::Vec2(to)) => from.zip(to, |from, to| distance(&from, &to).ok()),
            (Kernel::Vec3(from), Kernel::Vec3(to)) => from.zip(to, |from, to| distance(&from, &to).ok()),
            _ => return None,
        }),
        "length" => Kernel::Float(match arguments.next()? {
            Kernel::Vec2(axes) => axes.map(|axes| distance(&axes, &[0.0; 2]).ok()),
            Kernel::Vec3(axes) => axes.map(|axes| distance(&axes, &[0.0; 3]).ok()),
            _ => return None,
        }),
        "abs" if are_ints => Kernel::Int(arguments.next()?.into_int()?.map(i64::checked_abs)),
        "abs" => Kernel::Float(arguments.next()?.into_float()?.map(|number| Some(number.abs()))),
        "min" | "max" if are_ints => Kernel::Int(extreme(name == "min", arguments.map(Kernel::into_int))?),
        // The evaluator compares leading ints exactly, which differs from this only in a result that rounds alike.
        "min" | "max" => Kernel::Float(extreme(name == "min", arguments.map(Kernel::into_float))?),
        "clamp" if are_ints => Kernel::Int(apply(arguments.map(Kernel::into_int), |[x, low, high]| {
            (low <= high).then(|| x.clamp(low, high))
        })?),
        // Ints that round to one float may still be in the wrong order, so equal bounds are left to the evaluator.
        "clamp" => Kernel::Float(apply(arguments.map(Kernel::into_float), |[x, low, high]| {
            (low < high).then(|| x.max(low).min(high) + 0.0)
        })?),
        "remap" => Kernel::Float(apply(arguments.map(Kernel::into_float), |numbers| remap(numbers).ok())?),
        "vec2" => Kernel::Vec2(apply(arguments.map(Kernel::into_float), Some)?),
        "vec3" => Kernel::Vec3(apply(arguments.map(Kernel::into_float), Some)?),
        "if" => match (arguments.next()?.into_bool()?, arguments.next()?, arguments.next()?) {
            (condition, Kernel::Int(yes), Kernel::Int(no)) => Kernel::Int(choose(condition, yes, no)),
            (condition, Kernel::Float(yes), Kernel::Float(no)) => Kernel::Float(choose(condition, yes, no)),
            _ => return None,
        },
        _ => return None,
    })
}

/// Of equals, the first.
fn extreme<T: Scalar + PartialOrd>(
    is_min: bool,
    mut numbers: impl Iterator<Item = Option<Operand<T>>>,
) -> Option<Operand<T>> {
    let better =
        move |best: T, next: T| Some(if (is_min && next < best) || (!is_min && next > best) { next } else { best });
    let first = numbers.next()??;
    numbers.try_fold(first, |best, next| Some(best.zip(next?, better)))
}

fn choose<T: Scalar>(condition: Condition, yes: Operand<T>, no: Operand<T>) -> Operand<T> {
    Operand::computed(move |inputs| if condition.test(inputs)? { yes.get(inputs) } else { no.get(inputs) })
}

/// A function of just `N` numbers.
fn apply<T: Scalar + Default, R: Scalar, const N: usize>(
    arguments: impl Iterator<Item = Option<Operand<T>>>,
    function: impl Fn([T; N]) -> Option<R> + Send + Sync + 'static,
) -> Option<Operand<R>> {
    let operands: [Operand<T>; N] = arguments.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(Operand::computed(move |inputs: Inputs<'_>| {
        let mut numbers = [T::default(); N];
        for (number, operand) in numbers.iter_mut().zip(&operands) {
            *number = operand.get(inputs)?;
        }
        function(numbers)
    }))
}
