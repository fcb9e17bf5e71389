//! One play of the mission: the world, and the trees that drive it.

use std::collections::BTreeMap;

use treewright_runtime::{Entity, Group, Instance, Program, RestoreReport, Status, Value};

use crate::game::{Agent, Arena, Trees, World};
use crate::world::{Class, Controls, PLAYER, Space, SpaceEvent, Stage};

pub const MISSION_TREE: &str = "convoy-escort.tree.json";

pub struct Mission {
    pub space: Space,
    pub stage: Stage,
    /// The mission's own tree first, then the ships'.
    pub agents: Vec<Agent>,
    /// The keys that the mission and all ships share.
    pub group: Group,
    /// Errors that have not been shown yet.
    pub faults: Vec<String>,
}

impl Mission {
    pub fn start(trees: &mut Trees, seed: u64) -> Result<Self, String> {
        let mut script = Agent::new(PLAYER, "Mission".to_owned(), Instance::new(&trees.program(MISSION_TREE)?, seed));
        let group = Group::new();
        script.instance.join(&group).map_err(|error| error.to_string())?;
        Ok(Self { space: Space::default(), stage: Stage::default(), agents: vec![script], group, faults: Vec::new() })
    }

    /// The instance of the mission's own tree.
    pub fn script(&self) -> &Instance<Arena> {
        &self.agents[0].instance
    }

    /// `Success` for a win and `Failure` for a loss.
    pub fn status(&self) -> Status {
        self.script().status()
    }

    /// Advances the game by [`STEP`](crate::world::STEP). `tick` must tick the instance that it is given by that much.
    pub fn step(
        &mut self,
        trees: &mut Trees,
        controls: &Controls,
        mut tick: impl FnMut(&mut Instance<Arena>, &mut World<'_>, Entity),
    ) {
        if !self.stage.controls_locked {
            controls.apply(&mut self.space);
        }
        let mut new_agents: Vec<Agent> = Vec::new();
        let mut world =
            World { space: &mut self.space, stage: &mut self.stage, controls, trees, new_agents: &mut new_agents };
        for agent in &mut self.agents {
            agent.sense(world.space);
            tick(&mut agent.instance, &mut world, agent.id);
        }
        world.space.step();
        world.stage.step(world.space);

        let is_gone = |agent: &Agent, space: &Space| agent.id != PLAYER && space.ship(agent.id).is_none();
        for agent in &mut self.agents {
            if is_gone(agent, world.space) {
                agent.instance.halt(&mut world, agent.id);
            }
        }
        self.agents.retain(|agent| !is_gone(agent, &self.space));
        for mut agent in new_agents {
            if let Err(error) = agent.instance.join(&self.group) {
                self.faults.push(format!("{} cannot share the mission's keys: {error}", agent.name));
            }
            self.agents.push(agent);
        }
        for event in std::mem::take(&mut self.space.events) {
            self.post(event);
        }
    }

    fn post(&mut self, happened: SpaceEvent) {
        let (listener, event, payload): (Entity, &str, Option<Entity>) = match happened {
            SpaceEvent::Hit { ship, by } => (ship, "hit", Some(by)),
            SpaceEvent::Destroyed { ship: PLAYER, .. } => (PLAYER, "player_destroyed", None),
            SpaceEvent::Destroyed { ship, class: Class::Freighter } => (PLAYER, "freighter_lost", Some(ship)),
            SpaceEvent::JumpedOut { ship, class: Class::Freighter } => (PLAYER, "freighter_safe", Some(ship)),
            SpaceEvent::Destroyed { .. } | SpaceEvent::JumpedOut { .. } => return,
        };
        if let Some(agent) = self.agents.iter_mut().find(|agent| agent.id == listener) {
            self.faults
                .extend(agent.instance.post(event, payload.map(Value::Entity)).err().map(|error| error.to_string()));
        }
    }

    /// Hot reload: moves every agent to the trees with `files` replaced. If any fails to compile, nothing changes.
    pub fn reload(&mut self, trees: &mut Trees, files: &BTreeMap<String, String>) -> Result<String, String> {
        let mut patched: Trees = trees.patched(files);
        files
            .keys()
            .filter(|path| path.ends_with(".tree.json"))
            .try_for_each(|path| patched.program(path).map(drop))?;
        let programs = self.agents.iter().map(|agent| patched.program(agent.instance.program().path()));
        let programs: Vec<Program<Arena>> = programs.collect::<Result<_, _>>()?;
        *trees = patched;
        self.stage.reword(|line| trees.text_of(line));

        let (controls, mut new_agents): (Controls, Vec<Agent>) = Default::default();
        let mut world = World {
            space: &mut self.space,
            stage: &mut self.stage,
            controls: &controls,
            trees,
            new_agents: &mut new_agents,
        };
        let mut remarks = String::new();
        for (agent, program) in self.agents.iter_mut().zip(&programs) {
            remarks += &match agent.instance.reload(program, &mut world, agent.id) {
                Ok(report) => remark(&agent.name, &report),
                Err(error) => format!(" {} keeps its old tree: {error}.", agent.name),
            };
        }
        Ok(format!("Reloaded {}.{remarks}", files.keys().map(String::as_str).collect::<Vec<&str>>().join(", ")))
    }
}

/// What the agent lost, as a sentence with a leading space; empty if it lost nothing.
pub fn remark(agent: &str, report: &RestoreReport) -> String {
    if report.is_exact() { String::new() } else { format!(" {agent}: {report}.") }
}
