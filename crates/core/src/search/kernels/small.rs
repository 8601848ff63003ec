//! The unordered depth-first search, for up to 16 cells under a heuristic that charges each tile by itself.
//!
//! It makes the same nodes as `depth_first`. They are so cheap that the board must fit in one register, and each
//! move have branches of its own, to keep up with a program written for the 15-puzzle alone.

use std::array;

use crate::{
    Move,
    heuristic::TileCosts,
    search::{
        progress::NodeCounter,
        tree::{Automaton, Conclusion, Node, automaton::State},
    },
};

pub const CELLS: usize = 16;
/// This search recurses once for each move, so it takes only bounds that any stack can hold.
pub const DEEPEST: u32 = 255;

pub fn search<S>(
    costs: &TileCosts,
    automaton: &Automaton,
    node: &Node<S>,
    estimate: u32,
    prefix: &[Move],
    bound: u32,
    counter: &mut NodeCounter,
) -> Conclusion {
    let position = &node.position;
    let cost = prefix.len() as u32 + estimate;
    if cost > bound {
        return Conclusion::Exhausted(cost - bound);
    }
    let mut descent = Descent {
        costs: array::from_fn(|home| array::from_fn(|cell| costs[home][cell])),
        offsets: Move::ALL.map(|step| position.shape().offset(step)),
        automaton: automaton.clone(),
        counter,
        least_excess: u32::MAX,
        solution: None,
    };
    let homes = position.tiles().map(|(cell, home)| (home as u64) << (4 * cell)).sum();
    let finished = descent.descend(homes, position.blank(), estimate, node.pruning, bound - prefix.len() as u32);
    let solution = descent.solution.map(|backwards| prefix.iter().chain(backwards.iter().rev()).copied().collect());
    Conclusion::of(solution, finished, descent.least_excess)
}

struct Descent<'a, 'm> {
    /// By home, then cell.
    costs: [[u8; CELLS]; CELLS],
    /// By move: what it adds to the blank's cell.
    offsets: [isize; 4],
    automaton: Automaton,
    counter: &'a mut NodeCounter<'m>,
    least_excess: u32,
    /// The last move comes first, since a solution is written as the recursion unwinds.
    solution: Option<Vec<Move>>,
}

#[derive(Clone, Copy)]
struct Parent {
    /// Four bits for each cell, and 0 for the blank.
    homes: u64,
    blank: usize,
    estimate: u32,
    pruning: State,
    /// The moves that the bound leaves.
    left: u32,
}

impl Descent<'_, '_> {
    /// Searches below a [`Parent`], whose fields come apart so that they travel in registers. Returns whether to go on.
    fn descend(&mut self, homes: u64, blank: usize, estimate: u32, pruning: State, left: u32) -> bool {
        if estimate == 0 {
            self.solution = Some(Vec::new());
            return false;
        }
        self.counter.expanded += 1;
        let parent = Parent { homes, blank: blank % CELLS, estimate, pruning, left };
        let moves = self.automaton.moves(pruning, parent.blank);
        let allows = |step: Move| moves >> step as u32 & 1 == 1;
        (!allows(Move::Up) || self.try_move(parent, Move::Up))
            && (!allows(Move::Left) || self.try_move(parent, Move::Left))
            && (!allows(Move::Right) || self.try_move(parent, Move::Right))
            && (!allows(Move::Down) || self.try_move(parent, Move::Down))
    }

    #[inline(always)]
    fn try_move(&mut self, Parent { homes, blank, estimate, pruning, left }: Parent, step: Move) -> bool {
        if !self.counter.allows(1) {
            return false;
        }
        let from = blank.wrapping_add_signed(self.offsets[step as usize]) % CELLS;
        let home = homes >> (4 * from) & 15;
        let costs = &self.costs[home as usize];
        let estimate = estimate + u32::from(costs[blank]) - u32::from(costs[from]);
        if estimate >= left {
            self.least_excess = self.least_excess.min(estimate + 1 - left);
            return true;
        }
        let homes = homes ^ home << (4 * from) ^ home << (4 * blank);
        self.descend(homes, from, estimate, self.automaton.after(pruning, step), left - 1) || self.unwind(step)
    }

    #[cold]
    fn unwind(&mut self, step: Move) -> bool {
        if let Some(moves) = &mut self.solution {
            moves.push(step);
        }
        false
    }
}
