//! The choices that shape a search.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::words;

/// How to search. docs/algorithms.md compares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whatever is quickest: IDA*, or A* where a goal leaves few distinct boards.
    #[default]
    Auto,
    /// Iterative-deepening A*, which needs next to no memory.
    Ida,
    /// A*, which keeps every board that it has seen.
    AStar,
    /// Breadth-first search, which uses no heuristic and keeps every board that it has seen.
    BreadthFirst,
    /// Uniform-cost search, which is A* with no heuristic.
    UniformCost,
    /// Iterative deepening, which is IDA* with no heuristic.
    Iddfs,
    /// Korf's recursive best-first search.
    Rbfs,
    /// The bidirectional BAE*, which needs a consistent heuristic.
    Bae,
    /// The bidirectional MM, whose searches meet in the middle.
    Mm,
    /// Greedy best-first search. Its solution may be of any length.
    Greedy,
    /// A beam of fixed width. Its solution may be of any length, and it may find none.
    Beam,
    /// Depth-first search that never returns to a board. Its solution is usually very long.
    DepthFirst,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &'static [Algorithm] = {
        use Algorithm::*;
        &[Auto, Ida, AStar, BreadthFirst, UniformCost, Iddfs, Rbfs, Bae, Mm, Greedy, Beam, DepthFirst]
    };

    /// Its name on the command line, such as `astar`.
    pub fn name(self) -> &'static str {
        ["auto", "ida", "astar", "bfs", "ucs", "iddfs", "rbfs", "bae", "mm", "greedy", "beam", "dfs"][self as usize]
    }

    /// Whether it finds a cheapest solution, if it has no weight and no limit.
    pub fn is_optimal(self) -> bool {
        !matches!(self, Algorithm::Greedy | Algorithm::Beam | Algorithm::DepthFirst)
    }

    #[doc(hidden)]
    pub fn is_informed(self) -> bool {
        !matches!(self, Algorithm::BreadthFirst | Algorithm::UniformCost | Algorithm::Iddfs | Algorithm::DepthFirst)
    }

    pub(crate) fn is_bidirectional(self) -> bool {
        matches!(self, Algorithm::Bae | Algorithm::Mm)
    }

    /// The algorithm that checkpoints name. They do not tell `Auto` from `Ida`, whose progress is of one kind.
    #[doc(hidden)]
    pub fn as_stored(self) -> Algorithm {
        if self == Algorithm::Auto { Algorithm::Ida } else { self }
    }
}

/// One of the ways in which IDA* here departs from the textbook. None changes a solution's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// Looks the reflected board up too. The textbook search keeps this one.
    Reflection,
    /// Prunes paths that have the effect of an earlier one.
    Automaton,
    /// Tries promising nodes first.
    Ordering,
    /// Searches from the goal to the start where that is cheaper.
    SideChoice,
    /// Keeps many table reads in flight.
    Batching,
    /// Finds solutions early with a beam search, so that the last iteration can be skipped.
    Beam,
    /// Lets idle threads take work units of one board.
    WorkStealing,
    /// Skips bounds of the wrong parity, which only heuristics such as misplaced tiles give.
    Parity,
    /// Keeps a small iteration's tree, and starts the next from its fringe. It needs ordering and batching.
    Fringe,
    /// Chooses the views anew for each part of a hard 24-puzzle's tree, from a catalogue of partitions. It needs batching.
    Catalogue,
}

impl Technique {
    /// Every technique.
    pub const ALL: &'static [Technique] = &[
        Technique::Reflection,
        Technique::Automaton,
        Technique::Ordering,
        Technique::SideChoice,
        Technique::Batching,
        Technique::Beam,
        Technique::WorkStealing,
        Technique::Parity,
        Technique::Fringe,
        Technique::Catalogue,
    ];

    /// Its name on the command line, such as `side-choice`.
    pub fn name(self) -> &'static str {
        [
            "reflection",
            "automaton",
            "ordering",
            "side-choice",
            "batching",
            "beam",
            "work-stealing",
            "parity",
            "fringe",
            "catalogue",
        ][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques(u32);

impl Techniques {
    pub const ALL: Techniques = Techniques((1 << Technique::ALL.len()) - 1);
    pub const NONE: Techniques = Techniques(0);
    pub const PLAIN: Techniques = Techniques(1 << Technique::Reflection as u32);

    pub fn has(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 == 1
    }

    pub fn with(self, technique: Technique, on: bool) -> Techniques {
        Techniques(self.0 & !(1 << technique as u32) | u32::from(on) << technique as u32)
    }
}

/// Serde knows a choice by its name.
macro_rules! stored_by_name {
    ($($choice:ty),*) => {$(
        impl Serialize for $choice {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> Deserialize<'de> for $choice {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                words::named(&String::deserialize(deserializer)?, Self::ALL, Self::name).map_err(de::Error::custom)
            }
        }
    )*};
}
stored_by_name!(Algorithm, Technique);
