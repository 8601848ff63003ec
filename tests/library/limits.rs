//! Searches that stop early, and go on.

use std::{sync::atomic::AtomicBool, time::Duration};

use taquin::{Algorithm, Checkpoint, ErrorKind, Limit, Status, Technique, study::BoardGenerator};

use crate::truth::*;

#[test]
fn with_no_time_every_shape_and_goal_still_gets_a_solution() {
    let solver = solver("manhattan").time_limit(Duration::ZERO).build();
    for (rows, cols) in (2..=16).flat_map(|rows| (2..=16).map(move |cols| (rows, cols))) {
        let shape = format!("{rows}x{cols}");
        for goal in random_boards(&goal(&shape), if rows * cols < 40 { 30 } else { 2 }, 1) {
            let board = BoardGenerator::new(&goal, 2).uniform();
            assert_reaches(&board, solver.search(&board).goal(&goal).solve().unwrap().moves().unwrap(), &goal);
        }
    }
}

#[test]
fn bounds_under_a_limit_enclose_the_optimum() {
    let (goal, judge) = (goal("4x4"), solver("7-8").build());
    let by_nodes = [0, 1, 1000, 3_000_000].map(|nodes| (solver("linear-conflict").node_limit(nodes), nodes));
    let by_time =
        ["manhattan", "5-5-5"].map(|heuristic| (solver(heuristic).time_limit(Duration::from_millis(15)), u64::MAX));
    for (builder, most_nodes) in by_nodes.into_iter().chain(by_time) {
        let limited = builder.threads(1).build();
        for board in random_boards(&goal, 12, 3) {
            let (outcome, optimum) = (limited.solve(&board).unwrap(), judge.solve(&board).unwrap().length().unwrap());
            assert_reaches(&board, outcome.moves().unwrap(), &goal);
            assert!(
                (outcome.lower_bound()..=outcome.length().unwrap()).contains(&optimum)
                    && outcome.generated() <= most_nodes
            );
            assert_eq!(outcome.status() == Status::Optimal, outcome.limit().is_none());
            assert_eq!(outcome.status() == Status::Optimal, outcome.lower_bound() == outcome.length().unwrap());
        }
    }
}

#[test]
fn hungry_searches_stop_at_their_memory_limit() {
    let board = &random_boards(&goal("4x4"), 1, 4)[0];
    for algorithm in [Algorithm::AStar, Algorithm::BreadthFirst] {
        let outcome = solver("misplaced").algorithm(algorithm).memory_limit(1_000_000).build().solve(board).unwrap();
        assert_eq!((outcome.status(), outcome.limit()), (Status::Limit, Some(Limit::Memory)));
        assert!(outcome.lower_bound() > 10 && outcome.generated() < 100_000);
    }
}

#[test]
fn a_raised_flag_stops_a_search() {
    let (board, solver) = (&random_boards(&goal("6x6"), 1, 5)[0], solver("default").build());
    let outcome = solver.search(board).cancel(&AtomicBool::new(true)).solve().unwrap();
    assert_eq!((outcome.status(), outcome.limit()), (Status::Bounded, Some(Limit::Cancelled)));
}

#[test]
fn a_search_resumed_many_times_ends_optimal_and_repeats_little() {
    let (goal, judge) = (goal("4x4"), solver("7-8").build());
    let is_long = |board: &_| (15_000..30_000).contains(&judge.solve(board).unwrap().generated());
    let board = random_boards(&goal, 60, 6).into_iter().find(is_long).unwrap();
    let builder = solver("manhattan").technique(Technique::Beam, false).threads(2);
    let whole = builder.clone().threads(1).build().solve(&board).unwrap();
    let solver = builder.node_limit(whole.generated() / 8).build();
    let (mut outcome, mut runs) = (solver.solve(&board).unwrap(), 1);
    while outcome.status() != Status::Optimal {
        let checkpoint: Checkpoint = outcome.checkpoint().to_string().parse().unwrap();
        (outcome, runs) = (solver.search(&board).resume(&checkpoint).solve().unwrap(), runs + 1);
        assert!(runs < 24, "resuming makes no headway");
    }
    assert!(runs > 3);
    assert_optimal(&outcome, &board, &goal, judge.solve(&board).unwrap().length().unwrap());
}

#[test]
fn a_checkpoint_that_is_foreign_damaged_or_newer_is_refused() {
    let (boards, solver) = (random_boards(&goal("4x4"), 2, 7), solver("manhattan").node_limit(100).build());
    let checkpoint = solver.solve(&boards[0]).unwrap().checkpoint();
    assert_eq!(solver.search(&boards[1]).resume(&checkpoint).solve().unwrap_err().kind(), ErrorKind::InvalidInput);
    let kind = |from, to| checkpoint.to_string().replacen(from, to, 1).parse::<Checkpoint>().unwrap_err().kind();
    assert_eq!(kind("\"lower_bound\":", "\"lower_bound\":1"), ErrorKind::InvalidInput);
    assert_eq!(kind(" 1 ", " 2 "), ErrorKind::NewerFormat);
}
