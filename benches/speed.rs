//! Benchmarks of building tables and solving boards, on one thread.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use taquin::{Board, Goal, Kernel, Solver, SolverBuilder, study::BoardGenerator};

fn solver(heuristic: &str) -> SolverBuilder {
    Solver::builder().heuristic(heuristic.parse().unwrap()).tables_in_memory().threads(1)
}

fn boards(shape: &str, count: usize, walk: u32) -> Vec<Board> {
    let mut generator = BoardGenerator::new(&Goal::BlankLast.board(shape.parse().unwrap()).unwrap(), 1);
    (0..count).map(|_| generator.walk(walk)).collect()
}

fn building(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("build");
    group.sample_size(10);
    for (shape, partition) in [("4x4", "6-6-3"), ("4x4", "7-8")] {
        group.bench_function(partition, |bencher| {
            bencher.iter(|| solver(partition).build().prepare(shape.parse().unwrap()).unwrap())
        });
    }
}

fn solving(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10);
    let cases = [
        ("8-puzzle", solver("4-4"), boards("3x3", 1000, 1001)),
        ("15-puzzle", solver("7-8"), boards("4x4", 500, 10_001)),
        ("15-puzzle, portable", solver("7-8").kernel(Kernel::Portable), boards("4x4", 500, 10_001)),
        ("15-puzzle, plain Manhattan", solver("manhattan").plain(), boards("4x4", 10, 50)),
        ("24-puzzle", solver("6-6-6-6"), boards("5x5", 5, 80)),
    ];
    for (name, builder, boards) in cases {
        let solver = builder.build();
        group.throughput(Throughput::Elements(boards.len() as u64)).bench_function(name, |bencher| {
            solver.prepare(boards[0].shape()).unwrap();
            bencher.iter(|| boards.iter().map(|board| solver.solve(board).unwrap().generated()).sum::<u64>());
        });
    }
}

criterion_group!(benches, building, solving);
criterion_main!(benches);
