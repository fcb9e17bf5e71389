//! How an element writes its node's type and its ports' values.

use treewright_model::{Kind, Type};

use super::xml::Element;
use crate::ir::ParamValue;
use crate::literals::parse_literal;

pub const SCRIPT_ATTRIBUTES: [&str; 8] =
    ["_while", "_skipIf", "_successIf", "_failureIf", "_onSuccess", "_onFailure", "_post", "_onHalted"];
/// The other attributes that are never ports.
const OWN_ATTRIBUTES: [&str; 8] =
    ["ID", "name", "_description", "_uid", "_fullpath", "_autoremap", "__autoremap", "__shared_blackboard"];

/// The name and the written value of each port.
pub fn ports(element: &Element) -> impl Iterator<Item = (&str, &str)> {
    let attributes = element.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    attributes.filter(|(name, _)| !OWN_ATTRIBUTES.contains(name) && !SCRIPT_ATTRIBUTES.contains(name))
}

/// The script in one of the [`SCRIPT_ATTRIBUTES`], unless it is blank.
pub fn script<'a>(element: &'a Element, attribute: &str) -> Option<&'a str> {
    element.get(attribute).filter(|code| !code.trim().is_empty())
}

pub fn has_script(element: &Element, attributes: &[&str]) -> bool {
    attributes.iter().any(|attribute| script(element, attribute).is_some())
}

/// The value of a port that is written as true or false.
pub fn flag(element: &Element, port: &str) -> Option<bool> {
    parse_literal(element.get(port)?, &Type::Bool)?.as_bool()
}

/// The children that are nodes.
pub fn child_nodes(element: &Element) -> impl Iterator<Item = &Element> {
    element.children.iter().filter(|child| child.tag != "remap")
}

/// The kind that a tag of the explicit form, such as `<Action ID="…">`, gives.
pub fn kind_of(tag: &str) -> Option<Kind> {
    Some(match tag {
        "Action" => Kind::Action,
        "Condition" => Kind::Condition,
        "Control" => Kind::Composite,
        "Decorator" => Kind::Decorator,
        _ => return None,
    })
}

/// The node's type, in either the compact or the explicit form.
pub fn type_name(element: &Element) -> &str {
    kind_of(&element.tag).and(element.get("ID")).unwrap_or(&element.tag)
}

/// What the value of a port means: `{key}`, `${key}` before version 4, `{=}` for the port's own name, or a literal.
pub fn port_value(port: &str, written: &str, is_version_4: bool) -> ParamValue {
    let braced: &str = written.trim().strip_prefix('$').filter(|_| !is_version_4).unwrap_or(written.trim());
    match braced.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')) {
        Some("=") => ParamValue::Key(port.into()),
        Some(key) if !key.is_empty() && !key.contains(['{', '"', ',']) => ParamValue::Key(key.into()),
        _ if written == "=" => ParamValue::Key(port.into()),
        _ => ParamValue::Text(written.to_owned()),
    }
}
