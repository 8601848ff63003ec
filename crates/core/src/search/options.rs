//! The choices that shape a search.

use crate::choice;

choice! {
    /// How to search. docs/algorithms.md compares them.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Algorithm {
        /// Whatever is quickest: IDA*, or A* where a goal leaves few distinct boards.
        #[default]
        Auto,
        /// Iterative-deepening A*, which needs next to no memory.
        Ida,
        /// A*, which keeps every board that it has seen.
        #[strum(serialize = "astar")]
        AStar,
        /// Breadth-first search, which uses no heuristic and keeps every board that it has seen.
        #[strum(serialize = "bfs")]
        BreadthFirst,
        /// Uniform-cost search, which is A* with no heuristic.
        #[strum(serialize = "ucs")]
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
        #[strum(serialize = "dfs")]
        DepthFirst,
        /// Focal search, or A*ε: the fewest moves to go, among the nodes that a weight allows.
        Focal,
        /// Explicit Estimation Search, which corrects its estimates as it goes.
        Ees,
        /// Dynamic Potential Search.
        Dps,
    }
}

impl Algorithm {
    /// Whether it finds a cheapest solution, if it has no weight and no limit.
    pub fn is_optimal(self) -> bool {
        self.traits().promise == Promise::Cheapest
    }

    #[doc(hidden)]
    pub fn is_informed(self) -> bool {
        self.traits().heuristic != Guidance::None
    }

    pub(crate) fn needs_consistency(self) -> bool {
        self.traits().heuristic == Guidance::Consistent
    }

    pub(crate) fn keeps_boards(self) -> bool {
        self.traits().memory != Memory::OnePath
    }

    pub(crate) fn is_bidirectional(self) -> bool {
        self.traits().memory == Memory::BothEnds
    }

    /// The number by which checkpoints know it. `Auto` and `Ida` share one, since their progress is of one kind.
    pub(crate) fn stored_number(self) -> u8 {
        self.traits().stored_number
    }

    /// Each algorithm declares all of these, so a new one is not taken to prove anything by default.
    fn traits(self) -> Traits {
        use Algorithm::*;
        use Guidance::*;
        use Memory::*;
        use Promise::*;
        let (stored_number, promise, heuristic, memory) = match self {
            Auto | Ida => (0, Cheapest, Admissible, OnePath),
            AStar => (1, Cheapest, Admissible, Boards),
            BreadthFirst => (2, Cheapest, None, Boards),
            UniformCost => (3, Cheapest, None, Boards),
            Iddfs => (4, Cheapest, None, OnePath),
            Rbfs => (5, Cheapest, Admissible, OnePath),
            Bae => (6, Cheapest, Consistent, BothEnds),
            Mm => (7, Cheapest, Admissible, BothEnds),
            Greedy => (8, Nothing, Admissible, Boards),
            Beam => (9, Nothing, Admissible, Boards),
            DepthFirst => (10, Nothing, None, Boards),
            Focal => (11, Cheapest, Admissible, Boards),
            Ees => (12, Cheapest, Admissible, Boards),
            Dps => (13, Cheapest, Admissible, Boards),
        };
        Traits { stored_number, promise, heuristic, memory }
    }
}

struct Traits {
    stored_number: u8,
    promise: Promise,
    heuristic: Guidance,
    memory: Memory,
}

/// What an algorithm promises of its solution.
#[derive(PartialEq)]
enum Promise {
    Cheapest,
    Nothing,
}

/// The heuristic that an algorithm needs.
#[derive(PartialEq)]
enum Guidance {
    None,
    Admissible,
    Consistent,
}

/// What an algorithm remembers.
#[derive(PartialEq)]
enum Memory {
    OnePath,
    Boards,
    BothEnds,
}

choice! {
    /// One of the ways in which IDA* here departs from the textbook. None changes a solution's length.
    #[non_exhaustive]
    pub enum Technique {
        // Stored checkpoints know a technique by its number here, so no number may change.
        /// Looks the reflected board up too. The textbook search keeps this one.
        Reflection = 0,
        /// Prunes paths that have the effect of an earlier one.
        Automaton = 1,
        /// Tries promising nodes first.
        Ordering = 2,
        /// Searches from the goal to the start where that is cheaper.
        SideChoice = 3,
        /// Keeps many table reads in flight.
        Batching = 4,
        /// Finds solutions early with a beam search, so that the last iteration can be skipped.
        Beam = 5,
        /// Lets idle threads take work units of one board.
        WorkStealing = 6,
        /// Skips bounds of the wrong parity, which only heuristics such as misplaced tiles give.
        Parity = 7,
        /// Keeps a small iteration's tree, and starts the next from its fringe. It needs ordering and batching.
        Fringe = 8,
        /// Chooses the views for each long iteration of a 24-puzzle, from a catalogue of partitions. It needs batching.
        Catalogue = 9,
    }
}

/// A bit for each technique, at its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques(pub u32);

impl Techniques {
    pub const ALL: Techniques = Techniques((1 << Technique::ALL.len()) - 1);
    pub const NONE: Techniques = Techniques(0);
    pub const PLAIN: Techniques = Techniques(1 << Technique::Reflection as u32);

    pub fn has(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 == 1
    }

    pub fn set(&mut self, technique: Technique, on: bool) {
        self.0 = self.0 & !(1 << technique as u32) | u32::from(on) << technique as u32;
    }
}
