//! The nodes that come with BehaviorTree.CPP, and their built-in equivalents.

use std::mem::take;

use treewright_model::format::canonical_json;
use treewright_model::{Json, Kind, Name, Type};

use super::conditions::{Skip, only_while, skips_by_type, statements, test, unless};
use super::syntax::{port_value, type_name};
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue, Sharing, TypeRef};
use crate::literals::{guess_literal, parse_literal};
use crate::script::{Expr, read_condition};

/// The ports of one of the library's nodes, or `None` for any other name.
pub fn ports_of(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Sequence"
        | "SequenceStar"
        | "SequenceWithMemory"
        | "AsyncSequence"
        | "ReactiveSequence"
        | "Fallback"
        | "AsyncFallback"
        | "ReactiveFallback"
        | "IfThenElse"
        | "WhileDoElse"
        | "Inverter"
        | "ForceSuccess"
        | "ForceFailure"
        | "KeepRunningUntilFailure"
        | "AlwaysSuccess"
        | "AlwaysFailure"
        | "ParallelAll"
        | "TryCatch"
        | "ManualSelector"
        | "WasEntryUpdated"
        | "SkipUnlessUpdated"
        | "WaitValueUpdate" => &[],
        "Parallel" => &["success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"],
        "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => {
            &["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"]
        }
        "Repeat" => &["num_cycles"],
        "RetryUntilSuccessful" | "RetryUntilSuccesful" => &["num_attempts"],
        "Timeout" | "Sleep" => &["msec"],
        "Delay" => &["delay_msec"],
        "RunOnce" => &["then_skip"],
        "Precondition" => &["if", "else"],
        "Script" | "ScriptCondition" => &["code"],
        "SetBlackboard" => &["value", "output_key"],
        "UnsetBlackboard" => &["key"],
        "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => &["queue", "value", "if_empty"],
        "BlackboardCheckInt" | "BlackboardCheckDouble" | "BlackboardCheckString" | "BlackboardCheckBool" => {
            &["value_A", "value_B", "return_on_mismatch"]
        }
        _ => return None,
    })
}

/// The kind of a library node with no equivalent, where the number of its children suggests the wrong one.
pub fn kind(name: &str) -> Option<Kind> {
    (name == "WasEntryUpdated").then_some(Kind::Condition)
}

/// The built-in equivalent of a library node, which takes `children`. `None` if it has none, or is malformed.
pub fn equivalent(element: &Element, children: &mut Vec<ImportedNode>, skip: Skip) -> Option<ImportedNode> {
    let mut original = LibraryNode { element, name: type_name(element), children };
    original.composite().or_else(|| match original.children.len() {
        0 => original.leaf(),
        1 => original.decorator(skip),
        _ => None,
    })
}

struct LibraryNode<'a> {
    element: &'a Element,
    name: &'a str,
    /// Left in place unless the conversion succeeds.
    children: &'a mut Vec<ImportedNode>,
}

impl LibraryNode<'_> {
    fn port(&self, name: &str) -> Option<ParamValue> {
        Some(port_value(name, self.element.get(name)?))
    }

    /// A port that names a key, with or without braces.
    fn key(&self, name: &str) -> Option<ParamValue> {
        match self.port(name)? {
            ParamValue::Text(key) => (!key.is_empty()).then(|| ParamValue::Key(key.into())),
            key => Some(key),
        }
    }

    fn convert_to(&mut self, built_in: &'static str) -> ImportedNode {
        ImportedNode::parent(built_in, take(self.children))
    }

    fn composite(&mut self) -> Option<ImportedNode> {
        const NO_PAUSE: &str = "The original pauses for a tick after each child; this goes straight on.";
        const NO_MEMORY: &str = "After a failure the original resumes at the child that failed; this starts again.";
        Some(match (self.name, self.children.len()) {
            ("Sequence", _) => self.convert_to("Sequence"),
            ("Fallback", _) => self.convert_to("Selector"),
            ("ReactiveSequence", _) => self.convert_to("ReactiveSequence"),
            ("ReactiveFallback", _) => self.convert_to("Priority"),
            ("SequenceStar" | "SequenceWithMemory", _) => self.convert_to("Sequence").remark(NO_MEMORY),
            ("AsyncSequence", _) => self.convert_to("Sequence").remark(NO_PAUSE),
            ("AsyncFallback", _) => self.convert_to("Selector").remark(NO_PAUSE),
            ("IfThenElse", 2..=3) => self.convert_to("IfThenElse"),
            ("WhileDoElse", 2) => self.convert_to("ReactiveSequence"),
            ("WhileDoElse", 3) if self.children[0].children.is_empty() => self.while_do_else(),
            ("Parallel", _) => self.parallel()?,
            (name, count) if (3..=7).contains(&count) && name == format!("Switch{}", count - 1) => self.switch()?,
            _ => return None,
        })
    }

    fn while_do_else(&mut self) -> ImportedNode {
        let opposite = ImportedNode::parent("Inverter", vec![self.children[0].clone()]);
        let otherwise: Vec<ImportedNode> = [opposite].into_iter().chain(self.children.pop()).collect();
        let branches = [(take(self.children), "While"), (otherwise, "Otherwise")];
        ImportedNode::parent(
            "Priority",
            branches.map(|(nodes, name)| ImportedNode::parent("ReactiveSequence", nodes).named(name)).into(),
        )
        .remark("This was a WhileDoElse. Its condition now stands in both branches, and may be asked twice a tick.")
    }

    fn parallel(&mut self) -> Option<ImportedNode> {
        let count = self.children.len() as i64;
        // -1 is all the children, -2 all but one.
        let threshold = |names: &[&str], usual: i64| match names.iter().find_map(|name| self.port(name)) {
            None => Some(None),
            Some(ParamValue::Text(text)) => {
                let written: i64 = text.trim().parse().ok()?;
                let needed: i64 = if written < 0 { count + written + 1 } else { written };
                (needed > 0).then(|| (needed != usual).then(|| ParamValue::Literal(needed.into())))
            }
            key => Some(key),
        };
        let successes: Option<ParamValue> = threshold(&["success_count", "success_threshold", "threshold"], count)?;
        let failures: Option<ParamValue> = match self.port("threshold") {
            // Early versions fail only when success has become impossible.
            Some(_) => Some(ParamValue::Literal(count.max(1).into())),
            None => threshold(&["failure_count", "failure_threshold"], 1)?,
        };
        let mut node: ImportedNode = self.convert_to("Parallel");
        if [&successes, &failures].iter().any(|given| matches!(given, Some(ParamValue::Key(_)))) {
            node = node.remark("A negative number in a key no longer counts back from the number of children.");
        }
        node.params.extend(successes.map(|given| ("successes".into(), given)));
        node.params.extend(failures.map(|given| ("failures".into(), given)));
        Some(node)
    }

    fn switch(&mut self) -> Option<ImportedNode> {
        let ParamValue::Key(key) = self.port("variable")? else { return None };
        let cases: Vec<ParamValue> =
            (1..self.children.len()).map(|at| self.port(&format!("case_{at}"))).collect::<Option<_>>()?;
        let is_word = |case: &ParamValue| matches!(case, ParamValue::Text(text) if guess_literal(text).is_string());
        let case_type: Type = if cases.iter().any(is_word) { Type::String } else { Type::Any };
        let matches = |case: ParamValue| Some(Expr::binary("==", Expr::Key(key.clone()), operand(case, &case_type)?));
        let mut conditions: Vec<Expr> = cases.into_iter().map(matches).collect::<Option<_>>()?;
        let none = conditions.iter().cloned().map(Expr::negated).reduce(|left, right| Expr::binary("and", left, right));
        conditions.push(Expr::binary("or", Expr::IsSet(key.clone()).negated(), none?));
        let may_change_key = |node: &ImportedNode| {
            let is_bound = |(_, given): &(Name, ParamValue)| matches!(given, ParamValue::Key(bound) if *bound == key);
            matches!(node.type_ref, TypeRef::Subtree { sharing, .. } if sharing != Sharing::Nothing)
                || node.params.iter().any(is_bound)
        };
        let may_fall_through =
            self.children.iter().rev().skip(1).flat_map(ImportedNode::descendants).any(may_change_key);
        let branches = conditions.into_iter().zip(take(self.children));
        let guards: Vec<ImportedNode> =
            branches.map(|(condition, node)| only_while(condition, Skip::Fails, node)).collect();
        let mut node = ImportedNode::parent("Priority", guards).named(format!("Switch on {key}"));
        if may_fall_through {
            node = node.remark(format!("If a case changes {key} and then fails, a later case may now run."));
        }
        Some(node)
    }

    fn decorator(&mut self, skip: Skip) -> Option<ImportedNode> {
        Some(match self.name {
            "Inverter" => self.convert_to("Inverter"),
            "ForceSuccess" => self.convert_to("AlwaysSucceed"),
            "ForceFailure" => self.convert_to("AlwaysFail"),
            "KeepRunningUntilFailure" => self.convert_to("Repeat"),
            "Repeat" => self.looping("Repeat", "num_cycles")?,
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => self.looping("Retry", "num_attempts")?,
            "Timeout" if self.element.get("msec") == Some("0") => {
                self.convert_to("Sequence").remark("This was a Timeout of 0 ms, which sets no limit.")
            }
            "Timeout" => self.timed("Timeout", "msec")?,
            "Delay" => self.timed("Delay", "delay_msec")?,
            "RunOnce" => self.once(skip),
            "Precondition" => self.precondition(skip)?,
            "LoopInt" => self.for_each(Type::Int)?,
            "LoopBool" => self.for_each(Type::Bool)?,
            "LoopDouble" => self.for_each(Type::Float)?,
            "LoopString" => self.for_each(Type::String)?,
            "BlackboardCheckInt" => self.comparison(&Type::Int)?,
            "BlackboardCheckBool" => self.comparison(&Type::Bool)?,
            "BlackboardCheckDouble" => self.comparison(&Type::Float)?,
            "BlackboardCheckString" => self.comparison(&Type::String)?,
            _ => return None,
        })
    }

    fn looping(&mut self, built_in: &'static str, port: &str) -> Option<ImportedNode> {
        let ParamValue::Text(text) = self.port(port)? else {
            let node = ImportedNode::looping(built_in, self.port(port), take(self.children));
            return Some(node.remark("-1 in the key no longer means forever."));
        };
        let rounds: i64 = text.trim().parse().ok().filter(|rounds| *rounds >= -1)?;
        Some(ImportedNode::looping(
            built_in,
            (rounds >= 0).then(|| ParamValue::Literal(rounds.into())),
            take(self.children),
        ))
    }

    /// A node whose time the original gives in milliseconds.
    fn timed(&mut self, built_in: &'static str, port: &str) -> Option<ImportedNode> {
        let ParamValue::Key(key) = self.port(port)? else {
            let milliseconds: f64 = self.port(port)?.as_literal(&Type::Float)?.as_f64().filter(|time| *time >= 0.0)?;
            let seconds: Json = canonical_json(&(milliseconds / 1000.0).into());
            return Some(self.convert_to(built_in).with("seconds", ParamValue::Literal(seconds)));
        };
        let seconds = ParamValue::Key(format!("_{}_in_seconds", key.trim_start_matches('@')).into());
        let divided = Expr::binary("/", Expr::Key(key), Expr::Constant(1000.into()));
        let set = ImportedNode::leaf("Set").with("key", seconds.clone()).with("value", ParamValue::Value(divided));
        Some(ImportedNode::sequence(vec![set, self.convert_to(built_in).with("seconds", seconds)]))
    }

    fn once(&mut self, skip: Skip) -> ImportedNode {
        let cannot_fail = self.children[0].descendants().all(|node| node.is_built_in(&["Set", "Sequence", "Succeed"]));
        let node: ImportedNode = self.convert_to("Once");
        if !skips_by_type(self.element) || cannot_fail && skip == Skip::Succeeds {
            return node;
        }
        node.remark("After its first run the original is skipped; this repeats the first result.")
    }

    fn precondition(&mut self, skip: Skip) -> Option<ImportedNode> {
        let code: &str = self.element.get("if")?;
        let instead: Skip = match self.element.get("else").unwrap_or("FAILURE") {
            "FAILURE" => Skip::Fails,
            "SUCCESS" => Skip::Succeeds,
            "SKIPPED" => skip,
            "RUNNING" => {
                let wait =
                    ImportedNode::leaf("WaitUntil").with("condition", ParamValue::Condition(read_condition(code)?));
                return Some(ImportedNode::sequence(vec![wait, self.children.pop()?]));
            }
            _ => return None,
        };
        Some(unless(code, false, instead, self.children.pop()?))
    }

    fn for_each(&mut self, item: Type) -> Option<ImportedNode> {
        let (queue, value): (ParamValue, ParamValue) = (self.port("queue")?, self.key("value")?);
        let list: ParamValue = match queue {
            ParamValue::Text(text) => ParamValue::Literal(parse_literal(&text, &Type::list_of(item))?),
            key => key,
        };
        let ends_well = self.element.get("if_empty").is_none_or(|result| result == "SUCCESS");
        let node: ImportedNode = ends_well.then(|| self.convert_to("ForEach"))?.with("list", list).with("item", value);
        Some(node.remark("The original takes each item out of its queue; this leaves the list as it is."))
    }

    fn comparison(&mut self, compared: &Type) -> Option<ImportedNode> {
        let (left, right): (Expr, Expr) =
            (operand(self.port("value_A")?, compared)?, operand(self.port("value_B")?, compared)?);
        let instead: Skip = match self.element.get("return_on_mismatch").unwrap_or("FAILURE") {
            "FAILURE" | "" => Skip::Fails,
            "SUCCESS" => Skip::Succeeds,
            _ => return None,
        };
        let equal = Expr::binary("==", left, right);
        // An unset key is a mismatch, where for us it would be a failure.
        let keys = equal.keys().filter(|_| instead == Skip::Succeeds).map(|key| Expr::IsSet(key.clone()));
        let condition: Expr = keys.fold(equal.clone(), |rest, is_set| Expr::binary("and", is_set, rest));
        Some(only_while(condition, instead, self.children.pop()?))
    }

    fn leaf(&mut self) -> Option<ImportedNode> {
        Some(match self.name {
            "AlwaysSuccess" => ImportedNode::leaf("Succeed"),
            "AlwaysFailure" => ImportedNode::leaf("Fail"),
            "Sleep" => self.timed("Wait", "msec")?,
            "Script" => ImportedNode::sequence(statements(self.element.get("code")?)),
            "ScriptCondition" => test(self.element.get("code")?, true),
            "SetBlackboard" => {
                ImportedNode::leaf("Set").with("key", self.key("output_key")?).with("value", self.port("value")?)
            }
            "UnsetBlackboard" => ImportedNode::leaf("Clear").with("key", self.key("key")?),
            _ => return None,
        })
    }
}

fn operand(given: ParamValue, wanted: &Type) -> Option<Expr> {
    match given {
        ParamValue::Key(key) => Some(Expr::Key(key)),
        literal => literal.as_literal(wanted).map(Expr::Constant),
    }
}
