//! Reads boards, and accounts for everything that it reads. docs/formats.md gives the rules.
//!
//! The input passes through four stages, each of which pulls from the one before:
//!
//! 1. `text::Scanner` decodes it, and cuts it into lines and JSON objects.
//! 2. `fields::Structured` turns the objects, and the rows of tables, into records. Other lines pass.
//! 3. `text::TextBoards` finds the boards in those lines: one to a line, or in grids.
//! 4. `pairing::Pairing` gives each start the goal that labels or order assign to it.

mod encoding;
mod fields;
mod hint;
mod jobs;
mod labels;
mod pairing;
mod parse;
mod partial;
mod reader;
mod record;
mod rules;
mod stated_shape;
mod text;
mod value;

pub use encoding::Encoding;
pub use hint::ReadingHint;
pub use parse::BoardParser;
pub use reader::BoardReader;
pub use record::{ReadError, Record};
pub use rules::LineLayout;
