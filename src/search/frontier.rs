//! The waiting nodes of the batched search: a slot for each, and the order in which they come out.

use super::lookups::Head;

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
    /// All ones to sort by promise, or zero to use the first bucket.
    sorting: usize,
}

impl<'a> Frontier<'a> {
    pub fn new(links: &'a mut Links, ordered: bool) -> Self {
        let (next, free, tops) = (&mut *links.next, &mut *links.free, [NONE; BUCKETS]);
        Frontier { next, free, free_count: 0, fresh: 1, tops, occupied: 0, ordered, sorting: 0 }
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
        let bucket = (bucket(head) & self.sorting) % BUCKETS;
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

/// Lower for nodes with more slack for each move that they have left: those are likelier to lead to a solution.
#[inline(always)]
fn bucket(head: &Head) -> usize {
    static RECIPROCALS: [u16; 256] = {
        let (mut reciprocals, mut left) = ([0; 256], 0);
        while left < 256 {
            reciprocals[left] = (K1 / (left + K2)) as u16;
            left += 1;
        }
        reciprocals
    };
    const K1: usize = 256 * 64;
    const K2: usize = 1;
    const K3: usize = 2;
    let slack = usize::from(head.slack[0]) + usize::from(head.slack[1]);
    let promise = ((2 * slack + K3) * usize::from(RECIPROCALS[usize::from(head.left).min(255)])) >> 8;
    (BUCKETS - 1).saturating_sub(promise).max(1)
}
