//! What a search has found, proved and spent: its record, its limits and its checkpoints.

mod bounds;
mod build_delay;
mod checkpoint;
mod ledger;
mod monitor;
mod outcome;
mod record;
mod trace;

pub(crate) use bounds::Bounds;
pub(crate) use build_delay::{BuildDelay, Payer};
pub use checkpoint::Checkpoint;
pub(crate) use ledger::{TreeId, UnitLedger};
pub use monitor::Limits;
pub(crate) use monitor::{Monitor, NodeCounter, Observer};
pub use outcome::{Limit, Outcome, Status};
pub use record::Iteration;
pub(crate) use record::Progress;
pub use trace::{Expansion, TraceEvent};
pub(crate) use trace::{FRONTIER_SHOWN, TraceListener, Traced, Tracer};
