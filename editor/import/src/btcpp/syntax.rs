//! How an element writes its node's type and its ports' values.

use treewright_model::Kind;

use super::xml::Element;
use crate::ir::ParamValue;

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

/// What the value of a port means: `{key}`, `${key}` in early versions, `{=}` for the port's own name, or a literal.
pub fn port_value(port: &str, written: &str) -> ParamValue {
    let braced: &str = written.trim().strip_prefix('$').unwrap_or(written.trim());
    match braced.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')) {
        Some("=") => ParamValue::Key(port.into()),
        Some(key) if !key.is_empty() && !key.contains(['{', '"', ',']) => ParamValue::Key(key.into()),
        _ if written == "=" => ParamValue::Key(port.into()),
        _ => ParamValue::Text(written.to_owned()),
    }
}
