//! Bidirectional search: one A* from the start and one from the goal, which look for each other's boards.
//!
//! Until a cheapest solution is found, each side has one of its nodes open at its true g, and the forward one comes
//! first along it. The two rules below each turn that into a lower bound, and the search ends when a solution meets it.

use super::shared::{expand, traced};
use crate::{
    Limit, Move, Result,
    puzzle::Units,
    search::{
        progress::{Monitor, Traced},
        space::{Closed, Open, Reached, Recorded, Space},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    /// MM (Holte, Felner, Sharon and Sturtevant, 2016) ranks by max(f, 2g), and expands the side with the lower rank.
    /// One of the two open nodes lies in its own half of the solution, so the lower rank is a lower bound.
    MeetInTheMiddle,
    /// BAE* (Sadhukhan, 2013; Alcázar, Riddle and Barley, 2020) ranks by f plus the error g - h of the opposite
    /// heuristic, and the sides take turns. With consistent heuristics, the mean of their lowest ranks is a lower bound.
    WithError,
}

/// A board as its own side's space has it, and as the other's does.
type Both<N> = [N; 2];

type Frontier<S> = (Closed<S>, Open<Both<<S as Space>::Node>>);

impl Priority {
    fn rank(self, g: Units, [ahead, behind]: [Units; 2]) -> Units {
        match self {
            Priority::MeetInTheMiddle => g + ahead.max(g),
            Priority::WithError => g + ahead + g.saturating_sub(behind),
        }
    }

    fn lower_bound(self, [forward, backward]: [Units; 2]) -> Units {
        if self == Priority::MeetInTheMiddle {
            forward.min(backward)
        } else {
            forward.saturating_add(backward).div_ceil(2)
        }
    }
}

/// The first of the `spaces` leads to the goal and the second to the start. The `ends` are those two, and differ.
pub(crate) fn bidirectional<S: Space>(
    spaces: &mut [S; 2],
    ends: [&[u8]; 2],
    (priority, memory): (Priority, u64),
    monitor: &Monitor,
) -> Result<Option<Limit>> {
    let mut start = |side: usize| -> Result<Frontier<S>> {
        let root = [spaces[side].node(ends[side])?, spaces[1 - side].node(ends[side])?];
        let rank = priority.rank(0, [spaces[side].h(&root[0]), 0]);
        Ok((Closed::new(&spaces[side], &Reached::root(root[0])), Open::new(root, rank)))
    };
    let ((forward, forward_open), (backward, backward_open)) = (start(0)?, start(1)?);
    let (mut closed, mut open) = ([forward, backward], [forward_open, backward_open]);
    let (mut counter, mut children, mut twins, mut side) = (monitor.counter(), Vec::new(), Vec::new(), 1);
    let (mut proved, mut best) = (0, monitor.bounds(|bounds| bounds.upper()).unwrap_or(Units::MAX));
    loop {
        // A side with nothing open has been through every board that could beat the best solution.
        let lowest = open[0].lowest_rank().zip(open[1].lowest_rank());
        let bound = lowest.map_or(best, |ranks| priority.lower_bound(ranks.into())).min(best);
        if bound > proved || bound == best {
            proved = bound;
            monitor.bounds(|bounds| bounds.raise_up_to_best(bound));
        }
        let Some((forward_rank, backward_rank)) = lowest.filter(|_| bound < best && !monitor.is_settled()) else {
            return Ok(None);
        };
        side = if priority == Priority::WithError { 1 - side } else { usize::from(backward_rank < forward_rank) };
        let ([node, twin], rank, g) = open[side].pop().expect("it has a lowest rank");
        let (cheapest, turn) = closed[side].way(&spaces[side].key(&node)).expect("an open node has been seen");
        if cheapest < g || g + spaces[side].h(&node) >= best {
            continue;
        }
        let parent = Reached { node, g, turn };
        let frontier = open[side].iter().map(|([node, _], rank)| (node, rank as f64));
        monitor.trace(|| Traced {
            is_backward: side == 1,
            ..traced(&spaces[side], (&parent, rank as f64), frontier, open[side].len())
        });
        if !expand(&mut spaces[side], &parent, (0, Units::MAX), &mut children, &mut counter)? {
            return Ok(None);
        }
        spaces[1 - side].expand(&[Reached { node: twin, ..parent }], 0, Units::MAX, &mut twins)?;

        let (own, other) = (&spaces[side], &spaces[1 - side]);
        for (child, twin) in children.drain(..).zip(twins.drain(..)) {
            let keys = [own.key(&child.node), other.key(&twin.node)];
            match closed[side].record(keys[0], &child, true) {
                Recorded::Kept => {}
                Recorded::Dropped => continue,
                Recorded::OutOfMemory => return Ok(Some(Limit::Memory)),
            }
            let rank = priority.rank(child.g, [own.h(&child.node), other.h(&twin.node)]);
            open[side].push([child.node, twin.node], rank, child.g);
            if closed[1 - side].way(&keys[1]).is_some_and(|(rest, _)| child.g + rest < best) {
                let [there, back] = [0, 1].map(|end| closed[end].path_to(&spaces[end], keys[end ^ side]));
                best = monitor.bounds(|bounds| {
                    bounds.offer([there, Move::undoing(&back)].concat());
                    bounds.upper().unwrap_or(best)
                });
            }
        }
        counter.stored = (closed[0].len() + closed[1].len()) as u64;
        if (0..2).map(|side| closed[side].bytes() + open[side].bytes()).sum::<u64>() > memory {
            return Ok(Some(Limit::Memory));
        }
    }
}
