//! "Play from here": starts a rehearsal that is steered to one node.

use treewright_model::Name;
use treewright_model::format::node_label;
use treewright_project::document::{Outcome, display_name};
use treewright_runtime::TraceEvent;
use treewright_sim::{NoRoute, Position};

use super::report::{Report, ReportLine};
use super::run::Pause;
use super::state::Debugger;
use crate::command::Pane;
use crate::workbench::context::{EditorContext, Effects};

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

    /// A run that cannot get there leaves the present one as it is.
    pub(super) fn play_from(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        tree: &str,
        mut scenario: Option<String>,
        destination: Name,
    ) -> Outcome {
        let located = cx.document.resolve(tree, &destination).ok_or("That node is no longer in the tree.")?;
        let title = node_label(located.node, cx.document.catalog());
        let mut left_out = None;
        let (session, route, target) = loop {
            let (mut session, mut recording) = self.new_session(cx, effects, tree, scenario.as_deref())?;
            let disabled = || format!("'{title}' is disabled, or in a disabled branch, so it never runs.");
            let target = recording.outline().find(&destination).ok_or_else(disabled)?;
            match (session.play_to(&mut recording, target), scenario.take()) {
                (Ok(route), played) => {
                    scenario = played;
                    break ((session, recording), route, target);
                }
                (Err(_), Some(played)) => left_out = Some(played),
                (Err(NoRoute { obstacle }), None) => {
                    let summary = format!("Found no way to '{title}': {obstacle}.");
                    self.report = Some(Report { tree: tree.to_owned(), summary: summary.clone(), lines: Vec::new() });
                    return Err(summary.into());
                }
            }
        };
        let run = self.replace_run(session, scenario);
        let before =
            run.recording.events(route.arrival).iter().position(|event| *event == TraceEvent::Start { node: target });
        run.seek(Position { tick: route.arrival, step: before.unwrap_or_default() as u32 });
        (run.destination, run.is_playing) = (Some(destination), true);
        run.play_until(|_, _| true);
        if run.is_playing && run.is_asking(target, route.arrival) {
            run.pause_at(Position::end_of(route.arrival), Pause::Input);
        }
        let mut report = Report::of_route(tree, &title, &route);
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
        Ok(())
    }
}
