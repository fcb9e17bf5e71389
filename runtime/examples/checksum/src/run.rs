//! The run: two agents for each tree, with keys, events, a group, saves and reloads.

use std::error::Error;

use treewright_model::format::load_files;
use treewright_model::{Catalog, Scope};
use treewright_runtime::{Entity, Group, Instance, Library, Program, SavedInstance, Status, TraceEvent, Value};

use crate::game::{RandomGame, World, registry};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The functions and random nodes that the samples have no use for.
const FORMULAS: &[u8] = include_bytes!("formulas.tree.json");

/// Gives the checksum. `watch` sees what the traced agents do.
pub fn play(seed: u64, frames: u32, watch: &mut dyn FnMut(&Program<RandomGame>, &TraceEvent)) -> Outcome<u64> {
    let files = treewright_samples::FILES.iter().copied().chain([("formulas.tree.json", FORMULAS)]);
    let (catalog, mut library) = (load_files(files.clone()).sources.catalog, Library::from_files(files));
    let (registry, group, mut world) = (registry(&catalog), Group::new(), World::new(seed));

    let mut agents: Vec<Instance<RandomGame>> = Vec::new();
    for path in library.paths().flat_map(|path| [path, path]) {
        let mut agent = Instance::new(&library.compile(&registry, path)?, world.random.u64(..));
        agent.join(&group)?;
        set_keys(&mut agent, &mut world, Scope::Parameter)?;
        agents.push(agent);
    }

    let mut trace: Vec<TraceEvent> = Vec::new();
    for frame in 0..frames {
        let dt: f64 = 0.02 + world.random.f64() * 0.2;
        if frame == frames / 2 {
            library.set_language(Some("fr"));
        }
        for (entity, agent) in (0..).map(Entity).zip(&mut agents) {
            if frame == frames / 2 {
                agent.reload(&library.compile(&registry, agent.program().path())?, &mut world, entity)?;
            }
            disturb(agent, &mut world, &catalog, &group)?;
            // A tick with no observer runs other code.
            let status: Status = match entity.0 % 2 {
                0 => agent.tick_observed(&mut world, entity, dt, &mut trace),
                _ => agent.tick(&mut world, entity, dt),
            };
            world.note(&[status as u8]);
            for event in trace.drain(..) {
                watch(agent.program(), &event);
                world.note(&serde_json::to_vec(&event)?);
            }
            if status != Status::Running {
                agent.restart(&mut world, entity);
            }
        }
    }
    Ok(world.checksum)
}

/// Gives the keys of one scope, and those that the game writes, new values.
fn set_keys(agent: &mut Instance<RandomGame>, world: &mut World, scope: Scope) -> Outcome<()> {
    let program: Program<RandomGame> = agent.program().clone();
    for (name, declaration) in &program.outline().sources().trees[program.path()].blackboard {
        if (declaration.external || declaration.scope == scope && declaration.default.is_none())
            && let Some(value) = world.value(&declaration.value_type)
        {
            let is_cleared: bool = declaration.external && declaration.default.is_none() && world.random.bool();
            agent.set(name.as_str(), (!is_cleared).then_some(value))?;
        }
    }
    Ok(())
}

/// What a game does to an agent between ticks.
fn disturb(agent: &mut Instance<RandomGame>, world: &mut World, catalog: &Catalog, group: &Group) -> Outcome<()> {
    if world.one_in(40) {
        set_keys(agent, world, Scope::Parameter)?;
    }
    for (name, event) in &catalog.events {
        if world.one_in(1_000) {
            agent.post(name, event.payload.as_ref().map(|_| Value::Entity(Entity(world.random.u64(..8)))))?;
        }
    }
    if world.one_in(500) {
        let save: SavedInstance = agent.save();
        let (text, bytes) = (serde_json::to_vec(&save)?, postcard::to_allocvec(&save)?);
        world.note_json(serde_json::from_slice(&text)?);
        world.note(&bytes);
        let saved: SavedInstance =
            if world.random.bool() { serde_json::from_slice(&text)? } else { postcard::from_bytes(&bytes)? };
        *agent = Instance::restore(agent.program(), &saved)?.0;
        agent.join(group)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn the_checksum_follows_the_seed_alone() {
        let checksum = |seed| play(seed, 200, &mut |_, _| {}).unwrap();
        assert_eq!(checksum(1), checksum(1));
        assert_ne!(checksum(1), checksum(2));
    }

    #[test]
    fn the_run_starts_most_nodes_of_every_tree() {
        let mut started = BTreeMap::new();
        play(1, 4_000, &mut |program, event| {
            if let TraceEvent::Start { node } = event {
                let count = program.outline().nodes().len();
                started.entry(program.path().to_owned()).or_insert((count, BTreeSet::new())).1.insert(*node);
            }
        })
        .unwrap();
        assert_eq!(started.len(), 12);
        for (path, (count, nodes)) in started {
            assert!(nodes.len() * 4 >= count * 3, "{path}: {} of {count}", nodes.len());
        }
    }
}
