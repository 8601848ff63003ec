//! Notices a file whose boards are all unsolvable as they were read, and would all be solvable if read in another way.

use std::sync::Arc;

use super::dialect::{LineLayout, from_columns};
use crate::{
    Board, Goal, Problem, Remedy, Wording,
    batch::{Job, Task},
};

/// Another way to read a file.
#[derive(Clone, Debug)]
enum Alternative {
    Goal(Goal),
    ByColumns,
}

impl Alternative {
    fn suits(&self, task: &Task) -> bool {
        let (board, cost) = (task.board(), task.problem.cost());
        let problem = match self {
            Alternative::Goal(goal) => Problem::new(board, goal, cost),
            Alternative::ByColumns => {
                task.problem.restarted_at(&board.rearranged(from_columns(board.shape(), board.tiles())))
            }
        };
        problem.is_ok_and(|problem| problem.is_solvable())
    }

    fn remedy(&self) -> Remedy {
        match self {
            Alternative::Goal(goal) => Remedy::UseGoal(goal.to_string()),
            Alternative::ByColumns => Remedy::UseLayout(LineLayout::Columns.name()),
        }
    }
}

/// Watches jobs go by, and names every other reading that would suit a file in which no board is solvable.
#[derive(Clone, Debug)]
pub struct ReadingHint {
    is_goal_chosen: bool,
    wording: Wording,
    source: Option<Arc<str>>,
    /// Those that suit every board of the file so far.
    suited: Vec<Alternative>,
    /// How many boards it has had, while none of them is solvable.
    unsolvable: Option<u64>,
    /// Its second board, while every second board is that one, as a goal that follows each start would be.
    second: Option<Board>,
}

impl ReadingHint {
    /// A user who has chosen the goal gets no hints.
    pub fn new(is_goal_chosen: bool, wording: Wording) -> Self {
        ReadingHint { is_goal_chosen, wording, source: None, suited: Vec::new(), unsolvable: None, second: None }
    }

    /// Takes account of the next job. If that starts another file, gives the hint for the last one.
    pub fn add(&mut self, job: &Job) -> Option<String> {
        let task = job.task.as_ref().ok()?;
        let mut hint = None;
        if self.source.as_ref() != Some(&job.source) {
            hint = self.finish();
            self.source = Some(job.source.clone());
            let all = [Alternative::Goal(Goal::BlankFirst), Alternative::Goal(Goal::Snail), Alternative::ByColumns];
            self.suited = all.into_iter().filter(|_| !self.is_goal_chosen).collect();
            self.unsolvable = Some(0).filter(|_| !self.is_goal_chosen);
        }
        self.unsolvable =
            self.unsolvable.filter(|_| !task.has_own_goal && !task.problem.is_solvable()).map(|it| it + 1);
        self.suited.retain(|alternative| self.unsolvable.is_some() && alternative.suits(task));
        match self.unsolvable {
            Some(2) => self.second = Some(task.board().clone()),
            Some(count) if count % 2 == 0 => drop(self.second.take_if(|second| second != task.board())),
            _ => {}
        }
        hint
    }

    /// Whether the file so far is due a hint.
    pub fn is_likely(&self) -> bool {
        !self.suited.is_empty()
    }

    /// The hint for the last file, if it is due one.
    pub fn finish(&mut self) -> Option<String> {
        // Two boards that cannot reach the goal can reach each other, so any even count of them would do as pairs.
        let is_even = self.unsolvable.take().is_some_and(|count| count % 2 == 0);
        let in_pairs = is_even && (self.second.take().is_some() || self.suited.is_empty());
        let remedies =
            in_pairs.then_some(Remedy::UsePairs).into_iter().chain(self.suited.drain(..).map(|it| it.remedy()));
        let remedies: Vec<String> = remedies.map(|remedy| (self.wording)(&remedy)).collect();
        let source = self.source.take().filter(|_| !remedies.is_empty())?;
        Some(format!(
            "no board in {source} can reach the goal as it was read; all could with {}",
            remedies.join(", or with ")
        ))
    }
}
