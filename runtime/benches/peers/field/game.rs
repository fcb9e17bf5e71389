//! The field's nodes, and its trees run through the public API.

use treewright_runtime::{
    Action, Entity, Game, Input, Instance, KeyHandle, Library, Output, Param, Program, Registry, Status,
};

use super::body::Body;
use crate::measure::{Contender, DT};

pub struct Field;

impl Game for Field {
    type World<'w> = Body;
}

fn until(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}

fn registry() -> Registry<Field> {
    let mut registry: Registry<Field> = Registry::new();

    let mut node = registry.node("MoveTo");
    let (to, speed): (Input<[f64; 2]>, Input<f64>) = (node.input(Param::new("to")), node.input(Param::new("speed")));
    node.action(Action::<Field>::new(move |cx| Ok(until(cx.world.move_to(cx.get(to)?, cx.get(speed)?)))));

    let mut node = registry.node("Aim");
    let (at, rate): (Input<Entity>, Input<f64>) = (node.input(Param::new("at")), node.input(Param::new("rate")));
    node.action(Action::<Field, f64>::with_state(move |cx, progress| {
        Ok(until(cx.world.aim(cx.get(at)?, cx.get(rate)?, progress)))
    }));

    let mut node = registry.node("Animate");
    let (clip, frames): (Input<u32>, Input<u32>) = (node.input(Param::new("clip")), node.input(Param::new("frames")));
    node.action(Action::<Field, u32>::with_state(move |cx, played| {
        Ok(until(cx.world.animate(cx.get(clip)?, cx.get(frames)?, played)))
    }));

    let mut node = registry.node("Bark");
    let line: Input<u32> = node.input(Param::new("line"));
    node.command(move |cx| cx.get(line).map(|line| cx.world.bark(line)));

    let mut node = registry.node("Fire");
    let (at, damage): (Input<Entity>, Input<u32>) = (node.input(Param::new("at")), node.input(Param::new("damage")));
    node.command(move |cx| {
        cx.world.fire(cx.get(at)?, cx.get(damage)?);
        Ok(())
    });

    add_ship_nodes(&mut registry);
    registry
}

/// Those that the sample wingman uses.
fn add_ship_nodes(registry: &mut Registry<Field>) {
    let mut node = registry.node("HullBelow");
    let share: Input<f64> = node.input(Param::new("share"));
    node.condition(move |cx| Ok(cx.world.hull_below(cx.get(share)?)));

    registry.node("Repair").action(Action::<Field>::new(|cx| {
        cx.world.keep_busy(Entity(0));
        Ok(until(!cx.world.hull_below(1.0)))
    }));

    let mut node = registry.node("Attack");
    let target: Input<Entity> = node.input(Param::new("target"));
    node.action(Action::<Field, f64>::with_state(move |cx, progress| {
        Ok(until(cx.world.aim(cx.get(target)?, 0.0625, progress)))
    }));

    let mut node = registry.node("FindShip");
    node.input(Param::<String>::new("class"));
    let ship: Output<Entity> = node.output(Param::new("ship"));
    node.command(move |cx| {
        let leader: Entity = cx.world.find_leader();
        cx.set(ship, leader)
    });

    let mut node = registry.node("Follow");
    let leader: Input<Entity> = node.input(Param::new("leader"));
    node.action(Action::<Field>::new(move |cx| {
        cx.world.keep_busy(cx.get(leader)?);
        Ok(Status::Running)
    }));
}

pub fn compile(name: &str, text: &str) -> Program<Field> {
    Library::from_files([(name, text)]).compile(&registry(), name).expect("the workload is a valid tree")
}

/// A tree that is told three keys on every frame, and two more when they change.
pub struct Fighter {
    pub program: Program<Field>,
    /// `here`, `threat`, `suspicion`, `target` and `health`.
    keys: [KeyHandle; 5],
}

impl Fighter {
    pub fn new(program: Program<Field>) -> Self {
        Self { program, keys: ["here", "threat", "suspicion", "target", "health"].map(KeyHandle::new) }
    }
}

impl Contender for Fighter {
    type Agent = Instance<Field>;
    type Body = Body;

    fn spawn(&self) -> Self::Agent {
        Instance::new(&self.program, 1)
    }

    #[inline]
    fn tick(&self, agent: &mut Self::Agent, body: &mut Body) {
        let [here, threat, suspicion, target, health] = &self.keys;
        agent.set(here, body.here).unwrap();
        agent.set(threat, body.threat).unwrap();
        agent.set(suspicion, body.suspicion).unwrap();
        if body.has_news {
            agent.set(target, body.target).unwrap();
            agent.set(health, body.health).unwrap();
        }
        agent.tick(body, Entity(0), DT);
    }
}

/// A tree that is told its target when that changes.
pub struct Escort(pub Program<Field>, pub KeyHandle);

impl Contender for Escort {
    type Agent = Instance<Field>;
    type Body = Body;

    fn spawn(&self) -> Self::Agent {
        Instance::new(&self.0, 1)
    }

    #[inline]
    fn tick(&self, agent: &mut Self::Agent, body: &mut Body) {
        if body.has_news {
            agent.set(&self.1, body.target).unwrap();
        }
        agent.tick(body, Entity(0), DT);
    }
}
