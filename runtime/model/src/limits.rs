//! The version and the limits of the authored files.

/// The `"format"` of the authored files that this version reads and writes.
pub const FORMAT_VERSION: u64 = 1;
/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The deepest tree, embedded trees included. The root is level 1.
pub const MAX_LEVELS: usize = 200;
/// The most nodes in a tree, embedded trees included. Keys have the same limit.
pub const MAX_NODES: usize = 1_000_000;
/// The deepest nesting in an expression.
pub const MAX_EXPRESSION_LEVELS: usize = 64;
/// The most trees that a key can choose between.
pub const MAX_CANDIDATES: usize = 256;
