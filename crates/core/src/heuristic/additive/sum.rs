//! Disjoint additive tables: the sum over a partition's patterns, and the larger of two views.

use std::sync::Arc;

use super::{
    FlatIndex,
    huge_pages::HugePages,
    walk::{Walk, walk_together},
};
use crate::{
    Position, Result, Shape, Slide,
    heuristic::Estimator,
    pdb::{Entry, MAX_CELLS, MAX_TILES, MAX_VIEWS, Partition, PatternTable, Placement, Store, index::order::locate},
    sys::{Level, with_cpu},
};

pub(crate) struct Additive {
    /// By the home of the blank. Homes that were not asked for have no patterns.
    by_home: Vec<Views>,
    pub tables: Vec<Arc<PatternTable>>,
    /// The index that the batched search reads, or `None` if it cannot use these tables.
    pub flat_index: Option<Box<FlatIndex>>,
    pub huge_pages: HugePages,
    pub level: Level,
}

/// The patterns for one home of the blank.
#[derive(Default)]
pub(crate) struct Views {
    pub count: usize,
    pub patterns: Vec<Pattern>,
    /// By view, then by a tile's home.
    pub pattern_of: [[u8; MAX_CELLS]; MAX_VIEWS],
}

/// One pattern of one view.
#[derive(Clone)]
pub(crate) struct Pattern {
    pub view: usize,
    pub table: Arc<PatternTable>,
    pub placement: Placement,
    /// The homes, with the first repeated in front. That changes no rank, and gives loops a fixed length.
    padded_homes: [u8; MAX_TILES],
}

#[derive(Clone, Copy)]
pub(crate) struct AdditiveState {
    /// By pattern.
    pub values: [u8; MAX_VIEWS * (MAX_CELLS - 1)],
    /// By view. A single view is counted twice.
    pub sums: [u16; MAX_VIEWS],
}

impl Pattern {
    pub(super) fn new(view: usize, table: Arc<PatternTable>, placement: Placement) -> Pattern {
        let padding = MAX_TILES - placement.homes.len();
        let padded_homes = std::array::from_fn(|at| placement.homes[at.saturating_sub(padding)]);
        Pattern { view, table, placement, padded_homes }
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
    fn add(&mut self, view: impl Iterator<Item = Pattern>) {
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
            (0..shape.rows()).map(row).collect::<Vec<_>>().join("/")
        };
        (0..self.count).map(drawing).collect()
    }
}

impl Additive {
    pub fn load(partition: &Partition, homes: &[usize], reflection: bool, store: &Store) -> Result<Additive> {
        let tables = store.load_patterns(&partition.tables(homes.iter().copied(), reflection))?;
        let mut by_home: Vec<Views> = (0..MAX_CELLS).map(|_| Views::default()).collect();
        for &home in homes {
            for placements in partition.views(home, reflection) {
                by_home[home].add(placements.into_iter().map(|placement| {
                    let table = tables.iter().find(|table| table.id() == placement.table);
                    Pattern::new(0, table.expect("loaded above").clone(), placement)
                }));
            }
        }
        Ok(Additive::new(by_home, tables, store.level))
    }

    /// A heuristic for one home of the blank, whose views are any two partitions.
    pub(super) fn of_views(views: [Vec<&Pattern>; 2], home: usize, level: Level) -> Additive {
        let tables = tables_of(views.iter().flatten().copied());
        let mut by_home: Vec<Views> = (0..MAX_CELLS).map(|_| Views::default()).collect();
        for view in views {
            by_home[home].add(view.into_iter().cloned());
        }
        Additive::new(by_home, tables, level)
    }

    fn new(by_home: Vec<Views>, tables: Vec<Arc<PatternTable>>, level: Level) -> Additive {
        let flat_index = FlatIndex::new(&tables).map(Box::new);
        let huge_pages = HugePages::new(&tables);
        Additive { by_home, tables, flat_index, huge_pages, level }
    }

    #[inline(always)]
    pub fn views(&self, position: &Position) -> &Views {
        &self.by_home[position.blank_home()]
    }

    pub fn patterns_for(&self, blank_home: usize) -> usize {
        self.by_home[blank_home].patterns.len()
    }

    /// The state of a position whose patterns have these values.
    pub fn state_of(&self, position: &Position, values: &[u8]) -> AdditiveState {
        self.gather(position, &mut values.iter().copied())
    }

    /// The states of several positions, whose walks to the goal overlap.
    pub fn start_all(&self, positions: &[&Position]) -> Result<Vec<AdditiveState>> {
        let patterns =
            positions.iter().flat_map(|&position| self.views(position).patterns.iter().map(move |it| (it, position)));
        let mut walked = walked_values(patterns, self.flat_index.as_deref(), self.level)?.into_iter();
        Ok(positions.iter().map(|position| self.gather(position, &mut walked)).collect())
    }

    fn gather(&self, position: &Position, walked: &mut impl Iterator<Item = u8>) -> AdditiveState {
        let views = self.views(position);
        let mut state = AdditiveState { values: [0; _], sums: [0; _] };
        for (value, pattern) in state.values.iter_mut().zip(&views.patterns) {
            *value = walked.next().unwrap_or_else(|| pattern.request(position).value(0));
            state.sums[pattern.view] += u16::from(*value);
        }
        state.sums[1] = state.sums[views.count - 1];
        state
    }
}

/// Each table once.
pub(super) fn tables_of<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Vec<Arc<PatternTable>> {
    let mut tables: Vec<_> = patterns.map(|pattern| pattern.table.clone()).collect();
    tables.sort_by_key(|table| table.id());
    tables.dedup_by_key(|table| table.id());
    tables
}

/// The values of those patterns whose tables are zero-aware. Each is found by a walk to the goal, and the walks overlap.
pub(super) fn walked_values<'a>(
    patterns: impl Iterator<Item = (&'a Pattern, &'a Position)>,
    flat_index: Option<&FlatIndex>,
    level: Level,
) -> Result<Vec<u8>> {
    let numbering = flat_index.map(FlatIndex::numbering);
    with_cpu!(level, _cpu => {
        let mut walks = Vec::with_capacity(2 * MAX_VIEWS * 2);
        for (pattern, position) in patterns.filter(|(pattern, _)| pattern.table.is_zero_aware()) {
            let blank = pattern.table_cell(position.blank()).into();
            walks.push(Walk::new(&pattern.table, numbering.as_ref(), pattern.cells(position, &mut [0; MAX_TILES]), blank));
        }
        walk_together(&mut walks)?;
        Ok(walks.iter().map(Walk::steps).collect())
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
        let patterns =
            [0, views.count - 1].map(|view| usize::from(views.pattern_of[view % MAX_VIEWS][slide.home() % MAX_CELLS]));
        // Both reads are under way before either is used.
        let first = views.patterns[patterns[0]].request(after);
        let entries = [first, if views.count == 1 { first } else { views.patterns[patterns[1]].request(after) }];
        for (view, (pattern, entry)) in patterns.into_iter().zip(entries).enumerate() {
            let value = entry.value(before.values[pattern]);
            state.values[pattern] = value;
            state.sums[view] = before.sums[view] + u16::from(value) - u16::from(before.values[pattern]);
        }
        state
    }

    #[inline(always)]
    fn value(&self, state: &AdditiveState) -> u32 {
        state.sums[0].max(state.sums[1]).into()
    }

    #[inline(always)]
    fn guess(&self, state: &AdditiveState) -> u32 {
        u32::from(state.sums[0]) + u32::from(state.sums[1])
    }
}
