//! The tasks that reach into Godot's scene. Each becomes a placeholder for the game to provide.

use treewright_model::{Diagnostic, Kind, ParamSpec, Type};

use super::blackboard::Blackboard;
use super::game_types::{GameNode, GameTypes, defaulting, enum_of, optional};
use super::nodes::incomplete;
use super::operators::{COMPARISONS, OPERATIONS};
use super::values::{Argument, Literal};
use super::variant::{Resource, Variant};
use crate::ir::ImportedNode;

/// Each class, and the properties without which it fails.
pub const CLASSES: [(&str, &[&str]); 8] = [
    ("BTPlayAnimation", &["animation_player"]),
    ("BTAwaitAnimation", &["animation_player", "animation_name"]),
    ("BTPauseAnimation", &["animation_player"]),
    ("BTStopAnimation", &["animation_player"]),
    ("BTCallMethod", &["node", "method"]),
    ("BTEvaluateExpression", &["node", "expression_string"]),
    ("BTCheckAgentProperty", &["property", "value"]),
    ("BTSetAgentProperty", &["property", "value"]),
];

/// The types that this module and `variable_tasks` may declare, which no script's type is to be called.
pub const TYPE_NAMES: [&str; 11] = [
    "PlayAnimation",
    "PlayAnimationAndWait",
    "AwaitAnimation",
    "PauseAnimation",
    "StopAnimation",
    "CallMethod",
    "EvaluateExpression",
    "CheckAgentProperty",
    "SetAgentProperty",
    "CompareValues",
    "Calculate",
];

pub fn convert(
    task: &Resource,
    types: &mut GameTypes,
    blackboard: &mut Blackboard,
) -> Result<ImportedNode, Diagnostic> {
    let waits: bool = task.class == "BTPlayAnimation" && task.seconds("await_completion", 0.0)? > 0.0;
    let name: &str = if waits { "PlayAnimationAndWait" } else { task.class.trim_start_matches("BT") };
    let kind: Kind = match name {
        "PlayAnimationAndWait" | "AwaitAnimation" => Kind::Action,
        "CheckAgentProperty" => Kind::Condition,
        _ => Kind::Command,
    };
    let node = GameNode::new(name, kind, types, blackboard);
    let node: ImportedNode = match name {
        "CallMethod" => call_method(task, node)?,
        "EvaluateExpression" => evaluate_expression(task, node)?,
        "CheckAgentProperty" | "SetAgentProperty" => agent_property(task, node)?,
        _ => animation(name, task, node)?,
    };
    let required = CLASSES.iter().filter(|(class, _)| *class == task.class).flat_map(|(_, required)| *required);
    let mut lacking = required.filter(|name| task.get(name).is_none_or(|value| value.as_text() == Some("")));
    Ok(match lacking.next() {
        Some(name) => incomplete(&task.class, &format!("'{name}'"), vec![node]),
        None => node,
    })
}

fn helped(spec: ParamSpec, help: &str) -> ParamSpec {
    ParamSpec { help: help.to_owned(), ..spec }
}

fn seconds(default: i32, help: &str) -> ParamSpec {
    ParamSpec { unit: "s".to_owned(), ..helped(defaulting(Type::Float, default), help) }
}

/// Gives `node` the task's `property` as its parameter `name`.
fn copy(task: &Resource, property: &str, node: &mut GameNode, name: &str, spec: ParamSpec) -> Result<(), Diagnostic> {
    let argument: Option<Argument> = Argument::in_property(task, property)?;
    if let Some(Argument::Value(literal)) = &argument
        && literal.json.as_ref().is_some_and(|json| spec.value_type.read(json).is_err())
    {
        return Err(task.mismatch(property, &spec.value_type.in_words()));
    }
    node.input(name, spec, argument);
    Ok(())
}

fn animation(name: &str, task: &Resource, node: GameNode) -> Result<ImportedNode, Diagnostic> {
    let (caption, help): (&str, &str) = match name {
        "PlayAnimation" => ("Play {animation}", "Starts an animation, and succeeds at once."),
        "PlayAnimationAndWait" => {
            ("Play {animation} and wait", "Starts an animation, and succeeds when it ends or the time is up.")
        }
        "AwaitAnimation" => {
            ("Wait for {animation} to end", "Succeeds once the animation is not playing, or the time is up.")
        }
        "PauseAnimation" => ("Pause the animation", "Pauses whatever animation is playing."),
        _ => ("Stop animation {animation}", "Stops the animation if it is playing. With no name, it stops any."),
    };
    let mut node: GameNode = node.described(caption, "film-strip", help);
    if name != "PauseAnimation" {
        copy(task, "animation_name", &mut node, "animation", optional(Type::String))?;
    }
    let longest: ParamSpec = seconds(1, "The longest that it waits.");
    match name {
        "PlayAnimationAndWait" => copy(task, "await_completion", &mut node, "max_time", longest)?,
        "AwaitAnimation" => copy(task, "max_time", &mut node, "max_time", longest)?,
        "StopAnimation" => copy(task, "keep_state", &mut node, "keep_state", defaulting(Type::Bool, false))?,
        _ => {}
    }
    if task.class == "BTPlayAnimation" {
        copy(task, "blend", &mut node, "blend", seconds(-1, "The time to blend in. Below 0, the player's own."))?;
        copy(task, "speed", &mut node, "speed", defaulting(Type::Float, 1))?;
        copy(task, "from_end", &mut node, "from_end", defaulting(Type::Bool, false))?;
    }
    let player = helped(defaulting(Type::String, "AnimationPlayer"), "The AnimationPlayer, or its path in the scene.");
    copy(task, "animation_player", &mut node, "player", player)?;
    Ok(node.node)
}

/// What `BTCallMethod` and `BTEvaluateExpression` have in common.
fn target_and_result(task: &Resource, delta_property: &str, mut node: GameNode) -> Result<ImportedNode, Diagnostic> {
    copy(task, "node", &mut node, "node", helped(defaulting(Type::String, "."), "A node, or its path in the scene."))?;
    let delta: ParamSpec = helped(defaulting(Type::Bool, false), "Pass the tick's length first.");
    copy(task, delta_property, &mut node, "include_delta", delta)?;
    node.output("result", ParamSpec::default(), task.text("result_var")?);
    Ok(node.node)
}

fn call_method(task: &Resource, node: GameNode) -> Result<ImportedNode, Diagnostic> {
    let mut node: GameNode =
        node.described("Call {method}", "code", "Calls a method of a node, with the arguments in order.");
    copy(task, "method", &mut node, "method", optional(Type::String))?;
    for (number, argument) in (1..).zip(task.items("args")?) {
        let argument: Argument = Argument::of(argument)?;
        if matches!(argument, Argument::Value(Literal { json: None, .. })) {
            node.node.remarks.push(format!("Its argument {number} is null, and is left out here."));
        }
        node.input(&format!("argument_{number}"), optional(Type::Any), Some(argument));
    }
    target_and_result(task, "args_include_delta", node)
}

fn evaluate_expression(task: &Resource, node: GameNode) -> Result<ImportedNode, Diagnostic> {
    let help: &str = "Works out one of Godot's expressions on a node. The expression calls 'input_x' just 'x'.";
    let mut node: GameNode = node.described("Evaluate {expression}", "code", help);
    copy(task, "expression_string", &mut node, "expression", ParamSpec { multiline: true, ..optional(Type::String) })?;
    let values: &[Variant] = task.items("input_values")?;
    for (at, name) in task.texts("input_names")?.into_iter().enumerate() {
        node.input(&format!("input_{name}"), optional(Type::Any), values.get(at).map(Argument::of).transpose()?);
    }
    target_and_result(task, "input_include_delta", node)
}

/// Gives `node` one of `choices` as its parameter `name`.
pub fn choose(node: &mut GameNode, name: &str, choices: &[&str], chosen: &str) {
    let chosen = Argument::Value(Literal::of(&Variant::Text(chosen.to_owned())));
    node.input(name, defaulting(enum_of(choices.iter().copied()), choices[0]), Some(chosen));
}

fn agent_property(task: &Resource, node: GameNode) -> Result<ImportedNode, Diagnostic> {
    let is_check = task.class == "BTCheckAgentProperty";
    let mut node: GameNode = match is_check {
        true => node.described("Agent's {property} {comparison} {value}", "user", "Compares a property of the agent."),
        false => {
            node.described("Set agent's {property} {operation} {value}", "user", "Changes a property of the agent.")
        }
    };
    copy(task, "property", &mut node, "property", optional(Type::String))?;
    if is_check {
        choose(&mut node, "comparison", &COMPARISONS, task.choice("check_type", &COMPARISONS)?);
    } else {
        choose(&mut node, "operation", &OPERATIONS, task.choice("operation", &OPERATIONS)?);
    }
    copy(task, "value", &mut node, "value", optional(Type::Any))?;
    Ok(node.node)
}
