//! The checkpoint file of a comparison: a line for its options, and then one for each search that has ended.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    Error, Limit, Result,
    formats::beside,
    study::{Entrant, Row, SavedRun},
};

const MAGIC: &str = "taquin-comparison";
const LIMITS: [Limit; 4] = [Limit::Time, Limit::Nodes, Limit::Memory, Limit::Width];

/// Lets a comparison that was killed or interrupted go on.
#[derive(Debug)]
pub struct ComparisonJournal {
    path: PathBuf,
    file: File,
    /// The rows before this one are in the file, or have no search.
    next_row: usize,
}

impl ComparisonJournal {
    /// Opens or starts the checkpoint beside an output, and gives the searches that it holds. It is bound to what the
    /// entrants are. One of format 1 is bound to the command's `arguments` instead.
    ///
    /// # Errors
    /// If the file cannot be read or written, is damaged, or is for other options.
    pub fn open(
        output: &Path,
        entrants: &[Entrant],
        arguments: &str,
    ) -> Result<(ComparisonJournal, BTreeMap<usize, SavedRun>)> {
        let path = beside(output, "checkpoint");
        let unusable = |cause: io::Error| Error::io("use", &path, &cause);
        let mut file = File::options().append(true).create(true).open(&path).map_err(unusable)?;
        let text = fs::read_to_string(&path).map_err(unusable)?;
        let head = match text.starts_with(&format!("{MAGIC} 1 ")) {
            true => format!("{MAGIC} 1 {}\n", arguments.escape_debug()),
            false => format!(
                "{MAGIC} 2 {}\n",
                entrants.iter().map(Entrant::identity).collect::<Vec<_>>().join("; ").escape_debug()
            ),
        };
        let refusal = |cause: &str| {
            Error::invalid(format!("{} {cause}; nothing was changed. Delete it to start afresh", path.display()))
        };
        if text.is_empty() {
            file.write_all(head.as_bytes()).map_err(unusable)?;
        }
        let lines = text
            .strip_prefix(&head)
            .or(text.is_empty().then_some(""))
            .ok_or_else(|| refusal("is a checkpoint for other entrants, tables or options"))?;
        // A kill may have torn the last line.
        let whole = &lines[..lines.rfind('\n').map_or(0, |end| end + 1)];
        let run = |line: &str| {
            let [number, limit, checkpoint] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
            let limit = LIMITS.into_iter().find(|it| it.name() == limit);
            Some((number.parse().ok()?, SavedRun { checkpoint: checkpoint.parse().ok()?, limit }))
        };
        let saved: BTreeMap<usize, SavedRun> =
            whole.lines().map(run).collect::<Option<_>>().ok_or_else(|| refusal("is damaged"))?;
        File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_len((head.len() + whole.len()) as u64))
            .map_err(unusable)?;
        let next_row = saved.keys().last().map_or(0, |last| last + 1);
        Ok((ComparisonJournal { path, file, next_row }, saved))
    }

    /// Saves a row's search. Rows must come in order, and none is saved after one that was interrupted.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn add(&mut self, row: &Row) -> Result<()> {
        let Some(outcome) =
            row.run.as_ref().and_then(|run| run.outcome.as_ref()).filter(|_| row.number >= self.next_row)
        else {
            return Ok(());
        };
        if outcome.limit() == Some(Limit::Cancelled) {
            self.next_row = usize::MAX;
            return Ok(());
        }
        let line = format!("{} {} {}\n", row.number, outcome.limit().map_or("-", Limit::name), outcome.checkpoint());
        self.file.write_all(line.as_bytes()).map_err(|cause| Error::io("write", &self.path, &cause))
    }

    /// Removes the file of a comparison that is complete.
    ///
    /// # Errors
    /// If it cannot be removed.
    pub fn complete(self) -> Result<()> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(|cause| Error::io("remove", &self.path, &cause))
    }
}
