//! The ceiling search: IDA* for a shorter solution than the best, along only those paths that keep up their pace.
//!
//! A path that reaches the goal spends its slack bit by bit. So a node is dropped if its views add up to more than a
//! ceiling that falls with the moves left, and the ceiling is raised pass by pass. Unlike a beam, it needs no memory, so
//! it can use any amount of time. It proves nothing, and only offers solutions.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering},
    time::Duration,
};

use parking_lot::Mutex;

use crate::{
    Move,
    search::{
        Sides,
        progress::{Monitor, NodeCounter},
        tree::Attempt,
    },
    sys::Cores,
};

/// The ceiling leaves most of a tree's nodes in a few of its units, so there must be many.
const UNITS: usize = 2048;
/// In moves of the sum of both views. Each pass makes about three times the nodes of the last.
const HEADROOM_STEP: i32 = 2;

pub(super) struct CeilingSearch<'a> {
    pub sides: &'a Sides<'a>,
    pub monitor: &'a Monitor<'a>,
    pub cores: &'a Cores,
    /// These three end it.
    pub most_nodes: u64,
    pub give_up_at: Option<Duration>,
    pub abandon: Option<&'a AtomicBool>,
}

impl CeilingSearch<'_> {
    /// Looks for a solution that is two moves shorter than the best, again and again.
    pub fn run(&self) {
        let spent = AtomicU64::new(0);
        while let Some(best) = self.monitor.bounds(|bounds| bounds.upper()).filter(|_| !self.monitor.is_settled()) {
            let Some(moves) = self.find(best - 2, &spent) else { return };
            self.monitor.bounds(|bounds| bounds.offer(moves));
        }
    }

    fn find(&self, bound: u64, spent: &AtomicU64) -> Option<Vec<Move>> {
        // Each side's nodes in its last pass, and its next headroom. The cheaper side goes next.
        let mut sides: Vec<(u64, i32)> = vec![(0, 0); self.sides.count()];
        loop {
            let (side, &(_, headroom)) = sides.iter().enumerate().min_by_key(|&(_, last)| last)?;
            let tree = self.sides.tree(side);
            let before = spent.load(Ordering::Relaxed);
            // From this headroom on the ceiling drops nothing, and the proof makes the same search.
            if !tree.has_ceiling() || i64::from(headroom) >= 2 * bound as i64 - i64::from(tree.guess()) {
                return None;
            }
            let attempt = self.pass(side, (bound, headroom), spent);
            match attempt {
                Attempt::Found(moves) => return Some(Sides::forwards(side, moves)),
                Attempt::Missed => sides[side] = (spent.load(Ordering::Relaxed) - before, headroom + HEADROOM_STEP),
                Attempt::Stopped => return None,
            }
        }
    }

    fn counter(&self, spent: &AtomicU64) -> NodeCounter<'_> {
        let mut counter = self.monitor.counter();
        counter.budget = self.most_nodes.saturating_sub(spent.load(Ordering::Relaxed));
        (counter.pause_at, counter.abandon) = (self.give_up_at, self.abandon);
        counter
    }

    fn pass(&self, side: usize, (bound, headroom): (u64, i32), spent: &AtomicU64) -> Attempt {
        let tree = self.sides.tree(side);
        let Some(units) = tree.split(bound, UNITS, &mut self.counter(spent)) else { return Attempt::Stopped };
        let next = AtomicUsize::new(0);
        let end = Mutex::new(Attempt::Missed);
        self.cores.drain(|| {
            let unit = next.fetch_add(1, Ordering::Relaxed);
            let mut counter = self.counter(spent);
            if unit >= units.len() {
                return false;
            }
            let attempt = tree.search_under_ceiling(&units.prefix(unit), bound, headroom, &mut counter);
            spent.fetch_add(counter.generated, Ordering::Relaxed);
            let goes_on = matches!(attempt, Attempt::Missed);
            let mut end = end.lock();
            if !goes_on && !matches!(*end, Attempt::Found(_)) {
                *end = attempt;
            }
            goes_on
        });
        end.into_inner()
    }
}
