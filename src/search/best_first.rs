//! A* and breadth-first search. Both keep every board that they have seen, up to a memory limit.

use super::{
    progress::{Limit, Watch},
    seen::Seen,
    tree::{Automaton, automaton},
    weighted::unweighted,
};
use crate::{Move, Position, Result, heuristic::Estimator};

/// The length and the last move of the shortest path known.
type Way = (u16, Move);

impl Seen<Way> {
    fn starting_at(start: &Position, memory: u64) -> Self {
        Seen::new(start.homes(), (0, Move::Up), memory)
    }

    fn path_to(&self, mut position: Position) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((1.., step)) = self.find(position.homes()).map(|number| self.ways[number as usize]) {
            moves.push(step);
            position.step(step.opposite());
        }
        moves.reverse();
        moves
    }

    /// Every legal move but the one back to the parent.
    fn moves(&self, number: u32, position: &Position, automaton: &Automaton) -> impl Iterator<Item = Move> + use<> {
        let state = match self.ways[number as usize] {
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

pub(crate) fn breadth_first(start: &Position, memory: u64, watch: &Watch) {
    if start.is_solved() {
        return conclude(Vec::new(), watch);
    }
    let (mut seen, mut position, mut meter) = (Seen::starting_at(start, memory), start.clone(), watch.meter());
    let (automaton, mut searched) = (Automaton::new(start.shape(), false), 0);
    for number in 0.. {
        let depth = seen.ways[number as usize].0 + 1;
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
            if seen.find(position.homes()).is_none() && seen.add(position.homes(), (depth, step)).is_none() {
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
///
/// The estimator's values are a heuristic's times `weight`, which is 1 for a proof.
pub(crate) fn a_star<E: Estimator>(
    (estimator, weight): (&E, f64),
    start: &Position,
    memory: u64,
    watch: &Watch,
) -> Result<()> {
    let (mut seen, mut position, mut meter) = (Seen::starting_at(start, memory), start.clone(), watch.meter());
    let automaton = Automaton::new(start.shape(), false);
    let estimate = estimator.value(&estimator.start(start)?);
    watch.with(|progress| progress.estimate = unweighted(estimate, weight));
    // By f. Each is a stack, so that ties go to the deeper board.
    let mut open: Vec<Vec<u32>> = vec![Vec::new(); estimate as usize + 1];
    open[estimate as usize].push(0);
    let (mut expanded_at, mut cost) = (Vec::<u16>::new(), estimate);
    while (cost as usize) < open.len() {
        watch.with(|progress| progress.lower_bound = progress.lower_bound.max(unweighted(cost, weight)));
        while let Some(number) = open[cost as usize].pop() {
            let depth = seen.ways[number as usize].0;
            expanded_at.resize(seen.ways.len(), u16::MAX);
            if std::mem::replace(&mut expanded_at[number as usize], depth) == depth {
                continue;
            }
            position.arrange(seen.board(number));
            if position.is_solved() {
                watch.with(|progress| progress.offer(seen.path_to(position)));
                return Ok(());
            }
            let state = estimator.start(&position)?;
            meter.expanded += 1;
            for step in seen.moves(number, &position, &automaton) {
                if !meter.allows(1) {
                    return Ok(());
                }
                let (slide, path) = (position.step(step), (depth + 1, step));
                let child = match seen.find(position.homes()) {
                    Some(known) if seen.ways[known as usize].0 <= path.0 => None,
                    Some(known) => Some(known),
                    None => match seen.add(position.homes(), path) {
                        None => {
                            watch.stop(Limit::Memory);
                            return Ok(());
                        }
                        added => added,
                    },
                };
                if let Some(child) = child {
                    seen.ways[child as usize] = path;
                    let child_cost = u32::from(path.0) + estimator.value(&estimator.slide(&state, &position, slide));
                    // In a proof, a child's f is no less than its parent's. With a weight it falls on the way to the goal.
                    cost = if weight > 1.0 { cost.min(child_cost) } else { cost };
                    let child_level = child_cost.max(cost) as usize;
                    open.resize_with(open.len().max(child_level + 1), Vec::new);
                    open[child_level].push(child);
                }
                position.apply(slide.reversed());
            }
        }
        cost += 1;
    }
    Ok(())
}
