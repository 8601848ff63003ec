//! The details in which papers and courses differ, for the same algorithm.

use std::str::FromStr;

use itertools::Itertools;

use crate::{Error, Move, Result, choice, invalid};

choice! {
    /// What weighted A* expands first, for a weight w (Chen and Sturtevant, 2019 and 2021). The least comes first.
    #[non_exhaustive]
    pub enum Priority {
        /// A convex downward parabola, which is near A* at the start and spends its slack towards the goal.
        Xdp,
        /// A convex upward parabola, which spends its slack at the start.
        Xup,
        /// Piecewise: A* while g < h, and then a weight of 2w - 1.
        #[strum(serialize = "pwxd")]
        PwXd,
    }
}

choice! {
    /// When a board is tested for the goal.
    #[non_exhaustive]
    pub enum GoalTest {
        /// When it is made, as a child.
        Made,
        /// When it is taken, to be expanded.
        Taken,
    }
}

/// The order in which the blank's moves are visited. Parsing takes the four letters, as in `UDLR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveOrder([Move; 4]);

impl MoveOrder {
    pub(crate) fn reversed(mut self) -> MoveOrder {
        self.0.reverse();
        self
    }

    pub(crate) fn place_of(self, step: Move) -> Option<usize> {
        self.0.iter().position(|&other| other == step)
    }
}

impl FromStr for MoveOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<MoveOrder> {
        let moves = text.chars().flat_map(Move::from_letter).unique().collect_array().filter(|_| text.len() == 4);
        moves.map(MoveOrder).ok_or(invalid!("an order has each of U, D, L and R once, and `{text}` does not"))
    }
}

/// Whatever is left out is as the algorithm usually has it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Conventions {
    pub priority: Option<Priority>,
    pub never_reopens: bool,
    pub order: Option<MoveOrder>,
    pub goal_test: Option<GoalTest>,
}

impl Conventions {
    /// A word for each one that is set, with a space before it. Checkpoints store this text.
    pub fn words(self) -> String {
        let words = [
            self.priority.map(|priority| priority.name().into()),
            self.never_reopens.then(|| "no-reopen".into()),
            self.order.map(|order| order.0.map(Move::letter).iter().collect()),
            self.goal_test.map(|test| test.name().into()),
        ];
        words.into_iter().flatten().map(|word: String| format!(" {word}")).collect()
    }
}
