//! Reads what someone claims of each board. docs/coursework.md shows the forms.
//!
//! 1. `cut` divides a file into answers, and `ties` gives each answer its board.
//! 2. `answer` reads one answer, whatever held it.
//!
//! Credit needs no guess, since a replay proves a solution right wherever it stood. Blame needs certainty: an answer
//! that fails is passed on as a fault only if both its board and its moves are beyond doubt. Otherwise it is invalid.

mod answer;
mod cut;
mod line;
mod moves;
mod reader;
mod records;
mod report;
mod source;
mod ties;

pub use moves::scramble_of;
pub use reader::{ClaimReader, read_claims};
pub use ties::Roster;
