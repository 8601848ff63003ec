//! The graph of any problem: multi-tile moves, weights, and goals that several arrangements meet.
//!
//! It counts in the problem's units, and makes children a turn at a time. `space.rs` offers it to the algorithms, and
//! `tree.rs` to the default search, as a kernel.

mod cheapest;
mod descent;
mod estimate;
mod graph;
mod space;
mod tree;

pub(crate) use graph::Graph;
pub(crate) use space::VariantSpace;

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
