//! Why an answer may be called optimal.
//!
//! Every search keeps two costs, and a board is optimal when they meet.
//!
//! 1. The *upper bound* is the cost of the best solution found. Anything may offer one, since each is replayed here
//!    before it counts.
//! 2. The *lower bound* is a cost that no solution is below. Only the files in `search/algorithms` raise it, and each
//!    says at its top why it may.
//!
//! Both are whole numbers of the problem's units, so comparing them is exact.

use serde::{Deserialize, Serialize};

use crate::{Move, Problem, puzzle::Units};

/// What is known of a problem's optimum. Checkpoints store it under these names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bounds {
    lower_bound: Units,
    #[serde(with = "letters")]
    best: Option<Vec<Move>>,
    /// These are set by [`Bounds::of`], which every search starts with.
    #[serde(skip)]
    upper_bound: Option<Units>,
    #[serde(skip)]
    pub problem: Option<Problem>,
    #[serde(skip)]
    has_had_false_solution: bool,
}

impl Bounds {
    /// The bounds of a problem, which take over what a checkpoint of it has `stored`.
    pub fn of(problem: &Problem, stored: Bounds) -> Bounds {
        let mut bounds =
            Bounds { lower_bound: stored.lower_bound, problem: Some(problem.clone()), ..Bounds::default() };
        if let Some(moves) = stored.best {
            bounds.offer(moves);
        }
        bounds
    }

    /// The same solution, with nothing proved.
    pub fn unproved(self) -> Bounds {
        Bounds { lower_bound: 0, ..self }
    }

    pub fn lower(&self) -> Units {
        self.lower_bound
    }

    pub fn upper(&self) -> Option<Units> {
        self.upper_bound
    }

    /// The most that a solution may cost, if it is to be better than the best.
    pub fn ceiling(&self) -> Units {
        self.upper_bound.map_or(Units::MAX, |upper| upper.saturating_sub(1))
    }

    pub fn best(&self) -> Option<&[Move]> {
        self.best.as_deref()
    }

    /// Keeps these moves if they solve the problem for less than the best. They end where they first meet the goal.
    pub fn offer(&mut self, mut moves: Vec<Move>) {
        let Some((length, cost)) = self.problem.as_ref().and_then(|problem| problem.first_goal(&moves)) else {
            self.has_had_false_solution = true;
            return;
        };
        if self.upper_bound.is_none_or(|upper| cost < upper) {
            moves.truncate(length);
            (self.best, self.upper_bound) = (Some(moves), Some(cost));
        }
    }

    /// Takes it as proved that no solution costs less than `bound`.
    pub(in crate::search) fn raise(&mut self, bound: Units) {
        self.lower_bound = self.lower_bound.max(bound);
    }

    /// As [`raise`](Self::raise), for a search that has left out whatever cannot beat the best solution.
    pub(in crate::search) fn raise_up_to_best(&mut self, bound: Units) {
        self.raise(bound.min(self.upper_bound.unwrap_or(Units::MAX)));
    }

    pub fn is_optimal(&self) -> bool {
        self.upper_bound == Some(self.lower_bound)
    }

    /// Whether the best solution is optimal or, given a factor, proved to cost at most that many times the optimum.
    pub fn is_within(&self, factor: Option<f64>) -> bool {
        let is_near = |upper: Units| {
            let factor = factor.filter(|&factor| factor > 1.0);
            factor.is_some_and(|factor| upper as f64 <= factor * self.lower_bound as f64 * (1.0 + 1e-13))
        };
        self.upper_bound.is_some_and(|upper| upper <= self.lower_bound || is_near(upper))
    }

    /// What shows that the search went wrong, if anything does.
    pub fn contradiction(&self) -> Option<&'static str> {
        if self.has_had_false_solution {
            return Some("the moves that were found do not reach the goal");
        }
        let is_crossed = self.upper_bound.is_some_and(|upper| upper < self.lower_bound);
        is_crossed.then_some("the heuristic overestimates, since a solution is below the lower bound")
    }
}

/// Stores moves as a string of their letters.
mod letters {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::{Move, MovesOf};

    pub fn serialize<S: Serializer>(moves: &Option<Vec<Move>>, serializer: S) -> Result<S::Ok, S::Error> {
        moves.as_ref().map(|moves| MovesOf::Blank.letters(moves)).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Move>>, D::Error> {
        let step = |letter| Move::from_letter(letter).ok_or_else(|| D::Error::custom("not a move"));
        Option::<String>::deserialize(deserializer)?.map(|text| text.chars().map(step).collect()).transpose()
    }
}
