//! A problem can be searched from either end, and one end is often several times cheaper.

use derive_more::Deref;
use itertools::Itertools;
use parking_lot::Mutex;

use super::{
    progress::{Iteration, Monitor},
    tree::{Choice, Conclusion, Tree},
};
use crate::{Move, sys::Cores};

/// Better views seldom make up for a side whose usual tree is this many times as large.
const HOPELESS_RATIO: u64 = 4;

/// The tree from the start, which is side 0, and perhaps the tree from the goal, which is side 1.
///
/// Moves can be undone, so both have the same shortest length, and a bound that either refutes is refuted.
#[derive(Deref)]
pub struct Sides<'a>(pub Vec<&'a dyn Tree>);

impl Sides<'_> {
    /// The side that a search is using. A checkpoint may name one that this solver does not search.
    pub fn in_use(&self, monitor: &Monitor) -> usize {
        monitor.progress().side % self.len()
    }

    /// A solution that one side found, as moves from the start.
    pub fn forwards(side: usize, moves: Vec<Move>) -> Vec<Move> {
        if side == 0 { moves } else { Move::undoing(&moves) }
    }

    /// The side to try first. A higher guess at its root tends to mean a smaller tree.
    pub fn likelier(&self) -> usize {
        usize::from(self.get(1).is_some_and(|backward| backward.guess() > self[0].guess()))
    }

    /// The side whose best views make the fewest nodes, or the `only` one, with those views. Nodes are made at `pace` times the cores'
    /// speed, so choosing may take that much less.
    pub fn choose_views(
        &self,
        bound: u64,
        only: Option<usize>,
        pace: u64,
        monitor: &Monitor,
        cores: &Cores,
    ) -> Option<(usize, Choice)> {
        let sides = (0..self.len()).filter(|&side| only.is_none_or(|only| side == only));
        let sizes = sides.filter_map(|side| Some((side, self[side].sampled_nodes(bound)?))).collect_vec();
        let nodes = sizes.iter().map(|&(_, nodes)| nodes).min().unwrap_or(0);
        let hopeful = sizes.iter().filter(|&&(_, size)| size / HOPELESS_RATIO <= nodes).map(|&(side, _)| side);
        let waiting = Mutex::new(hopeful);
        let choices = Mutex::new(Vec::new());
        cores.drain(|| {
            let Some(side) = waiting.lock().next() else { return false };
            let choice = self[side].choose_views(bound, nodes / pace, &mut monitor.counter());
            choices.lock().extend(choice.map(|choice| (side, choice)));
            true
        });
        choices.into_inner().into_iter().min_by_key(|(side, choice)| (choice.nodes, *side))
    }

    /// Has the other side run an iteration that `side` has refuted. Gives its nodes if they are fewer.
    ///
    /// Nodes are counted and not time, so that every machine makes the same choice.
    pub fn challenge(&self, side: usize, known: Iteration, monitor: &Monitor) -> Option<u64> {
        let other = self.get(1 - side)?;
        let mut counter = monitor.counter();
        counter.budget = known.generated.saturating_sub(1);
        matches!(other.search(&[], known.bound, &mut counter), Conclusion::Exhausted(_)).then_some(counter.generated)
    }
}
