//! Upper bounds: good solutions, found quickly, with no claim to be shortest.

mod beam;
mod ceiling;
mod large_turns;
mod reduction;
mod staged;
mod turns;

pub(crate) use large_turns::{LargeTurns, is_large};
pub(crate) use reduction::reduce;
pub(crate) use staged::WindowTables;
pub(crate) use turns::{BeamTurns, RunBeam};
