//! The events that a tree's nodes listen for and send.

use treewright_model::check::Arg;
use treewright_model::{BuiltIn, Node};
use treewright_runtime::NodeIndex;
use treewright_runtime::outline::Outline;

/// The event that `node` listens for, if it does.
pub fn listened_event(outline: &Outline, node: NodeIndex) -> Option<&str> {
    outline.built_in(node)?.event_heard(outline.source(node))
}

/// The events that the tree's nodes and transitions listen for, with repeats.
pub fn listened_events(outline: &Outline) -> impl Iterator<Item = &str> {
    outline.nodes().flat_map(move |node| {
        let resolved = outline.resolved(node);
        let lists = resolved.args.iter().chain(&resolved.settings).flat_map(|arg| match arg {
            Arg::Transitions(transitions) => &transitions[..],
            _ => &[],
        });
        lists.filter_map(|transition| transition.event.as_deref()).chain(listened_event(outline, node))
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    Game,
    Itself,
    Group,
}

/// What `node`, whose type is `built_in`, sends and to whom, if it is an `Emit`.
pub fn sent_event(built_in: Option<BuiltIn>, node: &Node) -> Option<(&str, Recipient)> {
    let event = node.param("event").filter(|_| built_in == Some(BuiltIn::Emit))?.as_str()?;
    let recipient = match node.param("to").and_then(|to| to.as_str()) {
        Some("self") => Recipient::Itself,
        Some("group") => Recipient::Group,
        _ => Recipient::Game,
    };
    Some((event, recipient))
}
