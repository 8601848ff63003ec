//! Moves on whole arrays of boards, for programs that learn to play.
//!
//! An array is the boards' tiles one after another, with 0 for the blank. Moves are numbered 0 to 3: the blank going up,
//! down, left and right.

use taquin_core::{Move, Result, Shape, ensure, invalid};

const MOVES: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

/// By cell and move: where the blank goes, which is nowhere at an edge.
fn destinations(shape: Shape) -> Vec<[usize; 4]> {
    (0..shape.cells()).map(|cell| MOVES.map(|step| shape.neighbour(cell, step).unwrap_or(cell))).collect()
}

#[inline]
fn blank_of(board: &[u8], index: usize) -> Result<usize> {
    // This loop has no branch that depends on the tiles, so it runs on whole vectors.
    let count_and_place =
        |(count, place), (cell, &tile): (u32, &u8)| (count + u32::from(tile == 0), place + cell * u32::from(tile == 0));
    match (0..).zip(board).fold((0, 0), count_and_place) {
        (1, blank) => Ok(blank as usize),
        (blanks, _) => Err(invalid!("board {index} has {blanks} blanks, and must have one 0")),
    }
}

/// Four flags for each board: whether each move is legal.
///
/// # Errors
/// Unless each board has one blank.
pub fn legal_moves(tiles: &[u8], shape: Shape) -> Result<Vec<[bool; 4]>> {
    let destinations = destinations(shape);
    let legal = |(index, board)| blank_of(board, index).map(|blank| destinations[blank].map(|cell| cell != blank));
    tiles.chunks_exact(shape.cells()).enumerate().map(legal).collect()
}

/// Makes one move on each board. A move that is not legal leaves its board as it is.
///
/// ```
/// let mut boards = [1, 2, 0, 3, 1, 2, 0, 3];
/// taquin::study::step(&mut boards, "2x2".parse()?, &[3, 1])?;
/// assert_eq!(boards, [1, 2, 3, 0, 1, 2, 0, 3]);
/// # Ok::<(), taquin::Error>(())
/// ```
///
/// # Errors
/// Unless each board has one blank, and one move from 0 to 3.
pub fn step(tiles: &mut [u8], shape: Shape, moves: &[u8]) -> Result<()> {
    ensure!(
        moves.len() * shape.cells() == tiles.len() && !moves.iter().any(|&number| number > 3),
        "each board needs one move, numbered from 0 to 3"
    );
    let destinations = destinations(shape);
    for (index, (board, &number)) in tiles.chunks_exact_mut(shape.cells()).zip(moves).enumerate() {
        let blank = blank_of(board, index)?;
        board.swap(blank, destinations[blank][usize::from(number % 4)]);
    }
    Ok(())
}
