//! A small iteration that the CPU has run. A GPU must make the very same nodes in it before its results count.

use std::sync::atomic::AtomicBool;

use crate::search::{
    kernels::{Finding, GpuTree, Purpose},
    progress::{Iteration, Monitor, NodeCounter},
    tree::{Conclusion, Tree},
};

/// Enough to read every table thousands of times, and little beside an iteration that is worth a GPU.
const FEWEST_NODES: u64 = 5_000;
const MOST_NODES: u64 = 1_000_000;
/// With this many times its width in nodes, the frontier fills and spills onto the stack.
const WIDTHS_IN_A_WIDE_TRIAL: u64 = 128;

pub struct Trial {
    iteration: Iteration,
    /// How many times as many nodes it has as the iteration before it.
    growth: f64,
}

impl Trial {
    /// Runs the iterations up to `bound` until one is large enough. Gives `None` if one finds a solution or is huge.
    pub fn up_to(tree: &dyn Tree, bound: u64) -> Option<Trial> {
        let monitor = Monitor::scratch();
        let mut before = 1;
        for bound in (tree.estimate()..=bound).step_by(2) {
            let mut counter = monitor.counter();
            counter.budget = MOST_NODES;
            let Conclusion::Exhausted(_) = tree.search(&[], bound, &mut counter) else { return None };
            let generated = counter.generated;
            if generated >= FEWEST_NODES {
                return Some(Trial {
                    iteration: Iteration { bound, generated },
                    growth: generated as f64 / before as f64,
                });
            }
            before = generated.max(1);
        }
        None
    }

    /// Roughly how many nodes the iteration for a higher bound has.
    pub fn forecast(&self, bound: u64) -> u64 {
        let steps = bound.saturating_sub(self.iteration.bound) / 2;
        (self.iteration.generated as f64 * self.growth.clamp(2.0, 10.0).powi(steps as i32)) as u64
    }

    /// Has the GPU run it once in a narrow frontier. A shader that is new also runs many copies of it, at the width of a
    /// proof. A GPU that gets another count is never used again.
    pub fn is_passed_by(&self, gpu: &GpuTree, monitor: &Monitor, abandon: &AtomicBool) -> bool {
        let scratch = monitor.unrecorded();
        let counter = || {
            let mut counter = scratch.counter();
            counter.abandon = Some(abandon);
            counter
        };
        let Some(untried_width) = gpu.prepare(&mut counter()) else { return false };
        let copies = (WIDTHS_IN_A_WIDE_TRIAL * u64::from(untried_width)).div_ceil(self.iteration.generated);
        self.has_the_same_nodes(gpu, Purpose::NarrowTrial, 1, counter())
            && (copies == 0 || self.has_the_same_nodes(gpu, Purpose::WideTrial, copies, counter()))
    }

    fn has_the_same_nodes(&self, gpu: &GpuTree, purpose: Purpose, copies: u64, mut counter: NodeCounter) -> bool {
        let bound = self.iteration.bound;
        let generated = copies * self.iteration.generated;
        // With wrong tables its tree could be endless.
        counter.budget = 2 * generated;
        let finding = gpu.search(&vec![Vec::new(); copies as usize], bound, purpose, &mut counter);
        let is_wrong = match finding {
            Finding::Exhausted(_) => counter.generated != generated,
            Finding::Lead(_) => true,
            Finding::Stopped | Finding::Overflowed => counter.generated > generated,
        };
        if is_wrong {
            gpu.device.retire(&format!(
                "it made {} nodes in an iteration in which the CPU made {generated}",
                counter.generated
            ));
        }
        !is_wrong && matches!(finding, Finding::Exhausted(_))
    }
}
