//! The folder of tables.

mod budget;
mod event;
mod loader;
mod lock;
mod shelf;

pub use event::TableEvent;
pub(crate) use loader::{LoadedTables, Store};
pub use shelf::TableShelf;
