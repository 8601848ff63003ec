//! The learned beam, and what uses it.

use std::time::Duration;

use taquin::{
    Board, Cost, Goal, Move, MovesOf, Solver, SolverBuilder,
    batch::{Job, Task},
    formats::read_claims,
    judge::Judge,
};
use taquin_beam::{Beam, Layout, Metric, Network, Score, Step, Weights};

use crate::{dijkstra::cheapest, truth::*};

fn homes(board: &Board, goal: &Board) -> Vec<u8> {
    board.tiles().iter().map(|tile| goal.tiles().iter().position(|other| other == tile).unwrap() as u8).collect()
}

fn path(beam: &Beam, index: usize) -> Vec<Move> {
    beam.path(beam.depth(), index).iter().flat_map(|run| vec![Move::ALL[run.direction]; run.length]).collect()
}

fn network(metric: Metric, board: &Board) -> Network {
    Network::new(Weights::suiting(metric, board.tiles().len()).built_in().unwrap()).unwrap()
}

#[test]
fn scores_that_are_updated_slide_by_slide_are_those_of_the_whole_board() {
    for (shape, home) in [("5x5", 24), ("2x9", 3), ("7x3", 10), ("6x8", 0), ("16x16", 255), ("16x16", 37)] {
        for (metric, is_transposed) in [(Metric::SingleTile, false), (Metric::MultiTile, true)] {
            let goal = goal_with_home(shape, home);
            let board = &random_boards(&goal, 1, 1)[0];
            let layout = Layout::new(goal.shape().rows(), goal.shape().cols(), home, is_transposed);
            let network = network(metric, board);
            let score = Score::new(&layout, &network);
            let mut beam = Beam::new(&score, metric, &homes(board, &goal), 8);
            while beam.depth() < 20 && beam.advance(8, usize::MAX) == Step::Deeper {
                for index in 0..beam.width() {
                    let reached = homes(&board.after(&path(&beam, index)).unwrap(), &goal);
                    assert_eq!((beam.homes(index), beam.score(index)), (&reached[..], score.of(&reached)), "{board}");
                }
            }
            assert_eq!(beam.depth(), 20);
        }
    }
}

#[test]
fn a_beam_that_keeps_every_board_is_breadth_first_search() {
    for (metric, cost) in [(Metric::SingleTile, Cost::SingleTile), (Metric::MultiTile, Cost::MultiTile)] {
        let goal = goal_with_home("2x3", 1);
        let (layout, network) = (Layout::new(2, 3, 1, false), network(metric, &goal));
        let score = Score::new(&layout, &network);
        for (board, optimum) in cheapest(&goal, &goal.clone().into(), &cost).into_iter().filter(|it| it.0 != goal) {
            let mut beam = Beam::new(&score, metric, &homes(&board, &goal), 360);
            while beam.advance(360, usize::MAX) == Step::Deeper {}
            assert_reaches(&board, &path(&beam, 0), &goal);
            assert_eq!(beam.depth() as f64, optimum, "{board}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn beams_beat_the_reduction_on_every_kind_of_rectangle_in_both_metrics() {
    for (shape, home) in [("6x6", 35), ("7x9", 30), ("3x14", 0), ("16x2", 9), ("12x12", 17)] {
        for cost in [Cost::SingleTile, Cost::MultiTile] {
            let goal = goal_with_home(shape, home);
            let board = &random_boards(&goal, 1, 2)[0];
            let builder = || solver("manhattan").cost(cost.clone()).goal(goal.clone().into());
            let solve = |builder: SolverBuilder| builder.build().solve(board).unwrap();
            let reduced = solve(builder().node_limit(0));
            let factor = reduced.cost().unwrap() / reduced.cost_lower_bound() * 0.85;
            let improved = solve(builder().within(factor));
            assert_reaches(board, improved.moves().unwrap(), &goal);
            assert!(improved.limit().is_none() && improved.cost().unwrap() <= factor * improved.cost_lower_bound());
        }
    }
}

#[test]
fn a_short_limit_builds_no_tables_of_another_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let builder = Solver::builder().pdb_dir(folder.path()).cost(Cost::MultiTile);
    let solver = builder.time_limit(Duration::from_millis(300)).build();
    for shape in ["5x5", "6x6"] {
        let board = &random_boards(&goal(shape), 1, 1)[0];
        assert_reaches(board, solver.solve(board).unwrap().moves().unwrap(), &goal(shape));
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_review_of_a_large_board_has_true_shortcuts_and_no_bound_that_another_line_beats() {
    let (goal, solver) = (goal("6x6"), solver("manhattan").node_limit(300).build());
    let board = &random_boards(&goal, 1, 3)[0];
    let moves = solver.solve(board).unwrap().moves().unwrap().to_vec();
    let job = Job::new(1, "test", Task::new(board, &Goal::BlankLast, &Cost::SingleTile).unwrap());
    let claims = read_claims(&MovesOf::Blank.letters(&moves), "test", MovesOf::Blank, std::slice::from_ref(&job));
    let verdict = Judge::new(&solver).reviewing(true).verdict(&job, claims.get(&1)).unwrap();

    let mut shortened = moves.clone();
    for shortcut in verdict.shortcuts.iter().rev() {
        shortened.splice(shortcut.moves.clone(), shortcut.replacement.iter().copied());
    }
    let saved: f64 = verdict.shortcuts.iter().map(|shortcut| shortcut.saving).sum();
    assert_reaches(board, &shortened, &goal);
    assert!(saved >= 20.0 && (moves.len() - shortened.len()) as f64 == saved, "{saved}");

    let review = verdict.review.unwrap();
    assert!(review.windows(2).all(|pair| (pair[0].distance - pair[1].distance).abs() == 1.0));
    assert!(review[0].distance <= shortened.len() as f64 + 1.0);
}
