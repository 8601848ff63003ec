//! The GPU kernel as a [`WideTree`].

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Gpu, fault::Fault, session::Subject};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{
        kernels::scalar::ScalarTree,
        progress::NodeCounter,
        tree::{Finding, Purpose, Tree, WideTree},
    },
};

/// A node holds the moves that it has left in a byte.
const HIGHEST_BOUND: u64 = 255;

pub struct GpuTree<'a> {
    scalar: ScalarTree<'a, Additive>,
    pub gpu: &'a Gpu,
    /// Lowered once the device has refused these tables.
    fits: AtomicBool,
}

impl<'a> GpuTree<'a> {
    /// The tree must be one that the batched kernel serves, with up to two views.
    pub fn new(scalar: ScalarTree<'a, Additive>, gpu: &'a Gpu) -> Self {
        GpuTree { gpu, scalar, fits: AtomicBool::new(true) }
    }

    fn give_up(&self, fault: Fault) -> Finding {
        match fault {
            Fault::FullStack => {
                self.gpu.note("the GPU's stack filled up, so the CPU searches those work units".into());
                return Finding::Overflowed;
            }
            Fault::DoesNotFit(cause) => {
                self.fits.store(false, Relaxed);
                self.gpu.note(format!("this search runs on the CPU: {cause}"));
            }
            Fault::Broken(cause) => self.gpu.retire(&cause),
        }
        Finding::Stopped
    }
}

impl WideTree for GpuTree<'_> {
    fn takes(&self, bound: u64, nodes: u64) -> bool {
        bound <= HIGHEST_BOUND && self.fits.load(Relaxed) && self.gpu.takes(nodes)
    }

    fn works_alone(&self) -> bool {
        self.gpu.works_alone()
    }

    fn pace(&self) -> &AtomicU64 {
        &self.gpu.pace
    }

    fn on_cpu(&self) -> &dyn Tree {
        &self.scalar
    }

    fn prepare(&self, counter: &mut NodeCounter) -> Option<u32> {
        let prepared = match Subject::of(&self.scalar) {
            Ok(subject) => self.gpu.prepare(subject, counter)?,
            Err(fault) => Err(fault),
        };
        prepared.map_err(|fault| self.give_up(fault)).ok()
    }

    fn search(&self, prefixes: &[Vec<Move>], bound: u64, purpose: Purpose, counter: &mut NodeCounter) -> Finding {
        let Some(mut session) = self.gpu.borrow(counter) else { return Finding::Stopped };
        session
            .search(&self.scalar, prefixes, bound as u32, purpose, counter)
            .unwrap_or_else(|fault| self.give_up(fault))
    }

    fn distrust(&self, cause: &str) {
        self.gpu.retire(cause);
    }
}
