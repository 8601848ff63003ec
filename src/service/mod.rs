//! The library behind one call that takes and gives JSON, so that a binding for another language needs no logic.

mod calls;
mod front;
mod request;

pub use front::Service;
