//! Other metrics, costs and goals, against Dijkstra's algorithm on the board's own numbers.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet, hash_map::Entry},
    ops::ControlFlow,
    sync::atomic::AtomicBool,
    time::Duration,
};

use rand_pcg::{Pcg64, rand_core::Rng};
use taquin::{
    Algorithm, Board, Cost, ErrorKind, Goal, Move, PartialBoard, Shape, Solver, SolverBuilder, Status, Table, Technique,
};

use crate::truth::{board, goal, random_boards};

fn costs(highest: u8) -> [Cost; 6] {
    let listed = (0..highest).map(|tile| [0.5, 7.25, 100.0, 1.0][usize::from(tile) % 4]).collect();
    [Cost::SingleTile, Cost::MultiTile, Cost::Heavy, Cost::Inverse, Cost::Sqrt, Cost::Weights(listed)]
}

fn weight(cost: &Cost, tile: u8) -> f64 {
    match cost {
        Cost::Heavy => tile.into(),
        Cost::Inverse => 1.0 / f64::from(tile),
        Cost::Sqrt => f64::from(tile).sqrt(),
        Cost::Weights(weights) => weights[usize::from(tile) - 1],
        _ => 1.0,
    }
}

fn meets(goal: &Goal, board: &Board) -> bool {
    let (shape, tiles) = (board.shape(), board.tiles());
    let by_class = |class: fn((usize, usize)) -> usize| {
        let is_placed = |(cell, &tile): (usize, &u8)| {
            tile > 0 && class(shape.locate(cell)) == class(shape.locate(usize::from(tile) - 1))
        };
        tiles[..tiles.len() - 1].iter().enumerate().all(is_placed)
    };
    match goal {
        Goal::Rows => by_class(|(row, _)| row),
        Goal::Columns => by_class(|(_, col)| col),
        Goal::Fringes => by_class(|(row, col)| row.min(col)),
        Goal::Checkerboard => by_class(|(row, col)| (row + col) % 2),
        Goal::Partial(partial) => {
            partial.tiles().iter().zip(tiles).all(|(wanted, &tile)| wanted.is_none_or(|it| it == tile))
        }
        whole => whole.board(shape).unwrap() == *board,
    }
}

/// Each turn from a board: its direction, where it leads, and what it costs.
fn turns(board: &Board, cost: &Cost) -> Vec<(Move, Board, f64)> {
    let mut turns = Vec::new();
    for step in Move::ALL {
        let mut next = board.clone();
        while let Some(tile) = next.slide(step) {
            turns.push((step, next.clone(), weight(cost, tile)));
            if *cost != Cost::MultiTile {
                break;
            }
        }
    }
    turns
}

/// The cost of the cheapest solution of every board that the start can reach. It is empty if no such board is a goal.
fn cheapest(start: &Board, goal: &Goal, cost: &Cost) -> HashMap<Board, f64> {
    let (mut boards, mut seen) = (vec![start.clone()], HashSet::from([start.clone()]));
    for at in 0.. {
        let Some(board) = boards.get(at) else { break };
        boards.extend(
            turns(board, &Cost::SingleTile).into_iter().map(|turn| turn.1).filter(|next| seen.insert(next.clone())),
        );
    }
    // The bits of positive floats sort as the floats do.
    let mut open: BinaryHeap<_> =
        boards.iter().filter(|it| meets(goal, it)).map(|it| Reverse((0, it.tiles().to_vec()))).collect();
    let mut known = HashMap::new();
    while let Some(Reverse((bits, tiles))) = open.pop() {
        let board = Board::with_twins(start.shape(), tiles).unwrap();
        if let Entry::Vacant(place) = known.entry(board.clone()) {
            let spent = *place.insert(f64::from_bits(bits));
            open.extend(
                turns(&board, cost)
                    .into_iter()
                    .map(|(_, next, price)| Reverse(((spent + price).to_bits(), next.tiles().to_vec()))),
            );
        }
    }
    known
}

fn price(start: &Board, moves: &[Move], cost: &Cost) -> f64 {
    let mut board = start.clone();
    let total = moves.iter().map(|&step| weight(cost, board.slide(step).unwrap())).sum();
    if *cost == Cost::MultiTile { moves.chunk_by(Move::eq).count() as f64 } else { total }
}

fn shuffled(mut tiles: Vec<u8>, random: &mut Pcg64) -> Vec<u8> {
    (1..tiles.len()).for_each(|last| tiles.swap(last, random.next_u32() as usize % (last + 1)));
    tiles
}

/// A start and a goal of the kind with this number: whole, with twins, partial, partial with twins, or by class.
fn random_problem(shape: Shape, kind: usize, random: &mut Pcg64) -> (Board, Goal) {
    let cells = shape.cells() as u8;
    let twin =
        |tile: u8| if tile > 0 && kind % 2 == 1 && kind < 4 { 2 + 2 * (random.next_u32() % 3) as u8 } else { tile };
    let tiles: Vec<u8> = (0..cells).map(twin).collect();
    let end = shuffled(tiles.clone(), random);
    let goal = match kind {
        0 | 1 => Board::with_twins(shape, end).unwrap().into(),
        2 | 3 => {
            let open = &shuffled((0..cells).collect(), random)[..1 + random.next_u32() as usize % (shape.cells() - 1)];
            let cells: Vec<_> = (0..).zip(end).map(|(cell, tile)| (!open.contains(&cell)).then_some(tile)).collect();
            Goal::Partial(PartialBoard::new(shape, cells).unwrap())
        }
        _ => [Goal::Rows, Goal::Columns, Goal::Fringes, Goal::Checkerboard][kind - 4].clone(),
    };
    (Board::with_twins(shape, shuffled(tiles, random)).unwrap(), goal)
}

fn in_memory() -> SolverBuilder {
    Solver::builder().tables_in_memory().threads(1)
}

fn each_problem(shapes: &[&str], seed: u64, mut test: impl FnMut(&Board, &Goal, &Cost, &HashMap<Board, f64>)) {
    let mut random = Pcg64::new(seed.into(), 1);
    for (shape, kind) in shapes.iter().flat_map(|shape| (0..8).map(|kind| (shape.parse().unwrap(), kind))) {
        let (start, goal) = random_problem(shape, kind, &mut random);
        for cost in costs(*start.tiles().iter().max().unwrap()) {
            test(&start, &goal, &cost, &cheapest(&start, &goal, &cost));
        }
    }
}

/// Some of the boards, in a fixed order.
fn sample(truth: &HashMap<Board, f64>, count: usize) -> Vec<(&Board, f64)> {
    let mut boards: Vec<_> = truth.iter().map(|(board, &cost)| (board, cost)).collect();
    boards.sort_by_key(|(board, _)| board.tiles());
    boards.into_iter().step_by(truth.len().div_ceil(count).max(1)).collect()
}

#[test]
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
        // Rounded weights can break a tie.
        for (board, expected) in sample(truth, 8).into_iter().filter(|_| *cost != Cost::Sqrt) {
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
        assert!(outcome.cost_lower_bound() <= outcome.cost().unwrap());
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
        (in_memory().cost(Cost::Heavy).technique(Technique::Automaton, true), "automaton"),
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
