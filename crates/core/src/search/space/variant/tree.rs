//! A problem's graph as a [`Tree`], so that the one proof loop searches it.

use itertools::Itertools;

use super::{descent::path_to, graph::Graph, space::VariantSpace};
use crate::{
    Move,
    search::{
        progress::NodeCounter,
        tree::{Conclusion, Tree, WorkUnits},
    },
};

const MOST_UNITS: usize = 1 << 14;
/// Where the tree is thin, splitting could go on to its end without finding enough units.
const DEEPEST_SPLIT: usize = 200;

impl<const CELLS: usize> Graph<'_, CELLS> {
    /// Lists the cheapest solutions by way of the boards, if there are weights and the boards are few enough.
    fn by_boards(
        &self,
        cost: u64,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Option<Conclusion> {
        let mut space =
            (!self.rules.has_even_weights()).then(|| VariantSpace::new(self)).filter(VariantSpace::suits_a_star)?;
        space.each_cheapest(self.follow(&[]), cost, counter, visit)
    }
}

impl<const CELLS: usize> Tree for Graph<'_, CELLS> {
    fn estimate(&self) -> u64 {
        self.follow(&[]).h
    }

    fn guess(&self) -> u32 {
        Tree::estimate(self).saturating_mul(2).try_into().unwrap_or(u32::MAX)
    }

    fn stride(&self) -> Option<u64> {
        let weights = &self.rules.weights[1..];
        (!self.rules.has_even_weights()).then(|| weights.iter().sum::<u64>().div_ceil(weights.len() as u64))
    }

    fn search(&self, prefix: &[Move], bound: u64, counter: &mut NodeCounter) -> Conclusion {
        let mut solution = None;
        // With weights the bound is above the lower bound, so a solution within it need not be the cheapest. It goes
        // into the record at once, and the search goes on for a cheaper one.
        let below_best = |counter: &NodeCounter| {
            counter.monitor.bounds().upper().map_or(Some(bound), |best| Some(best.checked_sub(1)?.min(bound)))
        };
        let is_weighted = !self.rules.has_even_weights();
        let mut visit = |moves: &[Move], counter: &NodeCounter| {
            if !is_weighted {
                solution = Some(moves.to_vec());
                return None;
            }
            counter.monitor.bounds().offer(moves.to_vec());
            below_best(counter)
        };
        let first_bound = if is_weighted { below_best(counter).unwrap_or(0) } else { bound };
        let is_finished = self.descend(prefix, first_bound, self.batch, counter, &mut visit);
        Conclusion::of(solution, is_finished, 1)
    }

    fn each_solution(
        &self,
        cost: u64,
        counter: &mut NodeCounter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Conclusion {
        if let Some(conclusion) = self.by_boards(cost, counter, visit) {
            return conclusion;
        }
        let mut space = self.with_every_path();
        space.is_ordered = false;
        Conclusion::of(None, space.descend(&[], cost, 1, counter, &mut |moves, _| visit(moves).then_some(cost)), 1)
    }

    fn has_solution(&self, bound: u64, counter: &mut NodeCounter) -> bool {
        let mut is_found = false;
        let mut stop_at_first = |_: &[Move]| {
            is_found = true;
            false
        };
        if self.by_boards(bound, counter, &mut stop_at_first).is_none() {
            self.descend(&[], bound, self.batch, counter, &mut |moves, _| stop_at_first(moves).then_some(bound));
        }
        is_found
    }

    /// Cuts layer by layer, unlike the standard puzzle's splitter. Stored checkpoints count units in this order, so
    /// another way of cutting would lose the units that they have refuted.
    fn split(&self, bound: u64, wanted: usize, counter: &mut NodeCounter) -> Option<WorkUnits> {
        let mut nodes = vec![self.follow(&[])];
        let mut reads = Vec::new();
        let mut layer = 0..1;
        for _ in 0..DEEPEST_SPLIT {
            // A goal must stay a unit, so that its search finds it.
            if layer.len() >= wanted.min(MOST_UNITS) || nodes[layer.clone()].iter().any(|node| node.h == 0) {
                break;
            }
            counter.expanded += layer.len() as u64;
            if !counter.allows(self.expand(&mut nodes, layer.clone(), bound, &mut reads)) {
                return None;
            }
            layer = layer.end..nodes.len();
        }
        let promise = |at: usize| if self.is_ordered { nodes[at].g as f32 + nodes[at].guess } else { 0.0 };
        // Floats that are not negative sort as their bits do.
        let leaves = layer.sorted_by_cached_key(|&at| u64::from(promise(at).to_bits()));
        Some(WorkUnits::of_prefixes(leaves.map(|at| path_to(&nodes, at))))
    }
}
