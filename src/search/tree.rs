//! The seam between the one IDA* driver and the code compiled for each heuristic and CPU.

use super::{
    Arenas, Technique, Techniques,
    automaton::{self, Automaton},
    batched::Batched,
    beam::{self, Beam, Stepwise},
    depth_first::DepthFirst,
    lookups::Lookups,
    meter::Meter,
    small_board,
    units::Units,
};
use crate::{
    Move, Position, Result,
    heuristic::{Additive, Compact, Estimator, Loaded, with_estimator},
    sys::{Level, with_cpu},
};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The moves from the tree's root.
    Solved(Vec<Move>),
    /// No solution is within the bound, or less than this much beyond it.
    Exhausted(u32),
    Stopped,
}

impl Verdict {
    /// Only a search that finished refutes its bound.
    pub(super) fn of(solution: Option<Vec<Move>>, finished: bool, least_excess: u32) -> Verdict {
        match solution {
            Some(moves) => Verdict::Solved(moves),
            None if finished => Verdict::Exhausted(least_excess),
            None => Verdict::Stopped,
        }
    }
}

/// The paths that lead out of one end of a problem.
pub(crate) trait Tree: Sync {
    fn estimate(&self) -> u32;

    /// As [`Estimator::guess`].
    fn guess(&self) -> u32;

    /// Looks for a solution of up to `bound` moves that starts with `prefix`.
    fn search(&self, prefix: &[Move], bound: u32, meter: &mut Meter) -> Verdict;

    /// Shows `visit` every solution of up to `length` moves, in the order of their moves, until it returns false.
    fn each_solution(&self, length: u32, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Verdict;

    /// Cuts an iteration into about `wanted` units, unless the meter stops it.
    fn split(&self, bound: u32, wanted: usize, meter: &mut Meter) -> Option<Units>;

    /// As [`Beam::run`].
    fn beam(&self, beam: &Beam) -> Option<Vec<Move>>;
}

/// What a solver gives each of its trees.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub techniques: Techniques,
    pub level: Level,
    pub arenas: &'a Arenas,
}

/// A tree for each position. They must have one shape.
pub(crate) fn grow_trees<'a>(
    heuristic: &'a Loaded,
    positions: &[&Position],
    setting: Setting<'a>,
) -> Result<Vec<Box<dyn Tree + 'a>>> {
    let automaton = Automaton::new(positions[0].shape(), setting.techniques.has(Technique::Automaton));
    if let Loaded::Additive(additive) = heuristic {
        let states = additive.start_all(positions)?;
        let trees = positions.iter().zip(states).map(|(position, state)| {
            additive_tree(Scalar {
                estimator: additive,
                root: Spot::root(position, state),
                automaton: automaton.clone(),
                setting,
            })
        });
        return Ok(trees.collect());
    }
    let tree = |position: &&Position| -> Result<Box<dyn Tree>> {
        with_estimator!(heuristic, estimator => {
            let root = Spot::root(position, estimator.start(position)?);
            Ok(Box::new(Scalar { estimator, root, automaton: automaton.clone(), setting }))
        })
    };
    positions.iter().map(tree).collect()
}

/// The quickest search that holds these tables.
fn additive_tree<'a>(scalar: Scalar<'a, Additive>) -> Box<dyn Tree + 'a> {
    if scalar.setting.techniques.has(Technique::Batching) {
        if let Some(lookups) = Lookups::<1>::new(&scalar) {
            return Box::new(Batched { scalar, lookups });
        }
        if let Some(lookups) = Lookups::<2>::new(&scalar) {
            return Box::new(Batched { scalar, lookups });
        }
        if let Some(lookups) = Lookups::<3>::new(&scalar) {
            return Box::new(Batched { scalar, lookups });
        }
    }
    let Some(estimator) = Compact::of(scalar.estimator, &scalar.root.position) else { return Box::new(scalar) };
    let root = Spot::root(&scalar.root.position, estimator.state(&scalar.root.position, &scalar.root.state));
    Box::new(Scalar { estimator, root, automaton: scalar.automaton, setting: scalar.setting })
}

/// A node with all that is known of it.
#[derive(Clone)]
pub(super) struct Spot<S> {
    pub position: Position,
    pub state: S,
    pub pruning: automaton::State,
}

impl<S> Spot<S> {
    fn root(position: &Position, state: S) -> Self {
        Spot { position: position.clone(), state, pruning: automaton::START }
    }
}

/// A tree that is searched one node at a time, under any heuristic.
pub(super) struct Scalar<'a, E: Estimator> {
    pub estimator: &'a E,
    pub root: Spot<E::State>,
    pub automaton: Automaton,
    pub setting: Setting<'a>,
}

impl<E: Estimator> Scalar<'_, E> {
    pub fn follow(&self, path: &[Move]) -> Spot<E::State> {
        let mut spot = self.root.clone();
        with_cpu!(self.setting.level, _cpu => for &step in path {
            let slide = spot.position.step(step);
            spot.state = self.estimator.slide(&spot.state, &spot.position, slide);
            spot.pruning = self.automaton.after(spot.pruning, step);
        });
        spot
    }

    fn explore(
        &self,
        (automaton, ordered): (&Automaton, bool),
        prefix: &[Move],
        bound: u32,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[Move]) -> bool,
    ) -> Verdict {
        let search = DepthFirst::new(self.estimator, automaton, meter, visit);
        with_cpu!(self.setting.level, cpu => search.run(cpu, self.follow(prefix), prefix, bound, ordered))
    }
}

impl<E: Estimator> Tree for Scalar<'_, E> {
    fn estimate(&self) -> u32 {
        self.estimator.value(&self.root.state)
    }

    fn guess(&self) -> u32 {
        self.estimator.guess(&self.root.state)
    }

    fn search(&self, prefix: &[Move], bound: u32, meter: &mut Meter) -> Verdict {
        let ordered = self.setting.techniques.has(Technique::Ordering);
        let is_small = self.root.position.shape().cells() <= small_board::CELLS;
        if let Some(distance) = self.estimator.as_tile_distance().filter(|_| is_small && !ordered) {
            let spot = self.follow(prefix);
            let estimate = self.estimator.value(&spot.state);
            return small_board::search(distance, &self.automaton, (&spot, estimate), (prefix, bound), meter);
        }
        self.explore((&self.automaton, ordered), prefix, bound, meter, &mut |_| false)
    }

    fn each_solution(&self, length: u32, meter: &mut Meter, visit: &mut dyn FnMut(&[Move]) -> bool) -> Verdict {
        let every_path = Automaton::new(self.root.position.shape(), false);
        self.explore((&every_path, false), &[], length, meter, visit)
    }

    fn split(&self, bound: u32, wanted: usize, meter: &mut Meter) -> Option<Units> {
        Units::split(self, bound, wanted, meter)
    }

    fn beam(&self, beam: &Beam) -> Option<Vec<Move>> {
        (self.root.position.shape().cells() <= beam::MAX_CELLS).then(|| beam.run(&Stepwise(self))).flatten()
    }
}
