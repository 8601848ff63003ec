//! What a search has found and proved, in the form that checkpoints store.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::UnitLedger;
use crate::Move;

/// One iteration of IDA*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The length that it looked for.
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
}

impl Progress {
    pub fn is_proved(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.len() <= self.lower_bound as usize)
    }

    /// Keeps the shorter solution.
    pub fn offer(&mut self, moves: Vec<Move>) {
        if self.best.as_ref().is_none_or(|best| moves.len() < best.len()) {
            self.best = Some(moves);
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
