//! Work units: subtrees that together make up one iteration. Threads, checkpoints and machines share them.
//!
//! The same tree, bound and wanted count always give the same units in the same order.

use std::{
    cmp::{Ordering, Reverse},
    collections::BinaryHeap,
};

use itertools::Itertools;

use super::{Automaton, Node, automaton};
use crate::{Move, heuristic::Estimator, search::progress::NodeCounter};

const MAX_BYTES: usize = 64 << 20;

pub struct WorkUnits {
    /// The top of the tree. Parents come before their children.
    branches: Vec<Branch>,
    /// The branches to search below, in order.
    leaves: Vec<u32>,
    /// As in [`Conclusion::Exhausted`](super::Conclusion::Exhausted), for what splitting pruned.
    pub least_excess: u32,
}

#[derive(Clone, Copy)]
struct Branch {
    parent: u32,
    step: Move,
    /// The children that splitting made.
    tried: u8,
}

const ROOT: Branch = Branch { parent: 0, step: Move::Up, tried: 0 };

/// A leaf, with what splitting it would need.
struct Leaf<S> {
    branch: u32,
    state: S,
    pruning: automaton::State,
    left: u32,
    /// What `left` exceeds the guess by, in half moves.
    spare: u32,
}

impl WorkUnits {
    /// Splits the leaf that looks largest until there are enough. With `best_first`, the units that look most
    /// promising come first; without it they come in the textbook's order.
    pub fn split<E: Estimator>(
        estimator: &E,
        automaton: &Automaton,
        start: &Node<E::State>,
        bound: u32,
        wanted: usize,
        best_first: bool,
        counter: &mut NodeCounter,
    ) -> Option<WorkUnits> {
        let wanted = wanted.min(MAX_BYTES / size_of::<Leaf<E::State>>());
        let mut units = WorkUnits { branches: vec![ROOT], leaves: Vec::new(), least_excess: u32::MAX };
        let mut open = vec![Leaf { branch: 0, state: start.state, pruning: start.pruning, left: bound, spare: 0 }];
        let mut largest = BinaryHeap::from([(0, 0, 0)]);
        let mut vacant = Vec::new();
        let mut solved = Vec::new();
        // Where the tree is thin, splitting could go on to its end without finding enough.
        while largest.len() < wanted && units.branches.len() < 8 * wanted {
            let Some((.., at)) = largest.pop() else { break };
            let Leaf { branch, state, pruning, left, .. } = open[at];
            let mut position = start.position.clone();
            for step in units.path_to(branch) {
                position.step(step);
            }
            if position.is_solved() {
                solved.push(at);
                continue;
            }
            vacant.push(at);
            let moves = automaton.moves(pruning, position.blank());
            units.branches[branch as usize].tried = moves as u8;
            counter.expanded += 1;
            if !counter.allows(moves.count_ones().into()) {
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
                let left = left - 1;
                let pruning = automaton.after(pruning, step);
                let spare = (2 * left).saturating_sub(estimator.guess(&state));
                let leaf = Leaf { branch: units.branches.len() as u32, state, pruning, left, spare };
                units.branches.push(Branch { parent: branch, step, tried: 0 });
                let at = vacant.pop().unwrap_or(open.len());
                if at == open.len() {
                    open.push(leaf)
                } else {
                    open[at] = leaf
                }
                largest.push((spare, left, at));
            }
        }
        let mut leaves = largest.into_iter().map(|(.., at)| at).chain(solved).map(|at| &open[at]).collect_vec();
        if best_first {
            leaves.sort_by_cached_key(|leaf| (Reverse(((leaf.spare + 2) << 12) / (leaf.left + 1)), leaf.branch));
        } else {
            leaves.sort_by_cached_key(|leaf| units.path_to(leaf.branch));
        }
        units.leaves = leaves.into_iter().map(|leaf| leaf.branch).collect();
        Some(units)
    }

    /// The units below these paths, in this order.
    pub fn of_prefixes(prefixes: impl Iterator<Item = Vec<Move>>) -> WorkUnits {
        let mut units = WorkUnits { branches: vec![ROOT], leaves: Vec::new(), least_excess: 1 };
        for prefix in prefixes {
            let grow = |parent: u32, step: Move| {
                units.branches.push(Branch { parent, step, tried: 0 });
                units.branches.len() as u32 - 1
            };
            let leaf = prefix.into_iter().fold(0, grow);
            units.leaves.push(leaf);
        }
        units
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

    /// Keeps only the units whose number is `share` modulo `shares`.
    pub fn keep_share(&mut self, share: usize, shares: usize) {
        self.leaves = self.leaves.iter().copied().skip(share).step_by(shares).collect();
    }

    pub fn prefix(&self, unit: usize) -> Vec<Move> {
        self.path_to(self.leaves[unit])
    }

    /// Equal only if unit numbers mean the same paths, whatever release or machine made them.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let branches = self.branches.iter().map(|branch| branch.parent << 2 | branch.step as u32);
        for word in branches.chain(self.leaves.iter().copied()) {
            hasher.update(&word.to_le_bytes());
        }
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
