//! The folder of tables.

mod event;
mod loader;
mod lock;

pub use event::TableEvent;
pub(crate) use loader::Store;
