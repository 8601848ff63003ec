//! The waiting nodes of the batched search: a slot for each, and the order in which they come out.

use super::node::Head;

/// Slots are numbered by `u16`.
pub(super) const CAPACITY: usize = 1 << 16;
const BUCKETS: usize = 64;
/// Past this many waiting nodes, new ones go first, so the search turns depth-first and stays in the cache.
const CROWDED: usize = 1 << 12;
const NONE: u16 = 0;

/// Lists that outlive a search, so that they are allocated once.
pub(super) struct Links {
    next: Box<[u16; CAPACITY]>,
    free: Box<[u16; CAPACITY]>,
}

impl Default for Links {
    fn default() -> Self {
        let zeros = || vec![0; CAPACITY].try_into().expect("it has that length");
        Links { next: zeros(), free: zeros() }
    }
}

/// A stack for each degree of promise.
pub(super) struct Frontier<'a> {
    next: &'a mut [u16; CAPACITY],
    free: &'a mut [u16; CAPACITY],
    free_count: u16,
    /// Slots from here up have never been used.
    fresh: usize,
    tops: [u16; BUCKETS],
    occupied: u64,
    ordered: bool,
    /// The low bits of a node's doubt that are dropped, so that a deep search fits the buckets.
    coarseness: u32,
    /// All ones to sort by promise, or zero to use the first bucket.
    sorting: usize,
}

impl<'a> Frontier<'a> {
    pub fn new(links: &'a mut Links, ordered: bool, root: &Head) -> Self {
        let (next, free, tops) = (&mut *links.next, &mut *links.free, [NONE; BUCKETS]);
        Frontier {
            next,
            free,
            free_count: 0,
            fresh: 1,
            tops,
            occupied: 0,
            ordered,
            coarseness: (root.left / 72).min(4).into(),
            sorting: 0,
        }
    }

    /// Readies this many slots for [`Self::take_slot`], unless there are no more.
    #[inline(always)]
    pub fn reserve(&mut self, slots: usize) -> bool {
        while usize::from(self.free_count) < slots {
            if self.fresh == CAPACITY {
                return false;
            }
            self.release(self.fresh as u16);
            self.fresh += 1;
        }
        let sorts = self.ordered && self.fresh - usize::from(self.free_count) < CROWDED;
        self.sorting = usize::from(sorts).wrapping_neg();
        true
    }

    #[inline(always)]
    pub fn take_slot(&mut self) -> u16 {
        self.free_count = self.free_count.wrapping_sub(1);
        self.free[usize::from(self.free_count)]
    }

    #[inline(always)]
    pub fn release(&mut self, slot: u16) {
        self.free[usize::from(self.free_count)] = slot;
        self.free_count = self.free_count.wrapping_add(1);
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u16, head: &Head) {
        let bucket = ((head.doubt() >> self.coarseness).clamp(1, BUCKETS as i32 - 1) as usize & self.sorting) % BUCKETS;
        self.next[usize::from(slot)] = std::mem::replace(&mut self.tops[bucket], slot);
        self.occupied |= 1 << bucket;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u16> {
        (self.occupied != 0).then(|| {
            let bucket = self.occupied.trailing_zeros() as usize % BUCKETS;
            let slot = self.tops[bucket];
            self.tops[bucket] = self.next[usize::from(slot)];
            self.occupied ^= u64::from(self.tops[bucket] == NONE) << bucket;
            slot
        })
    }
}
