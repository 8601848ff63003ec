//! What a search has found and proved, in the form that checkpoints store.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::UnitLedger;
use crate::{Move, Problem};

/// One iteration of IDA*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The cost that it looked for. Fractional weights are counted in the solver's own whole units.
    pub bound: u32,
    /// The children that it made.
    pub generated: u64,
}

/// Everything that a search needs in order to go on. Checkpoints store it field by field, under these names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub estimate: u32,
    pub lower_bound: u32,
    #[serde(with = "letters")]
    pub best: Option<Vec<Move>>,
    pub generated: u64,
    pub expanded: u64,
    #[serde(default)]
    pub generated_on_gpu: u64,
    pub elapsed: Duration,
    /// The last may be unfinished.
    pub iterations: Vec<Iteration>,
    /// 0 from the start, 1 from the goal.
    pub side: usize,
    /// The nodes expected in the iteration for `lower_bound`.
    pub predicted: u64,
    pub beam_width: usize,
    /// Set while the iteration for `lower_bound` is split.
    pub units: Option<UnitLedger>,
    /// What prices solutions, unless their cost is their length. Bounds and estimates are in its units.
    #[serde(skip)]
    pub problem: Option<Arc<Problem>>,
    #[serde(skip)]
    pub best_units: u32,
}

impl Progress {
    /// Prices solutions by this problem from now on, the best so far too.
    pub fn price_by(&mut self, problem: Arc<Problem>) {
        self.problem = Some(problem);
        self.best.take().into_iter().for_each(|best| self.offer(best));
    }

    /// The cost of the best solution.
    pub fn upper_bound(&self) -> Option<u32> {
        self.best.as_ref().map(|best| if self.problem.is_some() { self.best_units } else { best.len() as u32 })
    }

    pub fn is_proved(&self) -> bool {
        self.upper_bound().is_some_and(|upper_bound| upper_bound <= self.lower_bound)
    }

    /// Whether the best solution is proved optimal or, given a factor, to cost at most that many times the optimum.
    pub fn is_within(&self, factor: Option<f64>) -> bool {
        self.upper_bound().is_some_and(|upper_bound| {
            f64::from(upper_bound) <= factor.unwrap_or(1.0) * f64::from(self.lower_bound) * (1.0 + 1e-14)
        })
    }

    /// Keeps the cheaper solution.
    pub fn offer(&mut self, mut moves: Vec<Move>) {
        self.problem.iter().for_each(|problem| problem.trim(&mut moves));
        let units = self.problem.as_ref().map_or(moves.len() as u32, |problem| problem.units_of(&moves));
        if self.upper_bound().is_none_or(|upper_bound| units < upper_bound) {
            (self.best, self.best_units) = (Some(moves), units);
        }
    }
}

/// Stores moves as a string of their letters.
mod letters {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::Move;

    pub fn serialize<S: Serializer>(moves: &Option<Vec<Move>>, serializer: S) -> Result<S::Ok, S::Error> {
        moves.as_ref().map(|moves| moves.iter().map(|step| step.letter()).collect::<String>()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Move>>, D::Error> {
        let step = |letter| Move::from_letter(letter).ok_or_else(|| D::Error::custom("not a move"));
        Option::<String>::deserialize(deserializer)?.map(|text| text.chars().map(step).collect()).transpose()
    }
}
