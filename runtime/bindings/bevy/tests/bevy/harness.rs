//! An app whose nodes and observers write to a log.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use serde_json::{Value as Json, json};
use treewright_bevy::prelude::*;
use treewright_bevy::runtime::{Reason, TraceEvent};
use treewright_bevy::{Trace, entity_of};

pub const PATH: &str = "t.tree.json";

#[derive(Resource, Default)]
pub struct Log(pub Vec<String>);

#[derive(Component, PartialEq)]
pub struct Work(pub String);

pub struct Test {
    pub app: App,
    pub agent: Entity,
}

fn registry() -> Registry<Bevy> {
    let mut registry: Registry<Bevy> = Registry::new();
    let mut node = registry.node("Work");
    let job: Input<String> = node.input(Param::new("job"));
    node.output(Param::<i64>::new("made"));
    node.task(move |cx| Ok(Work(cx.get(job)?)));

    let mut node = registry.node("Note");
    let text: Input<String> = node.input(Param::new("text"));
    node.command(move |cx| cx.get(text).map(|text| cx.world.resource_mut::<Log>().0.push(text)));

    registry.node("Vanish").command(|cx| entity_of(cx.agent).map(|agent| _ = cx.world.despawn(agent)));
    registry.node("Meddle").command(|cx| Ok(cx.component_mut::<Agent>()?.set("alarm", true)?));
    registry.node("Panic").command(|_| panic!("a node's own fault"));
    registry.node("Become").command(|cx| {
        let other = cx.world.resource_mut::<Trees>().agent("other.tree.json", 1).unwrap();
        cx.world.entity_mut(entity_of(cx.agent)?).insert(other);
        Ok(())
    });
    registry
}

pub fn work(job: &str) -> Json {
    json!({ "id": job, "type": "Work", "params": { "job": job, "made": { "$key": "made" } } })
}

pub fn node(kind: &str, children: &[Json]) -> Json {
    json!({ "id": kind, "type": kind, "children": children })
}

pub fn emit(event: &str) -> Json {
    json!({ "type": "Emit", "params": { "event": event } })
}

pub fn tree(root: Json) -> String {
    let keys = json!({
        "alarm": { "type": "bool", "default": false, "external": true },
        "job": { "type": "string", "default": "dig", "external": true },
        "made": { "type": "int" },
        "turns": { "type": "string", "default": "", "scope": "group" },
    });
    json!({ "format": 1, "blackboard": keys, "root": root }).to_string()
}

impl Test {
    pub fn new(root: Json) -> Self {
        let library = Library::from_files([(PATH, tree(root)), ("other.tree.json", tree(work("other")))]);
        let mut trees = Trees::new(registry(), library);
        let mut app = App::new();
        let agent = app.world_mut().spawn((trees.agent(PATH, 1).unwrap(), Trace::default())).id();
        app.add_plugins(TreewrightPlugin::new(Update, |_| 0.5)).insert_resource(trees).init_resource::<Log>();
        app.add_observer(|on: On<Add<Work>>, works: Query<&Work>, mut log: ResMut<Log>| {
            log.0.push(format!("begin {}", works.get(on.entity).unwrap().0));
        });
        app.add_observer(|on: On<Halted>, works: Query<&Work>, mut log: ResMut<Log>| {
            log.0.push(format!("halt {}", works.get(on.entity).unwrap().0));
        });
        app.add_observer(|on: On<Emitted>, mut log: ResMut<Log>| log.0.push(format!("emit {}", on.name)));
        app.add_observer(|on: On<Finished>, mut log: ResMut<Log>| {
            log.0.push(format!("{:?} {:?}", on.status, on.outcome))
        });
        Self { app, agent }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn trees(&mut self) -> Mut<'_, Trees> {
        self.world().resource_mut()
    }

    pub fn agent(&mut self) -> Mut<'_, Agent> {
        self.app.world_mut().get_mut(self.agent).unwrap()
    }

    /// What has been logged since the last call.
    pub fn log(&mut self) -> String {
        std::mem::take(&mut self.world().resource_mut::<Log>().0).join(", ")
    }

    pub fn frame(&mut self) -> String {
        self.app.update();
        self.log()
    }

    pub fn jobs(&mut self) -> Vec<String> {
        let world = self.world();
        let mut jobs: Vec<String> = world.query::<&Work>().iter(world).map(|work| work.0.clone()).collect();
        jobs.sort();
        jobs
    }

    pub fn task_entity(&mut self, job: &str) -> Entity {
        let world = self.world();
        world.query::<(Entity, &Work)>().iter(world).find(|(_, work)| work.0 == job).unwrap().0
    }

    pub fn task(&mut self, job: &str) -> Mut<'_, Task> {
        let task = self.task_entity(job);
        self.world().get_mut(task).unwrap()
    }

    /// Why the game's nodes failed in the last tick.
    pub fn reasons(&self) -> String {
        let events = self.app.world().get::<Trace>(self.agent).unwrap().0.iter();
        let reasons = events.filter_map(|event| match event {
            TraceEvent::Failure { reason: Some(Reason::Other(reason)), .. } => Some(&**reason),
            _ => None,
        });
        reasons.collect::<Vec<_>>().join(", ")
    }
}
