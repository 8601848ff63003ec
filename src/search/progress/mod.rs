//! What a search has found, proved and spent: its record, its limits and its checkpoints.

mod checkpoint;
mod ledger;
mod meter;
mod outcome;
mod record;

pub use checkpoint::Checkpoint;
pub(crate) use ledger::{TreeId, UnitLedger};
pub(crate) use meter::{Limits, Meter, Observer, Watch};
pub use outcome::{Limit, Outcome, Status};
pub use record::Iteration;
pub(crate) use record::Progress;
