//! One board of an input, with its goal and its place.

use std::{borrow::Cow, sync::Arc};

use super::StoredAnswer;
use crate::{Board, Cost, Error, Goal, Move, Problem, Result, Search, Solver, words};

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
    /// How its file writes boards, if it is the first job of that file.
    #[doc(hidden)]
    pub dialect: Option<Box<str>>,
    /// An earlier run's answer.
    #[doc(hidden)]
    pub stored: Option<Arc<StoredAnswer>>,
}

/// A problem, and what the input says about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// The board, its goal and its cost. A whole goal is spelt out as a board.
    pub problem: Problem,
    /// A solution that the input already has.
    pub known_solution: Option<Vec<Move>>,
    /// Whether the input gave this board its goal.
    pub has_own_goal: bool,
    /// The optimal length that the input claims, in the problem's metric.
    pub claimed_length: Option<u32>,
    /// How the input wrote it, in a few words.
    pub layout: Cow<'static, str>,
}

impl Job {
    /// A job for a board that came from no file.
    pub fn new(index: u64, source: &str, task: Task) -> Job {
        Job::read_at(index, source.into(), index, Ok(task))
    }

    /// A job for what starts on this line of a file. A fault of the whole file has line 0.
    #[doc(hidden)]
    pub fn read_at(index: u64, source: Arc<str>, line: u64, task: Result<Task>) -> Job {
        Job { index, source, line, name: None, task, note: None, dialect: None, stored: None }
    }

    /// Its name in brackets after a space, if it has one.
    #[doc(hidden)]
    pub fn name_in_brackets(&self) -> String {
        self.name.as_ref().map_or(String::new(), |name| format!(" ({})", words::on_one_line(name)))
    }

    /// `file:line`
    pub fn place(&self) -> String {
        if self.line == 0 { self.source.to_string() } else { format!("{}:{}", self.source, self.line) }
    }

    /// The task, if there is one and it is solvable.
    pub fn solvable_task(&self) -> Option<&Task> {
        self.task.as_ref().ok().filter(|task| task.problem.is_solvable())
    }

    /// What is wrong with the job, if anything is, with its place in front.
    pub fn fault(&self) -> Option<Error> {
        self.task.as_ref().err().map(|error| error.clone().at(self.place()))
    }
}

/// Makes the tasks of boards that share a goal and a cost. Those with the same tiles share all that follows from them.
#[doc(hidden)]
#[derive(Default)]
pub struct Tasks {
    last: Option<Problem>,
}

impl Tasks {
    /// The goal and the cost must be the same at each call.
    pub fn next(&mut self, board: Board, goal: &Goal, cost: &Cost) -> Result<Task> {
        let problem = match self.last.as_ref().filter(|last| last.has_tiles_of(&board)) {
            Some(last) => last.with_start(board),
            None => self.last.insert(Task::new(&board, goal, cost)?.problem).clone(),
        };
        Ok(Task::of(problem, false))
    }
}

impl Task {
    /// A board, with a goal of its own.
    ///
    /// # Errors
    /// As [`Problem::new`].
    pub fn new(board: &Board, goal: &Goal, cost: &Cost) -> Result<Task> {
        Ok(Task::of(Problem::new(board, &goal.spelt_out_for(board)?, cost)?, true))
    }

    fn of(problem: Problem, has_own_goal: bool) -> Task {
        Task { problem, known_solution: None, has_own_goal, claimed_length: None, layout: "".into() }
    }

    /// The start.
    pub fn board(&self) -> &Board {
        self.problem.board()
    }

    /// The search for this problem.
    pub fn search<'a>(&'a self, solver: &'a Solver) -> Search<'a> {
        solver.search_problem(&self.problem).starting_from(self.known_solution.as_deref())
    }
}
