//! Measures partitions on the same seeded boards, with tables that stay in memory.
//!
//! On a large shape, a board that can be solved in a moment is nothing like those that people wait for. There the boards
//! are random, and the nodes of one large iteration are sampled and not made.

use rayon::prelude::*;
use taquin_core::{
    Board, Device, HeuristicSpec, Move, Partition, Result, Solver, SolverBuilder, Status, TableId, Technique, in_pool,
};

use crate::BoardGenerator;

/// Boards are shuffled until a typical one takes about this many nodes, or they are as good as random.
const NODES_FOR_A_BOARD: u64 = 60_000;
const LONGEST_WALK: u32 = 1000;
/// No board may take more, so that a few hard ones cannot use up the time.
const MOST_NODES: u64 = 30 * NODES_FOR_A_BOARD;

const SAMPLED_ABOVE_CELLS: usize = 20;
const NODES_IN_A_SAMPLED_ITERATION: u64 = 1_000_000_000;
const MOST_STEPS: u64 = 40;

/// A board, and a shortest solution unless nodes are sampled.
pub type Sample = (Board, Vec<Move>);

pub struct Bench {
    /// Holds the tables that candidates share.
    base: Solver,
    goal: Board,
    generator: BoardGenerator,
    walk: u32,
    /// If nodes are sampled: how many iterations after the one for Manhattan distance.
    steps: Option<u64>,
}

impl Bench {
    pub fn new(builder: SolverBuilder, goal: &Board, seed: u64) -> Bench {
        let builder = builder.goal(goal.clone().into()).tables_in_memory().on_table_event(|_| {}).device(Device::Cpu);
        let base = builder
            .technique(Technique::Beam, false)
            .technique(Technique::WorkStealing, false)
            .node_limit(MOST_NODES)
            .build();
        let steps = (goal.shape().cells() > SAMPLED_ABOVE_CELLS).then_some(4);
        Bench { base, goal: goal.clone(), generator: BoardGenerator::new(goal, seed), walk: 20, steps }
    }

    /// A solver with its tables ready. With one side it needs only those of this goal, which are far fewer.
    pub fn solver(&self, partition: &Partition, both_sides: bool) -> Result<Solver> {
        let builder = self.base.to_builder().heuristic(HeuristicSpec::of_partition(partition));
        let solver = builder.technique(Technique::SideChoice, both_sides).build();
        solver.prepare(partition.shape).map(|_| solver)
    }

    /// The tables that a partition needs for this goal.
    pub fn tables(&self, partition: &Partition) -> Vec<TableId> {
        partition.tables([self.goal.blank()], true)
    }

    /// Frees every table but this partition's.
    pub fn keep_only(&self, partition: &Partition) {
        self.base.keep_only_tables(self.tables(partition));
    }

    /// Lengthens the shuffle, or raises the bound, until the boards are hard enough for this solver.
    pub fn calibrate(&mut self, solver: &Solver) -> Result<()> {
        loop {
            let boards = self.fresh_boards(21);
            let mut nodes = self.whole_searches(solver, &boards)?;
            nodes.sort_unstable();
            let median = nodes[nodes.len() / 2];
            match &mut self.steps {
                Some(steps) if *steps < MOST_STEPS && median < NODES_IN_A_SAMPLED_ITERATION => *steps += 1,
                None if self.walk < LONGEST_WALK && median < NODES_FOR_A_BOARD => self.walk += self.walk / 5,
                _ => return Ok(()),
            }
        }
    }

    /// Boards that have not been given before.
    pub fn fresh_boards(&mut self, count: usize) -> Vec<Board> {
        let Bench { generator, walk, steps, .. } = self;
        let board = |number| if steps.is_some() { generator.uniform() } else { generator.walk(*walk + number % 2) };
        (0..count as u32).map(board).collect()
    }

    /// Fresh boards, less those that are too hard to solve.
    pub fn samples(&mut self, solver: &Solver, count: usize) -> Result<Vec<Sample>> {
        let boards = self.fresh_boards(count);
        if self.steps.is_some() {
            return Ok(boards.into_iter().map(|board| (board, Vec::new())).collect());
        }
        let solve = |board: Board| {
            let outcome = solver.solve(&board)?;
            Ok(outcome.moves().filter(|_| outcome.status() == Status::Optimal).map(|moves| (board, moves.to_vec())))
        };
        in_pool(solver.threads(), || boards.into_par_iter().map(solve).filter_map(Result::transpose).collect())
    }

    /// Each board's nodes in a whole search.
    pub fn whole_searches(&self, solver: &Solver, boards: &[Board]) -> Result<Vec<u64>> {
        in_pool(solver.threads(), || boards.par_iter().map(|board| self.nodes(solver, board, None)).collect())
    }

    /// Each board's nodes when its solution is known, which leaves out the luck of the last iteration.
    pub fn proofs(&self, solver: &Solver, samples: &[Sample]) -> Result<Vec<u64>> {
        in_pool(solver.threads(), || {
            samples.par_iter().map(|(board, moves)| self.nodes(solver, board, Some(moves))).collect()
        })
    }

    fn nodes(&self, solver: &Solver, board: &Board, solution: Option<&[Move]>) -> Result<u64> {
        let search = solver.search(board);
        let nodes = match self.steps {
            // The sampler needs the batched kernel, and a partition that has none is never the quickest.
            Some(steps) => search.sampled_nodes(steps)?.unwrap_or(u64::MAX),
            None => solution.map_or(search, |moves| search.known_solution(moves)).solve()?.generated(),
        };
        solver.check_cancelled()?;
        Ok(nodes.max(1))
    }
}
