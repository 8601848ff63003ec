//! Tools for research: seeded boards, comparisons, forecasts of search effort, and tests of heuristics.

mod accuracy;
mod agents;
mod check;
mod compare;
mod difficulty;
mod generate;
mod graded;
mod predict;
mod recipe;
mod sphere;
mod tune;

pub use accuracy::Accuracy;
pub use agents::{legal_moves, step};
pub use check::{Counterexample, HeuristicCheck, check_heuristic};
pub use compare::{
    Comparison, Configuration, Effort, Entrant, Figures, Listing, Point, Ratio, Row, Run, SavedRun, SharedGuide,
    Summary,
};
pub use difficulty::Difficulty;
pub use generate::{BoardGenerator, Distinct};
pub use predict::Predictor;
pub use recipe::Recipe;
#[doc(inline)]
pub use taquin_core::{Guide, guided_search};
pub use tune::{Tuned, Tuning};
