//! Work units: subtrees that together make up one iteration. Threads, checkpoints and machines share them.
//!
//! The same tree, bound and wanted count always give the same units in the same order.

use std::{cmp::Ordering, collections::BinaryHeap};

use serde::{Deserialize, Serialize};

use super::{Technique, automaton, meter::Meter, tree::Scalar};
use crate::{Move, heuristic::Estimator};

const MAX_BYTES: usize = 64 << 20;

pub(crate) struct Units {
    /// The top of the tree. Parents come before their children.
    branches: Vec<Branch>,
    /// The branches to search below, in order.
    leaves: Vec<u32>,
    /// As in [`Verdict::Exhausted`](super::Verdict::Exhausted), for what splitting pruned.
    pub least_excess: u32,
}

#[derive(Clone, Copy)]
struct Branch {
    parent: u32,
    step: Move,
    /// The children that splitting made.
    tried: u8,
}

/// A leaf, with what splitting it would need.
struct Bud<S> {
    branch: u32,
    state: S,
    pruning: automaton::State,
    left: u32,
    /// What `left` exceeds the guess by, in half moves.
    spare: u32,
}

impl Units {
    /// Splits the leaf that looks largest until there are enough.
    pub(super) fn split<E: Estimator>(tree: &Scalar<E>, bound: u32, wanted: usize, meter: &mut Meter) -> Option<Units> {
        let (estimator, wanted) = (tree.estimator, wanted.min(MAX_BYTES / size_of::<Bud<E::State>>()));
        let root = Branch { parent: 0, step: Move::Up, tried: 0 };
        let mut units = Units { branches: vec![root], leaves: Vec::new(), least_excess: u32::MAX };
        let mut buds =
            vec![Bud { branch: 0, state: tree.root.state, pruning: tree.root.pruning, left: bound, spare: 0 }];
        let (mut largest, mut vacant) = (BinaryHeap::from([(0, 0, 0)]), Vec::new());
        let mut solved = Vec::new();
        // Where the tree is thin, splitting could go on to its end without finding enough.
        while largest.len() < wanted && units.branches.len() < 8 * wanted {
            let Some((.., at)) = largest.pop() else { break };
            let Bud { branch, state, pruning, left, .. } = buds[at];
            let mut position = tree.root.position.clone();
            units.path_to(branch).into_iter().for_each(|step| _ = position.step(step));
            if position.is_solved() {
                solved.push(at);
                continue;
            }
            vacant.push(at);
            let moves = tree.automaton.moves(pruning, position.blank());
            units.branches[branch as usize].tried = moves as u8;
            meter.expanded += 1;
            if !meter.allows(moves.count_ones().into()) {
                return None;
            }
            for step in Move::each_in(moves) {
                let slide = position.step(step);
                let state = estimator.slide(&state, &position, slide);
                position.apply(slide.reversed());
                let cost = estimator.value(&state) + 1;
                if cost > left {
                    units.least_excess = units.least_excess.min(cost - left);
                    continue;
                }
                let (left, pruning) = (left - 1, tree.automaton.after(pruning, step));
                let spare = (2 * left).saturating_sub(estimator.guess(&state));
                let bud = Bud { branch: units.branches.len() as u32, state, pruning, left, spare };
                units.branches.push(Branch { parent: branch, step, tried: 0 });
                let at = vacant.pop().unwrap_or(buds.len());
                if at == buds.len() {
                    buds.push(bud)
                } else {
                    buds[at] = bud
                }
                largest.push((spare, left, at));
            }
        }
        let mut leaves: Vec<_> = largest.into_iter().map(|(.., at)| at).chain(solved).map(|at| &buds[at]).collect();
        if tree.setting.techniques.has(Technique::Ordering) {
            leaves.sort_by_key(|bud| (std::cmp::Reverse(((bud.spare + 2) << 12) / (bud.left + 1)), bud.branch));
        } else {
            leaves.sort_by_cached_key(|bud| units.path_to(bud.branch));
        }
        units.leaves = leaves.into_iter().map(|bud| bud.branch).collect();
        Some(units)
    }

    fn path_to(&self, mut branch: u32) -> Vec<Move> {
        let mut path = Vec::with_capacity(64);
        while branch != 0 {
            path.push(self.branches[branch as usize].step);
            branch = self.branches[branch as usize].parent;
        }
        path.reverse();
        path
    }

    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    pub fn prefix(&self, unit: usize) -> Vec<Move> {
        self.path_to(self.leaves[unit])
    }

    /// Equal only if unit numbers mean the same paths, whatever release or machine made them.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let branches = self.branches.iter().map(|branch| branch.parent << 2 | branch.step as u32);
        branches.chain(self.leaves.iter().copied()).for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.finalize()
    }

    /// The nodes that splitting generated and expanded, and that the textbook search, which stops at `solution`,
    /// would not have reached.
    pub fn made_after(&self, solution: &[Move]) -> (u64, u64) {
        let (mut generated, mut expanded) = (0, 0);
        let mut places: Vec<(usize, Ordering)> = vec![(0, Ordering::Equal)];
        for (at, branch) in self.branches.iter().enumerate() {
            if at > 0 {
                let (depth, order) = places[branch.parent as usize];
                places.push((depth + 1, order.then(Some(&branch.step).cmp(&solution.get(depth)))));
            }
            let later = match places[at] {
                (depth, Ordering::Equal) => solution.get(depth).map_or(0, |&step| branch.tried >> (step as u8 + 1)),
                (_, Ordering::Greater) => branch.tried,
                (_, Ordering::Less) => 0,
            };
            generated += u64::from(later.count_ones());
            expanded += u64::from(places[at].1.is_gt() && branch.tried != 0);
        }
        (generated, expanded)
    }
}

/// Which units are done: all those before `next`, but for the `unfinished`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct UnitLedger {
    pub wanted: usize,
    pub fingerprint: u32,
    pub next: usize,
    pub unfinished: Vec<usize>,
    pub least_excess: u32,
}
