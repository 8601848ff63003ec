//! A request: its boards, and options that are named like the command's flags.

use std::{io::Cursor, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Algorithm, Board, Cost, Device, Error, Goal, Kernel, Move, MovesOf, Notation, Result, Shape, Solver, SolverBuilder,
    Technique,
    batch::{Job, Task, Wanted},
    formats::{AnswerFormat, AnswerWriter, BoardParser, BoardReader, LineLayout},
};

const MOST_THREADS: usize = 1024;

/// The options that a solver is built with.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct SolverOptions {
    /// A goal or a cost may be text or a list.
    goal: Value,
    cost: Value,
    metric: Option<String>,
    size: Value,
    twins: bool,
    heuristic: Option<String>,
    algorithm: Option<String>,
    plain: bool,
    /// Names of techniques.
    with: Vec<String>,
    without: Vec<String>,
    time_limit: Option<f64>,
    node_limit: Option<u64>,
    memory_limit: Option<f64>,
    within: Option<f64>,
    pub weight: Option<f64>,
    table_budget: Option<f64>,
    pdb_dir: Option<PathBuf>,
    threads: Option<usize>,
    kernel: Option<String>,
    device: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    /// Each is text, a list of rows or a flat list.
    boards: Vec<Value>,
    /// In place of `boards`: a file, or its name and its bytes.
    path: Option<PathBuf>,
    name: Option<String>,
    bytes: Option<Vec<u8>>,
    pairs: bool,
    layout: Vec<String>,
    encoding: Option<String>,

    moves: Option<String>,
    notation: Option<String>,
    format: Option<String>,
    all: bool,
    count: bool,
    max_solutions: Option<usize>,
    optimal_moves: bool,
    known_solution: Value,

    /// For single calls.
    pub solution: Value,
    pub picture: Option<String>,
    pub number: Option<u64>,
    pub seed: Option<u64>,
    pub walk: Option<u32>,
    pub length: Value,
    pub distinct: bool,
    pub heuristics: Vec<String>,
    pub values: Vec<f64>,
    pub distances: Vec<f64>,
    pub batch: Option<usize>,

    #[serde(flatten)]
    pub solver: SolverOptions,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// Text as it is, and any other value as JSON, which the readers take too.
pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

/// The choice that an option names.
pub(super) fn named<T: Copy>(option: &str, text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let names = || all.iter().map(|&choice| name(choice)).collect::<Vec<_>>().join(", ");
    all.iter()
        .copied()
        .find(|&choice| name(choice) == text)
        .ok_or_else(|| Error::invalid(format!("{option}: `{text}` is not one of {}", names())))
}

fn chosen<T: Copy + Default>(option: &str, text: &Option<String>, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    text.as_ref().map_or(Ok(T::default()), |text| named(option, text, all, name))
}

fn checked(option: &str, value: Option<f64>, least: f64, most: f64) -> Result<Option<f64>> {
    let fault = || Error::invalid(format!("{option} must be a number from {least} to {most}"));
    value.map(|value| (least..=most).contains(&value).then_some(value).ok_or_else(fault)).transpose()
}

impl SolverOptions {
    fn size(&self) -> Result<Option<Shape>> {
        text_of(&self.size).map(|text| text.trim_matches(['[', ']']).replace(',', "x").parse()).transpose()
    }

    pub fn goal(&self) -> Result<Goal> {
        let parser = BoardParser::new(self.size()?, self.twins);
        // In a list, an open cell is the text `?`.
        text_of(&self.goal).map_or(Ok(Goal::default()), |text| parser.goal(&text).map_err(|error| error.at("goal")))
    }

    /// From the size or the goal, if either gives one.
    pub fn shape(&self) -> Result<Option<Shape>> {
        Ok(self.size()?.or(self.goal()?.shape()))
    }

    /// `None` unless a metric or a cost is given.
    pub fn cost(&self) -> Result<Option<Cost>> {
        let metric = self
            .metric
            .as_ref()
            .map(|text| named("metric", text, &["stm", "mtm"], |name| name)?.parse())
            .transpose()?;
        let cost = text_of(&self.cost)
            .map(|text| text.trim_matches(['[', ']']).parse().map_err(|error: Error| error.at("cost")));
        Cost::either(metric, cost.transpose()?)
    }

    pub fn names_a_file(&self) -> bool {
        self.heuristic.as_ref().is_some_and(|name| name.contains(['.', '\\']) || std::path::Path::new(name).is_file())
    }

    pub fn time_limit(&self) -> Result<Option<Duration>> {
        Ok(checked("time_limit", self.time_limit, 0.0, 1e9)?.map(Duration::from_secs_f64))
    }

    pub fn builder(&self) -> Result<SolverBuilder> {
        let mut builder = Solver::builder()
            .goal(self.goal()?)
            .cost(self.cost()?.unwrap_or_default())
            .heuristic(self.heuristic.as_deref().unwrap_or("default").parse()?)
            .algorithm(chosen("algorithm", &self.algorithm, Algorithm::ALL, Algorithm::name)?)
            .kernel(chosen("kernel", &self.kernel, Kernel::ALL, Kernel::name)?)
            .device(chosen("device", &self.device, Device::ALL, Device::name)?);
        if self.plain {
            builder = builder.plain();
        }
        for (name, is_on) in
            self.with.iter().map(|name| (name, true)).chain(self.without.iter().map(|name| (name, false)))
        {
            builder = builder.technique(named("technique", name, Technique::ALL, Technique::name)?, is_on);
        }
        let bytes = |option: &str, megabytes| {
            Ok(checked(option, megabytes, 0.0, 1e9)?.map(|megabytes| (megabytes * 1e6) as u64))
        };
        builder = self.time_limit()?.into_iter().fold(builder, SolverBuilder::time_limit);
        builder = self.node_limit.into_iter().fold(builder, SolverBuilder::node_limit);
        builder = bytes("memory_limit", self.memory_limit)?.into_iter().fold(builder, SolverBuilder::memory_limit);
        builder = bytes("table_budget", self.table_budget)?.into_iter().fold(builder, SolverBuilder::table_budget);
        builder = checked("within", self.within, 1.0, 100.0)?.into_iter().fold(builder, SolverBuilder::within);
        builder = checked("weight", self.weight, 1.0, 100.0)?.into_iter().fold(builder, SolverBuilder::weight);
        builder = self.pdb_dir.iter().fold(builder, |builder, folder| builder.pdb_dir(folder));
        Ok(self.threads.into_iter().fold(builder, |builder, threads| builder.threads(threads.min(MOST_THREADS))))
    }
}

impl Request {
    pub fn parse(json: &str) -> Result<Request> {
        let mut request: Request = serde_json::from_str(json).map_err(|cause| {
            Error::invalid(format!(
                "an option is of the wrong kind: {}",
                cause.to_string().split(" at line").next().unwrap_or_default()
            ))
        })?;
        for (option, value) in std::mem::take(&mut request.others) {
            match (option.strip_prefix("no_"), value) {
                (Some(technique), Value::Bool(is_off)) => {
                    request.solver.without.extend(is_off.then(|| technique.replace('_', "-")))
                }
                _ => return Err(Error::invalid(format!("there is no option `{option}`"))),
            }
        }
        Ok(request)
    }

    pub fn moves_of(&self) -> Result<MovesOf> {
        chosen("moves", &self.moves, MovesOf::ALL, MovesOf::name)
    }

    pub fn wanted(&self) -> Wanted {
        match (self.count, self.all, self.optimal_moves) {
            (true, ..) => Wanted::Count,
            (_, true, _) => Wanted::List(self.max_solutions.unwrap_or(Wanted::USUAL_LIST)),
            (.., true) => Wanted::FirstMoves,
            _ => Wanted::One,
        }
    }

    pub fn writer(&self, usual: AnswerFormat) -> Result<AnswerWriter> {
        let format = self
            .format
            .as_ref()
            .map_or(Ok(usual), |text| named("format", text, AnswerFormat::ALL, AnswerFormat::name))?;
        let notation =
            self.notation.as_ref().map(|text| named("notation", text, Notation::ALL, Notation::name)).transpose()?;
        Ok(notation
            .into_iter()
            .fold(AnswerWriter::new(format, self.wanted()).moves_of(self.moves_of()?), AnswerWriter::notation))
    }

    /// The jobs, which are read as they are asked for.
    pub fn jobs(&mut self) -> Result<Box<dyn Iterator<Item = Job> + Send>> {
        let (goal, cost, moves_of) = (self.solver.goal()?, self.solver.cost()?, self.moves_of()?);
        let parser = BoardParser::new(self.solver.shape()?, self.solver.twins);
        let file = self
            .path
            .as_ref()
            .map(|path| std::fs::read(path).map_err(|cause| Error::io("read", path, &cause)))
            .transpose()?;
        if let Some(bytes) = file.or(self.bytes.take()) {
            let name = self.name.clone().or(self.path.as_ref().map(|path| path.display().to_string()));
            let encoding = self.encoding.as_deref().map(str::parse).transpose()?.unwrap_or_default();
            let mut reader = parser.apply(BoardReader::with_encoding(Cursor::new(bytes), encoding)).moves_of(moves_of);
            for name in &self.layout {
                reader = reader.layout(named("layout", name, LineLayout::ALL, LineLayout::name)?);
            }
            let reader = if self.pairs { reader.in_pairs() } else { reader };
            return Ok(Box::new(reader.jobs(name.as_deref().unwrap_or("input"), goal, cost)));
        }
        if self.pairs || !self.layout.is_empty() {
            return Err(Error::invalid("pairs and layout say how to read a file"));
        }
        let (cost, known) = (cost.unwrap_or_default(), self.known_solution.take());
        let task = move |value: &Value| {
            // What `read` gives has a goal of its own.
            let own_goal = text_of(&value["goal"]).map(|text| parser.goal(&text)).transpose()?;
            let board = parser.whole_board(&text_of(value.get("board").unwrap_or(value)).unwrap_or_default())?;
            let known_solution = (!known.is_null()).then(|| moves_on(&board, &known, moves_of)).transpose()?;
            Ok(Task { known_solution, ..Task::new(&board, own_goal.as_ref().unwrap_or(&goal), &cost)? })
        };
        let job = move |(index, value): (u64, Value)| {
            let name = value["name"].as_str().map(str::to_owned);
            Job { index, source: "".into(), line: index, name, task: task(&value), note: None, kept: None }
        };
        Ok(Box::new((1..).zip(std::mem::take(&mut self.boards)).map(job)))
    }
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
