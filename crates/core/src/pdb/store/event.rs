//! What the store tells a front end.

use crate::{Error, TablePlan};

/// News of a table build, for showing progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum TableEvent<'a> {
    /// Another process is building in the same folder, and this one waits for it.
    Waiting,
    /// A build starts.
    Started(&'a TablePlan),
    /// This share of the whole build is done, from 0 to 1.
    Advanced(f64),
    /// The build has ended, well or not.
    Ended,
    /// The default tables do not fit, for this reason, so a heuristic that needs none stands in.
    Forgone(&'a Error),
}
