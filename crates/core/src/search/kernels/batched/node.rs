//! A node of the batched search: 32-bit words that vectors can gather, and one cache line on 4x4.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::{
    Move,
    heuristic::additive::PackedPattern,
    sys::{Lanes, One},
};

/// What a node may still spend.
///
/// | bits | hold |
/// |---|---|
/// | 0-15 | the moves that the bound leaves |
/// | 16-23, 24-31 | each view's *slack*: half of what those moves exceed its sum by. A rising entry costs one |
#[derive(Clone, Copy)]
pub struct Budget<L>(pub L);

impl<L: Lanes> Budget<L> {
    #[inline(always)]
    pub fn left(self) -> L {
        self.0 & 0xffff
    }

    #[inline(always)]
    pub fn slack(self) -> (L, L) {
        (self.0 >> 16 & 255, self.0 >> 24)
    }

    /// After a move, which made `view` rise or not, and the other view.
    #[inline(always)]
    pub fn spent(self, view: L, rise: L, other_rise: L) -> Self {
        Budget(self.0 - 1 - (rise << ((view << 3) + 16)) - (other_rise << (((view ^ 1) << 3) + 16)))
    }

    /// The first view's sum, which is 0 only at the goal.
    #[inline(always)]
    pub fn estimate(self) -> L {
        self.left() - (self.slack().0 << 1)
    }

    /// Lower for a node that is likelier to lead to a solution soon: one near its end, with slack to spare.
    #[inline(always)]
    pub fn priority(self) -> L {
        self.left() - self.left().min((self.slack().0 + self.slack().1) << 1)
    }
}

/// A child on its way through the look-ups, or the *seed* that a node's children are made from.
///
/// | bits | hold |
/// |---|---|
/// | 0-1 | a child's move |
/// | 2-6 | the parent's blank |
/// | 7 | the view being looked up: first the one with less slack, which is likelier to prune |
/// | 8, 9 | whether the first look-up, and the second, has no slack |
/// | 10 | whether a child's first look-up rose |
/// | 12-15 | a seed's set of moves to try |
/// | 16-31 | a child's parent, or a seed's automaton state |
#[derive(Clone, Copy)]
pub struct Child<L>(pub L);

impl<L: Lanes> Child<L> {
    #[inline(always)]
    pub fn seed(blank: L, budget: Budget<L>, moves: L, state: L) -> Self {
        let (first, second) = budget.slack();
        let one = blank.splat(1);
        let tight = first.min(second).is_below(one) | (first | second).is_below(one) << 1;
        Child(blank << 2 | second.is_below(first) << 7 | tight << 8 | moves << 12 | state << 16)
    }

    #[inline(always)]
    pub fn step(self) -> L {
        self.0 & 3
    }

    #[inline(always)]
    pub fn blank(self) -> L {
        self.0 >> 2 & 31
    }

    #[inline(always)]
    pub fn view(self) -> L {
        self.0 >> 7 & 1
    }

    /// 1 where the `nth` look-up leaves the child within the bound.
    #[inline(always)]
    pub fn survives(self, nth: u32, rise: L) -> L {
        rise & self.0 >> (8 + nth) ^ 1
    }

    #[inline(always)]
    pub fn in_second_view(self, first_rise: L) -> Self {
        Child(self.0 ^ 1 << 7 | first_rise << 10)
    }

    #[inline(always)]
    pub fn first_rise(self) -> L {
        self.0 >> 10 & 1
    }

    #[inline(always)]
    pub fn moves(self) -> L {
        self.0 >> 12 & 15
    }

    #[inline(always)]
    pub fn parent(self) -> L {
        self.0 >> 16
    }

    #[inline(always)]
    pub fn state(self) -> L {
        self.0 >> 16
    }

    /// From a seed, a child that lacks only its move.
    #[inline(always)]
    pub fn of(self, parent: L) -> L {
        self.0 & 0xfff | parent << 16
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; 16]);

/// In words: the seed, the budget, two of trail, a byte of *owners* for each cell, and two for each pattern.
/// A cell's owners are its tile's pattern in each view, four bits each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedNode<const LINES: usize>([Line; LINES]);

const SEED: u32 = 0;
const BUDGET: u32 = SEED + 1;
const OWNERS: u32 = 4;

impl<const LINES: usize> PackedNode<LINES> {
    pub const EMPTY: Self = bytemuck::zeroed();
    pub const CELLS: usize = if LINES == 1 { 16 } else { 32 };
    /// The patterns of both views together.
    pub const PATTERN_COUNT: usize = 2 << LINES;
    const PATTERNS: usize = OWNERS as usize + Self::CELLS / 4;

    #[inline(always)]
    fn words(&self) -> &[u32] {
        cast_slice(&self.0)
    }

    #[inline(always)]
    fn words_mut<T: Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn seed(&self) -> u32 {
        self.words()[SEED as usize]
    }

    #[inline(always)]
    pub(super) fn budget(&self) -> Budget<One> {
        Budget(One(self.words()[BUDGET as usize]))
    }

    #[inline(always)]
    pub fn trail(&self) -> Trail {
        Trail(cast_slice(&self.0)[1])
    }

    #[inline(always)]
    pub fn set_head(&mut self, seed: u32, budget: u32, trail: Trail) {
        self.set_pair(SEED as usize, [seed, budget]);
        self.words_mut()[1] = trail.0;
    }

    /// Adds to the budget, field by field, and drops the moves that are `made`. Returns whether any is left to try.
    #[inline(always)]
    pub fn reopen(&mut self, raise: u32, made: u8) -> bool {
        let old = Child(One(self.seed()));
        let budget = Budget(self.budget().0 + raise);
        let moves = old.moves() & !u32::from(made);
        self.words_mut()[SEED as usize] = Child::seed(old.blank(), budget, moves, old.state()).0.0;
        self.words_mut()[BUDGET as usize] = budget.0.0;
        moves.0 != 0
    }

    #[inline(always)]
    pub fn set_owners(&mut self, cell: u32, owners: u8) {
        // The lowest cell goes in the low byte of its word.
        let place = if cfg!(target_endian = "big") { cell ^ 3 } else { cell };
        self.words_mut()[4 * OWNERS as usize + place as usize % Self::CELLS] = owners;
    }

    #[inline(always)]
    pub fn set_pattern(&mut self, number: u32, pattern: PackedPattern<u32>) {
        let at = Self::PATTERNS + 2 * (number as usize % Self::PATTERN_COUNT);
        self.set_pair(at, [pattern.set, pattern.order]);
    }

    /// Writes an even word and the next with one store, since stores limit how fast nodes are made.
    #[inline(always)]
    fn set_pair(&mut self, at: usize, words: [u32; 2]) {
        self.words_mut::<u64>()[at / 2] = bytemuck::cast(words);
    }
}

/// A node for each lane, to gather from.
#[derive(Clone, Copy)]
pub struct Parents<'a, L, const LINES: usize> {
    words: &'a [u32],
    starts: L,
}

impl<'a, L: Lanes, const LINES: usize> Parents<'a, L, LINES> {
    #[inline(always)]
    pub fn of(children: Child<L>, nodes: &'a [PackedNode<LINES>]) -> Self {
        Parents { words: cast_slice(nodes), starts: children.parent() * (16 * LINES as u32) }
    }

    #[inline(always)]
    pub fn seed_and_budget(self) -> (Child<L>, Budget<L>) {
        let (seed, budget) = (self.starts + SEED).gather_pair(self.words);
        (Child(seed), Budget(budget))
    }

    #[inline(always)]
    pub fn owners(self, cell: L) -> L {
        (self.starts + OWNERS + (cell >> 2)).gather(self.words) >> ((cell & 3) << 3) & 255
    }

    #[inline(always)]
    pub fn pattern(self, number: L) -> PackedPattern<L> {
        let (set, order) = (self.starts + PackedNode::<LINES>::PATTERNS as u32 + (number << 1)).gather_pair(self.words);
        PackedPattern { set, order }
    }
}

/// The first 31 moves below the search's root: two bits each with the last lowest, under a leading 1.
#[derive(Clone, Copy)]
pub struct Trail(pub u64);

impl Trail {
    pub const EMPTY: Trail = Trail(1);

    #[inline(always)]
    pub fn then(self, step: u32) -> Trail {
        Trail(std::hint::select_unpredictable(self.0 < 1 << 62, self.0 << 2 | u64::from(step), self.0))
    }

    pub fn moves(self) -> Vec<Move> {
        (0..self.0.ilog2() / 2).rev().map(|at| Move::ALL[(self.0 >> (2 * at)) as usize % 4]).collect()
    }
}
