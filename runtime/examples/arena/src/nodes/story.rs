//! Nodes that tell the story: alerts and objectives.

use serde::{Deserialize, Serialize};
use treewright_runtime::{Action, Color, Entity, Input, Param, Registry, Status};

use crate::game::Arena;
use crate::world::{Alert, Corner, Line, Objective, Vector};

pub fn declare(registry: &mut Registry<Arena>) {
    multi_alert(registry);
    objectives(registry);
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Showing {
    ticket: u64,
    /// The alerts shown so far, and the seconds until the next.
    count: usize,
    seconds_left: f64,
}

fn multi_alert(registry: &mut Registry<Arena>) {
    let node = registry.node("MultiAlert").category("Story").icon("chat-text");
    let mut node = node.keywords(&["dialogue", "radio", "message", "say"]);
    let speaker: Input<Entity> =
        node.input(Param::new("speaker").optional().help("The ship that is marked while they show."));
    let position: Input<Corner> = node.input(Param::new("position").default(Corner::TopLeft));
    let seconds: Input<f64> = node.input(Param::new("seconds").default(3.0).min(0.5).unit("s").help("For each alert."));
    let alerts: Input<Vec<Line>> = node.input(Param::new("alerts"));

    let show = Action::<Arena, _>::with_state(move |cx, showing: &mut Showing| {
        showing.seconds_left -= cx.dt();
        if showing.seconds_left > 0.0 {
            return Ok(Status::Running);
        }
        cx.world.stage.hide_alert(showing.ticket);
        let Some(mut line) = cx.get(alerts)?.into_iter().nth(showing.count) else { return Ok(Status::Success) };
        // The alerts were filled in as the node started, perhaps in another language.
        let wording = cx.lines(alerts)?.into_iter().nth(showing.count);
        line.text = wording.as_ref().map_or(line.text, |wording| cx.world.trees.text_of(wording));
        *showing =
            Showing { ticket: cx.world.stage.new_ticket(), count: showing.count + 1, seconds_left: cx.get(seconds)? };
        let alert =
            Alert { ticket: showing.ticket, corner: cx.get(position)?, speaker: cx.get(speaker).ok(), line, wording };
        cx.world.stage.alerts.push(alert);
        Ok(Status::Running)
    })
    .end(|cx, showing| cx.world.stage.hide_alert(showing.ticket));
    node.caption("Show alerts").help("Shows pop-ups, one after another.").action(show);
}

fn objective() -> Param<String> {
    Param::new("objective").help("The short name that other nodes know it by.")
}

fn objectives(registry: &mut Registry<Arena>) {
    let mut node = registry.node("AddObjective").category("Story").icon("flag").keywords(&["goal", "quest", "task"]);
    let name: Input<String> = node.input(objective());
    let text: Input<String> = node.input(Param::new("text").translate());
    let marker: Input<Vector> = node.input(Param::new("marker").optional().help("Where the arrow points."));
    let color: Input<Color> = node.input(Param::new("color").default(Color([0xff, 0xc8, 0x57, 0xff])));
    let node = node.caption("New objective: {text}");
    node.help("Adds a line to the objectives, in place of any of that name.").command(move |cx| {
        let (name, marker, color) = (cx.get(name)?, cx.get(marker).ok(), cx.get(color)?);
        let wording = cx.lines(text)?.pop().ok_or("it has no text")?;
        let (text, wording) = (cx.world.trees.text_of(&wording), Some(wording));
        cx.world.stage.objectives.retain(|objective| objective.name != name);
        cx.world.stage.objectives.push(Objective { name, text, wording, marker, color, met: None });
        Ok(())
    });

    for (type_name, icon, caption, help, met) in [
        ("CompleteObjective", "check-square", "Complete objective {objective}", "Ticks an objective off.", true),
        ("FailObjective", "x-square", "Fail objective {objective}", "Crosses an objective out.", false),
    ] {
        let mut node = registry.node(type_name).category("Story").icon(icon).keywords(&["goal", "quest", "task"]);
        let name: Input<String> = node.input(objective());
        node.caption(caption).help(help).command(move |cx| {
            let name: String = cx.get(name)?;
            let found = cx.world.stage.objectives.iter_mut().find(|objective| objective.name == name);
            found.ok_or_else(|| format!("there is no objective '{name}'"))?.met = Some(met);
            Ok(())
        });
    }
}
