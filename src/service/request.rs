//! A request: which call it makes, and the options that this call takes. Any other option is refused by name.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use taquin_core::{ResourceOptions, in_range, take_options};

use super::{
    OwnWork,
    input::{Boards, Puzzle},
};
use crate::{
    Error, MovesOf, Notation, Options, Result, Solver, SolverBuilder,
    batch::Wanted,
    formats::{AnswerFormat, AnswerWriter},
    study::{guided_a_star, prioritised_a_star},
};

const USUAL_BATCH: usize = 100;

pub(super) enum Call {
    Solve(Boards, Writing),
    SolveFile(Boards, Writing, Formats),
    /// Distances, with the optimal first moves if those are wanted.
    Label(Boards, Wanted),
    Estimate(Boards),
    Read(Boards),
    Check(Boards, Solution),
    Picture(Boards, Solution, Picture),
    Hint(Boards, Solution, LastTurn),
    Generate(Generation),
    Compare(Boards, Entrants),
    Score(Score),
    Devices,
    /// What [`Service::pattern_values`](super::Service::pattern_values) asks.
    Table,
}

pub(super) struct Request {
    pub call: Call,
    pub puzzle: Puzzle,
    pub solver: SolverOptions,
    /// A file for the expansions of the call's searches.
    pub tracing: Tracing,
    /// For `search_with`.
    pub guiding: Option<Guiding>,
}

/// The options that a solver is built with, beside its puzzle.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct SolverOptions {
    pub heuristic: Option<String>,
    #[serde(flatten)]
    resources: ResourceOptions,
    #[serde(flatten)]
    pub search: Options,
}

/// Declares the groups of options that only some calls take.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Default, Deserialize, Serialize)]
        #[serde(default)]
        pub(super) struct $name { $($(#[$field_doc])* pub $field: $kind),* }
    )*};
}

options! {
    Writing { notation: Option<Notation>, all: bool, count: bool, max_solutions: Option<usize>, optimal_moves: bool }
    Formats {
        format: Option<AnswerFormat>,
        /// The formats in which each answer is reported as it comes.
        progress_formats: Vec<AnswerFormat>,
    }
    Solution { solution: Value }
    LastTurn {
        /// How many of the last moves were made as one, and are to be judged together.
        last_turn: Option<usize>,
    }
    Picture { picture: Option<String> }
    Generation {
        number: Option<u64>,
        seed: Option<u64>,
        walk: Option<u32>,
        length: Value,
        per_length: Option<u64>,
        unsolvable: bool,
        distinct: bool,
    }
    Entrants {
        /// Each is as `compare` takes it.
        heuristics: Vec<String>,
        /// In the same order. An entrant without one is called by its text.
        labels: Vec<Option<String>>,
        /// Each entrant is run at each of these.
        weights: Vec<f64>,
    }
    Score { values: Vec<f64>, distances: Vec<f64> }
    Guiding { weight: Option<f64>, batch: Option<usize> }
    Tracing { trace: Option<PathBuf>, trace_limit: Option<f64> }
}

impl Request {
    /// `data` is a file or an array of boards, which the request describes.
    pub fn parse(name: &str, json: &str, data: Option<Vec<u8>>) -> Result<Request> {
        let fields: &mut Map<String, Value> =
            &mut serde_json::from_str(json).map_err(|_| Error::invalid("a request must be a JSON object"))?;
        fields.retain(|_, value| !value.is_null());
        let boards = |fields: &mut Map<_, _>, takes_solution| Boards::take(fields, data, takes_solution);
        let call = match name {
            "solve" => Call::Solve(boards(fields, true)?, take_options(fields)?),
            "solve_file" => Call::SolveFile(boards(fields, true)?, take_options(fields)?, take_options(fields)?),
            "distances" => Call::Label(boards(fields, true)?, Wanted::One),
            "label" => Call::Label(boards(fields, true)?, Wanted::FirstMoves),
            "estimate" => Call::Estimate(boards(fields, false)?),
            "read" => Call::Read(boards(fields, false)?),
            "check" => Call::Check(boards(fields, false)?, take_options(fields)?),
            "picture" => Call::Picture(boards(fields, false)?, take_options(fields)?, take_options(fields)?),
            "hint" => Call::Hint(boards(fields, false)?, take_options(fields)?, take_options(fields)?),
            "generate" => Call::Generate(take_options(fields)?),
            "compare" => Call::Compare(boards(fields, false)?, take_options(fields)?),
            "score" => Call::Score(take_options(fields)?),
            "devices" => Call::Devices,
            "table" => Call::Table,
            "search_with" => Call::Solve(boards(fields, false)?, Writing::default()),
            _ => return Err(Error::invalid(format!("there is no call `{name}`"))),
        };
        let searches = !matches!(call, Call::Read(_) | Call::Picture(..) | Call::Score(_));
        let is_traced = matches!(call, Call::Solve(..) | Call::SolveFile(..) | Call::Compare(..));
        let request = Request {
            guiding: (name == "search_with").then(|| take_options(fields)).transpose()?,
            puzzle: if matches!(call, Call::Score(_)) { Puzzle::default() } else { take_options(fields)? },
            solver: if searches { take_options(fields)? } else { SolverOptions::default() },
            tracing: if is_traced { take_options(fields)? } else { Tracing::default() },
            call,
        };
        match fields.keys().next() {
            Some(option) => Err(Error::invalid(format!("there is no option `{option}` for {name}"))),
            None => Ok(request),
        }
    }

    pub fn builder(&self, own: &OwnWork) -> Result<SolverBuilder> {
        let SolverOptions { heuristic, resources, search } = &self.solver;
        let usual = if self.guiding.is_some() { "zero" } else { "default" };
        let builder = Solver::builder()
            .goal(self.puzzle.goal()?)
            .cost(self.puzzle.cost()?.unwrap_or_default())
            .heuristic(own.heuristic.clone().map_or_else(|| heuristic.as_deref().unwrap_or(usual).parse(), Ok)?);
        search.apply(resources.apply(builder)?)
    }

    /// Adds the algorithm that a function of the caller's needs, and refuses options that do not go together.
    pub fn with_functions(&self, mut builder: SolverBuilder, own: &OwnWork) -> Result<SolverBuilder> {
        if let Some(priority) = own.priority.clone() {
            builder = builder.custom_algorithm(move |space| prioritised_a_star(space, &priority));
        }
        if let Some(Guiding { weight, batch }) = self.guiding {
            let guide =
                own.guide.clone().ok_or_else(|| Error::invalid("search_with needs a heuristic of the caller's"))?;
            let weight = in_range("weight", weight, 0.0, 1e9)?.unwrap_or(1.0);
            builder = builder
                .custom_algorithm(move |space| guided_a_star(space, &guide, weight, batch.unwrap_or(USUAL_BATCH)));
        }
        // An entrant of a comparison may bring the algorithm that the other options go with.
        if matches!(self.call, Call::Compare(..)) { Ok(builder) } else { builder.checked() }
    }
}

impl Writing {
    pub fn wanted(&self) -> Result<Wanted> {
        Ok(match (self.count, self.all, self.optimal_moves) {
            (true, _, true) | (_, true, true) => {
                return Err(Error::invalid("optimal_moves cannot go with all or count"));
            }
            (_, false, _) if self.max_solutions.is_some() => return Err(Error::invalid("max_solutions needs all")),
            (true, ..) => Wanted::Count,
            (_, true, _) => Wanted::List(self.max_solutions.unwrap_or(Wanted::USUAL_LIST)),
            (.., true) => Wanted::FirstMoves,
            _ => Wanted::One,
        })
    }

    pub fn writer(&self, format: AnswerFormat, moves_of: MovesOf) -> Result<AnswerWriter> {
        Ok(AnswerWriter::new(format, self.wanted()?).moves_of(moves_of).notation(self.notation))
    }
}
