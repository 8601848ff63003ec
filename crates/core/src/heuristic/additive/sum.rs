//! Disjoint additive tables: the sum over a partition's patterns, and the largest of several such views.

use std::{array, cmp::Reverse, sync::Arc};

use itertools::Itertools;

use super::{
    FlatIndex,
    huge_pages::HugePages,
    walk::{Walk, walk_together},
};
use crate::{
    Position, Result, Shape, Slide,
    heuristic::Estimator,
    pdb::{Entry, MAX_CELLS, MAX_TILES, Partition, PatternTable, Placement, Store, index::order::locate},
    sys::{Level, with_cpu},
};

/// Each part of a `max(...)` and its reflection.
pub const MAX_VIEWS: usize = 16;
/// In all views together.
const MAX_PATTERNS: usize = 2 * MAX_CELLS;

pub struct Additive {
    /// By the home of the blank. Homes that were not asked for have no patterns.
    pub by_home: Vec<Views>,
    pub tables: Vec<Arc<PatternTable>>,
    /// The index that the batched search reads, or `None` if it cannot use these tables.
    pub flat_index: Option<Arc<FlatIndex>>,
    pub huge_pages: Arc<HugePages>,
    pub level: Level,
}

/// The patterns for one home of the blank.
#[derive(Clone, Default)]
pub struct Views {
    pub count: usize,
    pub patterns: Vec<Pattern>,
    /// By view, then by a tile's home.
    pub pattern_of: [[u8; MAX_CELLS]; MAX_VIEWS],
}

/// One pattern of one view.
#[derive(Clone)]
pub struct Pattern {
    pub view: usize,
    pub table: Arc<PatternTable>,
    pub placement: Placement,
    /// The homes, with the first repeated in front. That changes no rank, and gives loops a fixed length.
    padded_homes: [u8; MAX_TILES],
}

#[derive(Clone, Copy)]
pub struct AdditiveState {
    /// By pattern.
    pub values: [u8; MAX_PATTERNS],
    /// By view. Views are read in pairs, so an odd one at the end is counted twice.
    pub sums: [u16; MAX_VIEWS],
}

impl Pattern {
    /// The placement's table must be among the `tables`.
    pub(super) fn new(tables: &[Arc<PatternTable>], placement: Placement) -> Pattern {
        let table = tables.iter().find(|table| table.id == placement.table).expect("its table is loaded").clone();
        let padding = MAX_TILES - placement.homes.len();
        let padded_homes = array::from_fn(|at| placement.homes[at.saturating_sub(padding)]);
        Pattern { view: 0, table, placement, padded_homes }
    }

    /// The table's cell of each label.
    #[inline(always)]
    pub fn cells<'a>(&self, position: &Position, room: &'a mut [u8; MAX_TILES]) -> &'a [u8] {
        *room = self.padded_cells(position);
        &room[MAX_TILES - self.placement.homes.len()..]
    }

    /// The same, with the first repeated in front.
    #[inline(always)]
    pub fn padded_cells(&self, position: &Position) -> [u8; MAX_TILES] {
        let mut cells = self.padded_homes;
        for cell in cells.iter_mut() {
            *cell = self.table_cell(position.cell_of(*cell).into());
        }
        cells
    }

    #[inline(always)]
    pub fn table_cell(&self, cell: usize) -> u8 {
        self.placement.table_cell[cell % MAX_CELLS]
    }

    /// Starts to fetch this pattern's entry.
    #[inline(always)]
    pub fn request(&self, position: &Position) -> Entry<'_> {
        let (set, rank) = locate(&self.padded_cells(position));
        self.table.request(set, self.table_cell(position.blank()).into(), rank)
    }

    /// The same, with no padding for a pattern of six tiles.
    #[inline(always)]
    pub fn request_quickly(&self, position: &Position) -> Entry<'_> {
        let Ok(mut cells) = <[u8; 6]>::try_from(&self.placement.homes[..]) else { return self.request(position) };
        for cell in cells.iter_mut() {
            *cell = self.table_cell(position.cell_of(*cell).into());
        }
        let (set, rank) = locate(&cells);
        self.table.request(set, self.table_cell(position.blank()).into(), rank)
    }
}

impl Views {
    pub(super) fn add(&mut self, view: impl Iterator<Item = Pattern>) {
        for pattern in view {
            for &home in &pattern.placement.homes {
                self.pattern_of[self.count][usize::from(home)] = self.patterns.len() as u8;
            }
            self.patterns.push(Pattern { view: self.count, ..pattern });
        }
        self.count += 1;
    }

    /// Each view on one line, with a letter for the pattern of each home, as in `.aab/aabb/...`.
    pub fn drawings(&self, shape: Shape, blank_home: usize) -> Vec<String> {
        let drawing = |view: usize| {
            let first = self.patterns.iter().take_while(|pattern| pattern.view < view).count() as u8;
            let letter = |home: usize| {
                if home == blank_home { '.' } else { char::from(b'a' + self.pattern_of[view][home] - first) }
            };
            let row = |row: usize| (0..shape.cols()).map(|col| letter(row * shape.cols() + col)).collect::<String>();
            (0..shape.rows()).map(row).join("/")
        };
        (0..self.count).map(drawing).collect()
    }
}

impl Additive {
    /// The largest of the partitions' views. Gives `None` if a state cannot hold so many patterns, as it can those of one.
    pub fn load(
        partitions: &[Partition],
        homes: &[usize],
        reflection: bool,
        store: &Store,
    ) -> Result<Option<Additive>> {
        let ids = partitions.iter().flat_map(|it| it.tables(homes.iter().copied(), reflection)).collect_vec();
        let tables = store.load_patterns(&ids)?;
        let pattern = |placement: Placement| Pattern::new(&tables, placement);
        let mut by_home = vec![Views::default(); MAX_CELLS];
        for &home in homes {
            for view in partitions.iter().flat_map(|partition| partition.views(home, reflection)).unique() {
                by_home[home].add(view.into_iter().map(pattern));
            }
        }
        let fits = by_home.iter().all(|views| views.patterns.len() <= MAX_PATTERNS);
        Ok(fits.then(|| Additive::new(by_home, FlatIndex::new(&tables).map(Arc::new), store.level)))
    }

    /// The flat index must serve all the views' tables.
    pub(super) fn new(by_home: Vec<Views>, flat_index: Option<Arc<FlatIndex>>, level: Level) -> Additive {
        let tables = tables_of(by_home.iter().flat_map(|views| &views.patterns));
        Additive { huge_pages: HugePages::new(&tables).into(), by_home, tables, flat_index, level }
    }

    #[inline(always)]
    pub fn views(&self, position: &Position) -> &Views {
        &self.by_home[position.blank_home()]
    }

    /// The state of a position whose patterns have these values.
    pub fn state_of(&self, position: &Position, values: impl Iterator<Item = u8>) -> AdditiveState {
        let views = self.views(position);
        let mut state = AdditiveState { values: [0; _], sums: [0; _] };
        for ((at, pattern), value) in views.patterns.iter().enumerate().zip(values) {
            state.values[at] = value;
            state.sums[pattern.view] += u16::from(value);
        }
        state.sums[(views.count - 1) | 1] = state.sums[views.count - 1];
        state
    }

    /// The states of several positions, whose walks to the goal overlap.
    pub fn start_all(&self, positions: &[&Position]) -> Result<Vec<AdditiveState>> {
        let patterns =
            positions.iter().flat_map(|&position| self.views(position).patterns.iter().map(move |it| (it, position)));
        let mut values = values_of(patterns, self.flat_index.as_deref(), self.level)?.into_iter();
        Ok(positions.iter().map(|position| self.state_of(position, &mut values)).collect())
    }
}

/// Each table once, the largest first.
pub fn tables_of<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Vec<Arc<PatternTable>> {
    patterns
        .map(|pattern| pattern.table.clone())
        .unique_by(|table| table.id)
        .sorted_by_cached_key(|table| (Reverse(table.id.tiles()), table.id))
        .collect()
}

/// The patterns' values. A zero-aware table's is found by a walk to the goal, and the walks overlap.
pub fn values_of<'a>(
    patterns: impl Iterator<Item = (&'a Pattern, &'a Position)> + Clone,
    flat_index: Option<&FlatIndex>,
    level: Level,
) -> Result<Vec<u8>> {
    let numbering = flat_index.map(FlatIndex::numbering);
    with_cpu!(level, _cpu => {
        let mut walks = Vec::with_capacity(MAX_VIEWS);
        for (pattern, position) in patterns.clone().filter(|(pattern, _)| pattern.table.is_zero_aware()) {
            let blank = pattern.table_cell(position.blank()).into();
            walks.push(Walk::new(&pattern.table, numbering.as_ref(), pattern.cells(position, &mut [0; MAX_TILES]), blank));
        }
        walk_together(&mut walks)?;
        let mut walked = walks.iter().map(|walk| walk.steps);
        let value = |(pattern, position): (&Pattern, &Position)| {
            if pattern.table.is_zero_aware() { walked.next() } else { Some(pattern.request(position).value(0)) }
        };
        Ok(patterns.filter_map(value).collect())
    })
}

impl Estimator for Additive {
    type State = AdditiveState;

    fn start(&self, position: &Position) -> Result<AdditiveState> {
        Ok(self.start_all(&[position])?[0])
    }

    #[inline(always)]
    fn slide(&self, before: &AdditiveState, after: &Position, slide: Slide) -> AdditiveState {
        let views = self.views(after);
        let mut state = *before;
        for first in (0..views.count).step_by(2) {
            let second = (first + 1).min(views.count - 1);
            let patterns = [first, second].map(|view| usize::from(views.pattern_of[view][slide.home() % MAX_CELLS]));
            // Both reads are under way before either is used.
            let entry = views.patterns[patterns[0]].request(after);
            let entries = [entry, if first == second { entry } else { views.patterns[patterns[1]].request(after) }];
            for (view, (pattern, entry)) in (first..).zip(patterns.into_iter().zip(entries)) {
                let value = entry.value(before.values[pattern]);
                state.values[pattern] = value;
                state.sums[view] = before.sums[view] + u16::from(value) - u16::from(before.values[pattern]);
            }
        }
        state
    }

    #[inline(always)]
    fn value(&self, state: &AdditiveState) -> u32 {
        state.sums.into_iter().fold(0, u16::max).into()
    }

    /// Work units are cut by this guess, and stored ledgers hold only while it stays the same.
    #[inline(always)]
    fn guess(&self, state: &AdditiveState) -> u32 {
        match state.sums {
            [first, second, 0, ..] => u32::from(first) + u32::from(second),
            _ => 2 * self.value(state),
        }
    }
}
