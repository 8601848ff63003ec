//! Which moves may follow a path. The crate's build.rs generates the automata, and argues that they lose no optimum.

use std::array;

use crate::{
    Move, Shape,
    puzzle::Rules,
    sys::{Lanes, PICKABLE},
};

/// By state, then move: the next [`State`].
static DUPLICATES: &[[State; 4]] = &include!(concat!(env!("OUT_DIR"), "/automaton.rs"));
/// The same for the duplicates that cost no less than their earlier paths, whatever the tiles weigh.
static DEARER_DUPLICATES: &[[State; 4]] = &include!(concat!(env!("OUT_DIR"), "/weighted_automaton.rs"));
/// One state, whose moves each forbid their opposite.
static UNDOING: &[[State; 4]] = &[[0b0111, 0b1011, 0b1101, 0b1110]];

/// A state's number, above four bits for the moves that it allows.
pub type State = u32;
pub const START: State = 0b1111;

#[derive(Clone)]
pub struct Automaton {
    transitions: &'static [[State; 4]],
    /// By the cell of the blank.
    legal: [u8; Shape::MAX_CELLS],
    /// The same for the cells that tables can have.
    legal_words: [u32; PICKABLE],
}

impl Automaton {
    /// Without `prune_duplicates` it prunes only the move that undoes the last, and so keeps every optimal path.
    pub fn new(shape: Shape, prune_duplicates: bool) -> Automaton {
        let legal = array::from_fn(|cell| if cell < shape.cells() { shape.legal_moves(cell) as u8 } else { 0 });
        let legal_words = array::from_fn(|cell| legal[cell].into());
        Automaton { transitions: if prune_duplicates { DUPLICATES } else { UNDOING }, legal, legal_words }
    }

    /// The same for single-tile moves at any weights.
    pub fn for_rules(rules: &Rules, prune_duplicates: bool) -> Automaton {
        let automaton = Automaton::new(rules.shape, prune_duplicates);
        let is_weighted = prune_duplicates && !rules.has_even_weights();
        Automaton { transitions: if is_weighted { DEARER_DUPLICATES } else { automaton.transitions }, ..automaton }
    }

    #[inline(always)]
    pub fn after(&self, state: State, step: Move) -> State {
        self.transitions[state as usize >> 4][step as usize]
    }

    /// All the transitions, by state and then by move.
    #[cfg(feature = "gpu")]
    pub fn words(&self) -> &'static [State] {
        self.transitions.as_flattened()
    }

    /// [`Self::after`], from the numbers of states.
    #[inline(always)]
    pub fn after_each<L: Lanes>(&self, numbers: L, steps: L) -> L {
        (numbers << 2 | steps).gather(self.transitions.as_flattened())
    }

    #[inline(always)]
    pub fn moves_of_each<L: Lanes>(&self, states: L, blanks: L) -> L {
        states & blanks.pick(&self.legal_words)
    }

    /// The moves that a state does not allow, as a set for [`Move::each_in`].
    pub fn banned(state: State) -> u32 {
        !state & START
    }

    /// The moves to try, as a set for [`Move::each_in`].
    #[inline(always)]
    pub fn moves(&self, state: State, blank: usize) -> u32 {
        state & u32::from(self.legal[blank % Shape::MAX_CELLS])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use itertools::Itertools;

    use super::*;
    use crate::{Board, Goal};

    /// Each board's least depth among the paths that the automaton allows, and the count of those paths.
    fn reach(automaton: &Automaton, start: &Board, depth: u32) -> (HashMap<Board, u32>, usize) {
        let mut depths = HashMap::from([(start.clone(), 0)]);
        let mut layer = vec![(start.clone(), START)];
        let mut paths = 0;
        for depth in 1..=depth {
            let children = |(board, state): (Board, State)| {
                let steps = Move::each_in(automaton.moves(state, board.blank()));
                steps.map(move |step| (board.after(&[step]).unwrap(), automaton.after(state, step)))
            };
            layer = layer.into_iter().flat_map(children).collect();
            paths += layer.len();
            for (board, _) in layer.iter() {
                depths.entry(board.clone()).or_insert(depth);
            }
        }
        (depths, paths)
    }

    #[test]
    fn the_automaton_prunes_paths_and_keeps_a_shortest_one_to_every_board() {
        for (rows, cols, depth) in [(2, 3, 22), (3, 3, 17), (4, 2, 19), (3, 4, 15), (5, 5, 13)] {
            let shape = Shape::new(rows, cols).unwrap();
            for goal in [Goal::BlankLast, Goal::BlankFirst, Goal::Snail] {
                let [pruned, whole] =
                    [true, false].map(|on| reach(&Automaton::new(shape, on), &goal.board(shape).unwrap(), depth));
                assert!(pruned.0 == whole.0 && pruned.1 < whole.1, "{shape} {goal}");
            }
        }
    }

    /// Each board's least cost among the allowed paths of up to `depth` moves, and the count of those paths.
    fn cheapest(automaton: &Automaton, start: &Board, weights: &[u32], depth: u32) -> (HashMap<Board, u32>, usize) {
        let mut costs = HashMap::new();
        let mut open = vec![(start.clone(), START, 0, depth)];
        let mut paths = 0;
        while let Some((board, state, cost, left)) = open.pop() {
            for step in Move::each_in(automaton.moves(state, board.blank())).filter(|_| left > 0) {
                let child = board.after(&[step]).unwrap();
                let weight = weights[usize::from(child.tiles()[board.blank()])];
                open.push((child, automaton.after(state, step), cost + weight, left - 1));
            }
            costs.entry(board).and_modify(|least: &mut u32| *least = cost.min(*least)).or_insert(cost);
            paths += 1;
        }
        (costs, paths)
    }

    #[test]
    fn the_automaton_for_weights_keeps_a_cheapest_path_to_every_board_and_the_other_does_not() {
        let mut is_other_wrong = false;
        for (rows, cols, depth) in [(2, 3, 24), (3, 3, 17), (4, 4, 13)] {
            let shape = Shape::new(rows, cols).unwrap();
            let [whole, other] = [false, true].map(|on| Automaton::new(shape, on));
            let weighted = Automaton { transitions: DEARER_DUPLICATES, ..whole };
            for (goal, base) in [(Goal::BlankLast, 2), (Goal::BlankFirst, 3), (Goal::Snail, 5)] {
                let weights = (0..shape.cells() as u32).map(|tile| 1 << (tile * base % 17)).collect_vec();
                let [whole, weighted, other] =
                    [&whole, &weighted, &other].map(|it| cheapest(it, &goal.board(shape).unwrap(), &weights, depth));
                assert!(weighted.0 == whole.0 && weighted.1 < whole.1, "{shape} {goal}");
                is_other_wrong |= other.0 != whole.0;
            }
        }
        assert!(is_other_wrong);
    }
}
