//! Weighted A* under a convex priority, or with no reopening (Chen and Sturtevant, 2019 and 2021).
//!
//! Each priority grows with g, is at most g + h, and is g / w at a goal. With reopening, some node of a cheapest solution
//! is always open at its true g, so a goal that comes before it costs at most w times the optimum. The papers prove the
//! same without reopening, for a consistent heuristic. That bound is claimed only once a goal has been taken.

use super::{Hook, Searched, Weight};
use crate::{
    Priority,
    search::space::{Closed, NodeOf, Open, Space},
};

fn value(priority: Option<Priority>, w: f64, g: f64, h: f64) -> f64 {
    match priority {
        None => (g + w * h) / w,
        Some(Priority::Xdp) => (g + (2.0 * w - 1.0) * h + ((g - h).powi(2) + 4.0 * w * g * h).sqrt()) / (2.0 * w),
        Some(Priority::Xup) => (g + h + ((g + h).powi(2) + 4.0 * w * (w - 1.0) * h * h).sqrt()) / (2.0 * w),
        Some(Priority::PwXd) if g < h => g + h,
        Some(Priority::PwXd) => (g + (2.0 * w - 1.0) * h) / w,
    }
}

pub fn convex_a_star<S: Space>(
    space: &mut S,
    start: NodeOf<S>,
    weight: Weight,
    priority: Option<Priority>,
    reopens: bool,
    hook: &mut Hook,
) -> Searched {
    // The bits of floats that are not negative sort as the floats do.
    let bits =
        |space: &S, node: &NodeOf<S>| value(priority, weight.0, node.g as f64, space.h(&node.node) as f64).to_bits();
    let mut open = Open::new(start, bits(space, &start));
    let mut closed = Closed::new(space, &start);
    let mut children = Vec::new();
    hook.prove(space.h(&start.node))?;

    while let Some((node, least)) = open.pop() {
        let is_recorded =
            if reopens { closed.add_if_cheaper(space, &node)? } else { closed.add_if_new(space, &node)? };
        if !is_recorded && node.g > 0 {
            continue;
        }
        if space.is_goal(&node.node) {
            hook.offer(closed.path_to(space, &node.node));
            return hook.prove(weight.lower_bound(node.g));
        }
        let waiting = open.iter().map(|(it, bits)| (it.node, f64::from_bits(bits)));
        hook.trace(space, &node, f64::from_bits(least), || (waiting, open.len()));
        hook.expand(space, &node, &mut children)?;
        for child in children.drain(..) {
            if closed.g(space, &child.node).is_none_or(|g| reopens && child.g < g) {
                open.push(child, bits(space, &child));
            }
        }
        hook.holds(closed.len() + open.len(), closed.bytes() + open.bytes())?;
    }
    Ok(())
}
