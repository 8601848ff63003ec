//! Seeded boards.

use std::collections::{HashMap, HashSet};

use rand_pcg::{Pcg64, rand_core::Rng};

use crate::{Board, Cost, Error, Move, Problem, Result, words};

/// Makes solvable boards for a goal. A seed gives the same boards on every platform.
///
/// ```
/// use taquin::{Goal, Shape, Solver, study::BoardGenerator};
///
/// let solver = Solver::builder().tables_in_memory().build();
/// let mut generator = BoardGenerator::new(&Goal::BlankLast.board(Shape::new(3, 3)?)?, 7);
/// let board = generator.of_length(20, &solver)?;
/// assert_eq!(solver.solve(&board)?.length(), Some(20));
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoardGenerator {
    pub(super) goal: Board,
    pub(super) random: Pcg64,
    /// By length: every board of that length, unless there are too many.
    pub(super) listed: HashMap<u32, Option<Vec<Board>>>,
}

impl BoardGenerator {
    /// A generator of boards that can reach `goal`.
    pub fn new(goal: &Board, seed: u64) -> Self {
        const STREAM: u128 = 0x7461_7175_696e;
        BoardGenerator { goal: goal.clone(), random: Pcg64::new(seed.into(), STREAM), listed: HashMap::new() }
    }

    /// Any solvable board, each as likely as the others.
    pub fn uniform(&mut self) -> Board {
        let mut tiles = self.goal.tiles().to_vec();
        loop {
            (1..tiles.len()).rev().for_each(|last| tiles.swap(last, below(&mut self.random, last + 1)));
            let board = self.goal.rearranged(tiles.clone());
            if Problem::new(&board, &self.goal.clone().into(), &Cost::SingleTile).is_ok_and(|it| it.is_solvable()) {
                return board;
            }
        }
    }

    /// The end of a random walk from the goal that never undoes its last move.
    pub fn walk(&mut self, moves: u32) -> Board {
        self.walk_from(self.goal.clone(), moves)
    }

    /// A nearby solvable board. Each change is as likely as its undoing, so repeating it favours no board.
    pub(super) fn nudge(&mut self, board: &Board) -> Board {
        let (shape, mut next) = (board.shape(), board.clone());
        let steps: [Move; 3] = std::array::from_fn(|_| Move::ALL[below(&mut self.random, 4)]);
        if below(&mut self.random, 2) == 0 {
            return board.after(&steps[..1 + below(&mut self.random, 3)]).unwrap_or(next);
        }
        // Turning three tiles round keeps the parity.
        let middle = below(&mut self.random, shape.cells());
        if let (Some(first), Some(last)) = (shape.neighbour(middle, steps[0]), shape.neighbour(middle, steps[1]))
            && first != last
            && ![first, middle, last].contains(&board.blank())
        {
            let mut tiles = board.tiles().to_vec();
            tiles.swap(first, middle);
            tiles.swap(middle, last);
            next = board.rearranged(tiles);
        }
        next
    }

    pub(super) fn walk_from(&mut self, mut board: Board, moves: u32) -> Board {
        let mut back = None;
        for _ in 0..moves {
            let steps: Vec<Move> =
                Move::each_in(board.shape().legal_moves(board.blank())).filter(|&it| Some(it) != back).collect();
            let step = steps[below(&mut self.random, steps.len())];
            board.slide(step);
            back = Some(step.opposite());
        }
        board
    }
}

/// Remembers boards, so that none is given twice.
#[derive(Clone, Debug, Default)]
pub struct Distinct(HashSet<Board>);

impl Distinct {
    /// Draws until a new board comes.
    ///
    /// # Errors
    /// Those of `draw`, or if so many draws bring nothing new that there are likely to be no more such boards.
    pub fn next(&mut self, mut draw: impl FnMut() -> Result<Board>) -> Result<Board> {
        for _ in 0..1000 + 30 * self.0.len() {
            let board = draw()?;
            if self.0.insert(board.clone()) {
                return Ok(board);
            }
        }
        Err(Error::invalid(format!(
            "there seem to be only {} of that kind",
            words::count(self.0.len(), "different board")
        )))
    }
}

/// Its bias, under one part in 2^40, is far too small to see.
pub(super) fn below(random: &mut Pcg64, count: usize) -> usize {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as usize
}
