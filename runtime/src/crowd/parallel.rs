//! A crowd's frame on several threads.
//!
//! Agents affect each other only through their groups. So those with no group are ticked wherever they lie, and then
//! each group's members in order on one thread.

use rustc_hash::FxHashMap;

use super::Crowd;
use super::seat::{Alarm, Seat, Time};
use crate::game::Game;
use crate::instance::Instance;
use crate::panics::DeferredPanic;

/// An agent's index, alarm and seat.
type Place<'a, G> = (usize, &'a mut Alarm, &'a mut Seat<G>);

/// What one thread has done in a frame.
struct Worker<'a, 'w, G: Game> {
    world: &'a mut G::World<'w>,
    frame: (Time, Time),
    dt: f64,
    ticked: Vec<usize>,
    panic: DeferredPanic,
}

impl<G: Game> Worker<'_, '_, G> {
    #[inline]
    fn tick_if_due(&mut self, (index, alarm, seat): Place<'_, G>) {
        if alarm.is_due(self.frame.1.now) {
            self.ticked.push(index);
            self.panic.run(|| {
                seat.take_turn(alarm, self.frame, |instance, entity| {
                    instance.tick(self.world, entity, self.dt);
                });
            });
        }
    }

    /// Ticks those that have no group. Returns the index of each other one that is due, and its group's identity.
    fn tick_loners<'p>(&mut self, places: impl Iterator<Item = Place<'p, G>>) -> Vec<(usize, usize)> {
        let (mut members, now) = (Vec::new(), self.frame.1.now);
        for place in places.filter(|(_, alarm, _)| alarm.is_due(now)) {
            match place.2.instance.as_ref().and_then(Instance::group) {
                Some(group) => members.push((place.0, group.identity())),
                None => self.tick_if_due(place),
            }
        }
        members
    }
}

impl<G: Game> Crowd<G> {
    /// A [`tick`](Self::tick) on one thread for each of `worlds`, the caller's included. With none, no agent has a turn.
    ///
    /// Every agent ends up just as on one thread, provided that what one writes to a world is not read by another in the
    /// same frame. So give each thread a view of the last frame, and a list of its own to put commands in.
    ///
    /// # Panics
    /// As [`tick`](Self::tick) does.
    pub fn tick_parallel<'w>(&mut self, worlds: &mut [G::World<'w>], dt: f64)
    where
        G::World<'w>: Send,
    {
        let frame: (Time, Time) = self.begin_frame(dt);
        if worlds.is_empty() {
            return;
        }
        let share: usize = self.seats.len().div_ceil(worlds.len()).max(1);
        let worker = |world| Worker::<G> { world, frame, dt, ticked: Vec::new(), panic: DeferredPanic::default() };
        let mut workers: Vec<Worker<'_, 'w, G>> = worlds.iter_mut().map(worker).collect();

        let chunks = self.alarms.chunks_mut(share).zip(self.seats.chunks_mut(share)).enumerate();
        let members = on_threads(workers.iter_mut().zip(chunks), |(worker, (chunk, (alarms, seats)))| {
            worker.tick_loners(
                (chunk * share..).zip(alarms).zip(seats).map(|((index, alarm), seat)| (index, alarm, seat)),
            )
        });
        let shares: Vec<Vec<Place<'_, G>>> = self.share_groups(&members.concat(), workers.len());
        on_threads(workers.iter_mut().zip(shares).filter(|(_, places)| !places.is_empty()), |(worker, places)| {
            places.into_iter().for_each(|place| worker.tick_if_due(place));
        });

        let mut panic = DeferredPanic::default();
        for worker in workers {
            self.ticked.extend(worker.ticked);
            panic.keep_first(worker.panic);
        }
        self.ticked.sort();
        panic.resume();
    }

    /// Deals out the groups that have a member which is due. Their sleepers go along, since that member may wake them.
    fn share_groups(&mut self, due: &[(usize, usize)], threads: usize) -> Vec<Vec<Place<'_, G>>> {
        let mut shares: Vec<Vec<Place<'_, G>>> = (0..threads).map(|_| Vec::new()).collect();
        let mut thread_of: FxHashMap<usize, usize> = FxHashMap::default();
        for (_, group) in due {
            let next: usize = thread_of.len() % threads;
            thread_of.entry(*group).or_insert(next);
        }
        let mut due = due.iter().peekable();
        let places = self.alarms.iter_mut().zip(&mut self.seats).enumerate().take_while(|_| !thread_of.is_empty());
        for (index, (alarm, seat)) in places {
            let group = due.next_if(|(due, _)| *due == index).map(|(_, group)| *group);
            let group = group.or_else(|| alarm.group.as_ref().map(|(group, _)| group.identity()));
            if let Some(thread) = group.and_then(|group| thread_of.get(&group)) {
                shares[*thread].push((index, alarm, seat));
            }
        }
        shares
    }
}

/// Does the first job on this thread, and each other one on a thread of its own.
fn on_threads<J: Send, R: Send>(mut jobs: impl Iterator<Item = J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let (first, work) = (jobs.next(), &work);
        let others: Vec<_> = jobs.map(|job| scope.spawn(move || work(job))).collect();
        let joined =
            others.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        first.map(work).into_iter().chain(joined).collect()
    })
}
