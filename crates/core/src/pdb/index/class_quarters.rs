//! A quicker way to the same numbers, for a table of up to three classes on up to 16 cells.
//!
//! A board is then a word with two bits for each place: 0, or its tile's class from 1. What a byte of that word adds to
//! the number depends only on how many tiles of each class lie below it. Those above it tell that as well, so each half
//! of the word can be looked up from its outer byte inwards, in tables that stay in the cache.

use std::{array, iter};

use itertools::Itertools;

const MOST_TILES: usize = 12;
const PLACES_IN_A_BYTE: usize = 4;
/// A *tally* is the count of each class in a byte, as three digits of base 5.
const TALLIES: usize = 128;

pub struct Quarters {
    /// By seen tile: its class, from 1.
    labels: [u32; MOST_TILES],
    /// By byte.
    tallies: [u8; 256],
    /// These two are by half: what its outer byte adds, and by that byte's tally what its inner byte adds.
    outer: [[u32; 256]; 2],
    inner: Box<[[[u32; 256]; TALLIES]; 2]>,
}

fn labels_in(byte: usize) -> [usize; PLACES_IN_A_BYTE] {
    array::from_fn(|place| byte >> (2 * place) & 3)
}

fn count_of(class: usize, byte: usize) -> usize {
    labels_in(byte).into_iter().filter(|&label| label == class).count()
}

impl Quarters {
    /// `digits` has each class's size and its number of sets. `choose(k, n)` is the number of ways to choose k + 1 of n.
    pub fn new(digits: &[(usize, usize)], choose: impl Fn(usize, usize) -> u64) -> Option<Quarters> {
        let mut labels = [0; MOST_TILES];
        let by_tile = (1..).zip(digits).flat_map(|(label, &(size, _))| iter::repeat_n(label, size)).collect_vec();
        labels.get_mut(..by_tile.len()).filter(|_| digits.len() <= 3)?.copy_from_slice(&by_tile);

        // What the `nth` byte adds, given the byte outside it. There is no such board if a count comes out negative.
        let part = |nth: usize, byte: usize, outside: usize| {
            let mut number = 0;
            let mut free_below = PLACES_IN_A_BYTE * nth;
            for (class, &(size, sets)) in (1..).zip(digits) {
                let mut below = if nth < 2 {
                    count_of(class, outside)
                } else {
                    size.checked_sub(count_of(class, outside) + count_of(class, byte))?
                };
                let (mut free, mut rank) = (free_below, 0);
                free_below = free_below.checked_sub(below)?;
                for label in labels_in(byte) {
                    rank += if label == class { choose(below, free) } else { 0 };
                    below += usize::from(label == class);
                    free += usize::from(label == 0 || label >= class);
                }
                number = number * sets as u64 + rank;
            }
            Some(number as u32)
        };
        let parts = |nth: usize, outside: usize| array::from_fn(|byte| part(nth, byte, outside).unwrap_or(0));
        let tallies: [u8; 256] =
            array::from_fn(|byte| (count_of(1, byte) + 5 * count_of(2, byte) + 25 * count_of(3, byte)) as u8);
        let mut inner: Box<[[[u32; 256]; TALLIES]; 2]> = bytemuck::zeroed_box();
        for (outside, &tally) in tallies.iter().enumerate().filter(|&(at, tally)| !tallies[..at].contains(tally)) {
            (inner[0][usize::from(tally)], inner[1][usize::from(tally)]) = (parts(1, outside), parts(2, outside));
        }
        Some(Quarters { labels, tallies, outer: [parts(0, 0), parts(3, 0)], inner })
    }

    #[inline(always)]
    pub fn word(&self, place_of: impl Fn(usize) -> u8) -> u32 {
        let mut word = 0;
        for (tile, label) in self.labels.iter().enumerate() {
            word |= label.wrapping_shl(2 * u32::from(place_of(tile)));
        }
        word
    }

    #[inline(always)]
    pub fn number(&self, word: u32) -> usize {
        let bytes = word.to_le_bytes().map(usize::from);
        let half = |half: usize, outer: usize, inner: usize| {
            self.outer[half][outer] + self.inner[half][usize::from(self.tallies[outer]) % TALLIES][inner]
        };
        (half(0, bytes[0], bytes[1]) + half(1, bytes[3], bytes[2])) as usize
    }
}
