//! The best partition whose tables fit a budget.

use std::iter;

use crate::{
    Goal, Shape, TablePlan,
    pdb::{PartitionSpec, index::TableKey},
};

/// The tables with which the partition of this name serves every goal.
pub fn every_goals_tables(name: &str, shape: Shape) -> Option<Vec<TableKey>> {
    let partition = PartitionSpec::parse(name).ok()??.for_goal(&Goal::BlankLast.board(shape).ok()?).ok()?;
    Some(partition.tables(0..shape.cells(), true).into_iter().map(TableKey::Pattern).collect())
}

impl PartitionSpec {
    /// The strongest of a shape's own partitions whose tables for every goal take at most this many bytes.
    pub fn within_budget(shape: Shape, bytes: u64) -> Option<PartitionSpec> {
        let fits = |name: &String| {
            every_goals_tables(name, shape)
                .is_some_and(|keys| TablePlan::new(&keys, iter::repeat(true), false).disk_bytes <= bytes)
        };
        let mut names = iter::once("default".to_owned()).chain(PartitionSpec::names_for(shape));
        PartitionSpec::parse(&names.find(fits)?).ok()?
    }
}
