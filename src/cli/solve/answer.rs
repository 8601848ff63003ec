//! One board's answer.

use std::ops::ControlFlow;

use taquin::{ErrorKind, Limit, Move, Outcome, Search};

use super::Style;
use crate::{
    input::{Fault, Job, Task},
    words,
};

pub struct Answer {
    pub job: Job,
    /// Empty for a job with a fault.
    pub outcome: Outcome,
    pub solutions: Option<Solutions>,
}

#[derive(Default)]
pub struct Solutions {
    pub listed: Vec<Vec<Move>>,
    pub count: u64,
    /// Whether neither the cap nor a limit cut the count short.
    pub is_complete: bool,
}

impl Answer {
    /// Runs the search. What is wrong with this board alone goes into the job, and anything else is an error.
    pub fn find(search: Search, mut job: Job, style: Style, cap: usize) -> taquin::Result<Answer> {
        let mut solutions = Solutions { is_complete: true, ..Solutions::default() };
        let gather = |moves: &[Move]| {
            if style.lists_solutions && solutions.listed.len() == cap {
                solutions.is_complete = false;
                return ControlFlow::Break(());
            }
            solutions.listed.extend(style.lists_solutions.then(|| moves.to_vec()));
            solutions.count += 1;
            ControlFlow::Continue(())
        };
        match if style.counts_solutions { search.optimal_solutions(gather) } else { search.solve() } {
            Ok(outcome) => {
                solutions.is_complete &= outcome.limit().is_none();
                Ok(Answer { job, outcome, solutions: style.counts_solutions.then_some(solutions) })
            }
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                job.task = Err(Fault::bad_input(error));
                Ok(Answer::unsearched(job))
            }
            Err(error) => Err(error),
        }
    }

    pub fn unsearched(job: Job) -> Answer {
        Answer { job, outcome: Outcome::default(), solutions: None }
    }

    pub fn task(&self) -> Option<&Task> {
        self.job.task.as_ref().ok()
    }

    pub fn status(&self) -> &'static str {
        self.task().map_or("invalid", |_| self.outcome.status().name())
    }

    /// Why the search stopped short, and what it proved.
    pub fn shortfall(&self) -> Option<String> {
        let bound = self.outcome.lower_bound();
        let proved = format!("at least {} are needed", words::count(bound, "move"));
        Some(match self.outcome.limit()? {
            Limit::Time => format!("stopped at the time limit; {proved}"),
            Limit::Nodes => format!("stopped at the node limit; {proved}"),
            Limit::Memory => {
                format!(
                    "stopped at the memory limit, at depth {bound}; use IDA* (--algorithm ida), which needs next to no memory"
                )
            }
            _ => format!("interrupted; {proved}"),
        })
    }
}
