//! The closed list: the boards that a search has seen, each with the end of the cheapest way to it that is known.
//!
//! It is a hash table with linear probing, so a look-up is about one read of memory, which can be asked for early.

use std::hash::{BuildHasher, Hasher};

use bytemuck::{Pod, Zeroable};
use hashbrown::DefaultHashBuilder;

use crate::{
    Move,
    puzzle::Units,
    search::space::{Reached, Space, StoredG, Turn},
    sys::{Zeroed, prefetch},
};

/// A large table is cut into this many parts, which grow one at a time, so that it is never held twice.
const SHARDS: usize = 16;
/// Up to this many boards there is one part, on the heap, since most searches are small.
const FEW_BOARDS: usize = 1 << 14;
const FULLEST: f64 = 0.8;
const GROWTH: f64 = 1.45;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Entry<K, C> {
    key: K,
    g: C,
    /// The last turn's length and direction, above a bit that is set in every entry that is in use.
    turn: u8,
}

impl<K, C> Entry<K, C> {
    fn turn(&self) -> Turn {
        Turn { step: Move::ALL[usize::from(self.turn >> 1 & 3)], run: self.turn >> 3 }
    }
}

enum Slots<E> {
    Few(Vec<E>),
    Many(Zeroed<E>),
}

struct Shard<E> {
    slots: Slots<E>,
    /// How many more entries it takes before it grows.
    room: usize,
}

impl<E: Pod> Shard<E> {
    #[inline(always)]
    fn slots(&self) -> &[E] {
        match &self.slots {
            Slots::Few(slots) => slots,
            Slots::Many(slots) => slots,
        }
    }

    #[inline(always)]
    fn slots_mut(&mut self) -> &mut [E] {
        match &mut self.slots {
            Slots::Few(slots) => slots,
            Slots::Many(slots) => slots,
        }
    }

    fn new(len: usize) -> Option<Shard<E>> {
        let slots =
            if len <= FEW_BOARDS { Slots::Few(vec![E::zeroed(); len]) } else { Slots::Many(Zeroed::new(len).ok()?) };
        Some(Shard { slots, room: (FULLEST * len as f64) as usize })
    }
}

pub(crate) struct Closed<S: Space> {
    shards: Vec<Shard<Entry<S::Key, S::StoredG>>>,
    hasher: DefaultHashBuilder,
    len: usize,
    slots: usize,
}

/// What came of recording a way to a board.
#[derive(PartialEq)]
pub(crate) enum Recorded {
    /// The board is new, or this way to it is cheaper.
    Kept,
    Dropped,
    OutOfMemory,
}

impl<S: Space> Closed<S> {
    pub fn new(space: &S, root: &Reached<S::Node>) -> Self {
        let mut closed =
            Closed { shards: Vec::from_iter(Shard::new(256)), hasher: Default::default(), len: 0, slots: 256 };
        closed.record(space.key(&root.node), root, false);
        closed
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        (self.slots * size_of::<Entry<S::Key, S::StoredG>>()) as u64
    }

    /// A key's shard, and the slot at which to start looking. Slots are in the order of their hashes, so growing a
    /// shard reads and writes memory in order.
    #[inline(always)]
    fn home(&self, key: &S::Key) -> (usize, usize) {
        let mut hasher = self.hasher.build_hasher();
        bytemuck::bytes_of(key).as_chunks().0.iter().for_each(|&word| hasher.write_u64(u64::from_le_bytes(word)));
        let hash = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let shard = (hash >> 16) as usize & (self.shards.len() - 1);
        (shard, ((u128::from(hash) * self.shards[shard].slots().len() as u128) >> 64) as usize)
    }

    /// The key's slot, or the empty one in which it belongs.
    #[inline(always)]
    fn find(&self, key: &S::Key) -> (usize, usize) {
        let (shard, mut at) = self.home(key);
        let slots = self.shards[shard].slots();
        while slots[at].turn != 0 && { slots[at].key } != *key {
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        (shard, at)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &S::Key) {
        let (shard, at) = self.home(key);
        prefetch(&raw const self.shards[shard].slots()[at]);
    }

    /// The cost and the last turn of the cheapest way known to a board.
    #[inline(always)]
    pub fn way(&self, key: &S::Key) -> Option<(Units, Turn)> {
        let (shard, at) = self.find(key);
        let entry = self.shards[shard].slots()[at];
        (entry.turn != 0).then(|| ({ entry.g }.into(), entry.turn()))
    }

    /// Records the way to a new board. If it `improves`, it also replaces a dearer way to a known one.
    #[inline(always)]
    pub fn record<N>(&mut self, key: S::Key, reached: &Reached<N>, improves: bool) -> Recorded {
        let (shard, at) = self.find(&key);
        let entry = &mut self.shards[shard].slots_mut()[at];
        let is_new = entry.turn == 0;
        if !(is_new || improves && reached.g < { entry.g }.into()) {
            return Recorded::Dropped;
        }
        let turn = reached.turn.run << 3 | (reached.turn.step as u8) << 1 | 1;
        *entry = Entry { key, g: StoredG::saturating(reached.g), turn };
        self.len += usize::from(is_new);
        self.shards[shard].room -= usize::from(is_new);
        if self.shards[shard].room == 0 && self.grow(shard).is_none() { Recorded::OutOfMemory } else { Recorded::Kept }
    }

    #[cold]
    fn grow(&mut self, shard: usize) -> Option<()> {
        let len = self.shards[shard].slots().len();
        let old = match self.shards.len() {
            1 if len < FEW_BOARDS => std::mem::replace(&mut self.shards[0], Shard::new(4 * len)?),
            1 => {
                // Parts of different sizes do not all grow at once, so the table's memory rises evenly.
                let part = |at: usize| Shard::new((len as f64 / 4.0 * GROWTH.powf(at as f64 / SHARDS as f64)) as usize);
                std::mem::replace(&mut self.shards, (0..SHARDS).map(part).collect::<Option<_>>()?).remove(0)
            }
            _ => std::mem::replace(&mut self.shards[shard], Shard::new((GROWTH * len as f64) as usize)?),
        };
        for entry in old.slots().iter().filter(|entry| entry.turn != 0) {
            let (shard, at) = self.find(&{ entry.key });
            self.shards[shard].slots_mut()[at] = *entry;
            self.shards[shard].room -= 1;
        }
        self.slots = self.shards.iter().map(|shard| shard.slots().len()).sum();
        Some(())
    }

    /// The moves from the root to a board that has been seen.
    pub fn path_to(&self, space: &S, mut key: S::Key) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((_, turn @ Turn { run: 1.., .. })) = self.way(&key) {
            moves.extend(turn.moves());
            key = space.key_before(key, turn);
        }
        moves.reverse();
        moves
    }
}
