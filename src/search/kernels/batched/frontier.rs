//! The waiting nodes of the batched search: a slot for each, and the order in which they come out.

use super::{node::Budget, pipeline::MAX_PARENTS};
use crate::sys::Lanes;

/// Slots are numbered by `u16`.
pub(super) const CAPACITY: usize = 1 << 16;
const BUCKETS: usize = 64;
/// Past this many waiting nodes, new ones go first, so the search turns depth-first and stays in the cache.
const CROWDED: usize = 1 << 12;
/// Slots move in runs of this fixed length, of which only the front counts.
const RUN: usize = MAX_PARENTS.next_multiple_of(16);

/// It can hold every slot, and a run beyond. That also keeps the stacks out of each other's cache sets.
type Stack = [u16; CAPACITY + 2 * RUN];

/// Lists that outlive a search, so that they are allocated once. Most of their pages are never touched.
pub(super) struct Stacks {
    waiting: Box<[Stack; BUCKETS]>,
    free: Box<Stack>,
}

impl Default for Stacks {
    fn default() -> Self {
        Stacks { waiting: bytemuck::zeroed_box(), free: bytemuck::zeroed_box() }
    }
}

/// The slots of one batch's parents.
pub(super) struct Popped {
    slots: [u16; 2 * RUN],
    count: usize,
}

impl Popped {
    pub const NONE: Popped = Popped { slots: [0; _], count: 0 };

    #[inline(always)]
    pub fn slots(&self) -> &[u16] {
        &self.slots[..self.count]
    }
}

/// A stack for each degree of promise.
pub(super) struct Frontier<'a> {
    waiting: &'a mut [Stack; BUCKETS],
    free: &'a mut Stack,
    free_count: u16,
    /// How many slots have ever been used.
    fresh: u16,
    capacity: u16,
    heights: [u16; BUCKETS],
    occupied: u64,
    ordered: bool,
    /// The low bits of a node's priority that are dropped, so that a deep search fits the buckets.
    coarseness: u32,
    /// All ones to sort by promise, or zero to use the first bucket.
    sorting: u32,
}

impl<'a> Frontier<'a> {
    /// An empty frontier of `capacity` slots, for a search whose root has `left` moves to spend.
    pub fn new(stacks: &'a mut Stacks, ordered: bool, left: u32, capacity: u16) -> Self {
        let (waiting, free, coarseness) = (&mut *stacks.waiting, &mut *stacks.free, (left / 72).min(4));
        Frontier {
            waiting,
            free,
            free_count: 0,
            fresh: 0,
            capacity,
            heights: [0; _],
            occupied: 0,
            ordered,
            coarseness,
            sorting: 0,
        }
    }

    /// Readies this many slots for [`Self::take_slot`], unless there are no more.
    #[inline(always)]
    pub fn reserve(&mut self, slots: usize) -> bool {
        while usize::from(self.free_count) < slots {
            if self.fresh == self.capacity {
                return false;
            }
            self.free[usize::from(self.free_count)] = self.fresh;
            (self.free_count, self.fresh) = (self.free_count + 1, self.fresh + 1);
        }
        let sorts = self.ordered && usize::from(self.fresh - self.free_count) < CROWDED;
        self.sorting = u32::from(sorts).wrapping_neg();
        true
    }

    #[inline(always)]
    pub fn take_slot(&mut self) -> u16 {
        self.free_count -= 1;
        self.free[usize::from(self.free_count)]
    }

    #[inline(always)]
    pub fn bucket<L: Lanes>(&self, budget: Budget<L>) -> L {
        ((budget.priority() >> self.coarseness) + 1).min(budget.0.splat(BUCKETS as u32 - 1)) & self.sorting
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u16, bucket: u32) {
        let bucket = bucket as usize % BUCKETS;
        let height = self.heights[bucket];
        self.heights[bucket] = height + 1;
        self.waiting[bucket][usize::from(height)] = slot;
        self.occupied |= 1 << bucket;
    }

    /// Frees the slots that `popped` holds, and fills it with up to `wanted` of the most promising.
    #[inline(always)]
    pub fn exchange(&mut self, popped: &mut Popped, wanted: usize) {
        self.free[usize::from(self.free_count)..][..RUN].copy_from_slice(&popped.slots[..RUN]);
        self.free_count += popped.count as u16;
        let mut count = 0;
        while count < wanted.min(MAX_PARENTS) && self.occupied != 0 {
            let bucket = self.occupied.trailing_zeros() as usize % BUCKETS;
            let taken = self.heights[bucket].min((wanted.min(MAX_PARENTS) - count) as u16);
            let height = self.heights[bucket] - taken;
            popped.slots[count..][..RUN].copy_from_slice(&self.waiting[bucket][usize::from(height)..][..RUN]);
            self.heights[bucket] = height;
            self.occupied ^= u64::from(height == 0) << bucket;
            count += usize::from(taken);
        }
        popped.count = count;
    }
}
