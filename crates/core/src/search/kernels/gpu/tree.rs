//! A tree that the GPU searches, many work units at a time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Gpu, fault::Fault, session::Subject};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{kernels::scalar::ScalarTree, progress::NodeCounter},
};

/// A node holds the moves that it has left in a byte.
const HIGHEST_BOUND: u64 = 255;

/// What the search of a batch of units comes to. Only `Exhausted` refutes them.
#[derive(Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub enum Finding {
    /// No unit holds a solution within the bound, or less than this much beyond it.
    Exhausted(u32),
    /// A solution within the bound starts with these moves.
    Lead(Vec<Move>),
    /// This batch was too much for the device, which can take another.
    Overflowed,
    /// A limit was reached, or the device failed.
    Stopped,
}

/// Why a GPU is given a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    NarrowTrial,
    WideTrial,
    Proof,
}

pub struct GpuTree<'a> {
    /// The very same tree on the CPU. The cores may choose other views for each work unit.
    pub scalar: ScalarTree<'a, Additive>,
    pub device: &'a Gpu,
    /// Lowered once the device has refused these tables.
    fits: AtomicBool,
}

impl<'a> GpuTree<'a> {
    /// The tree must be one that the batched kernel serves, with up to two views.
    pub fn new(scalar: ScalarTree<'a, Additive>, device: &'a Gpu) -> Self {
        GpuTree { device, scalar, fits: AtomicBool::new(true) }
    }

    fn give_up(&self, fault: Fault) -> Finding {
        match fault {
            Fault::FullStack => {
                self.device.note("the GPU's stack filled up, so the CPU searches those work units".into());
                return Finding::Overflowed;
            }
            Fault::DoesNotFit(cause) => {
                self.fits.store(false, Relaxed);
                self.device.note(format!("this search runs on the CPU: {cause}"));
            }
            Fault::Broken(cause) => self.device.retire(&cause),
        }
        Finding::Stopped
    }

    /// Whether the GPU should work on an iteration of about this many nodes.
    pub fn takes(&self, bound: u64, nodes: u64) -> bool {
        bound <= HIGHEST_BOUND && self.fits.load(Relaxed) && self.device.takes(nodes)
    }

    /// Opens the device and gives it the tables, which may take seconds, unless the counter stops the wait. Gives the
    /// width of the frontier in which its shader has yet to be tried, which is 0 once that is done.
    pub fn prepare(&self, counter: &mut NodeCounter) -> Option<u32> {
        let prepared = match Subject::of(&self.scalar) {
            Ok(subject) => self.device.prepare(subject, counter)?,
            Err(fault) => Err(fault),
        };
        prepared.map_err(|fault| self.give_up(fault)).ok()
    }

    /// Looks for a solution of up to `bound` moves that starts with any of the prefixes.
    pub fn search(&self, prefixes: &[Vec<Move>], bound: u64, purpose: Purpose, counter: &mut NodeCounter) -> Finding {
        let Some(mut session) = self.device.borrow(counter) else { return Finding::Stopped };
        session
            .search(&self.scalar, prefixes, bound as u32, purpose, counter)
            .unwrap_or_else(|fault| self.give_up(fault))
    }
}
