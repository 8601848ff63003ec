//! Finds how much of an old output may stay. An answer stays only if it is seen to answer its own job.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use serde_json::Value;

use super::{AnswerFormat, AnswerWriter, fields, text};
use crate::{
    Error, Limit, MovesOf, Result,
    batch::{Answer, Job, Wanted},
    formats::{
        read_claims,
        spreadsheet::{csv_field, unguarded},
    },
    judge::{Body, reaches_goal},
    words,
};

/// The columns of the first release. Later ones only add to them.
const LAST_RELEASED_COLUMN: &str = "error";

fn open(output: &Path) -> Result<BufReader<File>> {
    File::open(output).map(BufReader::new).map_err(|cause| Error::io("read", output, &cause))
}

/// Reads one record of JSON Lines or CSV. In CSV, an odd number of quotes means that a field goes on past the line.
fn read_record(reader: &mut impl BufRead, is_csv: bool) -> io::Result<(Vec<u8>, bool)> {
    let (mut record, mut quotes) = (Vec::new(), 0);
    loop {
        let start = record.len();
        reader.read_until(b'\n', &mut record)?;
        quotes += record[start..].iter().filter(|&&byte| is_csv && byte == b'"').count();
        let has_ended = record[start..].ends_with(b"\n");
        if !has_ended || quotes % 2 == 0 {
            return Ok((record, has_ended));
        }
    }
}

fn csv_fields(record: &[u8]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).buffer_capacity(256).from_reader(record);
    reader
        .records()
        .flatten()
        .take(1)
        .flat_map(|row| row.iter().map(|field| unguarded(field).to_owned()).collect::<Vec<_>>())
        .collect()
}

/// Counts into `writer` the whole records of JSON Lines or CSV, each of which must answer the next job. They end at a
/// torn record, or at one whose search was interrupted, whose job is then returned to be solved again.
pub(super) fn keep_records(
    output: &Path,
    jobs: &mut impl Iterator<Item = Job>,
    writer: &mut AnswerWriter,
) -> Result<Option<Job>> {
    let (mut reader, is_csv) = (open(output)?, writer.style.format == AnswerFormat::Csv);
    for number in 1.. {
        let (record, is_whole) = read_record(&mut reader, is_csv).map_err(|cause| Error::io("read", output, &cause))?;
        let foreign = || {
            Error::invalid("this is no answer for this input with these options; nothing was changed")
                .at(format!("{}:{number}", output.display()))
        };
        if !is_whole {
            let start = if is_csv { writer.columns.join(",") } else { "{".into() };
            let is_ours = number > 1 || start.bytes().zip(&record).all(|(expected, &found)| expected == found);
            return if is_ours { Ok(None) } else { Err(foreign()) };
        }
        if is_csv && number == 1 {
            let header = csv_fields(&record);
            if !writer.columns.starts_with(&header) || !header.iter().any(|name| name == LAST_RELEASED_COLUMN) {
                return Err(foreign());
            }
            writer.columns = header;
        } else {
            let found: Value = match is_csv {
                true => writer.columns.iter().cloned().zip(csv_fields(&record)).collect(),
                false => serde_json::from_slice(&record).unwrap_or_default(),
            };
            let job = jobs.next().filter(|job| is_record_of(job, &found, writer)).ok_or_else(foreign)?;
            if found["stopped_by"] == Limit::Cancelled.name() {
                return Ok(Some(job));
            }
            // The first release had no `cost`, and gave no cause for a stop.
            let is_finished = !found["cost"].is_null() && csv_field(&found["stopped_by"]).is_empty();
            writer.tally.add_status(
                &csv_field(&found["status"]),
                csv_field(&found["length"]).parse().ok(),
                is_finished,
            );
        }
        writer.count_written(&record);
    }
    Ok(None)
}

fn is_record_of(job: &Job, found: &Value, writer: &AnswerWriter) -> bool {
    let expected = fields::json_value(&Answer::unsearched(job.clone()), &writer.style);
    let agrees =
        |name: &&str| words::on_one_line(&csv_field(&expected[name])) == words::on_one_line(&csv_field(&found[name]));
    // A board can also be invalid for the heuristic in use, and is then written without its tiles.
    let is_invalid = found["status"] == "invalid";
    let has_its_board = ["rows", "cols", "board", "goal", "metric"].iter().all(agrees);
    let has_its_solutions =
        found["solution_count"].is_null() == matches!(writer.style.wanted, Wanted::One | Wanted::FirstMoves);
    found["status"].is_string()
        && ["index", "moves_of"].iter().all(agrees)
        && (is_invalid || has_its_board && has_its_solutions)
}

/// The CRC-32 of the first `bytes` of a file.
pub(super) fn checksum(path: &Path, bytes: u64) -> Result<u32> {
    let (mut reader, mut hasher) = (open(path)?.take(bytes), crc32fast::Hasher::new());
    while let piece @ [_, ..] = reader.fill_buf().map_err(|cause| Error::io("read", path, &cause))? {
        hasher.update(piece);
        let count = piece.len();
        reader.consume(count);
    }
    Ok(hasher.finalize())
}

/// Whether the first `bytes` of an output in another format are a block for each of these jobs, and no more.
/// A checkpoint of the first release has no checksum of its output, so this is the only way to tell.
pub(super) fn are_blocks_of(
    mut jobs: impl Iterator<Item = Job>,
    (output, bytes): (&Path, u64),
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
        _ => match read_claims(block, "", MovesOf::Blank, &[]).remove(&job.index).map(|claim| claim.body) {
            Some(Ok(Body::Solution(solution))) => reaches_goal(task, &solution.steps),
            Some(Ok(body)) => matches!(body, Body::Unsolved) == task.problem.is_solvable(),
            _ => false,
        },
    }
}
