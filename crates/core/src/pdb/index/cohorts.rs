//! Numbers the sets of cells that a pattern can occupy, and their *cohorts*: a set together with one
//! region of the blank.

use std::{cmp::Reverse, collections::HashMap};

use itertools::Itertools;

use super::{
    MAX_CELLS,
    grid::{Grid, cells_in},
};
use crate::Shape;

pub fn binomial(n: usize, k: usize) -> u64 {
    (0..k).fold(1, |product, at| product * n.saturating_sub(at) as u64 / (at as u64 + 1))
}

pub struct Cohorts {
    pub grid: Grid,
    pub tiles: usize,
    pub count: usize,
    /// A set's rank in numerical order is `low[its low bits] + high[the rest]`.
    pub low_bits: usize,
    pub low: Vec<u32>,
    pub high: Vec<u32>,
    /// By rank: the set's first cohort, and where its map starts in `region_maps`.
    pub records: Vec<[u32; 2]>,
    /// Maps from a cell to its region's number. Most sets share the first, which is all zeros.
    pub region_maps: Vec<u16>,
}

impl Cohorts {
    pub fn new(shape: Shape, tiles: usize) -> Cohorts {
        let grid = Grid::new(shape);
        let cells = shape.cells();
        let low_bits = cells.div_ceil(2);
        let choose: Vec<Vec<u32>> =
            (0..cells).map(|n| (0..=cells).map(|k| binomial(n, k.min(n + 1)) as u32).collect()).collect();
        let rank_part = |set: u32, before: usize| {
            cells_in(set).zip(before + 1..).fold(0_u32, |sum, (cell, nth)| sum.wrapping_add(choose[cell][nth]))
        };
        let high_part = |bits: u32| rank_part(bits << low_bits, tiles.saturating_sub(bits.count_ones() as usize));
        let mut cohorts = Cohorts {
            grid,
            tiles,
            count: 0,
            low_bits,
            low: (0..1 << low_bits).map(|bits| rank_part(bits, 0)).collect(),
            high: (0..1 << (cells - low_bits)).map(high_part).collect(),
            records: vec![[0; 2]; binomial(cells, tiles) as usize],
            region_maps: vec![0; cells],
        };
        cohorts.number_regions();
        cohorts
    }

    /// Sets with the same number of tiles in each row are numbered together. A move along a row keeps
    /// those numbers and the order of the tiles, so it tends to stay in one cache line of the table.
    fn number_regions(&mut self) {
        let (grid, shape) = (self.grid, self.grid.shape);
        let row_weights = (0..shape.cells()).map(|cell| 1 << (4 * shape.locate(cell).0)).collect_vec();
        let row_counts = |set: u32| cells_in(set).map(|cell| row_weights[cell]).sum::<u64>();
        let mut sets = grid.sets(self.tiles).map(|set| (row_counts(set), set)).collect_vec();
        sets.sort_unstable();
        let mut known_maps: HashMap<[u8; MAX_CELLS], u32> = HashMap::new();
        let mut regions = Vec::new();
        for (_, set) in sets {
            regions.clear();
            regions.extend(grid.regions(set));
            regions.sort_by_key(|region| Reverse(region.count_ones()));
            let mut map_start = 0;
            if regions.len() > 1 {
                let mut map = [0; MAX_CELLS];
                for (number, &region) in (0..).zip(&regions).skip(1) {
                    for cell in cells_in(region) {
                        map[cell] = number;
                    }
                }
                map_start = *known_maps.entry(map).or_insert_with(|| {
                    self.region_maps.extend(map[..shape.cells()].iter().map(|&number| u16::from(number)));
                    (self.region_maps.len() - shape.cells()) as u32
                });
            }
            let rank = self.set_rank(set);
            self.records[rank] = [self.count as u32, map_start];
            self.count += regions.len();
        }
    }

    #[inline(always)]
    pub fn set_rank(&self, set: u32) -> usize {
        let set = set as usize;
        (self.low[set & ((1 << self.low_bits) - 1)] + self.high[set >> self.low_bits]) as usize
    }

    #[inline(always)]
    pub fn cohort(&self, set: u32, blank: usize) -> usize {
        let [first, map_start] = self.records[self.set_rank(set)];
        first as usize + usize::from(self.region_maps[map_start as usize + blank])
    }

    /// The set and the region of each cohort, by number.
    pub fn list(&self) -> Vec<(u32, u32)> {
        let mut list = vec![(0, 0); self.count];
        for set in self.grid.sets(self.tiles) {
            for region in self.grid.regions(set) {
                list[self.cohort(set, region.trailing_zeros() as usize)] = (set, region);
            }
        }
        list
    }
}

/// The 64-bit words in one row of a zero-aware table, which has a bit for each cohort.
pub fn row_words(cohorts: usize) -> usize {
    cohorts.div_ceil(64)
}
