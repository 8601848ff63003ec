//! Slow and plain answers, which share no search code with the library.

use std::collections::{HashMap, VecDeque};

use taquin::{Board, Goal, Kernel, Move, Outcome, Solver, SolverBuilder, Status, study::BoardGenerator};

pub fn board(text: &str) -> Board {
    text.parse().unwrap()
}

pub fn goal(shape: &str) -> Board {
    Goal::BlankLast.board(shape.parse().unwrap()).unwrap()
}

/// The tiles in order, with the blank put in at `home`.
pub fn goal_with_home(shape: &str, home: usize) -> Board {
    let shape: taquin::Shape = shape.parse().unwrap();
    let mut tiles: Vec<u8> = (1..shape.cells()).map(|tile| tile as u8).collect();
    tiles.insert(home, 0);
    Board::new(shape, tiles).unwrap()
}

pub fn random_boards(goal: &Board, count: usize, seed: u64) -> Vec<Board> {
    let mut generator = BoardGenerator::new(goal, seed);
    (0..count).map(|_| generator.uniform()).collect()
}

/// Its tables are stored under the build folder, and shared by all tests. The 7-8 tables take seconds to build, so only
/// the full tests use them.
pub fn solver(heuristic: &str) -> SolverBuilder {
    let heuristic = if heuristic == "7-8" && !is_full_run() { "6-6-3" } else { heuristic };
    Solver::builder().pdb_dir(concat!(env!("CARGO_TARGET_TMPDIR"), "/pdb")).heuristic(heuristic.parse().unwrap())
}

fn is_full_run() -> bool {
    std::env::var_os("TAQUIN_FULL_TESTS").is_some()
}

/// How many cases a property test tries: all of these if `TAQUIN_FULL_TESTS` is set, as it is in CI, or else a few.
pub fn cases(all: u32) -> u32 {
    if is_full_run() { all } else { all.div_ceil(40) }
}

/// Tells whoever runs the tests, past the harness's capture, that something went untested.
pub fn say_skipped(what: &str) {
    use std::io::Write;
    std::io::stderr().write_all(format!("\nSKIPPED: {what}\n").as_bytes()).unwrap();
}

/// The kernels to compare, portable first. Where the processor lacks one, a slower one stands in for it.
pub fn kernels() -> [Kernel; 3] {
    #[cfg(target_arch = "x86_64")]
    let features = [
        is_x86_feature_detected!("avx2"),
        is_x86_feature_detected!("avx512vpopcntdq") && is_x86_feature_detected!("avx512bf16"),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let features = [false; 2];
    for (name, _) in ["AVX2", "AVX-512"].into_iter().zip(features).filter(|(_, is_there)| !is_there) {
        say_skipped(&format!("the {name} kernel, which this processor lacks"));
    }
    [Kernel::Portable, Kernel::Avx2, Kernel::Auto]
}

/// Every board that can reach `goal`, with its distance and the number of its shortest solutions.
pub fn breadth_first(goal: &Board) -> HashMap<Board, (u32, u64)> {
    let (mut known, mut queue) = (HashMap::from([(goal.clone(), (0, 1))]), VecDeque::from([goal.clone()]));
    while let Some(board) = queue.pop_front() {
        let (distance, paths) = known[&board];
        for next in Move::ALL.into_iter().filter_map(|step| board.after(&[step]).ok()) {
            let entry = known.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                (distance + 1, 0)
            });
            if entry.0 == distance + 1 {
                entry.1 += paths;
            }
        }
    }
    known
}

/// Moves the blank by hand.
pub fn assert_reaches(start: &Board, moves: &[Move], goal: &Board) {
    let (cols, mut tiles, mut blank) = (start.shape().cols(), start.tiles().to_vec(), start.blank());
    for step in moves {
        let next = match step.letter() {
            'U' => blank - cols,
            'D' => blank + cols,
            'L' if blank % cols > 0 => blank - 1,
            'R' if blank % cols < cols - 1 => blank + 1,
            _ => panic!("a move leaves {start}"),
        };
        tiles.swap(blank, next);
        blank = next;
    }
    assert_eq!(tiles, goal.tiles(), "from {start}");
}

pub fn assert_optimal(outcome: &Outcome, start: &Board, goal: &Board, length: u32) {
    assert_eq!(
        (outcome.status(), outcome.length(), outcome.lower_bound()),
        (Status::Optimal, Some(length), length),
        "{start}"
    );
    assert_reaches(start, outcome.moves().unwrap(), goal);
}

/// Korf's IDA* with Manhattan distance, for the blank-last goal. Returns the length and the nodes generated.
pub fn textbook(start: &Board) -> (u32, u64) {
    fn descend(
        tiles: &mut [u8],
        cols: usize,
        [blank, last]: [usize; 2],
        [left, estimate]: [usize; 2],
        nodes: &mut u64,
    ) -> bool {
        let legal = [blank >= cols, blank % cols > 0, blank % cols + 1 < cols, blank + cols < tiles.len()];
        let cells = [blank.wrapping_sub(cols), blank.wrapping_sub(1), blank + 1, blank + cols];
        estimate == 0
            || (0..4).filter(|&step| legal[step] && cells[step] != last).any(|step| {
                let (from, tile) = (cells[step], tiles[cells[step]]);
                let estimate = estimate + away(tile, blank, cols) - away(tile, from, cols);
                *nodes += 1;
                tiles.swap(blank, from);
                let found = estimate < left && descend(tiles, cols, [from, blank], [left - 1, estimate], nodes);
                tiles.swap(blank, from);
                found
            })
    }

    fn away(tile: u8, cell: usize, cols: usize) -> usize {
        let home = usize::from(tile) - 1;
        (home / cols).abs_diff(cell / cols) + (home % cols).abs_diff(cell % cols)
    }
    let (cols, mut tiles, mut nodes) = (start.shape().cols(), start.tiles().to_vec(), 0);
    let estimate =
        tiles.iter().enumerate().filter(|(_, tile)| **tile != 0).map(|(cell, &tile)| away(tile, cell, cols)).sum();
    let solves = |&bound: &usize| descend(&mut tiles, cols, [start.blank(), usize::MAX], [bound, estimate], &mut nodes);
    ((estimate..).step_by(2).find(solves).unwrap() as u32, nodes)
}
