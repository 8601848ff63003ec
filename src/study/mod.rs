//! Tools for research: seeded boards, comparisons, forecasts of search effort, and tests of heuristics.

mod agents;
mod check;
mod compare;
mod difficulty;
mod generate;
mod graded;
mod learned;
mod predict;
mod recipe;
mod sphere;
mod tune;

pub use agents::{legal_moves, step};
pub use check::{Counterexample, HeuristicCheck, check_heuristic};
pub use compare::{Comparison, Configuration, Effort, Entrant, Figures, Ratio, Row, Run, SharedGuide, Summary};
pub(crate) use compare::{Listing, Point, SavedRun};
pub use difficulty::Difficulty;
pub use generate::{BoardGenerator, Distinct};
pub use learned::{Accuracy, Guide, guided_search};
pub use predict::Predictor;
pub(crate) use recipe::Recipe;
pub use tune::{Tuned, Tuning};
