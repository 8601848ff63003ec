//! The closed list: the boards that a search has seen, each with the end of the cheapest way to it that is known.
//!
//! It is a hash table with linear probing, so a look-up is about one read of memory, which can be asked for early.

use std::{
    hash::{BuildHasher, Hasher},
    mem,
};

use bytemuck::{Pod, Zeroable};
use hashbrown::DefaultHashBuilder;
use itertools::Either;

use super::NodeOf;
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

struct Shard<E> {
    slots: Either<Vec<E>, Zeroed<E>>,
    /// How many more entries it takes before it grows.
    room: usize,
}

impl<E: Pod> Shard<E> {
    fn new(len: usize) -> Option<Shard<E>> {
        let slots = if len <= FEW_BOARDS {
            Either::Left(vec![E::zeroed(); len])
        } else {
            Either::Right(Zeroed::new(len).ok()?)
        };
        Some(Shard { slots, room: (FULLEST * len as f64) as usize })
    }
}

pub struct Closed<S: Space> {
    shards: Vec<Shard<Entry<S::Key, S::StoredG>>>,
    hasher: DefaultHashBuilder,
    len: usize,
    slots: usize,
}

/// The list could not grow.
pub struct OutOfMemory;

impl<S: Space> Closed<S> {
    pub fn new(space: &S, root: &NodeOf<S>) -> Self {
        let mut closed =
            Closed { shards: Vec::from_iter(Shard::new(256)), hasher: Default::default(), len: 0, slots: 256 };
        let _ = closed.add_if_new(space, root);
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
        for &word in bytemuck::bytes_of(key).as_chunks().0 {
            hasher.write_u64(u64::from_le_bytes(word));
        }
        let hash = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let shard = (hash >> 16) as usize & (self.shards.len() - 1);
        (shard, ((u128::from(hash) * self.shards[shard].slots.len() as u128) >> 64) as usize)
    }

    /// The key's slot, or the empty one in which it belongs.
    #[inline(always)]
    fn find(&self, key: &S::Key) -> (usize, usize) {
        let (shard, mut at) = self.home(key);
        let slots = &*self.shards[shard].slots;
        while slots[at].turn != 0 && { slots[at].key } != *key {
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        (shard, at)
    }

    /// Asks memory for a board's slot, which will be needed soon.
    #[inline(always)]
    pub fn prefetch(&self, space: &S, node: Option<&S::Node>) {
        if let Some(node) = node {
            let (shard, at) = self.home(&space.key(node));
            prefetch(&raw const self.shards[shard].slots[at]);
        }
    }

    #[inline(always)]
    fn entry(&self, key: &S::Key) -> Option<Entry<S::Key, S::StoredG>> {
        let (shard, at) = self.find(key);
        Some(self.shards[shard].slots[at]).filter(|entry| entry.turn != 0)
    }

    /// A board, with the end of the cheapest way known to it.
    #[inline(always)]
    pub fn reached(&self, space: &S, node: S::Node) -> Option<NodeOf<S>> {
        self.entry(&space.key(&node)).map(|entry| Reached { node, g: { entry.g }.into(), turn: entry.turn() })
    }

    /// The cost of the cheapest way known to a board.
    #[inline(always)]
    pub fn g(&self, space: &S, node: &S::Node) -> Option<Units> {
        self.entry(&space.key(node)).map(|entry| { entry.g }.into())
    }

    /// Whether a cheaper way to a node's board is known.
    #[inline(always)]
    pub fn beats(&self, space: &S, node: &NodeOf<S>) -> bool {
        self.g(space, &node.node).is_some_and(|g| g < node.g)
    }

    /// Records the way to a board, and returns true, unless the board is known.
    #[inline(always)]
    pub fn add_if_new(&mut self, space: &S, node: &NodeOf<S>) -> Result<bool, OutOfMemory> {
        self.record(space.key(&node.node), node, false)
    }

    /// Records the way to a board, and returns true, unless one as cheap is known.
    #[inline(always)]
    pub fn add_if_cheaper(&mut self, space: &S, node: &NodeOf<S>) -> Result<bool, OutOfMemory> {
        self.record(space.key(&node.node), node, true)
    }

    /// Whether A* should open a child. Where the space [closes late](Space::CLOSES_LATE), it opens every one.
    #[inline(always)]
    pub fn admit(&mut self, space: &S, child: &NodeOf<S>) -> Result<bool, OutOfMemory> {
        if S::CLOSES_LATE { Ok(true) } else { self.add_if_cheaper(space, child) }
    }

    /// Whether A* should expand a node that it has taken from the open list, or drop it as a duplicate.
    #[inline(always)]
    pub fn close(&mut self, space: &S, node: &NodeOf<S>) -> Result<bool, OutOfMemory> {
        if S::CLOSES_LATE && node.g > 0 { self.add_if_cheaper(space, node) } else { Ok(!self.beats(space, node)) }
    }

    /// Whether a node in A*'s open list is not yet known to be a duplicate.
    pub fn may_open(&self, space: &S, node: &S::Node) -> bool {
        !S::CLOSES_LATE || self.g(space, node).is_none()
    }

    #[inline(always)]
    fn record(&mut self, key: S::Key, node: &NodeOf<S>, takes_cheaper: bool) -> Result<bool, OutOfMemory> {
        let (shard, at) = self.find(&key);
        let entry = &mut self.shards[shard].slots[at];
        let is_new = entry.turn == 0;
        if !(is_new || takes_cheaper && node.g < { entry.g }.into()) {
            return Ok(false);
        }
        let turn = node.turn.run << 3 | (node.turn.step as u8) << 1 | 1;
        *entry = Entry { key, g: node.g.try_into().unwrap_or(StoredG::MAX), turn };
        self.len += usize::from(is_new);
        self.shards[shard].room -= usize::from(is_new);
        if self.shards[shard].room == 0 {
            self.grow(shard).ok_or(OutOfMemory)?;
        }
        Ok(true)
    }

    #[cold]
    fn grow(&mut self, shard: usize) -> Option<()> {
        let len = self.shards[shard].slots.len();
        let old = match self.shards.len() {
            1 if len < FEW_BOARDS => mem::replace(&mut self.shards[0], Shard::new(4 * len)?),
            1 => {
                // Parts of different sizes do not all grow at once, so the table's memory rises evenly.
                let part = |at: usize| Shard::new((len as f64 / 4.0 * GROWTH.powf(at as f64 / SHARDS as f64)) as usize);
                mem::replace(&mut self.shards, (0..SHARDS).map(part).collect::<Option<_>>()?).remove(0)
            }
            _ => mem::replace(&mut self.shards[shard], Shard::new((GROWTH * len as f64) as usize)?),
        };
        for entry in old.slots.iter().filter(|entry| entry.turn != 0) {
            let (shard, at) = self.find(&{ entry.key });
            self.shards[shard].slots[at] = *entry;
            self.shards[shard].room -= 1;
        }
        self.slots = self.shards.iter().map(|shard| shard.slots.len()).sum();
        Some(())
    }

    /// The moves from the root to a board that has been seen.
    pub fn path_to(&self, space: &S, node: &S::Node) -> Vec<Move> {
        let key = space.key(node);
        self.path_through(space, key, self.entry(&key).map_or(Turn::NONE, |entry| entry.turn()))
    }

    /// The moves from the root to a board that `turn` leads to, from one that has been seen.
    pub fn path_through(&self, space: &S, mut key: S::Key, mut turn: Turn) -> Vec<Move> {
        let mut moves = Vec::new();
        while turn.run > 0 {
            moves.extend(turn.moves());
            key = space.key_before(key, turn);
            turn = self.entry(&key).map_or(Turn::NONE, |entry| entry.turn());
        }
        moves.reverse();
        moves
    }
}
