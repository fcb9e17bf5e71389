//! What a restore or a reload kept, and what it could not.

use std::fmt;

/// How a save or a running instance fitted its new tree. Nodes are named by id, as in `m2d8/inner`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RestoreReport {
    /// Running nodes that go on where they were.
    pub kept: Vec<String>,
    /// Running nodes that are still in the tree but cannot go on. They start afresh when reached.
    pub restarted: Vec<String>,
    /// Running nodes that are gone or disabled.
    pub dropped: Vec<String>,
    /// Keys whose value was lost, because they are gone, have another type or have become the group's.
    pub lost_keys: Vec<String>,
    /// Nodes that remembered something between runs, such as a `Once`, and are gone or have another type.
    pub forgotten: Vec<String>,
    /// Events of which some were lost, because the payload has another type or only the latest is now kept.
    pub lost_events: Vec<String>,
    /// Running `Finally` nodes of a save that do not go on. A restore runs no clean-up; a reload does.
    pub skipped_clean_ups: Vec<String>,
}

impl RestoreReport {
    /// Whether everything went on as it was.
    pub fn is_exact(&self) -> bool {
        self.losses().next().is_none()
    }

    fn losses(&self) -> impl Iterator<Item = (&str, &Vec<String>)> {
        let lists = [
            ("restarted", &self.restarted),
            ("dropped", &self.dropped),
            ("lost keys", &self.lost_keys),
            ("forgotten", &self.forgotten),
            ("lost events", &self.lost_events),
            ("skipped clean-ups", &self.skipped_clean_ups),
        ];
        lists.into_iter().filter(|(_, names)| !names.is_empty())
    }
}

/// One line for a game's log: `2 running nodes go on; dropped: p0c4`.
impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kept.len() {
            1 => f.write_str("1 running node goes on")?,
            count => write!(f, "{count} running nodes go on")?,
        }
        self.losses().try_for_each(|(kind, names)| write!(f, "; {kind}: {}", names.join(", ")))
    }
}
