//! The GPU kernel as a [`WideTree`].

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Gpu, fault::Fault};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{
        kernels::scalar::ScalarTree,
        progress::NodeCounter,
        tree::{Finding, Purpose, WideTree},
    },
};

/// A node holds the moves that it has left in a byte.
const HIGHEST_BOUND: u64 = 255;

pub(crate) struct GpuTree<'a> {
    scalar: ScalarTree<'a, Additive>,
    pub gpu: &'a Gpu,
    /// Lowered once the device has refused these tables.
    fits: AtomicBool,
}

impl<'a> GpuTree<'a> {
    /// The tree must be one that the batched kernel serves.
    pub fn new(scalar: &ScalarTree<'a, Additive>, gpu: &'a Gpu) -> Self {
        let ScalarTree { estimator, root, automaton, options } = scalar;
        let scalar =
            ScalarTree { estimator: *estimator, root: root.clone(), automaton: automaton.clone(), options: *options };
        GpuTree { gpu, scalar, fits: AtomicBool::new(true) }
    }
}

impl WideTree for GpuTree<'_> {
    fn takes(&self, bound: u64, nodes: u64) -> bool {
        bound <= HIGHEST_BOUND && self.fits.load(Ordering::Relaxed) && self.gpu.takes(nodes)
    }

    fn works_alone(&self) -> bool {
        self.gpu.works_alone()
    }

    fn open(&self) -> Option<u32> {
        self.gpu.open()
    }

    fn search(&self, prefixes: &[Vec<Move>], bound: u64, purpose: Purpose, counter: &mut NodeCounter) -> Finding {
        let Some(mut session) = self.gpu.borrow(counter) else { return Finding::Stopped };
        match session.search(&self.scalar, prefixes, (bound as u32, purpose), counter) {
            Ok(finding) => return finding,
            Err(Fault::FullStack) => {
                self.gpu.note("the GPU's stack filled up, so the CPU searches those work units".into());
                return Finding::Overflowed;
            }
            Err(Fault::DoesNotFit(cause)) => {
                self.fits.store(false, Ordering::Relaxed);
                self.gpu.note(format!("this search runs on the CPU: {cause}"));
            }
            Err(Fault::Broken(cause)) => self.gpu.retire(&cause),
        }
        Finding::Stopped
    }

    fn distrust(&self, cause: &str) {
        self.gpu.retire(cause);
    }
}
