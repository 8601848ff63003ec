//! Disjoint additive tables: the sum over a partition's patterns, and the larger of two views.

use std::sync::Arc;

use super::Estimator;
use crate::{
    Position, Result, Slide,
    pdb::{
        Layout, MAX_CELLS, MAX_TILES, MAX_VIEWS, PackedIndex, Placement, Store, Table, Walk, decode, order::locate,
        walk_together,
    },
    sys::{Level, with_cpu},
};

pub(crate) struct Additive {
    /// By the home of the blank. Homes that were not asked for have no slots.
    by_home: Vec<Views>,
    pub tables: Vec<Arc<Table>>,
    /// If the batched search can use these tables.
    pub packed: Option<PackedIndex>,
    level: Level,
}

/// The patterns for one home of the blank.
#[derive(Default)]
pub(crate) struct Views {
    pub count: usize,
    pub slots: Vec<Slot>,
    /// By view, then by a tile's home.
    pub slot_of: [[u8; MAX_CELLS]; MAX_VIEWS],
}

/// One pattern of one view.
pub(crate) struct Slot {
    pub view: usize,
    pub table: Arc<Table>,
    pub placement: Placement,
}

#[derive(Clone, Copy)]
pub(crate) struct AdditiveState {
    /// By slot.
    pub values: [u8; MAX_VIEWS * (MAX_CELLS - 1)],
    /// By view. A single view is counted twice.
    pub sums: [u16; MAX_VIEWS],
}

impl Slot {
    /// The table's cell of each label.
    #[inline(always)]
    pub fn cells<'a>(&self, position: &Position, room: &'a mut [u8; MAX_TILES]) -> &'a [u8] {
        for (cell, &home) in room.iter_mut().zip(&self.placement.homes) {
            *cell = self.table_cell(position.cell_of(home).into());
        }
        &room[..self.placement.homes.len()]
    }

    #[inline(always)]
    fn table_cell(&self, cell: usize) -> u8 {
        self.placement.table_cell[cell % MAX_CELLS]
    }

    #[inline(always)]
    fn value(&self, position: &Position, neighbour: u8) -> u8 {
        let (set, rank) = locate(self.cells(position, &mut [0; MAX_TILES]));
        if self.table.is_zero_aware() {
            decode(neighbour, self.table.bit(set, self.table_cell(position.blank()).into(), rank))
        } else {
            self.table.byte(set, rank)
        }
    }
}

impl Additive {
    pub fn load(layout: &Layout, homes: &[usize], reflection: bool, store: &Store) -> Result<Additive> {
        let tables = store.load(&layout.tables(homes.iter().copied(), reflection))?;
        let mut by_home: Vec<Views> = (0..layout.shape.cells()).map(|_| Views::default()).collect();
        for &home in homes {
            let views = &mut by_home[home];
            for (view, placements) in layout.views(home, reflection).into_iter().enumerate() {
                views.count += 1;
                for placement in placements {
                    for &tile_home in &placement.homes {
                        views.slot_of[view][usize::from(tile_home)] = views.slots.len() as u8;
                    }
                    let table = tables.iter().find(|table| table.id() == placement.table);
                    views.slots.push(Slot { view, table: table.expect("loaded above").clone(), placement });
                }
            }
        }
        Ok(Additive { by_home, packed: PackedIndex::new(&tables), tables, level: store.level })
    }

    #[inline(always)]
    pub fn views(&self, position: &Position) -> &Views {
        &self.by_home[position.blank_home()]
    }

    /// The states of several positions, whose walks to the goal overlap.
    pub fn start_all(&self, positions: &[&Position]) -> Result<Vec<AdditiveState>> {
        with_cpu!(self.level, _cpu => {
            let mut walks = Vec::with_capacity(positions.len() * self.views(positions[0]).slots.len());
            for position in positions {
                for slot in self.views(position).slots.iter().filter(|slot| slot.table.is_zero_aware()) {
                    let blank = slot.table_cell(position.blank()).into();
                    walks.push(Walk::new(&slot.table, self.packed.as_ref(), slot.cells(position, &mut [0; MAX_TILES]), blank));
                }
            }
            walk_together(&mut walks)?;
            let mut walked = walks.iter().map(Walk::steps);
            Ok(positions.iter().map(|position| self.gather(position, &mut walked)).collect())
        })
    }

    fn gather(&self, position: &Position, walked: &mut impl Iterator<Item = u8>) -> AdditiveState {
        let (views, mut state) = (self.views(position), AdditiveState { values: [0; _], sums: [0; _] });
        for (value, slot) in state.values.iter_mut().zip(&views.slots) {
            *value = walked.next().unwrap_or_else(|| slot.value(position, 0));
            state.sums[slot.view] += u16::from(*value);
        }
        state.sums[1] = state.sums[views.count - 1];
        state
    }
}

impl Estimator for Additive {
    type State = AdditiveState;

    fn start(&self, position: &Position) -> Result<AdditiveState> {
        Ok(self.start_all(&[position])?[0])
    }

    #[inline(always)]
    fn slide(&self, before: &AdditiveState, after: &Position, slide: Slide) -> AdditiveState {
        let (views, mut state) = (self.views(after), *before);
        for view in 0..views.count.min(MAX_VIEWS) {
            let slot = usize::from(views.slot_of[view][slide.home() % MAX_CELLS]);
            let value = views.slots[slot].value(after, before.values[slot]);
            state.values[slot] = value;
            state.sums[view] = before.sums[view] + u16::from(value) - u16::from(before.values[slot]);
        }
        if views.count == 1 {
            state.sums[1] = state.sums[0];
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
