//! Boards by their distance from a goal, found by breadth-first search.

use std::iter;

use hashbrown::HashSet;
use taquin_core::{Board, Move};

/// The boards at distance 0, 1, 2, and so on, each layer in a fixed order. It ends after the farthest.
pub fn layers(goal: &Board) -> impl Iterator<Item = Vec<Board>> + use<> {
    let mut behind = HashSet::<Board>::new();
    let mut last: Option<Vec<Board>> = None;
    let goal = goal.clone();
    iter::from_fn(move || {
        let layer = match last.take() {
            None => vec![goal.clone()],
            Some(last) => {
                // Every move flips the distance's parity, so a neighbour is new unless it is in the layer behind.
                let layer = last.iter().flat_map(neighbours).filter(|board| behind.insert(board.clone())).collect();
                behind = last.into_iter().collect();
                layer
            }
        };
        last = Some(layer.clone());
        (!layer.is_empty()).then_some(layer)
    })
}

fn neighbours(board: &Board) -> impl Iterator<Item = Board> {
    Move::ALL.into_iter().filter_map(|step| {
        let mut next = board.clone();
        next.slide(step).map(|_| next)
    })
}
