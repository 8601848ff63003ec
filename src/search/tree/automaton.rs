//! Which moves may follow a path. build/main.rs generates the automaton, and argues that it loses no optimum.

use crate::{
    Move, Shape,
    sys::{Lanes, PICKABLE},
};

/// By state, then move: the next [`State`].
static DUPLICATES: &[[State; 4]] = &include!(concat!(env!("OUT_DIR"), "/automaton.rs"));
/// One state, whose moves each forbid their opposite.
static UNDOING: &[[State; 4]] = &[[0b0111, 0b1011, 0b1101, 0b1110]];

/// A state's number, above four bits for the moves that it allows.
pub(crate) type State = u32;
pub(crate) const START: State = 0b1111;

#[derive(Clone)]
pub(crate) struct Automaton {
    transitions: &'static [[State; 4]],
    /// By the cell of the blank.
    legal: [u8; Shape::MAX_CELLS],
    /// The same for the cells that tables can have.
    legal_words: [u32; PICKABLE],
}

impl Automaton {
    /// Without `prune_duplicates` it prunes only the move that undoes the last, and so keeps every optimal path.
    pub fn new(shape: Shape, prune_duplicates: bool) -> Automaton {
        let mut legal = [0; Shape::MAX_CELLS];
        (0..shape.cells()).for_each(|cell| legal[cell] = shape.legal_moves(cell) as u8);
        let legal_words = std::array::from_fn(|cell| legal[cell].into());
        Automaton { transitions: if prune_duplicates { DUPLICATES } else { UNDOING }, legal, legal_words }
    }

    #[inline(always)]
    pub fn after(&self, state: State, step: Move) -> State {
        self.transitions[state as usize >> 4][step as usize]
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

    /// The moves to try, as a set for [`Move::each_in`].
    #[inline(always)]
    pub fn moves(&self, state: State, blank: usize) -> u32 {
        state & u32::from(self.legal[blank % Shape::MAX_CELLS])
    }
}
