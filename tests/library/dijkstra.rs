//! The truth for any cost and goal: Dijkstra's algorithm on the board's own numbers, and seeded problems to try it on.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet, hash_map::Entry},
};

use rand_pcg::{Pcg64, rand_core::Rng};
use taquin::{Board, Cost, Goal, Move, PartialBoard, Shape, Solver, SolverBuilder};

pub fn costs(highest: u8) -> [Cost; 6] {
    let listed = (0..highest).map(|tile| [0.5, 7.25, 100.0, 1.0][usize::from(tile) % 4]).collect();
    [Cost::SingleTile, Cost::MultiTile, Cost::Heavy, Cost::Inverse, Cost::Sqrt, Cost::Weights(listed)]
}

pub fn weight(cost: &Cost, tile: u8) -> f64 {
    match cost {
        Cost::Heavy => tile.into(),
        Cost::Inverse => 1.0 / f64::from(tile),
        Cost::Sqrt => f64::from(tile).sqrt(),
        Cost::Weights(weights) => weights[usize::from(tile) - 1],
        _ => 1.0,
    }
}

pub fn meets(goal: &Goal, board: &Board) -> bool {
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
pub fn turns(board: &Board, cost: &Cost) -> Vec<(Move, Board, f64)> {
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
pub fn cheapest(start: &Board, goal: &Goal, cost: &Cost) -> HashMap<Board, f64> {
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

pub fn price(start: &Board, moves: &[Move], cost: &Cost) -> f64 {
    let mut board = start.clone();
    let total = moves.iter().map(|&step| weight(cost, board.slide(step).unwrap())).sum();
    if *cost == Cost::MultiTile { moves.chunk_by(Move::eq).count() as f64 } else { total }
}

pub fn shuffled(mut tiles: Vec<u8>, random: &mut Pcg64) -> Vec<u8> {
    (1..tiles.len()).for_each(|last| tiles.swap(last, random.next_u32() as usize % (last + 1)));
    tiles
}

/// A start and a goal of the kind with this number: whole, with twins, partial, partial with twins, or by class.
pub fn random_problem(shape: Shape, kind: usize, random: &mut Pcg64) -> (Board, Goal) {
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

pub fn in_memory() -> SolverBuilder {
    Solver::builder().tables_in_memory().threads(1)
}

pub fn each_problem(shapes: &[&str], seed: u64, mut test: impl FnMut(&Board, &Goal, &Cost, &HashMap<Board, f64>)) {
    let mut random = Pcg64::new(seed.into(), 1);
    for (shape, kind) in shapes.iter().flat_map(|shape| (0..8).map(|kind| (shape.parse().unwrap(), kind))) {
        let (start, goal) = random_problem(shape, kind, &mut random);
        for cost in costs(*start.tiles().iter().max().unwrap()) {
            test(&start, &goal, &cost, &cheapest(&start, &goal, &cost));
        }
    }
}

/// Some of the boards, in a fixed order.
pub fn sample(truth: &HashMap<Board, f64>, count: usize) -> Vec<(&Board, f64)> {
    let mut boards: Vec<_> = truth.iter().map(|(board, &cost)| (board, cost)).collect();
    boards.sort_by_key(|(board, _)| board.tiles());
    boards.into_iter().step_by(truth.len().div_ceil(count).max(1)).collect()
}
