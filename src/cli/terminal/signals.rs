//! Ctrl-C and SIGTERM, which both ask the work to wind down.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use super::exit::Exit;

/// `timeout` and Slurm signal both a process and its group, so two signals at once are one request.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(100);

/// From here on either signal raises `cancel`. One that comes over a second later ends the program at once.
pub fn catch_signals(cancel: &Arc<AtomicBool>) {
    let is_overdue = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        // Without a handler a signal still ends the program, only less tidily.
        let _ = flag::register_conditional_shutdown(signal, Exit::Interrupted.code().into(), is_overdue.clone());
        let _ = flag::register(signal, cancel.clone());
    }
    let cancel = cancel.clone();
    let _ = thread::Builder::new().spawn(move || {
        while !cancel.load(Relaxed) {
            thread::sleep(POLL);
        }
        thread::sleep(GRACE);
        is_overdue.store(true, Relaxed);
    });
}
