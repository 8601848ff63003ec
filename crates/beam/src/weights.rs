//! The networks that ship with Taquin, and the boards that each was trained for.

use crate::Metric;

/// One of the files in `weights/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Weights {
    /// Single-tile moves, up to 30 cells.
    Small,
    /// Single-tile moves, up to 81 cells.
    Medium,
    /// Single-tile moves, beyond that.
    Large,
    /// Multi-tile moves, on any board.
    MultiTile,
}

impl Weights {
    /// The weights for a board of this many cells.
    pub fn suiting(metric: Metric, cells: usize) -> Weights {
        match (metric, cells) {
            (Metric::MultiTile, _) => Weights::MultiTile,
            (Metric::SingleTile, ..=30) => Weights::Small,
            (Metric::SingleTile, 31..=81) => Weights::Medium,
            (Metric::SingleTile, _) => Weights::Large,
        }
    }

    /// The name of the file.
    pub fn file_name(self) -> &'static str {
        match self {
            Weights::Small => "single-tile-small.weights",
            Weights::Medium => "single-tile-medium.weights",
            Weights::Large => "single-tile-large.weights",
            Weights::MultiTile => "multi-tile.weights",
        }
    }

    /// The bytes of the file. They are left out of the browser's module, which fetches them when it needs them.
    pub fn built_in(self) -> Option<&'static [u8]> {
        if cfg!(target_family = "wasm") {
            return None;
        }
        Some(match self {
            Weights::Small => include_bytes!("../weights/single-tile-small.weights"),
            Weights::Medium => include_bytes!("../weights/single-tile-medium.weights"),
            Weights::Large => include_bytes!("../weights/single-tile-large.weights"),
            Weights::MultiTile => include_bytes!("../weights/multi-tile.weights"),
        })
    }
}
