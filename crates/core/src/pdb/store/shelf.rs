//! Somewhere to keep tables where there are no folders.

/// Keeps the bytes of tables by name, as a browser's storage does.
///
/// What it gives back is checked as a file is. A table that is missing or damaged is built again. In a browser it
/// is also asked to read the learned beam's `.weights` files, which the module does not hold.
pub trait TableShelf: Send + Sync {
    /// Whether it holds this table.
    fn has(&self, name: &str) -> bool;

    /// The table's bytes, if they can be read.
    fn read(&self, name: &str) -> Option<Vec<u8>>;

    /// Keeps a table that has just been built, if there is room.
    fn write(&self, name: &str, bytes: &[u8]);
}
