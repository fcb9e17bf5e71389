//! The three formats as types, from which their schemas are derived. Doc comments become the descriptions.
//!
//! The model's own types hold what a file means and not how it is written, so they cannot serve.

#![allow(dead_code, reason = "only the shapes matter, so no field is ever read")]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use treewright_model::{FORMAT_VERSION, Json, Kind, Scope, Type};

use crate::scenario::{FinalStatus, NodeEvent};

type Map<T> = BTreeMap<String, T>;

/// A Treewright behaviour tree: `*.tree.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TreeFile {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    format: Format,
    description: Option<String>,
    /// The tree's keys, by name.
    blackboard: Option<Map<Key>>,
    root: Option<Node>,
    /// What a merge could not combine. Settle these in the editor.
    conflicts: Option<Vec<Json>>,
}

/// The version of the format.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("const" = FORMAT_VERSION))]
struct Format(u32);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("enum" = Type::WORDS))]
struct TypeWord(String);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Node {
    /// Unique in the file. One is assigned if it is left out.
    #[schemars(pattern("^[^/]*$"))]
    id: Option<String>,
    /// A built-in type, or one from a catalog.
    r#type: String,
    /// Shown instead of the type's caption.
    name: Option<String>,
    note: Option<String>,
    /// The branch runs as if it were absent.
    disabled: Option<bool>,
    /// How likely a random parent is to draw this child first; 1 if left out.
    #[schemars(range(min = 0))]
    weight: Option<f64>,
    /// For each parameter, a value or `{ "$key": name }`.
    params: Option<Map<Json>>,
    children: Option<Vec<Node>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Key {
    r#type: Option<TypeWord>,
    /// For an enum: its names.
    values: Option<Vec<String>>,
    /// For a list: its items.
    item: Option<Param>,
    /// For a record: its fields.
    fields: Option<Map<Param>>,
    /// Without one, the key starts unset.
    default: Option<Json>,
    /// Who shares the key's value; local if left out.
    #[schemars(extend("enum" = Scope::ALL.map(Scope::word)))]
    scope: Option<String>,
    /// The game writes it.
    external: Option<bool>,
    help: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Param {
    Bare(TypeWord),
    Full(Box<ParamFields>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ParamFields {
    r#type: Option<TypeWord>,
    /// For an enum: its names.
    values: Option<Vec<String>>,
    /// For a list: its items.
    item: Option<Param>,
    /// For a record: its fields.
    fields: Option<Map<Param>>,
    default: Option<Json>,
    /// It may be left out although it has no default.
    optional: Option<bool>,
    /// The node writes the key that this names.
    output: Option<bool>,
    min: Option<f64>,
    max: Option<f64>,
    /// Shown after a number.
    unit: Option<String>,
    /// For text: it is edited in a box of several lines.
    multiline: Option<bool>,
    /// For an asset: the endings that it may have, without the dot.
    extensions: Option<Vec<String>>,
    help: Option<String>,
}

/// A Treewright catalog of node types and events: `*.nodes.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CatalogFile {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    format: Format,
    nodes: Option<Map<NodeType>>,
    events: Option<Map<Event>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NodeType {
    #[schemars(extend("enum" = Kind::ALL.map(Kind::word)))]
    kind: String,
    category: Option<String>,
    help: Option<String>,
    /// What a node of this type says, with each `{parameter}` filled in.
    caption: Option<String>,
    /// More words that the palette finds it by.
    keywords: Option<Vec<String>>,
    /// The name of a Phosphor icon.
    icon: Option<String>,
    /// For a command: it halts the branches that it displaces before it acts.
    takes_over: Option<bool>,
    /// A designer declared it; a real type of this name replaces it.
    placeholder: Option<bool>,
    deprecated: Option<bool>,
    /// The type to use instead of a deprecated one.
    replaced_by: Option<String>,
    /// For a decorator or composite: the built-in that stands in for it in a rehearsal.
    simulate_as: Option<String>,
    /// In the order that the editor shows them.
    params: Option<Map<Param>>,
    /// The outcomes to rehearse with when a scenario gives none.
    stub: Option<Stub>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Event {
    help: Option<String>,
    /// What the event carries.
    payload: Option<Param>,
}

/// A Treewright rehearsal: `*.scenario.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    format: Format,
    description: Option<String>,
    /// The path of the tree to run, from the project's folder.
    tree: String,
    /// Seconds from one tick to the next; 0.1 if left out.
    dt: Option<f64>,
    /// 1 if left out.
    seed: Option<u64>,
    /// 600 if left out.
    max_ticks: Option<u32>,
    /// The values that keys start with.
    blackboard: Option<Map<Json>>,
    /// By node type, or by `#` and a node's address.
    stubs: Option<Map<Stub>>,
    timeline: Option<Vec<Entry>>,
    expect: Option<Vec<Expectation>>,
}

/// A node's nth start takes the nth outcome, and the last one repeats.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Stub {
    Several(Vec<Outcome>),
    One(Outcome),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("enum" = FinalStatus::ALL.map(FinalStatus::word)))]
struct ResultWord(String);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("enum" = FinalStatus::ENDINGS.map(FinalStatus::word)))]
struct EndingWord(String);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Outcome {
    result: ResultWord,
    /// It runs on this many ticks, and finishes on the next.
    ticks: Option<u32>,
    /// It finishes as a Wait of this length does.
    seconds: Option<f64>,
    /// Values for output parameters.
    set: Option<Map<Json>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// It applies just before the first tick at or after this many seconds.
    at: f64,
    /// New values of keys; `null` unsets one.
    set: Option<Map<Json>>,
    /// An event to post.
    event: Option<String>,
    /// What the event carries.
    payload: Option<Json>,
    stubs: Option<Map<Stub>>,
    /// Running actions to end, named as stubs are.
    finish: Option<Map<EndingWord>>,
}

/// One of `result`, `check`, `emit`, or `node` with `event`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Expectation {
    /// How the run ends.
    result: Option<ResultWord>,
    /// An expression that is true at the end.
    check: Option<String>,
    /// An event that the tree emits.
    emit: Option<String>,
    /// A node's address.
    node: Option<String>,
    /// What happens to the node.
    #[schemars(extend("enum" = NodeEvent::ALL.map(NodeEvent::word)))]
    event: Option<String>,
    /// Look only from this many seconds on.
    after: Option<f64>,
    /// Look only up to this many seconds.
    by: Option<f64>,
    never: Option<bool>,
    /// Exactly this often; at least once if left out.
    times: Option<u32>,
}
