//! What a search has found, proved and spent: its record, its limits and its checkpoints.

mod bounds;
mod checkpoint;
mod ledger;
mod meter;
mod outcome;
mod record;
mod rent;
mod trace;

pub(crate) use bounds::Bounds;
pub use checkpoint::Checkpoint;
pub(crate) use ledger::{TreeId, UnitLedger};
pub use meter::Limits;
pub(crate) use meter::{Meter, Observer, Watch};
pub use outcome::{Limit, Outcome, Status};
pub use record::Iteration;
pub(crate) use record::Progress;
pub(crate) use rent::Rent;
pub use trace::Expansion;
pub(crate) use trace::{FRONTIER_SHOWN, TraceListener, Traced, Tracer};
