//! The front door: boards and goals in, outcomes out.

mod builder;
mod catalogues;
mod front;
mod insight;
mod options;
mod plan;
mod resources;
mod run;
mod search;
mod settings;
mod shared;
#[cfg(test)]
mod tests;
mod textbook;

pub mod batch;
pub mod judge;
pub mod play;

pub use builder::SolverBuilder;
pub use front::Solver;
pub use insight::Estimates;
pub use options::{LimitOptions, Options, TechniqueOptions, in_range, take_options};
pub use resources::ResourceOptions;
pub use run::QUICKLY_PROVED_CELLS;
pub use search::Search;
