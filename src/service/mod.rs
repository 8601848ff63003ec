//! The library behind one call that takes and gives JSON, so that a binding for another language needs no logic.

mod attachments;
mod calls;
mod front;
mod input;
mod options;
mod request;

pub use attachments::{Attachments, OwnWork};
pub use front::Service;
