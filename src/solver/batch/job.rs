//! One board of an input, with its goal and its place.

use std::sync::Arc;

use crate::{Board, Error, Parity, Result, Search, Solver};

/// One entry of an input: a board to solve, or the reason that it is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// Its place among the jobs, from 1.
    pub index: u64,
    /// The name of its file.
    pub source: Arc<str>,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its name or number in the input.
    pub name: Option<String>,
    /// What to solve.
    pub task: Result<Task>,
    /// Something in the input that deserves a word, and did not keep the board from being read. It names its place.
    pub note: Option<Error>,
}

/// A board and its goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// The start.
    pub board: Board,
    /// The goal.
    pub goal: Board,
    /// Whether the input gave this board its goal.
    pub has_own_goal: bool,
    /// The optimal length that the input claims.
    pub claimed_length: Option<u32>,
    /// How the input wrote it, in a few words.
    pub layout: String,
}

impl Job {
    /// A job for a board that came from no file.
    pub fn new(index: u64, source: &str, task: Task) -> Job {
        Job { index, source: source.into(), line: index, name: None, task: Ok(task), note: None }
    }

    /// `file:line`
    pub fn place(&self) -> String {
        format!("{}:{}", self.source, self.line)
    }

    /// The task, if there is one and it is solvable.
    pub fn solvable_task(&self) -> Option<&Task> {
        self.task.as_ref().ok().filter(|task| task.is_solvable())
    }

    /// What is wrong with the job, if anything is, with its place in front.
    pub fn fault(&self) -> Option<Error> {
        self.task.as_ref().err().map(|error| error.clone().at(self.place()))
    }
}

impl Task {
    /// A board, and a goal of its own.
    pub fn new(board: Board, goal: Board) -> Task {
        Task { board, goal, has_own_goal: true, claimed_length: None, layout: String::new() }
    }

    /// Whether some moves lead from the board to the goal.
    pub fn is_solvable(&self) -> bool {
        Parity::between(&self.board, &self.goal).is_ok_and(Parity::is_solvable)
    }

    /// Why it is solvable or not.
    pub fn solvability(&self) -> String {
        Parity::between(&self.board, &self.goal).map_or_else(|error| error.to_string(), |parity| parity.to_string())
    }

    /// The search for this board and goal.
    pub fn search<'a>(&'a self, solver: &'a Solver) -> Search<'a> {
        solver.search(&self.board).goal(&self.goal)
    }
}
