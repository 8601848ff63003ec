//! Working memory that outlives a search, so that it is allocated once for each thread.

use std::any::Any;

use parking_lot::Mutex;

use super::frontier::Stacks;

/// Working memory that searches borrow and return.
pub(crate) struct Workspaces {
    idle: Mutex<Vec<Box<dyn Any + Send>>>,
    /// How many nodes may wait in one search. Only tests lower it, to reach what otherwise takes a huge search.
    pub capacity: u16,
}

impl Default for Workspaces {
    fn default() -> Self {
        Workspaces { idle: Mutex::default(), capacity: u16::MAX }
    }
}

pub(super) struct Workspace<N> {
    /// By slot.
    pub nodes: Vec<N>,
    pub stacks: Stacks,
}

impl Workspaces {
    pub(super) fn lend<N: Send + 'static, R>(&self, work: impl FnOnce(&mut Workspace<N>) -> R) -> R {
        let idle = || self.idle.lock();
        let spare = idle().pop().and_then(|workspace| workspace.downcast().ok());
        let mut workspace =
            spare.unwrap_or_else(|| Box::new(Workspace { nodes: Vec::new(), stacks: Stacks::default() }));
        let result = work(&mut workspace);
        idle().push(workspace);
        result
    }
}
