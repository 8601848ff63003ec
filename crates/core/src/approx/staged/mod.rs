//! Short solutions of large boards. A beam finishes the outer lines one by one, and then the last corner whole.

mod beam;
mod improve;
mod score;
mod stages;
mod windows;

pub(super) use beam::trace;
pub(crate) use improve::Improver;
pub(crate) use windows::WindowTables;
