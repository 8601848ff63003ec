//! The boards that a best-first search has seen, up to a memory limit.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Beside the board and the way to it: its place in a queue, and the hash table while that grows.
const BYTES_FOR_A_NODE: usize = 24;

/// Boards in the order in which they were first seen, each with the best way to it that is known.
pub(super) struct Seen<W> {
    cells: usize,
    boards: Vec<u8>,
    pub ways: Vec<W>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    capacity: usize,
}

impl<W> Seen<W> {
    pub fn new(start: &[u8], way: W, memory: u64) -> Self {
        let capacity = (memory / (start.len() + size_of::<W>() + BYTES_FOR_A_NODE) as u64).clamp(1, 1 << 31) as usize;
        let (boards, ways, numbers, hasher) = Default::default();
        let mut seen = Seen { cells: start.len(), boards, ways, numbers, hasher, capacity };
        seen.add(start, way);
        seen
    }

    pub fn board(&self, number: u32) -> &[u8] {
        &self.boards[number as usize * self.cells..][..self.cells]
    }

    pub fn find(&self, board: &[u8]) -> Option<u32> {
        self.numbers.find(self.hasher.hash_one(board), |&number| self.board(number) == board).copied()
    }

    /// Numbers a new board, unless memory is used up.
    pub fn add(&mut self, board: &[u8], way: W) -> Option<u32> {
        let number = Some(self.ways.len()).filter(|&count| count < self.capacity)? as u32;
        self.boards.try_reserve(self.cells).and(self.ways.try_reserve(1)).ok()?;
        self.boards.extend(board);
        self.ways.push(way);
        let hash = |&number: &u32| self.hasher.hash_one(&self.boards[number as usize * self.cells..][..self.cells]);
        self.numbers.try_reserve(1, hash).ok()?;
        self.numbers.insert_unique(hash(&number), number, hash);
        Some(number)
    }
}
