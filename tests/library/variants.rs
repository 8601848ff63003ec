//! Other metrics, costs and goals, against Dijkstra's algorithm on the board's own numbers.

use std::{collections::HashMap, ops::ControlFlow, sync::atomic::AtomicBool, time::Duration};

use rand_pcg::{Pcg64, rand_core::Rng};
use taquin::{Algorithm, Board, Cost, ErrorKind, Goal, Move, Shape, Solver, SolverBuilder, Status, Table, Technique};

use crate::{
    dijkstra::{costs, each_problem, in_memory, meets, price, random_problem, sample, turns},
    truth::{board, goal, random_boards},
};

#[test]
#[ignore = "slow"]
fn every_cost_with_every_kind_of_goal_is_solved_as_dijkstra_solves_it() {
    let manhattan = || in_memory().heuristic("manhattan".parse().unwrap());
    let solvers = [in_memory(), in_memory().plain(), manhattan(), manhattan().algorithm(Algorithm::AStar)]
        .map(SolverBuilder::build);
    let (mut solved, mut unsolvable) = (0, 0);
    each_problem(&["2x2", "2x2", "2x2", "2x3", "3x2", "2x3", "2x4"], 1, |start, goal, cost, truth| {
        if truth.is_empty() {
            assert_eq!(solvers[0].search(start).towards(goal).cost(cost).solve().unwrap().status(), Status::Unsolvable);
            unsolvable += 1;
        }
        for (solver, (board, expected)) in solvers.iter().cycle().zip(sample(truth, 40)) {
            let search = solver.search(board).towards(goal).cost(cost);
            let (outcome, about) = (search.solve().unwrap(), format!("{board} to {goal} by {cost}"));
            let moves = outcome.moves().unwrap();
            assert!(outcome.status() == Status::Optimal && meets(goal, &board.after(moves).unwrap()), "{about}");
            assert!(
                (price(board, moves, cost) - expected).abs() < 1e-6
                    && (outcome.cost().unwrap() - expected).abs() < 1e-6,
                "{about}"
            );
            assert!(search.cost_estimate().unwrap() <= expected + 1e-6, "{about}");
            solved += 1;
        }
    });
    assert!(solved > 3000 && unsolvable > 10, "{solved} and {unsolvable}");
}

#[test]
#[ignore = "slow"]
fn tables_that_see_only_some_tiles_never_overestimate() {
    for (heuristic, rules) in [("classes:1,2,5/3,4", &[0, 1, 2][..]), ("1,2,5/3,4/6,7", &[0, 2, 3, 4, 5])] {
        let solver = in_memory().heuristic(heuristic.parse().unwrap()).plain().build();
        each_problem(&["2x4"], 2, |start, goal, cost, truth| {
            let is_tested = rules.iter().any(|&at| costs(7)[at] == *cost);
            if is_tested && !solver.search(start).towards(goal).cost(cost).problem().unwrap().is_standard() {
                for (board, expected) in sample(truth, 2000) {
                    let estimate = solver.search(board).towards(goal).cost(cost).cost_estimate().unwrap();
                    assert!(estimate <= expected + 1e-6, "{heuristic}: {board} to {goal} by {cost}");
                }
            }
        });
    }
}

#[test]
fn all_solutions_and_first_moves_are_those_of_dijkstra() {
    fn count(board: &Board, cost: &Cost, truth: &HashMap<Board, f64>) -> u64 {
        let onward =
            turns(board, cost).into_iter().filter(|(_, next, price)| truth[next] + price < truth[board] + 1e-9);
        onward.map(|(_, next, _)| count(&next, cost, truth)).sum::<u64>().max(1)
    }
    let solver = in_memory().build();
    each_problem(&["2x3", "3x2"], 3, |_, goal, cost, truth| {
        for (board, expected) in sample(truth, 8) {
            let (search, mut found) = (solver.search(board).towards(goal).cost(cost), Vec::new());
            let gather = |moves: &[Move]| {
                found.push(price(board, moves, cost));
                ControlFlow::Continue(())
            };
            search.optimal_solutions(gather).unwrap();
            assert_eq!(found.len() as u64, count(board, cost, truth), "{board} to {goal} by {cost}");
            assert!(found.iter().all(|price| (price - expected).abs() < 1e-9));
            let best = turns(board, cost).into_iter().filter(|(_, next, price)| truth[next] + price < expected + 1e-9);
            let mut first_moves: Vec<Move> = best.map(|turn| turn.0).collect();
            first_moves.dedup();
            assert_eq!(search.optimal_first_moves().unwrap(), first_moves, "{board} to {goal} by {cost}");
        }
    });
}

#[test]
fn a_search_in_units_that_is_stopped_again_and_again_ends_at_the_optimum() {
    let manhattan = || in_memory().heuristic("manhattan".parse().unwrap());
    let exact = in_memory().build();
    for (cost, start) in [
        (Cost::Heavy, "8 6 7/2 5 4/3 0 1"),
        (Cost::Inverse, "6 4 7/8 5 0/3 2 1"),
        (Cost::MultiTile, "8 6 7/2 5 4/3 0 1"),
    ] {
        let (start, builder) =
            (board(start), manhattan().cost(cost.clone()).plain().technique(Technique::WorkStealing, true));
        let expected = exact.search(&start).cost(&cost).solve().unwrap().cost().unwrap();
        let (mut outcome, mut limit) = (builder.clone().node_limit(1).build().solve(&start).unwrap(), 1000);
        while outcome.status() != Status::Optimal {
            assert!(outcome.cost_lower_bound() <= expected && outcome.cost().is_none_or(|cost| cost >= expected));
            limit += limit / 2;
            let checkpoint = outcome.checkpoint().to_string().parse().unwrap();
            outcome = builder
                .clone()
                .threads(2)
                .node_limit(limit)
                .build()
                .search(&start)
                .resume(&checkpoint)
                .solve()
                .unwrap();
        }
        assert_eq!(outcome.cost(), Some(expected), "{cost}");
    }
}

#[test]
#[ignore = "slow"]
fn with_a_time_limit_every_problem_gets_a_solution_and_a_true_bound() {
    let solver = in_memory().heuristic("manhattan".parse().unwrap()).time_limit(Duration::from_millis(30)).build();
    let mut random = Pcg64::new(4, 1);
    for (shape, kind) in
        ["5x5", "3x9", "9x9", "16x16"].into_iter().flat_map(|shape| (1..8).map(move |kind| (shape, kind)))
    {
        let (start, goal) = match shape.parse::<Shape>().unwrap() {
            shape if shape.cells() < 256 => random_problem(shape, kind, &mut random),
            _ => (random_boards(&goal(shape), 1, 1).remove(0), Goal::Rows),
        };
        let cost = &costs(*start.tiles().iter().max().unwrap())[kind % 5];
        let outcome = solver.search(&start).towards(&goal).cost(cost).solve().unwrap();
        if outcome.status() == Status::Unsolvable {
            continue;
        }
        assert!(meets(&goal, &start.after(outcome.moves().unwrap()).unwrap()), "{start} to {goal}");

        // The cheapest solution of a board near the goal is not known, but it is no dearer than the way back.
        let mut near = start.after(outcome.moves().unwrap()).unwrap();
        let steps = (0..60).map(|_| Move::ALL[random.next_u32() as usize % 4]);
        let walk: Vec<Move> = steps.filter(|&step| near.slide(step).is_some()).collect();
        let back: Vec<Move> = walk.iter().rev().map(|step| step.opposite()).collect();
        let outcome = solver.search(&near).towards(&goal).cost(cost).solve().unwrap();
        assert!(outcome.cost_lower_bound() <= price(&near, &back, cost) + 1e-6, "{near} to {goal} by {cost}");
    }
}

#[test]
fn unsound_combinations_are_refused_by_name() {
    let start = board("8 6 7/2 5 4/3 0 1");
    let with = |heuristic: &str| in_memory().heuristic(heuristic.parse().unwrap());
    for (builder, name) in [
        (with("4-4").cost(Cost::MultiTile), "4-4"),
        (with("linear-conflict").goal(Goal::Rows), "linear-conflict"),
        (with("walking-distance").cost(Cost::Inverse), "walking-distance"),
        (in_memory().cost(Cost::Heavy).algorithm(Algorithm::BreadthFirst), "bfs"),
        (in_memory().cost(Cost::MultiTile).technique(Technique::Automaton, true), "automaton"),
        (in_memory().cost(Cost::MultiTile).technique(Technique::Parity, true), "parity"),
        (in_memory().goal(Goal::Rows).technique(Technique::SideChoice, true), "side-choice"),
        (in_memory().cost(Cost::Weights([1.0; 7].into())), "7 weights"),
        (in_memory().cost(Cost::Weights([1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0].into())), "positive"),
    ] {
        let error = builder.build().solve(&start).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn class_tables_of_version_2_open_verify_and_are_built_alike() {
    let (stored, folder) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2"), tempfile::tempdir().unwrap());
    let shape = "2x3".parse().unwrap();
    for (goal, cost) in
        [(Goal::Rows, Cost::SingleTile), (Goal::BlankLast, Cost::MultiTile), (Goal::BlankLast, Cost::Heavy)]
    {
        for built in Solver::builder().pdb_dir(folder.path()).goal(goal).cost(cost).build().prepare(shape).unwrap() {
            let fixture = Table::open(format!("{stored}/{}", built.name())).unwrap();
            fixture.verify(1, &AtomicBool::new(false), |_| {}).unwrap();
            assert_eq!(fixture.checksum(), built.checksum());

            // A wrong entry under a right checksum is found too.
            let mut image = std::fs::read(built.path()).unwrap();
            image[4096 + 5] ^= 1;
            let checksum = crc32fast::hash(&[&image[..12], &image[16..]].concat());
            image[12..16].copy_from_slice(&checksum.to_le_bytes());
            std::fs::write(folder.path().join("wrong"), image).unwrap();
            let error = Table::open(folder.path().join("wrong"))
                .unwrap()
                .verify(1, &AtomicBool::new(false), |_| {})
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::DamagedTable);
        }
    }
}

#[test]
fn costs_are_exact_however_far_apart_the_weights_are() {
    let solve = |weights: &[f64]| {
        let solver = in_memory().goal("? ? ?/? 0 ?".parse().unwrap()).cost(Cost::Weights(weights.into())).build();
        solver.solve(&board("0 1 4/2 3 5"))
    };
    let outcome = solve(&[1.0, 1.0007, 1.0, 1.0, 30_000.0]).unwrap();
    assert_eq!((outcome.status(), outcome.cost(), outcome.cost_lower_bound()), (Status::Optimal, Some(2.0), 2.0));
    assert_eq!(solve(&[0.1, 7.0, 0.2, 1.0, 1e7]).unwrap().cost(), Some(0.3));
    assert_eq!(solve(&[1.0, 1.0, 1.0, 1.0, 1e308]).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn solutions_are_counted_where_light_tiles_could_idle_for_thousands_of_moves() {
    let solver = in_memory().cost(Cost::Weights([1.0, 1.0007, 1.0, 30_000.0, 1.0007, 1.0, 1.0].into())).build();
    for start in random_boards(&goal("2x4"), 20, 1) {
        let mut first_moves = Vec::new();
        let note = |moves: &[Move]| {
            first_moves.push(moves[0]);
            ControlFlow::Continue(())
        };
        assert_eq!(solver.search(&start).optimal_solutions(note).unwrap().limit(), None);
        first_moves.dedup();
        assert!(
            !first_moves.is_empty() && solver.search(&start).optimal_first_moves().unwrap() == first_moves,
            "{start}"
        );
    }
}

#[test]
fn a_short_search_for_another_goal_builds_no_tables() {
    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::builder().pdb_dir(folder.path()).goal(Goal::Fringes).build();
    assert_eq!(solver.solve(&board("1 2 3 4/5 6 7 8/0 9 10 11/13 14 15 12")).unwrap().length(), Some(4));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
#[ignore = "slow"]
fn multi_tile_tables_that_are_built_on_words_verify_on_oblong_and_square_boards() {
    for (shape, classes) in [("3x5", "1-2/3-4/5-6/7-14"), ("2x7", "1-2/3-4/5-6/7-13"), ("4x4", "1-2/3-4/5-6/7-15")] {
        let solver = in_memory().cost(Cost::MultiTile).heuristic(format!("classes:{classes}").parse().unwrap());
        for table in solver.technique(Technique::Reflection, false).build().prepare(shape.parse().unwrap()).unwrap() {
            table.verify(2, &AtomicBool::new(false), |_| {}).unwrap();
        }
    }
}
