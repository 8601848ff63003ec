//! The folder of tables.

mod budget;
mod event;
mod loader;
mod lock;

pub use event::TableEvent;
pub(crate) use loader::{LoadedTables, Store};
