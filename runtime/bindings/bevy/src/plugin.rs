//! The systems that reload and tick the agents.

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use treewright_runtime::{Instance, Status, TraceEvent};

use crate::agent::{Agent, Trace, take_turn};
use crate::game::{Bevy, handle_of};
#[cfg(feature = "link")]
use crate::link::{LiveLink, not_paused, sync_link};
use crate::task::{halt_orphans, mirror_disabled};
use crate::trees::Trees;

/// Ticks every [`Agent`] once in each run of a schedule, while the [`Trees`] resource is there.
pub struct TreewrightPlugin {
    schedule: InternedScheduleLabel,
    dt: fn(&World) -> f64,
}

/// The set in which agents tick. Set keys before it, and answer tasks after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TickAgents;

impl TreewrightPlugin {
    /// `dt` gives the seconds since the schedule last ran: `|world| world.resource::<Time>().delta_secs_f64()`.
    pub fn new(schedule: impl ScheduleLabel, dt: fn(&World) -> f64) -> Self {
        Self { schedule: schedule.intern(), dt }
    }
}

impl Plugin for TreewrightPlugin {
    fn build(&self, app: &mut App) {
        let dt = self.dt;
        let tick = move |world: &mut World| {
            let dt: f64 = dt(world);
            tick_agents(world, dt);
        };
        #[cfg(not(feature = "link"))]
        let systems = (mirror_disabled, halt_orphans, reload_agents, tick);
        #[cfg(feature = "link")]
        let systems = (
            mirror_disabled,
            halt_orphans,
            sync_link.run_if(resource_exists::<LiveLink>),
            reload_agents,
            tick.run_if(not_paused),
        );
        app.add_systems(self.schedule, systems.chain().in_set(TickAgents).run_if(resource_exists::<Trees>));
    }
}

/// Moves the agents over to the trees that have been compiled again.
fn reload_agents(world: &mut World) {
    let revision: u64 = world.resource::<Trees>().revision();
    if revision == 0 {
        return;
    }
    for (entity, _) in agents_in_order(world, |agent| agent.revision != revision) {
        let Some(mut agent) = world.get_mut::<Agent>(entity) else { continue };
        let last: u64 = std::mem::replace(&mut agent.revision, revision);
        take_turn(world, entity, |instance, world| {
            let Some(program) = world.resource::<Trees>().newer_program(instance.program().path(), last) else {
                return;
            };
            match instance.reload(&program, world, handle_of(entity)) {
                Ok(report) if report.is_exact() => {}
                Ok(report) => log::info!("reloaded {} for {entity}: {report}", program.path()),
                Err(error) => log::warn!("cannot reload {} for {entity}: {error}", program.path()),
            }
        });
    }
}

fn tick_agents(world: &mut World, dt: f64) {
    for mut trace in world.query::<&mut Trace>().iter_mut(world) {
        trace.0.clear();
    }
    #[cfg(feature = "link")]
    let watched = world.get_resource::<LiveLink>().and_then(|live| live.link.watched());
    let is_running = |agent: &Agent| agent.instance().is_ok_and(|instance| instance.status() == Status::Running);
    for (entity, is_traced) in agents_in_order(world, is_running) {
        take_turn(world, entity, |instance, world| {
            #[cfg(feature = "link")]
            if watched == Some(handle_of(entity)) && world.contains_resource::<LiveLink>() {
                return tick_traced(instance, world, entity, |instance, world, events| {
                    world.resource_scope(|world, mut live: Mut<'_, LiveLink>| {
                        live.link.tick_observed(instance, world, handle_of(entity), dt, events)
                    })
                });
            }
            if is_traced {
                tick_traced(instance, world, entity, |instance, world, events| {
                    instance.tick_observed(world, handle_of(entity), dt, events)
                });
            } else {
                instance.tick(world, handle_of(entity), dt);
            }
        });
    }
}

/// Gives the events of `tick` to the agent's [`Trace`], if it has one.
fn tick_traced(
    instance: &mut Instance<Bevy>,
    world: &mut World,
    entity: Entity,
    tick: impl FnOnce(&mut Instance<Bevy>, &mut World, &mut Vec<TraceEvent>) -> Status,
) {
    let mut events = Vec::new();
    tick(instance, world, &mut events);
    if let Some(mut trace) = world.get_mut::<Trace>(entity) {
        trace.0 = events;
    }
}

/// Each with whether it is traced. A query's own order changes as components come and go, and a group's results with it.
fn agents_in_order(world: &mut World, is_wanted: impl Fn(&Agent) -> bool) -> Vec<(Entity, bool)> {
    let mut query = world.query::<(Entity, &Agent, Has<Trace>)>();
    let wanted = query.iter(world).filter(|(_, agent, _)| is_wanted(agent));
    let mut agents: Vec<(u64, Entity, bool)> =
        wanted.map(|(entity, agent, traced)| (agent.serial, entity, traced)).collect();
    agents.sort_by_key(|(serial, ..)| *serial);
    agents.into_iter().map(|(_, entity, is_traced)| (entity, is_traced)).collect()
}
