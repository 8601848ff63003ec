//! Searches that reach what only the solver's insides can provoke.

mod frontier;
#[cfg(feature = "gpu")]
mod gpu;

use rand_pcg::{Pcg64, rand_core::Rng};

use crate::{Board, Move};

/// Seeded walks from a goal that never turn straight back.
pub struct Walks(Board, Pcg64);

impl Walks {
    pub fn new(goal: &Board) -> Walks {
        Walks(goal.clone(), Pcg64::new(1, 0))
    }

    pub fn walk(&mut self, mut steps: u32) -> Board {
        let (mut board, mut back) = (self.0.clone(), None);
        while steps > 0 {
            let step = Move::ALL[self.1.next_u32() as usize % 4];
            if Some(step) != back && board.slide(step).is_some() {
                back = Some(step.opposite());
                steps -= 1;
            }
        }
        board
    }
}
