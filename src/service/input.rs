//! The puzzle that a request is about, and its boards: values, an array of bytes, or a file.

use std::{
    collections::HashSet,
    fs::File,
    io::{Cursor, Read},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use taquin_core::{At, OrCannot, bail, invalid, take_options, words};

use super::options::{Directions, FileOptions};
use crate::{
    Board, Cost, Goal, Move, MovesOf, Result, Shape,
    batch::{Job, Task, Tasks},
    formats::BoardParser,
};

pub type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// Each of a goal, a cost and a size may be text or a list.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Puzzle {
    pub goal: Value,
    cost: Value,
    metric: Option<String>,
    size: Value,
    twins: bool,
    blank: Option<u16>,
}

/// Text as it is, and any other value as JSON, which the readers take too.
pub fn text_of(value: &Value) -> Option<String> {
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
        text_of(&self.goal).map_or(Ok(Goal::default()), |text| parser.goal(&text).at("goal"))
    }

    /// From the size or the goal, if either gives one.
    pub fn shape(&self) -> Result<Option<Shape>> {
        Ok(self.size()?.or(self.goal()?.shape()))
    }

    /// For a call that has no boards to take it from.
    pub fn shape_or_usual(&self) -> Result<Shape> {
        self.shape()?.map_or(Shape::new(4, 4), Ok)
    }

    /// `None` unless a metric or a cost is given.
    pub fn cost(&self) -> Result<Option<Cost>> {
        let metric = self.metric.as_ref().map(|text| words::named(text, &["stm", "mtm"])?.parse::<Cost>());
        let cost = text_of(&self.cost).map(|text| text.trim_matches(['[', ']']).parse::<Cost>());
        Cost::either(metric.transpose().at("metric")?, cost.transpose().at("cost")?)
    }
}

/// A request's boards, which are read as they are asked for, and whose direction its letters give.
pub struct Boards {
    pub jobs: Jobs,
    pub moves_of: MovesOf,
}

impl Boards {
    /// Takes the boards and their options out of a request. Any `data` is an array if there is an `array_shape`.
    pub fn take(
        fields: &mut Map<String, Value>,
        data: Option<Vec<u8>>,
        takes_solution: bool,
        puzzle: &Puzzle,
    ) -> Result<Boards> {
        let Directions { moves: moves_of } = take_options(fields)?;
        let mut jobs = match (fields.shift_remove("boards"), fields.shift_remove("array_shape"), data) {
            (Some(Value::Array(rows)), None, None) if are_rows_of_one_board(&rows) => {
                puzzle.listed(vec![rows.into()])?
            }
            (Some(Value::Array(boards)), None, None) => puzzle.listed(boards)?,
            (None, Some(sides), Some(tiles)) => puzzle.in_array(tiles, &Vec::deserialize(sides).unwrap_or_default())?,
            (None, None, data) => puzzle.in_file(data, take_options(fields)?, moves_of)?,
            _ => bail!("`boards` must be a list, and cannot go with a file or an array"),
        };
        if takes_solution && let Some(known) = fields.shift_remove("known_solution") {
            jobs = Box::new(jobs.map(move |mut job| {
                job.task = job.task.and_then(|mut task| {
                    task.known_solution = Some(moves_on(task.board(), &known, moves_of)?);
                    Ok(task)
                });
                job
            }));
        }
        Ok(Boards { jobs, moves_of })
    }

    pub fn only_task(self) -> Result<(Job, Task)> {
        let job = self.jobs.exactly_one().map_err(|_| invalid!("this call takes one board"))?;
        Ok((job.clone(), job.task?))
    }
}

impl Puzzle {
    fn parser(&self) -> Result<BoardParser> {
        Ok(BoardParser::new(self.shape()?, self.twins).blank(self.blank))
    }

    fn in_file(&self, data: Option<Vec<u8>>, options: FileOptions, moves_of: MovesOf) -> Result<Jobs> {
        let FileOptions { path, name, pairs, layout, encoding } = options;
        let input: Box<dyn Read + Send> = match (&path, data) {
            (None, Some(data)) => Box::new(Cursor::new(data)),
            (Some(path), None) => Box::new(File::open(path).or_cannot("read", path)?),
            _ => bail!("give a list of `boards`, a `path`, or a file's bytes"),
        };
        let encoding = encoding.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let name = name.or(path.map(|path| path.display().to_string())).unwrap_or("input".into());
        let reader = self.parser()?.laid_out(&layout, pairs).reader(input, encoding).moves_of(moves_of);
        Ok(Box::new(reader.jobs(&name, self.goal()?, self.cost()?)))
    }

    /// Each value is text, a list of rows, a flat list, or what `read` gives.
    fn listed(&self, values: Vec<Value>) -> Result<Jobs> {
        let parser = self.parser()?;
        let goal = self.goal()?;
        let cost = self.cost()?.unwrap_or_default();
        let mut tasks = Tasks::default();
        Ok(Box::new((1..).zip(values).map(move |(index, value)| {
            let board = parser.whole_board(&text_of(value.get("board").unwrap_or(&value)).unwrap_or_default());
            let task = board.and_then(|board| match text_of(&value["goal"]) {
                Some(own_goal) => Task::new(&board, &parser.goal(&own_goal)?, &cost),
                None => tasks.next(board, &goal, &cost),
            });
            let mut job = Job::read_at(index, "".into(), index, task);
            job.name = value["name"].as_str().map(str::to_owned);
            job
        })))
    }

    /// `tiles` has a byte for each cell. `sides` are the rows and columns of a board, or just its cells.
    fn in_array(&self, tiles: Vec<u8>, sides: &[usize]) -> Result<Jobs> {
        let shape = match (sides, self.shape()?) {
            (&[rows, cols], _) => Shape::new(rows, cols)?,
            (&[cells], Some(shape)) => shape.check_cells(cells).map(|()| shape)?,
            (&[cells], None) => {
                Shape::square(cells).ok_or(invalid!("{cells} values make no square board, so give the size"))?
            }
            _ => bail!("array_shape is one or two numbers"),
        };
        let parser = self.parser()?;
        let goal = self.goal()?;
        let cost = self.cost()?.unwrap_or_default();
        let mut tasks = Tasks::default();
        Ok(Box::new((1..).zip(0..tiles.len() / shape.cells()).map(move |(index, at)| {
            let board = parser.board_of_tiles(shape, &tiles[at * shape.cells()..][..shape.cells()]);
            Job::read_at(index, "".into(), index, board.and_then(|board| tasks.next(board, &goal, &cost)))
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
pub fn moves_on(board: &Board, written: &Value, moves_of: MovesOf) -> Result<Vec<Move>> {
    let Ok(tiles) = Vec::<u64>::deserialize(written) else {
        return moves_of.parse(&text_of(written).unwrap_or_default());
    };
    let mut board = board.clone();
    let slide = |tile: u64| {
        let step = board.moves_of_tile(tile).next().ok_or_else(|| invalid!("tile {tile} is not beside the blank"))?;
        board.slide(step);
        Ok(step)
    };
    tiles.into_iter().map(slide).collect()
}
