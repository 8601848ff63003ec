//! The puzzle itself: shapes, boards, moves, goals, costs, parity and symmetry. No I/O.

mod board;
mod completion;
mod cost;
mod goal;
mod moves;
mod notation;
mod parity;
mod partial;
mod position;
mod problem;
mod rules;
mod shape;
mod symmetry;
mod text;
mod units;

pub use board::{Board, name_tiles, tile_set_fault};
pub use cost::Cost;
pub(crate) use cost::ROUNDING;
pub use goal::Goal;
pub use moves::Move;
pub use notation::{MOST_MOVES, MovesOf, Notation};
use parity::Parity;
pub use partial::PartialBoard;
pub use position::{Position, Slide};
pub use problem::Problem;
pub(crate) use rules::Rules;
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
pub(crate) use units::{Unit, Units};
