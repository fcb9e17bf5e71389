//! What the designer does to a run by hand. In a rehearsal it is recorded, and drops whatever came after the cursor.

use treewright_model::{Json, Name, ParamSpec};
use treewright_project::document::{Outcome, Refusal};
use treewright_project::scenario::{self, FinalStatus, StubDuration, Stubs, TimelineEntry};
use treewright_runtime::{NodeIndex, Value};
use treewright_sim::{Position, placeholder_value};

use super::run::{Pause, Run, TickSource};
use super::state::{Debugger, LiveRequest};
use super::view::{Control, RunView};
use crate::workbench::context::EditorContext;

fn stub_name(view: &RunView, node: NodeIndex) -> Name {
    format!("#{}", view.run.outline().address(node)).into()
}

impl Debugger {
    fn running_node(&self, file: &str, address: &str) -> Result<(RunView<'_>, NodeIndex), Refusal> {
        let view: RunView = self.view(file).ok_or("Play this tree first.")?;
        let node: NodeIndex = view.node(address).ok_or("That node is not part of the run.")?;
        Ok((view, node))
    }

    fn intervene(&mut self, entry: TimelineEntry) -> Outcome {
        let run: &mut Run = self.run.as_mut().ok_or("Play a tree first.")?;
        let (tick, is_finished): (u32, bool) = (run.tick(), !run.accepts_input());
        let TickSource::Rehearsal(session) = &mut run.feed else { return Err("Only a rehearsal can do that.".into()) };
        if is_finished {
            return Err("The tree has finished. Step back, or play it again.".into());
        }
        session.intervene(&mut run.recording, tick, entry)?;
        let pause = run.pause.filter(|pause| *pause == Pause::Input);
        run.seek(Position::end_of(tick));
        run.pause = pause;
        Ok(())
    }

    pub(super) fn await_input(&mut self) {
        if let Some(run) = self.run.as_mut().filter(|run| run.is_playing && run.session().is_some()) {
            run.pause_at(run.moment().position, Pause::Input);
        }
    }

    pub(super) fn cancel_input(&mut self) {
        if let Some(run) = self.run.as_mut().filter(|run| run.pause == Some(Pause::Input)) {
            (run.is_playing, run.pause) = (true, None);
        }
    }

    /// The open file and the address of the one selected node, if that has `control`.
    pub(super) fn selected_with(&self, cx: EditorContext, control: Control) -> Option<(String, Name)> {
        let (Some(file), [address]) = (cx.active_path, cx.selection) else { return None };
        (self.view(file)?.control(address)? == control).then(|| (file.to_owned(), address.clone()))
    }

    /// The selected action if it is running, or else the one that started last.
    pub(super) fn action_to_finish(&self, cx: EditorContext) -> Option<(String, Name)> {
        self.selected_with(cx, Control::Finish).or_else(|| {
            let run = self.shown_run(cx)?;
            let (file, view) = (run.outline().path(), self.view(run.outline().path())?);
            let actions = view.running().into_iter().filter(|address| view.control(address) == Some(Control::Finish));
            let age = |address: &Name| view.running_for(address).unwrap_or_default();
            Some((file.to_owned(), actions.min_by(|one, other| age(one).total_cmp(&age(other)))?))
        })
    }

    /// While paused, a click would otherwise seem to do nothing.
    fn step_if_paused(&mut self) {
        self.cancel_input();
        if let Some(run) = self.run.as_mut().filter(|run| !run.is_playing) {
            run.step_tick();
        }
    }

    pub(super) fn flip(&mut self, cx: EditorContext, file: &str, address: &str) -> Outcome {
        self.apply_edits(cx)?;
        let (view, node) = self.running_node(file, address)?;
        let mut entry = TimelineEntry::default();
        if let Some(key) = view.flag_of(node) {
            entry.set.insert(view.run.outline().key_address(key), view.run.value(key) != Some(Value::Bool(true)));
        } else if let Some(event) = view.event_of(node) {
            (entry.event, entry.payload) = (Some(event.into()), self.placeholder_payload(event));
        } else {
            let next = view.run.session().and_then(|session| session.next_outcome(view.run.tick(), node));
            let says_yes = next.is_some_and(|outcome| outcome.result == FinalStatus::Success);
            let result: FinalStatus = if says_yes { FinalStatus::Failure } else { FinalStatus::Success };
            entry.stubs.insert(stub_name(&view, node), vec![scenario::Outcome::new(result, StubDuration::Instant)]);
        }
        self.intervene(entry)?;
        self.step_if_paused();
        Ok(())
    }

    pub(super) fn finish(
        &mut self,
        cx: EditorContext,
        file: &str,
        address: &str,
        outcome: scenario::Outcome,
    ) -> Outcome {
        self.apply_edits(cx)?;
        let (view, node) = self.running_node(file, address)?;
        self.intervene(TimelineEntry {
            finish: [(stub_name(&view, node), outcome)].into(),
            ..TimelineEntry::default()
        })?;
        self.step_if_paused();
        Ok(())
    }

    pub(super) fn set_stub(
        &mut self,
        cx: EditorContext,
        file: &str,
        address: &str,
        outcome: scenario::Outcome,
    ) -> Outcome {
        self.apply_edits(cx)?;
        let (view, node) = self.running_node(file, address)?;
        let (stubs, rehearsal) = (Stubs::from([(stub_name(&view, node), vec![outcome])]), view.run.rehearsal());
        self.intervene(TimelineEntry { stubs: stubs.clone(), ..TimelineEntry::default() })?;
        self.kept_stubs.entry(rehearsal).or_default().extend(stubs);
        Ok(())
    }

    pub(super) fn set_key(&mut self, cx: EditorContext, file: &str, name: &str, value: Option<Value>) -> Outcome {
        self.apply_edits(cx)?;
        let view: RunView = self.view(file).ok_or("Play this tree first.")?;
        let key = view.key(name).ok_or_else(|| format!("The run has no key '{name}'."))?;
        let mut entry = TimelineEntry::default();
        entry.set.insert(view.run.outline().key_address(key), value.as_ref().map(Value::to_json).unwrap_or_default());
        if self.has_game() {
            self.requests.push(LiveRequest::SetKey(key, value));
            return Ok(());
        }
        self.intervene(entry)
    }

    pub(super) fn post(&mut self, cx: EditorContext, event: Name, payload: Option<Json>) -> Outcome {
        self.apply_edits(cx)?;
        let payload: Option<Json> = payload.or_else(|| self.placeholder_payload(&event));
        if self.has_game() {
            let value = self.payload_spec(&event).zip(payload).map(|(spec, literal)| spec.read(&literal)).transpose();
            let value: Option<Value> = value.map_err(|cause| format!("The payload {cause}."))?;
            self.requests.push(LiveRequest::Post(event, value));
            return Ok(());
        }
        self.intervene(TimelineEntry { event: Some(event), payload, ..TimelineEntry::default() })?;
        self.step_if_paused();
        Ok(())
    }

    fn payload_spec(&self, event: &str) -> Option<&ParamSpec> {
        self.run()?.catalog().events.get(event)?.payload.as_ref()
    }

    fn placeholder_payload(&self, event: &str) -> Option<Json> {
        placeholder_value(self.payload_spec(event)?, 1).as_ref().map(Value::to_json)
    }
}
