//! A search under a heuristic that may overestimate, such as a learned one.

use crate::{
    Board, Error, HeuristicSpec, Outcome, Problem, Result, Solver,
    search::{
        Techniques,
        algorithms::{Hook, Priorities, batched_a_star, outgrown_limit},
        progress::Monitor,
        space::{
            Reached, Space,
            variant::{Graph, VariantSpace, with_node_size},
        },
    },
};

const DEFAULT_MEMORY: u64 = 2_000_000_000;

/// A function from a batch of boards to a value for each.
pub type Guide<'a> = &'a mut dyn FnMut(&[Board]) -> Result<Vec<f64>>;

/// Batched weighted A*: expands the `batch` boards of least g + `weight` h together, and asks the guide about all their
/// new children at once. It uses the solver's limits and nothing else of it.
///
/// The guide may overestimate, so the outcome's lower bound is only that of one move.
///
/// # Errors
/// If the guide fails, or gives too few values or one that is no number.
pub fn guided_search(
    solver: &Solver,
    problem: &Problem,
    (weight, batch): (f64, usize),
    guide: Guide,
) -> Result<Outcome> {
    if !problem.is_solvable() {
        return Ok(Outcome { unsolvable: true, ..Outcome::default() });
    }
    let engine = &solver.engine;
    let zero = "zero".parse::<HeuristicSpec>()?.without_tables(problem);
    let monitor = Monitor::of(problem, engine.settings.limits, &engine.store.cancel);
    let priorities: Priorities = &mut |nodes| {
        let values = guide(&nodes.iter().map(|(tiles, _)| problem.board_of(tiles)).collect::<Vec<_>>())?;
        if values.len() != nodes.len() || values.iter().any(|value| value.is_nan()) {
            return Err(Error::invalid(format!(
                "the heuristic must give a number for each of the {} boards",
                nodes.len()
            )));
        }
        // The bits of floats that are not negative sort as the floats do.
        let priority = |(&(_, g), value): (&(_, u64), f64)| {
            (problem.unit().cost(g as f64) + weight * value).max(0.0).abs().to_bits()
        };
        Ok(nodes.iter().zip(values).map(priority).collect())
    };
    let memory = monitor.limits.memory.unwrap_or(DEFAULT_MEMORY);
    let searched = with_node_size!(problem.tiles().len(), CELLS => {
        let mut space = VariantSpace::new(&Graph::<CELLS>::new(problem, &zero, Techniques::NONE, engine.store.level));
        let start = Reached::root(space.node(problem.tiles())?);
        batched_a_star(&mut space, start, batch.max(1), priorities, &mut Hook::new(&monitor, memory))
    });
    if let Some(limit) = outgrown_limit(searched)? {
        monitor.stop(limit);
    }
    Ok(monitor.finish())
}
