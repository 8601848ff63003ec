//! Whole state spaces, against breadth-first search.

use std::ops::ControlFlow;

use rayon::prelude::*;
use taquin::{Board, Cost, Move, Problem, Status};

use crate::truth::*;

#[test]
fn every_8_puzzle_gets_its_optimal_length() {
    let (goal, solver) = (goal("3x3"), solver("4-4").tables_in_memory().build());
    let truth = breadth_first(&goal);
    assert_eq!(truth.len(), 181_440);
    let mut boards: Vec<_> = truth.iter().collect();
    boards.sort_by_key(|(board, _)| board.tiles());
    boards
        .par_iter()
        .step_by(boards.len() / crate::truth::cases(181_440) as usize)
        .for_each(|&(board, &(distance, _))| assert_optimal(&solver.solve(board).unwrap(), board, &goal, distance));
}

#[test]
#[ignore = "slow"]
fn every_8_puzzle_has_its_count_of_optimal_solutions() {
    let (goal, solver) = (goal("3x3"), solver("4-4").tables_in_memory().build());
    let count = |(board, (_, paths)): (Board, (u32, u64))| {
        let mut solutions: Vec<Vec<Move>> = Vec::new();
        let gather = |moves: &[Move]| {
            solutions.push(moves.to_vec());
            ControlFlow::Continue(())
        };
        solver.search(&board).optimal_solutions(gather).unwrap();
        assert!(solutions.len() as u64 == paths && solutions.is_sorted_by(|a, b| a < b), "{board}");
        paths
    };
    let counts: Vec<u64> = breadth_first(&goal).into_par_iter().map(count).collect();
    assert_eq!((counts.iter().sum::<u64>(), counts.iter().max()), (500_881, Some(&64)));
}

#[test]
fn optimal_first_moves_are_those_that_come_nearer() {
    let (goal, solver) = (goal("2x4"), solver("default").build());
    let truth = breadth_first(&goal);
    for (board, (distance, _)) in &truth {
        let is_nearer = |step: &Move| board.after(&[*step]).is_ok_and(|next| truth[&next].0 < *distance);
        assert_eq!(
            solver.search(board).optimal_first_moves().unwrap(),
            Move::ALL.into_iter().filter(is_nearer).collect::<Vec<_>>()
        );
    }
}

#[test]
#[ignore = "slow"]
fn every_home_of_the_blank_gets_optimal_lengths() {
    let solver = solver("default").build();
    for (shape, stride) in [("2x2", 1), ("2x3", 1), ("3x2", 1), ("2x4", 3), ("4x2", 3), ("3x3", 41)] {
        (0..goal(shape).tiles().len()).into_par_iter().for_each(|home| {
            let goal = goal_with_home(shape, home);
            for (board, (distance, _)) in breadth_first(&goal).into_iter().step_by(stride) {
                assert_optimal(
                    &solver.search(&board).towards(&goal.clone().into()).solve().unwrap(),
                    &board,
                    &goal,
                    distance,
                );
            }
        });
    }
}

fn arrangements(cells: u8) -> Vec<Vec<u8>> {
    (0..cells).fold(vec![Vec::new()], |shorter, tile| {
        let insert_everywhere =
            |tiles: Vec<u8>| (0..=tiles.len()).map(move |at| [&tiles[..at], &[tile], &tiles[at..]].concat());
        shorter.into_iter().flat_map(insert_everywhere).collect()
    })
}

#[test]
fn parity_tells_exactly_the_reachable_arrangements() {
    let solver = solver("default").build();
    for (shape, homes) in [("2x2", 4), ("2x3", 6), ("3x2", 6), ("2x4", crate::truth::cases(8))] {
        let cells = goal(shape).tiles().len();
        for goal in (0..homes as usize).map(|home| goal_with_home(shape, home)) {
            let reachable = breadth_first(&goal);
            for board in arrangements(cells as u8).into_iter().map(|tiles| Board::new(goal.shape(), tiles).unwrap()) {
                assert_eq!(
                    Problem::new(&board, &goal.clone().into(), &Cost::SingleTile).unwrap().is_solvable(),
                    reachable.contains_key(&board),
                    "{board}"
                );
                if !reachable.contains_key(&board) {
                    assert_eq!(
                        solver.search(&board).towards(&goal.clone().into()).solve().unwrap().status(),
                        Status::Unsolvable
                    );
                }
            }
        }
    }
}
