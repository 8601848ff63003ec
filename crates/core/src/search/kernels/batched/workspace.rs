//! Working memory that outlives a search, so that it is allocated once for each thread and side.

use std::thread::{self, ThreadId};

use parking_lot::Mutex;

use super::{
    fringe::Fringe,
    frontier::{CAPACITY, Stacks},
};
use crate::sys::Zeroed;

/// Working memory that searches borrow and return.
pub struct Workspaces {
    /// Each with the thread that used it last, in whose cache it may still be.
    idle: Mutex<Vec<(ThreadId, Workspace)>>,
    /// How many nodes one search may hold. Only tests lower it, to reach what otherwise takes a huge search.
    pub capacity: u16,
}

impl Default for Workspaces {
    fn default() -> Self {
        Workspaces { idle: Mutex::default(), capacity: u16::MAX }
    }
}

pub struct Workspace {
    /// A node for each slot, and then the lines of their further views.
    pub nodes: Zeroed<u32>,
    pub stacks: Stacks,
    pub fringe: Fringe,
}

impl Workspaces {
    /// A workspace for nodes of so many cache lines that holds no tree, or `None` if there is no memory for one.
    pub(super) fn lend(&self, lines: usize) -> Option<Loan<'_>> {
        let words = CAPACITY * lines * 16;
        let this_thread = thread::current().id();
        let spare = {
            let mut idle = self.idle.lock();
            let place = idle.iter().rposition(|(thread, _)| *thread == this_thread).or(idle.len().checked_sub(1));
            place.map(|place| idle.swap_remove(place).1)
        };
        let mut workspace = match spare.filter(|spare| spare.nodes.len() >= words) {
            Some(spare) => spare,
            None => Workspace { nodes: Zeroed::new(words).ok()?, stacks: Stacks::default(), fringe: Fringe::default() },
        };
        workspace.fringe.clear();
        Some(Loan { lender: self, workspace: Some(workspace) })
    }
}

/// A workspace that goes back when it is dropped.
pub struct Loan<'a> {
    lender: &'a Workspaces,
    /// `None` only once the workspace has gone back.
    workspace: Option<Workspace>,
}

impl Loan<'_> {
    pub(super) fn workspace(&mut self) -> &mut Workspace {
        self.workspace.as_mut().expect("it has not gone back")
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.lender.idle.lock().extend(self.workspace.take().map(|workspace| (thread::current().id(), workspace)));
    }
}
