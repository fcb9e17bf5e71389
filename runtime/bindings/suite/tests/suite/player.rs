//! A player on the plain runtime, which shows that the script says all that a game needs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use treewright_model::format::load_folder;
use treewright_model::{Kind, Sources};
use treewright_runtime::outline::Outline;
use treewright_runtime::trace_line::TraceLine;
use treewright_runtime::*;
use treewright_suite::{COMMAND_FAILED, Line, Outcome, Step, Stubs};

struct Player;

impl Game for Player {
    type World<'w> = World;
}

struct World {
    outline: Arc<Outline>,
    stubs: Stubs,
    due: BTreeMap<String, Outcome>,
    lines: Vec<Line>,
}

type Cx<'a, 'b> = Context<'a, 'b, Player>;

fn address(cx: &Cx) -> String {
    cx.world.outline.address(cx.node())
}

fn start(cx: &mut Cx) -> Result<Status, Failure> {
    let node = address(cx);
    let params = cx.world.outline.node_type(cx.node()).params.iter().enumerate().filter(|(_, (_, it))| !it.output);
    let inputs = params.filter_map(|(at, (name, _))| Some((name.to_string(), cx.get_by_position(at)?.into_owned())));
    let inputs = inputs.collect();
    let outcome = cx.world.stubs.start(&node).unwrap();
    cx.world.lines.push(Line::Saw { node, inputs });
    if outcome.is_instant() { end(cx, outcome) } else { Ok(Status::Running) }
}

fn end(cx: &mut Cx, outcome: Outcome) -> Result<Status, Failure> {
    for (name, value) in outcome.outputs {
        let position = cx.world.outline.node_type(cx.node()).params.get_index_of(name.as_str()).unwrap();
        cx.set_by_position(position, Some(value))?;
    }
    Ok(outcome.result)
}

fn action() -> Action<Player> {
    Action::<Player>::new(|cx| {
        let node = address(cx);
        cx.world.due.remove(&node).map_or(Ok(Status::Running), |outcome| end(cx, outcome))
    })
    .prepare(|cx, ()| start(cx))
    .begin(|cx, ()| {
        let node = address(cx);
        cx.world.lines.push(Line::Began(node));
        Ok(())
    })
    .halt(|cx, ()| {
        let node = address(cx);
        cx.world.stubs.halt(&node);
        cx.world.due.remove(&node);
        cx.world.lines.push(Line::Halted(node));
    })
}

fn registry(sources: &Sources) -> Registry<Player> {
    let mut registry = Registry::new();
    for (name, spec) in sources.catalog.nodes.iter().filter(|(_, spec)| !spec.is_built_in()) {
        let node = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => node.condition(|cx| Ok(start(cx)? == Status::Success)),
            Kind::Command => {
                node.command(|cx| (start(cx)? == Status::Success).then_some(()).ok_or(COMMAND_FAILED.into()))
            }
            _ => node.action(action()),
        }
    }
    registry
}

pub fn play(suite: &Path, script: &[Step], is_traced: bool) -> Vec<Line> {
    let (mut project, mut lines, mut steps) = (None, Vec::new(), script.iter().cloned());
    while let Some(step) = steps.next() {
        match step {
            Step::Project { folder } => {
                let sources = load_folder(&suite.join(folder)).sources;
                project = Some((registry(&sources), sources));
            }
            Step::Case { name, tree, seed } => {
                let (registry, sources) = project.as_ref().unwrap();
                let agent = Instance::new(&Program::from_sources(sources, registry, &tree).unwrap(), seed);
                lines.push(Line::Case(name));
                lines.extend(play_case(agent, steps.by_ref().take_while(|step| *step != Step::End), is_traced));
            }
            _ => {}
        }
    }
    lines
}

fn play_case(mut agent: Instance<Player>, steps: impl Iterator<Item = Step>, is_traced: bool) -> Vec<Line> {
    let outline = Arc::clone(agent.program().outline());
    let mut world = World { outline, stubs: Stubs::default(), due: BTreeMap::new(), lines: Vec::new() };
    let group = Group::new();
    agent.join(&group).unwrap();
    for step in steps {
        match step {
            Step::Stub { node, outcomes } => world.stubs.set(node, outcomes),
            Step::Init { key, value } => agent.set(&*key, value).unwrap(),
            Step::Set { key, value } => {
                agent.set(&*key, value).unwrap();
                world.lines.push(Line::Wrote { value: agent.get(&*key), key });
            }
            Step::Share { key, value } => group.set(&key, value).unwrap(),
            Step::Post { event, payload } => agent.post(&event, payload).unwrap(),
            Step::Finish { node, result, outputs } => world.stubs.finish(&node, result, outputs),
            Step::Tick { count, dt } => {
                for _ in 0..count {
                    if agent.status() == Status::Running {
                        tick(&mut agent, &mut world, dt, is_traced);
                    }
                }
            }
            Step::Read { key } => world.lines.push(Line::Key { value: agent.get(&*key), key }),
            other => panic!("{other} is inside a case"),
        }
    }
    let outcome = agent.outcome().map(|outcome| Value::Text(outcome.into()));
    world.lines.push(Line::Result { status: agent.status(), outcome });
    world.lines
}

fn tick(agent: &mut Instance<Player>, world: &mut World, dt: f64, is_traced: bool) {
    world.due.extend(world.stubs.take_due());
    world.lines.push(Line::Tick);
    let mut events = Vec::new();
    if is_traced {
        agent.tick_observed(world, Entity(0), dt, &mut events);
    } else {
        agent.tick(world, Entity(0), dt);
    }
    for (event, payload) in agent.emitted() {
        world.lines.push(Line::Heard { event: event.to_owned(), payload: payload.cloned() });
    }
    for line in events.iter().filter_map(|event| TraceLine::of(&world.outline, event)) {
        world.lines.push(line.json(&world.outline, agent.ticks(), agent.seconds()).parse().unwrap());
    }
}
