//! Plays the suite for bindings through the plugin: `suite_player FOLDER TRANSCRIPT [--untraced]`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use treewright_bevy::prelude::*;
use treewright_bevy::runtime::trace_line::TraceLine;
use treewright_bevy::runtime::{Context, Failure, Value};
use treewright_bevy::{Trace, runtime};
use treewright_model::Kind;
use treewright_model::format::load_folder;
use treewright_suite::{COMMAND_FAILED, Line, Outcome, Step, Stubs, read_script};

#[derive(Resource, Default)]
struct Player {
    stubs: Stubs,
    transcript: Vec<Line>,
    dt: f64,
}

/// The component of every stubbed action.
#[derive(Component, PartialEq)]
struct Stubbed {
    node: String,
}

/// The script names types that no Rust code knows, so they are declared as the catalog describes them.
fn load_project(folder: &Path) -> Result<Trees> {
    let (mut registry, catalog) = (Registry::<Bevy>::new(), load_folder(folder).sources.catalog);
    for (name, spec) in catalog.nodes.iter().filter(|(_, spec)| !spec.is_built_in()) {
        let node = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => node.condition(|cx| Ok(start(cx)? == Status::Success)),
            Kind::Command => {
                node.command(|cx| if start(cx)? == Status::Success { Ok(()) } else { Err(COMMAND_FAILED.into()) });
            }
            _ => node.prepared_task(start, |cx| Ok(Stubbed { node: cx.outline().address(cx.node()) })),
        }
    }
    for (name, event) in &catalog.events {
        let declare = if event.keep_latest { Registry::latest_event } else { Registry::event };
        declare(&mut registry, name, "", None);
    }
    Ok(Trees::new(registry, Library::from_folder(folder)?))
}

fn start(cx: &mut Context<'_, '_, Bevy>) -> Result<Status, Failure> {
    let (node, params) = (cx.outline().address(cx.node()), cx.outline().node_type(cx.node()).params.clone());
    let inputs = params.iter().enumerate().filter(|(_, (_, param))| !param.output);
    let inputs = inputs.filter_map(|(at, (name, _))| Some((name.to_string(), cx.get_by_position(at)?.into_owned())));
    let inputs = inputs.collect();
    let mut player = cx.world.resource_mut::<Player>();
    let outcome: Outcome = player.stubs.start(&node).ok_or("it has no stub")?;
    player.transcript.push(Line::Saw { node, inputs });
    if !outcome.is_instant() {
        return Ok(Status::Running);
    }
    for (name, value) in outcome.outputs {
        cx.set_by_position(params.get_index_of(name.as_str()).ok_or("it has no such output")?, Some(value))?;
    }
    Ok(outcome.result)
}

fn answer_due_tasks(mut player: ResMut<Player>, mut tasks: Query<(&Stubbed, &mut Task)>) {
    let mut due: BTreeMap<String, Outcome> = player.stubs.take_due();
    for (stubbed, mut task) in &mut tasks {
        let Some(outcome) = due.remove(&stubbed.node) else { continue };
        for (name, value) in outcome.outputs {
            task.set(&name, value);
        }
        task.finish(outcome.result);
    }
    player.transcript.push(Line::Tick);
}

fn note_begin(added: On<Add<Stubbed>>, tasks: Query<&Stubbed>, mut player: ResMut<Player>) -> Result {
    player.transcript.push(Line::Began(tasks.get(added.entity)?.node.clone()));
    Ok(())
}

fn note_halt(halted: On<Halted>, tasks: Query<&Stubbed>, mut player: ResMut<Player>) -> Result {
    let node = &tasks.get(halted.entity)?.node;
    player.stubs.halt(node);
    player.transcript.push(Line::Halted(node.clone()));
    Ok(())
}

fn note_event(event: On<Emitted>, mut player: ResMut<Player>) {
    player.transcript.push(Line::Heard { event: event.name.clone(), payload: event.payload.clone() });
}

fn copy_trace(agents: Query<(&Agent, &Trace)>, mut player: ResMut<Player>) -> Result {
    for (agent, trace) in agents {
        let (instance, outline) = (agent.instance()?, agent.instance()?.program().outline());
        for line in trace.0.iter().filter_map(|event| TraceLine::of(outline, event)) {
            player.transcript.push(line.json(outline, instance.ticks(), instance.seconds()).parse()?);
        }
    }
    Ok(())
}

/// Carries out a step that lies within a case.
fn play(app: &mut App, entity: Entity, step: Step) -> Result {
    let mut agent = app.world_mut().get_mut::<Agent>(entity).ok_or("the agent is gone")?;
    let mut line: Option<Line> = None;
    match step {
        Step::Init { key, value } => agent.set(&*key, value)?,
        Step::Set { key, value } => {
            agent.set(&*key, value)?;
            line = Some(Line::Wrote { value: agent.get(&*key)?, key });
        }
        Step::Share { key, value } => agent.instance()?.group().ok_or("it has no group")?.set(&key, value)?,
        Step::Post { event, payload } => agent.post(&event, payload)?,
        Step::Read { key } => line = Some(Line::Key { value: agent.get(&*key)?, key }),
        Step::End => {
            let outcome = agent.instance()?.outcome().map(|outcome| Value::Text(outcome.into()));
            line = Some(Line::Result { status: agent.instance()?.status(), outcome });
        }
        Step::Stub { node, outcomes } => player(app).stubs.set(node, outcomes),
        Step::Finish { node, result, outputs } => player(app).stubs.finish(&node, result, outputs),
        Step::Tick { count, dt } => {
            player(app).dt = dt;
            for _ in 0..count {
                let instance = app.world().get::<Agent>(entity).and_then(|agent| agent.instance().ok());
                if instance.map(runtime::Instance::status) == Some(Status::Running) {
                    app.update();
                }
            }
        }
        other => return Err(format!("'{other}' is inside a case").into()),
    }
    player(app).transcript.extend(line);
    Ok(())
}

fn player(app: &mut App) -> Mut<'_, Player> {
    app.world_mut().resource_mut()
}

fn main() -> Result {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, transcript, flags @ ..] = &arguments[..] else { return Err("give a suite and a transcript".into()) };
    let mut app = App::new();
    app.add_plugins(TreewrightPlugin::new(Update, |world| world.resource::<Player>().dt))
        .init_resource::<Player>()
        .add_systems(Update, (answer_due_tasks.before(TickAgents), copy_trace.after(TickAgents)))
        .add_observer(note_begin)
        .add_observer(note_halt)
        .add_observer(note_event);

    let mut entity = Entity::PLACEHOLDER;
    for step in read_script(&fs::read_to_string(Path::new(folder).join("script.txt"))?)? {
        match step {
            Step::Project { folder: project } => {
                _ = app.insert_resource(load_project(&Path::new(folder).join(project))?)
            }
            Step::Type { .. } | Step::Event { .. } | Step::Load => {}
            Step::Case { name, tree, seed } => {
                let mut agent = app.world_mut().resource_mut::<Trees>().agent(&tree, seed)?;
                agent.instance_mut()?.join(&Group::new())?;
                entity = app.world_mut().spawn(agent).id();
                if flags != ["--untraced"] {
                    app.world_mut().entity_mut(entity).insert(Trace::default());
                }
                player(&mut app).stubs = Stubs::default();
                player(&mut app).transcript.push(Line::Case(name));
            }
            Step::End => {
                play(&mut app, entity, Step::End)?;
                app.world_mut().despawn(entity);
            }
            step => play(&mut app, entity, step)?,
        }
    }
    let mut text = String::new();
    player(&mut app).transcript.iter().try_for_each(|line| writeln!(text, "{line}"))?;
    Ok(fs::write(transcript, text)?)
}
