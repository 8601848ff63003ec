//! A* over a problem's space. Where many tiles are alike, countless paths lead to each board, and only a search that
//! remembers boards gets anywhere.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::Space;
use crate::{
    Limit, Move,
    search::{UpperBounds, progress::Watch, seen::Seen, weighted::unweighted},
};

/// Up to this many distinct boards, remembering them pays.
const FEW_BOARDS: f64 = 1e12;
const NODES_BETWEEN_TURNS: u64 = 1 << 12;

/// The cheapest way known to a board: its cost, and its last turn's direction and length.
type Way = (u32, (Move, u8));

impl<const CELLS: usize> Space<'_, CELLS> {
    /// By tile: the first that has its class and weight. Boards that differ only within these *kinds* are the same.
    fn kinds(&self) -> Vec<u8> {
        let rules = &self.problem.rules;
        let traits = |tile: usize| (rules.classes[tile], rules.weights[tile]);
        (0..rules.shape.cells())
            .map(|tile| (0..tile).find(|&other| traits(other) == traits(tile)).unwrap_or(tile) as u8)
            .collect()
    }

    /// Whether A* is likely to be quicker than IDA*.
    pub fn suits_a_star(&self) -> bool {
        let (kinds, mut counts) = (self.kinds(), [0.0; CELLS]);
        let mut boards = 1.0;
        for (placed, &kind) in (1..).zip(&kinds) {
            counts[usize::from(kind)] += 1.0;
            boards *= f64::from(placed) / counts[usize::from(kind)];
        }
        let is_mostly_alike = counts.iter().any(|&count| 2.0 * count > kinds.len() as f64);
        (boards <= FEW_BOARDS || is_mostly_alike) && !self.heuristic.is_sharp(&self.problem.rules)
    }

    /// Searches until the bounds meet or a limit is reached. Returns the limit if that is `memory`, which the caller may
    /// get round.
    ///
    /// Some board of a cheapest solution is always open at its true cost, so the least open sum is a lower bound. A board
    /// is opened again when a cheaper way to it turns up, so inconsistent heuristics are safe. Estimates count
    /// `weight` times, which is 1 for a proof.
    pub fn a_star(&self, weight: f64, memory: u64, upper_bounds: &mut dyn UpperBounds, watch: &Watch) -> Option<Limit> {
        let (space, kinds, cells) = (self.with_every_path(), self.kinds(), self.problem.tiles.len());
        let key = |tiles: &[u8]| -> [u8; CELLS] {
            std::array::from_fn(|cell| tiles.get(cell).map_or(0, |&tile| kinds[usize::from(tile)]))
        };
        let next_of_kind: Vec<u8> =
            (0..cells).map(|tile| (tile + 1..cells).find(|&it| kinds[it] == kinds[tile]).unwrap_or(0) as u8).collect();
        let (root, weighted) = (space.follow(&[]), |estimate: u32| (weight * f64::from(estimate)) as u32);
        let mut seen = Seen::<Way>::new(&key(&root.tiles)[..cells], (0, (Move::Up, 0)), memory);
        // Ties go to the board that has spent more.
        let mut open = BinaryHeap::from([(Reverse(weighted(root.estimate)), 0, 0)]);
        let (mut meter, mut nodes, mut reads) = (watch.meter(), Vec::new(), Vec::new());
        watch.with(|progress| progress.estimate = root.estimate);

        let (mut level, mut best) = (None, u32::MAX);
        while let Some((Reverse(sum), spent, number)) = open.pop() {
            let (cheapest, turn) = seen.ways[number as usize];
            if spent > cheapest {
                continue;
            }
            if level.replace(sum) != Some(sum) || meter.expanded % NODES_BETWEEN_TURNS == 0 {
                best = meter.upper_bound().unwrap_or(u32::MAX);
                watch.with(|progress| {
                    progress.lower_bound = progress.lower_bound.max(unweighted(sum, weight).min(best))
                });
                if watch.is_settled() {
                    return None;
                }
                upper_bounds.take_turn(sum);
            }
            if sum == spent {
                meter.offer(self.moves_to(&seen, number));
                return None;
            }
            let mut next: [u8; CELLS] = std::array::from_fn(|kind| kind as u8);
            let mut take = |kind: u8| {
                let tile = next[usize::from(kind)];
                next[usize::from(kind)] = next_of_kind[usize::from(tile)];
                tile
            };
            let tiles: [u8; CELLS] =
                std::array::from_fn(|cell| seen.board(number).get(cell).map_or(0, |&kind| take(kind)));
            nodes.clear();
            nodes.push(space.node(&tiles[..cells], spent, turn));
            meter.expanded += 1;
            if !meter.allows(space.expand(&mut nodes, 0..1, best - 1, &mut reads)) {
                return None;
            }
            for child in &nodes[1..] {
                let (board, way) = (&key(&child.tiles)[..cells], (child.spent, (child.step, child.run)));
                let number = match seen.find(board) {
                    Some(known) if seen.ways[known as usize].0 <= child.spent => continue,
                    known => known.or_else(|| seen.add(board, way)),
                };
                let Some(number) = number else { return Some(Limit::Memory) };
                seen.ways[number as usize] = way;
                open.push((Reverse(child.spent.saturating_add(weighted(child.estimate))), child.spent, number));
            }
        }
        // Every board that could beat the best solution has been expanded.
        watch.with(|progress| progress.lower_bound = progress.upper_bound().unwrap_or(progress.lower_bound));
        None
    }

    fn moves_to(&self, seen: &Seen<Way>, mut number: u32) -> Vec<Move> {
        let (mut board, mut moves) = (seen.board(number).to_vec(), Vec::new());
        let mut blank = board.iter().position(|&kind| kind == 0).expect("every board has a blank");
        while let (_, (step, run @ 1..)) = seen.ways[number as usize] {
            for _ in 0..run {
                let back = blank.wrapping_add_signed(-self.problem.rules.shape.offset(step));
                board.swap(std::mem::replace(&mut blank, back), back);
                moves.push(step);
            }
            number = seen.find(&board).expect("a board's parent was seen before it");
        }
        moves.reverse();
        moves
    }
}
