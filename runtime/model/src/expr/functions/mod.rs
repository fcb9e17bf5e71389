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

pub static FUNCTIONS: &[Function] = &[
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
];
