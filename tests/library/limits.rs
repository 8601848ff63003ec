//! Searches that stop early, and go on.

use std::{sync::atomic::AtomicBool, time::Duration};

use taquin::{Algorithm, Checkpoint, ErrorKind, Limit, Status, Technique, study::BoardGenerator};

use crate::truth::*;

#[test]
#[ignore = "slow"]
fn with_no_time_every_shape_and_goal_still_gets_a_solution() {
    let solver = solver("manhattan").time_limit(Duration::ZERO).build();
    for (rows, cols) in (2..=16).flat_map(|rows| (2..=16).map(move |cols| (rows, cols))) {
        let shape = format!("{rows}x{cols}");
        for goal in random_boards(&goal(&shape), if rows * cols < 40 { 30 } else { 2 }, 1) {
            let board = BoardGenerator::new(&goal, 2).uniform();
            assert_reaches(
                &board,
                solver.search(&board).towards(&goal.clone().into()).solve().unwrap().moves().unwrap(),
                &goal,
            );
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
        for board in random_boards(&goal, 1 + cases(11) as usize, 3) {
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
fn best_first_searches_stop_at_their_memory_limit() {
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
#[ignore = "slow"]
fn a_search_resumed_many_times_ends_optimal_and_repeats_little() {
    let (goal, judge) = (goal("4x4"), solver("7-8").build());
    let is_long = |board: &_| (15_000..30_000).contains(&judge.solve(board).unwrap().generated());
    let board = random_boards(&goal, 60, 6).into_iter().find(is_long).unwrap();
    // The first takes the general kernel, and the second the batched one.
    for heuristic in ["manhattan", "2-2-2-2-2-2-2-1"] {
        let builder = solver(heuristic).technique(Technique::Beam, false).threads(2);
        let whole = builder.clone().threads(1).build().solve(&board).unwrap();
        let solver = builder.node_limit(whole.generated() / 6).build();
        let (mut outcome, mut runs, mut was_in_units) = (solver.solve(&board).unwrap(), 1, false);
        while outcome.status() != Status::Optimal {
            let line = outcome.checkpoint().to_string();
            was_in_units |= line.contains("unfinished");
            (outcome, runs) = (solver.search(&board).resume(&line.parse().unwrap()).solve().unwrap(), runs + 1);
            assert!(runs < 24, "{heuristic}: resuming makes no headway");
        }
        assert!(runs > 2 && was_in_units, "{heuristic}");
        assert_optimal(&outcome, &board, &goal, judge.solve(&board).unwrap().length().unwrap());
    }
}

/// Manhattan distance up to 12. Near the roots it is flat, so both sides and all bounds are cut into the same units.
struct Capped;

impl taquin::Heuristic for Capped {
    fn estimate(&self, position: &taquin::Position) -> u32 {
        position.tiles().map(|(cell, home)| position.shape().distance(cell, home)).sum::<u32>().min(12)
    }
}

#[test]
#[ignore = "slow"]
fn units_refuted_on_one_side_do_not_count_on_the_other() {
    let (goal, board) = (goal("4x4"), board("1 4 7 8/5 3 12 6/10 15 11 14/9 2 13 0"));
    let builder = solver("manhattan").heuristic(taquin::HeuristicSpec::custom("capped", Capped));
    let builder = builder.technique(Technique::Beam, false).threads(1);
    let whole = builder.clone().build().solve(&board).unwrap();
    let stopped = builder.clone().node_limit(whole.generated() - 1000).build().solve(&board).unwrap();
    let line = stopped.checkpoint().to_string();
    assert!(line.contains("\"tree\":{\"side\":1,\"bound\":30}"), "{line}");
    // The first release wrote the same, but for the tree.
    let body = line.splitn(4, ' ').last().unwrap().replace("\"tree\":{\"side\":1,\"bound\":30},", "");
    let released = format!("taquin-search 1 {:08x} {body}", crc32fast::hash(body.as_bytes()));
    let one_sided = builder.technique(Technique::SideChoice, false).build();
    for line in [line, released] {
        assert_optimal(&one_sided.search(&board).resume(&line.parse().unwrap()).solve().unwrap(), &board, &goal, 30);
    }
}

#[test]
fn serde_checks_a_checkpoints_sum_and_trusts_no_bound_without_one() {
    let (goal, board) = (goal("3x3"), board("8 6 7/2 5 4/3 0 1"));
    let checkpoint = solver("manhattan").node_limit(500).build().solve(&board).unwrap().checkpoint();
    let json = serde_json::to_string(&checkpoint).unwrap();
    assert_eq!(serde_json::from_str::<Checkpoint>(&json).unwrap().to_string(), checkpoint.to_string());
    assert!(serde_json::from_str::<Checkpoint>(&json.replace("lower_bound\\\":", "lower_bound\\\":1")).is_err());
    let unchecked = checkpoint.to_string().splitn(4, ' ').last().unwrap().replace("lower_bound\":", "lower_bound\":1");
    let (released, solver) = (serde_json::from_str(&unchecked).unwrap(), solver("manhattan").build());
    assert_optimal(&solver.search(&board).resume(&released).solve().unwrap(), &board, &goal, 31);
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

#[test]
fn good_enough_answers_keep_their_promise_on_8_puzzles() {
    let truth = crate::truth::breadth_first(&goal("3x3"));
    let builder = || solver("manhattan").threads(1);
    let solvers =
        [builder().within(1.3), builder().weight(1.3), builder().weight(1.3).algorithm(taquin::Algorithm::AStar)]
            .map(|it| it.build());
    let mut longer = 0;
    for (board, solver) in random_boards(&goal("3x3"), 900, 1).iter().zip(solvers.iter().cycle()) {
        let (outcome, optimum) = (solver.solve(board).unwrap(), truth[board].0);
        let length = outcome.length().unwrap();
        crate::truth::assert_reaches(board, outcome.moves().unwrap(), &goal("3x3"));
        assert!(
            outcome.limit().is_none() && outcome.lower_bound() <= optimum && 10 * length <= 13 * outcome.lower_bound(),
            "{board}"
        );
        assert!(outcome.status() == Status::Bounded || length == optimum, "{board}");
        longer += u32::from(length > optimum);
    }
    assert!(longer > 10);
}

#[test]
fn the_coach_counts_up_by_at_most_one_a_move() {
    use taquin::play::{Coach, Game};
    let solver = solver("manhattan").node_limit(1000).build();
    let problem = solver.search(&random_boards(&goal("8x8"), 1, 3)[0]).problem().unwrap();
    let (mut game, mut coach, mut last) = (Game::new(problem.clone()), Coach::default(), f64::MAX);
    for step in "LULDRRULDLUURDDL".chars().filter_map(taquin::Move::from_letter) {
        let (here, known) = (problem.restarted_at(game.board()).unwrap(), coach.fallback(&game));
        coach.learn(
            &here,
            &known
                .iter()
                .fold(solver.search_problem(&here), |search, known| search.known_solution(known))
                .solve()
                .unwrap(),
        );
        let count = coach.advice(game.board()).unwrap().cost;
        assert!(count <= std::mem::replace(&mut last, count) + 1.0);
        game.slide(step);
    }
}
