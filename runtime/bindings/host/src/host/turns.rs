//! Running hooks: ticks, halts and reloads, and the requests that the game queues meanwhile.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::clock::clock_units;
use treewright_runtime::{Entity, Instance, RestoreReport, Status, TraceEvent};

use super::state::{Host, Request};
use crate::call::{Handler, HostGame, Turn};
use crate::error::{Error, Result};
use crate::handles::AgentId;
use crate::node_type::Hook;
use crate::notices::NoticeKind;
use crate::project::Tree;
use crate::runs::NEVER;
use crate::seats::{Agent, Identity};

impl Host {
    /// One frame for every agent that is awake and not paused, in order of creation.
    pub fn tick(&self, dt: f64, handler: &dyn Handler) -> Result<()> {
        check_dt(dt)?;
        self.run_hooks(|| {
            self.seats.borrow_mut().begin_frame(clock_units(dt));
            loop {
                let Some(mut due) = self.seats.borrow_mut().take_next_due() else { return Ok(()) };
                let mut turn =
                    Turn { handler, shared: &self.shared, agent: due.id, entity: due.entity, next_tick: NEVER };
                self.tick_in_turn(&mut due.agent, &mut turn, dt);
                self.seats.borrow_mut().put_back(due, turn.next_tick);
                self.serve_queue(handler);
            }
        })
    }

    /// One tick for one agent, even if it is paused.
    pub fn tick_agent(&self, agent: AgentId, dt: f64, handler: &dyn Handler) -> Result<Status> {
        check_dt(dt)?;
        self.run_hooks(|| {
            let status = self.lend_awake(agent, handler, |agent, turn| self.tick_in_turn(agent, turn, dt));
            self.serve_queue(handler);
            status
        })
    }

    /// Halts whatever is running. The next tick starts at the root.
    pub fn halt(&self, agent: AgentId, handler: &dyn Handler) -> Result<()> {
        self.request(agent, Request::Halt, handler)
    }

    /// Halts it, and has the next tick start afresh.
    pub fn restart(&self, agent: AgentId, handler: &dyn Handler) -> Result<()> {
        self.request(agent, Request::Restart, handler)
    }

    /// Halts it and removes it.
    pub fn destroy(&self, agent: AgentId, handler: &dyn Handler) -> Result<()> {
        self.request(agent, Request::Destroy, handler)
    }

    /// Removes it with no halt or clean-up, as before a saved game is loaded. Its runs get [`Hook::Forget`].
    pub fn discard(&self, agent: AgentId, handler: &dyn Handler) -> Result<()> {
        self.request(agent, Request::Discard, handler)
    }

    /// Moves each agent to its tree as that is now. Gives a line for each agent that lost something.
    ///
    /// An agent whose tree no longer compiles keeps the old one, and the error says why.
    pub fn reload(&self, handler: &dyn Handler) -> Result<String> {
        self.run_hooks(|| {
            let mut trees: FxHashMap<String, Option<Arc<Tree>>> = FxHashMap::default();
            let (mut losses, mut causes) = (Vec::new(), Vec::new());
            for id in self.agents() {
                let Ok(Identity { entity, tree: old, .. }) = self.identity(id) else { continue };
                let path: &str = old.program.path();
                let compile = || self.tree(path).map_err(|error| causes.push(error.to_string())).ok();
                let tree = trees.entry(path.to_owned()).or_insert_with(compile);
                let Some(tree) = tree.as_ref().filter(|tree| !Arc::ptr_eq(tree, &old)) else { continue };
                match self.reload_agent(id, tree, handler) {
                    Ok(report) if report.is_exact() => {}
                    Ok(report) => losses.push(format!("{path}, entity {}: {report}", entity.0)),
                    Err(error) => causes.push(format!("{path}, entity {}: {error}", entity.0)),
                }
                self.serve_queue(handler);
            }
            if causes.is_empty() { Ok(losses.join("\n")) } else { Err(Error::Reload(causes.join("\n"))) }
        })
    }

    fn reload_agent(&self, id: AgentId, tree: &Arc<Tree>, handler: &dyn Handler) -> Result<RestoreReport> {
        let report: RestoreReport = self.lend_awake(id, handler, |agent, turn| {
            let report = self.between_ticks(agent, turn, |instance, turn, events| {
                instance.reload_observed(&tree.program, turn, turn.entity, events)
            });
            if let Some(watch) = agent.watch.as_mut().filter(|_| report.is_ok()) {
                watch.reset_monitor();
            }
            report
        })??;
        self.seats.borrow_mut().seat(id)?.identity.tree = tree.clone();
        Ok(report)
    }

    /// Does `work`, in which the game may be called.
    #[inline]
    pub(super) fn run_hooks<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.refuse_in_callback()?;
        self.seats.borrow_mut().close_up_if_sparse();
        self.is_busy.set(true);
        let result: Result<T> = work();
        self.is_busy.set(false);
        result
    }

    /// A [`lend`](Self::lend) for work that may change what the agent waits for.
    #[inline]
    fn lend_awake<T>(
        &self,
        id: AgentId,
        handler: &dyn Handler,
        work: impl FnOnce(&mut Agent, &mut Turn<'_>) -> T,
    ) -> Result<T> {
        self.wake(id)?;
        self.lend(id, handler, work)
    }

    #[inline]
    pub(super) fn wake(&self, id: AgentId) -> Result<()> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(id)?;
        seats.wake(place);
        Ok(())
    }

    /// Takes an agent out of its seat for `work`. The caller serves the queue.
    #[inline]
    pub(super) fn lend<T>(
        &self,
        id: AgentId,
        handler: &dyn Handler,
        work: impl FnOnce(&mut Agent, &mut Turn<'_>) -> T,
    ) -> Result<T> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(id)?;
        seats.current(place)?;
        let seat = &mut seats.seats[place];
        let mut agent: Box<Agent> = seat.agent.take().ok_or(Error::InCallback)?;
        let mut turn =
            Turn { handler, shared: &self.shared, agent: id, entity: seat.identity.entity, next_tick: NEVER };
        drop(seats);
        let result: T = work(&mut agent, &mut turn);
        self.seats.borrow_mut().seats[place].agent = Some(agent);
        Ok(result)
    }

    #[inline(always)]
    fn tick_in_turn(&self, agent: &mut Agent, turn: &mut Turn<'_>, dt: f64) -> Status {
        let before: Status = agent.instance.status();
        let status: Status = if agent.watch.is_none() && self.watched.get() != turn.agent {
            agent.instance.tick(turn, turn.entity, dt)
        } else {
            self.tick_observed(agent, turn, dt)
        };
        if agent.instance.emitted().next().is_some() {
            self.note_emitted(&agent.instance, turn, 0);
        }
        if status != before {
            let kind = NoticeKind::Finished { status, outcome: agent.instance.outcome().map(Arc::from) };
            self.shared.notices.borrow_mut().push(turn.agent, turn.entity, kind);
        }
        status
    }

    #[inline(never)]
    fn tick_observed(&self, Agent { instance, watch }: &mut Agent, turn: &mut Turn<'_>, dt: f64) -> Status {
        let mut events: Vec<TraceEvent> = Vec::new();
        let serial = Entity(self.identity(turn.agent).map_or(0, |identity| identity.serial.into()));
        // A callback cannot reach the link.
        let status: Status = match &mut *self.link.borrow_mut() {
            Some(link) => link.tick_observed(instance, turn, serial, dt, &mut events),
            None => instance.tick_observed(turn, serial, dt, &mut events),
        };
        if let Some(watch) = watch {
            watch.record(instance.program().outline(), events, instance.ticks(), instance.seconds());
        }
        status
    }

    /// Does `work`, whose clean-ups add to what the last tick emitted.
    fn between_ticks<'w, T>(
        &self,
        Agent { instance, watch }: &mut Agent,
        turn: &mut Turn<'w>,
        work: impl FnOnce(&mut Instance<HostGame>, &mut Turn<'w>, &mut Vec<TraceEvent>) -> T,
    ) -> T {
        let (outline, noted) = (instance.program().outline().clone(), instance.emitted().count());
        let mut events: Vec<TraceEvent> = Vec::new();
        let result: T = work(instance, turn, &mut events);
        if let Some(watch) = watch {
            watch.record(&outline, events, instance.ticks(), instance.seconds());
        }
        self.note_emitted(instance, turn, noted);
        result
    }

    #[inline(never)]
    fn note_emitted(&self, instance: &Instance<HostGame>, turn: &Turn<'_>, noted: usize) {
        let (mut names, mut notices) = (self.shared.names.borrow_mut(), self.shared.notices.borrow_mut());
        for (name, payload) in instance.emitted().skip(noted) {
            let event = names.event(name);
            if let Ok((name, _)) = names.event_handle(event) {
                let kind = NoticeKind::Emitted { event, name: name.clone(), payload: payload.cloned() };
                notices.push(turn.agent, turn.entity, kind);
            }
        }
    }

    fn request(&self, agent: AgentId, request: Request, handler: &dyn Handler) -> Result<()> {
        self.seats.borrow().place(agent)?;
        self.queue.borrow_mut().push_back((agent, request));
        if self.is_busy.get() {
            return Ok(());
        }
        self.run_hooks(|| {
            self.serve_queue(handler);
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn serve_queue(&self, handler: &dyn Handler) {
        while !self.queue.borrow().is_empty() {
            self.serve_next(handler);
        }
    }

    #[inline(never)]
    fn serve_next(&self, handler: &dyn Handler) {
        let Some((id, request)) = self.queue.borrow_mut().pop_front() else { return };
        // An earlier request may have removed it.
        let Ok(Identity { entity, .. }) = self.identity(id) else { return };
        if let Err(error) = self.serve(id, request, handler) {
            self.shared.notices.borrow_mut().push(id, entity, NoticeKind::Error(error.to_string()));
        }
    }

    fn serve(&self, id: AgentId, request: Request, handler: &dyn Handler) -> Result<()> {
        let removes: bool = matches!(request, Request::Destroy | Request::Discard);
        match request {
            Request::Change(change) => self.apply(id, change)?,
            Request::Discard => drop(self.visit_runs(id, Hook::Forget, handler)?),
            Request::Halt | Request::Destroy | Request::Restart => self.lend_awake(id, handler, |agent, turn| {
                self.between_ticks(agent, turn, |instance, turn, events| match request {
                    Request::Restart => instance.restart_observed(turn, turn.entity, events),
                    _ => instance.halt_observed(turn, turn.entity, events),
                });
            })?,
        }
        if removes {
            let mut seats = self.seats.borrow_mut();
            let place: usize = seats.place(id)?;
            seats.remove(place);
        }
        Ok(())
    }
}

#[inline]
fn check_dt(dt: f64) -> Result<()> {
    if dt.is_finite() && dt >= 0.0 {
        Ok(())
    } else {
        Err(Error::Argument(format!("dt must be a number of seconds from 0 up, not {dt}")))
    }
}
