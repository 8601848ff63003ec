//! The front door: boards and goals in, outcomes out.

mod builder;
mod engine;
mod front;
mod search;
mod settings;
#[cfg(test)]
mod tests;

pub mod batch;
pub mod judge;
pub mod play;

pub use builder::SolverBuilder;
pub use front::Solver;
pub use search::Search;
