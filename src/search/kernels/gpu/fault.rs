//! The ways in which a GPU can fail. None of them refutes anything.

#![cfg_attr(not(feature = "gpu"), allow(dead_code))]

#[derive(Debug)]
pub(super) enum Fault {
    /// Nodes were lost, because more were waiting than the stack holds. A narrower frontier may do.
    FullStack,
    /// The device cannot hold these tables, for this reason. Others may fit.
    DoesNotFit(String),
    /// The device cannot be used again, for this reason.
    Broken(String),
}

/// Trouble that a test asks for, since real trouble does not come when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(test), allow(dead_code))]
pub(crate) enum Injected {
    SmallBindings,
    SmallStack,
    FailedAllocation,
    /// In the middle of the first batch after the trial.
    LostDevice,
    WrongTables,
}
