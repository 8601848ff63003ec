//! The groups of options that calls take.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use taquin_core::{ResourceOptions, ensure};

use crate::{
    MovesOf, Notation, Options, Result,
    batch::Wanted,
    formats::{AnswerFormat, AnswerWriter, LineLayout, svg::Picture},
};

/// The options that a solver is built with, beside its puzzle.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SolverOptions {
    pub heuristic: Option<String>,
    #[serde(flatten)]
    pub resources: ResourceOptions,
    #[serde(flatten)]
    pub search: Options,
}

/// Declares the groups of options that only some calls take.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Default, Deserialize, Serialize)]
        #[serde(default)]
        pub struct $name { $($(#[$field_doc])* pub $field: $kind),* }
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
    Directions { moves: MovesOf }
    FileOptions {
        /// The file is at this path, or else it is the request's data.
        path: Option<PathBuf>,
        name: Option<String>,
        pairs: bool,
        layout: Vec<LineLayout>,
        encoding: Option<String>,
    }
    LastTurn {
        /// How many of the last moves were made as one, and are to be judged together.
        last_turn: Option<usize>,
    }
    Drawing { picture: Picture }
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

impl Writing {
    pub fn wanted(&self) -> Result<Wanted> {
        ensure!(!self.optimal_moves || !(self.count || self.all), "optimal_moves cannot go with all or count");
        ensure!(self.all || self.max_solutions.is_none(), "max_solutions needs all");
        Ok(Wanted::of(
            self.count,
            self.all.then(|| self.max_solutions.unwrap_or(Wanted::USUAL_LIST)),
            self.optimal_moves,
        ))
    }

    pub fn writer(&self, format: AnswerFormat, moves_of: MovesOf) -> Result<AnswerWriter> {
        Ok(AnswerWriter::new(format, self.wanted()?).moves_of(moves_of).notation(self.notation))
    }
}
