//! Turns records into the jobs of a batch.

use std::{io::Read, sync::Arc};

use taquin_core::{
    At, Cost, Goal, MovesOf, Remedy, Result,
    batch::{Job, Task, Tasks},
    invalid,
};

use super::{reader::BoardReader, record::Record};

impl<R: Read> BoardReader<R> {
    /// A job for each record or error. `source` names the input in messages, and `goal` serves the boards that have
    /// none of their own. Without a `cost`, an answer that is read again keeps its metric, and other boards count moves.
    pub fn jobs(mut self, source: &str, goal: Goal, cost: Option<Cost>) -> impl Iterator<Item = Job> + use<R> {
        let source = Arc::<str>::from(source);
        let mut tasks = Tasks::default();
        self.goal = goal.clone();
        (1..).map_while(move |index| {
            let (line, name, task) = match self.next()? {
                Ok(mut record) => {
                    (record.line, record.name.take(), task(record, &goal, cost.as_ref(), self.moves_of, &mut tasks))
                }
                Err(mut error) => (error.line, error.name.take(), Err(error.into_error())),
            };
            let mut job = Job::read_at(index, source.clone(), line, task);
            job.name = name;
            job.note = self.take_undecoded_line().map(|line| {
                invalid!("{source}:{line}: some bytes are not text in the encoding in use")
                    .with_remedy(Remedy::GiveEncoding)
            });
            job.dialect = (index == 1).then(|| self.boards.source.dialect.in_words().into());
            Some(job)
        })
    }
}

fn task(record: Record, goal: &Goal, cost: Option<&Cost>, moves_of: MovesOf, tasks: &mut Tasks) -> Result<Task> {
    let extras = record.extras.map(|extras| *extras).unwrap_or_default();
    let own_cost = extras.metric.as_deref().map(str::parse).transpose().at("metric")?;
    let cost = cost.or(own_cost.as_ref()).unwrap_or(&Cost::SingleTile);
    // A length is in its record's own metric. Where none is stated, it is taken to be in the one in use.
    let states_metric = extras.moves_of.is_some() || own_cost.is_some();
    let is_comparable = !states_metric || own_cost.as_ref().unwrap_or(&Cost::SingleTile) == cost;
    let parse = |text: String| extras.moves_of.as_deref().map_or(Ok(moves_of), str::parse)?.parse(&text);
    let known_solution = extras.known_solution.map(parse).transpose().at("known_solution")?;
    let mut task = match (&record.goal, &own_cost) {
        (None, None) => tasks.next(record.board, goal, cost)?,
        (own_goal, _) => Task::new(&record.board, own_goal.as_ref().unwrap_or(goal), cost)?,
    };
    task.known_solution = known_solution;
    task.has_own_goal = record.goal.is_some();
    task.claimed_length = record.length.filter(|_| is_comparable);
    task.layout = record.layout;
    Ok(task)
}
