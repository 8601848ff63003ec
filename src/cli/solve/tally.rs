//! Counts answers, for the closing summary and the exit status.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use taquin::{Goal, Parity, Status};

use super::answer::Answer;
use crate::{exit::Exit, words};

const STATUSES: [&str; 5] = ["optimal", "unsolvable", "bounded", "limit", "invalid"];

/// Checkpoints store this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    by_status: BTreeMap<String, u64>,
    solved: u64,
    moves: u64,
}

impl Tally {
    pub fn add(&mut self, status: &str, length: Option<u32>) {
        match self.by_status.get_mut(status) {
            Some(count) => *count += 1,
            None => _ = self.by_status.insert(status.to_owned(), 1),
        }
        self.solved += u64::from(length.is_some());
        self.moves += u64::from(length.unwrap_or(0));
    }

    pub fn boards(&self) -> u64 {
        self.by_status.values().sum()
    }

    pub fn exit(&self) -> Exit {
        let has = |status: &str| self.by_status.contains_key(status);
        Exit::BadInput.when(has("invalid")).max(Exit::Limited.when(has("bounded") || has("limit")))
    }

    pub fn summary(&self, generated: u64, time: Duration) -> String {
        let counts = STATUSES
            .iter()
            .filter_map(|&status| Some(format!("{} {status}", words::grouped(*self.by_status.get(status)?))));
        let mean = if self.solved > 1 {
            format!("; mean length {:.2}", self.moves as f64 / self.solved as f64)
        } else {
            String::new()
        };
        let (boards, counts) = (words::count(self.boards(), "board"), counts.collect::<Vec<_>>().join(", "));
        format!("{boards}: {counts}{mean}; {} in {}", words::count(generated, "node"), words::duration(time))
    }
}

/// Notices a file whose boards were all made for the other usual goal.
#[derive(Default)]
pub struct GoalHint {
    source: Option<Arc<str>>,
    suited: Option<Goal>,
    is_ruled_out: bool,
}

impl GoalHint {
    /// Returns the hint for the last file, when `answer` starts another.
    pub fn add(&mut self, answer: &Answer) -> Option<String> {
        let hint =
            self.source.as_ref().is_some_and(|source| *source != answer.job.source).then(|| self.finish()).flatten();
        self.source.get_or_insert_with(|| answer.job.source.clone());
        if let Some(task) = answer.task().filter(|_| !self.is_ruled_out) {
            let suits = |goal: &Goal| {
                goal.board(task.board.shape())
                    .and_then(|goal| Parity::between(&task.board, &goal))
                    .is_ok_and(Parity::is_solvable)
            };
            self.suited = [Goal::BlankFirst, Goal::BlankLast].into_iter().find(suits);
            self.is_ruled_out =
                task.has_own_goal || answer.outcome.status() != Status::Unsolvable || self.suited.is_none();
        }
        hint
    }

    /// Whether the file so far is due a hint.
    pub fn is_likely(&self) -> bool {
        !self.is_ruled_out
    }

    pub fn finish(&mut self) -> Option<String> {
        let GoalHint { source, suited, is_ruled_out } = std::mem::take(self);
        let (source, goal) = (source?, suited.filter(|_| !is_ruled_out)?);
        Some(format!(
            "note: no board in {source} can reach this goal, and all can reach {goal}; pass --goal {goal} if that is theirs"
        ))
    }
}
