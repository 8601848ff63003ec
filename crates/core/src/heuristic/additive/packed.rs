//! A pattern in two 32-bit words, which a move updates with no branch and no loop.
//!
//! One word is the *set* of cells that the tiles occupy. The other is their *order*: their labels as they are read row
//! by row, three bits each, with the last tile lowest. An octal number shows it. If a pattern's tiles read 2, 0, 3, 1
//! and it were eight tiles long, the order would end in the digits `2031`.

use crate::{pdb::index::order::FACTORIALS, sys::Lanes};

/// Eight labels of three bits fit in a word beside the value.
pub const PACKED_TILES: usize = 8;
/// The order's top two bits hold the low two bits of the pattern's value.
pub const VALUE_SHIFT: u32 = 30;
/// The bits of four labels.
const HALF_ORDER_BITS: u32 = 12;

/// What four labels add to an order's rank: as its last four in the low 16 bits, and as its first four in the high 16.
///
/// A label adds the number of smaller labels after it, times the factorial of the places after it. Each half can count
/// those without seeing the other. In the first half, they are the smaller labels that have not come yet. In the last
/// half, they must also be among its own four. So `0123 4576` has rank 0 + 1, and `1023 4567` has rank 7! + 0.
static RANK_PARTS: [u32; 1 << HALF_ORDER_BITS] = {
    let (mut parts, mut half) = ([0; _], 0);
    while half < parts.len() {
        let mut as_first = 0;
        let mut as_last = 0;
        let mut at = 0;
        let mut before = 0_u32;
        let all: u32 = 1 << (half >> 9) | 1 << (half >> 6 & 7) | 1 << (half >> 3 & 7) | 1 << (half & 7);
        while at < 4 {
            let label = 1 << (half >> (9 - 3 * at) & 7);
            let smaller_later = (label - 1) & !before;
            as_first += smaller_later.count_ones() * FACTORIALS[7 - at];
            as_last += (smaller_later & all).count_ones() * FACTORIALS[3 - at];
            (before, at) = (before | label, at + 1);
        }
        parts[half] = as_first << 16 | as_last;
        half += 1;
    }
    parts
};

/// Where a pattern's tiles are, and the low two bits of its value.
#[derive(Clone, Copy)]
pub struct PackedPattern<L> {
    pub set: L,
    /// Eight 3-bit labels with the last tile lowest, and the value on top. A shorter pattern is padded in
    /// front with labels that never move, which leaves its rank as it is.
    pub order: L,
}

impl PackedPattern<u32> {
    /// Packs a pattern, given the cell of each label. The tiles in later cells tell how far up a label's digit goes.
    #[inline(always)]
    pub fn new(cells: &[u8], value: u8) -> Self {
        let set = cells.iter().fold(0_u32, |set, &cell| set | 1 << cell);
        let padding = (PACKED_TILES - cells.len()) as u32;
        let unused = (0..padding).map(|label| label << (3 * (PACKED_TILES as u32 - 1 - label)));
        let used = (padding..).zip(cells).map(|(label, &cell)| label << (3 * ((set >> cell).count_ones() - 1)));
        PackedPattern { set, order: unused.chain(used).sum::<u32>() | u32::from(value) << VALUE_SHIFT }
    }
}

impl<L: Lanes> PackedPattern<L> {
    /// The pattern after the tile in cell `from` moves to cell `to`: its label leaves the order, and is put back in.
    ///
    /// A label's place is the number of tiles in later cells. Say that the order ends in `2031`, and tile 2 moves down
    /// past tiles 0 and 3. It `was` at digit 3 and is `now` at digit 1. The digits above 3 close the gap, which leaves
    /// `031`. Then those from digit 1 up, `03`, are raised by a digit, and the 2 goes in between: `0321`. The value on
    /// top goes down a digit and up again. A move along a row has `was` equal to `now`, and changes nothing.
    #[inline(always)]
    pub fn moved(self, from: L, to: L) -> Self {
        let one = from.splat(1);
        let all = from.splat(u32::MAX);
        let order = self.order;
        let others = self.set ^ one << from;
        let was = (others >> from).count_ones() * 3;
        let now = (others >> to).count_ones() * 3;
        let closed_up = order ^ (order ^ order >> 3) & all << was;
        let above = closed_up & all << now;
        PackedPattern { set: others | one << to, order: closed_up ^ above | (order >> was & 7) << now | above << 3 }
    }

    /// The order's place among all orders. One lane looks it up, and a vector is quicker to count than to gather.
    #[inline(always)]
    pub fn rank(self) -> L {
        if L::WIDTH == 1 { self.looked_up_rank() } else { self.counted_rank() }
    }

    /// Each label gives a digit of the rank: the number of smaller labels that have not come yet. `smaller` holds that
    /// number for every label, in four bits each, and a label that comes takes one from those of all larger labels.
    #[inline(always)]
    fn counted_rank(self) -> L {
        let mut smaller = self.order.splat(0x7654_3210);
        let mut rank = self.order.splat(0);
        for later in (1..PACKED_TILES as u32).rev() {
            let place = self.order >> (3 * later - 2) & 0b11100;
            rank = rank * (later + 1) + (smaller >> place & 15);
            smaller = smaller - (smaller.splat(0x1111_1110) << place);
        }
        rank
    }

    #[inline(always)]
    fn looked_up_rank(self) -> L {
        let half = (1 << HALF_ORDER_BITS) - 1;
        let first = self.order >> HALF_ORDER_BITS & half;
        let last = self.order & half;
        (first.gather(&RANK_PARTS) >> 16) + (last.gather(&RANK_PARTS) & 0xffff)
    }
}
