//! The rule for outputs: an output only ever improves.
//!
//! 1. A stored answer is believed only after its solution has been replayed.
//! 2. If today's options could have ended with it, it *stands*, and its board is not searched.
//! 3. Otherwise the search starts from its solution, and the new answer keeps its lower bound.
//! 4. A new answer that is invalid, or has lost a proof or some solutions, does not replace it.

use super::Answer;
use crate::Status;

/// An answer as an output has it.
#[derive(Debug)]
#[doc(hidden)]
pub struct StoredAnswer {
    pub text: String,
    pub status: String,
    pub length: Option<u32>,
    pub lower_bound: Option<f64>,
    pub solution_count: Option<u64>,
    /// Whether no limit cut its search short.
    pub is_finished: bool,
    pub stands: bool,
}

#[doc(hidden)]
impl Answer {
    /// The stored answer, if that is to be written in place of this one.
    pub fn better_stored(&self) -> Option<&StoredAnswer> {
        let stored = self.job.stored.as_deref()?;
        let has_lost_proof = stored.status == Status::Optimal.name() && self.outcome.status() != Status::Optimal;
        let has_lost_solutions =
            self.solutions.as_ref().is_some_and(|new| !new.is_complete && Some(new.count) < stored.solution_count);
        (stored.stands || self.task().is_none() || has_lost_proof || has_lost_solutions).then_some(stored)
    }

    /// The higher of this search's lower bound and the stored one. A stored bound has no checksum, so it never makes
    /// an answer optimal, and is dropped if a solution refutes it.
    pub fn best_lower_bound(&self) -> f64 {
        let stored = self.job.stored.as_ref().and_then(|stored| stored.lower_bound);
        let stored = stored.filter(|&bound| self.outcome.cost().is_none_or(|cost| bound <= cost));
        self.outcome.cost_lower_bound().max(stored.unwrap_or(0.0))
    }
}
