//! The seam between the one proof loop and the code compiled for each heuristic and processor.

use super::{Layer, Units};
use crate::{Move, search::progress::Meter};

/// What a search within a bound comes to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    /// The moves from the tree's root.
    Solved(Vec<Move>),
    /// No solution is within the bound, or less than this much beyond it. A tree with a [stride](Tree::stride) says that
    /// only of solutions that are cheaper than the record's best.
    Exhausted(u32),
    Stopped,
}

impl Conclusion {
    /// Only a search that finished refutes its bound.
    pub fn of(solution: Option<Vec<Move>>, finished: bool, least_excess: u32) -> Conclusion {
        match solution {
            Some(moves) => Conclusion::Solved(moves),
            None if finished => Conclusion::Exhausted(least_excess),
            None => Conclusion::Stopped,
        }
    }
}

/// The paths that lead out of one end of a problem, as a kernel searches them. Bounds are in the problem's units.
pub(crate) trait Tree: Sync {
    fn estimate(&self) -> u64;

    /// A guess at twice the moves left, for choosing what to try first. It need not be a bound.
    fn guess(&self) -> u32;

    /// If costs are so fine that bounds should leap over many of them: the size of a first leap.
    fn stride(&self) -> Option<u64> {
        None
    }

    /// Looks for a solution that costs up to `bound` and starts with `prefix`.
    fn search(&self, prefix: &[Move], bound: u64, meter: &mut Meter) -> Conclusion;

    /// Shows `visit` every solution of up to `length` moves, in the order of their moves, until it returns false.
    fn each_solution(&self, length: u64, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Conclusion;

    /// Whether any solution costs up to `bound`. It is false too if the meter stops the search.
    fn has_solution(&self, bound: u64, meter: &mut Meter) -> bool {
        matches!(self.search(&[], bound, meter), Conclusion::Solved(_))
    }

    /// Cuts an iteration into about `wanted` units, unless the meter stops it.
    fn split(&self, bound: u64, wanted: usize, meter: &mut Meter) -> Option<Units>;

    /// The root, as the first layer of a search for solutions of up to `longest` moves. There is none if the heuristic
    /// rules those out, or the board is too large.
    fn first_layer(&self, longest: u32) -> Option<Box<dyn Layer + '_>>;

    /// Hears that work units of about this many nodes in all are coming. Gives the number of partitions from which
    /// their views will be chosen, or 0.
    fn prepare_for(&self, _nodes: u64) -> usize {
        0
    }

    /// The same tree for a GPU, if it is of a kind that one can search.
    fn on_gpu(&self) -> Option<&dyn WideTree> {
        None
    }
}

/// What the search of a batch of units comes to. Only `Exhausted` refutes them.
#[derive(Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub(crate) enum Finding {
    /// As [`Conclusion::Exhausted`], for every unit.
    Exhausted(u32),
    /// A solution within the bound starts with these moves.
    Lead(Vec<Move>),
    /// This batch was too much for the device, which can take another.
    Overflowed,
    /// A limit was reached, or the device failed.
    Stopped,
}

/// Why a GPU is given a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    NarrowTrial,
    WideTrial,
    Proof,
}

/// A tree that a GPU searches, many work units at a time.
pub(crate) trait WideTree: Sync {
    /// Whether the GPU should work on an iteration of about this many nodes.
    fn takes(&self, bound: u64, nodes: u64) -> bool;

    /// Whether the user wants the cores to keep out of its iterations.
    fn works_alone(&self) -> bool;

    /// Opens the device, which may take seconds. Gives the most nodes that it expands in a round.
    fn open(&self) -> Option<u32>;

    /// Looks for a solution of up to `bound` moves that starts with any of the prefixes.
    fn search(&self, prefixes: &[Vec<Move>], bound: u64, purpose: Purpose, meter: &mut Meter) -> Finding;

    /// Retires a device that has given a wrong result.
    fn distrust(&self, cause: &str);
}
