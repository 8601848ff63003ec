//! Finds how much of an old output may stay. An answer stays only if it is seen to answer its own job.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
    slice,
};

use derive_more::Deref;
use taquin_core::{
    Limit, Limits, Move, MovesOf, OrCannot, Result,
    batch::{Answer, Job, StoredAnswer, Task, Wanted},
    invalid,
    judge::Body,
    words,
};

use super::{AnswerFormat, AnswerWriter, text};
use crate::{
    read_claims,
    spreadsheet::{csv_field, csv_fields},
    stored_record::{RecordFormat, StoredRecord},
};

/// Every stored CSV has the columns up to this one. Others are only ever added after it.
const LAST_COLUMN_OF_FORMAT_1: &str = "error";
/// So many records behind one that must be answered again are matched with their jobs before anything is changed.
const JOBS_CHECKED_AHEAD: usize = 10_000;

fn open(output: &Path) -> Result<BufReader<File>> {
    File::open(output).map(BufReader::new).or_cannot("read", output)
}

fn record_format(writer: &AnswerWriter) -> RecordFormat {
    match writer.format {
        AnswerFormat::Csv => RecordFormat::Csv { delimiter: b',', titles: writer.columns.clone() },
        _ => RecordFormat::Jsonl,
    }
}

/// What today's options ask of an answer.
#[derive(Clone, Copy)]
pub struct Standard {
    pub limits: Limits,
    /// Whether the algorithm promises nothing of a solution's cost.
    pub is_any_solution_good: bool,
}

/// A whole record of JSON Lines or CSV.
#[derive(Deref)]
pub struct OldRecord {
    pub written: String,
    #[deref]
    fields: StoredRecord,
}

/// The whole records of a file, from some byte on.
pub struct OldRecords {
    reader: BufReader<File>,
    format: RecordFormat,
}

impl OldRecords {
    pub fn open(path: &Path, start: u64, writer: &AnswerWriter) -> Result<OldRecords> {
        let mut reader = open(path)?;
        reader.seek(SeekFrom::Start(start)).or_cannot("read", path)?;
        Ok(OldRecords { reader, format: record_format(writer) })
    }
}

impl Iterator for OldRecords {
    type Item = OldRecord;

    fn next(&mut self) -> Option<OldRecord> {
        let (text, true) = self.format.read(&mut self.reader).ok()? else { return None };
        Some(OldRecord { fields: self.format.parse(&text).unwrap_or_default(), written: text })
    }
}

impl OldRecord {
    pub fn index(&self) -> u64 {
        self.number("index").unwrap_or_default() as u64
    }

    /// Whether it is for this job, and is written as the writer would write it.
    pub fn answers(&self, job: &Job, writer: &AnswerWriter) -> bool {
        let expected = writer.record(&Answer::unsearched(job.clone()));
        let found = &self.0;
        let agrees =
            |name: &&str| words::on_one_line(&csv_field(&expected[name])) == words::on_one_line(&self.text(name));
        // A board can also be invalid for the heuristic in use, and is then written without its tiles.
        let is_invalid = found["status"] == "invalid";
        let has_its_board = ["rows", "cols", "board", "goal", "metric"].iter().all(agrees);
        let has_its_solutions =
            found["solution_count"].is_null() == matches!(writer.wanted, Wanted::One | Wanted::FirstMoves);
        found["status"].is_string()
            && ["index", "moves_of"].iter().all(agrees)
            && (is_invalid || has_its_board && has_its_solutions)
    }

    fn parsed(&self, letters: &str) -> Option<Vec<Move>> {
        self.text("moves_of").parse::<MovesOf>().ok()?.parse(letters).ok()
    }

    pub fn moves(&self) -> Option<Vec<Move>> {
        self.number("length").and_then(|_| self.parsed(&self.text("moves")))
    }

    /// Whether all that can be checked without a search is so: its solutions reach the goal, and its figures fit them.
    pub fn is_true(&self, job: &Job) -> bool {
        let status = self.text("status");
        let Some(Task { problem, .. }) = job.task.as_ref().ok().filter(|_| status != "invalid") else {
            return status == "invalid";
        };
        let Some(moves) = self.moves() else {
            return status == if problem.is_solvable() { "limit" } else { "unsolvable" };
        };
        let cost = problem.cost_of(&moves);
        let is_cost = |figure: f64| (figure - cost).abs() <= 1e-9 * cost;
        let is_bound_true = self.number("lower_bound").is_some_and(|bound| match status == "optimal" {
            true => is_cost(bound),
            false => bound <= cost && status == "bounded",
        });
        let is_as_good = |other: Vec<Move>| problem.is_solved_by(&other) && is_cost(problem.cost_of(&other));
        problem.is_solved_by(&moves)
            && self.number("length") == Some(moves.len() as f64)
            && self.number("cost").is_none_or(is_cost)
            && is_bound_true
            && self.text("solutions").split_whitespace().all(|it| self.parsed(it).is_some_and(is_as_good))
    }

    /// Whether a search with today's options could have ended with this answer.
    pub fn meets(&self, job: &Job, writer: &AnswerWriter, Standard { limits, is_any_solution_good }: Standard) -> bool {
        // A search stops a little short of some limits.
        let has_reached = |name: &str, limit: Option<f64>| limit.is_some_and(|it| self.number(name) >= Some(0.9 * it));
        let is_out_of_time = has_reached("seconds", limits.time.map(|time| time.as_secs_f64()));
        let is_out_of_nodes = has_reached("generated", limits.nodes.map(|nodes| nodes as f64));
        let cost = self.number("cost").or(self.number("length"));
        let lower_bound = self.number("lower_bound");
        let is_within = |factor: f64| cost.zip(lower_bound).is_some_and(|(cost, bound)| cost <= factor * bound + 1e-9);
        let has_all_that_is_wanted = match writer.wanted {
            Wanted::FirstMoves => !self.0["optimal_moves"].is_null(),
            Wanted::List(most) => {
                let listed = self.text("solutions").split(' ').count() as f64;
                Some(listed) == self.number("solution_count")
                    && (listed >= most as f64 || self.text("solutions_complete") == "true")
            }
            Wanted::Count => self.text("solutions_complete") == "true",
            _ => true,
        };
        match (&*self.text("status"), &*self.text("stopped_by")) {
            ("invalid", _) => job.task.is_err(),
            ("unsolvable", _) => true,
            ("optimal", "") => has_all_that_is_wanted,
            (_, stop) if matches!(stop.parse(), Ok(Limit::Cancelled | Limit::Memory | Limit::Width)) => false,
            ("bounded", "") if is_any_solution_good || limits.within.is_some_and(is_within) => true,
            _ => is_out_of_time || is_out_of_nodes,
        }
    }

    pub fn into_stored(self, stands: bool) -> StoredAnswer {
        StoredAnswer {
            status: self.text("status"),
            length: self.number("length").map(|length| length as u32),
            lower_bound: self.number("lower_bound"),
            solution_count: self.number("solution_count").map(|count| count as u64),
            // Results of format 1 that have no `cost` give no cause for a stop.
            is_finished: !self.0["cost"].is_null() && self.text("stopped_by").is_empty(),
            text: self.written,
            stands,
        }
    }
}

/// Counts into `writer` the records at the start of an output that stand as they are. If there are others behind them,
/// it returns the first of their jobs.
pub fn keep_records(
    output: &Path,
    jobs: &mut impl Iterator<Item = Job>,
    writer: &mut AnswerWriter,
    standard: Standard,
) -> Result<Vec<Job>> {
    let foreign = |number: u64| {
        invalid!(
            "{}:{number}: this is no answer for this input with these options; nothing was changed",
            output.display()
        )
    };
    let is_csv = writer.format == AnswerFormat::Csv;
    let (first, is_whole) = record_format(writer).read(&mut open(output)?).or_cannot("read", output)?;
    if !is_whole {
        let start = if is_csv { writer.columns.join(",") } else { "{".into() };
        let is_torn = start.bytes().zip(first.bytes()).all(|(expected, found)| expected == found);
        return if is_torn { Ok(Vec::new()) } else { Err(foreign(1)) };
    }
    if is_csv {
        let header = csv_fields(&first, b',');
        if !writer.columns.starts_with(&header) || !header.iter().any(|name| name == LAST_COLUMN_OF_FORMAT_1) {
            return Err(foreign(1));
        }
        writer.columns = header;
        writer.count_written(first.as_bytes());
    }
    let mut open_jobs = Vec::new();
    for (number, record) in (1 + u64::from(is_csv)..).zip(OldRecords::open(output, writer.written.0, writer)?) {
        let job = jobs.next().filter(|job| record.answers(job, writer)).ok_or_else(|| foreign(number))?;
        if open_jobs.is_empty() && record.is_true(&job) && record.meets(&job, writer, standard) {
            writer.add_stored(&record.into_stored(true));
            continue;
        }
        open_jobs.push(job);
        if open_jobs.len() == JOBS_CHECKED_AHEAD {
            break;
        }
    }
    Ok(open_jobs)
}

/// The CRC-32 of the first `bytes` of a file.
pub fn checksum(path: &Path, bytes: u64) -> Result<u32> {
    let mut reader = open(path)?.take(bytes);
    let mut hasher = crc32fast::Hasher::new();
    while let piece @ [_, ..] = reader.fill_buf().or_cannot("read", path)? {
        hasher.update(piece);
        let count = piece.len();
        reader.consume(count);
    }
    Ok(hasher.finalize())
}

/// Whether the first `bytes` of an output in another format are a block for each of these jobs, and no more.
/// Some stored checkpoints have no checksum of their output, and then this is the only way to tell.
pub fn are_blocks_of(
    mut jobs: impl Iterator<Item = Job>,
    output: &Path,
    bytes: u64,
    format: AnswerFormat,
) -> Result<bool> {
    let mut lines = open(output)?.take(bytes).lines().map_while(io::Result::ok);
    let mut next_block =
        || lines.by_ref().take_while(|line| !line.is_empty()).map(|line| line + "\n").collect::<String>();
    Ok(jobs.all(|job| is_block_of(job, &next_block(), format)) && next_block().is_empty())
}

fn is_block_of(job: Job, block: &str, format: AnswerFormat) -> bool {
    let Ok(task) = &job.task else { return block.to_lowercase().contains("invalid") };
    match format {
        AnswerFormat::Text => block.starts_with(&text::title(&job)) && block.contains(&format!(": {}\n", task.board())),
        AnswerFormat::Steps if block.starts_with("No solution") => {
            block.starts_with("No solution found") == task.problem.is_solvable()
        }
        AnswerFormat::Steps => block.contains(&format!("Start\n{:#}\n", task.board())),
        _ => match read_claims(block, "", MovesOf::Blank, slice::from_ref(&job))
            .remove(&job.index)
            .map(|claim| claim.body)
        {
            Some(Ok(Body::Unsolved)) => task.problem.is_solvable(),
            Some(Ok(body)) => body.is_right(task),
            _ => false,
        },
    }
}
