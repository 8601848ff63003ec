//! Additive tables for the search that makes one node at a time, where there are few patterns. Each state carries
//! its packed patterns, so no look-up starts from the whole board.

use bytemuck::TransparentWrapper;

use super::{Additive, AdditiveState, Estimator, Views};
use crate::{
    Position, Result, Slide,
    pdb::{Entry, MAX_CELLS, MAX_TILES, MAX_VIEWS, PACKED_TILES, PackedPattern},
    sys::One,
};

const SLOTS: usize = 4;

#[derive(TransparentWrapper)]
#[repr(transparent)]
pub(crate) struct Compact(Additive);

#[derive(Clone, Copy)]
pub(crate) struct CompactState {
    /// These two are by slot.
    patterns: [PackedPattern<One>; SLOTS],
    values: [u8; SLOTS],
    /// By view. A single view is counted twice.
    sums: [u16; MAX_VIEWS],
}

impl CompactState {
    /// The slot that a slide changes in one view, its new pattern, and that pattern's entry.
    #[inline(always)]
    fn request<'a>(&self, views: &'a Views, view: usize, slide: Slide) -> (usize, PackedPattern<One>, Entry<'a>) {
        let at = usize::from(views.slot_of[view][slide.home() % MAX_CELLS]) % SLOTS;
        let slot = &views.slots[at];
        let (from, to) = (slot.table_cell(slide.from()), slot.table_cell(slide.to()));
        let pattern = self.patterns[at].moved(One(from.into()), One(to.into()));
        (at, pattern, slot.table.request(pattern.set.0, from.into(), pattern.rank().0))
    }
}

impl Compact {
    /// The same heuristic, unless this position's patterns are too many or too large.
    pub fn of<'a>(additive: &'a Additive, position: &Position) -> Option<&'a Compact> {
        let slots = &additive.views(position).slots;
        let fits = slots.len() <= SLOTS && slots.iter().all(|slot| slot.placement.homes.len() <= PACKED_TILES);
        fits.then(|| Compact::wrap_ref(additive))
    }

    pub fn state(&self, position: &Position, whole: &AdditiveState) -> CompactState {
        let mut patterns = [PackedPattern { set: One(0), order: One(0) }; SLOTS];
        for (pattern, slot) in patterns.iter_mut().zip(&self.0.views(position).slots) {
            let PackedPattern { set, order } = PackedPattern::new(slot.cells(position, &mut [0; MAX_TILES]), 0);
            *pattern = PackedPattern { set: One(set), order: One(order) };
        }
        CompactState { patterns, values: std::array::from_fn(|slot| whole.values[slot]), sums: whole.sums }
    }
}

impl Estimator for Compact {
    type State = CompactState;

    const READS_POSITION: bool = false;

    fn start(&self, position: &Position) -> Result<CompactState> {
        Ok(self.state(position, &self.0.start(position)?))
    }

    #[inline(always)]
    fn slide(&self, before: &CompactState, position: &Position, slide: Slide) -> CompactState {
        let (views, mut state) = (self.0.views(position), *before);
        for view in 0..MAX_VIEWS {
            if view == views.count {
                state.sums[1] = state.sums[0];
                break;
            }
            let (at, pattern, entry) = before.request(views, view, slide);
            let value = entry.value(before.values[at]);
            (state.patterns[at], state.values[at]) = (pattern, value);
            state.sums[view] = before.sums[view] + u16::from(value) - u16::from(before.values[at]);
        }
        state
    }

    #[inline(always)]
    fn prefetch(&self, before: &CompactState, position: &Position, slide: Slide) {
        let views = self.0.views(position);
        for view in 0..MAX_VIEWS.min(views.count) {
            before.request(views, view, slide);
        }
    }

    #[inline(always)]
    fn value(&self, state: &CompactState) -> u32 {
        state.sums[0].max(state.sums[1]).into()
    }

    #[inline(always)]
    fn guess(&self, state: &CompactState) -> u32 {
        u32::from(state.sums[0]) + u32::from(state.sums[1])
    }
}
