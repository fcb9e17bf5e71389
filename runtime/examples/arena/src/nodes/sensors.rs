//! Nodes that look at the world.

use treewright_runtime::{Action, Entity, Input, Output, Param, Registry, Status};

use super::own_ship::own_ship;
use crate::game::Arena;
use crate::world::{Class, Vector};

pub fn declare(registry: &mut Registry<Arena>) {
    let mut node =
        registry.node("FindShip").category("Sensors").icon("magnifying-glass").keywords(&["search", "closest"]);
    let class: Input<Class> = node.input(Param::new("class"));
    let ship: Output<Entity> = node.output(Param::new("ship"));
    node.caption("Find the nearest {class}").help("Fails if no ship of the class is left.").command(move |cx| {
        let (class, here): (Class, Vector) = (cx.get(class)?, own_ship(cx)?.position);
        let found: Option<Entity> = cx.world.space.nearest(here, |other| other.class == class).map(|other| other.id);
        cx.set(ship, found.ok_or("there is none left")?)
    });

    let mut node = registry.node("HullBelow").category("Sensors").icon("heartbeat").keywords(&["health", "hurt"]);
    let share: Input<f64> = node.input(Param::new("share").default(0.5).min(0.0).max(1.0));
    let node = node.caption("Hull below {share}?").help("Whether the ship is badly damaged.");
    node.condition(move |cx| Ok(own_ship(cx)?.health() < cx.get(share)?));

    let mut node =
        registry.node("WaitForShips").category("Sensors").icon("map-pin").keywords(&["arrive", "area", "zone"]);
    let class: Input<Class> = node.input(Param::new("class"));
    let at: Input<Vector> = node.input(Param::new("at"));
    let within: Input<f64> = node.input(Param::new("within").default(200.0).min(10.0).unit("m"));
    let node = node.caption("Wait for every {class} to reach {at}");
    node.help("Runs until all the ships of a class are near a point.").action(Action::<Arena>::new(move |cx| {
        let (at, within): (Vector, f64) = (cx.get(at)?, cx.get(within)?);
        Ok(until(cx.world.space.all(cx.get(class)?).all(|ship| ship.position.distance(at) <= within)))
    }));

    let mut node = registry.node("WaitUntilGone").category("Sensors").icon("skull").keywords(&["dead", "cleared"]);
    let class: Input<Class> = node.input(Param::new("class"));
    let node = node.caption("Wait until no {class} is left");
    let node = node.help("Runs until every ship of a class is destroyed or has jumped out.");
    node.action(Action::<Arena>::new(move |cx| Ok(until(cx.world.space.all(cx.get(class)?).next().is_none()))));
}

fn until(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}
