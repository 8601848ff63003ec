//! Carries a plan out: makes the space or the trees, and runs the algorithm on them.

use super::{
    engine::Engine,
    plan::{Guide, Method, Plan},
};
use crate::{
    Algorithm, Board, Goal, Limit, Problem, Result, Technique,
    approx::{BeamTurns, LargeTurns, RunBeam, is_large, reduce},
    heuristic::{Estimator, Loaded, variant::VariantHeuristic},
    search::{
        Iterations, Sides, TreeOptions, UpperBounds,
        algorithms::{
            BeamSearch, Order, Priority, Weight, accept_estimate, best_first, bidirectional, breadth_first, deepen,
            ida, rbfs,
        },
        grow_trees,
        progress::Watch,
        space::{
            Afresh, ByTile, Nibbles, Space, StandardSpace, TableValues,
            general::{GeneralSpace, Graph, with_node_size},
        },
        tree::Automaton,
    },
    sys::available_memory,
};

const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;
/// Up to this many cells A* cannot take much memory, and asking the system would take longer than the search.
const TINY_CELLS: usize = 10;

/// One search under way.
pub(super) struct Run<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub watch: &'a Watch<'a>,
}

impl Run<'_> {
    /// Searches a solvable problem until it is settled or a limit is reached.
    pub fn run(&self) -> Result<()> {
        let Run { engine, problem, plan, watch } = *self;
        let has_beams = plan.techniques.has(Technique::Beam);
        if is_large(problem.rules().shape) && has_beams && watch.limits.time.is_some() {
            watch.off_the_clock(|| engine.windows.prepare(problem.position()))?;
        }
        if !problem.is_standard() {
            self.run_general()?;
        } else if let Method::Textbook { algorithm, .. } = plan.method {
            self.run_standard(algorithm)?;
        } else {
            self.with_sides(plan.techniques.has(Technique::SideChoice), |sides, run_beam| {
                let _busy = engine.cores.occupy();
                self.deepen(sides, &mut *self.beams(sides, run_beam));
            })?;
        }
        let owes_solution = watch.limit() == Some(Limit::Time) || has_beams;
        if owes_solution && watch.bounds(|bounds| bounds.best().is_none()) {
            watch.bounds(|bounds| bounds.offer(reduce(problem.position())));
        }
        Ok(())
    }

    /// Calls `work` with the problem's tree from the start, and with the one from the goal too if `both` and there is one.
    pub fn with_sides<R>(&self, both: bool, work: impl FnOnce(&Sides, RunBeam) -> R) -> Result<R> {
        let Run { engine, problem, plan, watch } = *self;
        // A tree with no heuristic would take for ever to list solutions.
        let guide = match plan.guide {
            Guide::Zero if engine.settings.heuristic.is_default() => Guide::Distances,
            Guide::Zero => Guide::Named,
            guide => guide,
        };
        if !problem.is_standard() {
            let (heuristic, _) = watch.off_the_clock(|| engine.general_heuristic(problem, guide))?;
            return Ok(with_node_size!(problem.tiles().len(), CELLS => {
                let graph = self.graph::<CELLS>(problem, &heuristic);
                work(&Sides(vec![&graph]), &|beam, _| beam.run_in(&graph))
            }));
        }
        let (heuristic, start) =
            (watch.off_the_clock(|| engine.standard_heuristic(problem, guide))?, problem.position());
        let catalogues = |position: &_, nodes| {
            engine.catalogues.worth((&engine.settings, &engine.store), position, nodes, &watch.limits)
        };
        let (techniques, level, workspaces) = (plan.techniques, engine.store.level, &*engine.workspaces);
        let options = TreeOptions { techniques, level, workspaces, catalogues: Some(&catalogues) };
        let trees =
            grow_trees(&heuristic, &[start, &start.reversed()][..1 + usize::from(both)], options, Some(&engine.gpu))?;
        let sides = Sides(trees.iter().map(|tree| &**tree).collect());
        Ok(work(&sides, &|beam, side| beam.run_from(&sides, side, start)))
    }

    fn graph<'a, const CELLS: usize>(&self, problem: &'a Problem, heuristic: &'a VariantHeuristic) -> Graph<'a, CELLS> {
        Graph::new(problem, heuristic, self.plan.techniques, self.engine.store.level)
    }

    fn beams<'a>(&'a self, sides: &'a Sides, run_beam: RunBeam<'a>) -> Box<dyn UpperBounds + 'a> {
        let Run { engine, problem, plan, watch } = *self;
        if is_large(problem.rules().shape) && plan.techniques.has(Technique::Beam) {
            return Box::new(LargeTurns::new(problem, run_beam, &engine.windows, watch, &engine.cores));
        }
        Box::new(BeamTurns::new((sides, run_beam), problem.position(), plan.techniques, watch, &engine.cores))
    }

    fn deepen(&self, sides: &Sides, beams: &mut dyn UpperBounds) {
        let Run { engine, problem, plan, watch } = *self;
        if sides.tree(0).on_gpu().is_none() {
            engine.gpu.pass_over();
        }
        let parity = plan.techniques.has(Technique::Parity).then(|| u64::from(problem.position().blank_distance() % 2));
        deepen(Iterations::new(sides, plan.techniques, watch, &engine.cores), beams, parity, watch);
    }

    /// Runs a textbook algorithm on the smallest nodes that hold this board and this heuristic.
    fn run_standard(&self, algorithm: Algorithm) -> Result<()> {
        let Run { engine, problem, plan, watch } = *self;
        let heuristic = watch.off_the_clock(|| engine.standard_heuristic(problem, plan.guide))?;
        let ends = [problem.arrangement(), Board::of_whole_set(problem.rules().shape, problem.tiles().into())];
        macro_rules! run {
            ($packing:ty, $carried:expr) => {{
                let space = |end: usize| Ok(StandardSpace::<$packing, _>::new($carried, ends[end].clone()));
                self.run_textbook(space, ends[0].tiles())
            }};
        }
        let homes = [problem.position().blank_home(), problem.position().blank()];
        let tables = match &*heuristic {
            Loaded::Additive(tables) => Some(tables).filter(|tables| {
                homes[..1 + usize::from(algorithm.is_bidirectional())]
                    .iter()
                    .all(|&home| tables.patterns_for(home) <= TableValues::MOST_PATTERNS)
            }),
            _ => None,
        };
        // Each kind of node is another copy of every algorithm, which a browser would have to download.
        if cfg!(target_family = "wasm") {
            return run!([u8; 256], Afresh(&heuristic));
        }
        match (&*heuristic, tables, problem.tiles().len()) {
            (Loaded::Tiles(tiles), _, ..=16) => {
                run!(Nibbles, ByTile(tiles.tile_costs().expect("it is a sum over tiles")))
            }
            (_, Some(tables), ..=16) => run!(Nibbles, TableValues(tables)),
            (_, Some(tables), _) => run!([u8; 32], TableValues(tables)),
            (.., ..=16) => run!(Nibbles, Afresh(&heuristic)),
            (.., ..=32) => run!([u8; 32], Afresh(&heuristic)),
            _ => run!([u8; 256], Afresh(&heuristic)),
        }
    }

    /// Without its tables, the search runs only until building them would have paid. Then it goes on with them.
    fn run_general(&self) -> Result<()> {
        let Run { engine, problem, plan, watch } = *self;
        loop {
            let (heuristic, rent) = watch.off_the_clock(|| engine.general_heuristic(problem, plan.guide))?;
            let ran = watch
                .renting(rent, || with_node_size!(problem.tiles().len(), CELLS => self.run_graph::<CELLS>(&heuristic)));
            if let Some(result) = ran {
                return result;
            }
        }
    }

    fn run_graph<const CELLS: usize>(&self, heuristic: &VariantHeuristic) -> Result<()> {
        let Run { engine, problem, plan, watch } = *self;
        let graph = self.graph::<CELLS>(problem, heuristic);
        let Method::Deepening { may_try_a_star } = plan.method else {
            // Tables that lead to the start would have to be built for each board, so a backward search has none.
            let is_bidirectional = engine.settings.algorithm.is_bidirectional();
            let back = is_bidirectional
                .then(|| Problem::new(&problem.goal_board(), &Goal::Board(problem.board().clone()), problem.cost()));
            let back = back.transpose()?.map(|back| (engine.settings.heuristic.without_tables(&back), back));
            let space = |end: usize| match (end, &back) {
                (1, Some((heuristic, back))) => Ok(GeneralSpace::new(&self.graph::<CELLS>(back, heuristic))),
                _ => Ok(GeneralSpace::new(&graph)),
            };
            return self.run_textbook(space, problem.arrangement().tiles());
        };
        let (sides, run_beam): (_, RunBeam) = (Sides(vec![&graph]), &|beam, _| beam.run_in(&graph));
        let (_busy, mut beams) = (engine.cores.occupy(), self.beams(&sides, run_beam));
        let mut space = GeneralSpace::new(&graph);
        // A checkpoint with iterations goes on with them. If A* runs out of memory, IDA* takes over.
        if may_try_a_star && space.suits_a_star() && watch.with(|progress| progress.iterations.is_empty()) {
            // Every thread may be running such a search.
            let (root, memory) = (space.node(problem.tiles())?, self.memory() / engine.settings.threads as u64);
            best_first(&mut space, root, (Order::Sum(Weight::ONE), memory), Some(&mut *beams), watch)?;
        }
        self.deepen(&sides, &mut *beams);
        Ok(())
    }

    /// `space` makes the space that leads to the goal, given 0, or to the start, given 1.
    fn run_textbook<S: Space>(&self, space: impl Fn(usize) -> Result<S>, goal: &[u8]) -> Result<()> {
        let Run { engine, problem, plan, watch } = *self;
        let Method::Textbook { algorithm, weight, width } = plan.method else {
            unreachable!("the plan has a textbook")
        };
        engine.gpu.pass_over();
        let keeps_boards = !matches!(algorithm, Algorithm::Ida | Algorithm::Iddfs | Algorithm::Rbfs);
        let _turn = keeps_boards.then(|| watch.off_the_clock(|| engine.memory_turn.lock()));
        let (_busy, mut forward, weight) = (engine.cores.occupy(), space(0)?, Weight(weight));
        let (root, memory) = (forward.node(problem.tiles())?, if keeps_boards { self.memory() } else { 0 });
        watch.with(|progress| progress.estimate = forward.estimate(&root));
        if forward.is_goal(&root) {
            watch.bounds(|bounds| bounds.offer(Vec::new()));
            return Ok(());
        }
        let mut in_order = |order| best_first(&mut forward, root, (order, memory), None, watch);
        let limit = match algorithm {
            Algorithm::AStar | Algorithm::UniformCost => in_order(Order::Sum(weight))?,
            Algorithm::Greedy => in_order(Order::Estimate)?,
            Algorithm::DepthFirst => in_order(Order::Deepest)?,
            Algorithm::BreadthFirst => breadth_first(&mut forward, root, memory, watch)?,
            Algorithm::Beam => {
                let beam = BeamSearch { width, memory, greed: None, patience: usize::MAX };
                beam.run(&mut forward, root, &mut watch.meter(), watch)?.limit
            }
            Algorithm::Mm | Algorithm::Bae => {
                let priority = if algorithm == Algorithm::Mm { Priority::MeetInTheMiddle } else { Priority::WithError };
                bidirectional(&mut [forward, space(1)?], [problem.tiles(), goal], (priority, memory), watch)?
            }
            Algorithm::Rbfs => rbfs(&mut forward, root, weight, watch).map(|()| None)?,
            Algorithm::Auto | Algorithm::Ida | Algorithm::Iddfs => {
                let automaton = Automaton::for_rules(problem.rules(), plan.techniques.has(Technique::Automaton));
                ida(&mut forward, root, weight, (plan.techniques, &automaton), watch).map(|()| None)?
            }
        };
        limit.into_iter().for_each(|limit| watch.stop(limit));
        // A search that ignores the heuristic still reports the bound of one that the user has named.
        if plan.guide == Guide::Zero && !engine.settings.heuristic.is_default() {
            let estimate = watch.off_the_clock(|| engine.estimate(problem))?;
            accept_estimate(estimate, watch);
        }
        Ok(())
    }

    /// The bytes that searches may take to remember boards.
    fn memory(&self) -> u64 {
        let free = (self.problem.tiles().len() > TINY_CELLS).then(available_memory).flatten();
        self.watch.limits.memory.unwrap_or(DEFAULT_MEMORY_LIMIT).min(free.map_or(u64::MAX, |free| free / 2))
    }
}
