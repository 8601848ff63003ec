//! An open device takes about 2 GB, so solvers share it, and take turns.

use std::{
    mem, process,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

use super::{request::AdapterRequest, session::Session};

/// The devices of a family of solvers.
#[derive(Default)]
pub struct Slots(Mutex<Vec<Arc<Slot>>>);

impl Slots {
    pub(super) fn granting(&self, request: &AdapterRequest) -> Arc<Slot> {
        let mut slots = self.0.lock();
        slots.iter().find(|slot| slot.request == *request).cloned().unwrap_or_else(|| {
            slots.push(Arc::new(Slot { request: request.clone(), opened: OnceLock::new(), is_retired: false.into() }));
            slots[slots.len() - 1].clone()
        })
    }
}

/// A device that is opened when it is first needed.
pub struct Slot {
    request: AdapterRequest,
    /// Set by the first attempt to open it. An error says why there is none.
    opened: OnceLock<Result<Opened, String>>,
    is_retired: AtomicBool,
}

pub struct Opened {
    pub session: Mutex<Session>,
    pub name: String,
    process: u32,
}

impl Slot {
    pub fn open(&self) -> Result<&Opened, &str> {
        let open = |(session, name)| Opened { session: Mutex::new(session), name, process: process::id() };
        let opened =
            self.opened.get_or_init(|| Session::open(&self.request).map(open)).as_ref().map_err(String::as_str)?;
        // A fork copies the handles, but not the driver's threads, so any call could wait for ever.
        if opened.process == process::id() {
            Ok(opened)
        } else {
            Err("the GPU was opened before this process was forked")
        }
    }

    pub fn is_open(&self) -> bool {
        self.opened.get().is_some_and(Result::is_ok)
    }

    /// False once it is known that the device cannot be used.
    pub fn may_work(&self) -> bool {
        !self.is_retired.load(Relaxed) && (self.opened.get().is_none() || self.open().is_ok())
    }

    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }
}

impl Drop for Slot {
    /// Closing a device waits for its work, which a lost or hung one never ends. The system frees it at the exit.
    fn drop(&mut self) {
        if !self.may_work() {
            mem::forget(self.opened.take());
        }
    }
}
