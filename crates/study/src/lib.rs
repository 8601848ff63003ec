//! Tools for research: seeded boards, comparisons, forecasts of search effort, and tests of heuristics.

mod accuracy;
mod agents;
mod check;
mod compare;
mod difficulty;
mod generate;
mod graded;
mod guided;
mod predict;
mod recipe;
mod sphere;
mod tune;

pub use accuracy::Accuracy;
pub use agents::{legal_moves, step};
pub use check::{Counterexample, HeuristicCheck, check_heuristic};
pub use compare::{
    Comparison, Configuration, Effort, Entrant, Figures, Listing, Point, Ratio, Row, Run, SavedRun, Summary,
};
pub use difficulty::Difficulty;
pub use generate::{BoardGenerator, Distinct};
pub use guided::{SharedGuide, SharedPriority, guided_a_star, prioritised_a_star};
pub use predict::Predictor;
pub use recipe::Recipe;
pub use tune::{Tuned, Tuning};
