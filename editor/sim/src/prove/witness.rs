//! Plays a real run towards some vertices of a graph: the engine keeps its own time and draws, and the game steers.

use fastrand::Rng;
use treewright_model::BuiltIn;
use treewright_runtime::NodeIndex;
use treewright_runtime::steering::state_that_draws;

use super::graph::{Chooser, Graph, Kind, UNREACHABLE, VertexId};
use super::model::Model;
use super::precision::Doubt;
use super::search::{Budget, Search, Spent};
use super::tick::{Arrival, Move, Player, Question, State, run_tick};

/// How many runs are tried where the way depends on a draw, on the order of timers, or on neither.
const ATTEMPTS: [u64; 3] = [4000, 48, 1];
/// The ticks that all attempts may take together.
const MAX_TICKS: u64 = 2_000_000;

/// A run that has reached a target.
pub struct Witness {
    pub seed: u64,
    /// Each with its tick.
    pub moves: Vec<(u32, Move)>,
    pub state: State,
    pub target: VertexId,
}

struct Guide<'a> {
    graph: &'a Graph,
    distances: &'a [u32],
    moves: Vec<(u32, Move)>,
    tick: u32,
    /// Until this tick the game changes nothing, if that keeps a target in reach.
    idle_until: u32,
    has_acted: bool,
}

impl Player for Guide<'_> {
    fn is_real(&self) -> bool {
        true
    }

    fn answer(&mut self, question: Question, key: &dyn Fn() -> Vec<u8>) -> Option<usize> {
        let edges = self.graph.playable_edges(self.graph.find(&key())?);
        let distance = |answer: usize| edges.get(answer).map_or(UNREACHABLE, |edge| self.distances[edge.to as usize]);
        if self.tick < self.idle_until && distance(question.usual) != UNREACHABLE {
            return Some(question.usual);
        }
        let best: usize = (0..edges.len()).min_by_key(|answer| (distance(*answer), *answer != question.usual))?;
        self.has_acted |= best != question.usual;
        (distance(best) != UNREACHABLE).then_some(best)
    }

    fn note(&mut self, done: Move) {
        self.moves.push((self.tick, done));
    }
}

/// A real run to one of `targets`, or else what the graph leaves open on its ways there.
pub fn find_witness(
    search: &Search<'_>,
    targets: &[VertexId],
    budget: Budget<'_>,
) -> Result<Result<Witness, Doubt>, Spent> {
    let (graph, model): (&Graph, &Model) = (&search.graph, search.model);
    let distances: Vec<u32> = graph.distances(targets.iter().copied());
    let way: Vec<VertexId> = shortest_way(graph, &distances);
    let has_draws: bool = model.nodes.iter().any(|node| node.is_random);
    let attempts: u64 = match graph.doubt(graph.ids()).timers.is_empty() {
        _ if way.is_empty() => 0,
        _ if has_draws => ATTEMPTS[0],
        false => ATTEMPTS[1],
        true => ATTEMPTS[2],
    };
    // A seed is a state of the generator, so these decide the first draw, however unlikely it is.
    let rare = way.iter().any(|id| graph.vertex(*id).kind == Kind::Choice(Chooser::Draw)).then(|| {
        let of_nodes = model.nodes.iter().flat_map(|node| node.draws.values.iter().copied());
        of_nodes.chain([state_that_draws(0.0), state_that_draws(1.0)]).take(64)
    });
    let seeds = (0..attempts).map(|attempt| model.scenario.seed.wrapping_add(if has_draws { attempt } else { 0 }));
    let seeds = seeds.clone().take(16).chain(rare.into_iter().flatten()).chain(seeds.skip(16));
    let mut ticks_left: u64 = MAX_TICKS;
    for (attempt, seed) in (0..).zip(seeds) {
        let mut dawdling: Option<Rng> =
            (attempt % 4 == 3 || (attempt > 0 && !has_draws)).then(|| Rng::with_seed(attempt));
        budget.check_time()?;
        if let Some(witness) = play(search, &distances, seed, dawdling.as_mut(), &mut ticks_left, budget)? {
            return Ok(Ok(witness));
        }
    }
    Ok(Err(graph.doubt(way)))
}

/// Empty if there is none.
fn shortest_way(graph: &Graph, distances: &[u32]) -> Vec<VertexId> {
    let nearer = |id: &VertexId| {
        let mut targets = graph.playable_edges(*id).iter().map(|edge| edge.to);
        targets.find(|to| distances[*to as usize] < distances[*id as usize])
    };
    std::iter::successors((distances[0] != UNREACHABLE).then_some(0), nearer).collect()
}

/// With `dawdling`, the game lets a random time pass after each thing that it does.
fn play(
    search: &Search<'_>,
    distances: &[u32],
    seed: u64,
    mut dawdling: Option<&mut Rng>,
    ticks_left: &mut u64,
    budget: Budget<'_>,
) -> Result<Option<Witness>, Spent> {
    let Search { model, precision, graph, .. } = search;
    let mut state = State::initial(model, seed);
    let idle_until: u32 = if dawdling.as_mut().is_some_and(|rng| rng.bool()) { 2 } else { 0 };
    let mut guide = Guide { graph, distances, moves: Vec::new(), tick: 0, idle_until, has_acted: idle_until > 0 };
    let (mut nearest, mut give_up_at): (u32, u32) = (UNREACHABLE, u32::MAX);
    while guide.tick < give_up_at && *ticks_left > 0 {
        *ticks_left -= 1;
        if ticks_left.is_multiple_of(1024) {
            budget.check_time()?;
        }
        guide.tick = u32::try_from(state.instance.ticks() + 1).unwrap_or(u32::MAX);
        let Arrival { key, kind, .. } = run_tick(model, precision, &mut state, &mut guide);
        let Some(target) = graph.find(&key).filter(|_| !matches!(kind, Kind::Choice(_))) else { break };
        match distances[target as usize] {
            0 => return Ok(Some(Witness { seed, moves: guide.moves, state, target })),
            UNREACHABLE => break,
            distance => {
                let longest: u32 = longest_timer(model, &mut state);
                if let Some(rng) = dawdling.as_mut().filter(|_| std::mem::take(&mut guide.has_acted)) {
                    let pause: u32 =
                        if rng.bool() { rng.u32(0..=longest) } else { longest.saturating_sub(rng.u32(0..3)) };
                    guide.idle_until = guide.tick.saturating_add(pause);
                }
                if distance < nearest {
                    nearest = distance;
                    give_up_at = guide.tick.saturating_add(longest.saturating_mul(4)).saturating_add(64);
                }
            }
        }
    }
    Ok(None)
}

/// The most ticks that anything has left to run.
fn longest_timer(model: &Model, state: &mut State) -> u32 {
    let is_timed =
        |node: &NodeIndex| model.node(*node).timer.is_some() && model.node(*node).built_in != Some(BuiltIn::Cooldown);
    let nodes = state.running.iter().copied().filter(is_timed).chain(model.cooldowns.iter().map(|it| NodeIndex(it[0])));
    let raw = state.instance.raw_state();
    let ticks = nodes.map(|node| u32::try_from(raw.time_left(node).div_ceil(model.step)).unwrap_or(u32::MAX));
    let entries = model.timelines.iter().zip(&state.cursors);
    let of_entries =
        entries.filter_map(|(timeline, at)| Some(timeline.entries.get(at.next)?.tick.saturating_sub(at.ticks?)));
    ticks.chain(of_entries).max().unwrap_or(0)
}
