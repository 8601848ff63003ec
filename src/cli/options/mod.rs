//! Groups of options that several commands take.

mod input;
mod pictures;
mod search;

pub use input::{InputArgs, Jobs};
pub use pictures::PictureArgs;
pub use search::{HEURISTIC_HELP, TraceArgs, seconds};
