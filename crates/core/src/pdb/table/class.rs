//! One class table, mapped and checked. An entry is a byte.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use derive_more::Constructor;
use rayon::prelude::*;

use super::{
    OnProgress, UNREACHED,
    file::{self, TableFile},
};
use crate::{
    Result,
    pdb::index::{ClassGraph, ClassId, ClassIndex},
};

const ENTRIES_IN_A_TASK: usize = 1 << 18;

#[derive(Constructor)]
pub struct ClassTable {
    pub file: TableFile,
    pub index: ClassIndex,
}

impl ClassTable {
    pub fn checked(file: TableFile, id: ClassId) -> Result<ClassTable> {
        let index = (id.entries() < 2.0 * file.payload().len() as f64).then(|| ClassIndex::new(id));
        match index.filter(|index| Self::payload_bytes(index) == file.payload().len()) {
            Some(index) => Ok(ClassTable { file, index }),
            None => Err(file::damaged(&file.path, "its length does not suit its classes")),
        }
    }

    pub fn payload_bytes(index: &ClassIndex) -> usize {
        index.len.next_multiple_of(8)
    }

    /// The histogram of these entries. It leaves out those that no move reaches or whose values are too high to hold.
    pub fn count_values(values: &[u8]) -> Vec<u64> {
        let count = |values: &[u8]| {
            let mut counts = vec![0; 256];
            for &value in values {
                counts[usize::from(value)] += 1;
            }
            counts
        };
        let add = |some: Vec<u64>, more: Vec<u64>| some.iter().zip(more).map(|(some, more)| some + more).collect();
        let mut counts = values.par_chunks(ENTRIES_IN_A_TASK).map(count).reduce(|| vec![0; 256], add);
        counts.truncate(counts[..UNREACHED.into()].iter().rposition(|&count| count > 0).map_or(1, |last| last + 1));
        counts
    }

    /// Proves that a goal has 0, and every other entry the least of its neighbours' values plus the cost of going there.
    /// No cycle of moves is free, so only the true costs have that property.
    pub fn verify(&self, on_progress: OnProgress) -> Result<()> {
        let graph = ClassGraph::new(&self.index);
        let done = AtomicUsize::new(0);
        let (values, padding) = self.file.payload().split_at(self.index.len);
        let mut is_goal = vec![0_u64; values.len().div_ceil(64)];
        graph.each_goal(&mut |entry| is_goal[entry / 64] |= 1 << (entry % 64));
        let expected = |entry: usize| match graph.leader(&graph.unranker.placing(entry)) {
            leader if leader != entry => values[leader],
            _ if is_goal[entry / 64] >> (entry % 64) & 1 == 1 => 0,
            _ => {
                let mut least = u32::from(UNREACHED);
                graph.each_neighbour(entry, |neighbour, there, _| {
                    least = least.min(u32::from(values[neighbour]) + there)
                });
                least as u8
            }
        };
        let path = &self.file.path;
        let check = |(task, chunk): (usize, &[u8])| {
            on_progress(done.fetch_add(chunk.len(), Relaxed) as f64 / values.len() as f64)?;
            let wrong = (task * ENTRIES_IN_A_TASK..).zip(chunk).find(|&(entry, &value)| value != expected(entry));
            wrong.map_or(Ok(()), |(entry, value)| {
                Err(file::damaged(path, &format!("entry {entry} says {value}, which its neighbours contradict")))
            })
        };
        values.par_chunks(ENTRIES_IN_A_TASK).enumerate().try_for_each(check)?;
        file::require(Self::count_values(values) == self.file.histogram, path, "its histogram is wrong")?;
        file::require(padding.iter().all(|&byte| byte == UNREACHED), path, "its padding is not empty")
    }
}
