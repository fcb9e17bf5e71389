//! Library types under the names that the model gives them.

/// A short name that is cheap to clone: a node id, a type, a parameter or a key.
pub type Name = smol_str::SmolStr;
/// A value as a file holds it, before a type gives it meaning.
pub type Json = serde_json::Value;
