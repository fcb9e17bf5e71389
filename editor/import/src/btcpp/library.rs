//! The library's decorators and leaves, as built-in nodes.

use std::mem::take;

use treewright_model::format::canonical_json;
use treewright_model::{Name, Type};

use super::composites::composite;
use super::conditions::{followed_by, set_flag, statements, unless_skipped};
use super::original::Original;
use super::skipping::{Outcome, Skip, Test};
use super::syntax::flag;
use crate::ir::{ImportedNode, ParamValue};
use crate::literals::parse_literal;
use crate::script::{Expr, read_condition};

/// Stands for no limit in a `Timeout`: about 32 years.
const ENDLESS_SECONDS: u32 = 1_000_000_000;

/// The built-in equivalent of a library node. `None` if it has none, or is malformed.
pub fn equivalent(original: &mut Original) -> Option<ImportedNode> {
    composite(original).or_else(|| match original.children.len() {
        0 => leaf(original),
        1 => decorator(original),
        _ => None,
    })
}

fn decorator(original: &mut Original) -> Option<ImportedNode> {
    Some(match original.name {
        "Inverter" => original.convert_to("Inverter"),
        "ForceSuccess" => original.convert_to("AlwaysSucceed"),
        "ForceFailure" => original.convert_to("AlwaysFail"),
        "KeepRunningUntilFailure" if original.is_watched && original.context.can_run(&original.element.children[0]) => {
            original
                .convert_to("Repeat")
                .remark("A child that took time now starts again in the same tick, not the next.")
        }
        "KeepRunningUntilFailure" => original.convert_to("Repeat"),
        "Repeat" => looping(original, "Repeat", "num_cycles")?,
        "RetryUntilSuccessful" | "RetryUntilSuccesful" => looping(original, "Retry", "num_attempts")?,
        "Timeout" => timed(original, "Timeout", "msec")?,
        "Delay" => timed(original, "Delay", "delay_msec")?,
        "RunOnce" => once(original)?,
        "Precondition" => precondition(original)?,
        "LoopInt" => for_each(original, Type::Int)?,
        "LoopBool" => for_each(original, Type::Bool)?,
        "LoopDouble" => for_each(original, Type::Float)?,
        "LoopString" => for_each(original, Type::String)?,
        "BlackboardCheckInt" => comparison(original, &Type::Int)?,
        "BlackboardCheckBool" => comparison(original, &Type::Bool)?,
        "BlackboardCheckDouble" => comparison(original, &Type::Float)?,
        "BlackboardCheckString" => comparison(original, &Type::String)?,
        _ => return None,
    })
}

fn looping(original: &mut Original, built_in: &'static str, port: &str) -> Option<ImportedNode> {
    let ParamValue::Text(text) = original.port(port)? else {
        return Some(ImportedNode::looping(built_in, original.port(port), take(original.children)).remark(
            "The count is now read once, as this starts, and -1 no longer means forever. The original reads the key \
             again as it goes.",
        ));
    };
    let rounds: i64 = text.trim().parse().ok().filter(|rounds| *rounds >= -1)?;
    let rounds: Option<ParamValue> = (rounds >= 0).then(|| ParamValue::Literal(rounds.into()));
    Some(ImportedNode::looping(built_in, rounds, take(original.children)))
}

/// A node whose time the original gives in milliseconds. For a `Timeout`, 0 is no limit.
fn timed(original: &mut Original, built_in: &'static str, port: &str) -> Option<ImportedNode> {
    let seconds: ParamValue = match original.operand(port, &Type::Float)? {
        Expr::Constant(milliseconds) => match milliseconds.as_f64().filter(|time| *time >= 0.0)? {
            0.0 if built_in == "Timeout" => return Some(original.convert_to("Sequence").named("No time limit")),
            time => ParamValue::Literal(canonical_json(&(time / 1000.0).into())),
        },
        key => {
            let divided = Expr::binary("/", key.clone(), Expr::Constant(1000.into()));
            let has_limit = Expr::binary(">", key, Expr::Constant(0.into()));
            ParamValue::Value(match built_in {
                "Timeout" => Expr::If(Box::new([has_limit, divided, Expr::Constant(ENDLESS_SECONDS.into())])),
                _ => divided,
            })
        }
    };
    Some(original.convert_to(built_in).with("seconds", seconds))
}

fn once(original: &mut Original) -> Option<ImportedNode> {
    let then_skips: bool =
        original.element.get("then_skip").map_or(Some(true), |_| flag(original.element, "then_skip"))?;
    let (skip, child_tally): (&Skip, Option<&Name>) =
        (&original.route.own, original.route.detour.as_ref().map(|detour| &detour.tally));
    let cannot_fail = original.children[0].descendants().all(|node| node.is_built_in(&["Set", "Sequence", "Succeed"]));
    let repeating_will_do = !then_skips || cannot_fail && skip.outcome == Outcome::Success && skip.tally.is_none();
    if repeating_will_do && child_tally.is_none() {
        return Some(original.convert_to("Once"));
    }
    let help = "Whether the child of a RunOnce has ended.";
    let has_run: Name = original.keys.memory("has_run", ParamValue::Literal(false.into()), help);
    let (mut on_success, mut on_failure) = (vec![set_flag(&has_run, true)], vec![set_flag(&has_run, true)]);
    if let Some(tally) = child_tally {
        on_success = unless_skipped(tally, on_success);
    }
    let is_done = Test::Expression(Expr::Key(has_run));
    if then_skips {
        let first: ImportedNode = followed_by(original.children.pop()?, on_success, on_failure);
        return Some(skip.when(is_done, first).named("Only once"));
    }
    let help = "Whether the child of a RunOnce has failed.";
    let has_failed: Name = original.keys.memory("has_failed", ParamValue::Literal(false.into()), help);
    on_failure.push(set_flag(&has_failed, true));
    let first: ImportedNode = followed_by(original.children.pop()?, on_success, on_failure);
    let again = ImportedNode::check(Expr::Key(has_failed).negated());
    Some(ImportedNode::parent("IfThenElse", vec![is_done.node(), again, first]).named("Only once"))
}

fn precondition(original: &mut Original) -> Option<ImportedNode> {
    let code: &str = original.element.get("if")?;
    let refused = |instead: &Skip, child: ImportedNode| instead.when(Test::of(code).negated(), child);
    let node: ImportedNode = match original.element.get("else").unwrap_or("FAILURE") {
        "FAILURE" => refused(&Outcome::Failure.into(), original.children.pop()?),
        "SUCCESS" => refused(&Outcome::Success.into(), original.children.pop()?),
        "SKIPPED" => refused(&original.route.own, original.children.pop()?),
        "RUNNING" => {
            let wait = ImportedNode::leaf("WaitUntil").with("condition", ParamValue::Condition(read_condition(code)?));
            ImportedNode::sequence(vec![wait, original.children.pop()?])
        }
        _ => return None,
    };
    let child = &original.element.children[0];
    if original.context.can_skip(child) || original.is_watched && original.context.can_run(child) {
        return Some(node.remark(
            "The condition is now asked at every start. The original does not ask again after its child was halted or \
             skipped.",
        ));
    }
    Some(node)
}

fn for_each(original: &mut Original, item: Type) -> Option<ImportedNode> {
    let (list, value): (ParamValue, Name) = (original.port("queue")?, original.key("value")?);
    let list: ParamValue = match list {
        ParamValue::Text(text) => ParamValue::Literal(parse_literal(&text, &Type::list_of(item))?),
        key => key,
    };
    let ending: Option<ImportedNode> = match original.element.get("if_empty").unwrap_or("SUCCESS") {
        "SUCCESS" => None,
        "FAILURE" => Some(ImportedNode::leaf("Fail")),
        "SKIPPED" => Some(original.route.own.node()),
        _ => return None,
    };
    let mut node: ImportedNode = original.convert_to("ForEach");
    if let ParamValue::Key(key) = &list {
        node = node.remark("The original takes each item out of its queue; this leaves the list as it is.").remark(
            format!("'{key}' must hold a list. The original also splits text such as a;b;c, on which this fails."),
        );
    }
    if original.is_watched {
        node = node.remark("The original pauses for a tick after every item, the last too; this pauses less.");
    }
    let node: ImportedNode = node.with("list", list).with("item", ParamValue::Key(value));
    Some(ImportedNode::sequence([node].into_iter().chain(ending).collect()))
}

fn comparison(original: &mut Original, compared: &Type) -> Option<ImportedNode> {
    let equal = Expr::binary("==", original.operand("value_A", compared)?, original.operand("value_B", compared)?);
    let instead: Outcome = match original.element.get("return_on_mismatch").unwrap_or("FAILURE") {
        "FAILURE" | "" => Outcome::Failure,
        "SUCCESS" => Outcome::Success,
        _ => return None,
    };
    // An unset key is a mismatch, where for us it would be a failure.
    let keys = equal.keys().filter(|_| instead == Outcome::Success).map(|key| Expr::IsSet(key.clone()));
    let condition: Expr = keys.fold(equal.clone(), |rest, is_set| Expr::binary("and", is_set, rest));
    let mut node: ImportedNode = Skip::from(instead).only_while(Test::Expression(condition), original.children.pop()?);
    match instead {
        Outcome::Failure => node.compares_ports = true,
        Outcome::Success => node.children[0].compares_ports = true,
    }
    Some(node)
}

fn leaf(original: &mut Original) -> Option<ImportedNode> {
    let writing = |built_in: &'static str, port: &str| {
        let key: Name = original.key(port)?;
        let node = ImportedNode::leaf(built_in).with("key", ParamValue::Key(key.clone()));
        Some(match original.port(port)? {
            ParamValue::Key(_) if original.context.is_version_4() => node
                .remark(format!("This changes '{key}' itself. Version 4.10 changes the key whose name '{key}' holds.")),
            _ => node,
        })
    };
    Some(match original.name {
        "AlwaysSuccess" => ImportedNode::leaf("Succeed"),
        "AlwaysFailure" => ImportedNode::leaf("Fail"),
        "Script" => ImportedNode::sequence(statements(original.element.get("code")?)),
        "ScriptCondition" => Test::of(original.element.get("code")?).node(),
        "SetBlackboard" => writing("Set", "output_key")?.with("value", original.port("value")?),
        "UnsetBlackboard" => writing("Clear", "key")?,
        "Sleep" => timed(original, "Wait", "msec")?,
        _ => return None,
    })
}
