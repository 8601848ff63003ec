//! Copies tables onto huge pages once a run has gone on long enough to pay for that.
//!
//! Mapped files get huge pages only from recent kernels and some file systems. On small pages nearly every read misses
//! the TLB. A copy takes time and memory that no other process can share, so a short run does without.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use itertools::Itertools;

use crate::{
    pdb::PatternTable,
    sys::{HAS_THREADS, HUGE_PAGE, available_memory, lack_of_huge_pages},
};

/// A node on small pages loses about the time that it takes to copy this many bytes. Waiting until that loss equals
/// the copy's cost means that no run pays more than twice what it must.
const BYTES_FOR_A_NODE: u64 = 32;
/// A table is copied only if this many times its size is free.
const HEADROOM: u64 = 4;

pub struct HugePages {
    tables: Vec<Arc<PatternTable>>,
    nodes: AtomicU64,
    copy_after: u64,
}

impl HugePages {
    pub fn new(tables: &[Arc<PatternTable>]) -> Self {
        let tables = tables.iter().filter(|it| HAS_THREADS && it.payload().len() >= HUGE_PAGE).cloned().collect_vec();
        let bytes: u64 = tables.iter().map(|table| table.payload().len() as u64).sum();
        HugePages { tables, nodes: 0.into(), copy_after: bytes / BYTES_FOR_A_NODE }
    }

    /// Hears of nodes that were looked up in the tables.
    pub fn count(&self, nodes: u64) {
        if self.nodes.load(Relaxed) >= self.copy_after {
            return;
        }
        let before = self.nodes.fetch_add(nodes, Relaxed);
        if (before + 1..=before + nodes).contains(&self.copy_after) {
            // The searches go on meanwhile, so the copy delays no time limit. If it fails, they keep to the files.
            let tables = self.tables.clone();
            let _ = thread::Builder::new().spawn(move || copy_those_that_gain(&tables));
        }
    }
}

fn copy_those_that_gain(tables: &[Arc<PatternTable>]) {
    let lacks_huge_pages = lack_of_huge_pages();
    let would_gain = |table: &&Arc<PatternTable>| {
        let file = &table.file;
        file.copied_payload().is_none()
            && lacks_huge_pages(file.image())
            && available_memory().is_some_and(|free| free >= HEADROOM * file.payload().len() as u64)
    };
    let _ = tables.iter().filter(would_gain).try_for_each(|table| table.file.copy_payload());
}
