//! Either kind of table.

use super::{ClassId, TableId};

/// The identity of a table of either kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TableKey {
    /// A table for the standard puzzle.
    Pattern(TableId),
    /// A table for another cost or goal.
    Class(ClassId),
}

impl TableKey {
    /// The name under which the table is stored.
    pub fn file_name(&self) -> String {
        match self {
            TableKey::Pattern(id) => id.file_name(),
            TableKey::Class(id) => id.file_name(),
        }
    }

    /// How many entries it has, if it is a class table.
    pub fn class_entries(&self) -> f64 {
        if let TableKey::Class(id) = self { id.entries() } else { 0.0 }
    }

    /// The identity of a pattern table, if this is one.
    pub fn pattern(&self) -> Option<TableId> {
        if let TableKey::Pattern(id) = self { Some(*id) } else { None }
    }
}
