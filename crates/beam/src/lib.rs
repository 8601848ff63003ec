//! A beam search for short solutions of large boards, under a learned score. It proves nothing.
//!
//! A beam compares boards of one depth, so its score only has to rank them. The score is a *tuple network*: a sum of
//! small integers, each looked up by a few tiles. [`Layout`] says which entries a board looks up, a [`Network`] holds
//! their values, [`Score`] updates the sum for each slide, and [`Beam`] searches. `tools/train` learns the values.
//!
//! Here a tile is named by its *home*, which is the cell that it has in the goal. Cells count in reading order.

mod beam;
mod boards;
mod layout;
mod network;
mod score;
mod weights;

pub use beam::{Beam, Metric, Run, Step};
pub use layout::{ENTRIES, Layout, STEPS_FROM_HOME};
pub use network::{Network, RESOLUTION};
pub use score::Score;
pub use weights::Weights;
