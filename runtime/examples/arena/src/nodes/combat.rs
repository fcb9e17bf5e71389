//! Nodes that fight.

use treewright_runtime::{Action, Entity, Input, Param, Registry, Status};

use super::own_ship::{own_ship, stop};
use crate::game::Arena;
use crate::world::{GUN_RANGE, Ship, Vector};

pub fn declare(registry: &mut Registry<Arena>) {
    for declare in [attack, shoot, evade] {
        declare(registry);
    }
}

fn attack(registry: &mut Registry<Arena>) {
    let mut node = registry.node("Attack").category("Combat").icon("crosshair").keywords(&["shoot", "fire", "chase"]);
    let target: Input<Entity> = node.input(Param::new("target"));
    let range: Input<f64> = node.input(Param::new("range").default(160.0).min(0.0).unit("m").help("How near to get."));
    let fight = Action::<Arena>::new(move |cx| {
        let Some(target) = cx.world.space.ship(cx.get(target)?).cloned() else { return Ok(Status::Success) };
        let (range, error): (f64, f64) = (cx.get(range)?, (cx.random() - 0.5) * 0.16);
        let ship: &mut Ship = own_ship(cx)?;
        ship.engage(&target, range);
        let aim: Vector = ship.lead(&target);
        if ship.position.distance(target.position) < GUN_RANGE * 0.8 && Vector::angled(ship.heading).dot(aim) > 0.9 {
            cx.world.space.fire(cx.agent, aim.turned(error));
        }
        Ok(Status::Running)
    });
    node.caption("Attack {target}").help("Closes in and fires until the target is gone.").action(fight.end(stop));
}

fn shoot(registry: &mut Registry<Arena>) {
    let mut node = registry.node("Shoot").category("Combat").icon("target").keywords(&["fire", "gun", "turret"]);
    let target: Input<Entity> = node.input(Param::new("target"));
    let shots: Input<u32> = node.input(Param::new("shots").default(3).min(1.0));
    let burst = Action::<Arena, _>::with_state(move |cx, fired: &mut u32| {
        let Some(target) = cx.world.space.ship(cx.get(target)?).cloned() else { return Ok(Status::Success) };
        let aim: Vector = own_ship(cx)?.lead(&target);
        *fired += u32::from(cx.world.space.fire(cx.agent, aim));
        Ok(if *fired < cx.get(shots)? { Status::Running } else { Status::Success })
    });
    node.caption("Shoot {shots} times at {target}").help("Fires a burst from a turret, without moving.").action(burst);
}

fn evade(registry: &mut Registry<Arena>) {
    let mut node = registry.node("Evade").category("Combat").icon("wind").keywords(&["flee", "dodge"]);
    let seconds: Input<f64> = node.input(Param::new("seconds").default(2.0).min(0.0).unit("s"));
    let weave = Action::<Arena, _>::with_state(move |cx, elapsed: &mut f64| {
        *elapsed += cx.dt();
        if *elapsed >= cx.get(seconds)? {
            return Ok(Status::Success);
        }
        let ship: Ship = own_ship(cx)?.clone();
        let away: Vector =
            cx.world.space.nearest_enemy(&ship).map_or(ship.velocity, |enemy| ship.position - enemy.position);
        own_ship(cx)?.helm = away.unit().turned((*elapsed * 5.0).sin()) * ship.class.spec().speed;
        Ok(Status::Running)
    });
    node.caption("Evade for {seconds} s").help("Breaks away from the nearest enemy, weaving.").action(weave.end(stop));
}
