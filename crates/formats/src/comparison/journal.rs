//! The checkpoint file of a comparison: a line for its options, and then one for each search that has ended.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use taquin_core::{Limit, OrCannot, Result, ensure, invalid, write_atomically};
use taquin_study::{Entrant, Row, SavedRun};

use crate::beside;

const MAGIC: &str = "taquin-comparison";

/// Lets a comparison that was killed or interrupted go on.
#[derive(Debug)]
#[doc(hidden)]
pub struct ComparisonJournal {
    path: PathBuf,
    head: String,
    /// The file is made when the first search has ended, so a comparison that gets nowhere leaves nothing.
    file: Option<File>,
    saved_rows: BTreeSet<usize>,
}

impl ComparisonJournal {
    /// A checkpoint beside an output, which holds no search yet. It is bound to what the entrants are.
    pub fn new(output: &Path, entrants: &[Entrant]) -> ComparisonJournal {
        let head = format!("{MAGIC} 2 {}\n", entrants.iter().map(Entrant::identity).join("; ").escape_debug());
        ComparisonJournal { path: beside(output, "checkpoint"), head, file: None, saved_rows: BTreeSet::new() }
    }

    /// Takes up the searches that the file holds. One of format 1 is bound to the command's `arguments`.
    ///
    /// # Errors
    /// If the file cannot be read or written, is damaged, or is for other options. With no file, the output must be empty.
    pub fn resume(
        &mut self,
        output: &Path,
        entrants: &[Entrant],
        arguments: &str,
    ) -> Result<BTreeMap<usize, SavedRun>> {
        if !self.path.exists() {
            ensure!(
                !output.metadata().is_ok_and(|file| file.len() > 0),
                "{} holds finished work, and has no checkpoint to go on from; nothing was changed",
                output.display()
            );
            return Ok(BTreeMap::new());
        }
        let text = fs::read_to_string(&self.path).or_cannot("read", &self.path)?;
        let refusal =
            |cause: &str| invalid!("{} {cause}; nothing was changed. Delete it to start afresh", self.path.display());
        let (head, lines) = text.split_once('\n').ok_or_else(|| refusal("is damaged"))?;
        let have_same_tables = have_same_tables(head, entrants, arguments)
            .ok_or_else(|| refusal("is a checkpoint for other entrants or options"))?;
        let mut saved = BTreeMap::new();
        let mut kept_text = self.head.clone();
        // A kill may have torn the last line.
        for line in lines.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            let (row, run) = saved_run(line).ok_or_else(|| refusal("is damaged"))?;
            if have_same_tables[row % entrants.len()] {
                saved.insert(row, run);
                kept_text += line;
            }
        }
        self.start(&kept_text)?;
        self.saved_rows = saved.keys().copied().collect();
        Ok(saved)
    }

    fn start(&mut self, text: &str) -> Result<()> {
        write_atomically(&self.path, text.as_bytes())?;
        self.file = Some(File::options().append(true).open(&self.path).or_cannot("write", &self.path)?);
        Ok(())
    }

    /// Saves a row's search, unless it was interrupted.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn add(&mut self, row: &Row) -> Result<()> {
        let Some(outcome) = row.run.as_ref().and_then(|run| run.outcome.as_ref()) else { return Ok(()) };
        if self.saved_rows.contains(&row.number) || outcome.limit() == Some(Limit::Cancelled) {
            return Ok(());
        }
        let line = format!("{} {} {}\n", row.number, outcome.limit().map_or("-", Limit::name), outcome.checkpoint());
        match &mut self.file {
            Some(file) => file.write_all(line.as_bytes()).or_cannot("write", &self.path),
            None => self.start(&format!("{}{line}", self.head)),
        }
    }

    /// Removes the file of a comparison that is complete.
    ///
    /// # Errors
    /// If it cannot be removed.
    pub fn complete(self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        drop(file);
        fs::remove_file(&self.path).or_cannot("remove", &self.path)
    }
}

/// For each entrant, whether its saved searches had today's tables. A name such as `6-5-4` has meant others, and those
/// searches are run again. Returns `None` if the checkpoint is for other entrants or options.
fn have_same_tables(head: &str, entrants: &[Entrant], arguments: &str) -> Option<Vec<bool>> {
    if head == format!("{MAGIC} 1 {}", arguments.escape_debug()) {
        return Some(entrants.iter().map(|entrant| !entrant.solver.settings.heuristic.has_tile_counts()).collect());
    }
    let stored = head.strip_prefix(MAGIC)?.strip_prefix(" 2 ")?.split("; ").collect_vec();
    let has_same_tables = |(entrant, stored): (&Entrant, &&str)| {
        let tables = stored.strip_prefix(&format!("{} ", entrant.solver.settings.identity().escape_debug()))?;
        Some(tables == entrant.checksums().join(" "))
    };
    (stored.len() == entrants.len()).then(|| entrants.iter().zip(&stored).map(has_same_tables).collect())?
}

fn saved_run(line: &str) -> Option<(usize, SavedRun)> {
    let (row, limit, checkpoint) = line.splitn(3, ' ').collect_tuple()?;
    Some((row.parse().ok()?, SavedRun { checkpoint: checkpoint.parse().ok()?, limit: limit.parse().ok() }))
}
