//! Many partitions at once. Which tiles get in each other's way depends on the board, and so does the best partition.

use std::{cmp::Reverse, sync::Arc};

use super::{FlatIndex, Pattern, huge_pages::HugePages, sum::walked_values};
use crate::{
    Error, Position, Result,
    pdb::{Entry, MAX_CELLS, Partition, PatternTable, Store, Tier, joints_in, patterns_in},
};

/// More than 5x5 has, and a power of two so that a pattern's number needs no check.
const MOST_PATTERNS: usize = 2048;
/// Scores are in these parts of a move.
const PARTS_IN_A_MOVE: i32 = 64;
pub(crate) fn knob(name: &str, usual: f64) -> f64 { std::env::var(name).map_or(usual, |it| it.parse().unwrap()) }

/// The value of each pattern, for one board.
pub(crate) type Values = [u8; MOST_PATTERNS];

/// The partitions for one home of the blank. Each gives a lower bound of its own.
pub(crate) struct Catalogue {
    pub patterns: Vec<Pattern>,
    /// By a tile's home: the patterns that hold it.
    holders: [Vec<u16>; MAX_CELLS],
    /// These three are by partition: its patterns, its pairs of neighbours in one pattern, and what its score starts at.
    covers: Vec<[u16; 4]>,
    joints: Vec<u64>,
    merits: Vec<i32>,
    pub flat_index: FlatIndex,
    pub huge_pages: HugePages,
    overlap: i32,
    pub knobs: [f64; 3],
}

impl Catalogue {
    pub fn load(tier: Tier, usual: &Partition, home: usize, store: &Store) -> Result<Catalogue> {
        let tables = store.load_patterns(&tier.tables(usual, [home].into_iter()))?;
        let mut covers: Vec<_> = tier.covers(usual, [home].into_iter()).flat_map(|(_, covers)| covers).collect();
        let pattern = |cells: &u32| {
            let placement = usual.place(*cells, home);
            let table = tables.iter().find(|table| table.id() == placement.table).expect("it was loaded above");
            Pattern::new(0, Arc::clone(table), placement)
        };
        covers.sort_by_cached_key(|cover| Reverse((cover.iter().map(|it| mean(&pattern(it).table)).sum::<f64>() * 1000.0) as i64));
        covers.truncate(knob("COVERS", 1e9) as usize);
        let cells = patterns_in(&covers);
        assert!(cells.len() <= MOST_PATTERNS);
        let patterns: Vec<Pattern> = cells.iter().map(pattern).collect();
        let mut tables: Vec<_> = patterns.iter().map(|it| it.table.clone()).collect();
        tables.sort_by_key(|it| it.id()); tables.dedup_by_key(|it| it.id());
        if knob("SAY", 0.0) > 0.0 { eprintln!("{} covers {} patterns {} tables", covers.len(), patterns.len(), tables.len()); }
        let numbered: Vec<[u16; 4]> = covers.iter().map(|cover| cover.map(|it| cells.partition_point(|&other| other < it) as u16)).collect();
        let weight = knob("MERIT", 1.0);
        let merit = |cover: &[u16; 4]| {
            let mean: f64 = cover.iter().map(|&number| mean(&patterns[usize::from(number)].table)).sum();
            (mean * weight * f64::from(PARTS_IN_A_MOVE)) as i32
        };
        Ok(Catalogue {
            holders: std::array::from_fn(|home| (0..).zip(&cells).filter(|&(_, cells)| cells >> home & 1 == 1).map(|it| it.0).collect()),
            joints: covers.iter().map(|cover| joints_in(usual.shape, cover)).collect(),
            merits: numbered.iter().map(merit).collect(),
            covers: numbered,
            patterns,
            flat_index: FlatIndex::new(&tables).ok_or_else(|| Error::invalid("there is no memory for its index"))?,
            huge_pages: HugePages::new(&tables),
            overlap: knob("OVERLAP", 12.0) as i32,
            knobs: [knob("SLACK", 2.0), knob("PER", 0.0), 0.0],
        })
    }

    pub fn partitions(&self) -> usize {
        self.covers.len()
    }

    pub fn values(&self, position: &Position, store_level: crate::sys::Level) -> Result<Box<Values>> {
        let (mut values, pairs) = (Box::new([0; MOST_PATTERNS]), self.patterns.iter().map(|pattern| (pattern, position)));
        let walked = walked_values(pairs, Some(&self.flat_index), store_level)?;
        values[..walked.len()].copy_from_slice(&walked);
        Ok(values)
    }

    /// Brings the values up to date after the tile of this home has moved. `entries` is only room to work in.
    #[inline(always)]
    pub fn slide<'a>(&'a self, values: &mut Values, after: &Position, home: usize, entries: &mut Vec<Entry<'a>>) {
        // Every read is under way before the first is used.
        entries.clear();
        for &number in &self.holders[home] {
            entries.push(self.patterns[usize::from(number)].request(after));
        }
        for (&number, entry) in self.holders[home].iter().zip(entries) {
            let value = &mut values[usize::from(number) % MOST_PATTERNS];
            *value = entry.value(*value);
        }
    }

    /// Fills in each partition's sum, and gives the largest.
    #[inline(always)]
    pub fn sums(&self, values: &Values, sums: &mut Vec<u8>) -> u32 {
        let sum = |cover: &[u16; 4]| cover.iter().fold(0_u8, |sum, &number| sum.wrapping_add(values[usize::from(number) % MOST_PATTERNS]));
        sums.clear();
        sums.extend(self.covers.iter().map(sum));
        sums.iter().copied().max().unwrap_or(0).into()
    }

    /// The patterns of the two views under which the tree below a board is likely to be smallest.
    ///
    /// A partition scores its sum here, and its mean over all boards, towards which the sum drifts further down. The
    /// second view loses for each pair of neighbours that it shares with the first, since alike views prune alike.
    #[inline(always)]
    pub fn best_views(&self, sums: &[u8]) -> [u16; 8] {
        let best = |rival: u64| {
            let each = (0..).zip(sums).zip(&self.merits).zip(&self.joints).map(|(((number, &sum), merit), joints): (((i32, _), _), _)| {
                let score = i32::from(sum) * PARTS_IN_A_MOVE + merit - self.overlap * (joints & rival).count_ones() as i32;
                score << 12 | number
            });
            each.max().unwrap_or(0) as usize % (1 << 12)
        };
        let first = best(0);
        bytemuck::cast([self.covers[first], self.covers[best(self.joints[first])]])
    }
}

fn mean(table: &PatternTable) -> f64 {
    let histogram = &table.file.histogram;
    (0..).zip(histogram).map(|(value, &count)| value * count).sum::<u64>() as f64 / histogram.iter().sum::<u64>() as f64
}
