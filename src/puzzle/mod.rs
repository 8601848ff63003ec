//! The puzzle itself: shapes, boards, moves, parity and symmetry. No I/O.

mod board;
mod goal;
mod moves;
mod notation;
mod parity;
mod position;
mod shape;
mod symmetry;

pub use board::Board;
pub(crate) use board::{name_tiles, tile_set_fault};
pub use goal::Goal;
pub use moves::Move;
pub(crate) use notation::MOST_MOVES;
pub use notation::MovesOf;
pub use parity::Parity;
pub use position::{Position, Slide};
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
