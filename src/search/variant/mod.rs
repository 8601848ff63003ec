//! The searches for the other puzzles: multi-tile moves, weights, and goals that several arrangements meet.
//!
//! They count in the problem's units, and make children a *turn* at a time: one move, or one run in the multi-tile metric.

mod a_star;
mod descent;
mod estimate;
mod space;
mod tree;

pub(crate) use space::{Node, Space};

/// Evaluates an expression with the constant `$cells` bound to the smallest size of node that holds this many cells.
macro_rules! with_node_size {
    ($count:expr, $cells:ident => $work:expr) => {
        match $count {
            ..=16 => {
                const $cells: usize = 16;
                $work
            }
            17..=64 => {
                const $cells: usize = 64;
                $work
            }
            _ => {
                const $cells: usize = 256;
                $work
            }
        }
    };
}
pub(crate) use with_node_size;
