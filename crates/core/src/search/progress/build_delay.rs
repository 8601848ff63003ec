//! Puts off building some tables until searching without them has cost a share of what the build would.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

/// An entry takes from 30 to 500 ns to build. Tables also serve every later run, so they are built well before the
/// searches without them have taken that long.
const NANOSECONDS_FOR_AN_ENTRY: f64 = 15.0;

/// The time that a solver's searches may still spend without the tables of one goal and cost.
pub(crate) struct BuildDelay {
    nanoseconds_left: AtomicU64,
}

impl BuildDelay {
    pub fn for_entries(entries: f64) -> BuildDelay {
        BuildDelay { nanoseconds_left: AtomicU64::new((entries * NANOSECONDS_FOR_AN_ENTRY) as u64) }
    }

    pub fn pay(&self, time: Duration) {
        let less = |left: u64| Some(left.saturating_sub(time.as_nanos() as u64));
        let _ = self.nanoseconds_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less);
    }

    /// Whether it is time to build.
    pub fn has_run_out(&self) -> bool {
        self.nanoseconds_left.load(Ordering::Relaxed) == 0
    }
}
