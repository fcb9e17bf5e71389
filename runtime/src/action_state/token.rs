//! The encoding of action state: a run of tokens, each written with postcard.
//!
//! A saved state must load after the game has added a field, and may use `untagged` or `flatten`, so the encoding
//! describes itself. It must also lose nothing, which rules out the usual such formats: JSON has no infinity and only
//! text keys, and CBOR and MessagePack read `Some(None)` as `None`.
//!
//! Structs are maps by field name. A unit variant is its name, and any other variant is a map of one entry.

use serde::{Deserialize, Serialize};

/// Saved games hold the variants' positions, so new ones go last.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Token<'a> {
    Unit,
    None,
    /// One value follows.
    Some,
    Bool(bool),
    U64(u64),
    I64(i64),
    U128(u128),
    I128(i128),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// Values follow, up to an `End`.
    List,
    /// Keys and values follow in turn, up to an `End`.
    Map,
    End,
}
