//! The seam between the one proof loop and the code compiled for each heuristic and processor.

use std::sync::atomic::AtomicU64;

use super::WorkUnits;
use crate::{
    Move, Technique,
    heuristic::additive::{Additive, Catalogue},
    search::progress::NodeCounter,
};

/// What a search within a bound comes to.
#[derive(Debug, PartialEq, Eq)]
pub enum Conclusion {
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

/// Views that were chosen for one iteration of one board.
pub struct Choice {
    /// The best pair for the whole iteration, which is what a GPU reads.
    pub pair: Additive,
    /// The partitions from which the cores choose again for each work unit. It starts with that pair.
    pub shortlist: Catalogue,
    /// About how many nodes the iteration makes under the pair.
    pub nodes: u64,
    pub drawings: Vec<String>,
}

/// The paths that lead out of one end of a problem, as a kernel searches them. Bounds are in the problem's units.
pub trait Tree: Sync {
    fn estimate(&self) -> u64;

    /// A guess at twice the moves left, for choosing what to try first. It need not be a bound.
    fn guess(&self) -> u32;

    /// If costs are so fine that bounds should leap over many of them: the size of a first leap.
    fn stride(&self) -> Option<u64> {
        None
    }

    /// Looks for a solution that costs up to `bound` and starts with `prefix`.
    fn search(&self, prefix: &[Move], bound: u64, counter: &mut NodeCounter) -> Conclusion;

    /// Shows `visit` every solution of up to `length` moves, in the order of their moves, until it returns false.
    fn each_solution(
        &self,
        length: u64,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Conclusion;

    /// Whether any solution costs up to `bound`. It is false too if the counter stops the search.
    fn has_solution(&self, bound: u64, counter: &mut NodeCounter) -> bool {
        matches!(self.search(&[], bound, counter), Conclusion::Solved(_))
    }

    /// Cuts an iteration into about `wanted` units, unless the counter stops it.
    fn split(&self, bound: u64, wanted: usize, counter: &mut NodeCounter) -> Option<WorkUnits>;

    /// The techniques of the batched kernel that this tree does without, even if they are on.
    fn lacks(&self) -> &[Technique] {
        &[Technique::Batching, Technique::Fringe]
    }

    fn is_batched(&self) -> bool {
        !self.lacks().contains(&Technique::Batching)
    }

    /// Whether an iteration of this many nodes is worth a catalogue. Asking may load or build its tables.
    fn has_catalogue(&self, _nodes: u64) -> bool {
        false
    }

    /// Better views for an iteration of about this many nodes, if it is worth a catalogue to choose them from.
    fn choose_views(&self, _bound: u64, _nodes: u64, _counter: &mut NodeCounter) -> Option<Choice> {
        None
    }

    /// The same paths under the views that it chose. A work unit holds a solution under both, or under neither.
    fn under<'a>(&'a self, _choice: &'a Choice) -> Option<Box<dyn Tree + 'a>> {
        None
    }

    /// About how many nodes an iteration makes, from a sample of them, if its heuristic allows that.
    fn sampled_nodes(&self, _bound: u64) -> Option<u64> {
        None
    }

    /// The same tree for a GPU, if it is of a kind that one can search.
    fn on_gpu(&self) -> Option<&dyn WideTree> {
        None
    }
}

/// What the search of a batch of units comes to. Only `Exhausted` refutes them.
#[derive(Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub enum Finding {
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
pub enum Purpose {
    NarrowTrial,
    WideTrial,
    Proof,
}

/// A tree that a GPU searches, many work units at a time.
pub trait WideTree: Sync {
    /// Whether the GPU should work on an iteration of about this many nodes.
    fn takes(&self, bound: u64, nodes: u64) -> bool;

    /// Whether the user wants the cores to keep out of its iterations.
    fn works_alone(&self) -> bool;

    /// How many nodes it and the cores make together while the cores make one, as last measured.
    fn pace(&self) -> &AtomicU64;

    /// The very same tree on the CPU. The cores may choose other views for each work unit.
    fn on_cpu(&self) -> &dyn Tree;

    /// Opens the device and gives it the tables, which may take seconds, unless the counter stops the wait. Gives the width of
    /// the frontier in which its shader has yet to be tried, which is 0 once that is done.
    fn prepare(&self, counter: &mut NodeCounter) -> Option<u32>;

    /// Looks for a solution of up to `bound` moves that starts with any of the prefixes.
    fn search(&self, prefixes: &[Vec<Move>], bound: u64, purpose: Purpose, counter: &mut NodeCounter) -> Finding;

    /// Retires a device that has given a wrong result.
    fn distrust(&self, cause: &str);
}
