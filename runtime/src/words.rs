//! Times, values and reasons as a designer reads them.

use treewright_model::{Value, shortened};

use crate::trace::Reason;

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
        Reason::Unset(_) => "a key that it needs is not set",
    }
    .to_owned()
}
