//! Runs several heuristics or configurations over the same boards.

mod comparison;
mod entrant;
mod figures;
mod forecast;
mod statistics;
mod summary;

pub use comparison::{Comparison, Row, Run, SavedRun};
pub use entrant::{Configuration, Entrant, SharedGuide};
pub use figures::{Figures, Listing};
pub use forecast::Point;
pub use summary::{Effort, Ratio, Summary};
