//! Runs the work units of one iteration: on this machine's cores, or as one machine's share.

mod schedule;
mod share;

pub(crate) use schedule::Schedule;
pub use share::Share;
pub(crate) use share::search_share;
