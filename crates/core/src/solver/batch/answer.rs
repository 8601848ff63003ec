//! One job's answer.

use std::ops::ControlFlow;

use super::{Job, Task};
use crate::{ErrorKind, Move, Outcome, Result, Search, Status};

/// How many of a board's optimal solutions to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// Any one.
    #[default]
    One,
    /// The number of them.
    Count,
    /// A list of up to this many.
    List(usize),
    /// Any one, and every move that starts one.
    FirstMoves,
}

#[doc(hidden)]
impl Wanted {
    /// How many solutions are listed, unless the user says.
    pub const USUAL_LIST: usize = 10_000;

    /// What these options ask for. An earlier one overrules a later.
    pub fn of(count: bool, list: Option<usize>, first_moves: bool) -> Wanted {
        match list {
            _ if count => Wanted::Count,
            Some(most) => Wanted::List(most),
            None if first_moves => Wanted::FirstMoves,
            None => Wanted::One,
        }
    }
}

/// A job, and what the search made of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The job. A board that does not suit the solver has become its fault.
    pub job: Job,
    /// What the search found, which is nothing for a job with a fault.
    pub outcome: Outcome,
    /// The optimal solutions, where more than one was [wanted](Wanted).
    pub solutions: Option<Solutions>,
    /// The blank's moves that start an optimal solution, where they were wanted and are all proved.
    pub first_moves: Option<Vec<Move>>,
}

/// A board's optimal solutions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solutions {
    /// The solutions, unless they were only counted.
    pub listed: Vec<Vec<Move>>,
    /// How many were found.
    pub count: u64,
    /// Whether neither the cap nor a limit cut the count short.
    pub is_complete: bool,
}

impl Answer {
    /// Runs the job's search. What is wrong with this board alone goes into the job, and anything else is an error.
    pub(super) fn find(search: Search, mut job: Job, wanted: Wanted) -> Result<Answer> {
        let mut solutions = Solutions { is_complete: true, ..Solutions::default() };
        let gather = |moves: &[Move]| {
            if wanted == Wanted::List(solutions.listed.len()) {
                solutions.is_complete = false;
                return ControlFlow::Break(());
            }
            solutions.listed.extend((wanted != Wanted::Count).then(|| moves.to_vec()));
            solutions.count += 1;
            ControlFlow::Continue(())
        };
        let is_listed = matches!(wanted, Wanted::Count | Wanted::List(_));
        let found = match wanted {
            _ if is_listed => search.optimal_solutions(gather).map(|outcome| (outcome, None)),
            Wanted::FirstMoves => search.solve_with_first_moves().map(|(outcome, moves)| (outcome, Some(moves))),
            _ => search.solve().map(|outcome| (outcome, None)),
        };
        match found {
            Ok((outcome, first_moves)) => {
                solutions.is_complete &= outcome.limit().is_none() && outcome.status() != Status::Bounded;
                let first_moves = first_moves.filter(|_| solutions.is_complete);
                Ok(Answer { job, outcome, solutions: is_listed.then_some(solutions), first_moves })
            }
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                job.task = Err(error);
                Ok(Answer::unsearched(job))
            }
            Err(error) => Err(error),
        }
    }

    #[doc(hidden)]
    pub fn unsearched(job: Job) -> Answer {
        Answer { job, outcome: Outcome::default(), solutions: None, first_moves: None }
    }

    /// The board and its goal, if the job has no fault.
    pub fn task(&self) -> Option<&Task> {
        self.job.task.as_ref().ok()
    }

    /// The [name](Status::name) of its status, or `invalid`.
    pub fn status(&self) -> &'static str {
        self.task().map_or("invalid", |_| self.outcome.status().name())
    }

    /// How the answer contradicts the length that the input claims, if it does.
    pub fn contradiction(&self) -> Option<String> {
        let task = self.task().filter(|task| !task.problem.cost().is_weighted())?;
        let outcome = &self.outcome;
        let claimed = task.claimed_length?;
        let found = match (outcome.status(), outcome.cost().map(|cost| cost as u32)) {
            (Status::Optimal, Some(length)) if length != claimed => format!("the shortest solution has {length}"),
            (Status::Bounded, Some(length)) if length < claimed => format!("there is a solution of {length}"),
            (Status::Unsolvable, _) => "the board is unsolvable".into(),
            _ if claimed < outcome.lower_bound() => format!("at least {} are needed", outcome.lower_bound()),
            _ => return None,
        };
        Some(format!("the input says {}, but {found}", task.problem.in_words(claimed.into())))
    }
}
