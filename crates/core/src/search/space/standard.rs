//! The standard puzzle as a space: every move costs 1, and one arrangement is the goal.

use std::array;

use itertools::Itertools;

use super::{NodeOf, Reached, Space, Turn, packing::Packing};
use crate::{
    Board, Move, Position, Result, Slide,
    heuristic::{
        Estimator, Loaded, TileDistance,
        additive::{Additive, AdditiveState},
        with_estimator,
    },
    puzzle::Units,
};

/// A board whose tiles are known by their homes, as in a [`Position`].
#[derive(Clone, Copy)]
pub struct Node<P, V> {
    homes: P,
    values: V,
    blank: u8,
    h: u16,
}

/// A heuristic as stored nodes use it: each carries as little as lets its children be estimated quickly.
pub trait Carried {
    type Values: Copy + 'static;
    /// If false, the position that `children` gets is not kept up to date.
    const READS_POSITION: bool = true;

    fn start(&self, position: &Position) -> Result<(u32, Self::Values)>;

    /// Tells `add` the estimate and the values after each slide from `position`, which it leaves as it was.
    fn children(
        &self,
        parent: (u32, &Self::Values),
        position: &mut Position,
        slides: impl Iterator<Item = (Move, Slide)>,
        add: impl FnMut(Move, Slide, u32, Self::Values),
    ) -> Result<()>;
}

/// A sum over tiles needs nothing but h to update itself.
impl Carried for &TileDistance {
    type Values = ();
    const READS_POSITION: bool = false;

    fn start(&self, position: &Position) -> Result<(u32, ())> {
        Ok((Estimator::start(*self, position)?, ()))
    }

    #[inline(always)]
    fn children(
        &self,
        (h, ()): (u32, &()),
        position: &mut Position,
        slides: impl Iterator<Item = (Move, Slide)>,
        mut add: impl FnMut(Move, Slide, u32, ()),
    ) -> Result<()> {
        for (step, slide) in slides {
            add(step, slide, self.slide(&h, position, slide), ());
        }
        Ok(())
    }
}

/// A one-bit table gives a child's value only from its parent's, so a node carries the value of each pattern.
pub struct TableValues<'a>(pub &'a Additive);

impl TableValues<'_> {
    pub const MOST_PATTERNS: usize = 9;
}

impl Carried for TableValues<'_> {
    type Values = [u8; TableValues::MOST_PATTERNS];

    fn start(&self, position: &Position) -> Result<(u32, Self::Values)> {
        let state = self.0.start(position)?;
        Ok((self.0.value(&state), array::from_fn(|at| state.values[at])))
    }

    fn children(
        &self,
        (_, values): (u32, &Self::Values),
        position: &mut Position,
        slides: impl Iterator<Item = (Move, Slide)>,
        mut add: impl FnMut(Move, Slide, u32, Self::Values),
    ) -> Result<()> {
        let carry = |step, slide, state: AdditiveState| {
            add(step, slide, self.0.value(&state), array::from_fn(|at| state.values[at]));
        };
        slide_each(self.0, &self.0.state_of(position, values.iter().copied()), position, slides, carry);
        Ok(())
    }
}

/// Any heuristic, whose state is worked out again at each expansion.
pub struct Afresh<'a>(pub &'a Loaded);

impl Carried for Afresh<'_> {
    type Values = ();

    fn start(&self, position: &Position) -> Result<(u32, ())> {
        Ok((self.0.estimate(position)?, ()))
    }

    fn children(
        &self,
        _: (u32, &()),
        position: &mut Position,
        slides: impl Iterator<Item = (Move, Slide)>,
        mut add: impl FnMut(Move, Slide, u32, ()),
    ) -> Result<()> {
        with_estimator!(self.0, estimator => {
            let carry = |step, slide, state| add(step, slide, estimator.value(&state), ());
            slide_each(estimator, &estimator.start(position)?, position, slides, carry);
        });
        Ok(())
    }
}

fn slide_each<E: Estimator>(
    estimator: &E,
    parent: &E::State,
    position: &mut Position,
    slides: impl Iterator<Item = (Move, Slide)>,
    mut add: impl FnMut(Move, Slide, E::State),
) {
    for (step, slide) in slides {
        position.apply(slide);
        add(step, slide, estimator.slide(parent, position, slide));
        position.apply(slide.reversed());
    }
}

pub struct StandardSpace<P, H> {
    heuristic: H,
    /// The arrangement that the heuristic leads to.
    goal: Board,
    solved: P,
    /// By the blank's cell, as sets for [`Move::each_in`].
    legal_moves: Vec<u32>,
    /// Room for the parent that is being expanded.
    position: Position,
}

impl<P: Packing, H: Carried> StandardSpace<P, H> {
    pub fn new(heuristic: H, goal: Board) -> Self {
        let shape = goal.shape();
        let homes = (0..=u8::MAX).take(shape.cells()).collect_vec();
        let legal_moves = (0..shape.cells()).map(|cell| shape.legal_moves(cell)).collect();
        let position = Position::from_homes(shape, goal.blank(), &homes);
        StandardSpace { heuristic, goal, solved: P::pack(&homes), legal_moves, position }
    }
}

impl<P: Packing, H: Carried> Space for StandardSpace<P, H> {
    type Node = Node<P, H::Values>;
    type Key = P;
    type StoredG = u16;
    const CLOSES_LATE: bool = true;

    fn node(&mut self, tiles: &[u8]) -> Result<Self::Node> {
        let position = Position::new(&Board::of_whole_set(self.goal.shape(), tiles.into()), &self.goal)?;
        let (h, values) = self.heuristic.start(&position)?;
        Ok(Node { homes: P::pack(position.homes()), values, blank: position.blank() as u8, h: h as u16 })
    }

    fn tiles(&self, node: &Self::Node) -> Vec<u8> {
        (0..self.legal_moves.len()).map(|cell| self.goal.tiles()[usize::from(node.homes.get(cell))]).collect()
    }

    #[inline(always)]
    fn h(&self, node: &Self::Node) -> Units {
        node.h.into()
    }

    #[inline(always)]
    fn is_goal(&self, node: &Self::Node) -> bool {
        node.homes == self.solved
    }

    #[inline(always)]
    fn key(&self, node: &Self::Node) -> P {
        node.homes
    }

    fn key_before(&self, key: P, turn: Turn) -> P {
        let blank = (0..).find(|&cell| usize::from(key.get(cell)) == self.position.blank_home()).unwrap_or(0);
        key.swapped(blank, blank.wrapping_add_signed(-self.goal.shape().offset(turn.step)))
    }

    #[inline]
    fn expand(
        &mut self,
        parents: &[NodeOf<Self>],
        banned: u32,
        ceiling: Units,
        children: &mut Vec<NodeOf<Self>>,
    ) -> Result<u64> {
        let shape = self.goal.shape();
        let mut generated = 0;
        for &Reached { ref node, g, turn } in parents {
            if H::READS_POSITION {
                self.position.arrange_by(|cell| node.homes.get(cell));
            }
            let back = u32::from(turn.run > 0) << turn.step.opposite() as u32;
            let slides = Move::each_in(self.legal_moves[usize::from(node.blank)] & !back & !banned).map(|step| {
                let from = node.blank.wrapping_add_signed(shape.offset(step) as i8);
                (step, Slide { home: node.homes.get(from.into()), from, to: node.blank })
            });
            let add = |step, slide: Slide, h: u32, values| {
                generated += 1;
                if g + 1 + Units::from(h) <= ceiling {
                    let homes = node.homes.swapped(slide.from(), slide.to());
                    let node = Node { homes, values, blank: slide.from, h: h as u16 };
                    children.push(Reached { node, g: g + 1, turn: Turn { step, run: 1 } });
                }
            };
            self.heuristic.children((node.h.into(), &node.values), &mut self.position, slides, add)?;
        }
        Ok(generated)
    }
}
