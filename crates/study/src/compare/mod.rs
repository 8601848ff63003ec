//! Runs several heuristics or configurations over the same boards.

mod comparison;
mod configuration;
mod entrant;
mod figures;
mod forecast;
mod statistics;
mod summary;

pub use comparison::{Comparison, Row, Run, SavedRun};
pub use configuration::Configuration;
pub use entrant::Entrant;
pub use figures::{Figures, Listing};
pub use forecast::Point;
pub use summary::{Effort, Ratio, Summary};

pub(crate) use statistics::mean;
