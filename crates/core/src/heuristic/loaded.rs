//! Any heuristic, ready for one shape.

use std::sync::Arc;

use super::{
    Estimator, LinearConflict, TileDistance,
    additive::{Additive, AdditiveState},
    custom::Custom,
    walking::WalkingDistance,
};
use crate::{
    Position, Result, Slide,
    pdb::{Kind, Table},
};
use PartState::Number;

pub const MAX_PARTS: usize = 8;

pub enum Loaded {
    Tiles(TileDistance),
    Conflicts(Box<LinearConflict>),
    Walking(Box<WalkingDistance>),
    Additive(Additive),
    Custom(Custom),
    Largest(Largest),
}

/// Evaluates an expression with `$estimator` bound to the [`Estimator`] inside a [`Loaded`], so that a search
/// is compiled for each kind and makes no indirect call for each node.
macro_rules! with_estimator {
    ($loaded:expr, $estimator:ident => $work:expr) => {{
        use $crate::heuristic::Loaded;
        match $loaded {
            Loaded::Tiles($estimator) => $work,
            Loaded::Conflicts(boxed) => {
                let $estimator = &**boxed;
                $work
            }
            Loaded::Walking(boxed) => {
                let $estimator = &**boxed;
                $work
            }
            Loaded::Additive($estimator) => $work,
            Loaded::Custom($estimator) => $work,
            Loaded::Largest($estimator) => $work,
        }
    }};
}
pub(crate) use with_estimator;

impl Loaded {
    pub fn tables(&self) -> Vec<Arc<Table>> {
        match self {
            Loaded::Additive(additive) => {
                additive.tables.iter().map(|table| Arc::new(Table(Kind::Pattern(table.clone())))).collect()
            }
            Loaded::Largest(Largest(parts)) => parts.iter().flat_map(Loaded::tables).collect(),
            _ => Vec::new(),
        }
    }

    /// The bytes of the tables that are in no file.
    pub fn own_bytes(&self) -> u64 {
        match self {
            Loaded::Custom(Custom(heuristic)) => heuristic.bytes(),
            Loaded::Largest(Largest(parts)) => parts.iter().map(Loaded::own_bytes).sum(),
            _ => 0,
        }
    }

    pub fn estimate(&self, position: &Position) -> Result<u32> {
        with_estimator!(self, estimator => Ok(estimator.value(&estimator.start(position)?)))
    }
}

/// The largest of several heuristics, none of them itself a `Largest`.
pub struct Largest(pub(super) Vec<Loaded>);

#[derive(Clone, Copy)]
enum PartState {
    Number(u32),
    Walking(<WalkingDistance as Estimator>::State),
    Additive(AdditiveState),
}

#[derive(Clone, Copy)]
pub struct LargestState {
    parts: [PartState; MAX_PARTS],
    value: u32,
}

impl Largest {
    fn combine(&self, parts: [PartState; MAX_PARTS]) -> LargestState {
        let values = self.0.iter().zip(&parts).map(|pair| match pair {
            (Loaded::Walking(part), PartState::Walking(state)) => part.value(state),
            (Loaded::Additive(part), PartState::Additive(state)) => part.value(state),
            (_, Number(value)) => Custom::CEILING.min(*value),
            _ => unreachable!("each part made its own state"),
        });
        LargestState { value: values.max().unwrap_or(0), parts }
    }
}

impl Estimator for Largest {
    type State = LargestState;

    fn start(&self, position: &Position) -> Result<LargestState> {
        let mut parts = [Number(0); MAX_PARTS];
        for (state, part) in parts.iter_mut().zip(&self.0) {
            *state = match part {
                Loaded::Walking(part) => PartState::Walking(part.start(position)?),
                Loaded::Additive(part) => PartState::Additive(part.start(position)?),
                _ => Number(part.estimate(position)?),
            };
        }
        Ok(self.combine(parts))
    }

    fn slide(&self, before: &LargestState, after: &Position, slide: Slide) -> LargestState {
        let mut parts = before.parts;
        for pair in self.0.iter().zip(&mut parts) {
            match pair {
                (Loaded::Tiles(part), Number(state)) => *state = part.slide(state, after, slide),
                (Loaded::Conflicts(part), Number(state)) => *state = part.slide(state, after, slide),
                (Loaded::Custom(part), Number(state)) => *state = part.slide(state, after, slide),
                (Loaded::Walking(part), PartState::Walking(state)) => *state = part.slide(state, after, slide),
                (Loaded::Additive(part), PartState::Additive(state)) => *state = part.slide(state, after, slide),
                _ => unreachable!("each part made its own state"),
            }
        }
        self.combine(parts)
    }

    #[inline(always)]
    fn value(&self, state: &LargestState) -> u32 {
        state.value
    }
}
