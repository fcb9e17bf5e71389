//! The nodes that come with BehaviorTree.CPP, and what does the same here.

use std::mem::take;

use treewright_model::format::canonical_json;
use treewright_model::{Json, Kind, Name, Type};

use super::conditions::{Skip, only_while, skips_by_type, statements, test, unless};
use super::nodes::{port_value, type_name};
use super::xml::Element;
use crate::draft::{Given, Sharing, Step, What, convert, guess};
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

/// The kind of a library node that has no equal, where its children would mislead.
pub fn kind(name: &str) -> Option<Kind> {
    (name == "WasEntryUpdated").then_some(Kind::Condition)
}

/// Our nodes for a library node, which take its `children`; or `None` if there are none, or it is malformed.
pub fn equivalent(element: &Element, children: &mut Vec<Step>, skip: Skip) -> Option<Step> {
    let mut node: LibraryNode = LibraryNode { element, name: type_name(element), children };
    node.composite().or_else(|| match node.children.len() {
        0 => node.leaf(),
        1 => node.decorator(skip),
        _ => None,
    })
}

struct LibraryNode<'a> {
    element: &'a Element,
    name: &'a str,
    /// Taken only once nothing can go wrong any more.
    children: &'a mut Vec<Step>,
}

impl LibraryNode<'_> {
    fn port(&self, name: &str) -> Option<Given> {
        Some(port_value(name, self.element.get(name)?))
    }

    /// A port that names a key, with or without braces.
    fn key(&self, name: &str) -> Option<Given> {
        match self.port(name)? {
            Given::Text(key) => (!key.is_empty()).then(|| Given::Key(key.into())),
            key => Some(key),
        }
    }

    fn becomes(&mut self, built_in: &'static str) -> Step {
        Step::parent(built_in, take(self.children))
    }

    fn composite(&mut self) -> Option<Step> {
        const NO_PAUSE: &str = "The original pauses for a tick after each child; this goes straight on.";
        const NO_MEMORY: &str = "After a failure the original resumes at the child that failed; this starts again.";
        Some(match (self.name, self.children.len()) {
            ("Sequence", _) => self.becomes("Sequence"),
            ("Fallback", _) => self.becomes("Selector"),
            ("ReactiveSequence", _) => self.becomes("ReactiveSequence"),
            ("ReactiveFallback", _) => self.becomes("Priority"),
            ("SequenceStar" | "SequenceWithMemory", _) => self.becomes("Sequence").remark(NO_MEMORY),
            ("AsyncSequence", _) => self.becomes("Sequence").remark(NO_PAUSE),
            ("AsyncFallback", _) => self.becomes("Selector").remark(NO_PAUSE),
            ("IfThenElse", 2..=3) => self.becomes("IfThenElse"),
            ("WhileDoElse", 2) => self.becomes("ReactiveSequence"),
            ("WhileDoElse", 3) if self.children[0].children.is_empty() => self.while_do_else(),
            ("Parallel", _) => self.parallel()?,
            (name, count) if (3..=7).contains(&count) && name == format!("Switch{}", count - 1) => self.switch()?,
            _ => return None,
        })
    }

    fn while_do_else(&mut self) -> Step {
        let opposite: Step = Step::parent("Inverter", vec![self.children[0].clone()]);
        let otherwise: Vec<Step> = [opposite].into_iter().chain(self.children.pop()).collect();
        let branches = [(take(self.children), "While"), (otherwise, "Otherwise")];
        Step::parent(
            "Priority",
            branches.map(|(steps, name)| Step::parent("ReactiveSequence", steps).named(name)).into(),
        )
        .remark("This was a WhileDoElse. Its condition now stands in both branches, and may be asked twice a tick.")
    }

    fn parallel(&mut self) -> Option<Step> {
        let count: i64 = self.children.len() as i64;
        // -1 is all the children, -2 all but one.
        let threshold = |names: &[&str], usual: i64| match names.iter().find_map(|name| self.port(name)) {
            None => Some(None),
            Some(Given::Text(text)) => {
                let written: i64 = text.trim().parse().ok()?;
                let needed: i64 = if written < 0 { count + written + 1 } else { written };
                (needed > 0).then(|| (needed != usual).then(|| Given::Literal(needed.into())))
            }
            key => Some(key),
        };
        let successes: Option<Given> = threshold(&["success_count", "success_threshold", "threshold"], count)?;
        let failures: Option<Given> = match self.port("threshold") {
            // Early versions fail only when success has become impossible.
            Some(_) => Some(Given::Literal(count.max(1).into())),
            None => threshold(&["failure_count", "failure_threshold"], 1)?,
        };
        let mut step: Step = self.becomes("Parallel");
        if [&successes, &failures].iter().any(|given| matches!(given, Some(Given::Key(_)))) {
            step = step.remark("A negative number in a key no longer counts back from the number of children.");
        }
        step.params.extend(successes.map(|given| ("successes".into(), given)));
        step.params.extend(failures.map(|given| ("failures".into(), given)));
        Some(step)
    }

    fn switch(&mut self) -> Option<Step> {
        let Given::Key(key) = self.port("variable")? else { return None };
        let cases: Vec<Given> =
            (1..self.children.len()).map(|at| self.port(&format!("case_{at}"))).collect::<Option<_>>()?;
        let is_word = |case: &Given| matches!(case, Given::Text(text) if guess(text).is_string());
        let case_type: Type = if cases.iter().any(is_word) { Type::String } else { Type::Any };
        let matches = |case: Given| Some(Expr::binary("==", Expr::Key(key.clone()), operand(case, &case_type)?));
        let mut conditions: Vec<Expr> = cases.into_iter().map(matches).collect::<Option<_>>()?;
        let none = conditions.iter().cloned().map(Expr::negated).reduce(|left, right| Expr::binary("and", left, right));
        conditions.push(Expr::binary("or", Expr::IsSet(key.clone()).negated(), none?));
        let may_change_key = |step: &Step| {
            let is_bound = |(_, given): &(Name, Given)| matches!(given, Given::Key(bound) if *bound == key);
            matches!(step.what, What::Subtree { sharing, .. } if sharing != Sharing::Nothing)
                || step.params.iter().any(is_bound)
        };
        let may_fall_through: bool = self.children.iter().rev().skip(1).flat_map(Step::all).any(may_change_key);
        let branches = conditions.into_iter().zip(take(self.children));
        let guards: Vec<Step> = branches.map(|(condition, step)| only_while(condition, Skip::Fails, step)).collect();
        let mut step: Step = Step::parent("Priority", guards).named(format!("Switch on {key}"));
        step.remarks.extend(
            may_fall_through.then(|| format!("If a case changes {key} and then fails, a later case may now run.")),
        );
        Some(step)
    }

    fn decorator(&mut self, skip: Skip) -> Option<Step> {
        Some(match self.name {
            "Inverter" => self.becomes("Inverter"),
            "ForceSuccess" => self.becomes("AlwaysSucceed"),
            "ForceFailure" => self.becomes("AlwaysFail"),
            "KeepRunningUntilFailure" => self.becomes("Repeat"),
            "Repeat" => self.looping("Repeat", "num_cycles")?,
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => self.looping("Retry", "num_attempts")?,
            "Timeout" if self.element.get("msec") == Some("0") => {
                self.becomes("Sequence").remark("This was a Timeout of 0 ms, which sets no limit.")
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

    fn looping(&mut self, built_in: &'static str, port: &str) -> Option<Step> {
        let Given::Text(text) = self.port(port)? else {
            let step: Step = Step::looping(built_in, self.port(port), take(self.children));
            return Some(step.remark("-1 in the key no longer means forever."));
        };
        let rounds: i64 = text.trim().parse().ok().filter(|rounds| *rounds >= -1)?;
        Some(Step::looping(built_in, (rounds >= 0).then(|| Given::Literal(rounds.into())), take(self.children)))
    }

    /// A node whose time the original gives in milliseconds.
    fn timed(&mut self, built_in: &'static str, port: &str) -> Option<Step> {
        let Given::Key(key) = self.port(port)? else {
            let milliseconds: f64 = self.port(port)?.as_literal(&Type::Float)?.as_f64().filter(|time| *time >= 0.0)?;
            let seconds: Json = canonical_json(&(milliseconds / 1000.0).into());
            return Some(self.becomes(built_in).with("seconds", Given::Literal(seconds)));
        };
        let seconds: Given = Given::Key(format!("_{}_in_seconds", key.trim_start_matches('@')).into());
        let divided: Expr = Expr::binary("/", Expr::Key(key), Expr::Constant(1000.into()));
        let set: Step = Step::leaf("Set").with("key", seconds.clone()).with("value", Given::Value(divided));
        Some(Step::in_turn(vec![set, self.becomes(built_in).with("seconds", seconds)]))
    }

    fn once(&mut self, skip: Skip) -> Step {
        let cannot_fail: bool = self.children[0].all().all(|step| step.is_built_in(&["Set", "Sequence", "Succeed"]));
        let step: Step = self.becomes("Once");
        if !skips_by_type(self.element) || cannot_fail && skip == Skip::Succeeds {
            return step;
        }
        step.remark("After its first run the original is skipped; this repeats the first result.")
    }

    fn precondition(&mut self, skip: Skip) -> Option<Step> {
        let code: &str = self.element.get("if")?;
        let instead: Skip = match self.element.get("else").unwrap_or("FAILURE") {
            "FAILURE" => Skip::Fails,
            "SUCCESS" => Skip::Succeeds,
            "SKIPPED" => skip,
            "RUNNING" => {
                let wait: Step = Step::leaf("WaitUntil").with("condition", Given::Condition(read_condition(code)?));
                return Some(Step::in_turn(vec![wait, self.children.pop()?]));
            }
            _ => return None,
        };
        Some(unless(code, false, instead, self.children.pop()?))
    }

    fn for_each(&mut self, item: Type) -> Option<Step> {
        let (queue, value): (Given, Given) = (self.port("queue")?, self.key("value")?);
        let list: Given = match queue {
            Given::Text(text) => Given::Literal(convert(&text, &Type::list_of(item))?),
            key => key,
        };
        let ends_well: bool = self.element.get("if_empty").is_none_or(|result| result == "SUCCESS");
        let step: Step = ends_well.then(|| self.becomes("ForEach"))?.with("list", list).with("item", value);
        Some(step.remark("The original takes each item out of its queue; this leaves the list as it is."))
    }

    fn comparison(&mut self, compared: &Type) -> Option<Step> {
        let (left, right): (Expr, Expr) =
            (operand(self.port("value_A")?, compared)?, operand(self.port("value_B")?, compared)?);
        let instead: Skip = match self.element.get("return_on_mismatch").unwrap_or("FAILURE") {
            "FAILURE" | "" => Skip::Fails,
            "SUCCESS" => Skip::Succeeds,
            _ => return None,
        };
        let equal: Expr = Expr::binary("==", left, right);
        // An unset key is a mismatch, where for us it would be a failure.
        let keys = equal.keys().filter(|_| instead == Skip::Succeeds).map(|key| Expr::IsSet(key.clone()));
        let condition: Expr = keys.fold(equal.clone(), |rest, is_set| Expr::binary("and", is_set, rest));
        Some(only_while(condition, instead, self.children.pop()?))
    }

    fn leaf(&mut self) -> Option<Step> {
        Some(match self.name {
            "AlwaysSuccess" => Step::leaf("Succeed"),
            "AlwaysFailure" => Step::leaf("Fail"),
            "Sleep" => self.timed("Wait", "msec")?,
            "Script" => Step::in_turn(statements(self.element.get("code")?)),
            "ScriptCondition" => test(self.element.get("code")?, true),
            "SetBlackboard" => {
                Step::leaf("Set").with("key", self.key("output_key")?).with("value", self.port("value")?)
            }
            "UnsetBlackboard" => Step::leaf("Clear").with("key", self.key("key")?),
            _ => return None,
        })
    }
}

fn operand(given: Given, wanted: &Type) -> Option<Expr> {
    match given {
        Given::Key(key) => Some(Expr::Key(key)),
        literal => literal.as_literal(wanted).map(Expr::Constant),
    }
}
