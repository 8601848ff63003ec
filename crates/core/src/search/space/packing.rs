//! A board in few bytes, for searches that store many.

use std::array;

use bytemuck::{Pod, Zeroable};

/// A number for each cell.
pub trait Packing: Pod + Eq {
    fn pack(numbers: &[u8]) -> Self;

    fn get(&self, cell: usize) -> u8;

    fn swapped(self, one: usize, other: usize) -> Self;
}

/// Up to 16 cells, at four bits each, with the first cell lowest. It is bytes, so that it needs no padding beside it.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Nibbles([u8; 8]);

impl Packing for Nibbles {
    fn pack(numbers: &[u8]) -> Self {
        Nibbles(numbers.iter().rev().fold(0, |word, &number| word << 4 | u64::from(number)).to_le_bytes())
    }

    #[inline(always)]
    fn get(&self, cell: usize) -> u8 {
        (u64::from_le_bytes(self.0) >> (4 * cell) & 15) as u8
    }

    /// Flipping the bits in which two numbers differ turns each into the other.
    #[inline(always)]
    fn swapped(self, one: usize, other: usize) -> Self {
        let difference = u64::from(self.get(one) ^ self.get(other));
        Nibbles((u64::from_le_bytes(self.0) ^ difference << (4 * one) ^ difference << (4 * other)).to_le_bytes())
    }
}

impl<const CELLS: usize> Packing for [u8; CELLS] {
    fn pack(numbers: &[u8]) -> Self {
        array::from_fn(|cell| numbers.get(cell).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn get(&self, cell: usize) -> u8 {
        self[cell]
    }

    #[inline(always)]
    fn swapped(mut self, one: usize, other: usize) -> Self {
        self.swap(one, other);
        self
    }
}
