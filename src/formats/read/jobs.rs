//! Turns records into the jobs of a batch.

use std::{io::Read, sync::Arc};

use super::{reader::BoardReader, record::Record};
use crate::{
    Error, Goal, Remedy, Result,
    batch::{Job, Task},
};

impl<R: Read> BoardReader<R> {
    /// A job for each record or error. `source` names the input in messages, and `goal` serves the boards that have
    /// none of their own.
    pub fn jobs(mut self, source: &str, goal: Goal) -> impl Iterator<Item = Job> + use<R> {
        let source: Arc<str> = source.into();
        (1..).map_while(move |index| {
            let (line, name, task) = match self.next()? {
                Ok(mut record) => (record.line, record.name.take(), task(record, &goal)),
                Err(error) => (error.line, None, Err(error.into_error())),
            };
            let note = self.take_undecoded_line().map(|line| {
                let cause = Error::invalid("some bytes are not text in the encoding in use");
                cause.with_remedy(Remedy::GiveEncoding).at(format!("{source}:{line}"))
            });
            Some(Job { index, source: source.clone(), line, name, task, note })
        })
    }
}

fn task(record: Record, goal: &Goal) -> Result<Task> {
    let has_own_goal = record.goal.is_some();
    let goal = record.goal.map_or_else(|| goal.board(record.board.shape()), Ok)?;
    Ok(Task { board: record.board, goal, has_own_goal, claimed_length: record.length, layout: record.layout })
}
