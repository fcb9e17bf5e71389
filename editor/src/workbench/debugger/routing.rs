//! "Play from here": starts a rehearsal that is steered to one node.

use std::time::Duration;

use treewright_model::Name;
use treewright_model::format::node_label;
use treewright_project::document::{Outcome, Refusal, display_name};
use treewright_project::storage::Job;
use treewright_runtime::TraceEvent;
use treewright_sim::{NoRoute, Position};

use super::report::{Report, ReportLine};
use super::route_search::{Found, RouteSearch};
use super::run::Pause;
use super::state::Debugger;
use crate::command::Pane;
use crate::workbench::context::{EditorContext, Effects};

/// A search that takes this long says that it is under way.
const NOTICE_SECONDS: f64 = 0.5;

impl Debugger {
    /// In the tab of a tree that the run embeds, it plays the running tree. Otherwise it plays the open one.
    pub(super) fn play_from_here(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let (Some(file), [address]) = (cx.active_path, cx.selection) else {
            return Err("Select the node to play from.".into());
        };
        let ((tree, scenario), destination) = match self.view(file).filter(|view| view.run.session().is_some()) {
            Some(view) => (view.run.rehearsal(), view.address_in_run(address)),
            None => ((file.to_owned(), self.chosen_scenario(cx).map(str::to_owned)), address.clone()),
        };
        self.play_from(cx, effects, &tree, scenario, destination)
    }

    /// Starts the search. The present run stays as it is until a way is found.
    pub(super) fn play_from(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        tree: &str,
        scenario: Option<String>,
        destination: Name,
    ) -> Outcome {
        let located = cx.document.resolve(tree, &destination).ok_or("That node is no longer in the tree.")?;
        let title = node_label(located.node, cx.document.catalog()).to_string();
        let (mut session, mut recording) = self.new_session(cx, effects, tree, scenario.as_deref())?;
        let disabled = || format!("'{title}' is disabled, or in a disabled branch, so it never runs.");
        let target = recording.outline().find(&destination).ok_or_else(disabled)?;
        let job = Job::start(cx.waker.clone(), move || {
            session.play_to(&mut recording, target).map(|route| (route, session, recording))
        });
        let tree = tree.to_owned();
        self.route_search =
            Some(RouteSearch { job, tree, scenario, left_out: None, destination, target, title, seconds: 0.0 });
        Ok(())
    }

    pub fn is_finding_route(&self) -> bool {
        self.route_search.is_some()
    }

    /// Takes the result of the search, or says when to look again.
    pub(super) fn follow_route_search(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        dt: f64,
    ) -> Option<Duration> {
        let mut search = self.route_search.take().filter(|_| !self.has_game())?;
        match (search.job.poll(), search.scenario.clone()) {
            (None, _) if search.job.is_running() => {
                if (search.seconds..search.seconds + dt).contains(&NOTICE_SECONDS) {
                    effects.notify(format!("Looking for a way to '{}'…", search.title));
                }
                search.seconds += dt;
                self.route_search = Some(search);
                return Some(Duration::from_millis(100));
            }
            (None, _) => effects.warn("The work stopped before it had a result."),
            (Some(Ok(found)), _) => self.arrive(effects, search, found),
            (Some(Err(_)), Some(played)) => {
                if let Err(Refusal(cause)) = self.play_from(cx, effects, &search.tree, None, search.destination) {
                    effects.warn(cause);
                }
                if let Some(next) = &mut self.route_search {
                    (next.left_out, next.seconds) = (Some(played), search.seconds);
                }
            }
            (Some(Err(NoRoute { obstacle })), None) => {
                let summary = format!("Found no way to '{}': {obstacle}.", search.title);
                effects.warn(summary.clone());
                self.report = Some(Report { tree: search.tree, summary, lines: Vec::new() });
            }
        }
        Some(Duration::ZERO)
    }

    fn arrive(&mut self, effects: &mut Effects, search: RouteSearch, (route, session, recording): Found) {
        let RouteSearch { tree, scenario, left_out, destination, target, title, .. } = search;
        let run = self.replace_run((session, recording), scenario);
        let before =
            run.recording.events(route.arrival).iter().position(|event| *event == TraceEvent::Start { node: target });
        run.seek(Position { tick: route.arrival, step: before.unwrap_or_default() as u32 });
        (run.destination, run.is_playing) = (Some(destination), true);
        run.play_until(|_, _| true);
        if run.is_playing && run.is_asking(target, route.arrival) {
            run.pause_at(Position::end_of(route.arrival), Pause::Input);
        }
        let mut report = Report::of_route(&tree, &title, &route);
        if let Some(path) = left_out {
            let words = format!("Left out the scenario '{}', which leads elsewhere", display_name(&path));
            report.lines.insert(0, ReportLine::warning(words));
        }
        if report.lines.is_empty() {
            effects.notify(report.summary.clone());
        } else {
            effects.bring_forward(Pane::Report);
        }
        self.report = Some(report);
    }
}
