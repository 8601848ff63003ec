//! Runs the work units of one iteration: on this machine's cores and its GPU, or as one machine's share.

mod on_gpu;
mod schedule;
mod share;
mod trial;

pub(crate) use schedule::Schedule;
pub use share::Share;
pub(crate) use share::search_share;
