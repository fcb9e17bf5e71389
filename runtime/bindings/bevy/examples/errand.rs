//! A villager walks down the street, with no window.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use treewright_bevy::prelude::*;

#[derive(Component)]
pub struct Position(pub f64);

/// The action's inputs. There is an entity with this and a `Task` for as long as the action runs.
#[derive(Component, PartialEq)]
pub struct WalkTo {
    to: f64,
    speed: f64,
}

const DT: f64 = 0.5;

pub fn registry() -> Registry<Bevy> {
    let mut registry = Registry::new();
    let mut node = registry.node("WalkTo").category("Movement").caption("Walk to {to}");
    let to: Input<f64> = node.input(Param::new("to").unit("m"));
    let speed: Input<f64> = node.input(Param::new("speed").default(2.0).min(0.1).unit("m/s"));
    node.task(move |cx| Ok(WalkTo { to: cx.get(to)?, speed: cx.get(speed)? }));

    registry.node("IsHome").caption("At home?").condition(|cx| Ok(cx.component::<Position>()?.0 == 0.0));
    registry
}

pub fn walk(mut tasks: Query<(&WalkTo, &mut Task)>, mut positions: Query<&mut Position>) {
    for (walk, mut task) in &mut tasks {
        let Ok(mut position) = positions.get_mut(task.agent()) else {
            task.fail("it has no position");
            continue;
        };
        let stride: f64 = walk.speed.abs() * DT;
        position.0 = walk.to.clamp(position.0 - stride, position.0 + stride);
        if position.0 == walk.to {
            task.succeed();
        }
    }
}

pub const ERRAND: &str = r#"{ "format": 1, "root": { "id": "errand", "type": "Sequence", "children": [
    { "id": "home", "type": "IsHome" },
    { "id": "walk", "type": "WalkTo", "params": { "to": 6 } } ] } }"#;

pub fn spawn_villager(mut commands: Commands, mut trees: ResMut<Trees>) -> Result {
    commands.spawn((Name::new("Villager"), Position(0.0), trees.agent("errand.tree.json", 1)?));
    Ok(())
}

pub fn main() {
    let mut app = App::new();
    app.add_plugins(TreewrightPlugin::new(Update, |_| DT))
        .insert_resource(Trees::new(registry(), Library::from_files([("errand.tree.json", ERRAND)])))
        .add_systems(Startup, spawn_villager)
        .add_systems(Update, walk.after(TickAgents))
        .add_observer(|finished: On<Finished>, mut exit: MessageWriter<AppExit>| {
            println!("The errand ended in {:?}.", finished.status);
            exit.write(AppExit::Success);
        });
    while app.should_exit().is_none() {
        app.update();
    }
    let world = app.world_mut();
    assert!(world.query::<&Position>().single(world).is_ok_and(|position| position.0 == 6.0));
}
