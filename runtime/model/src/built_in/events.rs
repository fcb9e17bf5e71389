//! `OnEvent`, `WaitForEvent` and `Emit`.

use super::definition::{Definition, Param, Surroundings};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Role, Type};

pub const ON_EVENT: Definition = Definition {
    category: "Events",
    icon: "lightning",
    help: "Succeeds throughout the tick in which an event arrives, and fails at other times. Put it under a Priority \
           to interrupt.",
    caption: "On {event}",
    keywords: &["signal", "message", "trigger", "when", "react"],
    params: || {
        vec![
            Param::new("event", Type::String, "The name of the event.").role(Role::Event),
            Param::new("payload", Type::Any, "The key that receives what the event carries.").optional().output(),
            filter(),
        ]
    },
    listens: true,
    implied_type: payload_type,
    ..Definition::new(Kind::Condition, |branch| May { succeed: branch.may_hear(), ..May::FAIL })
};

pub const WAIT_FOR_EVENT: Definition = Definition {
    category: "Events",
    icon: "bell",
    help: "Keeps running until an event arrives, then succeeds. One event never satisfies two waits in a row.",
    caption: "Wait for {event}",
    keywords: &["signal", "message", "trigger", "listen", "until"],
    params: || {
        vec![
            Param::new("event", Type::String, "The name of the event.").role(Role::Event),
            Param::new("payload", Type::Any, "The key that receives what the event carries.").optional().output(),
            Param::new(
                "latched",
                Type::Bool,
                "Also succeed at once if the event has happened at any time since the tree started.",
            )
            .default(false),
            Param::new(
                "queued",
                Type::Bool,
                "Take the oldest such event that no wait has taken, even one that came while the tree was busy.",
            )
            .role(Role::Literal)
            .default(false),
            filter(),
        ]
    },
    listens: true,
    implied_type: payload_type,
    ..Definition::new(Kind::Action, wait_for_event)
};

pub const EMIT: Definition = Definition {
    category: "Events",
    icon: "broadcast",
    help: "Sends an event to the game, to its own tree or to its group, and succeeds.",
    caption: "Emit {event}",
    keywords: &["signal", "send", "notify", "raise", "tell the game"],
    params: || {
        vec![
            Param::new("event", Type::String, "The name of the event.").role(Role::Event),
            Param::new("payload", Type::Any, "A value to send with the event.").optional(),
            Param::choice(
                "to",
                &["game", "self", "group"],
                "Who gets it: the game, this agent's own tree, or the other members of its group.",
            )
            .default("game"),
        ]
    },
    implied_type: payload_type,
    reword: reword_emit,
    ..Definition::new(Kind::Command, |_| May::SUCCEED)
};

fn payload_type(at: Surroundings<'_>, param: &str) -> Option<Type> {
    let event: &str = at.node.param("event").filter(|_| param == "payload")?.as_str()?;
    Some(at.catalog.events.get(event)?.payload.as_ref()?.value_type.clone())
}

fn wait_for_event(branch: &mut dyn Branch) -> May {
    let is_on = |option: &str| branch.node().param(option).is_some_and(|given| given != false);
    let may_have_come: bool = is_on("queued") || (is_on("latched") && !branch.resumes());
    May { succeed: may_have_come || branch.may_hear(), ..May::RUN }
}

fn filter() -> Param {
    let help = "Take only an event for which this is true. It sees what the event carries in the payload's key.";
    Param::new("where", Type::Bool, help).role(Role::Expression).optional()
}

fn reword_emit(node: &Node) -> Option<String> {
    match node.param("to")?.as_str()? {
        "self" => Some("Emit {event} to itself".to_owned()),
        "group" => Some("Emit {event} to the group".to_owned()),
        _ => None,
    }
}
