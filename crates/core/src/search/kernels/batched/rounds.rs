//! One iteration of IDA* over zero-aware tables, with dozens of table reads in flight.
//!
//! A round finishes one batch of children, moves a second on and starts a third, so each batch's entries arrive
//! while another is worked on. An iteration that finds nothing makes the same nodes as the depth-first search.

use bytemuck::cast_slice_mut;

use super::{
    Lookups,
    frontier::{CAPACITY, Frontier, Policy, Popped},
    further::{FurtherStages, ViewLine},
    node::{Budget, PackedNode},
    pipeline::Pipeline,
    workspace::Workspace,
};
use crate::{
    Move,
    search::{progress::NodeCounter, tree::Automaton},
    sys::{BATCH, Column, Cpu, One, Vectors, prefetch},
};

/// A tree that is kept fills its slots in order, so those this far ahead are asked for.
const SLOT_LEAD: usize = 12;

/// A survivor's parent is fetched this many survivors early.
const PARENT_LEAD: usize = 4;

pub struct Rounds<'a, const LINES: usize> {
    pub lookups: &'a Lookups<'a, LINES>,
    pub automaton: &'a Automaton,
    /// The root's line for each further view.
    pub further: &'a [ViewLine],
}

pub enum End {
    /// The first moves, and how many there are in all.
    Solved(Vec<Move>, u32),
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
        policy: Policy,
        capacity: u16,
        Workspace { nodes, stacks, fringe }: &mut Workspace,
        counter: &mut NodeCounter,
    ) -> End {
        let left = root.budget().left().0;
        let policy = if policy == Policy::Keeping && fringe.is_outgrown { Policy::BestFirst } else { policy };
        let mut frontier = Frontier::new(stacks, policy, left, capacity);
        let (nodes, lines) = nodes.split_at_mut(CAPACITY * LINES * 16);
        let nodes = &mut cast_slice_mut::<_, PackedNode<LINES>>(nodes)[..CAPACITY];
        let mut stages = FurtherStages::new(self.lookups, cast_slice_mut(lines), self.further);
        // Through a reference, the compiler sees that a kernel has no such stages, and leaves their code out.
        let mut further = if Lookups::<LINES>::TAKES_FURTHER_VIEWS { stages.as_mut() } else { None };
        if !fringe.reopen(root, nodes, &mut frontier, counter) {
            return End::Stopped;
        }
        let mut pipeline = Pipeline::new(self.lookups, self.automaton);
        let mut buckets = Column::ZEROS;
        // The parents of the two batches in flight. A slot is free once its children are made.
        let (mut parents, mut turn) = ([Popped::NONE; 2], 0);
        let end = loop {
            if frontier.is_empty() && pipeline.is_empty() && further.as_deref().is_none_or(FurtherStages::is_empty) {
                break End::Exhausted;
            }
            if !frontier.reserve(BATCH) {
                return End::TooLarge;
            }
            if let Some(further) = &mut further {
                for slot in further.settle(cpu, &mut frontier) {
                    frontier.push(slot, frontier.bucket(nodes[usize::from(slot)].budget()).0);
                }
            }
            let (lanes, survivors) = pipeline.stage_three(cpu);
            for vector in Vectors::new(cpu, lanes) {
                buckets.store(vector.start, frontier.bucket(Budget(pipeline.budgets.load(vector))));
            }
            for nth in 0..survivors.min(BATCH) {
                let (lane, child) = pipeline.survivor(nth);
                let slot = frontier.take_slot();
                prefetch(nodes.as_ptr().wrapping_add(usize::from(slot) + SLOT_LEAD));
                prefetch(nodes.as_ptr().wrapping_add(pipeline.survivor(nth + PARENT_LEAD).1.parent().0 as usize));
                let trail = nodes[child.parent().0 as usize].trail();
                nodes[usize::from(slot)] = nodes[child.parent().0 as usize];
                pipeline.grow(&mut nodes[usize::from(slot)], trail, lane, child);
                fringe.link(slot, child);
                if Budget(One(pipeline.budgets.get(lane))).estimate().0 == 0 {
                    let goal = &nodes[usize::from(slot)];
                    let moves = frontier.whole_tree().map_or_else(|| goal.trail().moves(), |_| fringe.path_to(slot));
                    return End::Solved(moves, left - goal.budget().left().0);
                }
                match &mut further {
                    Some(further) => further.admit(child, slot),
                    None => frontier.push(slot, buckets.get(lane)),
                }
            }
            if let Some(further) = &mut further {
                further.request(cpu);
            }

            turn ^= 1;
            let popped = &mut parents[turn];
            frontier.exchange(popped);
            pipeline.stage_two(cpu, nodes);
            let children = pipeline.admit(nodes, popped.slots().iter().copied());
            if !counter.allows(children as u64) {
                break End::Stopped;
            }
            counter.expanded += popped.slots().len() as u64;
            pipeline.stage_one(cpu, nodes);
        };
        fringe.keep(&frontier);
        end
    }
}
