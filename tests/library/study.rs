use std::collections::HashMap;

use taquin::study::{BoardGenerator, Predictor};

use crate::truth::*;

#[test]
fn a_seed_always_gives_the_same_boards() {
    let mut generator = BoardGenerator::new(&goal("4x4"), 1);
    let boards = [generator.uniform(), generator.walk(30), generator.of_length(30, &solver("7-8").build()).unwrap()];
    assert_eq!(
        boards.map(|board| board.to_string()),
        [
            "0 3 12 1/11 9 14 13/8 2 4 5/10 15 7 6",
            "2 3 8 7/1 10 4 12/9 13 14 11/6 5 15 0",
            "5 6 2 3/14 10 1 8/0 13 7 4/9 15 12 11"
        ]
    );
}

#[test]
fn uniform_boards_cover_the_solvable_ones_evenly() {
    let (truth, mut counts) = (breadth_first(&goal("2x3")), HashMap::new());
    random_boards(&goal("2x3"), 100 * truth.len(), 1)
        .into_iter()
        .for_each(|board| *counts.entry(board).or_insert(0.0) += 1.0);
    assert!(counts.len() == truth.len() && counts.keys().all(|board| truth.contains_key(board)));
    // With 359 degrees of freedom, chi-squared is above 450 once in a thousand.
    assert!(counts.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum::<f64>() < 450.0);
}

#[test]
#[ignore = "slow"]
fn boards_have_exactly_the_length_asked_for() {
    let solver = solver("default").build();
    for (shape, length) in [("2x2", 6), ("3x3", 0), ("3x3", 31), ("3x4", 33), ("4x4", 5), ("4x4", 40), ("5x5", 25)] {
        let board = BoardGenerator::new(&goal(shape), 2).of_length(length, &solver).unwrap();
        assert_eq!(textbook(&board).0, length, "{board}");
    }
    for (shape, length) in [("2x2", 7), ("3x3", 32), ("4x4", 81), ("16x16", u32::MAX)] {
        let error = BoardGenerator::new(&goal(shape), 2).of_length(length, &solver).unwrap_err();
        assert!(error.to_string().contains("none needs more than"), "{error}");
    }
}

#[test]
#[ignore = "slow"]
fn the_forecast_is_near_the_mean_over_all_starts() {
    let (goal, solver, bound) = (goal("3x4"), solver("manhattan").plain().build(), 24);
    let predictor = Predictor::sample(&solver, &goal, 200_000, 1).unwrap();
    let (predicted, measured) =
        (predictor.mean_generated(bound), predictor.measure(&solver, bound, 50_000, 2).unwrap());
    assert!((0.8..1.25).contains(&(predicted / measured)), "{predicted} against {measured}");
    assert!((predictor.distribution().iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
#[ignore = "slow"]
fn the_forecast_is_exact_over_all_8_puzzles() {
    let (solver, goal) = (solver("manhattan").plain().build(), goal("3x3"));
    let predictor = taquin::study::Predictor::sample(&solver, &goal, 181_440, 1).unwrap();
    let boards: Vec<Vec<u8>> = breadth_first(&goal).keys().map(|board| board.tiles().to_vec()).collect();
    for bound in [13, 16] {
        let starts = boards.iter().filter(|tiles| manhattan_3x3(tiles, goal.tiles()) % 2 == bound % 2);
        let counts: Vec<u64> = starts.map(|tiles| children(&mut tiles.clone(), goal.tiles(), None, bound)).collect();
        let (predicted, exact) =
            (predictor.mean_generated(bound), counts.iter().sum::<u64>() as f64 / counts.len() as f64);
        assert!((predicted / exact - 1.0).abs() < 1e-9, "{predicted} and {exact}");
        let measured = predictor.measure(&solver, bound, 181_440, 1).unwrap();
        assert!((0.98 * exact..exact).contains(&measured), "{measured} and {exact}");
    }
}

fn distance_3x3(from: usize, to: usize) -> u32 {
    ((from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3)) as u32
}

fn cell_of(tile: u8, tiles: &[u8]) -> usize {
    tiles.iter().position(|&other| other == tile).unwrap()
}

fn manhattan_3x3(tiles: &[u8], goal: &[u8]) -> u32 {
    (1..9).map(|tile| distance_3x3(cell_of(tile, tiles), cell_of(tile, goal))).sum()
}

/// The children made below a node with `left` moves to spend, by a search that expands even the goal.
fn children(tiles: &mut [u8], goal: &[u8], came_from: Option<usize>, left: u32) -> u64 {
    if manhattan_3x3(tiles, goal) > left {
        return 0;
    }
    let blank = cell_of(0, tiles);
    let next = (0..9).filter(|&cell| distance_3x3(blank, cell) == 1 && Some(cell) != came_from);
    next.map(|cell| {
        tiles.swap(blank, cell);
        let below = left.checked_sub(1).map_or(0, |left| children(tiles, goal, Some(blank), left));
        tiles.swap(blank, cell);
        1 + below
    })
    .sum()
}

#[test]
fn a_tuned_partition_fits_its_budget_and_solves_optimally() {
    let (folder, shape, limit) =
        (tempfile::tempdir().unwrap(), "3x3".parse().unwrap(), std::time::Duration::from_millis(500));
    let builder = taquin::Solver::builder().pdb_dir(folder.path().join("tables"));
    let tuned = taquin::study::Tuning::new(shape, 60_000, limit).run(&builder.clone().build(), &|_, _| {}).unwrap();
    assert!(tuned.against_default.is_some() && !folder.path().join("tables").exists());
    std::fs::write(folder.path().join("found.txt"), &tuned.drawing).unwrap();
    let solver = builder.heuristic(folder.path().join("found.txt").to_str().unwrap().parse().unwrap()).build();
    assert_eq!(solver.prepare(shape).unwrap().iter().map(|table| table.bytes()).sum::<u64>(), tuned.bytes);
    assert!(tuned.bytes <= 60_000);
    assert_eq!(solver.solve(&"8 6 7/2 5 4/3 0 1".parse().unwrap()).unwrap().length(), Some(31));
}

#[test]
fn a_difficulty_keeps_its_time_limit_unless_it_is_given_another() {
    let difficulty = taquin::study::Difficulty::new(10..=20).unwrap();
    assert_eq!(difficulty.clone().time_limit(None), difficulty);
    assert_ne!(difficulty.clone().time_limit(std::time::Duration::ZERO), difficulty);
}

#[test]
#[ignore = "slow"]
fn boards_of_a_range_of_lengths_lie_in_it() {
    for (shape, lengths) in [("3x3", 10..=25), ("6x6", 60..=60), ("8x8", 100..=130)] {
        let (goal, difficulty) = (goal(shape), taquin::study::Difficulty::new(lengths.clone()).unwrap());
        let (solver, last) = (solver("linear-conflict").build(), std::cell::Cell::new(None));
        let note = |outcome: &taquin::Outcome| last.set(outcome.length().map(|length| (outcome.lower_bound(), length)));
        let board = taquin::study::BoardGenerator::new(&goal, 1).of_difficulty(&difficulty, &solver, &note).unwrap();
        let (lower, upper) = last.get().unwrap_or_else(|| [solver.solve(&board).unwrap().length().unwrap(); 2].into());
        assert!(lengths.contains(&lower) && lengths.contains(&upper), "{board}: {lower} to {upper}");
    }
}
