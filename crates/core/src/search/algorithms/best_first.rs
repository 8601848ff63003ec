//! Best-first search: A* (Hart, Nilsson and Raphael, 1968), and the searches that differ from it only in their order.
//!
//! A* and uniform-cost search open a board again when a cheaper way to it turns up. So some node of a cheapest solution
//! is always open at its true g, whether or not the heuristic is consistent, and the lowest f is a lower bound.

use super::shared::{Weight, expand, traced};
use crate::{
    Limit, Result,
    puzzle::Units,
    search::{
        UpperBounds,
        progress::Monitor,
        space::{Closed, Open, Reached, Recorded, Space},
    },
};

const EXPANSIONS_BETWEEN_TURNS: u64 = 1 << 12;

/// Gives a rank to each board of a batch, from its tiles and its g.
pub(crate) type Guidance<'a> = &'a mut dyn FnMut(&[(Vec<u8>, Units)]) -> Result<Vec<Units>>;

/// Which open node is expanded next.
pub(crate) enum Order<'a> {
    /// The least g + W h: A*, or uniform-cost search if the heuristic is zero.
    Sum(Weight),
    /// The least h: greedy search.
    Estimate,
    /// The largest g: depth-first search, which never returns to a board that it has seen.
    Deepest,
    /// So many nodes at a time, as the caller ranks them. A goal comes before all others.
    Guided(usize, Guidance<'a>),
}

impl Order<'_> {
    #[inline(always)]
    fn rank<S: Space>(&self, space: &S, reached: &Reached<S::Node>) -> Units {
        match self {
            Order::Sum(weight) => weight.f(space, reached),
            Order::Estimate => space.h(&reached.node),
            Order::Deepest | Order::Guided(..) => 0,
        }
    }
}

/// Searches until it has a solution or a limit is reached. Returns the limit if that is `memory`, which the caller may
/// get round. Any `helper` gets its turns.
pub(crate) fn best_first<S: Space>(
    space: &mut S,
    root: S::Node,
    (mut order, memory): (Order, u64),
    mut helper: Option<&mut dyn UpperBounds>,
    monitor: &Monitor,
) -> Result<Option<Limit>> {
    let (root, mut counter) = (Reached::root(root), monitor.counter());
    let (mut closed, mut open) =
        (Closed::new(space, &root), Open::new((root.node, root.turn), order.rank(space, &root)));
    let (reopens, batch) = match order {
        Order::Sum(_) => (true, 1),
        Order::Guided(batch, _) => (true, batch),
        _ => (false, 1),
    };
    // Half of A*'s children are never taken. So where few are duplicates, a board is looked for among those seen only
    // when it is taken, which saves half of the table and most of the waiting for it.
    let checks_late = S::HAS_FEW_DUPLICATES && matches!(order, Order::Sum(_));
    monitor.bounds(|bounds| bounds.raise(space.h(&root.node)));
    let (mut children, mut highest_rank, mut ceiling) = (Vec::new(), None, Units::MAX);
    while open.len() > 0 {
        let mut expanded = 0;
        while expanded < batch
            && let Some(((node, turn), rank, g)) = open.pop()
        {
            let (key, parent) = (space.key(&node), Reached { node, g, turn });
            open.first().into_iter().for_each(|(next, _)| closed.prefetch(&space.key(next)));
            if checks_late && g > 0 {
                match closed.record(key, &parent, reopens) {
                    Recorded::Kept => {}
                    Recorded::Dropped => continue,
                    Recorded::OutOfMemory => return Ok(Some(Limit::Memory)),
                }
            } else if reopens && closed.way(&key).is_some_and(|(cheapest, _)| cheapest < g) {
                continue;
            }
            if Some(rank) > highest_rank || counter.expanded % EXPANSIONS_BETWEEN_TURNS == 0 {
                highest_rank = highest_rank.max(Some(rank));
                if let Order::Sum(weight) = order {
                    monitor.bounds(|bounds| bounds.raise_up_to_best(weight.lower_bound(rank)));
                    helper.iter_mut().for_each(|helper| _ = helper.take_turn(rank));
                    ceiling = monitor.bounds(|bounds| bounds.ceiling());
                }
                if monitor.is_settled() {
                    return Ok(None);
                }
            }
            if space.is_goal(&node) {
                monitor.bounds(|bounds| bounds.offer(closed.path_to(space, key)));
                return Ok(None);
            }
            let shown = |rank: Units, g: Units| if matches!(order, Order::Deepest) { g } else { rank } as f64;
            let frontier = || {
                let waiting = open.iter().map(|((node, _), rank)| (node, rank, closed.way(&space.key(&node))));
                let waiting = waiting.filter(|(.., way)| !checks_late || way.is_none());
                waiting.map(|(node, rank, way)| (node, shown(rank, way.map_or(0, |(g, _)| g))))
            };
            monitor.trace(|| traced(space, (&parent, shown(rank, g)), frontier(), open.len()));
            if !expand(space, &parent, (0, ceiling), &mut children, &mut counter)? {
                return Ok(None);
            }
            expanded += 1;
        }

        let is_needed_soon = |child: &&Reached<S::Node>| !checks_late || Some(order.rank(space, child)) <= highest_rank;
        children.iter().filter(is_needed_soon).for_each(|child| closed.prefetch(&space.key(&child.node)));
        let mut is_full = false;
        children.retain(|child| {
            if checks_late {
                return true;
            }
            let recorded =
                if is_full { Recorded::OutOfMemory } else { closed.record(space.key(&child.node), child, reopens) };
            is_full = recorded == Recorded::OutOfMemory;
            recorded == Recorded::Kept
        });
        counter.stored =
            counter.stored.max((closed.len() + if checks_late { open.len() + children.len() } else { 0 }) as u64);
        if is_full || closed.bytes() + open.bytes() > memory {
            return Ok(Some(Limit::Memory));
        }
        if let (Order::Guided(_, guidance), false) = (&mut order, children.is_empty()) {
            let ranks = guidance(&children.iter().map(|it| (space.tiles(&it.node), it.g)).collect::<Vec<_>>())?;
            for (child, rank) in children.drain(..).zip(ranks) {
                open.push(
                    (child.node, child.turn),
                    if space.is_goal(&child.node) { 0 } else { rank.saturating_add(1) },
                    child.g,
                );
            }
            if !counter.may_go_on() {
                return Ok(None);
            }
        }
        children.drain(..).for_each(|child| open.push((child.node, child.turn), order.rank(space, &child), child.g));
    }
    // Every board that could beat the best solution has been expanded.
    monitor.bounds(|bounds| bounds.upper().into_iter().for_each(|upper| bounds.raise(upper)));
    Ok(None)
}
