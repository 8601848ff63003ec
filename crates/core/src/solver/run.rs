//! Carries a plan out: makes the space or the trees, and runs the algorithm on them.

use super::{
    front::Solver,
    plan::{HeuristicChoice, Method, Plan},
};
use crate::{
    Algorithm, Board, Goal, Limit, Problem, Result, Technique,
    approx::{BeamTurns, Beams, Effort, LargeTurns, greedy_beam_in, is_large},
    heuristic::{Loaded, additive::Additive, variant::VariantHeuristic},
    search::{
        Iterations, Sides, TreeOptions, UpperBounds,
        algorithms::{Hook, Weight, a_star, deepen, outgrown_limit},
        grow_trees,
        progress::Monitor,
        space::{
            Afresh, Nibbles, Reached, Space, StandardSpace, TableValues,
            variant::{Graph, VariantSpace, with_node_size},
        },
    },
    sys::available_memory,
};

/// Up to this size a search with tables proves any board soon enough.
pub const QUICKLY_PROVED_CELLS: usize = 16;
const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;
/// Up to this many cells A* cannot take much memory, and asking the system would take longer than the search.
const TINY_CELLS: usize = 10;

/// One search under way.
pub struct Run<'a> {
    pub solver: &'a Solver,
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub monitor: &'a Monitor<'a>,
}

impl Run<'_> {
    /// Searches a solvable problem until it is settled or a limit is reached.
    pub fn run(&self) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;

        if !problem.is_standard() {
            self.run_variant()?;
        } else if let Method::Textbook(algorithm) = plan.method {
            self.run_standard(algorithm)?;
        } else {
            self.with_sides(true, |sides| {
                let _busy = solver.shared.cores.occupy();
                self.deepen(sides, &mut *self.turns(sides, self.beams()));
            })?;
        }
        let owes_solution = monitor.limit() == Some(Limit::Time) || plan.techniques.has(Technique::Beam);
        if owes_solution && monitor.bounds().best().is_none() {
            self.beams().reduce();
        }
        Ok(())
    }

    /// Calls `work` with the problem's tree from the start, and with the one from the goal too if `both` and the plan has one.
    pub fn with_sides<R>(&self, both: bool, work: impl FnOnce(&Sides) -> R) -> Result<R> {
        let Run { solver, problem, plan, monitor } = *self;
        // A tree with no heuristic would take for ever to list solutions.
        let choice = match plan.heuristic {
            HeuristicChoice::Zero if solver.settings.heuristic.is_default() => HeuristicChoice::Distances,
            HeuristicChoice::Zero => HeuristicChoice::Named,
            choice => choice,
        };
        if !problem.is_standard() {
            let (heuristic, _) = monitor.off_the_clock(|| solver.variant_heuristic(problem, choice))?;
            return Ok(with_node_size!(problem.tiles().len(), CELLS => {
                let graph = self.graph::<CELLS>(problem, &heuristic);
                work(&Sides(vec![&graph]))
            }));
        }
        let heuristic = monitor.off_the_clock(|| solver.standard_heuristic(problem, choice))?;
        let start = problem.position();
        let catalogues = |position: &_, nodes| solver.catalogue_worth(position, nodes, &monitor.limits);
        let techniques = plan.techniques;
        let options = TreeOptions {
            techniques,
            level: solver.store.level,
            workspaces: &solver.shared.workspaces,
            catalogues: Some(&catalogues),
        };
        let reversed = start.reversed();
        let roots = if both && techniques.has(Technique::SideChoice) { vec![start, &reversed] } else { vec![start] };
        let trees = grow_trees(&heuristic, &roots, options, Some(&solver.gpu))?;
        Ok(work(&Sides(trees.iter().map(Box::as_ref).collect())))
    }

    fn graph<'a, const CELLS: usize>(&self, problem: &'a Problem, heuristic: &'a VariantHeuristic) -> Graph<'a, CELLS> {
        Graph::new(problem, heuristic, self.plan.techniques, self.solver.store.level)
    }

    fn beams(&self) -> Beams<'_> {
        let Run { solver, problem, monitor, .. } = *self;
        Beams { problem, networks: &solver.networks, greedy: None, monitor, cores: &solver.shared.cores }
    }

    /// The schedule by which the beams take turns with the proof.
    fn turns<'a>(&self, sides: &'a Sides, beams: Beams<'a>) -> Box<dyn UpperBounds + 'a> {
        let is_on = self.plan.techniques.has(Technique::Beam);
        if is_large(self.problem.rules().shape) && is_on {
            return Box::new(LargeTurns::new(beams));
        }
        Box::new(BeamTurns::new(sides, beams, is_on))
    }

    fn deepen(&self, sides: &Sides, beams: &mut dyn UpperBounds) {
        let Run { solver, problem, plan, monitor } = *self;
        if sides[0].on_gpu().is_none() {
            solver.gpu.pass_over();
        }
        let parity = plan.techniques.has(Technique::Parity).then(|| u64::from(problem.position().blank_distance() % 2));
        deepen(Iterations::new(sides, plan.techniques, monitor, &solver.shared.cores), beams, parity, monitor);
    }

    /// Runs a textbook algorithm on the smallest nodes that hold this board and this heuristic.
    fn run_standard(&self, algorithm: Algorithm) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;
        let heuristic = monitor.off_the_clock(|| solver.standard_heuristic(problem, plan.heuristic))?;
        let ends = [problem.arrangement(), Board::of_whole_set(problem.rules().shape, problem.tiles().into())];
        macro_rules! run {
            ($packing:ty, $carried:expr) => {{
                let space = |end: usize| Ok(StandardSpace::<$packing, _>::new($carried, ends[end].clone()));
                self.run_textbook(space, ends[0].tiles())
            }};
        }
        let position = problem.position();
        let has_few_patterns = |tables: &&Additive| {
            let fits = |home: usize| tables.by_home[home].patterns.len() <= TableValues::MOST_PATTERNS;
            fits(position.blank_home()) && (!algorithm.is_bidirectional() || fits(position.blank()))
        };
        let tables = match &*heuristic {
            Loaded::Additive(tables) => Some(tables).filter(has_few_patterns),
            _ => None,
        };
        // Each kind of node is another copy of every algorithm, which a browser would have to download.
        if cfg!(target_family = "wasm") {
            return run!([u8; 256], Afresh(&heuristic));
        }
        match (&*heuristic, tables, problem.tiles().len()) {
            (Loaded::Tiles(tiles), _, ..=16) => run!(Nibbles, tiles),
            (_, Some(tables), ..=16) => run!(Nibbles, TableValues(tables)),
            (_, Some(tables), _) => run!([u8; 32], TableValues(tables)),
            (.., ..=16) => run!(Nibbles, Afresh(&heuristic)),
            (.., ..=32) => run!([u8; 32], Afresh(&heuristic)),
            _ => run!([u8; 256], Afresh(&heuristic)),
        }
    }

    /// Without its tables, the search runs only until building them would have paid. Then it goes on with them.
    fn run_variant(&self) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;
        loop {
            let (heuristic, delay) = monitor.off_the_clock(|| solver.variant_heuristic(problem, plan.heuristic))?;
            // The coach limits each hint, and on a small board its player would rather wait once for proofs.
            let is_small = problem.tiles().len() <= QUICKLY_PROVED_CELLS;
            let limit = if is_small { solver.settings.limits.time } else { monitor.limits.time };
            let ran = monitor.delaying_build(
                delay.map(|delay| delay.payer(limit)),
                || with_node_size!(problem.tiles().len(), CELLS => self.run_graph::<CELLS>(&heuristic)),
            );
            if let Some(result) = ran {
                return result;
            }
        }
    }

    fn run_graph<const CELLS: usize>(&self, heuristic: &VariantHeuristic) -> Result<()> {
        let Run { solver, problem, plan, monitor } = *self;
        let graph = self.graph::<CELLS>(problem, heuristic);
        let Method::Deepening { may_try_a_star } = plan.method else {
            // Tables that lead to the start would have to be built for each board, so a backward search has none.
            let is_bidirectional = solver.settings.algorithm.is_bidirectional();
            let back = is_bidirectional
                .then(|| Problem::new(&problem.goal_board(), &Goal::Board(problem.board().clone()), problem.cost()));
            let back = back.transpose()?.map(|back| (solver.settings.heuristic.without_tables(&back), back));
            let space = |end: usize| match (end, &back) {
                (1, Some((heuristic, back))) => Ok(VariantSpace::new(&self.graph::<CELLS>(back, heuristic))),
                _ => Ok(VariantSpace::new(&graph)),
            };
            return self.run_textbook(space, problem.arrangement().tiles());
        };
        let _busy = solver.shared.cores.occupy();
        let sides = Sides(vec![&graph]);
        let greedy = |width, effort: Effort| greedy_beam_in(&graph, width, effort, monitor);
        let mut beams = self.turns(&sides, Beams { greedy: Some(&greedy), ..self.beams() });
        let mut space = VariantSpace::new(&graph);
        // A checkpoint with iterations goes on with them. If A* runs out of memory, IDA* takes over.
        if may_try_a_star && space.suits_a_star() && monitor.progress().iterations.is_empty() {
            // Every thread may be running such a search.
            let mut hook = Hook::new(monitor, self.memory() / solver.settings.threads as u64);
            hook.helper = Some(&mut *beams);
            let start = Reached::root(space.node(problem.tiles())?);
            outgrown_limit(a_star(&mut space, start, Weight::ONE, &mut hook))?;
        }
        self.deepen(&sides, &mut *beams);
        Ok(())
    }

    /// The bytes that searches may take to remember boards.
    pub fn memory(&self) -> u64 {
        let free = (self.problem.tiles().len() > TINY_CELLS).then(available_memory).flatten();
        self.monitor.limits.memory.unwrap_or(DEFAULT_MEMORY_LIMIT).min(free.map_or(u64::MAX, |free| free / 2))
    }
}
