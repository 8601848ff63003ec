//! Stands in for `session.rs` in a build without the `gpu` feature, where no device ever opens.

use super::{
    fault::Fault,
    wish::{Adapters, Wish},
};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{
        kernels::general::GeneralTree,
        progress::Meter,
        tree::{Finding, Purpose},
    },
};

const CAUSE: &str = "this build of taquin lacks the `gpu` feature";

pub(super) enum Session {}

impl Session {
    pub fn adapters(_: &Wish) -> Adapters {
        Adapters { names: Vec::new(), chosen: Err(CAUSE.into()) }
    }

    pub fn open(_: &Wish) -> Result<(Session, String, u32), String> {
        Err(CAUSE.into())
    }

    pub fn search(
        &mut self,
        _: &GeneralTree<Additive>,
        _: &[Vec<Move>],
        _: (u32, Purpose),
        _: &mut Meter,
    ) -> Result<Finding, Fault> {
        match *self {}
    }
}
