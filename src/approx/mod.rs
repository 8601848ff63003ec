//! Upper bounds: good solutions, found quickly, with no claim to be shortest.

mod beam;
mod reduction;
mod turns;
mod variant_beam;

pub(crate) use reduction::reduce;
pub(crate) use turns::{BeamTurns, RunBeam};
