//! Rollback: agents and their groups at one moment.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::game::Game;
use crate::group::GroupSnapshot;
use crate::instance::Instance;

/// Copies of some agents, and of every [`Group`](crate::Group) that they are in, for rollback.
///
/// Take it between ticks, and include every member of those groups. The same inputs then give the same trace again.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// # let tree = r#"{ "format": 1, "blackboard": { "kills": { "type": "int", "default": 0, "scope": "group" } },
/// #     "root": { "type": "Set", "params": { "key": "kills", "value": "kills + 1" } } }"#;
/// # let program = Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")?;
/// let (wing, mut pilots) = (Group::new(), vec![Instance::new(&program, 1), Instance::new(&program, 2)]);
/// pilots.iter_mut().try_for_each(|pilot| pilot.join(&wing))?;
///
/// let snapshot = Snapshot::of(&pilots);
/// pilots[0].tick(&mut (), Entity(0), 0.1);
/// assert_eq!(wing.get("kills"), Some(1));
///
/// pilots.clone_from_slice(snapshot.roll_back());
/// assert_eq!((wing.get("kills"), pilots[0].ticks()), (Some(0), 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Snapshot<G: Game> {
    agents: Vec<Instance<G>>,
    groups: Vec<GroupSnapshot>,
    /// The identities of those groups.
    seen: FxHashSet<usize>,
}

impl<G: Game> Snapshot<G> {
    /// Copies the agents and their groups.
    pub fn of<'a>(agents: impl IntoIterator<Item = &'a Instance<G>>) -> Self {
        let mut snapshot = Self { agents: Vec::new(), groups: Vec::new(), seen: FxHashSet::default() };
        snapshot.retake(agents);
        snapshot
    }

    /// Copies the agents and their groups over what it holds. That allocates only where an agent or a group has
    /// outgrown its earlier copy, so a game can keep a ring of snapshots and retake one on every frame.
    pub fn retake<'a>(&mut self, agents: impl IntoIterator<Item = &'a Instance<G>>) {
        let mut count: usize = 0;
        self.seen.clear();
        for agent in agents {
            match self.agents.get_mut(count) {
                Some(copy) => copy.clone_from(agent),
                None => self.agents.push(agent.clone()),
            }
            count += 1;
            if let Some(group) = agent.group().filter(|group| self.seen.insert(group.identity())) {
                match self.groups.get_mut(self.seen.len() - 1) {
                    Some(copy) => copy.retake(group),
                    None => self.groups.push(GroupSnapshot::of(group)),
                }
            }
        }
        self.agents.truncate(count);
        self.groups.truncate(self.seen.len());
    }

    /// Puts the groups' keys back as they were, and gives the agents as they were, in order, to clone into place.
    ///
    /// The game's handles to the groups stay valid. No hook runs, since the game rolls its own world back too.
    #[must_use = "the agents are rolled back only when the game clones these into their places"]
    pub fn roll_back(&self) -> &[Instance<G>] {
        self.groups.iter().for_each(GroupSnapshot::roll_back);
        &self.agents
    }
}

impl<G: Game> Clone for Snapshot<G> {
    fn clone(&self) -> Self {
        Self { agents: self.agents.clone(), groups: self.groups.clone(), seen: self.seen.clone() }
    }
}

impl<G: Game> fmt::Debug for Snapshot<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("agents", &self.agents.len()).field("groups", &self.groups.len()).finish()
    }
}
