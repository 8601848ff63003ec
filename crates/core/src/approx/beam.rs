//! Beam search: breadth-first, keeping only the most promising nodes of each depth. It gives upper bounds.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use hashbrown::{HashTable, hash_table::Entry};
use parking_lot::Mutex;

use super::{reduction::reduce, staged::trace};
use crate::{
    Move, Position,
    search::{
        Sides,
        algorithms::{Hook, greedy_beam},
        progress::Monitor,
        space::{
            Reached, Space,
            variant::{Graph, VariantSpace},
        },
        tree::{Candidate, Layer, PARENTS_IN_A_TASK, Tree},
    },
    sys::Cores,
};

/// The depths that a beam may go on for without coming nearer.
const PATIENCE: usize = 60;
const SPARE_DEPTHS: u32 = 4;
const NARROWEST_IN_A_HURRY: usize = 50;
const MAX_BYTES: usize = 200 << 20;

pub(crate) struct Beam<'a> {
    pub width: usize,
    /// Longer solutions are of no use.
    pub longest: u32,
    /// The beam narrows so as to finish by then.
    pub give_up_at: Option<Duration>,
    /// The beam ends at once when this is raised.
    pub abandon: Option<&'a AtomicBool>,
    pub monitor: &'a Monitor<'a>,
    pub cores: &'a Cores,
}

/// The children of one task's parents.
#[derive(Default)]
struct Task {
    candidates: Vec<Candidate>,
    solved: Option<Candidate>,
}

/// The parent's place in its layer, above two bits for the move.
fn origin(task: usize, child: &Candidate) -> u32 {
    ((task * PARENTS_IN_A_TASK + usize::from(child.parent)) << 2) as u32 | child.step as u32
}

impl Beam<'_> {
    /// A solution from one side, as moves from the start. A beam that loses its way leaves the rest to the reduction.
    pub fn run_from(&self, sides: &Sides, side: usize, start: &Position) -> Option<Vec<Move>> {
        let mut moves = self.run(sides.tree(side))?;
        let mut end = if side == 0 { start.clone() } else { start.reversed() };
        for &step in moves.iter() {
            end.step(step);
        }
        moves.extend(reduce(&end));
        Some(Sides::forwards(side, moves))
    }

    /// As [`run_from`](Self::run_from), for a problem that has no kernel. A solution goes straight into the bounds.
    pub fn run_in<const CELLS: usize>(&self, graph: &Graph<CELLS>) -> Option<Vec<Move>> {
        let mut space = VariantSpace::new(graph);
        let problem = graph.problem;
        let mut hook = Hook::new(self.monitor, 2 * MAX_BYTES as u64);
        (hook.counter.pause_at, hook.counter.abandon) = (self.give_up_at, self.abandon);
        let width = self.width.min(MAX_BYTES / (CELLS + 16) / (2 * self.longest as usize + 16));
        let start = Reached::root(space.node(problem.tiles()).ok()?);
        let nearest = greedy_beam(&mut space, start, width, &mut hook)?;
        let rest = problem.restarted_at(&problem.board().after(&nearest).ok()?).ok()?;
        Some([nearest, reduce(rest.position())].concat())
    }

    /// The moves of a solution, or else those to the most promising board that it saw.
    fn run(&self, tree: &dyn Tree) -> Option<Vec<Move>> {
        let mut layer = tree.first_layer(self.longest)?;
        let bytes_each = 4 * (layer.node_bytes() + size_of::<Candidate>()) + 4 * self.longest as usize;
        let width = self.width.min(MAX_BYTES / bytes_each);
        let mut tasks = Vec::<Task>::new();
        let mut origins = Vec::<Vec<u32>>::new();
        let mut seen = HashTable::new();
        // Its guess, its depth and its origin.
        let mut nearest: Option<(u32, usize, u32)> = None;
        let started = self.monitor.elapsed();
        let mut expanded = 0;
        for left in (0..self.longest).rev() {
            tasks.resize_with(layer.len().div_ceil(PARENTS_IN_A_TASK), Task::default);
            let is_lost = tasks.is_empty() || nearest.is_some_and(|(_, depth, _)| origins.len() > depth + PATIENCE);
            if is_lost || !self.expand(&*layer, left, &mut tasks) {
                break;
            }
            if let Some(last) = tasks.iter().enumerate().find_map(|(at, task)| Some(origin(at, &task.solved?))) {
                return Some(trace(&origins, last));
            }
            let best_of = |(at, task): (usize, &Task)| {
                task.candidates.iter().min_by_key(|it| it.guess).map(|it| (it.guess, origins.len(), origin(at, it)))
            };
            nearest = tasks.iter().enumerate().filter_map(best_of).chain(nearest).min();
            expanded += layer.len();
            // A guess is about twice the moves left, which is nearer the truth than a loose bound is.
            let depths = nearest.map_or(left, |(guess, ..)| left.min(guess));
            let kept = select(&tasks, width.min(self.affordable(started, expanded, depths)), &mut seen);
            let origin_of =
                |&(task, at): &(u32, u32)| origin(task as usize, &tasks[task as usize].candidates[at as usize]);
            origins.push(kept.iter().map(origin_of).collect());
            layer.descend(&kept);
        }
        nearest.map(|(_, depth, origin)| trace(&origins[..depth], origin))
    }

    /// The width at which `depths` more would end a little before it must give up, at its pace so far.
    fn affordable(&self, started: Duration, expanded: usize, depths: u32) -> usize {
        let Some(end) = self.give_up_at else { return usize::MAX };
        let now = self.monitor.elapsed();
        let nodes = expanded as f64 * end.saturating_sub(now).div_duration_f64(now - started);
        ((nodes / f64::from(depths + SPARE_DEPTHS)) as usize).max(NARROWEST_IN_A_HURRY)
    }

    /// Returns false if the time or the nodes ran out.
    fn expand(&self, layer: &dyn Layer, left: u32, tasks: &mut [Task]) -> bool {
        let worth_helpers = tasks.len() >= 4;
        let stopped = AtomicBool::new(false);
        let tasks = Mutex::new(tasks.iter_mut().enumerate());
        let task = || {
            let Some((at, task)) = tasks.lock().next() else { return false };
            let mut counter = self.monitor.counter();
            let parents = PARENTS_IN_A_TASK.min(layer.len() - at * PARENTS_IN_A_TASK);
            (counter.pause_at, counter.abandon, counter.expanded) = (self.give_up_at, self.abandon, parents as u64);
            let generated;
            (generated, task.solved) = layer.expand(at, left, &mut task.candidates);
            let allowed = counter.allows(generated);
            stopped.fetch_or(!allowed, Ordering::Relaxed);
            allowed
        };
        if worth_helpers {
            self.cores.drain(task)
        } else {
            while task() {}
        }
        !stopped.into_inner()
    }
}

/// Up to `width` different children of the least guesses, each as its task and its place in that.
fn select(tasks: &[Task], width: usize, seen: &mut HashTable<u64>) -> Vec<(u32, u32)> {
    let guesses = || tasks.iter().flat_map(|task| &task.candidates).map(|child| child.guess as usize);
    let mut counts = vec![0; guesses().max().unwrap_or(0) + 1];
    for guess in guesses() {
        counts[guess] += 1;
    }
    let (mut room, mut cutoff) = (width, 0);
    while cutoff < counts.len() && counts[cutoff] <= room {
        room -= counts[cutoff];
        cutoff += 1;
    }
    let mut kept = Vec::with_capacity(width.min(guesses().count()));
    seen.clear();
    for (number, task) in (0..).zip(tasks) {
        for (at, child) in (0..).zip(&task.candidates) {
            let at_cutoff = child.guess as usize == cutoff;
            if child.guess as usize > cutoff || at_cutoff && room == 0 {
                continue;
            }
            match seen.entry(child.hash, |&hash| hash == child.hash, |&hash| hash) {
                Entry::Occupied(_) => room += usize::from(!at_cutoff),
                Entry::Vacant(place) => {
                    place.insert(child.hash);
                    room -= usize::from(at_cutoff);
                    kept.push((number, at));
                }
            }
        }
    }
    kept
}
