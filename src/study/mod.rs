//! Tools for research: seeded boards, forecasts of search effort, and tests of heuristics.

mod check;
mod generate;
mod predict;
mod sphere;

pub use check::{Counterexample, HeuristicCheck, check_heuristic};
pub use generate::BoardGenerator;
pub use predict::Predictor;
