//! Counts answers, for the closing summary and the exit status.

use std::{collections::BTreeMap, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Answer;
use crate::words;

const STATUSES: [&str; 5] = ["optimal", "unsolvable", "bounded", "limit", "invalid"];

/// How many answers have each status. `Display` gives a summary.
// Checkpoints store it field by field, under these names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    by_status: BTreeMap<String, u64>,
    solved: u64,
    moves: u64,
    /// The `bounded` answers that are as good as they were asked to be.
    #[serde(default)]
    good_enough: u64,
}

impl Tally {
    /// Counts one more.
    pub fn add(&mut self, answer: &Answer) {
        self.add_status(answer.status(), answer.outcome.length(), answer.outcome.limit().is_none());
    }

    #[doc(hidden)]
    pub fn add_status(&mut self, status: &str, length: Option<u32>, is_finished: bool) {
        self.good_enough += u64::from(status == "bounded" && is_finished);
        *self.by_status.entry(status.into()).or_default() += 1;
        self.solved += u64::from(length.is_some());
        self.moves += u64::from(length.unwrap_or(0));
    }

    /// How many there are in all.
    pub fn boards(&self) -> u64 {
        self.by_status.values().sum()
    }

    /// Whether a limit stopped any search before it had what was asked of it.
    pub fn has_shortfall(&self) -> bool {
        self.has("limit") || self.by_status.get("bounded").is_some_and(|&bounded| bounded > self.good_enough)
    }

    /// Whether any has this [status](Answer::status).
    pub fn has(&self, status: &str) -> bool {
        self.by_status.contains_key(status)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |status| Some(format!("{} {status}", words::grouped(*self.by_status.get(status)?)));
        write!(f, "{}: {}", words::count(self.boards(), "board"), STATUSES.into_iter().filter_map(count).join(", "))?;
        if self.solved > 1 {
            write!(f, "; mean length {:.2}", self.moves as f64 / self.solved as f64)?;
        }
        Ok(())
    }
}
