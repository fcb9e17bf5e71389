//! The tasks that check and set blackboard variables.

use std::collections::BTreeMap;

use treewright_model::expr::check_expression;
use treewright_model::{Diagnostic, KeyDecl, Kind, Name, ParamSpec, Type};

use super::blackboard::{Access, Blackboard};
use super::blackboard_plan::PlannedVariable;
use super::decorators::not_before;
use super::engine_tasks::choose;
use super::game_types::{GameNode, GameTypes, optional};
use super::nodes::{check, incomplete, set, value, wrap};
use super::operators::{COMPARISONS, OPERATIONS};
use super::values::{Argument, Literal};
use super::variant::Resource;
use crate::ir::{ImportedNode, ParamValue};

pub const CLASSES: [&str; 3] = ["BTCheckVar", "BTSetVar", "BTCheckTrigger"];

pub fn convert(
    task: &Resource,
    types: &mut GameTypes,
    blackboard: &mut Blackboard,
) -> Result<ImportedNode, Diagnostic> {
    let (variable, argument) = (task.text("variable")?, Argument::in_property(task, "value")?);
    let is_check = task.class == "BTCheckVar";
    let operator: &str =
        if is_check { task.choice("check_type", &COMPARISONS)? } else { task.choice("operation", &OPERATIONS)? };
    let mut statement = Statement { variable, operator, types, blackboard, keys: BTreeMap::new() };
    let loss: Option<String> = if let Some(Argument::Value(literal)) = &argument { literal.loss.clone() } else { None };
    let mut node: ImportedNode = match argument {
        _ if variable.is_empty() => incomplete(&task.class, "variable", Vec::new()),
        _ if task.class == "BTCheckTrigger" => statement.trigger(),
        None => incomplete(&task.class, &format!("value for '{variable}'"), Vec::new()),
        Some(argument) if is_check => statement.comparison(argument),
        Some(argument) => statement.assignment(argument),
    };
    node.remarks.extend(loss.filter(|_| node.remarks.is_empty()));
    Ok(node)
}

/// One side of an operator.
struct Operand {
    text: String,
    /// The type that it is sure to have in LimboAI, or `any`.
    sure_type: Type,
    /// It is a variable of the plan that may hold null.
    is_nullable: bool,
}

/// `variable operator argument`
struct Statement<'a> {
    variable: &'a str,
    operator: &'static str,
    types: &'a mut GameTypes,
    blackboard: &'a mut Blackboard,
    /// The keys that it mentions.
    keys: BTreeMap<Name, KeyDecl>,
}

fn flag_of(argument: &Argument) -> Option<bool> {
    if let Argument::Value(literal) = argument { literal.json.as_ref()?.as_bool() } else { None }
}

impl Statement<'_> {
    fn read(&mut self, name: &str, expected: &Type) -> Operand {
        let key: Name = self.blackboard.access(name, Access::Read, expected);
        let variable = self.blackboard.known(name);
        self.keys.insert(key.clone(), KeyDecl::new(variable.value_type()));
        let is_nullable =
            variable.planned.as_ref().is_some_and(|planned| planned.source.is_none()) && variable.may_be_unset();
        Operand { text: key.into(), sure_type: variable.sure_type(), is_nullable }
    }

    /// `None` for null.
    fn operand(&mut self, argument: &Argument) -> Option<Operand> {
        let literal: &Literal = match argument {
            Argument::Variable(name, expected) => return Some(self.read(name, expected)),
            Argument::Value(literal) => literal.json.as_ref().map(|_| literal)?,
        };
        if let Some(text) = literal.expression() {
            return Some(Operand { text, sure_type: literal.value_type.clone(), is_nullable: false });
        }
        // An expression cannot spell a colour or a record, but a key's default can.
        let constant: String = self.blackboard.add(&format!("{}_value", self.variable));
        let value = Literal { loss: None, ..literal.clone() };
        self.blackboard.plan(&constant, PlannedVariable { value, ..PlannedVariable::default() });
        Some(self.read(&constant, &Type::Any))
    }

    fn type_of(&self, expression: &str) -> Option<Type> {
        check_expression(expression, &self.keys).ok()
    }

    /// Ends the cooldowns whose tag is the variable.
    fn reset(&self, cooling_until: f64) -> ImportedNode {
        let node: ImportedNode = ImportedNode::leaf("Reset").with("tag", value(self.variable));
        if cooling_until == 0.0 {
            return node;
        }
        node.remark(format!(
            "In LimboAI this also ends the {cooling_until} s of cooling that the agent starts with. Here it does not."
        ))
    }

    fn trigger(&mut self) -> ImportedNode {
        if let Some(&cooling_until) = self.blackboard.cooldowns.get(self.variable) {
            let steps = vec![cooldown_check(self.variable, cooling_until, true), self.reset(cooling_until)];
            return ImportedNode::sequence(steps).named(format!("Take the trigger {}", self.variable));
        }
        let flag: Operand = self.read(self.variable, &Type::Bool);
        let key: Name = self.blackboard.access(self.variable, Access::Write, &Type::Bool);
        let is_flag = self.type_of(&flag.text) == Some(Type::Bool);
        let condition: String = if is_flag { flag.text } else { format!("{key} == true") };
        ImportedNode::sequence(vec![check(condition), set(&key, false)]).named(format!("Take the trigger {key}"))
    }

    fn comparison(&mut self, argument: Argument) -> ImportedNode {
        let (operator, is_equality) = (self.operator, matches!(self.operator, "==" | "!="));
        if let (Some(&cooling_until), Some(flag), true) =
            (self.blackboard.cooldowns.get(self.variable), flag_of(&argument), is_equality)
        {
            return cooldown_check(self.variable, cooling_until, flag == (operator == "=="));
        }
        let expected: Type = match &argument {
            Argument::Value(literal) if literal.value_type == Type::Int => Type::Float,
            Argument::Value(Literal { value_type, .. }) | Argument::Variable(_, value_type) => value_type.clone(),
        };
        let left: Operand = self.read(self.variable, &expected);
        let Some(right) = self.operand(&argument) else { return self.null_check(&left) };
        let mut condition = format!("{} {operator} {}", left.text, right.text);
        if self.type_of(&condition).is_none() {
            return self.left_to_game("CompareValues", argument);
        }
        // Null equals only null.
        let is_set = |side: &Operand| format!("is_set({})", side.text);
        condition = match (left.is_nullable, right.is_nullable, operator) {
            (true, true, "==" | "!=") => {
                let (left, right) = (is_set(&left), is_set(&right));
                format!("if({left} and {right}, {condition}, {left} {operator} {right})")
            }
            (true, _, "!=") => format!("not {} or {condition}", is_set(&left)),
            (_, true, "!=") => format!("not {} or {condition}", is_set(&right)),
            _ => condition,
        };
        check(condition)
    }

    fn null_check(&mut self, left: &Operand) -> ImportedNode {
        match self.operator {
            "!=" => check(format!("is_set({})", left.text)),
            "==" if self.blackboard.known(self.variable).planned.is_some() => {
                check(format!("not is_set({})", left.text))
            }
            "==" => check(format!("not is_set({})", left.text))
                .remark("It also succeeds before anything has set the variable, when LimboAI fails."),
            _ => incomplete("BTCheckVar", &format!("value to compare '{}' with", self.variable), Vec::new()),
        }
    }

    fn assignment(&mut self, argument: Argument) -> ImportedNode {
        if let Some(&cooling_until) = self.blackboard.cooldowns.get(self.variable)
            && self.operator == "="
        {
            if flag_of(&argument) == Some(false) {
                return self.reset(cooling_until);
            }
            let remark =
                format!("In LimboAI this also holds back the cooldowns of '{}'. Here it does not.", self.variable);
            return self.plain_assignment(&argument).remark(remark);
        } else if self.operator == "=" {
            return self.plain_assignment(&argument);
        }
        let left: Operand = self.read(self.variable, &Type::Any);
        let Some(right) = self.operand(&argument) else {
            return incomplete("BTSetVar", &format!("value for '{}'", self.variable), Vec::new());
        };
        let formula: Option<String> = formula(&left, self.operator, &right);
        let Some((result, formula)) = formula.and_then(|formula| Some((self.type_of(&formula)?, formula))) else {
            return self.left_to_game("Calculate", argument);
        };
        let node: ImportedNode = set(&self.blackboard.access(self.variable, Access::Write, &result), formula);
        if self.operator == "/=" && matches!(result, Type::Vec2 | Type::Vec3) && right.sure_type != Type::Float {
            return node.remark("If it is a Vector2i or a Vector3i, LimboAI drops the fractions. This keeps them.");
        }
        let may_be_whole = |side: &Operand| matches!(side.sure_type, Type::Int | Type::Any);
        let is_doubtful = may_be_whole(&left) && may_be_whole(&right) && !are_whole(&left, &right);
        let remark: &str = "If both are whole numbers, LimboAI drops the fraction. This keeps it.";
        if self.operator == "/=" && is_doubtful { node.remark(remark) } else { node }
    }

    fn plain_assignment(&mut self, argument: &Argument) -> ImportedNode {
        let source: Option<Operand> = self.operand(argument);
        let stored: Type = match (argument, &source) {
            (Argument::Value(literal), Some(_)) => literal.value_type.clone(),
            (_, source) => source.as_ref().and_then(|source| self.type_of(&source.text)).unwrap_or_default(),
        };
        let key: Name = self.blackboard.access(self.variable, Access::Write, &stored);
        if matches!(argument, Argument::Variable(name, _) if self.blackboard.known(name).is_mixed()) {
            self.blackboard.widen(self.variable);
        }
        let clear: ImportedNode = ImportedNode::leaf("Clear").with("key", ParamValue::Key(key.clone()));
        match source {
            None => clear,
            Some(Operand { text, is_nullable: true, .. }) => {
                let name = format!("Copy {text} to {key}");
                let branches = vec![check(format!("is_set({text})")), set(&key, text), clear];
                ImportedNode::parent("IfThenElse", branches).named(name)
            }
            Some(Operand { text, .. }) if self.type_of(&text).is_some() => set(&key, text),
            Some(_) => self.left_to_game("Calculate", argument.clone()),
        }
    }

    fn left_to_game(&mut self, name: &str, argument: Argument) -> ImportedNode {
        let is_check = name == "CompareValues";
        let (kind, choices): (Kind, &[&str]) =
            if is_check { (Kind::Condition, &COMPARISONS) } else { (Kind::Command, &OPERATIONS) };
        let mut node: GameNode = GameNode::new(name, kind, self.types, self.blackboard).described(
            "{left} {operator} {right}",
            "function",
            "Applies one of Godot's operators to two values.",
        );
        node.input("left", optional(Type::Any), Some(Argument::Variable(self.variable.to_owned(), Type::Any)));
        choose(&mut node, "operator", choices, self.operator);
        node.input("right", optional(Type::Any), Some(argument));
        let mut remark =
            format!("Expressions have no '{}' for these values, so the game must work it out.", self.operator);
        if !is_check {
            node.output("result", ParamSpec::default(), self.variable);
            remark += &format!(" A rehearsal does not: it sets '{}' to zero.", self.variable);
        }
        node.node.remark(remark)
    }
}

fn are_whole(left: &Operand, right: &Operand) -> bool {
    left.sure_type == Type::Int && right.sure_type == Type::Int
}

/// The new value of `left operator right`, if an expression can give it.
fn formula(left: &Operand, operator: &str, right: &Operand) -> Option<String> {
    let (a, b) = (&left.text, &right.text);
    let small: Option<u32> = b.parse().ok().filter(|number| right.sure_type == Type::Int && *number < 53);
    let has_fraction = left.sure_type == Type::Float || right.sure_type == Type::Float;
    Some(match (operator, small) {
        ("/=", _) if are_whole(left, right) => format!("round(({a} - {a} % {b}) / {b})"),
        // Godot has these only for whole numbers.
        ("%=" | "<<=" | ">>=", _) if has_fraction => return None,
        ("+=" | "-=" | "*=" | "/=" | "%=", _) => format!("{a} {} {b}", &operator[..1]),
        ("**=", Some(power @ 1..=4)) => vec![a.as_str(); power as usize].join(" * "),
        ("<<=", Some(bits)) => format!("{a} * {}", 1_u64 << bits),
        (">>=", Some(bits)) => format!("floor({a} / {})", 1_u64 << bits),
        _ => return None,
    })
}

/// Asks whether the cooldowns with this tag are cooling. One of no length shares their time, and adds none.
fn cooldown_check(tag: &str, cooling_until: f64, wants_cooling: bool) -> ImportedNode {
    let probe = wrap("Cooldown", ImportedNode::leaf("Succeed")).with("seconds", value(0)).with("tag", value(tag));
    let is_over: ImportedNode = not_before(cooling_until, probe);
    if wants_cooling {
        wrap("Inverter", is_over).named(format!("{tag} is running"))
    } else {
        is_over.named(format!("{tag} is over"))
    }
}
