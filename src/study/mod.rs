//! Tools for research: seeded boards, comparisons, forecasts of search effort, and tests of heuristics.

mod check;
mod compare;
mod difficulty;
mod generate;
mod learned;
mod predict;
mod sphere;
mod tune;

pub use check::{Counterexample, HeuristicCheck, check_heuristic};
pub use compare::{Comparison, Configuration, Effort, Entrant, Ratio, Row, Run, Summary};
pub(crate) use compare::{Point, SavedRun};
pub use difficulty::Difficulty;
pub use generate::{BoardGenerator, Distinct};
pub use learned::{Accuracy, Guide, guided_search};
pub use predict::Predictor;
pub use tune::{Tuned, Tuning};
