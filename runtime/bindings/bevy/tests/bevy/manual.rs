//! The code of `docs/bevy.md`.

use std::path::Path;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use treewright_bevy::prelude::*;

use crate::errand::{self, ERRAND, Position, registry, spawn_villager, walk};

fn load_trees(folder: &Path) -> Result<Trees> {
    let registry = registry();
    std::fs::write(folder.join("village.nodes.json"), registry.catalog_json())?;
    Ok(Trees::new(registry, Library::from_folder(folder)?))
}

#[derive(Component, PartialEq)]
#[require(Knocks)]
struct Knock {
    times: u32,
}

#[derive(Component, Default)]
struct Knocks(u32);

fn declare_knock(registry: &mut Registry<Bevy>) {
    let mut node = registry.node("Knock").caption("Knock {times} times");
    let times: Input<u32> = node.input(Param::new("times").default(3));
    node.output(Param::<bool>::new("opened"));
    node.task(move |cx| Ok(Knock { times: cx.get(times)? }));
}

fn knock(mut tasks: Query<(&Knock, &mut Knocks, &mut Task)>) {
    for (knock, mut knocks, mut task) in &mut tasks {
        knocks.0 += 1;
        if knocks.0 >= knock.times {
            task.set("opened", knocks.0 > 2);
            task.succeed();
        }
    }
}

fn sense(mut villagers: Query<(&Position, &mut Agent), Changed<Position>>) -> Result {
    for (position, mut agent) in &mut villagers {
        agent.set("position", position.0)?;
    }
    Ok(())
}

fn go_indoors(event: On<Emitted>, mut commands: Commands) {
    if event.name == "errand_done" {
        commands.entity(event.entity).despawn();
    }
}

fn save(agent: &Agent) -> Result<String> {
    Ok(serde_json::to_string(&agent.instance()?.save())?)
}

fn load(text: &str, trees: &mut Trees) -> Result<Agent> {
    let (agent, report) = trees.restore(&serde_json::from_str(text)?)?;
    if !report.is_exact() {
        println!("The tree has changed since the save: {report}");
    }
    Ok(agent)
}

fn reload(folder: &Path, trees: &mut Trees) -> Result {
    let files = Library::from_folder(folder)?;
    for error in trees.reload(|library| *library = files) {
        eprintln!("{error}");
    }
    Ok(())
}

#[test]
fn the_page_has_only_code_that_is_tested() {
    let tested = [include_str!("../../examples/errand.rs"), include_str!("manual.rs")].concat().replace("pub ", "");
    let page = include_str!("../../../../../docs/bevy.md").replace('\r', "");
    let blocks: Vec<&str> = page.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(blocks.len() > 4);
    for block in blocks {
        assert!(tested.replace('\r', "").contains(block), "{block}");
    }
}

#[test]
fn the_first_program_ends_well() {
    errand::main();
}

fn village(trees: Trees) -> App {
    let mut app = App::new();
    app.add_plugins(TreewrightPlugin::new(Update, |_| 0.5)).insert_resource(trees);
    app.add_systems(Startup, spawn_villager).add_systems(Update, (walk, knock).after(TickAgents));
    app
}

#[test]
fn a_villager_is_loaded_from_a_folder_saved_and_reloaded() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("village");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("errand.tree.json"), ERRAND).unwrap();
    let mut app = village(load_trees(&folder).unwrap());
    assert!(std::fs::read_to_string(folder.join("village.nodes.json")).unwrap().contains("Walk to {to}"));
    app.update();

    let world = app.world_mut();
    let (villager, agent) = world.query::<(Entity, &Agent)>().single(world).unwrap();
    let restored = load(&save(agent).unwrap(), &mut world.resource_mut()).unwrap();
    world.entity_mut(villager).insert(restored);
    std::fs::write(folder.join("errand.tree.json"), ERRAND.replace('6', "9")).unwrap();
    reload(&folder, &mut world.resource_mut()).unwrap();
    (0..12).for_each(|_| app.update());
    assert_eq!(app.world().get::<Position>(villager).unwrap().0, 9.0);
}

#[test]
fn a_villager_knocks_and_goes_indoors() {
    let tree = r#"{ "format": 1,
        "blackboard": { "position": { "type": "float", "external": true }, "opened": { "type": "bool" } },
        "root": { "type": "Sequence", "children": [
            { "type": "WalkTo", "params": { "to": 2 } },
            { "type": "Knock", "params": { "opened": { "$key": "opened" } } },
            { "type": "WaitUntil", "params": { "condition": "opened and position == 2" } },
            { "type": "Emit", "params": { "event": "errand_done" } } ] } }"#;
    let mut registry = registry();
    declare_knock(&mut registry);
    let mut app = village(Trees::new(registry, Library::from_files([("errand.tree.json", tree)])));
    app.add_systems(Update, sense.before(TickAgents)).add_observer(go_indoors);
    let villagers = (0..6).map(|_| {
        app.update();
        let world = app.world_mut();
        world.query::<&Agent>().iter(world).count()
    });
    assert_eq!(villagers.collect::<Vec<_>>(), [1, 1, 1, 1, 1, 0]);
}
