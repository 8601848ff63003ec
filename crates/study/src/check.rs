//! Tests a heuristic against true distances.

use std::mem;

use derive_more::Display;
use rayon::prelude::*;
use taquin_core::{Board, Estimates, HeuristicSpec, Move, Position, Result, Shape, Solver, in_pool};

use super::{BoardGenerator, sphere::layers};

/// Up to this size every board is tested.
const EXHAUSTIVE_CELLS: usize = 10;
/// Up to this size random boards can be solved for their true distance.
const SOLVED_CELLS: usize = 16;
const BOARDS_AT_ONCE: usize = 10_000;
const NODES_FOR_A_SAMPLE: u64 = 2_000_000;

/// What [`check_heuristic`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeuristicCheck {
    /// How many boards were tested.
    pub boards: u64,
    /// Whether that is every solvable board, which makes the result a proof.
    pub is_exhaustive: bool,
    /// A board whose estimate is above the length of a solution. Searches may then give wrong answers.
    pub overestimate: Option<Counterexample>,
    /// A move that changes the estimate by more than 1. The searches here stay optimal all the same.
    pub inconsistency: Option<Counterexample>,
    /// A move after which the updated estimate is not the one worked out afresh.
    pub wrong_update: Option<Counterexample>,
}

/// A board that shows a heuristic's fault. `Display` explains it.
#[derive(Display, Clone, Debug)]
#[display("{board} {explanation}")]
pub struct Counterexample {
    board: Board,
    explanation: String,
}

impl Counterexample {
    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }
}

impl HeuristicCheck {
    fn merged(self, other: HeuristicCheck) -> HeuristicCheck {
        HeuristicCheck {
            boards: self.boards + other.boards,
            is_exhaustive: self.is_exhaustive,
            overestimate: self.overestimate.or(other.overestimate),
            inconsistency: self.inconsistency.or(other.inconsistency),
            wrong_update: self.wrong_update.or(other.wrong_update),
        }
    }
}

/// Tests the solver's heuristic for admissibility and consistency on a shape, with the solver's goal.
///
/// Up to 10 cells it tests every board. Beyond that it tests the boards nearest the goal, and those along solutions
/// of `samples` seeded boards, which the default heuristic finds.
///
/// # Errors
/// As [`Solver::prepare`].
pub fn check_heuristic(solver: &Solver, shape: Shape, samples: usize, seed: u64) -> Result<HeuristicCheck> {
    const NEAREST_BOARDS: u64 = 50_000;
    let goal = solver.standard_goal(shape, "the test of a heuristic")?;
    let heuristic = solver.estimates(&goal)?;
    let check_all = |boards: Vec<(Board, u32)>| {
        solver.check_cancelled()?;
        let checks = boards.into_par_iter().map(|(board, length)| check_board(&heuristic, board, length, &goal));
        in_pool(solver.threads(), || checks.try_reduce(HeuristicCheck::default, |a, b| Ok(a.merged(b))))
    };
    let mut check = HeuristicCheck { is_exhaustive: shape.cells() <= EXHAUSTIVE_CELLS, ..Default::default() };
    for (distance, layer) in (0..).zip(layers(&goal)) {
        check = check.merged(check_all(layer.into_iter().map(|board| (board, distance)).collect())?);
        if !check.is_exhaustive && check.boards > NEAREST_BOARDS {
            break;
        }
    }
    let judge = if shape.cells() <= SOLVED_CELLS { HeuristicSpec::default() } else { "linear-conflict".parse()? };
    let judge = solver.with_default_search().heuristic(judge).node_limit(NODES_FOR_A_SAMPLE).build();
    let mut generator = BoardGenerator::new(&goal, seed);
    let mut along = Vec::new();
    for sample in (0..samples).take_while(|_| shape.cells() > EXHAUSTIVE_CELLS) {
        let mut board =
            if shape.cells() <= SOLVED_CELLS { generator.uniform() } else { generator.walk(20 + sample as u32 % 40) };
        let outcome = judge.solve(&board)?;
        let moves = outcome.moves().unwrap_or_default();
        for (left, &step) in (1..=moves.len() as u32).rev().zip(moves) {
            along.push((board.clone(), left));
            board.slide(step);
        }
        if along.len() >= BOARDS_AT_ONCE || sample + 1 == samples || solver.is_cancelled() {
            check = check.merged(check_all(mem::take(&mut along))?);
        }
    }
    Ok(check)
}

fn check_board(heuristic: &Estimates, board: Board, length: u32, goal: &Board) -> Result<HeuristicCheck> {
    let position = Position::new(&board, goal)?;
    let value = heuristic.of(&position)?;
    let example = |explanation: String| Some(Counterexample { board: board.clone(), explanation });
    let mut check = HeuristicCheck { boards: 1, ..Default::default() };
    if value > length {
        check.overestimate = example(format!("is estimated at {value}, and {length} moves solve it"));
    }
    for step in Move::each_in(board.shape().legal_moves(board.blank())) {
        let updated = heuristic.updated(&position, step)?;
        let afresh = heuristic.of(&Position::new(&board.after(&[step])?, goal)?)?;
        if afresh.abs_diff(value) > 1 {
            check.inconsistency =
                example(format!("is estimated at {value}, and at {afresh} after the blank moves {step}"));
        }
        if updated != afresh {
            check.wrong_update =
                example(format!("is updated to {updated} when the blank moves {step}, and not to {afresh}"));
        }
    }
    Ok(check)
}
