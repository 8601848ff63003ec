//! A* and breadth-first search. Both keep every board that they have seen, up to a memory limit.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{
    progress::{Limit, Watch},
    tree::{Automaton, automaton},
};
use crate::{Move, Position, Result, heuristic::Estimator};

/// Beside the board: its depth and last move, its place in a queue, and the hash table while that grows.
const BYTES_FOR_A_NODE: usize = 28;

/// Boards in the order in which they were first seen.
struct Seen {
    cells: usize,
    boards: Vec<u8>,
    /// The length and the last move of the shortest path known.
    paths: Vec<(u16, Move)>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    capacity: usize,
}

impl Seen {
    fn new(start: &Position, watch: &Watch) -> Seen {
        let cells = start.shape().cells();
        let capacity = (watch.limits.memory.unwrap_or(u64::MAX) / (cells + BYTES_FOR_A_NODE) as u64).clamp(1, 1 << 31);
        let (numbers, hasher) = Default::default();
        let mut seen =
            Seen { cells, boards: Vec::new(), paths: Vec::new(), numbers, hasher, capacity: capacity as usize };
        seen.add(start, (0, Move::Up));
        seen
    }

    fn board(&self, number: u32) -> &[u8] {
        &self.boards[number as usize * self.cells..][..self.cells]
    }

    fn find(&self, position: &Position) -> Option<u32> {
        self.numbers
            .find(self.hasher.hash_one(position.homes()), |&number| self.board(number) == position.homes())
            .copied()
    }

    /// Numbers a new board, unless memory is used up.
    fn add(&mut self, position: &Position, path: (u16, Move)) -> Option<u32> {
        let number = Some(self.paths.len()).filter(|&count| count < self.capacity)? as u32;
        self.boards.try_reserve(self.cells).and(self.paths.try_reserve(1)).ok()?;
        self.boards.extend(position.homes());
        self.paths.push(path);
        let hash = |&number: &u32| self.hasher.hash_one(&self.boards[number as usize * self.cells..][..self.cells]);
        self.numbers.try_reserve(1, hash).ok()?;
        self.numbers.insert_unique(hash(&number), number, hash);
        Some(number)
    }

    fn path_to(&self, mut position: Position) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((1.., step)) = self.find(&position).map(|number| self.paths[number as usize]) {
            moves.push(step);
            position.step(step.opposite());
        }
        moves.reverse();
        moves
    }

    /// Every legal move but the one back to the parent.
    fn moves(&self, number: u32, position: &Position, automaton: &Automaton) -> impl Iterator<Item = Move> + use<> {
        let state = match self.paths[number as usize] {
            (0, _) => automaton::START,
            (_, last) => automaton.after(automaton::START, last),
        };
        Move::each_in(automaton.moves(state, position.blank()))
    }
}

fn conclude(moves: Vec<Move>, watch: &Watch) {
    watch.with(|progress| {
        progress.lower_bound = moves.len() as u32;
        progress.best = Some(moves);
    });
}

pub(crate) fn breadth_first(start: &Position, watch: &Watch) {
    if start.is_solved() {
        return conclude(Vec::new(), watch);
    }
    let (mut seen, mut position, mut meter) = (Seen::new(start, watch), start.clone(), watch.meter());
    let (automaton, mut searched) = (Automaton::new(start.shape(), false), 0);
    for number in 0.. {
        let depth = seen.paths[number as usize].0 + 1;
        if std::mem::replace(&mut searched, depth) < depth {
            watch.with(|progress| progress.lower_bound = progress.lower_bound.max(depth.into()));
        }
        position.arrange(seen.board(number));
        meter.expanded += 1;
        for step in seen.moves(number, &position, &automaton) {
            if !meter.allows(1) {
                return;
            }
            let slide = position.step(step);
            if seen.find(&position).is_none() && seen.add(&position, (depth, step)).is_none() {
                return watch.stop(Limit::Memory);
            }
            if position.is_solved() {
                return conclude(seen.path_to(position), watch);
            }
            position.apply(slide.reversed());
        }
    }
}

/// A board is opened again when a shorter path to it turns up, so inconsistent heuristics are safe.
pub(crate) fn a_star<E: Estimator>(estimator: &E, start: &Position, watch: &Watch) -> Result<()> {
    let (mut seen, mut position, mut meter) = (Seen::new(start, watch), start.clone(), watch.meter());
    let automaton = Automaton::new(start.shape(), false);
    let estimate = estimator.value(&estimator.start(start)?);
    watch.with(|progress| progress.estimate = estimate);
    // By cost above the estimate. Each is a stack, so that ties go to the deeper board.
    let mut open: Vec<Vec<u32>> = vec![vec![0]];
    let mut expanded_at: Vec<u16> = Vec::new();
    for level in 0.. {
        let cost = estimate + level as u32;
        watch.with(|progress| progress.lower_bound = progress.lower_bound.max(cost));
        while let Some(number) = open.get_mut(level).and_then(Vec::pop) {
            let depth = seen.paths[number as usize].0;
            expanded_at.resize(seen.paths.len(), u16::MAX);
            if std::mem::replace(&mut expanded_at[number as usize], depth) == depth {
                continue;
            }
            position.arrange(seen.board(number));
            if position.is_solved() {
                conclude(seen.path_to(position), watch);
                return Ok(());
            }
            let state = estimator.start(&position)?;
            meter.expanded += 1;
            for step in seen.moves(number, &position, &automaton) {
                if !meter.allows(1) {
                    return Ok(());
                }
                let (slide, path) = (position.step(step), (depth + 1, step));
                let child = match seen.find(&position) {
                    Some(known) if seen.paths[known as usize].0 <= path.0 => None,
                    Some(known) => Some(known),
                    None => match seen.add(&position, path) {
                        None => {
                            watch.stop(Limit::Memory);
                            return Ok(());
                        }
                        added => added,
                    },
                };
                if let Some(child) = child {
                    seen.paths[child as usize] = path;
                    let child_cost = u32::from(path.0) + estimator.value(&estimator.slide(&state, &position, slide));
                    let child_level = (child_cost.max(cost) - estimate) as usize;
                    open.resize_with(open.len().max(child_level + 1), Vec::new);
                    open[child_level].push(child);
                }
                position.apply(slide.reversed());
            }
        }
    }
    Ok(())
}
