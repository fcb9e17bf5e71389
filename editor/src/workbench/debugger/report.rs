//! What "Play from here" and "Load game" tell the designer.

use treewright_model::Name;
use treewright_project::text::count;
use treewright_runtime::RestoreReport;
use treewright_runtime::outline::Outline;
use treewright_sim::{Route, words};

pub struct Report {
    /// The tree whose nodes the lines name.
    pub tree: String,
    pub summary: String,
    pub lines: Vec<ReportLine>,
}

#[derive(Default)]
pub struct ReportLine {
    pub words: String,
    /// The tick of the run that it is about, and its time.
    pub at: Option<(u32, f64)>,
    pub node: Option<Name>,
    /// Something was forced or lost.
    pub is_warning: bool,
}

impl ReportLine {
    pub(super) fn warning(words: String) -> Self {
        Self { words, is_warning: true, ..Self::default() }
    }
}

impl Report {
    pub(super) fn of_route(tree: &str, title: &str, route: &Route) -> Self {
        let forced = route.steps.iter().filter(|step| step.is_forced).count();
        let steered = match (route.steps.len() + usize::from(route.seed.is_some()), forced) {
            (0, _) => "Nothing had to be steered or forced.".to_owned(),
            (all, 0) => format!("Steered {}, and forced nothing.", count(all, "thing")),
            (all, forced) => format!("Steered {}, and forced {forced} of them.", count(all, "thing")),
        };
        let time = (route.seconds > 0.0).then(|| words::time(route.seconds));
        let steps = (route.skipped > 0).then(|| format!("{} of the game's", count(route.skipped, "step")));
        let skipped = time.into_iter().chain(steps).reduce(|time, steps| format!("{time} and {steps}"));
        let skipped = skipped.unwrap_or_else(|| "nothing".to_owned());
        let luck = route.seed.map(|seed| ReportLine {
            words: format!("Used the seed {seed}, so that chance leads here"),
            ..ReportLine::default()
        });
        let steps = route.steps.iter().map(|step| ReportLine {
            words: if step.is_forced {
                format!("Forced, which the game could not do: {}", step.words)
            } else {
                step.words.clone()
            },
            at: Some((step.tick, step.seconds)),
            node: step.node.clone(),
            is_warning: step.is_forced,
        });
        Self {
            tree: tree.to_owned(),
            summary: format!("Reached '{title}', skipping {skipped}. {steered}"),
            lines: luck.into_iter().chain(steps).collect(),
        }
    }

    /// `saved` is the tree as it was at the checkpoint, and `loaded` as it is now.
    pub(super) fn of_restore(saved: &Outline, loaded: &Outline, seconds: f64, report: &RestoreReport) -> Self {
        let node_line = |address: &String, what: &str, is_warning: bool| {
            let (outline, node) =
                [loaded, saved].into_iter().find_map(|outline| Some((outline, outline.find(address)?)))?;
            let words = format!("'{}' {what}", words::title(outline, node));
            Some(ReportLine {
                words,
                at: None,
                node: loaded.find(address).map(|_| address.as_str().into()),
                is_warning,
            })
        };
        let losses = [
            (&report.restarted, "was running, and starts afresh when it is reached"),
            (&report.dropped, "was running, and is now deleted or disabled"),
            (&report.skipped_clean_ups, "does not go on, and its clean-up has not run"),
            (&report.forgotten, "has lost what it remembered"),
        ];
        let mut lines = Vec::new();
        for (addresses, what) in losses {
            lines.extend(addresses.iter().filter_map(|address| node_line(address, what, true)));
        }
        let keys = report.lost_keys.iter().filter_map(|address| Some(words::key(saved, saved.find_key(address)?)));
        lines.extend(keys.map(|key| ReportLine::warning(format!("The key {key} has lost its value"))));
        let events = report.lost_events.iter();
        lines.extend(events.map(|event| ReportLine::warning(format!("Some posts of the event {event} are lost"))));
        let fit = match lines.len() {
            0 => "Everything goes on as it was.".to_owned(),
            losses => format!("{} did not carry over.", count(losses, "thing")),
        };
        let is_leaf =
            |address: &&String| loaded.find(address).is_some_and(|node| loaded.children(node).next().is_none());
        lines.extend(
            report.kept.iter().filter(is_leaf).filter_map(|address| node_line(address, "goes on where it was", false)),
        );
        let summary = format!("Loaded the game that was saved at {}. {fit}", words::time(seconds));
        Self { tree: loaded.path().to_owned(), summary, lines }
    }
}
