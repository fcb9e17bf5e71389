//! `<TreeNodesModel>`: the node types and ports that a game declares.

use std::collections::BTreeMap;

use treewright_model::{Kind, Name, NodeType, ParamSpec, Type};

use super::syntax::kind_of;
use super::xml::Element;
use crate::literals::parse_literal;

#[derive(Clone, Default)]
pub struct Model {
    pub node_type: NodeType,
    /// Port defaults that a catalog cannot hold: key bindings, and the defaults of subtrees.
    pub implied: Vec<(String, String)>,
    /// The ports that are only ever written.
    pub pure_outputs: Vec<Name>,
}

#[derive(Default)]
pub struct Models {
    pub nodes: BTreeMap<Name, Model>,
    pub subtrees: BTreeMap<Name, Model>,
}

impl Models {
    /// Adds the entries of a `<TreeNodesModel>`. The first for each name stays.
    pub fn add(&mut self, list: &Element) {
        for entry in &list.children {
            let Some(id) = entry.get("ID").filter(|id| !id.is_empty()) else { continue };
            let kind: Option<Kind> = kind_of(&entry.tag);
            let models: &mut BTreeMap<Name, Model> = if kind.is_some() { &mut self.nodes } else { &mut self.subtrees };
            models.entry(id.into()).or_insert_with(|| read_model(entry, kind));
        }
    }
}

fn read_model(entry: &Element, kind: Option<Kind>) -> Model {
    let mut model = Model::default();
    model.node_type.kind = kind.unwrap_or_default();
    model.node_type.help = entry.get("description").unwrap_or(&entry.text).to_owned();
    for part in &entry.children {
        let Some(name) = part.get("name").or(part.get("label")) else {
            let described = part.children.iter().find_map(|field| field.get("description"));
            model.node_type.help += described.unwrap_or(&part.text);
            continue;
        };
        let mut spec: ParamSpec = read_port(part);
        match part.get("default").map(|text| text.trim_matches('"')) {
            Some(text) if !text.is_empty() && (kind.is_none() || text.starts_with('{')) => {
                model.implied.push((name.to_owned(), text.to_owned()));
            }
            Some(text) if !text.is_empty() && !spec.output => {
                spec.default = parse_literal(text, &spec.value_type);
                spec.help.extend(spec.default.is_none().then(|| format!(" Default: {text}.")));
            }
            _ => {}
        }
        spec.optional = spec.default.is_none() && !spec.output;
        spec.help = spec.help.trim().to_owned();
        if part.tag == "output_port" {
            model.pure_outputs.push(name.into());
        }
        model.node_type.params.insert(name.into(), spec);
    }
    model
}

fn read_port(port: &Element) -> ParamSpec {
    let written: &str = port.get("type").unwrap_or_default().trim();
    let mut spec = ParamSpec::new(value_type(written));
    spec.help = port.text.clone();
    spec.output = matches!(port.tag.as_str(), "output_port" | "inout_port" | "bidirectional_port");
    if spec.output && port.tag != "output_port" {
        spec.help += " The original is read as well as written.";
    }
    if written.ends_with("chrono::milliseconds") {
        spec.unit = "ms".to_owned();
    }
    if !written.is_empty() && [Type::Any, Type::list_of(Type::Any)].contains(&spec.value_type) {
        spec.help += &format!(" C++ type: {written}.");
    }
    spec
}

/// Our type for a C++ one. The game's own types become `any`.
fn value_type(written: &str) -> Type {
    match without_namespace(written).strip_prefix("vector<") {
        Some(inner) => Type::list_of(scalar_type(inner.split([',', '>']).next().unwrap_or_default())),
        None => scalar_type(written),
    }
}

fn without_namespace(written: &str) -> &str {
    written.trim().trim_start_matches("std::").trim_start_matches("__cxx11::")
}

fn scalar_type(written: &str) -> Type {
    let name = without_namespace(written);
    let is_integer = |word: &str| {
        let stem: &str = word.trim_end_matches("_t").trim_end_matches(|digit: char| digit.is_ascii_digit());
        matches!(stem, "int" | "uint" | "unsigned" | "signed" | "long" | "short" | "size" | "chrono::milliseconds")
    };
    match name {
        "bool" => Type::Bool,
        "float" | "double" | "long double" => Type::Float,
        _ if name == "string" || name.starts_with("basic_string<") => Type::String,
        _ if name.split(' ').all(is_integer) => Type::Int,
        _ => Type::Any,
    }
}
