//! Times, values and nodes as a designer reads them.

use treewright_model::format::node_label;
use treewright_model::{Address, Name, shortened};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Reason, Value};

/// `4.2 s`, or `0.017 s` when a tenth is too coarse.
pub fn time(seconds: f64) -> String {
    let digits = format!("{seconds:.3}");
    let trimmed: &str = digits.trim_end_matches('0');
    format!("{trimmed}{} s", if trimmed.ends_with('.') { "0" } else { "" })
}

/// A value in a sentence: text is quoted, numbers are rounded, and a long one is cut short.
pub fn value(value: Option<&Value>) -> String {
    const MAX_CHARS: usize = 400;
    let rounded = |number: f64| if number.abs() < 1e9 { (number * 1e4).round() / 1e4 } else { number };
    let text: String = match value {
        None => "not set".to_owned(),
        Some(Value::Text(text)) => format!("\"{text}\""),
        Some(Value::Float(number)) => rounded(*number).to_string(),
        Some(Value::Vec2(axes)) => Value::Vec2(axes.map(rounded)).to_string(),
        Some(Value::Vec3(axes)) => Value::Vec3(axes.map(rounded)).to_string(),
        Some(other) => other.to_string(),
    };
    shortened(&text, MAX_CHARS).into_owned()
}

/// What the node's row and card say.
pub fn title(outline: &Outline, node: NodeIndex) -> String {
    node_label(outline.source(node), &outline.sources().catalog)
}

/// A key's name, and the tree that it is in if that is an embedded one: `alert (in Patrol)`.
pub fn key(outline: &Outline, key: KeyIndex) -> String {
    let (address, name) = (outline.key_address(key), &outline.key(key).name);
    match Address::new(&address).embedding().and_then(|embedding| outline.find(embedding.as_str())) {
        Some(embedding) => format!("{name} (in {})", title(outline, embedding)),
        None if address == name.as_str() => address,
        None => format!("{name} ({})", outline.key(key).declaration.scope.word()),
    }
}

/// ` with shots 4 and target not set`, or nothing for no inputs.
pub fn inputs(inputs: &[(Name, Option<Value>)]) -> String {
    let each: Vec<String> = inputs.iter().map(|(name, given)| format!("{name} {}", value(given.as_ref()))).collect();
    if each.is_empty() { String::new() } else { format!(" with {}", each.join(" and ")) }
}

/// Why a node failed by itself.
pub fn reason(reason: &Reason) -> String {
    match reason {
        Reason::ConditionFalse => "its condition is false",
        Reason::TimedOut => "its time ran out",
        Reason::CoolingDown(left) => return format!("it has {} left to cool down", time(*left)),
        Reason::Unlucky => "its chance did not come up",
        Reason::FailedBefore => "it runs only once, and failed that time",
        Reason::NoEvent => "its event did not arrive in that tick",
        Reason::UsedUp => "it is used up",
        Reason::NoCase(given) => return format!("it has no case for {}", value(Some(given))),
        Reason::AllOut => "each of its children has failed or scores 0 or less",
        Reason::Other(cause) => cause,
        _ => "a key that it needs is not set",
    }
    .to_owned()
}
