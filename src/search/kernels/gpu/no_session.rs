//! Stands in for `session.rs` in a build without the `gpu` feature, where no device ever opens.

use super::fault::{Fault, Injected};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{
        kernels::general::GeneralTree,
        progress::Meter,
        tree::{Finding, Purpose},
    },
};

pub(super) enum Session {}

impl Session {
    pub fn open(_accepts_software: bool, _: Option<Injected>) -> Result<Session, String> {
        Err("this build of taquin lacks the `gpu` feature".into())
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
