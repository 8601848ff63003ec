//! Carries a move on the board over to the cells of a pattern's table, by arithmetic and with no look-up.
//!
//! A table's cells are the board's, turned or flipped. So one step right on the board always adds the same to the
//! table's cell, and so does one step down.

use super::sum::Pattern;
use crate::{
    Shape,
    sys::{Lanes, PICKABLE},
};

/// A cell's row is the cell times the reciprocal of the width. With this many bits of fraction, that is exact.
const FRACTION_BITS: u32 = 10;

/// The arrays are by pattern. Their entries may be negative, and wrap.
pub struct SlideMaps {
    /// The packed move from cell 0 to cell 0.
    origins: [u32; PICKABLE],
    /// What each further cell adds, and what each further row adds beyond its cells.
    per_cell: [u32; PICKABLE],
    per_row: [u32; PICKABLE],
    reciprocal_width: u32,
}

impl SlideMaps {
    pub fn new<'a>(shape: Shape, patterns: impl Iterator<Item = &'a Pattern>) -> Self {
        let width = shape.cols() as u32;
        let reciprocal_width = (1_u32 << FRACTION_BITS).div_ceil(width);
        let mut maps = SlideMaps { origins: [0; _], per_cell: [0; _], per_row: [0; _], reciprocal_width };
        for (at, pattern) in patterns.enumerate() {
            let origin = u32::from(pattern.table_cell(0));
            let step_to = |cell| u32::from(pattern.table_cell(cell)).wrapping_sub(origin);
            maps.origins[at] = origin | origin << 5 | (pattern.table.row_bytes() as u32 / 4) << 10;
            maps.per_cell[at] = step_to(1);
            maps.per_row[at] = step_to(shape.cols()).wrapping_sub(step_to(1).wrapping_mul(width));
        }
        maps
    }

    /// A tile's move, packed. Bits 0-4 hold the table's cell that it leaves, bits 5-9 the one that it enters, and the
    /// rest the 32-bit words in a row of the table. Both cells are worked out in one sum.
    #[inline(always)]
    pub fn in_table<L: Lanes>(&self, pattern: L, from: L, to: L) -> L {
        let from_row = (from * self.reciprocal_width) >> FRACTION_BITS;
        let to_row = (to * self.reciprocal_width) >> FRACTION_BITS;
        pattern.pick(&self.origins)
            + pattern.pick(&self.per_cell) * (from | to << 5)
            + pattern.pick(&self.per_row) * (from_row | to_row << 5)
    }
}
