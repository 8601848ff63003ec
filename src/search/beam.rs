//! Beam search: breadth-first, keeping only the most promising nodes of each depth. It gives upper bounds.

use std::{
    hash::{BuildHasher, Hasher},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};

use super::{
    Watch,
    automaton::{self, Automaton},
    tree::Scalar,
};
use crate::{Move, Shape, heuristic::Estimator, sys::Cores};

/// On larger boards a beam loses its way too early to be worth its time.
pub(super) const MAX_CELLS: usize = 64;
/// The depths that a beam may go on for without coming nearer.
const PATIENCE: usize = 60;
const SPARE_DEPTHS: u32 = 4;
const NARROWEST_IN_A_HURRY: usize = 50;
const MAX_BYTES: usize = 200 << 20;
const PARENTS_IN_A_TASK: usize = 1 << 10;

pub(crate) struct Beam<'a> {
    pub width: usize,
    /// Longer solutions are of no use.
    pub longest: u32,
    /// The beam narrows so as to finish by then.
    pub give_up_at: Option<Duration>,
    pub watch: &'a Watch<'a>,
    pub cores: &'a Cores,
}

/// Makes the children of a depth's nodes.
pub(super) trait Breeder: Sync {
    type Node: Copy + Send + Sync;

    fn shape(&self) -> Shape;

    fn root(&self, longest: u32, automaton: &Automaton) -> Option<Self::Node>;

    /// Adds the children that may be solved in `left` more moves. Returns how many it made, kept or not.
    fn breed(
        &self,
        parents: &[Self::Node],
        left: u32,
        automaton: &Automaton,
        offspring: &mut Offspring<Self::Node>,
    ) -> u64;
}

/// The children of one task's parents.
pub(super) struct Offspring<N> {
    hasher: DefaultHashBuilder,
    nodes: Vec<N>,
    labels: Vec<Label>,
    solved: Option<usize>,
}

#[derive(Clone, Copy)]
struct Label {
    /// Stands for the board. A collision only costs a candidate.
    hash: u64,
    guess: u32,
    /// The parent's place in its task, then two bits for the move.
    origin: u32,
}

impl<N> Offspring<N> {
    /// Word by word, which is inlined where a slice's hash is not.
    #[inline(always)]
    pub fn hash(&self, words: &[u32]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        words.iter().for_each(|&word| hasher.write_u32(word));
        hasher.finish()
    }

    #[inline(always)]
    pub fn add(&mut self, node: N, (parent, step): (u16, Move), guess: u32, hash: u64, solved: bool) {
        if solved {
            self.solved.get_or_insert(self.nodes.len());
        }
        self.nodes.push(node);
        self.labels.push(Label { hash, guess, origin: u32::from(parent) << 2 | step as u32 });
    }
}

fn origin_in_depth(task: usize, label: &Label) -> u32 {
    ((task * PARENTS_IN_A_TASK) << 2) as u32 + label.origin
}

impl Beam<'_> {
    /// The moves of a solution, or else those to the most promising board that it saw.
    pub(super) fn run<B: Breeder>(&self, breeder: &B) -> Option<Vec<Move>> {
        let bytes_each = 4 * (size_of::<B::Node>() + size_of::<Label>()) + 4 * self.longest as usize;
        let width = self.width.min(MAX_BYTES / bytes_each);
        let (automaton, hasher) = (Automaton::new(breeder.shape(), false), DefaultHashBuilder::default());
        let mut parents = vec![breeder.root(self.longest, &automaton)?];
        let mut broods: Vec<Offspring<B::Node>> = Vec::new();
        let (mut origins, mut seen) = (Vec::<Vec<u32>>::new(), HashTable::new());
        // Its guess, its depth and its origin.
        let mut nearest: Option<(u32, usize, u32)> = None;
        let (started, mut expanded) = (self.watch.elapsed(), 0);
        for left in (0..self.longest).rev() {
            let empty = || Offspring { hasher: hasher.clone(), nodes: Vec::new(), labels: Vec::new(), solved: None };
            broods.resize_with(parents.len().div_ceil(PARENTS_IN_A_TASK), empty);
            let is_lost = parents.is_empty() || nearest.is_some_and(|(_, depth, _)| origins.len() > depth + PATIENCE);
            if is_lost || !self.breed_all(breeder, &parents, left, &automaton, &mut broods) {
                break;
            }
            let solved =
                |(task, brood): (usize, &Offspring<_>)| Some(origin_in_depth(task, &brood.labels[brood.solved?]));
            if let Some(last) = broods.iter().enumerate().find_map(solved) {
                return Some(trace(last, &origins));
            }
            let depth = origins.len();
            let best_of = |(task, brood): (usize, &Offspring<_>)| {
                brood
                    .labels
                    .iter()
                    .min_by_key(|label| label.guess)
                    .map(|it| (it.guess, depth, origin_in_depth(task, it)))
            };
            nearest = broods.iter().enumerate().filter_map(best_of).chain(nearest).min();
            expanded += parents.len();
            // A guess is about twice the moves left, which is nearer the truth than a loose bound is.
            let depths = nearest.map_or(left, |(guess, ..)| left.min(guess));
            let width = width.min(self.affordable(started, expanded, depths));
            origins.push(select(&broods, width, &mut seen, &mut parents));
        }
        nearest.map(|(_, depth, origin)| trace(origin, &origins[..depth]))
    }

    /// The width at which `depths` more would end a little before it must give up, at its pace so far.
    fn affordable(&self, started: Duration, expanded: usize, depths: u32) -> usize {
        let Some(end) = self.give_up_at else { return usize::MAX };
        let now = self.watch.elapsed();
        let nodes = expanded as f64 * end.saturating_sub(now).div_duration_f64(now - started);
        ((nodes / f64::from(depths + SPARE_DEPTHS)) as usize).max(NARROWEST_IN_A_HURRY)
    }

    /// Returns false if the time or the nodes ran out.
    fn breed_all<B: Breeder>(
        &self,
        breeder: &B,
        parents: &[B::Node],
        left: u32,
        automaton: &Automaton,
        broods: &mut [Offspring<B::Node>],
    ) -> bool {
        let (worth_helpers, stopped) = (broods.len() >= 4, AtomicBool::new(false));
        let tasks = Mutex::new(parents.chunks(PARENTS_IN_A_TASK).zip(broods));
        let task = || {
            let Some((parents, brood)) = tasks.lock().unwrap_or_else(PoisonError::into_inner).next() else {
                return false;
            };
            brood.nodes.clear();
            brood.labels.clear();
            let mut meter = self.watch.meter();
            (meter.pause_at, meter.expanded) = (self.give_up_at, parents.len() as u64);
            let allowed = meter.allows(breeder.breed(parents, left, automaton, brood));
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

/// Fills `kept` with up to `width` different children of the least guesses, and returns their origins.
fn select<N: Copy>(broods: &[Offspring<N>], width: usize, seen: &mut HashTable<u64>, kept: &mut Vec<N>) -> Vec<u32> {
    let guesses = || broods.iter().flat_map(|brood| &brood.labels).map(|label| label.guess as usize);
    let mut counts = vec![0; guesses().max().unwrap_or(0) + 1];
    guesses().for_each(|guess| counts[guess] += 1);
    let (mut room, mut cutoff) = (width, 0);
    while cutoff < counts.len() && counts[cutoff] <= room {
        room -= counts[cutoff];
        cutoff += 1;
    }
    let mut origins = Vec::with_capacity(width.min(guesses().count()));
    seen.clear();
    kept.clear();
    for (task, brood) in broods.iter().enumerate() {
        for (label, node) in brood.labels.iter().zip(&brood.nodes) {
            let at_cutoff = label.guess as usize == cutoff;
            if label.guess as usize > cutoff || at_cutoff && room == 0 {
                continue;
            }
            match seen.entry(label.hash, |&hash| hash == label.hash, |&hash| hash) {
                Entry::Occupied(_) => room += usize::from(!at_cutoff),
                Entry::Vacant(place) => {
                    place.insert(label.hash);
                    room -= usize::from(at_cutoff);
                    kept.push(*node);
                    origins.push(origin_in_depth(task, label));
                }
            }
        }
    }
    origins
}

fn trace(mut origin: u32, origins: &[Vec<u32>]) -> Vec<Move> {
    let mut moves = vec![Move::ALL[origin as usize % 4]];
    for depth in origins.iter().rev() {
        origin = depth[origin as usize / 4];
        moves.push(Move::ALL[origin as usize % 4]);
    }
    moves.reverse();
    moves
}

/// Breeds a node at a time, under any heuristic.
pub(super) struct Stepwise<'a, E: Estimator>(pub &'a Scalar<'a, E>);

impl<E: Estimator> Breeder for Stepwise<'_, E> {
    type Node = ([u8; MAX_CELLS], E::State, automaton::State);

    fn shape(&self) -> Shape {
        self.0.root.position.shape()
    }

    fn root(&self, _: u32, _: &Automaton) -> Option<Self::Node> {
        let mut homes = [0; MAX_CELLS];
        homes[..self.shape().cells()].copy_from_slice(self.0.root.position.homes());
        Some((homes, self.0.root.state, automaton::START))
    }

    fn breed(
        &self,
        parents: &[Self::Node],
        left: u32,
        automaton: &Automaton,
        offspring: &mut Offspring<Self::Node>,
    ) -> u64 {
        let (estimator, mut position, mut generated) = (self.0.estimator, self.0.root.position.clone(), 0);
        for (at, (homes, state, pruning)) in (0..).zip(parents) {
            position.arrange(&homes[..self.shape().cells()]);
            for step in Move::each_in(automaton.moves(*pruning, position.blank())) {
                generated += 1;
                let slide = position.step(step);
                let child = estimator.slide(state, &position, slide);
                if estimator.value(&child) <= left {
                    let mut homes = *homes;
                    homes.swap(slide.from(), slide.to());
                    let solved = estimator.value(&child) == 0 && position.is_solved();
                    let (node, hash) =
                        ((homes, child, automaton.after(*pruning, step)), offspring.hasher.hash_one(homes));
                    offspring.add(node, (at, step), estimator.guess(&child), hash, solved);
                }
                position.apply(slide.reversed());
            }
        }
        generated
    }
}
