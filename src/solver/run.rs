//! Picks the search for a problem, and runs it.

use super::{engine::Engine, settings::Settings};
use crate::{
    Algorithm, Error, Limit, Problem, Result, Technique,
    approx::{BeamTurns, LargeTurns, RunBeam, is_large, reduce},
    heuristic::{Weighted, with_estimator},
    search::{
        self, Iterations, Sides, Techniques, TreeOptions, UpperBounds, grow_trees,
        progress::Watch,
        prove,
        variant::{Space, with_node_size},
    },
    sys::available_memory,
};

const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;
/// Up to this many cells A* cannot take much memory, and asking the system would take longer than the search.
const TINY_CELLS: usize = 10;

impl Engine {
    /// Calls `work` with the problem's tree from the start, and with the one from the goal too if `both` and there is one.
    pub(super) fn with_sides<R>(
        &self,
        problem: &Problem,
        both: bool,
        work: impl FnOnce(&Sides, RunBeam) -> R,
    ) -> Result<R> {
        let techniques = self.techniques_for(problem)?;
        if !problem.is_standard() {
            let heuristic = self.variant_heuristic_for(problem)?;
            return Ok(with_node_size!(problem.tiles.len(), CELLS => {
                let space = Space::<CELLS>::new(problem, &heuristic, techniques, self.store.level);
                work(&Sides(vec![&space]), &|beam, _| beam.run_in(&space))
            }));
        }
        let (heuristic, start) = (self.heuristic_for(&problem.arrangement())?, &problem.position);
        let options = TreeOptions { techniques, level: self.store.level, workspaces: &self.workspaces };
        let trees =
            grow_trees(&heuristic, &[start, &start.reversed()][..1 + usize::from(both)], options, Some(&self.gpu))?;
        let sides = Sides(trees.iter().map(|tree| &**tree).collect());
        Ok(work(&sides, &|beam, side| beam.run_from(&sides, side, start)))
    }

    /// Searches a solvable problem until it is settled or a limit is reached. The watch starts once the tables are loaded.
    pub(super) fn run<'a>(
        &self,
        problem: &Problem,
        is_hurried: bool,
        start_watch: impl FnOnce() -> Watch<'a>,
    ) -> Result<Watch<'a>> {
        let (algorithm, techniques) = (self.settings.algorithm, self.techniques_for(problem)?);
        if self.settings.weight.is_some() && algorithm == Algorithm::BreadthFirst {
            return Err(Error::invalid("breadth-first search has no heuristic to weight"));
        }
        if is_large(problem.rules.shape) && techniques.has(Technique::Beam) && is_hurried {
            self.windows.prepare(&problem.position)?;
        }
        let watch = match algorithm {
            _ if !problem.is_standard() => self.run_variant(problem, techniques, start_watch)?,
            Algorithm::Ida if self.settings.weight.is_none() => {
                self.with_sides(problem, self.searches_both_sides(), |sides, run_beam| {
                    let (watch, _busy) = (start_watch(), self.cores.occupy());
                    self.deepen(
                        problem,
                        sides,
                        techniques,
                        &mut *self.beams(problem, (sides, run_beam), techniques, &watch),
                        &watch,
                    );
                    watch
                })?
            }
            _ => self.run_textbook(problem, start_watch)?,
        };
        let owes_solution =
            watch.limit() == Some(Limit::Time) || algorithm == Algorithm::Ida && techniques.has(Technique::Beam);
        if owes_solution && watch.with(|progress| progress.best.is_none()) {
            watch.with(|progress| progress.offer(reduce(&problem.position)));
        }
        Ok(watch)
    }

    fn beams<'a>(
        &'a self,
        problem: &'a Problem,
        (sides, run_beam): (&'a Sides, RunBeam<'a>),
        techniques: Techniques,
        watch: &'a Watch<'a>,
    ) -> Box<dyn UpperBounds + 'a> {
        if is_large(problem.rules.shape) && techniques.has(Technique::Beam) {
            return Box::new(LargeTurns::new(problem, run_beam, &self.windows, watch, &self.cores));
        }
        Box::new(BeamTurns::new((sides, run_beam), &problem.position, techniques, watch, &self.cores))
    }

    fn deepen(
        &self,
        problem: &Problem,
        sides: &Sides,
        techniques: Techniques,
        beams: &mut dyn UpperBounds,
        watch: &Watch,
    ) {
        if sides.tree(0).on_gpu().is_none() {
            self.gpu.pass_over();
        }
        let parity = techniques.has(Technique::Parity).then(|| problem.position.blank_distance() % 2);
        prove(Iterations::new(sides, techniques, watch, &self.cores), beams, parity, watch);
    }

    /// Breadth-first search, A* and the weighted searches.
    fn run_textbook<'a>(&self, problem: &Problem, start_watch: impl FnOnce() -> Watch<'a>) -> Result<Watch<'a>> {
        self.gpu.pass_over();
        let Settings { algorithm, techniques, weight, .. } = self.settings;
        let (is_informed, start) = (algorithm != Algorithm::BreadthFirst, &problem.position);
        let heuristic = is_informed.then(|| self.heuristic_for(&problem.arrangement())).transpose()?;
        let (_turn, _busy) = ((algorithm != Algorithm::Ida).then(|| self.best_first_turn.lock()), self.cores.occupy());
        let (memory, watch) = (self.memory_for(problem), start_watch());
        match (heuristic.as_deref(), weight) {
            (None, _) => search::breadth_first(start, memory, &watch),
            (Some(heuristic), None) => {
                with_estimator!(heuristic, estimator => search::a_star((estimator, 1.0), start, memory, &watch)?)
            }
            (Some(heuristic), Some(weight)) if algorithm == Algorithm::AStar => {
                search::a_star((&Weighted::new(heuristic, weight), weight), start, memory, &watch)?
            }
            (Some(heuristic), Some(weight)) => {
                let options = TreeOptions { techniques, level: self.store.level, workspaces: &self.workspaces };
                search::weighted_ida(
                    &search::weighted_tree(&Weighted::new(heuristic, weight), start, options)?,
                    weight,
                    &watch,
                );
            }
        }
        Ok(watch)
    }

    fn run_variant<'a>(
        &self,
        problem: &Problem,
        techniques: Techniques,
        start_watch: impl FnOnce() -> Watch<'a>,
    ) -> Result<Watch<'a>> {
        let algorithm = self.settings.algorithm;
        if algorithm == Algorithm::BreadthFirst && problem.cost().is_weighted() {
            return Err(Error::invalid(
                "the algorithm bfs is unsound with weights: it finds the fewest moves, which may cost more",
            ));
        }
        let heuristic = self.variant_heuristic_for(problem)?;
        with_node_size!(problem.tiles.len(), CELLS => {
            let space = Space::<CELLS>::new(problem, &heuristic, techniques, self.store.level);
            let (sides, run_beam): (_, RunBeam) = (Sides(vec![&space]), &|beam, _| beam.run_in(&space));
            let (watch, _busy) = (start_watch(), self.cores.occupy());
            let mut beams = self.beams(problem, (&sides, run_beam), techniques, &watch);
            // The textbook search, which has no ordering, stays IDA*. So does a checkpoint with iterations.
            let tries_a_star = techniques.has(Technique::Ordering) && watch.with(|progress| progress.iterations.is_empty());
            if algorithm != Algorithm::Ida || self.settings.weight.is_some() || tries_a_star && space.suits_a_star() {
                // Every thread may be running such a search.
                let memory = self.memory_for(problem) / self.settings.threads as u64;
                let limit = space.a_star(self.settings.weight.unwrap_or(1.0), memory, &mut *beams, &watch);
                limit.filter(|_| algorithm != Algorithm::Ida).into_iter().for_each(|limit| watch.stop(limit));
            }
            self.deepen(problem, &sides, techniques, &mut *beams, &watch);
            drop(beams);
            Ok(watch)
        })
    }

    /// The bytes that searches may take to remember boards.
    fn memory_for(&self, problem: &Problem) -> u64 {
        let free = (problem.tiles.len() > TINY_CELLS).then(available_memory).flatten();
        self.settings.limits.memory.unwrap_or(DEFAULT_MEMORY_LIMIT).min(free.map_or(u64::MAX, |free| free / 2))
    }
}
