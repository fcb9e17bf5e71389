//! The functions that an expression can call. The parser, completion and the manual all read this list.

mod control;
mod function;
mod keys;
mod lists;
mod numbers;
mod vectors;

pub(super) use function::{Arguments, Signature};
pub use function::{Environment, Function};
pub use numbers::remap;
pub use vectors::distance;

use crate::compact::IS_WEB;

pub static FUNCTIONS: &[Function] = &trimmed([
    keys::IS_SET,
    vectors::DISTANCE,
    lists::LEN,
    numbers::MIN,
    numbers::MAX,
    numbers::ABS,
    numbers::FLOOR,
    numbers::CEIL,
    numbers::ROUND,
    numbers::SQRT,
    numbers::CLAMP,
    numbers::REMAP,
    vectors::VEC2,
    vectors::VEC3,
    vectors::LENGTH,
    vectors::DIRECTION,
    lists::APPEND,
    lists::WITHOUT,
    lists::TEXT,
    control::IF,
    control::TIME,
    control::RANDOM,
    control::PICK,
]);

/// As they are compiled for this target.
const fn trimmed<const N: usize>(mut functions: [Function; N]) -> [Function; N] {
    let mut at: usize = 0;
    while IS_WEB && at < N {
        functions[at].help = "";
        at += 1;
    }
    functions
}
