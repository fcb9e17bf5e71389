//! The tasks that wait, fail and print.

use treewright_model::expr::escaped_template;
use treewright_model::{Diagnostic, Name, Type, template_binding};

use super::blackboard::{Access, Blackboard};
use super::nodes::{value, wait_ticks, wrap};
use super::variant::{Resource, Variant};
use crate::ir::ImportedNode;

pub const CLASSES: [&str; 5] = ["BTWait", "BTRandomWait", "BTWaitTicks", "BTFail", "BTConsolePrint"];
/// LimboAI ignores any further ones.
const MAX_PRINTED_VARIABLES: usize = 5;

pub fn convert(task: &Resource, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    Ok(match task.class.as_str() {
        "BTWait" => ImportedNode::leaf("Wait").with("seconds", value(task.seconds("duration", 1.0)?)),
        "BTRandomWait" => random_wait(task)?,
        "BTWaitTicks" => wait_ticks(task.count("num_ticks", 1)?.max(0)),
        "BTConsolePrint" => print(task, blackboard)?,
        _ => ImportedNode::leaf("Fail"),
    })
}

fn random_wait(task: &Resource) -> Result<ImportedNode, Diagnostic> {
    let (min, max): (f64, f64) = match task.get("duration_min_max") {
        // Before LimboAI 0.4.
        Some(Variant::Constructed(_, ends))
            if let [Some(x), Some(y)] = [0, 1].map(|at: usize| ends.get(at)?.as_number()) =>
        {
            (x.min(y).clamp(0.0, 1e9), x.max(y).clamp(0.0, 1e9))
        }
        Some(_) => return Err(task.mismatch("duration_min_max", "a Vector2")),
        // Setting one end past the other moves that too.
        None => {
            let min: f64 = task.seconds("min_duration", 1.0)?;
            let max: f64 = task.seconds("max_duration", min.max(2.0))?;
            (min.min(max), max)
        }
    };
    Ok(ImportedNode::leaf("RandomWait").with("min", value(min)).with("max", value(max)))
}

fn print(task: &Resource, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    // The second is the name before LimboAI 0.3.
    let variables: Vec<&str> = [task.texts("bb_format_parameters")?, task.texts("format_var_args")?].concat();
    let (mut node, mut rest) = (ImportedNode::leaf("Log"), task.text("text")?);
    if variables.is_empty() {
        return Ok(node.with("message", value(rest)));
    }
    let mut unused = variables.into_iter().take(MAX_PRINTED_VARIABLES);
    let (mut template, mut may_be_unset) = (String::new(), false);
    while let Some((before, after)) = rest.split_once('%') {
        template += &escaped_template(before);
        let flags: &str =
            &after[..after.find(|letter: char| !"0123456789.+-*".contains(letter)).unwrap_or(after.len())];
        let letter: &str = after[flags.len()..].split_inclusive(|_: char| true).next().unwrap_or_default();
        rest = &after[flags.len() + letter.len()..];
        let Some(name) = (letter != "%").then(|| unused.next()).flatten().filter(|name| !name.is_empty()) else {
            template += &if letter == "%" { "%".to_owned() } else { escaped_template(&format!("%{flags}{letter}")) };
            continue;
        };
        let key: Name = blackboard.access(name, Access::Read, &Type::Any);
        let variable = blackboard.known(name);
        may_be_unset |= variable.may_be_unset();
        let is_numeric = matches!(variable.value_type(), Type::Int | Type::Float | Type::Vec2 | Type::Vec3 | Type::Any);
        template += &match (flags.as_bytes(), letter) {
            ([], "f" | "v") if is_numeric => format!("{{{key}:6}}"),
            ([b'.', decimals @ b'0'..=b'9'], "f" | "v") if is_numeric => format!("{{{key}:{}}}", *decimals as char),
            ([], "s") => format!("{{{key}}}"),
            ([], "d") if variable.sure_type() == Type::Int => format!("{{{key}}}"),
            _ => {
                node.remarks.push(format!("'{key}' is written as it is, not in the form '%{flags}{letter}'."));
                format!("{{{key}}}")
            }
        };
    }
    node = node.with("message", value(template_binding(&(template + &escaped_template(rest)), None)));
    let remark: &str = "While one of its keys is unset, it writes nothing. LimboAI leaves a gap in the line.";
    Ok(if may_be_unset { wrap("AlwaysSucceed", node.remark(remark)) } else { node })
}
