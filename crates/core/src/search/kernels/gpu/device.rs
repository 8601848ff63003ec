//! Decides whether the GPU joins an iteration, and lends it to one search at a time.

use std::{
    sync::{Arc, atomic::AtomicU64, mpsc},
    thread,
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};

use super::{
    fault::Fault,
    request::{AdapterRequest, Adapters},
    session::{Session, Subject},
    slot::{Slot, Slots},
};
use crate::{Remedy, Result, bail, choice, error, search::progress::NodeCounter};

/// Opening a device and sending it the tables takes about as long as each core takes over this many nodes.
const NODES_WORTH_OPENING: u64 = 100_000_000;
/// Once it is open, only the trial and a few round trips are to be paid for.
const NODES_WORTH_SENDING: u64 = 2_000_000;
const NODES_WHEN_CHOSEN: u64 = 100_000;
const TIME_BETWEEN_POLLS: Duration = Duration::from_millis(20);

choice! {
    /// Where the large iterations of IDA* run. The choice never changes a solution's length.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Device {
        /// A real GPU, if there is one, joins the cores in the iterations that are large enough to pay.
        #[default]
        Auto,
        /// No GPU is ever opened.
        Cpu,
        /// Any adapter, a software one too, takes every iteration from about 100,000 nodes, and the cores keep out of
        /// those. It is an error if there is none.
        Gpu,
    }
}

pub type NoteListener = Arc<dyn Fn(&str) + Send + Sync>;

/// One solver's GPU, which it may never open.
pub struct Gpu {
    choice: Device,
    request: AdapterRequest,
    slot: Arc<Slot>,
    threads: u64,
    on_note: NoteListener,
    notes_given: Mutex<Vec<String>>,
    /// How many nodes it and the cores make together while the cores make one, as last measured.
    pub pace: AtomicU64,
}

impl Gpu {
    pub fn new(choice: Device, request: &AdapterRequest, slots: &Slots, threads: usize, on_note: NoteListener) -> Gpu {
        let request = AdapterRequest { accepts_software: choice == Device::Gpu, ..request.clone() };
        let slot = slots.granting(&request);
        Gpu { choice, request, slot, threads: threads as u64, on_note, notes_given: Mutex::default(), pace: 1.into() }
    }

    pub fn adapters(&self) -> Adapters {
        let mut adapters = Session::adapters(&self.request);
        if self.choice == Device::Cpu {
            adapters.chosen = Err("the CPU was chosen".into());
        }
        adapters
    }

    /// Fails if the user chose a GPU, or named one, and there is none.
    pub fn require(&self) -> Result<()> {
        if self.choice == Device::Cpu && self.request.adapter.is_some() {
            bail!("an adapter cannot go with the device cpu");
        }
        match (self.works_alone() || self.request.adapter.is_some()).then(|| self.slot.open()) {
            Some(Err(cause)) => Err(error!(NoDevice, "{cause}").with_remedy(Remedy::UseCpu)),
            _ => Ok(()),
        }
    }

    pub fn works_alone(&self) -> bool {
        self.choice == Device::Gpu
    }

    /// Whether the GPU should work on an iteration of this many nodes.
    pub(super) fn takes(&self, nodes: u64) -> bool {
        let fewest = match self.choice {
            Device::Cpu => return false,
            Device::Gpu => NODES_WHEN_CHOSEN,
            Device::Auto if self.slot.is_open() => NODES_WORTH_SENDING * self.threads,
            Device::Auto => NODES_WORTH_OPENING * self.threads,
        };
        nodes >= fewest && self.slot.may_work()
    }

    /// Opens the device if need be, and [loads](Session::load) the subject. Neither can be interrupted, so a thread of their
    /// own does them, and is left to itself if the search must stop. Gives `None` then, or if there is no device.
    pub(super) fn prepare(&self, subject: Subject, counter: &mut NodeCounter) -> Option<Result<u32, Fault>> {
        let slot = self.slot.clone();
        let (sender, receiver) = mpsc::channel();
        let set_up = move || sender.send(slot.open().ok().map(|opened| opened.session.lock().load(subject))).is_ok();
        thread::Builder::new().spawn(set_up).ok()?;
        while counter.may_go_on() {
            if let Ok(loaded) = receiver.recv_timeout(TIME_BETWEEN_POLLS) {
                self.note(format!("the GPU in use is {}", self.slot.open().ok()?.name));
                return loaded;
            }
        }
        None
    }

    /// Waits for the device to be free. Gives `None` if the search must stop first, or the device has been retired.
    pub(super) fn borrow(&self, counter: &mut NodeCounter) -> Option<MutexGuard<'_, Session>> {
        let session = &self.slot.open().ok()?.session;
        while counter.may_go_on() {
            if let Some(session) = session.try_lock_for(TIME_BETWEEN_POLLS) {
                return self.slot.may_work().then_some(session);
            }
        }
        None
    }

    /// Gives the device no more work.
    pub fn retire(&self, cause: &str) {
        self.slot.retire();
        self.note(format!("the CPU takes over from the GPU: {cause}"));
    }

    /// Tells a user who chose the GPU that this search is not of a kind that it runs.
    pub fn pass_over(&self) {
        if self.works_alone() {
            self.note(
                "this search runs on the CPU: the GPU needs batched IDA*, zero-aware tables and the standard puzzle"
                    .into(),
            );
        }
    }

    /// Each note is given once.
    pub(super) fn note(&self, note: String) {
        let mut given = self.notes_given.lock();
        if !given.contains(&note) {
            (self.on_note)(&note);
            given.push(note);
        }
    }
}
