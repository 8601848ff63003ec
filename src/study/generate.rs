//! Seeded boards.

use rand_pcg::{Pcg64, rand_core::Rng};

use super::sphere::layers;
use crate::{Board, Cost, Error, Goal, Limit, Move, Problem, Result, Solver, Status};

/// While the boards at each distance take fewer bytes than this, they are listed and drawn from evenly.
const LISTED_BYTES: usize = 4 << 20;
/// The search for one board of an exact length gives up after this many tries, or this many nodes.
const MOST_TRIES: u32 = 5_000;
const MOST_NODES: u64 = 1_000_000_000;
/// After this many tries that came no nearer, the climb starts again.
const PATIENCE: u32 = 400;

/// The longest optimal solutions with the blank's home in a corner, from the OEIS (A089473, A089484 and their kin).
const DIAMETERS: [((usize, usize), u32); 11] = [
    ((2, 2), 6),
    ((3, 2), 21),
    ((4, 2), 36),
    ((5, 2), 55),
    ((6, 2), 80),
    ((7, 2), 108),
    ((8, 2), 140),
    ((3, 3), 31),
    ((4, 3), 53),
    ((5, 3), 84),
    ((4, 4), 80),
];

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
    goal: Board,
    random: Pcg64,
    /// A length, and every board of that length unless there are too many.
    listed: Option<(u32, Option<Vec<Board>>)>,
}

impl BoardGenerator {
    /// A generator of boards that can reach `goal`.
    pub fn new(goal: &Board, seed: u64) -> Self {
        const STREAM: u128 = 0x7461_7175_696e;
        BoardGenerator { goal: goal.clone(), random: Pcg64::new(seed.into(), STREAM), listed: None }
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

    fn walk_from(&mut self, mut board: Board, moves: u32) -> Board {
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

    /// A board whose shortest solution has exactly this many moves in the solver's metric, as the solver proves. If the
    /// solver's goal is a class goal or a partial one, the length is to that.
    ///
    /// Short lengths and small shapes are drawn evenly. Other boards are found by a random climb, which favours some.
    ///
    /// # Errors
    /// If no board has that length, or none turns up after a long search, or the solver fails or meets a limit.
    pub fn of_length(&mut self, length: u32, solver: &Solver) -> Result<Board> {
        let goal = if solver.goal().is_whole() { self.goal.clone().into() } else { solver.goal().clone() };
        if solver.cost().is_weighted() {
            return Err(Error::invalid("a length counts moves, so it cannot be asked for with weights"));
        }
        if !Problem::new(&self.goal, &goal, solver.cost())?.is_standard() {
            return self.climb(length, &goal, solver);
        }
        if self.listed.as_ref().is_none_or(|(listed, _)| *listed != length) {
            self.listed = Some((length, self.list(length)?));
        }
        match &self.listed {
            Some((_, Some(boards))) => Ok(boards[below(&mut self.random, boards.len())].clone()),
            _ => self.climb(length, &goal, solver),
        }
    }

    fn list(&self, length: u32) -> Result<Option<Vec<Board>>> {
        let shape = self.goal.shape();
        let too_long =
            |most: u32| Error::invalid(format!("no {shape} board needs {length} moves: none needs more than {most}"));
        if length > self.longest_possible() && shape.cells() > 9 {
            return Err(too_long(self.longest_possible()));
        }
        let mut farthest = 0;
        for (distance, layer) in (0..).zip(layers(&self.goal)) {
            if distance == length {
                return Ok(Some(layer));
            }
            if layer.len() * (shape.cells() + size_of::<Board>()) > LISTED_BYTES {
                return Ok(None);
            }
            farthest = distance;
        }
        Err(too_long(farthest))
    }

    /// A home away from the corner adds at most its distance from there.
    fn longest_possible(&self) -> u32 {
        let (shape, upright) = (self.goal.shape(), self.goal.shape().upright());
        let (row, col) = shape.locate(self.goal.blank());
        let from_corner = row.min(shape.rows() - 1 - row) + col.min(shape.cols() - 1 - col);
        let known = DIAMETERS.iter().find(|(sides, _)| *sides == (upright.rows(), upright.cols()));
        // Moving tiles one at a time takes under five moves for each step of each, and a few to fetch the blank.
        let loose = 7 * shape.cells() * (shape.rows() + shape.cols());
        known.map_or(loose as u32, |&(_, diameter)| diameter + from_corner as u32)
    }

    /// Takes short walks, and keeps each that ends no farther from the wanted length. Only lengths steer it, and
    /// never which solution was found, so threads and tables do not change the board.
    fn climb(&mut self, length: u32, goal: &Goal, solver: &Solver) -> Result<Board> {
        let (mut board, mut reached, mut stale, mut nodes) = (self.goal.clone(), 0_u32, 0, 0);
        for _ in 0..MOST_TRIES {
            let gap = length.abs_diff(reached);
            let moves = if reached > length {
                1 + below(&mut self.random, gap as usize) as u32
            } else {
                gap + 2 * below(&mut self.random, 1 + stale as usize / 8).min(6) as u32
            };
            let next = self.walk_from(board.clone(), moves);
            let outcome = solver.search(&next).towards(goal).solve()?;
            let found = match (outcome.status(), outcome.limit()) {
                (Status::Optimal, _) => outcome.lower_bound(),
                (_, Some(Limit::Cancelled)) => return Err(Error::cancelled()),
                _ => break,
            };
            stale = if length.abs_diff(found) < gap { 0 } else { stale + 1 };
            nodes += outcome.generated();
            match length.abs_diff(found) {
                0 => return Ok(next),
                _ if nodes > MOST_NODES => break,
                _ if stale > PATIENCE => (board, reached, stale) = (self.goal.clone(), 0, 0),
                new_gap if new_gap <= gap => (board, reached) = (next, found),
                _ => {}
            }
        }
        let shape = self.goal.shape();
        Err(Error::invalid(format!(
            "gave up: {shape} boards of length {length} are too rare or too hard to find; try a shorter length"
        )))
    }
}

/// Its bias, under one part in 2^40, is far too small to see.
fn below(random: &mut Pcg64, count: usize) -> usize {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as usize
}
