//! Many partitions at once. Which tiles get in each other's way depends on the board, and so does the best partition.

use std::{array, sync::Arc};

use itertools::Itertools;

use super::{
    Additive, FlatIndex, Pattern, Views,
    huge_pages::HugePages,
    sum::{tables_of, values_of},
};
use crate::{
    Position, Result,
    pdb::{Entry, MAX_CELLS, Partition, Store, Tier, patterns_in},
    sys::Level,
};

/// Two of a catalogue's partitions, by number.
pub type Pair = [usize; 2];

/// Entries on their way from memory. The more that are under way, the less each is waited for.
#[derive(Default)]
pub struct Reads<'a>(Vec<(usize, Entry<'a>)>);

impl Reads<'_> {
    /// Takes each value from its parent's to its own, but for the last `recent`, which may not have arrived.
    #[inline(always)]
    pub fn settle(&mut self, values: &mut [u8], recent: usize) {
        for (place, entry) in self.0.drain(..self.0.len().saturating_sub(recent)) {
            values[place] = entry.value(values[place]);
        }
    }
}

/// Partitions for one home of the blank. Each gives a lower bound of its own.
pub struct Catalogue {
    /// Every pattern has a zero-aware table.
    pub patterns: Vec<Pattern>,
    /// The patterns of each partition, by number.
    pub partitions: Vec<Vec<usize>>,
    /// The views that a search has without a catalogue.
    pub usual: Pair,
    /// By a tile's home: the patterns that hold it.
    holders: [Vec<usize>; MAX_CELLS],
    flat_index: Option<Arc<FlatIndex>>,
    huge_pages: Arc<HugePages>,
    pub level: Level,
}

impl Catalogue {
    pub fn load(tier: Tier, usual: &Partition, home: usize, store: &Store) -> Result<Catalogue> {
        let tables = store.load_patterns(&tier.tables(usual, [home].into_iter()))?;
        let covers = tier.covers(usual, home);
        let pattern = |cells: &u32| Pattern::new(&tables, usual.place(*cells, home));
        let cells = patterns_in(&covers);
        let numbered = covers.iter().map(|cover| cover.map(|it| cells.partition_point(|&other| other < it)).to_vec());
        let flat_index = FlatIndex::new(&tables).map(Arc::new);
        Ok(Catalogue::new(cells.iter().map(pattern).collect(), numbered.collect(), flat_index, store.level))
    }

    /// Just the views that a heuristic has.
    pub fn of_views(additive: &Additive, position: &Position) -> Catalogue {
        let Views { count, patterns, .. } = additive.views(position);
        let in_view = |view| (0..patterns.len()).filter(|&number| patterns[number].view == view).collect();
        Catalogue::new(
            patterns.clone(),
            (0..*count).map(in_view).collect(),
            additive.flat_index.clone(),
            additive.level,
        )
    }

    /// Just these partitions, numbered in this order. The first two become the usual ones.
    pub fn narrowed(&self, partitions: &[usize]) -> Catalogue {
        let numbers =
            partitions.iter().flat_map(|&it| &self.partitions[it]).copied().sorted_unstable().dedup().collect_vec();
        let renumbered =
            |&it: &usize| self.partitions[it].iter().map(|old| numbers.partition_point(|other| other < old)).collect();
        let patterns = numbers.iter().map(|&number| self.patterns[number].clone()).collect();
        Catalogue::new(patterns, partitions.iter().map(renumbered).collect(), self.flat_index.clone(), self.level)
    }

    fn new(
        patterns: Vec<Pattern>,
        partitions: Vec<Vec<usize>>,
        flat_index: Option<Arc<FlatIndex>>,
        level: Level,
    ) -> Catalogue {
        let holds = |number: usize, tile: usize| patterns[number].placement.homes.contains(&(tile as u8));
        let holders = array::from_fn(|tile| (0..patterns.len()).filter(|&number| holds(number, tile)).collect());
        let huge_pages = HugePages::new(&tables_of(patterns.iter())).into();
        Catalogue {
            huge_pages,
            usual: [0, 1.min(partitions.len() - 1)],
            patterns,
            partitions,
            holders,
            flat_index,
            level,
        }
    }

    /// The value of each pattern.
    pub fn values(&self, position: &Position) -> Result<Vec<u8>> {
        values_of(self.patterns.iter().map(|pattern| (pattern, position)), self.flat_index.as_deref(), self.level)
    }

    /// Starts to read the entries that have changed since the tile of this home moved. Each comes with its place in a
    /// list of values, where this board's begin at `start`.
    #[inline(always)]
    pub fn request<'a>(&'a self, after: &Position, home: usize, start: usize, reads: &mut Reads<'a>) {
        for &number in &self.holders[home] {
            reads.0.push((start + number, self.patterns[number].request_quickly(after)));
        }
    }

    /// By a tile's home: the pattern of a partition that holds it.
    pub fn holders_in(&self, partition: usize) -> [usize; MAX_CELLS] {
        let patterns = &self.partitions[partition];
        self.holders.each_ref().map(|holders| holders.iter().copied().find(|it| patterns.contains(it)).unwrap_or(0))
    }

    /// The heuristic that has these partitions for its views. `home` is the blank's.
    pub fn heuristic(&self, partitions: &[usize], home: usize) -> Additive {
        let mut by_home = vec![Views::default(); home + 1];
        for &partition in partitions {
            by_home[home].add(self.partitions[partition].iter().map(|&it| self.patterns[it].clone()));
        }
        Additive { huge_pages: self.huge_pages.clone(), ..Additive::new(by_home, self.flat_index.clone(), self.level) }
    }
}
