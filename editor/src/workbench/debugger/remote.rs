//! Shows an agent of a running game as a run: the link feeds its ticks in, and takes the designer's requests out.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, TraceEvent, Value};
use treewright_sim::{Baseline, Position, Recording};

use super::run::{Game, Pause, Run, TickSource};
use super::state::{Debugger, LiveRequest};

impl Debugger {
    /// Starts a recording of an agent, in place of any other run.
    pub fn attach(&mut self, outline: Arc<Outline>, title: String, baseline: Baseline) {
        let game = Game { title, is_connected: true, upcoming: BTreeMap::new(), follows: true, is_stepping: false };
        let mut run = Run::new(Recording::new(outline, baseline), TickSource::Game(game), None, &self.breakpoints);
        run.is_playing = true;
        self.run = Some(run);
        self.arm();
    }

    /// Adds a tick. The game's own writes come first in `events`.
    pub fn feed(&mut self, seconds: f64, events: &[TraceEvent]) {
        let Some(run) = &mut self.run else { return };
        let Some(game) = run.connected_game() else { return };
        let (follows, is_stepping): (bool, bool) = (game.follows, game.is_stepping);
        let upcoming = std::mem::take(&mut game.upcoming).into_iter();
        let is_repeated = |key: KeyIndex| {
            events.iter().any(|it| matches!(it, TraceEvent::Write { node: None, key: same, .. } if *same == key))
        };
        let writes = upcoming.filter(|(key, _)| !is_repeated(*key)).map(|(key, value)| TraceEvent::Write {
            node: None,
            key,
            value,
        });
        run.recording.push(seconds, &writes.chain(events.iter().cloned()).collect::<Vec<TraceEvent>>());

        let tick: u32 = run.recording.last_tick();
        if let Some((position, hit)) = run.armed.first_hit(&run.recording, Position { tick, step: 0 }) {
            run.pause_at(position, Pause::Breakpoint(hit));
            return;
        }
        if run.armed.is_touched_by(events) && !is_stepping {
            self.requests.push(LiveRequest::Resume);
        }
        if follows || run.tick() < run.recording.first_tick() {
            run.seek(if follows { Position::end_of(tick) } else { run.moment().position });
        }
    }

    /// Records keys that changed while the game was paused.
    pub fn feed_keys(&mut self, values: &[(KeyIndex, Option<Value>)]) {
        if let Some(game) = self.run.as_mut().and_then(Run::connected_game) {
            game.upcoming.extend(values.iter().cloned());
        }
    }

    pub fn set_live_paused(&mut self, is_paused: bool) {
        let Some(run) = &mut self.run else { return };
        if let Some(game) = run.connected_game() {
            game.is_stepping &= is_paused;
            run.is_playing = !is_paused && game.follows;
        }
    }

    /// Marks the game as disconnected, and keeps its recording.
    pub fn detach(&mut self) {
        let Some(run) = &mut self.run else { return };
        if let Some(game) = run.connected_game() {
            (game.is_connected, run.is_playing) = (false, false);
        }
    }

    pub fn take_live_requests(&mut self) -> Vec<LiveRequest> {
        std::mem::take(&mut self.requests)
    }

    /// Sends a pause, resume or step, and moves the cursor to the latest tick. Returns false if no game is connected.
    pub(super) fn ask_game(&mut self, request: LiveRequest) -> bool {
        let Some(run) = &mut self.run else { return false };
        let Some(game) = run.connected_game() else { return false };
        (game.follows, game.is_stepping) = (true, request != LiveRequest::Resume);
        run.is_playing = request == LiveRequest::Resume;
        run.seek(Position::end_of(u32::MAX));
        self.requests.push(request);
        true
    }
}
