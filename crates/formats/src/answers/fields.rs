//! The `jsonl` and `csv` formats, which have the same fields.

use serde::Serialize;
use serde_json::{Value, json};
use taquin_core::{
    Board, Limit, Status,
    batch::{Answer, Task, Wanted},
};

use super::AnswerWriter;
use crate::{
    spreadsheet::{csv_field, csv_line},
    values::{json_goal, json_number, metric_name},
};

/// The names of `Fields`, in its order. A new one goes last, for programs that count the columns of CSV.
const NAMES: &str = "index name rows cols board goal status length moves moves_of lower_bound solutions solution_count \
    solutions_complete generated expanded seconds error stopped_by claimed_length generated_on_gpu cost metric notation \
    optimal_moves partitions";

#[derive(Serialize)]
struct Fields<'a> {
    index: u64,
    name: Option<&'a str>,
    rows: Option<usize>,
    cols: Option<usize>,
    board: Option<&'a [u8]>,
    goal: Option<Value>,
    status: &'static str,
    length: Option<u32>,
    moves: Option<String>,
    moves_of: &'static str,
    lower_bound: Option<Value>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_by: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed_length: Option<u32>,
    generated_on_gpu: u64,
    cost: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metric: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal_moves: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partitions: Option<&'a [String]>,
}

fn fields<'a>(answer: &'a Answer, writer: &AnswerWriter) -> Fields<'a> {
    let Answer { job, outcome, .. } = answer;
    let task = answer.task();
    let board = task.map(Task::board);
    let solutions = answer.solutions.as_ref();
    let letters = |moves: &[_]| writer.moves_of.letters(moves);
    Fields {
        index: job.index,
        name: job.name.as_deref(),
        rows: board.map(|board| board.shape().rows()),
        cols: board.map(|board| board.shape().cols()),
        board: board.map(Board::tiles),
        goal: task.map(|task| json_goal(task.problem.goal())),
        status: answer.status(),
        length: outcome.length(),
        moves: outcome.moves().map(letters),
        moves_of: writer.moves_of.name(),
        lower_bound: (task.is_some() && outcome.status() != Status::Unsolvable)
            .then(|| json_number(answer.best_lower_bound())),
        solutions: solutions
            .filter(|_| writer.wanted != Wanted::Count)
            .map(|it| it.listed.iter().map(|moves| letters(moves)).collect()),
        solution_count: solutions.map(|solutions| solutions.count),
        solutions_complete: solutions.map(|solutions| solutions.is_complete),
        generated: outcome.generated(),
        expanded: outcome.expanded(),
        seconds: outcome.elapsed().as_micros() as f64 / 1e6,
        error: job.fault().map(|error| error.worded(writer.wording).to_string()),
        stopped_by: outcome.limit().map(Limit::name),
        claimed_length: task.and_then(|task| task.claimed_length),
        generated_on_gpu: outcome.generated_on_gpu(),
        cost: outcome.cost().map(json_number),
        metric: task.and_then(|task| metric_name(task.problem.cost())),
        notation: writer.notation.and(task).zip(outcome.moves()).map(|(task, moves)| writer.in_notation(task, moves)),
        optimal_moves: answer.first_moves.as_deref().map(letters),
        partitions: Some(outcome.partitions()).filter(|drawings| !drawings.is_empty()),
    }
}

pub fn json_line(answer: &Answer, writer: &AnswerWriter) -> String {
    serde_json::to_string(&fields(answer, writer)).expect("every field has a JSON form") + "\n"
}

impl AnswerWriter {
    /// An answer's fields as JSON Lines has them, whatever the output's format. It is not counted.
    #[doc(hidden)]
    pub fn record(&self, answer: &Answer) -> Value {
        json!(fields(answer, self))
    }
}

pub fn columns(wanted: Wanted) -> Vec<String> {
    let is_written = |&name: &&str| match wanted {
        _ if name == "optimal_moves" => wanted == Wanted::FirstMoves,
        Wanted::List(_) => true,
        Wanted::Count => name != "solutions",
        _ => !name.starts_with("solution"),
    };
    NAMES.split_whitespace().filter(is_written).map(ToString::to_string).collect()
}

pub fn csv_row(answer: &Answer, writer: &AnswerWriter) -> String {
    let fields = writer.record(answer);
    csv_line(writer.columns.iter().map(|name| csv_field(&fields[name])))
}
