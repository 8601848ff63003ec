//! Either kind of table.

use super::{ClassId, TableId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum TableKey {
    Pattern(TableId),
    Class(ClassId),
}

impl TableKey {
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

    pub fn pattern(&self) -> Option<TableId> {
        if let TableKey::Pattern(id) = self { Some(*id) } else { None }
    }
}
