//! `--resume`: what the output and its checkpoint already hold. Nothing is written until both are found to belong
//! to this input and these options.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, anyhow};
use serde::{Deserialize, Serialize};
use taquin::Checkpoint;

use super::{Format, SolveArgs, Style, fields, tally::Tally};
use crate::{
    context::Context,
    exit::bad_input,
    input::{Job, Jobs},
};

const VERSION: u32 = 1;

/// The checkpoint file, as docs/long-searches.md sets it out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    options: String,
    /// The CRC-32 of each input that is a file.
    inputs: Vec<u32>,
    /// How many boards had been started, and their digest.
    pub started: (u64, u32),
    /// The answers in the output, and their bytes.
    pub tally: Tally,
    pub output_bytes: u64,
    /// By index: searches whose answers are not in the output.
    pub searches: BTreeMap<u64, String>,
}

pub struct Resume {
    path: PathBuf,
    pub saved: Saved,
    /// Lines show by themselves which boards they answer. Other formats need the checkpoint for that.
    is_line_based: bool,
    /// Held so that two runs cannot write one output.
    _lock: Option<File>,
}

/// The digest of the boards up to this one.
pub fn digest(before: u32, job: &Job) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(before);
    hasher.update(&job.index.to_le_bytes());
    if let Ok(task) = &job.task {
        [&[task.board.shape().cols() as u8], task.board.tiles(), task.goal.tiles()]
            .into_iter()
            .for_each(|it| hasher.update(it));
    }
    hasher.finalize()
}

fn file_checksum(path: &Path) -> io::Result<u32> {
    let (mut reader, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        reader.consume(count);
    }
    Ok(hasher.finalize())
}

/// Limits, threads and kernels may change between runs. These may not.
fn options(args: &SolveArgs, style: Style, context: &Context) -> String {
    let format = ["text", "jsonl", "csv", "report", "steps"][style.format as usize];
    let algorithm = ["ida", "astar", "bfs"][args.algorithm as usize];
    let flags = [(args.input.pairs, " --pairs"), (args.all, " --all"), (args.count, " --count")];
    let flags: String = flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)).collect();
    let (goal, moves, heuristic, techniques) =
        (&context.goal, style.moves_of.name(), &args.heuristic, args.techniques.as_flags());
    format!(
        "--goal {goal} --format {format} --moves {moves} --algorithm {algorithm} --heuristic {heuristic}{flags}{techniques}"
    )
}

impl Resume {
    /// Returns the jobs that are left, each with its [`digest`].
    pub fn open(
        jobs: Jobs,
        args: &SolveArgs,
        style: Style,
        context: &Context,
    ) -> Result<(Resume, impl Iterator<Item = (Job, u32)> + use<>)> {
        let output =
            context.output.as_deref().filter(|path| path.is_file() || !path.exists() && *path != Path::new("-"));
        let output = output.ok_or_else(|| bad_input("--resume needs a file, named with --output"))?;
        let mut path = output.as_os_str().to_owned();
        path.push(".checkpoint");
        let inputs = args
            .input
            .paths()
            .iter()
            .filter(|path| path.is_file())
            .map(|path| file_checksum(path))
            .collect::<Result<_, _>>()?;
        let fresh = Saved { version: VERSION, options: options(args, style, context), inputs, ..Saved::default() };
        let lock = File::open(output).ok();
        if cfg!(unix) && lock.as_ref().is_some_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
        {
            return Err(anyhow!("another run is writing {}", output.display()));
        }
        let is_line_based = matches!(style.format, Format::Jsonl | Format::Csv);
        let mut resume = Resume { path: path.into(), saved: fresh, is_line_based, _lock: lock.filter(|_| cfg!(unix)) };
        resume.load()?;
        let mut jobs = with_digests(jobs);
        let pending = resume.skip_answered(&mut jobs, output, style)?;
        Ok((resume, pending.into_iter().chain(jobs)))
    }

    fn refusal(&self, cause: &str) -> anyhow::Error {
        bad_input(format!(
            "{} {cause}; nothing was changed. Delete it and the output to start afresh",
            self.path.display()
        ))
    }

    fn load(&mut self) -> Result<()> {
        let bytes = match fs::read(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            read => read.with_context(|| format!("cannot read {}", self.path.display()))?,
        };
        let value: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(self.refusal("is from a newer release of taquin"));
        }
        let saved: Saved = serde_json::from_value(value).map_err(|_| self.refusal("is damaged"))?;
        if saved.searches.values().any(|search| search.parse::<Checkpoint>().is_err()) {
            return Err(self.refusal("is damaged"));
        }
        if saved.options != self.saved.options {
            return Err(self.refusal(&format!("is a checkpoint for other options ({})", saved.options)));
        }
        if saved.inputs.len() == self.saved.inputs.len() && saved.inputs != self.saved.inputs {
            return Err(self.refusal("is a checkpoint for other input"));
        }
        self.saved = Saved { inputs: std::mem::take(&mut self.saved.inputs), ..saved };
        Ok(())
    }

    /// Reads past the jobs that the output answers. Returns those after them that had to be read to check the digest.
    fn skip_answered(
        &mut self,
        jobs: &mut impl Iterator<Item = (Job, u32)>,
        output: &Path,
        style: Style,
    ) -> Result<Vec<(Job, u32)>> {
        let (started, mut is_same_input) = (self.saved.started, self.saved.started.0 == 0);
        let mut jobs = jobs.inspect(|(job, digest)| is_same_input |= (job.index, *digest) == started);
        if self.is_line_based {
            (self.saved.tally, self.saved.output_bytes) = answered_lines(&mut jobs, output, style)?;
        } else if fs::metadata(output).map_or(0, |file| file.len()) < self.saved.output_bytes {
            (self.saved.tally, self.saved.output_bytes) = Default::default();
        } else {
            jobs.by_ref().take(self.saved.tally.boards() as usize).for_each(drop);
        }
        let answered = self.saved.tally.boards();
        let pending = jobs.take(started.0.saturating_sub(answered) as usize).collect();
        self.saved.searches.retain(|&index, _| index > answered);
        if is_same_input { Ok(pending) } else { Err(self.refusal("is a checkpoint for other input")) }
    }

    pub fn save(&self) -> Result<()> {
        let partial = self.path.with_extension("checkpoint-partial");
        let write = || -> io::Result<()> {
            let mut file = File::create(&partial)?;
            file.write_all(&serde_json::to_vec_pretty(&self.saved)?)?;
            file.sync_all()?;
            fs::rename(&partial, &self.path)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Every board is answered.
    pub fn complete(&self) -> Result<()> {
        if self.is_line_based { Ok(fs::remove_file(&self.path)?) } else { self.save() }
    }
}

pub fn with_digests(jobs: Jobs) -> impl Iterator<Item = (Job, u32)> {
    jobs.scan(0, |running, job| {
        *running = digest(*running, &job);
        Some((job, *running))
    })
}

/// The tally and the bytes of the whole lines in the output, each of which must answer the next job.
fn answered_lines(jobs: &mut impl Iterator<Item = (Job, u32)>, output: &Path, style: Style) -> Result<(Tally, u64)> {
    let (mut tally, mut bytes, header) = (Tally::default(), 0, style.header());
    let Ok(file) = File::open(output) else { return Ok((tally, bytes)) };
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        let text = String::from_utf8_lossy(&line);
        let is_header = number == 1 && !header.is_empty();
        let is_torn = !text.ends_with('\n')
            && (number > 1 || text.is_empty() || header.starts_with(&*text) || text.starts_with('{'));
        if is_torn {
            break;
        }
        match (!is_header).then(|| fields::read_back(&text, &jobs.next()?.0, style)) {
            None if text == header => {}
            Some(Some((status, length))) => tally.add(&status, length),
            _ => {
                let cause = "this is no answer for this input with these options; nothing was changed";
                return Err(bad_input(format!("{}:{number}: {cause}", output.display())));
            }
        }
        bytes += line.len() as u64;
    }
    Ok((tally, bytes))
}
