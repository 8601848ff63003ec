//! Stands in for `session.rs` in a build without the `gpu` feature, where no device ever opens.

use super::{
    fault::Fault,
    request::{AdapterRequest, Adapters},
};
use crate::{
    Move,
    heuristic::additive::Additive,
    search::{
        kernels::{Finding, Purpose, scalar::ScalarTree},
        progress::NodeCounter,
    },
};

const CAUSE: &str = "this build of taquin lacks the `gpu` feature";

pub enum Session {}

pub struct Subject;

impl Subject {
    pub fn of(_: &ScalarTree<Additive>) -> Result<Subject, Fault> {
        Err(Fault::Broken(CAUSE.into()))
    }
}

impl Session {
    pub fn load(&mut self, _: Subject) -> Result<u32, Fault> {
        match *self {}
    }

    pub fn adapters(_: &AdapterRequest) -> Adapters {
        Adapters { names: Vec::new(), chosen: Err(CAUSE.into()) }
    }

    pub fn open(_: &AdapterRequest) -> Result<(Session, String), String> {
        Err(CAUSE.into())
    }

    pub fn search(
        &mut self,
        _: &ScalarTree<Additive>,
        _: &[Vec<Move>],
        _: u32,
        _: Purpose,
        _: &mut NodeCounter,
    ) -> Result<Finding, Fault> {
        match *self {}
    }
}
