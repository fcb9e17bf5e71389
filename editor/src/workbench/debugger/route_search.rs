//! A search of "Play from here" that is under way, off the window's thread.

use treewright_model::Name;
use treewright_project::storage::Job;
use treewright_runtime::NodeIndex;
use treewright_sim::{NoRoute, Recording, Route, Session};

/// The way, and a run that has taken it.
pub(super) type Found = (Route, Session, Recording);

pub(super) struct RouteSearch {
    pub job: Job<Result<Found, NoRoute>>,
    pub tree: String,
    pub scenario: Option<String>,
    /// The scenario with which an earlier search found no way.
    pub left_out: Option<String>,
    /// The node to reach: its address, its index and its name.
    pub destination: Name,
    pub target: NodeIndex,
    pub title: String,
    /// How long it has taken so far.
    pub seconds: f64,
}
