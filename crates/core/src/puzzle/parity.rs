use super::Position;
use crate::words;

/// Whether a board can reach a goal. `Display` gives the reason.
///
/// A move swaps the blank with one tile and carries it one step. So the swaps that sort a board and
/// the blank's distance from home must be both even or both odd, and on a rectangle that is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parity {
    swaps: u32,
    blank_distance: u32,
}

impl Parity {
    pub fn of(position: &Position) -> Parity {
        let mut homes = position.homes().to_vec();
        let mut swaps = 0;
        for cell in 0..homes.len() {
            while usize::from(homes[cell]) != cell {
                let home = homes[cell].into();
                homes.swap(cell, home);
                swaps += 1;
            }
        }
        Parity { swaps, blank_distance: position.blank_distance() }
    }

    /// Whether some sequence of moves reaches the goal.
    pub fn is_solvable(self) -> bool {
        self.swaps % 2 == self.blank_distance % 2
    }

    pub fn in_words(self) -> String {
        let count =
            |number: u32, noun| format!("{} ({})", words::count(number, noun), ["even", "odd"][number as usize % 2]);
        format!(
            "the goal is {} away and the blank is {} from home; each move flips both parities, {}",
            count(self.swaps, "swap"),
            count(self.blank_distance, "step"),
            if self.is_solvable() { "and they agree" } else { "so they can never agree" },
        )
    }
}
