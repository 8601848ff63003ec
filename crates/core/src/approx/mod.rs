//! Upper bounds: good solutions, found quickly, with no claim to be shortest.

mod beams;

mod large_turns;
mod learned;
mod networks;
mod reduction;
mod turns;

pub(crate) use beams::{Beams, greedy_beam_in};
pub(crate) use large_turns::{LargeTurns, is_large};
pub(crate) use learned::Effort;
pub(crate) use networks::Networks;
pub(crate) use turns::BeamTurns;
