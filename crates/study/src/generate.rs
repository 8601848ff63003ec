//! Seeded boards.

use std::{
    array,
    collections::{HashMap, HashSet},
    iter,
};

use itertools::Itertools;
use rand_pcg::{Pcg64, rand_core::Rng};
use taquin_core::{Board, Cost, Goal, Move, Problem, Result, invalid, words};

/// Makes boards for a goal. A seed gives the same boards on every platform.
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
    solved: Problem,
    pub(super) random: Pcg64,
    /// By length: every board of that length, unless there are too many.
    pub(super) listed: HashMap<u32, Option<Vec<Board>>>,
}

impl BoardGenerator {
    /// A generator of boards that can reach `goal`.
    pub fn new(goal: &Board, seed: u64) -> Self {
        const STREAM: u128 = 0x7461_7175_696e;
        let solved = Problem::new(goal, &goal.clone().into(), &Cost::SingleTile).expect("a board can be its own goal");
        BoardGenerator { goal: goal.clone(), solved, random: Pcg64::new(seed.into(), STREAM), listed: HashMap::new() }
    }

    /// Any solvable board, each as likely as the others.
    pub fn uniform(&mut self) -> Board {
        let solved = self.solved.clone();
        self.shuffles().find(|board| solved.with_start(board.clone()).is_solvable()).expect("there is no end to them")
    }

    /// Any board that cannot reach `goal`, each as likely as the others. The goal may be a class goal or a partial one
    /// for this generator's tiles.
    ///
    /// # Errors
    /// If every board can, as where two tiles may take each other's place.
    pub fn unsolvable(&mut self, goal: &Goal) -> Result<Board> {
        // If any board is unsolvable, at least one in 256 is.
        const TRIES: usize = 20_000;
        let solved = Problem::new(&self.goal, goal, &Cost::SingleTile)?;
        let found = self.shuffles().take(TRIES).find(|board| !solved.with_start(board.clone()).is_solvable());
        found.ok_or_else(|| invalid!("every board can reach the goal {goal}"))
    }

    fn shuffles(&mut self) -> impl Iterator<Item = Board> {
        let mut tiles = self.goal.tiles().to_vec();
        iter::repeat_with(move || {
            for last in (1..tiles.len()).rev() {
                tiles.swap(last, below(&mut self.random, last + 1));
            }
            self.goal.rearranged(tiles.clone())
        })
    }

    /// The end of a random walk from the goal that never undoes its last move.
    pub fn walk(&mut self, moves: u32) -> Board {
        self.walk_from(self.goal.clone(), moves)
    }

    /// A nearby solvable board. Each change is as likely as its undoing, so repeating it favours no board.
    pub(super) fn nudge(&mut self, board: &Board) -> Board {
        let shape = board.shape();
        let mut next = board.clone();
        let steps: [Move; 3] = array::from_fn(|_| Move::ALL[below(&mut self.random, 4)]);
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
            let steps =
                Move::each_in(board.shape().legal_moves(board.blank())).filter(|&it| Some(it) != back).collect_vec();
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
    /// If `draw` fails, or if so many draws bring nothing new that there are likely to be no more such boards.
    pub fn next(&mut self, mut draw: impl FnMut() -> Result<Board>) -> Result<Board> {
        for _ in 0..1000 + 30 * self.0.len() {
            let board = draw()?;
            if self.0.insert(board.clone()) {
                return Ok(board);
            }
        }
        Err(invalid!("there seem to be only {} of that kind", words::count(self.0.len(), "different board")))
    }
}

/// A random number below `count`. The bias, under one part in 2^40, is far too small to see.
pub fn below(random: &mut Pcg64, count: usize) -> usize {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as usize
}
