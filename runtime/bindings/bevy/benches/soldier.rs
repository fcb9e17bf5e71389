//! The runtime's soldier in a Bevy app: with its actions as tasks, with them as closures, and with no Bevy at all.

#![allow(dead_code, reason = "the runtime's benchmark has other workloads too")]

#[path = "../../../benches/peers/field/body.rs"]
mod body;
#[path = "../../../benches/peers/field/game.rs"]
mod game;
#[path = "../../../benches/peers/measure.rs"]
mod measure;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use measure::{AGENTS, Body as _, DT, FRAMES, RUNS};
use treewright_bevy::prelude::*;
use treewright_bevy::runtime::{self, Action};

const PATH: &str = "soldier.tree.json";
const TREE: &str = include_str!("../../../benches/peers/field/soldier.tree.json");

#[derive(Component)]
struct Soldier {
    number: usize,
    body: body::Body,
}

#[derive(Component, PartialEq)]
struct MoveTo([f64; 2], f64);

#[derive(Component, PartialEq)]
#[require(Progress)]
struct Aim(runtime::Entity, f64);

#[derive(Component, PartialEq)]
#[require(Progress)]
struct Animate(u32, u32);

#[derive(Component, Default)]
struct Progress {
    aimed: f64,
    played: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Tasks,
    Closures,
}

fn until(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}

fn registry(style: Style) -> Registry<Bevy> {
    let mut registry: Registry<Bevy> = Registry::new();

    let mut node = registry.node("MoveTo");
    let (to, speed) = (node.input(Param::new("to")), node.input(Param::new("speed")));
    match style {
        Style::Tasks => node.task(move |cx| Ok(MoveTo(cx.get(to)?, cx.get(speed)?))),
        Style::Closures => node.action(Action::<Bevy>::new(move |cx| {
            let (to, speed) = (cx.get(to)?, cx.get(speed)?);
            Ok(until(cx.component_mut::<Soldier>()?.body.move_to(to, speed)))
        })),
    }

    let mut node = registry.node("Aim");
    let (at, rate) = (node.input(Param::new("at")), node.input(Param::new("rate")));
    match style {
        Style::Tasks => node.task(move |cx| Ok(Aim(cx.get(at)?, cx.get(rate)?))),
        Style::Closures => node.action(Action::<Bevy, f64>::with_state(move |cx, aimed| {
            let (at, rate) = (cx.get(at)?, cx.get(rate)?);
            Ok(until(cx.component_mut::<Soldier>()?.body.aim(at, rate, aimed)))
        })),
    }

    let mut node = registry.node("Animate");
    let (clip, frames) = (node.input(Param::new("clip")), node.input(Param::new("frames")));
    match style {
        Style::Tasks => node.task(move |cx| Ok(Animate(cx.get(clip)?, cx.get(frames)?))),
        Style::Closures => node.action(Action::<Bevy, u32>::with_state(move |cx, played| {
            let (clip, frames) = (cx.get(clip)?, cx.get(frames)?);
            Ok(until(cx.component_mut::<Soldier>()?.body.animate(clip, frames, played)))
        })),
    }

    let mut node = registry.node("Bark");
    let line: Input<u32> = node.input(Param::new("line"));
    node.command(move |cx| {
        let line = cx.get(line)?;
        cx.component_mut::<Soldier>().map(|mut soldier| soldier.body.bark(line))
    });

    let mut node = registry.node("Fire");
    let (at, damage) = (node.input(Param::new("at")), node.input(Param::new("damage")));
    node.command(move |cx| {
        let (at, damage) = (cx.get(at)?, cx.get(damage)?);
        cx.component_mut::<Soldier>().map(|mut soldier| soldier.body.fire(at, damage))
    });
    registry
}

fn move_to(mut tasks: Query<(&MoveTo, &mut Task)>, mut soldiers: Query<&mut Soldier>) -> Result {
    for (&MoveTo(to, speed), mut task) in &mut tasks {
        let is_done: bool = soldiers.get_mut(task.agent())?.body.move_to(to, speed);
        task.finish(until(is_done));
    }
    Ok(())
}

fn aim(mut tasks: Query<(&Aim, &mut Progress, &mut Task)>, mut soldiers: Query<&mut Soldier>) -> Result {
    for (&Aim(at, rate), mut progress, mut task) in &mut tasks {
        let is_done: bool = soldiers.get_mut(task.agent())?.body.aim(at, rate, &mut progress.aimed);
        task.finish(until(is_done));
    }
    Ok(())
}

fn animate(mut tasks: Query<(&Animate, &mut Progress, &mut Task)>, mut soldiers: Query<&mut Soldier>) -> Result {
    for (&Animate(clip, frames), mut progress, mut task) in &mut tasks {
        let is_done: bool = soldiers.get_mut(task.agent())?.body.animate(clip, frames, &mut progress.played);
        task.finish(until(is_done));
    }
    Ok(())
}

fn app(style: Style) -> Result<App> {
    let [here, threat, suspicion, target, health] =
        ["here", "threat", "suspicion", "target", "health"].map(KeyHandle::new);
    let perceive = move |mut soldiers: Query<(&mut Soldier, &mut Agent)>, mut frame: Local<usize>| -> Result {
        for (soldier, mut agent) in &mut soldiers {
            let Soldier { number, body } = soldier.into_inner();
            body.perceive(*frame, *number);
            agent.set(&here, body.here)?;
            agent.set(&threat, body.threat)?;
            agent.set(&suspicion, body.suspicion)?;
            if body.has_news {
                agent.set(&target, body.target)?;
                agent.set(&health, body.health)?;
            }
        }
        *frame += 1;
        Ok(())
    };
    let (mut app, mut trees) = (App::new(), Trees::new(registry(style), Library::from_files([(PATH, TREE)])));
    for number in 0..AGENTS {
        app.world_mut().spawn((Soldier { number, body: body::Body::default() }, trees.agent(PATH, 1)?));
    }
    app.add_plugins(TreewrightPlugin::new(Update, |_| DT))
        .insert_resource(trees)
        .add_systems(Update, (perceive.before(TickAgents), (move_to, aim, animate).after(TickAgents)));
    Ok(app)
}

/// Nanoseconds for one agent in one frame, with each frame's best run, and the bodies at the end.
fn time(style: Style) -> Result<(f64, Vec<body::Body>)> {
    let (mut times, mut bodies) = (vec![f64::INFINITY; FRAMES], Vec::new());
    for _ in 0..RUNS {
        let mut app = app(style)?;
        for best in &mut times {
            *best = best.min(measure::nanoseconds(|| app.update()));
        }
        let world = app.world_mut();
        bodies = world.query::<&Soldier>().iter(world).map(|soldier| soldier.body).collect();
    }
    Ok((times.iter().sum::<f64>() / (AGENTS * FRAMES) as f64, bodies))
}

fn main() -> Result {
    let plain = measure::measure(&game::Fighter::new(game::compile(PATH, TREE)), FRAMES);
    let ((closures, bodies), (tasks, _)) = (time(Style::Closures)?, time(Style::Tasks)?);
    // A tree sees a task's answer a frame later than a closure's, so only the closures do the very same work.
    assert!(bodies == plain.bodies, "the leaves did different work");
    println!("| soldier | ns per agent | times plain Rust |\n| --- | --- | --- |");
    for (name, time) in [("plain Rust", plain.tick), ("Bevy, closures", closures), ("Bevy, tasks", tasks)] {
        println!("| {name} | {time:.0} | {:.1} |", time / plain.tick);
    }
    Ok(())
}
