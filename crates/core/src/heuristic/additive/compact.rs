//! Additive tables for the search that makes one node at a time, where there are few patterns. Each state carries
//! its packed patterns, so no look-up starts from the whole board.

use std::array;

use bytemuck::TransparentWrapper;

use super::{Additive, AdditiveState, PACKED_TILES, PackedPattern, Views};
use crate::{
    Position, Result, Slide,
    heuristic::Estimator,
    pdb::{Entry, MAX_CELLS, MAX_TILES},
    sys::One,
};

const VIEWS: usize = 2;
const PATTERN_COUNT: usize = 4;

#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Compact(Additive);

#[derive(Clone, Copy)]
pub struct CompactState {
    /// These two are by pattern.
    patterns: [PackedPattern<One>; PATTERN_COUNT],
    values: [u8; PATTERN_COUNT],
    /// By view. A single view is counted twice.
    sums: [u16; VIEWS],
}

impl CompactState {
    /// The number of the pattern that a slide changes in one view, its new form, and its entry.
    #[inline(always)]
    fn request<'a>(&self, views: &'a Views, view: usize, slide: Slide) -> (usize, PackedPattern<One>, Entry<'a>) {
        let at = usize::from(views.pattern_of[view][slide.home() % MAX_CELLS]) % PATTERN_COUNT;
        let placed = &views.patterns[at];
        let from = placed.table_cell(slide.from());
        let to = placed.table_cell(slide.to());
        let pattern = self.patterns[at].moved(One(from.into()), One(to.into()));
        (at, pattern, placed.table.request(pattern.set.0, from.into(), pattern.rank().0))
    }
}

impl Compact {
    /// The same heuristic in this form, or `None` if this position's patterns are too many or too large.
    pub fn of<'a>(additive: &'a Additive, position: &Position) -> Option<&'a Compact> {
        let Views { count, patterns: placed, .. } = additive.views(position);
        let fits = *count <= VIEWS
            && placed.len() <= PATTERN_COUNT
            && placed.iter().all(|placed| placed.placement.homes.len() <= PACKED_TILES);
        fits.then(|| Compact::wrap_ref(additive))
    }

    pub fn state(&self, position: &Position, whole: &AdditiveState) -> CompactState {
        let mut patterns = [PackedPattern { set: One(0), order: One(0) }; PATTERN_COUNT];
        for (pattern, placed) in patterns.iter_mut().zip(&self.0.views(position).patterns) {
            let PackedPattern { set, order } = PackedPattern::new(placed.cells(position, &mut [0; MAX_TILES]), 0);
            *pattern = PackedPattern { set: One(set), order: One(order) };
        }
        CompactState { patterns, values: array::from_fn(|at| whole.values[at]), sums: [whole.sums[0], whole.sums[1]] }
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
        let views = self.0.views(position);
        let mut state = *before;
        for view in 0..VIEWS {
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
        for view in 0..VIEWS.min(views.count) {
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
