//! A cohort's entries as a bit set, and what a vertical move does to those bits.
//!
//! The first tile's label picks one of the eight words of a [`Block`], and the rest of the order picks
//! the block and the bit. A move that leaves the first tile in its place therefore treats all eight
//! words alike, and runs on whole vectors.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::pdb::index::order::{FACTORIALS, moved_ranks};

pub const BLOCK_WORDS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [u64; BLOCK_WORDS]);

/// Where each rank's bit lies.
#[derive(Clone, Copy)]
pub struct BitLayout {
    pub tiles: usize,
    /// The orders that share a first label.
    pub tail_orders: usize,
    tail_words: usize,
}

impl BitLayout {
    pub fn new(tiles: usize) -> BitLayout {
        let tail_orders = FACTORIALS[tiles - 1] as usize;
        BitLayout { tiles, tail_orders, tail_words: tail_orders.div_ceil(64) }
    }

    /// In one cohort.
    pub fn blocks(self) -> usize {
        self.tiles.div_ceil(BLOCK_WORDS) * self.tail_words
    }

    /// The word, counted across blocks, and the bit.
    fn position(self, rank: usize) -> (usize, u32) {
        let first = rank / self.tail_orders;
        let tail = rank % self.tail_orders;
        let block = first / BLOCK_WORDS * self.tail_words + tail / 64;
        (block * BLOCK_WORDS + first % BLOCK_WORDS, tail as u32 % 64)
    }

    /// The ranks that a word holds, from bit 0 up. Padding holds none.
    pub fn ranks(self, word: usize) -> std::ops::Range<usize> {
        let block = word / BLOCK_WORDS;
        let first = block / self.tail_words * BLOCK_WORDS + word % BLOCK_WORDS;
        let start = first * self.tail_orders + block % self.tail_words * 64;
        if first < self.tiles { start..(start + 64).min((first + 1) * self.tail_orders) } else { 0..0 }
    }
}

/// `target |= source.rotate_left(by) & mask`
#[derive(Clone, Copy)]
struct Step {
    source: u16,
    target: u16,
    by: u32,
    mask: u64,
}

/// The permutation of a cohort's bits that one vertical move makes.
pub struct Rotation {
    steps: Vec<Step>,
    /// Whether steps name blocks, not words.
    on_blocks: bool,
}

impl Rotation {
    /// Carries to each order the bit of the order that it becomes when the tile in place `from` moves to
    /// place `to`.
    pub fn new(layout: BitLayout, from: usize, to: usize) -> Rotation {
        let on_blocks = from.min(to) > 0;
        let mut steps: Vec<(usize, Step)> = Vec::new();
        let mut word_start = 0;
        for (rank, moved) in moved_ranks(layout.tiles, from, to).enumerate() {
            let (target, bit) = layout.position(rank);
            let (source, source_bit) = layout.position(moved as usize);
            if on_blocks && target % BLOCK_WORDS != 0 {
                continue;
            }
            let unit = if on_blocks { BLOCK_WORDS } else { 1 };
            let source = (source / unit) as u16;
            let target = (target / unit) as u16;
            let by = (bit + 64 - source_bit) % 64;
            if bit == 0 {
                word_start = steps.len();
            }
            match steps[word_start..].iter_mut().find(|(_, step)| (step.source, step.by) == (source, by)) {
                Some((_, step)) => step.mask |= 1 << bit,
                None => steps.push((steps.len() - word_start, Step { source, target, by, mask: 1 << bit })),
            }
        }
        // Steps on one target would wait for each other's stores, so they are spread apart.
        steps.sort_by_cached_key(|&(nth_on_target, _)| nth_on_target);
        Rotation { steps: steps.into_iter().map(|(_, step)| step).collect(), on_blocks }
    }

    #[inline(always)]
    pub fn merge(&self, source: &[Block], target: &mut [Block]) {
        if self.on_blocks {
            for step in &self.steps {
                let (from, into) = (source[usize::from(step.source)], &mut target[usize::from(step.target)]);
                for word in 0..BLOCK_WORDS {
                    into.0[word] |= from.0[word].rotate_left(step.by) & step.mask;
                }
            }
        } else {
            let source: &[u64] = cast_slice(source);
            let target: &mut [u64] = cast_slice_mut(target);
            for step in &self.steps {
                target[usize::from(step.target)] |= source[usize::from(step.source)].rotate_left(step.by) & step.mask;
            }
        }
    }
}
