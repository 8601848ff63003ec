//! The sum of plain arrays, one for each pattern: a user's own, or compressed tables (Felner and others, 2007).
//!
//! No entry is above the true table's, so the sum is a lower bound. The arrays are for one goal, and cannot lead back to
//! the start.

use std::{num::NonZeroUsize, sync::Arc};

use itertools::Itertools;

use super::{
    Heuristic, PatternValues,
    spec::Needs,
    values::{rank, unrank},
};
use crate::{
    Position, Result, bail, ensure,
    pdb::{Partition, PartitionSpec, Store},
    puzzle::{Symmetry, name_tiles},
};

/// A pattern's tiles or their homes, and a value for each entry.
pub type OwnArray = (Vec<u8>, Arc<[u8]>);

/// Which entries share a place, where the least of them is kept.
#[derive(Clone, Copy)]
pub enum Compression {
    /// This many neighbouring entries share a place.
    Div(NonZeroUsize),
    /// This many evenly spaced entries share a place.
    Mod(NonZeroUsize),
}

impl Compression {
    #[inline(always)]
    fn place(self, entry: usize, places: usize) -> usize {
        match self {
            Compression::Div(factor) => entry / factor,
            Compression::Mod(_) => entry % places,
        }
    }

    fn apply(self, values: &[u8]) -> Arc<[u8]> {
        let (Compression::Div(factor) | Compression::Mod(factor)) = self;
        let places = values.len().div_ceil(factor.get());
        let mut least = vec![u8::MAX; places];
        for (entry, &value) in values.iter().enumerate() {
            let place = &mut least[self.place(entry, places)];
            *place = value.min(*place);
        }
        least.into()
    }
}

pub struct Arrays {
    /// The homes of each pattern's tiles, lowest tile first, and its values.
    patterns: Vec<OwnArray>,
    compression: Compression,
    /// For the board as it is, and for any reflection of it: where each cell goes.
    views: Vec<Vec<u8>>,
}

impl Arrays {
    pub fn compressed(partition: &Partition, compression: Compression, needs: &Needs, store: &Store) -> Result<Arrays> {
        let mut patterns = Vec::new();
        for placement in partition.views(needs.goal.blank(), false).remove(0) {
            let tiles = placement.homes.iter().map(|&home| needs.goal.tiles()[usize::from(home)]).collect_vec();
            let PatternValues { homes, values, .. } = PatternValues::load(needs.goal, &tiles, store)?;
            patterns.push((homes, compression.apply(&values)));
        }
        Ok(Arrays::new(patterns, compression, needs))
    }

    /// Refuses patterns that overlap, and any entry that is above the true one.
    pub fn checked(arrays: &[OwnArray], needs: &Needs, store: &Store) -> Result<Arrays> {
        PartitionSpec::classic_lists(arrays.iter().map(|(tiles, _)| &tiles[..]))?.for_goal(needs.goal)?;
        let cells = needs.goal.tiles().len();
        let mut patterns = Vec::new();
        for (tiles, own) in arrays {
            let name = name_tiles(tiles);
            let entries = (0..tiles.len()).fold(1_usize, |entries, placed| entries.saturating_mul(cells - placed));
            ensure!(
                own.len() == entries,
                "the array for {name} has {} entries, and its table has {entries}",
                own.len()
            );
            let PatternValues { homes, values, .. } = PatternValues::load(needs.goal, tiles, store)?;
            if let Some(entry) = (0..entries).find(|&entry| own[entry] > values[entry]) {
                let placing = unrank(entry, tiles.len(), cells);
                bail!(
                    "the array for {name} overestimates: entry {entry}, for the cells {placing:?}, is above the true {}",
                    values[entry]
                );
            }
            patterns.push((homes, own.clone()));
        }
        Ok(Arrays::new(patterns, Compression::Div(NonZeroUsize::MIN), needs))
    }

    fn new(patterns: Vec<OwnArray>, compression: Compression, needs: &Needs) -> Arrays {
        let shape = needs.goal.shape();
        let home = needs.goal.blank();
        // A mirror through the blank's home takes the goal to itself, once each tile is known by its mirrored home.
        let mirrors = Symmetry::between(shape, shape)
            .filter(|it| it.cell(home) == home && it.cell(it.cell(0)) == 0)
            .collect_vec();
        let reflection = mirrors[1..].last().filter(|_| needs.reflection);
        let cells = |view: &Symmetry| (0..shape.cells()).map(|cell| view.cell(cell) as u8).collect();
        Arrays { patterns, compression, views: mirrors[..1].iter().chain(reflection).map(cells).collect() }
    }
}

impl Heuristic for Arrays {
    fn estimate(&self, position: &Position) -> u32 {
        let sum = |view: &Vec<u8>| {
            let cell_of = |&home: &u8| view[usize::from(position.cell_of(view[usize::from(home)]))];
            let value = |(homes, values): &OwnArray| {
                let entry = rank(homes.iter().map(cell_of), view.len());
                u32::from(values[self.compression.place(entry, values.len())])
            };
            self.patterns.iter().map(value).sum()
        };
        self.views.iter().map(sum).max().unwrap_or(0)
    }

    fn bytes(&self) -> u64 {
        self.patterns.iter().map(|(_, values)| values.len() as u64).sum()
    }
}
