//! The checkpoint file of a batch. Nothing is written until it and the output are found to belong to this input and
//! these options.

use std::{
    collections::BTreeMap,
    fs, io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use crc32fast::Hasher;
use itertools::Itertools;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use taquin_core::{
    Error, Goal, OrCannot, Result,
    batch::{Batch, Job, StoredAnswer, Tally},
    ensure, invalid, remove_partial_files, write_atomically,
};

use super::{
    AnswerWriter,
    earlier::Earlier,
    kept::{self, Standard},
};
use crate::{OutputFile, beside};

const VERSION: u32 = 1;

/// The checkpoint file, as docs/long-searches.md sets it out.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Saved {
    version: u32,
    options: String,
    /// The CRC-32 of each input that is a file.
    inputs: Vec<u32>,
    /// How many jobs had been read, and their digest.
    started: (u64, u32),
    /// The answers in the output, their bytes, and the CRC-32 of those.
    tally: Tally,
    output_bytes: u64,
    output_checksum: Option<u32>,
    /// By index: searches whose answers are not in the output.
    searches: BTreeMap<u64, String>,
    /// Whether the batch has ended. The formats for people keep their checkpoint then.
    is_complete: Option<bool>,
    /// The CRC-32 of an old output that the run is to replace, until its first answer has done so.
    replaces: Option<u32>,
    /// Without this, an `.earlier` file beside the checkpoint is of format 1.
    #[serde(default)]
    has_marked_files: bool,
}

/// Lets a batch that was killed or interrupted go on, from its output and a checkpoint file beside that.
#[derive(Debug)]
#[doc(hidden)]
pub struct Journal {
    path: PathBuf,
    saved: Saved,
    earlier: Earlier,
    /// Whether the user asked to resume. Otherwise the file is written only while a long run has something to lose.
    pub is_asked_for: bool,
    /// The index of the last job read, and the digest of the jobs up to it.
    read: Arc<Mutex<(u64, u32)>>,
}

fn digest(before: u32, job: &Job) -> u32 {
    let mut hasher = Hasher::new_with_initial(before);
    hasher.update(&job.index.to_le_bytes());
    if let Ok(task) = &job.task {
        let board = task.board();
        let goal = task.problem.goal();
        let goal = if let Goal::Board(goal) = goal { goal.tiles().to_vec() } else { goal.to_string().into_bytes() };
        hasher.update(&[&[board.shape().cols() as u8], board.tiles(), &goal].concat());
    }
    hasher.finalize()
}

impl Journal {
    /// Reads the checkpoint of an output that `is_resumed`, or starts one. `options` stands for every choice that may
    /// not change between runs, and `inputs` are the files that the jobs come from.
    ///
    /// # Errors
    /// If the checkpoint is damaged, newer, or for other options or inputs.
    pub fn open(output: &OutputFile, options: String, inputs: &[PathBuf], is_resumed: bool) -> Result<Journal> {
        let path = beside(output.path(), "checkpoint");
        let earlier = Earlier::beside(output.path(), inputs);
        let inputs =
            inputs.iter().filter(|path| path.is_file()).map(|path| kept::checksum(path, u64::MAX)).try_collect()?;
        let saved = Saved { version: VERSION, options, inputs, has_marked_files: true, ..Saved::default() };
        let mut journal = Journal { path, saved, earlier, is_asked_for: is_resumed, read: Arc::default() };
        if is_resumed && journal.path.exists() {
            journal.load(&fs::read(&journal.path).or_cannot("read", &journal.path)?)?;
        } else {
            // What was set aside belongs to a checkpoint, and goes when that has gone.
            journal.earlier.remove()?;
        }
        if !is_resumed {
            journal.saved.replaces = kept::checksum(output.path(), u64::MAX).ok();
        }
        for kind in ["checkpoint", "earlier"] {
            remove_partial_files(&beside(output.path(), kind));
        }
        Ok(journal)
    }

    fn refusal(&self, cause: &str) -> Error {
        invalid!("{} {cause}; nothing was changed. Delete it and the output to start afresh", self.path.display())
    }

    fn refuse_if(&self, is_refused: bool, cause: &str) -> Result<()> {
        if is_refused { Err(self.refusal(cause)) } else { Ok(()) }
    }

    fn load(&mut self, bytes: &[u8]) -> Result<()> {
        let value: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
        self.refuse_if(value["version"].as_u64() > Some(VERSION.into()), "is from a newer release of taquin")?;
        let saved: Saved = serde_json::from_value(value).map_err(|_| self.refusal("is damaged"))?;
        self.refuse_if(
            saved.options != self.saved.options,
            &format!("is a checkpoint for other options ({})", saved.options),
        )?;
        self.refuse_if(
            saved.inputs.len() == self.saved.inputs.len() && saved.inputs != self.saved.inputs,
            "is a checkpoint for other input",
        )?;
        self.saved = Saved { inputs: mem::take(&mut self.saved.inputs), ..saved };
        Ok(())
    }

    /// Sets the output, the writer and the batch to go on where the last run stopped. Returns the jobs that are left.
    ///
    /// # Errors
    /// If the output or the checkpoint is not for these jobs.
    pub fn resume<J: Iterator<Item = Job>>(
        &mut self,
        jobs: J,
        output: &mut OutputFile,
        writer: &mut AnswerWriter,
        batch: &mut Batch,
    ) -> Result<impl Iterator<Item = Job> + use<J>> {
        let read = self.read.clone();
        let started = self.saved.started;
        let mut jobs = jobs.inspect(move |job| {
            let mut read = read.lock();
            *read = (job.index, digest(read.1, job));
        });
        let mut is_same_input = started.0 == 0;
        let mut compared = jobs.by_ref().inspect(|_| is_same_input |= *self.read.lock() == started);
        let mut left = Vec::new();
        let solver = batch.solver;
        let standard =
            Standard { limits: solver.settings.limits, is_any_solution_good: !solver.settings.algorithm.is_optimal() };
        batch.is_saved = true;
        let is_replaced =
            self.saved.replaces.is_some_and(|old| kept::checksum(output.path(), u64::MAX).ok() == Some(old));
        if is_replaced || !self.is_asked_for {
            // The output holds nothing of this run.
        } else if writer.format.has_records() {
            left = kept::keep_records(output.path(), &mut compared, writer, standard)?;
        } else {
            self.keep_blocks(output.path(), &mut compared, writer, standard)?;
        }
        let answered = writer.tally.boards();
        let has_open_records = !left.is_empty();
        left.extend(compared.take(started.0.saturating_sub(answered + left.len() as u64) as usize));
        self.refuse_if(!is_same_input, "is a checkpoint for other input")?;
        for (&index, text) in self.saved.searches.range(answered + 1..) {
            batch.checkpoints.insert(index, text.parse().map_err(|_| self.refusal("is damaged"))?);
        }
        self.saved.searches.retain(|&index, _| index > answered);
        let has_format_1 = !mem::replace(&mut self.saved.has_marked_files, true)
            && writer.format.has_records()
            && self.earlier.adopt_format_1(&left, writer)?;
        if has_open_records || has_format_1 {
            self.earlier.set_aside(output.path(), writer)?;
        }
        output.keep(writer.written.0);
        self.earlier.attach(left.into_iter().chain(jobs), writer, standard)
    }

    /// The formats for people do not show which boards they answer, so the checkpoint says how much of them stays.
    fn keep_blocks(
        &self,
        output: &Path,
        jobs: &mut impl Iterator<Item = Job>,
        writer: &mut AnswerWriter,
        Standard { limits, .. }: Standard,
    ) -> Result<()> {
        let Saved { output_bytes: bytes, output_checksum, ref tally, .. } = self.saved;
        let size = fs::metadata(output).map_or(0, |file| file.len());
        ensure!(
            size == 0 || self.path.exists(),
            "{} has no checkpoint, which its format needs in order to be resumed; nothing was changed",
            output.display()
        );
        if size < bytes {
            return Ok(());
        }
        self.refuse_if(
            tally.has_shortfall() && limits.time.is_none() && limits.nodes.is_none(),
            "is a checkpoint of answers that a limit cut short, and this run has no limit",
        )?;
        let checksum = kept::checksum(output, bytes)?;
        let answered = jobs.take(tally.boards() as usize);
        let is_ours = match output_checksum {
            Some(saved) => answered.count() as u64 == tally.boards() && saved == checksum,
            None => kept::are_blocks_of(answered, output, bytes, writer.format)?,
        };
        (writer.tally, writer.written) = (tally.clone(), (bytes, checksum));
        self.refuse_if(!is_ours, "is a checkpoint for other answers than the output holds")
    }

    /// Hands `write` the earlier answers whose turn has not come, and forgets them once it has succeeded. So a run that
    /// ends early leaves them all in its output.
    ///
    /// # Errors
    /// If they cannot be read or removed, or those of `write`.
    pub fn put_back<E: From<Error>>(
        &mut self,
        writer: &AnswerWriter,
        write: impl FnOnce(&mut dyn Iterator<Item = StoredAnswer>) -> Result<(), E>,
    ) -> Result<(), E> {
        write(&mut self.earlier.rest(writer)?)?;
        Ok(self.earlier.remove()?)
    }

    /// The checkpoint of an unfinished run that this output belongs to, if there is one. It may be that of `solve`,
    /// of `compare` or of a cluster.
    pub fn of_unfinished_run(output: &Path) -> Option<PathBuf> {
        let is_finished = |path: &PathBuf| {
            let saved =
                fs::File::open(path).ok().and_then(|file| serde_json::from_reader(io::BufReader::new(file)).ok());
            saved.is_some_and(|it: Saved| {
                it.is_complete.unwrap_or(it.searches.is_empty() && it.tally.boards() == it.started.0)
            })
        };
        ["checkpoint", "shares"]
            .map(|kind| beside(output, kind))
            .into_iter()
            .find(|path| path.is_file() && !is_finished(path))
    }

    /// Whether the file has been written.
    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    /// How many searches the checkpoint holds.
    pub fn searches(&self) -> usize {
        self.saved.searches.len()
    }

    /// Writes the checkpoint. Everything that the writer has given must have been flushed to the output.
    pub fn save(&mut self, writer: &AnswerWriter, batch: &Batch) -> Result<()> {
        self.write(writer, batch, false)
    }

    fn write(&mut self, writer: &AnswerWriter, batch: &Batch, is_complete: bool) -> Result<()> {
        let saved = &mut self.saved;
        let answered = writer.tally.boards();
        saved.is_complete = Some(is_complete);
        (saved.started, saved.tally) = (*self.read.lock(), writer.tally.clone());
        (saved.output_bytes, saved.output_checksum) = (writer.written.0, Some(writer.written.1));
        saved.searches.retain(|&index, _| index > answered);
        saved.searches.extend(batch.checkpoints_after(answered).into_iter().map(|(index, it)| (index, it.to_string())));
        let has_progress = answered > 0 || !saved.searches.is_empty();
        let write = || write_atomically(&self.path, &serde_json::to_vec_pretty(saved).expect("it has a JSON form"));
        if self.is_asked_for {
            return write();
        }
        // A folder that takes no checkpoint does not stop a run that asked for none.
        let _ = has_progress.then(write);
        Ok(())
    }

    /// Ends the journal of a batch whose every answer is flushed. The file goes, unless the format needs it.
    ///
    /// # Errors
    /// If the file cannot be written or removed.
    pub fn complete(mut self, writer: &AnswerWriter, batch: &Batch) -> Result<()> {
        if self.is_asked_for && !writer.format.has_records() {
            return self.write(writer, batch, true);
        }
        if self.exists() {
            fs::remove_file(&self.path).or_cannot("remove", &self.path)?;
        }
        Ok(())
    }
}
