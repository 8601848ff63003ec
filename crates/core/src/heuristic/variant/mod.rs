//! Lower bounds for the other puzzles: multi-tile moves, weights, and goals that several arrangements meet.

mod bounds;
mod layout;
mod plan;
mod weighted;

pub(crate) use bounds::{Lookup, MOST_ADDENDS, Steps, Sum, VariantHeuristic};
pub(super) use layout::{Layout, Layouts};
pub(super) use plan::default_layouts;

pub(super) use weighted::Weighted;
