//! Puts off building some tables until searching without them has cost a share of what the build would.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

/// An entry takes from 30 to 500 ns to build.
const NANOSECONDS_TO_BUILD_AN_ENTRY: f64 = 300.0;
/// Tables also serve every later run, so they are built once the searches without them have taken this share of that.
const SHARE_OF_THE_BUILD: f64 = 0.05;

/// The time that a solver's searches may still spend without the tables of one goal and cost.
pub struct BuildDelay {
    build_time: Duration,
    nanoseconds_left: AtomicU64,
}

impl BuildDelay {
    pub fn new(entries: f64) -> BuildDelay {
        let nanoseconds = entries * NANOSECONDS_TO_BUILD_AN_ENTRY;
        let nanoseconds_left = AtomicU64::new((nanoseconds * SHARE_OF_THE_BUILD) as u64);
        BuildDelay { build_time: Duration::from_nanos(nanoseconds as u64), nanoseconds_left }
    }

    /// A search whose time `limit` is shorter than the build cannot repay it. So such searches build nothing until
    /// together they have taken as long as the build would.
    pub fn payer(self: Arc<Self>, limit: Option<Duration>) -> Payer {
        let is_hurried = limit.is_some_and(|limit| limit < self.build_time);
        Payer { rate: if is_hurried { SHARE_OF_THE_BUILD } else { 1.0 }, delay: self }
    }

    /// Whether it is time to build.
    pub fn has_run_out(&self) -> bool {
        self.nanoseconds_left.load(Relaxed) == 0
    }
}

/// One search's part in running a delay down.
pub struct Payer {
    delay: Arc<BuildDelay>,
    rate: f64,
}

impl Payer {
    /// Takes some of the search's time off the delay, and returns whether that has run out.
    pub fn pay(&self, time: Duration) -> bool {
        let less = |left: u64| Some(left.saturating_sub(time.mul_f64(self.rate).as_nanos() as u64));
        let _ = self.delay.nanoseconds_left.fetch_update(Relaxed, Relaxed, less);
        self.delay.has_run_out()
    }
}
