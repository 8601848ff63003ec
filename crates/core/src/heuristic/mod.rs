//! Lower bounds on the moves left: the built-in ones, and the trait for adding one.

pub(crate) mod additive;
mod arrays;
mod conflicts;
mod custom;
mod distance;
mod estimator;
mod loaded;
mod names;
mod spec;
mod values;
pub(crate) mod variant;
mod variant_spec;
mod walking;

pub(crate) use conflicts::LinearConflict;
pub use custom::Heuristic;
pub(crate) use distance::TileDistance;
pub(crate) use estimator::{Estimator, TileCosts};
pub(crate) use loaded::{Loaded, with_estimator};
pub use spec::HeuristicSpec;
pub(crate) use spec::Needs;

pub use values::PatternValues;
