//! The records of an old output that stand behind one which must be answered again.
//!
//! They are set aside in a file of their own before the output is cut, and go back into it as their turns come. So at
//! any moment each of them is in one of the two files, and a kill loses none.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    iter,
    path::{Path, PathBuf},
};

use taquin_core::{
    OrCannot, Result,
    batch::{Job, StoredAnswer},
    ensure, replace_file,
};

use super::{
    AnswerWriter,
    kept::{OldRecord, OldRecords, Standard},
};
use crate::beside;

/// The first line, which tells the file from a user's of the same name. Format 1 has none.
const HEAD: &str = "taquin-earlier 2\n";

#[derive(Debug)]
pub struct Earlier {
    path: PathBuf,
    /// Where the records start, if the file is there and is this run's own.
    start: Option<u64>,
}

impl Earlier {
    pub fn beside(output: &Path, inputs: &[PathBuf]) -> Earlier {
        let path = beside(output, "earlier");
        let mut head = [0; HEAD.len()];
        let is_input = inputs.iter().any(|input| input.canonicalize().ok() == path.canonicalize().ok());
        let is_read = path.is_file() && File::open(&path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
        let start = (is_read && !is_input && head == HEAD.as_bytes()).then_some(HEAD.len() as u64);
        Earlier { path, start }
    }

    /// Takes a file of format 1 for this run's own if it has only answers, and those for these jobs are true.
    pub fn adopt_format_1(&mut self, jobs: &[Job], writer: &AnswerWriter) -> Result<bool> {
        if self.start.is_some() || !self.path.is_file() {
            return Ok(false);
        }
        let job_of = |record: &OldRecord| jobs.binary_search_by_key(&record.index(), |job| job.index).ok();
        let mut records = OldRecords::open(&self.path, 0, writer)?.peekable();
        let is_own = records.peek().is_some()
            && records.all(|it| it.index() > 0 && job_of(&it).is_none_or(|at| it.answers(&jobs[at], writer)));
        self.start = is_own.then_some(0);
        Ok(is_own)
    }

    fn records(&self, writer: &AnswerWriter) -> Result<impl Iterator<Item = OldRecord> + use<>> {
        let records = self.start.map(|start| OldRecords::open(&self.path, start, writer)).transpose()?;
        Ok(records.into_iter().flatten())
    }

    /// Takes in the records of `output` that the writer has not kept. They are newer than any that it holds already.
    pub fn set_aside(&mut self, output: &Path, writer: &AnswerWriter) -> Result<()> {
        ensure!(
            self.start.is_some() || self.path.symlink_metadata().is_err(),
            "{} is not this run's own, and its name is needed; nothing was changed. Move it away",
            self.path.display()
        );
        let newer = OldRecords::open(output, writer.written.0, writer)?;
        let older = self.records(writer)?;
        replace_file(&self.path, |file| {
            let mut file = io::BufWriter::new(file);
            let mut last = 0;
            file.write_all(HEAD.as_bytes())?;
            for record in newer.chain(older) {
                if record.index() > last {
                    last = record.index();
                    file.write_all(record.written.as_bytes())?;
                }
            }
            file.flush()
        })?;
        self.start = Some(HEAD.len() as u64);
        Ok(())
    }

    /// Gives each job its earlier answer, if that is true.
    pub fn attach<J: Iterator<Item = Job>>(
        &self,
        jobs: J,
        writer: &AnswerWriter,
        standard: Standard,
    ) -> Result<impl Iterator<Item = Job> + use<J>> {
        let mut records = self.records(writer)?.peekable();
        let writer = writer.clone();
        Ok(jobs.map(move |mut job| {
            let record = iter::from_fn(|| records.next_if(|record| record.index() <= job.index)).last();
            let Some(record) = record.filter(|it| it.answers(&job, &writer) && it.is_true(&job)) else { return job };
            if let Ok(task) = &mut job.task {
                let known = task.known_solution.take().into_iter().chain(record.moves());
                task.known_solution = known.min_by_key(|moves| task.problem.units_of(moves));
            }
            let stands = record.meets(&job, &writer, standard);
            job.stored = (stands || record.text("status") != "invalid").then(|| record.into_stored(stands).into());
            job
        }))
    }

    /// The records that come after all that the writer has had.
    pub fn rest(&self, writer: &AnswerWriter) -> Result<impl Iterator<Item = StoredAnswer> + use<>> {
        let answered = writer.tally.boards();
        Ok(self.records(writer)?.filter(move |record| record.index() > answered).map(|record| record.into_stored(true)))
    }

    /// Removes the file, if it is this run's own. Call it once the output holds every record again.
    pub fn remove(&mut self) -> Result<()> {
        if self.start.take().is_some() {
            fs::remove_file(&self.path).or_cannot("remove", &self.path)?;
        }
        Ok(())
    }
}
