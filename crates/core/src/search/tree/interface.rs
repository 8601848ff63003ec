//! The seam between the one proof loop and the code compiled for each heuristic and processor.

use super::WorkUnits;
use crate::{
    Move, Technique,
    heuristic::additive::{Additive, Catalogue},
    search::{kernels::GpuTree, progress::NodeCounter},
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
    fn on_gpu(&self) -> Option<&GpuTree<'_>> {
        None
    }
}
