//! The `jsonl` and `csv` formats, which have the same fields.

use serde::Serialize;
use serde_json::Value;
use taquin::Status;

use super::{Format, Style, answer::Answer};
use crate::{
    input::Job,
    words::{csv_field, csv_line},
};

/// Those of `Fields`, in its order. `status` and all after it depend on the search.
const NAMES: [&str; 18] = [
    "index",
    "name",
    "rows",
    "cols",
    "board",
    "goal",
    "status",
    "length",
    "moves",
    "moves_of",
    "lower_bound",
    "solutions",
    "solution_count",
    "solutions_complete",
    "generated",
    "expanded",
    "seconds",
    "error",
];
const STATUS_COLUMN: usize = 6;

#[derive(Serialize)]
struct Fields<'a> {
    index: u64,
    name: Option<&'a str>,
    rows: Option<usize>,
    cols: Option<usize>,
    board: Option<&'a [u8]>,
    goal: Option<&'a [u8]>,
    status: &'static str,
    length: Option<u32>,
    moves: Option<String>,
    moves_of: &'static str,
    lower_bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions_complete: Option<bool>,
    generated: u64,
    expanded: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn fields(answer: &Answer, style: Style) -> Fields<'_> {
    let (job, task, outcome, solutions) = (&answer.job, answer.task(), &answer.outcome, answer.solutions.as_ref());
    let letters = |moves: &[_]| style.moves_of.letters(moves);
    Fields {
        index: job.index,
        name: job.name.as_deref(),
        rows: task.map(|task| task.board.shape().rows()),
        cols: task.map(|task| task.board.shape().cols()),
        board: task.map(|task| task.board.tiles()),
        goal: task.map(|task| task.goal.tiles()),
        status: answer.status(),
        length: outcome.length(),
        moves: outcome.moves().map(letters),
        moves_of: style.moves_of.name(),
        lower_bound: (task.is_some() && outcome.status() != Status::Unsolvable).then_some(outcome.lower_bound()),
        solutions: solutions
            .filter(|_| style.lists_solutions)
            .map(|it| it.listed.iter().map(|moves| letters(moves)).collect()),
        solution_count: solutions.map(|solutions| solutions.count),
        solutions_complete: solutions.map(|solutions| solutions.is_complete),
        generated: outcome.generated(),
        expanded: outcome.expanded(),
        seconds: outcome.elapsed().as_micros() as f64 / 1e6,
        error: job.task.as_ref().err().map(|fault| format!("{}: {}", job.place(), fault.cause)),
    }
}

pub fn json_line(answer: &Answer, style: Style) -> String {
    serde_json::to_string(&fields(answer, style)).expect("every field has a JSON form") + "\n"
}

fn columns(style: Style) -> impl Iterator<Item = &'static str> {
    NAMES.into_iter().filter(move |&name| match name {
        "solutions" => style.lists_solutions,
        _ => style.counts_solutions || !name.starts_with("solution"),
    })
}

pub fn csv_header(style: Style) -> String {
    csv_line(columns(style).map(String::from))
}

fn csv_fields(answer: &Answer, style: Style) -> Vec<String> {
    let fields = serde_json::to_value(fields(answer, style)).expect("every field has a JSON form");
    columns(style).map(|name| csv_field(&fields[name])).collect()
}

pub fn csv_row(answer: &Answer, style: Style) -> String {
    csv_line(csv_fields(answer, style))
}

/// The status and the length in a line, if that line answers `job` in this style.
pub fn read_back(line: &str, job: &Job, style: Style) -> Option<(String, Option<u32>)> {
    let answer = Answer::unsearched(job.clone());
    let (expected, found): (Value, Value) = if style.format == Format::Jsonl {
        (serde_json::to_value(fields(&answer, style)).ok()?, serde_json::from_str(line).ok()?)
    } else {
        let parse = |line: &str| -> Option<Value> {
            let row = csv::ReaderBuilder::new()
                .has_headers(false)
                .from_reader(line.as_bytes())
                .into_records()
                .next()?
                .ok()?;
            Some(columns(style).zip(&row).collect())
        };
        (parse(&csv_row(&answer, style))?, parse(line)?)
    };
    let status = found["status"].as_str()?;
    // A board can also be invalid for the heuristic in use, and is then written without its tiles.
    let same = if status == "invalid" { &NAMES[..2] } else { &NAMES[..STATUS_COLUMN] };
    let has_solutions = status == "invalid" || found["solution_count"].is_null() != style.counts_solutions;
    let answers_job = has_solutions && same.iter().chain(&["moves_of"]).all(|&name| expected[name] == found[name]);
    answers_job.then(|| (status.to_owned(), csv_field(&found["length"]).parse().ok()))
}
