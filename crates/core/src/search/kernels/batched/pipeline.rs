//! Makes the children of many nodes in three stages, so that no stage waits for memory or branches on a value.
//!
//! Stage one asks for each child's entry in the view that is likelier to prune it. Stage two reads those, and
//! asks for the other view's entry of the survivors. Stage three reads these.

use super::{
    lookups::{Lookups, Tables, pattern_in},
    node::{Budget, Child, PackedNode, Parents, Trail},
};
use crate::{
    heuristic::additive::{LookupBatch, PackedPattern},
    search::tree::Automaton,
    sys::{BATCH, Column, Cpu, Lanes, One, Vectors},
};

/// The most parents in one batch. A node has up to three children, a root four, and four are always written.
pub const MAX_PARENTS: usize = (BATCH - 2) / 3;

/// By set of moves: those moves, in front.
const MOVE_LISTS: [[u32; 4]; 16] = {
    let (mut lists, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        let (set, step) = (at / 4, at % 4);
        if set >> step & 1 == 1 {
            lists[set][(set % (1 << step)).count_ones() as usize] = step as u32;
        }
        at += 1;
    }
    lists
};

/// Quicker than counting bits, where the processor has no instruction for that.
const MOVE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The children that are waiting for one look-up.
struct Stage<'a> {
    batch: LookupBatch<'a>,
    children: Column,
    /// The patterns that own the tile that moves.
    owners: Column,
    count: usize,
}

/// What one look-up changes in a node.
struct Changes {
    patterns: Column,
    sets: Column,
    orders: Column,
}

pub struct Pipeline<'a, const LINES: usize> {
    lookups: &'a Lookups<'a, LINES>,
    tables: Tables<'a>,
    automaton: &'a Automaton,
    stages: [Stage<'a>; 2],
    /// These three are by lane of the second stage.
    changes: [Changes; 2],
    /// Until stage three, each child's automaton state and its parent's budget.
    seeds: Column,
    pub budgets: Column,
    survivors: Column,
}

impl<'a, const LINES: usize> Pipeline<'a, LINES> {
    #[inline(always)]
    pub fn new(lookups: &'a Lookups<'a, LINES>, automaton: &'a Automaton) -> Self {
        const ZEROS: Column = Column::ZEROS;
        Pipeline {
            lookups,
            tables: lookups.tables(),
            automaton,
            stages: const { [const { Stage { batch: LookupBatch::EMPTY, children: ZEROS, owners: ZEROS, count: 0 } }; 2] },
            changes: [const { Changes { patterns: ZEROS, sets: ZEROS, orders: ZEROS } }; 2],
            seeds: ZEROS,
            budgets: ZEROS,
            survivors: ZEROS,
        }
    }

    /// Lists the children of up to [`MAX_PARENTS`] nodes for stage one, and counts them.
    #[inline(always)]
    pub fn admit(&mut self, nodes: &[PackedNode<LINES>], parents: impl Iterator<Item = u16>) -> usize {
        let (stage, mut count) = (&mut self.stages[0], 0);
        for parent in parents {
            let seed = Child(One(nodes[usize::from(parent)].seed()));
            let shared = seed.of(One(parent.into())).0;
            let moves = seed.moves().0 as usize;
            stage.children.0[count % BATCH..][..4].copy_from_slice(&MOVE_LISTS[moves].map(|step| step + shared));
            count += usize::from(MOVE_COUNTS[moves]);
        }
        stage.count = count;
        count
    }

    pub fn is_empty(&self) -> bool {
        self.stages.iter().all(|stage| stage.count == 0)
    }

    #[inline(always)]
    pub fn stage_one(&mut self, cpu: impl Cpu, nodes: &[PackedNode<LINES>]) {
        let lookups = self.lookups;
        let stage = &mut self.stages[0];
        for vector in Vectors::new(cpu, stage.count) {
            let child = Child(stage.children.load(vector));
            stage.owners.store(vector.start, Parents::of(child, nodes).owners(lookups.source(child)));
        }
        for vector in Vectors::new(cpu, stage.count) {
            let child = Child(stage.children.load(vector));
            lookups.load(&mut stage.batch, vector, child, stage.owners.load(vector), Parents::of(child, nodes));
        }
        lookups.request(cpu, &mut stage.batch, stage.count, &self.tables);
    }

    #[inline(always)]
    pub fn stage_two(&mut self, cpu: impl Cpu, nodes: &[PackedNode<LINES>]) {
        let ([first, second], changes, mut count) = (&mut self.stages, &mut self.changes[0], 0);
        first.batch.read(first.count);
        for vector in Vectors::new(cpu, first.count) {
            let child = Child(first.children.load(vector));
            let (pattern, rise) = first.batch.settle(vector);
            let keep = child.survives(0, rise) & vector.in_use();
            second.children.store(count, child.in_second_view(rise).0.compress(keep));
            second.owners.store(count, first.owners.load(vector).compress(keep));
            changes.sets.store(count, pattern.set.compress(keep));
            changes.orders.store(count, pattern.order.compress(keep));
            count += keep.count();
        }
        second.count = count;
        for vector in Vectors::new(cpu, count) {
            let child = Child(second.children.load(vector));
            let parents = Parents::of(child, nodes);
            self.lookups.load(&mut second.batch, vector, child, second.owners.load(vector), parents);
            let (seed, budget) = parents.seed_and_budget();
            self.seeds.store(vector.start, seed.state());
            self.budgets.store(vector.start, budget.0);
        }
        for vector in Vectors::new(cpu, count) {
            let step = Child(second.children.load(vector)).step();
            self.seeds.store(vector.start, self.automaton.after_each(self.seeds.load(vector), step));
        }
        self.lookups.request(cpu, &mut second.batch, count, &self.tables);
    }

    /// Returns the lanes that it worked on, and how many of them both views keep.
    #[inline(always)]
    pub fn stage_three(&mut self, cpu: impl Cpu) -> (usize, usize) {
        let (stage, [first, second], mut count) = (&mut self.stages[1], &mut self.changes, 0);
        stage.batch.read(stage.count);
        for vector in Vectors::new(cpu, stage.count) {
            let child = Child(stage.children.load(vector));
            let (pattern, rise) = stage.batch.settle(vector);
            let state = self.seeds.load(vector);
            let blank = self.lookups.source(child);
            let owners = stage.owners.load(vector);
            let budget = Budget(self.budgets.load(vector)).spent(child.view(), rise, child.first_rise());
            let moves = self.automaton.moves_of_each(state, blank);
            self.seeds.store(vector.start, Child::seed(blank, budget, moves, state >> 4).0);
            self.budgets.store(vector.start, budget.0);
            first.patterns.store(vector.start, pattern_in(child.view() ^ 1, owners));
            second.patterns.store(vector.start, pattern_in(child.view(), owners));
            second.sets.store(vector.start, pattern.set);
            second.orders.store(vector.start, pattern.order);
            let keep = child.survives(1, rise) & vector.in_use();
            self.survivors.store(count, vector.lanes.compress(keep));
            count += keep.count();
        }
        (stage.count, count)
    }

    /// The lane of the `nth` child that stage three kept, and that child.
    #[inline(always)]
    pub fn survivor(&self, nth: usize) -> (usize, Child<One>) {
        let lane = self.survivors.get(nth) as usize % BATCH;
        (lane, Child(One(self.stages[1].children.get(lane))))
    }

    /// Turns a copy of the parent into the child in a lane. The trail is the parent's: to read it from the copy would
    /// be to wait for the copying.
    #[inline(always)]
    pub fn grow(&self, node: &mut PackedNode<LINES>, trail: Trail, lane: usize, child: Child<One>) {
        node.set_head(self.seeds.get(lane), self.budgets.get(lane), trail.then(child.step().0));
        node.set_owners(child.blank().0, self.stages[1].owners.get(lane) as u8);
        for Changes { patterns, sets, orders } in &self.changes {
            node.set_pattern(patterns.get(lane), PackedPattern { set: sets.get(lane), order: orders.get(lane) });
        }
    }
}
