//! The puzzle that a request is about, and its boards: values, an array of bytes, or a file.

use std::{
    collections::HashSet,
    fs::File,
    io::{Cursor, Read},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use taquin_core::{take_options, words};

use crate::{
    Board, Cost, Error, Goal, Move, MovesOf, Result, Shape,
    batch::{Job, Task, Tasks},
    formats::{BoardParser, BoardReader, LineLayout},
};

pub(super) type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// Each of a goal, a cost and a size may be text or a list.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Puzzle {
    goal: Value,
    cost: Value,
    metric: Option<String>,
    size: Value,
    twins: bool,
    blank: Option<u16>,
}

/// Text as it is, and any other value as JSON, which the readers take too.
pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

impl Puzzle {
    fn size(&self) -> Result<Option<Shape>> {
        text_of(&self.size).map(|text| text.trim_matches(['[', ']']).replace(',', "x").parse()).transpose()
    }

    pub fn goal(&self) -> Result<Goal> {
        let parser = BoardParser::new(self.size()?, self.twins).blank(self.blank);
        // In a list, an open cell is the text `?`.
        text_of(&self.goal).map_or(Ok(Goal::default()), |text| parser.goal(&text).map_err(|error| error.at("goal")))
    }

    /// From the size or the goal, if either gives one.
    pub fn shape(&self) -> Result<Option<Shape>> {
        Ok(self.size()?.or(self.goal()?.shape()))
    }

    /// For a call that has no boards to take it from.
    pub fn shape_or_usual(&self) -> Result<Shape> {
        self.shape()?.map_or(Shape::new(4, 4), Ok)
    }

    pub fn has_goal(&self) -> bool {
        !self.goal.is_null()
    }

    /// `None` unless a metric or a cost is given.
    pub fn cost(&self) -> Result<Option<Cost>> {
        let metric = self.metric.as_ref().map(|text| words::named(text, &["stm", "mtm"], |name| name)?.parse::<Cost>());
        let cost = text_of(&self.cost).map(|text| text.trim_matches(['[', ']']).parse::<Cost>());
        Cost::either(metric.transpose().map_err(|it| it.at("metric"))?, cost.transpose().map_err(|it| it.at("cost"))?)
    }
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct FileOptions {
    /// The file is at this path, or else it is the request's data.
    path: Option<PathBuf>,
    name: Option<String>,
    pairs: bool,
    layout: Vec<LineLayout>,
    encoding: Option<String>,
}

enum Source {
    /// Each is text, a list of rows, a flat list, or what `read` gives.
    Values(Vec<Value>),
    /// Boards with a byte for each cell, and the rows and columns of each, or just its cells.
    Array(Vec<u8>, Vec<usize>),
    File(Box<dyn Read + Send>, FileOptions),
}

pub(super) struct Boards {
    source: Source,
    pub moves_of: MovesOf,
    known_solution: Value,
}

impl Boards {
    /// Takes the boards and their options out of a request. Any `data` is an array if there is an `array_shape`.
    pub fn take(fields: &mut Map<String, Value>, data: Option<Vec<u8>>, takes_solution: bool) -> Result<Boards> {
        let source = match (fields.shift_remove("boards"), fields.shift_remove("array_shape"), data) {
            (Some(Value::Array(rows)), None, None) if are_rows_of_one_board(&rows) => Source::Values(vec![rows.into()]),
            (Some(Value::Array(boards)), None, None) => Source::Values(boards),
            (None, Some(shape), Some(data)) => Source::Array(data, Deserialize::deserialize(shape).unwrap_or_default()),
            (None, None, data) => {
                let options: FileOptions = take_options(fields)?;
                match (&options.path, data) {
                    (None, Some(data)) => Source::File(Box::new(Cursor::new(data)), options),
                    (Some(path), None) => Source::File(
                        Box::new(File::open(path).map_err(|cause| Error::io("read", path, &cause))?),
                        options,
                    ),
                    _ => return Err(Error::invalid("give a list of `boards`, a `path`, or a file's bytes")),
                }
            }
            _ => return Err(Error::invalid("`boards` must be a list, and cannot go with a file or an array")),
        };
        let moves = fields.shift_remove("moves").and_then(|moves| text_of(&moves));
        let moves_of = moves.map(|text| words::named(&text, MovesOf::ALL, MovesOf::name).map_err(|it| it.at("moves")));
        let known_solution =
            takes_solution.then(|| fields.shift_remove("known_solution")).flatten().unwrap_or_default();
        Ok(Boards { source, moves_of: moves_of.transpose()?.unwrap_or_default(), known_solution })
    }

    /// The jobs, which are read as they are asked for.
    pub fn jobs(self, puzzle: &Puzzle) -> Result<Jobs> {
        let (goal, cost, Boards { source, moves_of, known_solution }) = (puzzle.goal()?, puzzle.cost()?, self);
        let parser = BoardParser::new(puzzle.shape()?, puzzle.twins).blank(puzzle.blank);
        let job = |index: u64, name: Option<&str>, task: Result<Task>| {
            let mut job = Job::read_at(index, "".into(), index, task);
            job.name = name.map(str::to_owned);
            job
        };
        let jobs: Jobs = match source {
            Source::File(input, FileOptions { path, name, pairs, layout, encoding }) => {
                let encoding = encoding.as_deref().map(str::parse).transpose()?.unwrap_or_default();
                let mut reader = parser.apply(BoardReader::with_encoding(input, encoding)).moves_of(moves_of);
                reader = layout.into_iter().fold(reader, BoardReader::layout);
                let name = name.or(path.map(|path| path.display().to_string())).unwrap_or("input".into());
                Box::new(if pairs { reader.in_pairs() } else { reader }.jobs(&name, goal, cost))
            }
            Source::Values(values) => {
                let cost = cost.unwrap_or_default();
                let mut tasks = Tasks::default();
                Box::new((1..).zip(values).map(move |(index, value)| {
                    let task = parser
                        .whole_board(&text_of(value.get("board").unwrap_or(&value)).unwrap_or_default())
                        .and_then(|board| match text_of(&value["goal"]) {
                            Some(own_goal) => Task::new(&board, &parser.goal(&own_goal)?, &cost),
                            None => tasks.next(board, &goal, &cost),
                        });
                    job(index, value["name"].as_str(), task)
                }))
            }
            Source::Array(tiles, sides) => {
                let shape = match (&sides[..], puzzle.shape()?) {
                    (&[rows, cols], _) => Shape::new(rows, cols)?,
                    (&[cells], Some(shape)) => shape.check_cells(cells).map(|()| shape)?,
                    (&[cells], None) => Shape::square(cells).ok_or_else(|| {
                        Error::invalid(format!("{cells} values make no square board, so give the size"))
                    })?,
                    _ => return Err(Error::invalid("array_shape is one or two numbers")),
                };
                let cost = cost.unwrap_or_default();
                let mut tasks = Tasks::default();
                let count = tiles.len() / shape.cells();
                Box::new((1..).zip(0..count).map(move |(index, at)| {
                    let board = parser.board_of_tiles(shape, &tiles[at * shape.cells()..][..shape.cells()]);
                    job(index, None, board.and_then(|board| tasks.next(board, &goal, &cost)))
                }))
            }
        };
        Ok(Box::new(jobs.map(move |mut job| {
            if let (Ok(task), false) = (&mut job.task, known_solution.is_null()) {
                match moves_on(task.board(), &known_solution, moves_of) {
                    Ok(moves) => task.known_solution = Some(moves),
                    Err(fault) => job.task = Err(fault),
                }
            }
            job
        })))
    }
}

/// Any two boards share a tile, so flat lists in which no value comes twice are the rows of one board.
fn are_rows_of_one_board(lists: &[Value]) -> bool {
    let mut seen = HashSet::new();
    let has_new_tiles = |row: &Value| {
        row.as_array().is_some_and(|row| row.iter().all(|it| !it.is_array() && seen.insert(it.to_string())))
    };
    lists.len() > 1 && lists.iter().all(has_new_tiles)
}

/// The blank's moves, from letters or from the numbers of the tiles that slide.
pub(super) fn moves_on(board: &Board, written: &Value, moves_of: MovesOf) -> Result<Vec<Move>> {
    let Ok(tiles) = Vec::<u64>::deserialize(written) else {
        return moves_of.parse(&text_of(written).unwrap_or_default());
    };
    let mut board = board.clone();
    let slide = |tile: u64| {
        let step = board
            .moves_of_tile(tile)
            .next()
            .ok_or_else(|| Error::invalid(format!("tile {tile} is not beside the blank")))?;
        board.slide(step);
        Ok(step)
    };
    tiles.into_iter().map(slide).collect()
}
