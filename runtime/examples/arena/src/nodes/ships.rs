//! Nodes that make ships and move them.

use serde::{Deserialize, Serialize};
use treewright_runtime::{Action, Entity, Failure, Input, Instance, Output, Param, Registry, Status, ValueType};

use super::own_ship::{own_ship, stop};
use crate::game::{Agent, Arena, Cx};
use crate::world::{Class, Ship, Vector, map, vector};

const MAX_SHIPS: usize = 200;
const SECONDS_TO_REPAIR: f64 = 8.0;

pub fn declare(registry: &mut Registry<Arena>) {
    for declare in [spawn_ship, warp_to, jump_out, fly_to, move_to, follow, repair] {
        declare(registry);
    }
}

fn throttle() -> Param<f64> {
    Param::new("throttle").default(1.0).min(0.1).max(1.0).help("A share of the top speed.")
}

fn spawn_ship(registry: &mut Registry<Arena>) {
    let mut node = registry.node("SpawnShip").category("Ships").icon("rocket-launch").keywords(&["create", "add"]);
    let class: Input<Class> = node.input(Param::new("class"));
    let name: Input<String> = node.input(Param::new("name").optional());
    let at: Input<Vector> = node.input(Param::new("at"));
    let tree: Input<String> =
        node.input(Param::of("tree", ValueType::tree()).optional().help("What the ship does. With none, it drifts."));
    let route: Input<Vec<Vector>> = node.input(Param::new("route").optional().help("Given to the tree's 'route' key."));
    let ship: Output<Entity> = node.output(Param::new("ship"));
    node.caption("Spawn {class} at {at}").help("Warps a new ship in, and starts its tree.").command(move |cx| {
        if cx.world.space.ships.len() >= MAX_SHIPS {
            return Err(format!("the map holds at most {MAX_SHIPS} ships").into());
        }
        let program = cx.get(tree).ok().map(|path| cx.world.trees.program(&path)).transpose()?;
        let (class, name, at) = (cx.get(class)?, cx.get(name).unwrap_or_default(), cx.get(at)?);
        let spawned: &Ship = cx.world.space.spawn(class, &name, at);
        let (id, name): (Entity, String) = (spawned.id, spawned.name.clone());
        if let Some(program) = program {
            let mut agent = Agent::new(id, name, Instance::new(&program, (cx.random() * 1e15) as u64));
            let given = cx.get(route).map_or(Ok(()), |route| agent.instance.set("route", route));
            cx.world.new_agents.push(agent);
            given?;
        }
        cx.set(ship, id)
    });
}

fn warp_to(registry: &mut Registry<Arena>) {
    let mut node = registry.node("WarpTo").category("Ships").icon("shooting-star").keywords(&["teleport", "place"]);
    let to: Input<Vector> = node.input(Param::new("to"));
    node.caption("Warp to {to}").help("Puts the ship at a point at once.").takes_over().command(move |cx| {
        let to: Vector = cx.get(to)?;
        cx.world.space.warp(cx.agent, to);
        Ok(())
    });
}

fn jump_out(registry: &mut Registry<Arena>) {
    let node = registry.node("JumpOut").category("Ships").icon("sign-out").keywords(&["despawn", "leave", "exit"]);
    node.caption("Jump out").help("Leaves the map for good.").takes_over().command(|cx| {
        cx.world.space.jump_out(cx.agent);
        Ok(())
    });
}

fn fly_to(registry: &mut Registry<Arena>) {
    let mut node = registry.node("FlyTo").category("Ships").icon("navigation-arrow").keywords(&["move", "go"]);
    let to: Input<Vector> = node.input(Param::new("to"));
    let throttle: Input<f64> = node.input(throttle());
    let fly = Action::<Arena>::new(move |cx| {
        let (to, throttle): (Vector, f64) = (cx.get(to)?, cx.get(throttle)?);
        Ok(approach(own_ship(cx)?, to, throttle, 12.0))
    });
    node.caption("Fly to {to}").help("Steers straight to a point and stops there.").action(fly.end(stop));
}

fn approach(ship: &mut Ship, to: Vector, throttle: f64, within: f64) -> Status {
    if ship.position.distance(to) <= within {
        return Status::Success;
    }
    ship.steer_to(to, throttle);
    Status::Running
}

/// The points that a `MoveTo` has yet to fly through.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Course(Vec<Vector>);

impl Course {
    fn plan(cx: &mut Cx<'_, '_>, to: Vector) -> Result<Self, Failure> {
        let path: Option<Vec<Vector>> = map::find_path(own_ship(cx)?.position, to);
        path.map(Self).ok_or_else(|| format!("there is no way to ({}, {})", to.x, to.y).into())
    }
}

fn move_to(registry: &mut Registry<Arena>) {
    let mut node =
        registry.node("MoveTo").category("Ships").icon("path").keywords(&["fly", "go", "navigate", "pathfind"]);
    let to: Input<Vector> = node.input(Param::new("to"));
    let within: Input<f64> =
        node.input(Param::new("within").default(40.0).min(10.0).unit("m").help("How near is near enough."));
    let throttle: Input<f64> = node.input(throttle());
    let path: Output<Vec<Vector>> = node.output(Param::new("path").help("The points still ahead."));

    let follow_path = Action::<Arena, _>::with_state(move |cx, course: &mut Course| {
        let (to, within, throttle): (Vector, f64, f64) = (cx.get(to)?, cx.get(within)?, cx.get(throttle)?);
        if course.0.last() != Some(&to) {
            *course = Course::plan(cx, to)?;
            cx.set(path, course.0.clone())?;
        }
        let ship: &mut Ship = own_ship(cx)?;
        let is_last_leg = course.0.len() == 1;
        let near_enough: f64 = if is_last_leg { within } else { ship.class.spec().radius + 20.0 };
        if approach(ship, course.0[0], throttle, near_enough) == Status::Success {
            course.0.remove(0);
            cx.set(path, course.0.clone())?;
        }
        Ok(if course.0.is_empty() { Status::Success } else { Status::Running })
    })
    // Planning comes first, so that a ship with nowhere to go carries on with what it was doing.
    .prepare(move |cx, course| {
        let (to, within): (Vector, f64) = (cx.get(to)?, cx.get(within)?);
        if own_ship(cx)?.position.distance(to) <= within {
            return Ok(Status::Success);
        }
        *course = Course::plan(cx, to)?;
        Ok(Status::Running)
    })
    .begin(move |cx, course| cx.set(path, course.0.clone()))
    .end(move |cx, course| {
        cx.clear(path);
        stop(cx, course);
    });
    let help = "Finds a way round the asteroids and follows it. Fails if there is none.";
    node.caption("Move to {to}").help(help).action(follow_path);
}

fn follow(registry: &mut Registry<Arena>) {
    let mut node =
        registry.node("Follow").category("Ships").icon("users-three").keywords(&["fly", "formation", "escort"]);
    let leader: Input<Entity> = node.input(Param::new("leader"));
    let offset: Input<Vector> =
        node.input(Param::new("offset").default(vector(-60.0, 50.0)).help("Ahead of the leader, and to its right."));
    let keep_station = Action::<Arena>::new(move |cx| {
        let leader: &Ship = cx.world.space.ship(cx.get(leader)?).ok_or("the leader is gone")?;
        let station: Vector = leader.position + leader.velocity * 0.5 + cx.get(offset)?.turned(leader.heading);
        own_ship(cx)?.steer_to(station, 1.0);
        Ok(Status::Running)
    });
    let help = "Keeps station beside a leader. Fails when the leader is gone.";
    node.caption("Follow {leader}").help(help).stub(Status::Running, 0.0).action(keep_station.end(stop));
}

fn repair(registry: &mut Registry<Arena>) {
    let node = registry.node("Repair").category("Ships").icon("wrench").keywords(&["heal", "fix"]);
    node.caption("Repair").help("Mends the hull until it is whole.").action(Action::<Arena>::new(|cx| {
        let share: f64 = cx.dt() / SECONDS_TO_REPAIR;
        let ship: &mut Ship = own_ship(cx)?;
        let whole: f64 = ship.class.spec().hull;
        ship.hull = whole.min(ship.hull + whole * share);
        Ok(if ship.hull < whole { Status::Running } else { Status::Success })
    }));
}
