//! Saves and snapshots, and the hooks that tell the game which runs they hold.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_runtime::{Entity, Instance, NodeIndex, RestoreReport, SavedInstance, Status};

use super::state::Host;
use crate::call::{Handler, HostGame, Site, Turn, call_game};
use crate::error::{Error, Result};
use crate::handles::{AgentId, Table, Ticket};
use crate::node_type::{Declared, Hook};
use crate::project::Tree;
use crate::runs::{RunState, Runs, SavedRun};
use crate::seats::{Agent, Identity};

/// All of a host's agents and their groups at one moment.
pub struct Snapshot {
    instances: treewright_runtime::Snapshot<HostGame>,
    identities: Vec<Identity>,
    places: Table<u32>,
    runs: Runs,
}

impl Default for Snapshot {
    fn default() -> Self {
        let instances = treewright_runtime::Snapshot::of([]);
        Self { instances, identities: Vec::new(), places: Table::default(), runs: Runs::default() }
    }
}

impl Host {
    /// It holds what each run gives its [`Hook::Save`], and the answers that the tree has yet to see. It fails if
    /// one of those hooks fails with a reason.
    pub fn save(&self, agent: AgentId, handler: &dyn Handler) -> Result<SavedInstance> {
        self.run_hooks(|| {
            let visited: Result<Vec<NodeIndex>> = self.visit_runs(agent, Hook::Save, handler);
            let saved = visited.and_then(|_| self.read(agent, |agent| agent.instance.save()));
            self.serve_queue(handler);
            saved
        })
    }

    /// A new agent that goes on from a save. Each of its runs gets [`Hook::Restore`], with a new ticket.
    /// One whose hook fails is reported as dropped, and fails in its next turn.
    pub fn restore(
        &self,
        saved: &SavedInstance,
        entity: Entity,
        handler: &dyn Handler,
    ) -> Result<(AgentId, RestoreReport)> {
        self.run_hooks(|| {
            saved.check()?;
            let tree: Arc<Tree> = self.tree(saved.path())?;
            let (instance, mut report) = Instance::restore(&tree.program, saved)?;
            let agent: AgentId = self.seats.borrow_mut().add(instance, tree.clone(), entity);
            for node in self.visit_runs(agent, Hook::Restore, handler)? {
                let address: String = tree.program.outline().address(node);
                report.kept.retain(|kept| *kept != address);
                report.dropped.push(address);
            }
            self.serve_queue(handler);
            Ok((agent, report))
        })
    }

    /// Copies every agent over what `snapshot` holds.
    pub fn take_snapshot(&self, snapshot: &mut Snapshot, handler: &dyn Handler) -> Result<()> {
        self.run_hooks(|| {
            self.visit_all_runs(Hook::Save, handler).inspect_err(|_| self.serve_queue(handler))?;
            let (mut seats, Snapshot { instances, identities, places, runs }) = (self.seats.borrow_mut(), snapshot);
            identities.clear();
            instances.retake(seats.all().map(|(identity, agent)| {
                identities.push(identity.clone());
                &agent.instance
            }));
            places.clone_from(&seats.places);
            runs.clone_from(&self.shared.runs.borrow());
            drop(seats);
            self.serve_queue(handler);
            Ok(())
        })
    }

    /// Has just the agents of `snapshot` again, with the handles and tickets that they had.
    ///
    /// Every run gets [`Hook::Forget`] first, and then those of the snapshot get [`Hook::Restore`].
    pub fn roll_back(&self, snapshot: &Snapshot, handler: &dyn Handler) -> Result<()> {
        self.run_hooks(|| {
            if !snapshot.places.is_related(&self.seats.borrow().places) {
                return Err(Error::Argument("the snapshot has not been taken, or is of another context".to_owned()));
            }
            self.visit_all_runs(Hook::Forget, handler)?;
            self.queue.borrow_mut().clear();
            self.replace_agents(snapshot);
            self.visit_all_runs(Hook::Restore, handler)?;
            self.serve_queue(handler);
            Ok(())
        })
    }

    fn replace_agents(&self, snapshot: &Snapshot) {
        let mut seats = self.seats.borrow_mut();
        let mut old: FxHashMap<AgentId, Box<Agent>> = seats.drain().collect();
        seats.places.clone_from(&snapshot.places);
        self.shared.runs.borrow_mut().clone_from(&snapshot.runs);
        for (instance, identity) in snapshot.instances.roll_back().iter().zip(&snapshot.identities) {
            let agent: Box<Agent> = match old.remove(&identity.id) {
                Some(mut agent) => {
                    agent.instance.clone_from(instance);
                    if let Some(watch) = &mut agent.watch {
                        watch.reset_monitor();
                    }
                    agent
                }
                None => Box::new(Agent { instance: instance.clone(), watch: None }),
            };
            seats.push(identity.clone(), agent);
        }
    }

    fn visit_all_runs(&self, hook: Hook, handler: &dyn Handler) -> Result<()> {
        if self.shared.runs.borrow().is_empty() {
            return Ok(());
        }
        // No agent is removed until the queue is served.
        self.agents().into_iter().try_for_each(|agent| self.visit_runs(agent, hook, handler).map(drop))
    }

    /// Gives `Save`, `Restore` or `Forget` to each of an agent's runs that has a ticket, parents first.
    /// Returns the nodes whose `Restore` failed.
    pub(super) fn visit_runs(&self, agent: AgentId, hook: Hook, handler: &dyn Handler) -> Result<Vec<NodeIndex>> {
        let tree: Arc<Tree> = self.identity(agent)?.tree;
        self.lend(agent, handler, |Agent { instance, .. }, turn| {
            let mut failed: Vec<NodeIndex> = Vec::new();
            for node in instance.running_nodes() {
                let Some(declared) = tree.node_types.get(&tree.program.outline().source(node).type_name) else {
                    continue;
                };
                let Some(mut run) = instance.action_state::<RunState>(node).map(std::mem::take) else { continue };
                let given: Result<Status> = Visit { turn: *turn, instance, node, declared }.give(hook, &mut run);
                if let Some(state) = instance.action_state(node) {
                    *state = run;
                }
                failed.extend((given? == Status::Failure).then_some(node));
            }
            Ok(failed)
        })?
    }
}

/// A running node, between its agent's ticks.
struct Visit<'a> {
    turn: Turn<'a>,
    instance: &'a Instance<HostGame>,
    node: NodeIndex,
    declared: &'a Declared,
}

impl Visit<'_> {
    fn give(&self, hook: Hook, run: &mut RunState) -> Result<Status> {
        match hook {
            Hook::Save => self.save(run)?,
            Hook::Restore => return Ok(self.restore(run)),
            _ => {
                self.call(hook, run, &mut Vec::new());
                self.turn.shared.runs.borrow_mut().close(run.ticket);
            }
        }
        Ok(Status::Running)
    }

    fn save(&self, run: &mut RunState) -> Result<()> {
        let mut bytes: Vec<u8> = Vec::new();
        if self.declared.hooks.has(Hook::Save)
            && let (_, Some(reason)) = self.call(Hook::Save, run, &mut bytes)
        {
            return Err(Error::Argument(format!("'{}' could not be saved: {reason}", self.declared.name)));
        }
        let name = |position: usize| Some(self.declared.spec.params.get_index(position)?.0.to_string());
        let answer = self.turn.shared.runs.borrow().answers.get(&run.ticket).map(|it| it.clone().with_params(name));
        run.saved = (!bytes.is_empty() || answer.is_some()).then(|| Box::new(SavedRun { bytes, answer }));
        Ok(())
    }

    fn restore(&self, run: &mut RunState) -> Status {
        let SavedRun { mut bytes, answer } = run.saved.take().map(|saved| *saved).unwrap_or_default();
        // A snapshot has kept the ticket and the answer.
        if run.ticket == Ticket::NONE {
            let mut runs = self.turn.shared.runs.borrow_mut();
            run.ticket = runs.open(self.turn.agent, self.declared.id);
            let position =
                |name: String| Some(self.declared.spec.params.get_full(name.as_str()).filter(|it| it.2.output)?.0);
            runs.answers.extend(answer.map(|answer| (run.ticket, answer.with_params(position))));
        }
        let (status, reason) = self.call(Hook::Restore, run, &mut bytes);
        self.turn.shared.runs.borrow_mut().finish(run.ticket, status, reason.as_deref());
        status
    }

    fn call(&self, hook: Hook, run: &mut RunState, saved: &mut Vec<u8>) -> (Status, Option<String>) {
        let site = Site::BetweenTicks { turn: self.turn, instance: self.instance, node: self.node, saved };
        match call_game(site, self.declared, hook, run.ticket, &mut run.words) {
            Ok(status) => (status, None),
            Err(failure) => (Status::Failure, failure.words().map(str::to_owned)),
        }
    }
}
