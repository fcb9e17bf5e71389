//! The comparisons and operations that LimboAI's tasks name by number.

/// Each `check_type`. Godot and Treewright write them alike.
pub const COMPARISONS: [&str; 6] = ["==", "<", "<=", ">", ">=", "!="];
/// Each `operation`, as GDScript writes it.
pub const OPERATIONS: [&str; 12] = ["=", "+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^="];
