//! Decides whether an iteration goes to the GPU, opens that when it first does, and lends it to one search at a time.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};

use super::{fault::Injected, session::Session};
use crate::{Error, ErrorKind, Remedy, Result, search::progress::Meter};

/// Opening a device and sending it the tables takes about as long as a core takes over this many nodes.
const NODES_WORTH_OPENING: u64 = 100_000_000;
/// Once it is open, only the trial and a few round trips are to be paid for.
const NODES_WORTH_SENDING: u64 = 2_000_000;
const NODES_WHEN_CHOSEN: u64 = 100_000;
const TIME_BETWEEN_POLLS: Duration = Duration::from_millis(20);

/// Where the large iterations of IDA* run. The choice never changes a solution's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// A real GPU, if there is one, takes the iterations that are large enough to pay.
    #[default]
    Auto,
    /// No GPU is ever opened.
    Cpu,
    /// Any adapter, a software one too, takes every iteration from about 100,000 nodes. It is an error if there is none.
    Gpu,
}

impl Device {
    /// Every choice.
    pub const ALL: &'static [Device] = &[Device::Auto, Device::Cpu, Device::Gpu];

    /// `auto`, `cpu` or `gpu`.
    pub fn name(self) -> &'static str {
        ["auto", "cpu", "gpu"][self as usize]
    }
}

pub(crate) type NoteListener = Arc<dyn Fn(&str) + Send + Sync>;

/// One solver's GPU, which it may never open.
pub(crate) struct Gpu {
    choice: Device,
    /// Set by the first attempt to open it. An error says why there is none.
    session: OnceLock<Result<Mutex<Session>, String>>,
    is_retired: AtomicBool,
    on_note: NoteListener,
    notes_given: Mutex<Vec<String>>,
    pub injected: Option<Injected>,
}

impl Gpu {
    pub fn new(choice: Device, on_note: NoteListener) -> Gpu {
        let (session, is_retired, notes_given) = Default::default();
        Gpu { choice, session, is_retired, on_note, notes_given, injected: None }
    }

    fn session(&self) -> &Result<Mutex<Session>, String> {
        self.session.get_or_init(|| Session::open(self.choice == Device::Gpu, self.injected).map(Mutex::new))
    }

    /// Fails if the user chose a GPU and there is none.
    pub fn require(&self) -> Result<()> {
        match (self.choice == Device::Gpu).then(|| self.session()) {
            Some(Err(cause)) => Err(Error::new(ErrorKind::NoDevice, cause).with_remedy(Remedy::UseCpu)),
            _ => Ok(()),
        }
    }

    /// Whether an iteration of this many nodes should go to the GPU.
    pub(super) fn takes(&self, nodes: u64) -> bool {
        let fewest = match self.choice {
            Device::Cpu => return false,
            Device::Gpu => NODES_WHEN_CHOSEN,
            Device::Auto if self.session.get().is_some() => NODES_WORTH_SENDING,
            Device::Auto => NODES_WORTH_OPENING,
        };
        nodes >= fewest && !self.is_retired.load(Ordering::Relaxed) && self.session().is_ok()
    }

    /// Waits for the device to be free. Gives `None` if the search must stop first, or the device has been retired.
    pub(super) fn borrow(&self, meter: &mut Meter) -> Option<MutexGuard<'_, Session>> {
        let session = self.session().as_ref().ok()?;
        while meter.may_go_on() {
            if let Some(session) = session.try_lock_for(TIME_BETWEEN_POLLS) {
                return (!self.is_retired.load(Ordering::Relaxed)).then_some(session);
            }
        }
        None
    }

    /// Gives the device no more work.
    pub(super) fn retire(&self, cause: &str) {
        self.is_retired.store(true, Ordering::Relaxed);
        self.note(format!("the CPU takes over from the GPU: {cause}"));
    }

    /// Tells a user who chose the GPU that this search is not of a kind that it runs.
    pub fn pass_over(&self) {
        if self.choice == Device::Gpu {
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
