//! The line that shows how a long batch, or a long search in it, stands.

use std::{
    io::{self, IsTerminal},
    time::Instant,
};

use taquin_core::words;

use crate::{
    batch::Batch,
    cli::{context::Context, terminal::TIME_BEFORE_STATUS},
};

pub struct Progress<'a> {
    pub batch: &'a Batch<'a>,
    pub context: &'a Context,
    pub started: Instant,
    pub last_answer: Instant,
    /// Whether answers go to the same terminal.
    pub shares_screen: bool,
    has_time_limit: bool,
}

impl<'a> Progress<'a> {
    pub fn new(batch: &'a Batch<'a>, has_time_limit: bool, context: &'a Context) -> Self {
        let started = Instant::now();
        let shares_screen = context.output.is_none() && io::stdout().is_terminal();
        Progress { batch, context, started, last_answer: started, shares_screen, has_time_limit }
    }

    pub fn show(&self, answered: u64) {
        let is_busy = self.started.elapsed() >= TIME_BEFORE_STATUS && self.last_answer.elapsed() <= TIME_BEFORE_STATUS;
        let count =
            || (is_busy && !self.shares_screen).then(|| format!("{} answered", words::count(answered, "board")));
        match self.long_search().or_else(count) {
            Some(status) => self.context.console.status(status),
            None => self.context.console.clear_status(),
        }
    }

    fn long_search(&self) -> Option<String> {
        let (index, outcome) = self.batch.long_search(TIME_BEFORE_STATUS)?;
        let upper = outcome.cost().map_or(" or more".into(), |cost| format!(" to {}", words::decimal(cost)));
        let lower = words::decimal(outcome.cost_lower_bound());
        let unit = if self.context.cost().is_weighted() { "in cost" } else { "moves" };
        let rate = outcome.generated() as f64 / outcome.elapsed().as_secs_f64() / 1e6;
        let left = outcome.time_left_in_iteration().filter(|left| !left.is_zero());
        let left =
            left.map_or(String::new(), |left| format!(", about {} left in this iteration", words::duration(left)));
        let advice = if self.has_time_limit { "" } else { "\n  --time-limit or Ctrl-C takes the best so far" };
        Some(format!("board {index}: {lower}{upper} {unit}, {rate:.0}M nodes a second{left}{advice}"))
    }
}
