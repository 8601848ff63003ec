//! Reads boards in the layouts that people bring, and draws them. docs/formats.md gives the rules.

mod block;
mod entries;
mod grid;
mod headings;
mod keyed;
mod line;
mod one_line;
mod reader;
mod record;
mod scanner;
pub mod svg;

pub use one_line::LineLayout;
pub use reader::BoardReader;
pub use record::{ReadError, Record};
