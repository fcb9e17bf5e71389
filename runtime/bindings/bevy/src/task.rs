//! Actions as entities, which systems answer.

use std::sync::{Arc, OnceLock};

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use treewright_runtime::{Action, Context, Declaration, Failure, Instance, IntoValue, Status, Value};

use crate::events::Halted;
use crate::game::{Bevy, entity_of};

/// A running action. Its entity also has the component that the action was [declared](DeclareTask) with.
///
/// The first answer counts. The tree sees it in the action's next turn, and then despawns the entity.
#[derive(Component, Debug)]
pub struct Task {
    agent: Entity,
    outputs: Vec<(String, Option<Value>)>,
    answer: Arc<OnceLock<Answer>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Answer {
    succeeded: bool,
    reason: Option<String>,
    outputs: Vec<(String, Option<Value>)>,
}

impl Task {
    /// The entity whose tree runs the action.
    pub fn agent(&self) -> Entity {
        self.agent
    }

    /// Whether it has an answer that the tree has yet to see.
    pub fn is_answered(&self) -> bool {
        self.answer.get().is_some()
    }

    /// Gives an output its value, before the answer. It is written when the tree sees the answer.
    ///
    /// The action fails, and a warning is logged, if it has no such output, or if the value does not fit.
    pub fn set(&mut self, output: &str, value: impl IntoValue) {
        self.outputs.retain(|(name, _)| name != output);
        self.outputs.push((output.to_owned(), value.into_optional()));
    }

    /// Ends the action in success.
    pub fn succeed(&mut self) {
        self.finish(Status::Success);
    }

    /// Ends the action in failure, with a reason that designers read under "Why?".
    pub fn fail(&mut self, reason: impl Into<String>) {
        self.answer(Status::Failure, Some(reason.into()));
    }

    /// Ends the action with `status`, unless that is [`Status::Running`].
    pub fn finish(&mut self, status: Status) {
        if status != Status::Running {
            self.answer(status, None);
        }
    }

    fn answer(&mut self, status: Status, reason: Option<String>) {
        let outputs = std::mem::take(&mut self.outputs);
        self.answer.get_or_init(|| Answer { succeeded: status == Status::Success, reason, outputs });
    }
}

/// Halts the tasks of agents that were overwritten in place, which no hook hears of.
pub(crate) fn halt_orphans(mut commands: Commands, tasks: Query<(Entity, &Task)>) {
    for (entity, _) in tasks.iter().filter(|(_, task)| Arc::strong_count(&task.answer) == 1) {
        commands.trigger(Halted { entity });
        commands.entity(entity).try_despawn();
    }
}

/// The tasks of a disabled agent stand still with it.
pub(crate) fn mirror_disabled(
    mut commands: Commands,
    disabled: Query<(), With<Disabled>>,
    active: Query<(Entity, &Task)>,
    resting: Query<(Entity, &Task), With<Disabled>>,
) {
    if !disabled.is_empty() {
        for (entity, _) in active.iter().filter(|(_, task)| disabled.contains(task.agent)) {
            commands.entity(entity).try_insert(Disabled);
        }
    }
    for (entity, _) in resting.iter().filter(|(_, task)| !disabled.contains(task.agent)) {
        commands.entity(entity).try_remove::<Disabled>();
    }
}

/// Declares an action that runs as a [`Task`].
pub trait DeclareTask: Sized {
    /// As the action begins, an entity is spawned with a [`Task`] and the component that `read` makes of its inputs.
    ///
    /// `read` runs again on each tick, and replaces the component if an input has changed. So keep the action's
    /// progress in another component, which this one requires.
    fn task<C: Component<Mutability = Mutable> + PartialEq>(
        self,
        read: impl Fn(&Context<'_, '_, Bevy>) -> Result<C, Failure> + Send + Sync + 'static,
    ) {
        self.prepared_task(|_| Ok(Status::Running), read);
    }

    /// A [`task`](Self::task) with a [`prepare`](Action::prepare) step, which can settle it at once and halt nothing.
    fn prepared_task<C: Component<Mutability = Mutable> + PartialEq>(
        self,
        prepare: impl Fn(&mut Context<'_, '_, Bevy>) -> Result<Status, Failure> + Send + Sync + 'static,
        read: impl Fn(&Context<'_, '_, Bevy>) -> Result<C, Failure> + Send + Sync + 'static,
    );
}

impl DeclareTask for Declaration<'_, Bevy> {
    fn prepared_task<C: Component<Mutability = Mutable> + PartialEq>(
        self,
        prepare: impl Fn(&mut Context<'_, '_, Bevy>) -> Result<Status, Failure> + Send + Sync + 'static,
        read: impl Fn(&Context<'_, '_, Bevy>) -> Result<C, Failure> + Send + Sync + 'static,
    ) {
        let action = Action::<Bevy, Run>::with_state(move |cx, run| {
            if run.answer.get().is_none() {
                run.update(cx, read(cx)?)?;
            }
            run.answer.get().map_or(Ok(Status::Running), |answer| answer.apply(cx))
        })
        .prepare(move |cx, _| prepare(cx))
        .halt(|cx, run| {
            if let Some(task) = run.enabled_task(cx.world) {
                let entity: Entity = task.id();
                cx.world.trigger(Halted { entity });
            }
        })
        .end(|cx, run| run.despawn_task(cx.world));
        self.action(action);
    }
}

/// The action's state. A save holds only an answer that is waiting, so a restored action spawns its task anew.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Option<Answer>", into = "Option<Answer>")]
struct Run {
    task: Option<Entity>,
    answer: Arc<OnceLock<Answer>>,
}

pub(crate) fn despawn_tasks(world: &mut World, instance: &mut Instance<Bevy>) {
    for node in instance.running_nodes() {
        if let Some(run) = instance.action_state::<Run>(node) {
            run.despawn_task(world);
        }
    }
}

impl Run {
    /// Enabled, so that observers' queries find it. `None` if the game has despawned it.
    fn enabled_task<'w>(&self, world: &'w mut World) -> Option<EntityWorldMut<'w>> {
        let mut task = world.get_entity_mut(self.task?).ok()?;
        task.remove::<Disabled>();
        Some(task)
    }

    fn despawn_task(&self, world: &mut World) {
        if let Some(task) = self.enabled_task(world) {
            task.despawn();
        }
    }

    /// Spawns the task, or brings its component up to date.
    fn update<C: Component<Mutability = Mutable> + PartialEq>(
        &mut self,
        cx: &mut Context<'_, '_, Bevy>,
        component: C,
    ) -> Result<(), Failure> {
        match self.task {
            Some(_) if Arc::strong_count(&self.answer) == 1 => return Err("its task was despawned".into()),
            Some(task) => _ = cx.world.get_mut::<C>(task).ok_or("its task was despawned")?.set_if_neq(component),
            None => {
                let task = Task { agent: entity_of(cx.agent)?, outputs: Vec::new(), answer: Arc::clone(&self.answer) };
                self.task = Some(cx.world.spawn((task, component)).id());
            }
        }
        Ok(())
    }
}

impl From<Option<Answer>> for Run {
    fn from(answer: Option<Answer>) -> Self {
        Self { task: None, answer: Arc::new(answer.map(OnceLock::from).unwrap_or_default()) }
    }
}

impl From<Run> for Option<Answer> {
    fn from(run: Run) -> Self {
        run.answer.get().cloned()
    }
}

impl Answer {
    /// Writes the outputs, and gives the result.
    fn apply(&self, cx: &mut Context<'_, '_, Bevy>) -> Result<Status, Failure> {
        for (name, value) in &self.outputs {
            let param = cx.outline().node_type(cx.node()).params.get_full(name.as_str());
            let position = param.filter(|(_, _, spec)| spec.output).map(|(position, ..)| position);
            let written = position.ok_or_else(|| format!("it has no output '{name}'").into());
            if let Err(failure) = written.and_then(|position| cx.set_by_position(position, value.clone())) {
                // It is a programmer's mistake, and they may not be watching the tree.
                let node_type = &cx.outline().source(cx.node()).type_name;
                log::warn!("'{node_type}' failed, since its output '{name}' is unknown or cannot take that value");
                return Err(failure);
            }
        }
        self.reason.clone().map_or(Ok(self.succeeded.into()), |reason| Err(reason.into()))
    }
}
