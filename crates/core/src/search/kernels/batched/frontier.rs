//! The waiting nodes of the batched search: a slot for each, and the order in which they come out.

use std::mem;

use super::{node::Budget, pipeline::MAX_PARENTS};
use crate::sys::Lanes;

/// Slots are numbered by `u16`.
pub const CAPACITY: usize = 1 << 16;
const BUCKETS: usize = 64;
/// Past this many waiting nodes, new ones go first, so the search turns depth-first and stays in the cache.
const CROWDED: usize = 1 << 12;
/// A tree of more nodes than this is not kept whole, and its slots are used again.
const LARGEST_KEPT: u16 = 1 << 14;
/// The parents in a batch while a solution seems near. Fewer would leave the vectors half empty.
const FEWEST_PARENTS: u32 = 4;
/// Up to this bucket, a node is so promising that it gets the smallest batch.
const NEAR_BUCKET: u32 = 10;
/// Slots are copied in runs of this fixed length, of which only the front counts.
const RUN: usize = MAX_PARENTS.next_multiple_of(16);

/// A stack can hold every slot, and a run beyond. That also keeps the stacks out of each other's cache sets.
type Stack = [u16; CAPACITY + 2 * RUN];

/// Lists that outlive a search, so that they are allocated once. Most of their pages are never touched.
pub struct Stacks {
    waiting: Box<[Stack; BUCKETS]>,
    free: Box<Stack>,
}

impl Default for Stacks {
    fn default() -> Self {
        Stacks { waiting: bytemuck::zeroed_box(), free: bytemuck::zeroed_box() }
    }
}

/// The slots of one batch's parents.
pub struct Popped {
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

/// The order of a search, and what it holds on to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    DepthFirst,
    BestFirst,
    /// Best first, with no slot used twice while the tree is small, so that it can be [kept](super::fringe).
    Keeping,
}

/// A stack for each degree of promise.
pub struct Frontier<'a> {
    waiting: &'a mut [Stack; BUCKETS],
    free: &'a mut Stack,
    free_count: u16,
    /// How many slots have ever been used.
    fresh: u16,
    capacity: u16,
    heights: [u16; BUCKETS],
    occupied: u64,
    /// The best bucket when the last batch was taken.
    last_lead: u32,
    policy: Policy,
    /// The slots that a tree has left behind on outgrowing [`Policy::Keeping`].
    abandoned: u16,
    /// The low bits of a node's priority that are dropped, so that a deep search fits the buckets.
    coarseness: u32,
    /// All ones to sort by promise, or zero to use the first bucket.
    sorting: u32,
}

impl<'a> Frontier<'a> {
    /// An empty frontier of `capacity` slots, for a search whose root has `left` moves to spend.
    pub fn new(Stacks { waiting, free }: &'a mut Stacks, policy: Policy, left: u32, capacity: u16) -> Self {
        let coarseness = (left / 72).min(4);
        Frontier {
            waiting,
            free,
            free_count: 0,
            fresh: 0,
            capacity,
            heights: [0; _],
            occupied: 0,
            last_lead: u32::MAX,
            policy,
            abandoned: 0,
            coarseness,
            sorting: u32::MAX,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    /// Leaves the first slots to nodes that are already there.
    pub fn skip_slots(&mut self, slots: u16) {
        self.fresh = slots;
    }

    /// The number of nodes made so far, if every one is still in its slot.
    #[inline(always)]
    pub fn whole_tree(&self) -> Option<usize> {
        (self.policy == Policy::Keeping).then_some(self.fresh.into())
    }

    /// Readies this many slots for [`Self::take_slot`], unless there are no more.
    #[inline(always)]
    pub fn reserve(&mut self, slots: usize) -> bool {
        if self.policy == Policy::Keeping && self.fresh > LARGEST_KEPT.min(self.capacity / 2) {
            (self.policy, self.abandoned) = (Policy::BestFirst, self.fresh - self.heights.iter().sum::<u16>());
        }
        let in_use = usize::from(self.fresh - self.free_count);
        let sorts = match self.policy {
            Policy::DepthFirst => false,
            Policy::BestFirst => in_use < usize::from(self.abandoned) + CROWDED,
            Policy::Keeping => true,
        };
        self.sorting = u32::from(sorts).wrapping_neg();
        in_use + slots <= self.capacity.into()
    }

    #[inline(always)]
    pub fn take_slot(&mut self) -> u16 {
        if self.free_count == 0 {
            self.fresh += 1;
            return self.fresh - 1;
        }
        self.free_count -= 1;
        self.free[usize::from(self.free_count)]
    }

    #[inline(always)]
    pub fn free(&mut self, slots: &[u32]) {
        for &slot in slots {
            self.free[usize::from(self.free_count)] = slot as u16;
            self.free_count += 1;
        }
    }

    #[inline(always)]
    pub fn bucket<L: Lanes>(&self, budget: Budget<L>) -> L {
        ((budget.priority() >> self.coarseness) + 1).min(budget.0.splat(BUCKETS as u32 - 1)) & self.sorting
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u16, bucket: u32) {
        self.push_if(true, slot, bucket);
    }

    /// Pushes with no branch, for where the choice cannot be predicted.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, slot: u16, bucket: u32) {
        let bucket = bucket as usize % BUCKETS;
        let height = self.heights[bucket];
        self.heights[bucket] = height + u16::from(is_wanted);
        self.waiting[bucket][usize::from(height)] = slot;
        self.occupied |= u64::from(is_wanted) << bucket;
    }

    /// How many parents the next batch should have. A large batch hides more latency, but is wasted if the best node
    /// leads to a solution. So batches shrink as the best node, here or in the batch in flight, looks nearer to one.
    #[inline(always)]
    fn batch_size(&mut self) -> usize {
        let lead = self.occupied.trailing_zeros();
        let best = lead.min(mem::replace(&mut self.last_lead, lead));
        if self.sorting == 0 { MAX_PARENTS } else { (FEWEST_PARENTS + best.saturating_sub(NEAR_BUCKET)) as usize }
    }

    /// Frees the slots that `popped` holds, and fills it with the most promising.
    #[inline(always)]
    pub fn exchange(&mut self, popped: &mut Popped) {
        if self.policy != Policy::Keeping {
            self.free[usize::from(self.free_count)..][..RUN].copy_from_slice(&popped.slots[..RUN]);
            self.free_count += popped.count as u16;
        }
        let wanted = self.batch_size().min(MAX_PARENTS);
        let mut count = 0;
        while count < wanted && !self.is_empty() {
            let bucket = self.occupied.trailing_zeros() as usize % BUCKETS;
            let taken = self.heights[bucket].min((wanted - count) as u16);
            let height = self.heights[bucket] - taken;
            popped.slots[count..][..RUN].copy_from_slice(&self.waiting[bucket][usize::from(height)..][..RUN]);
            self.heights[bucket] = height;
            self.occupied ^= u64::from(height == 0) << bucket;
            count += usize::from(taken);
        }
        popped.count = count;
    }
}
