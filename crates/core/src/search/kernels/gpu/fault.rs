//! The ways in which a GPU can fail. None of them refutes anything.

#![cfg_attr(not(feature = "gpu"), allow(dead_code))]

use std::error::Error;

#[derive(Debug)]
pub enum Fault {
    /// Nodes were lost, because more were waiting than the stack holds. A narrower frontier may do.
    FullStack,
    /// The device cannot hold these tables, for this reason. Others may fit.
    DoesNotFit(String),
    /// The device cannot be used again, for this reason.
    Broken(String),
}

/// Any error of the driver's means that the device is broken.
impl<E: Error> From<E> for Fault {
    fn from(cause: E) -> Fault {
        Fault::Broken(cause.to_string())
    }
}

/// Trouble that a test asks for, since real trouble does not come when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(test), allow(dead_code))]
pub enum Injected {
    SmallBindings,
    SmallStack,
    FailedAllocation,
    /// Only a narrow frontier can be allocated.
    LittleMemory,
    /// A batch is not run, and the report of the one before it stays in place.
    StaleReport,
    /// In the middle of the first batch after the trial.
    LostDevice,
    WrongTables,
}

/// Keeps the panics by which wgpu reports a lost device off the terminal. Taquin catches those, gives a note and goes on
/// with the CPU. It sets the panic hook of the whole process, so it is for a program to call once, and no library.
pub fn quieten_gpu_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("wgpu")) {
            usual(panic);
        }
    }));
}
