//! One iteration of IDA* over zero-aware tables, with dozens of table reads in flight.
//!
//! A round finishes one batch of children, moves a second on and starts a third, so each batch's entries arrive
//! while another is worked on. An iteration that finds nothing makes the same nodes as the depth-first search.

use super::{
    Lookups,
    frontier::{CAPACITY, Frontier, Popped},
    node::{Budget, PackedNode, Trail},
    pipeline::{MAX_PARENTS, Pipeline},
    workspace::Workspace,
};
use crate::{
    search::{progress::Meter, tree::Automaton},
    sys::{BATCH, Column, Cpu, One, Vectors},
};

/// Parents in a batch when the best go first. More hide more latency, and waste more nodes on the way to a solution.
const BEST_PARENTS: usize = 14;

pub(super) struct Rounds<'a, const LINES: usize> {
    pub lookups: &'a Lookups<'a, LINES>,
    pub automaton: &'a Automaton,
}

pub(super) enum End {
    /// The first moves, and how many there are in all.
    Solved(Trail, u32),
    Exhausted,
    Stopped,
    /// The nodes or the frontier cannot hold this search.
    TooLarge,
}

impl<const LINES: usize> Rounds<'_, LINES> {
    #[inline(always)]
    pub fn run(
        &self,
        cpu: impl Cpu,
        root: PackedNode<LINES>,
        (ordered, capacity): (bool, u16),
        workspace: &mut Workspace<PackedNode<LINES>>,
        meter: &mut Meter,
    ) -> End {
        let left = Budget(One(root.budget())).left().0;
        let mut frontier = Frontier::new(&mut workspace.stacks, ordered, left, capacity);
        workspace.nodes.resize(CAPACITY, PackedNode::EMPTY);
        let nodes = &mut workspace.nodes[..CAPACITY];
        let (mut pipeline, mut buckets) = (Pipeline::new(self.lookups, self.automaton), Column::ZEROS);
        // Those of the two batches in flight. A slot is free once its children are made.
        let mut parents = [Popped::NONE; 2];
        let batch = if ordered { BEST_PARENTS } else { MAX_PARENTS };
        frontier.reserve(1);
        let slot = frontier.take_slot();
        nodes[usize::from(slot)] = root;
        frontier.push(slot, 0);
        for round in 0_usize.. {
            if !frontier.reserve(BATCH) {
                return End::TooLarge;
            }
            let (lanes, survivors) = pipeline.stage_three(cpu);
            for vector in Vectors::new(cpu, lanes) {
                buckets.store(vector.start, frontier.bucket(Budget(pipeline.budgets.load(vector))));
            }
            for nth in 0..survivors.min(BATCH) {
                let (slot, (lane, child)) = (frontier.take_slot(), pipeline.survivor(nth));
                nodes[usize::from(slot)] = nodes[child.parent().0 as usize];
                let node = &mut nodes[usize::from(slot)];
                pipeline.grow(node, (lane, child));
                if Budget(One(pipeline.budgets.get(lane))).estimate().0 == 0 {
                    return End::Solved(node.trail(), left - Budget(One(node.budget())).left().0);
                }
                frontier.push(slot, buckets.get(lane));
            }
            pipeline.stage_two(cpu, nodes);

            let popped = &mut parents[round % 2];
            frontier.exchange(popped, batch);
            let children = pipeline.admit(nodes, popped.slots().iter().copied());
            if popped.slots().is_empty() && pipeline.is_empty() {
                break;
            }
            if !meter.allows(children as u64) {
                return End::Stopped;
            }
            meter.expanded += popped.slots().len() as u64;
            pipeline.stage_one(cpu, nodes);
        }
        End::Exhausted
    }
}
