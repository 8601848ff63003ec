//! The records of an old output that stand behind one which must be answered again.
//!
//! They are set aside in a file of their own before the output is cut, and go back into it as their turns come. So at
//! any moment each of them is in one of the two files, and a kill loses none.

use std::{
    fs,
    io::{self, Write},
    iter::Peekable,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    AnswerWriter,
    kept::{OldRecord, OldRecords, Standard},
};
use crate::{
    Error, Result,
    batch::{Job, KeptAnswer},
    formats::spreadsheet::csv_field,
    sys::replace_file,
};

#[derive(Debug)]
pub(super) struct Earlier {
    path: PathBuf,
}

impl Earlier {
    pub fn beside(output: &Path) -> Earlier {
        Earlier { path: crate::formats::beside(output, "earlier") }
    }

    fn records(&self, writer: &AnswerWriter) -> Result<Peekable<impl Iterator<Item = OldRecord> + use<>>> {
        let records = self.path.exists().then(|| OldRecords::open(&self.path, 0, writer)).transpose()?;
        Ok(records.into_iter().flatten().peekable())
    }

    /// Takes in the records of `output` that the writer has not kept. They are newer than any that it holds already.
    pub fn set_aside(&self, output: &Path, writer: &AnswerWriter) -> Result<()> {
        let (newer, older) = (OldRecords::open(output, writer.written.0, writer)?, self.records(writer)?);
        replace_file(&self.path, |file| {
            let (mut file, mut last) = (io::BufWriter::new(file), 0);
            for record in newer.chain(older) {
                if record.index() > last {
                    last = record.index();
                    file.write_all(record.text.as_bytes())?;
                }
            }
            file.flush()
        })
    }

    /// Gives each job its earlier answer if that still stands, and otherwise that answer's solution to start from.
    pub fn attach<J: Iterator<Item = Job>>(
        &self,
        jobs: J,
        writer: &AnswerWriter,
        standard: Standard,
    ) -> Result<impl Iterator<Item = Job> + use<J>> {
        let (mut records, writer) = (self.records(writer)?, writer.clone());
        Ok(jobs.map(move |mut job| {
            let record = std::iter::from_fn(|| records.next_if(|record| record.index() <= job.index)).last();
            match record.filter(|record| record.answers(&job, &writer)) {
                Some(record) if record.meets(&job, &writer, standard) => job.kept = Some(Arc::new(record.into_kept())),
                Some(record) => job.task.iter_mut().for_each(|task| {
                    let moves = writer.style.moves_of.parse(&csv_field(&record.fields["moves"])).ok();
                    task.known_solution =
                        task.known_solution.take().or(moves.filter(|it| task.problem.is_solved_by(it)));
                }),
                None => {}
            }
            job
        }))
    }

    /// The records that come after all that the writer has had.
    pub fn rest(&self, writer: &AnswerWriter) -> Result<impl Iterator<Item = KeptAnswer> + use<>> {
        let answered = writer.tally.boards();
        Ok(self.records(writer)?.filter(move |record| record.index() > answered).map(OldRecord::into_kept))
    }

    /// Call it once the output holds every record again.
    pub fn remove(&self) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("remove", &self.path, &cause)),
            _ => Ok(()),
        }
    }
}
