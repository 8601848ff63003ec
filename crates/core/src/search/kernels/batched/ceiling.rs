//! The least slack that a node must have left in a [ceiling search](crate::search::tree::Tree::search_under_ceiling).

use super::node::Budget;
use crate::sys::One;

/// Tables are all but exact this near the goal, so a solution has spent its slack by then.
const MOVES_WITHOUT_SLACK: i32 = 24;

/// A line from the slack of both views at the root, in moves, down to none near the goal.
#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    root_slack: i32,
    /// The moves over which it is spent.
    span: i32,
    headroom: i32,
}

impl Ceiling {
    /// `guess` is the sum of both views at the root.
    pub fn new(bound: u32, guess: u32, headroom: i32) -> Ceiling {
        Ceiling {
            root_slack: 2 * bound as i32 - guess as i32,
            span: (bound as i32 - MOVES_WITHOUT_SLACK).max(1),
            headroom,
        }
    }

    #[inline(always)]
    pub fn admits(self, budget: Budget<One>) -> bool {
        let left = budget.left().0 as i32;
        let (first, second) = budget.slack();
        (2 * (first.0 + second.0) as i32 + self.headroom) * self.span >= self.root_slack * (left - MOVES_WITHOUT_SLACK)
    }
}
