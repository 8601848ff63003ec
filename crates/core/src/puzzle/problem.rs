//! A board, a goal and a cost.

use std::{mem, sync::Arc};

use itertools::Itertools;

use super::{Board, Cost, Goal, Move, Parity, Position, Rules, Unit, Units, completion::complete};
use crate::{Result, ensure, words};

/// A board to solve, with its goal and its cost. It knows what a solution is, what one costs, and whether there is any.
///
/// ```
/// use taquin::{Cost, Goal, MovesOf, Problem};
///
/// let problem = Problem::new(&"2 1 3/4 5 6/0 7 8".parse()?, &Goal::Rows, &Cost::MultiTile)?;
/// let moves = MovesOf::Blank.parse("R2")?;
/// assert!(problem.is_solvable() && problem.is_solved_by(&moves));
/// assert_eq!(problem.cost_of(&moves), 1.0);
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem(Arc<Start>);

#[derive(Debug)]
struct Start {
    board: Board,
    terms: Arc<Terms>,
    /// By cell: the start's tile, as the rules know it.
    tiles: Vec<u8>,
    position: Position,
    parity: Parity,
}

/// What the problems of one batch usually share.
#[derive(Debug)]
struct Terms {
    goal: Goal,
    cost: Cost,
    rules: Rules,
    unit: Unit,
    is_standard: bool,
}

impl Problem {
    /// The problem of taking `board` to `goal` at the least cost.
    ///
    /// # Errors
    /// If the goal has another shape or asks for a tile that the board lacks, or the weights do not suit the tiles.
    pub fn new(board: &Board, goal: &Goal, cost: &Cost) -> Result<Problem> {
        let (rules, unit) = Rules::new(board, goal, cost)?;
        let is_standard = !rules.is_multi_tile && rules.has_even_weights() && rules.has_one_goal();
        Ok(Problem::under(
            Arc::new(Terms { goal: goal.clone(), cost: cost.clone(), rules, unit, is_standard }),
            board.clone(),
        ))
    }

    fn under(terms: Arc<Terms>, board: Board) -> Problem {
        let tiles = terms.rules.tiles_on(&board);
        let position = complete(&terms.rules, &tiles);
        Problem(Arc::new(Start { board, terms, tiles, parity: Parity::of(&position), position }))
    }

    /// The start.
    pub fn board(&self) -> &Board {
        &self.0.board
    }

    /// The goal.
    pub fn goal(&self) -> &Goal {
        &self.0.terms.goal
    }

    /// What is to be made least.
    pub fn cost(&self) -> &Cost {
        &self.0.terms.cost
    }

    /// The board that has these tiles, as the rules know them.
    pub(crate) fn board_of(&self, tiles: &[u8]) -> Board {
        self.board().rearranged(tiles.iter().map(|&tile| self.rules().numbers[usize::from(tile)]).collect())
    }

    /// Whether a board has the start's shape and numbers.
    pub(crate) fn has_tiles_of(&self, board: &Board) -> bool {
        board.shape() == self.rules().shape && board.sorted_tiles() == self.rules().numbers
    }

    /// Whether this is the puzzle of the textbooks: every move of a tile costs the same, and just one arrangement
    /// meets the goal.
    pub fn is_standard(&self) -> bool {
        self.0.terms.is_standard
    }

    /// Whether any moves reach the goal.
    pub fn is_solvable(&self) -> bool {
        self.0.parity.is_solvable()
    }

    /// Refuses a board that cannot reach the goal, and says why it cannot.
    pub fn check_solvable(&self) -> Result<()> {
        ensure!(self.is_solvable(), "this board is unsolvable: {}", self.solvability());
        Ok(())
    }

    /// Whether a board of these tiles meets the goal.
    pub fn is_goal(&self, board: &Board) -> bool {
        self.has_tiles_of(board) && self.rules().is_goal(&self.rules().tiles_on(board))
    }

    /// A board of these tiles that meets the goal, and that the start can reach if any such can be reached.
    pub fn goal_board(&self) -> Board {
        self.board_of(self.arrangement().tiles())
    }

    /// Whether the goal asks for a tile in this cell, and one with this number will do.
    pub fn is_home(&self, cell: usize, number: u8) -> bool {
        self.rules().wanted.get(cell).is_some_and(|wanted| wanted.is_some() && *wanted == self.class_of(number))
    }

    /// The class of the tiles with this number, which all those share that can take each other's place in the goal.
    /// Returns `None` if the goal does not ask for them.
    pub fn class_of(&self, number: u8) -> Option<u8> {
        let tile = self.rules().tile_numbered(number);
        self.rules().classes.get(tile).copied().flatten().filter(|_| self.rules().numbers[tile] == number)
    }

    /// Whether the moves are legal and end at the goal.
    pub fn is_solved_by(&self, moves: &[Move]) -> bool {
        let mut tiles = self.tiles().to_vec();
        self.slide_each(&mut tiles, moves).count() == moves.len() && self.rules().is_goal(&tiles)
    }

    /// What the moves cost, up to the first that is illegal.
    pub fn cost_of(&self, moves: &[Move]) -> f64 {
        let cost = self.unit().cost(self.units_of(moves) as f64);
        // Of a sum of rounded roots, twelve digits are right.
        if *self.cost() == Cost::Sqrt { format!("{cost:.11e}").parse().unwrap_or(cost) } else { cost }
    }

    /// The same goal and cost for another board.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn restarted_at(&self, board: &Board) -> Result<Problem> {
        if self.has_tiles_of(board) {
            Ok(self.with_start(board.clone()))
        } else {
            Problem::new(board, self.goal(), self.cost())
        }
    }

    /// How many of these moves lead to the first board that meets the goal, and what they cost. It is `None` if they
    /// meet no goal, or one of them before it is illegal.
    pub(crate) fn first_goal(&self, moves: &[Move]) -> Option<(usize, Units)> {
        let rules = self.rules();
        let mut tiles = self.tiles().to_vec();
        let mut blank = self.position().blank();
        let wrong_in = |tiles: &[u8], cell: usize| usize::from(!rules.is_content(cell, tiles[cell].into()));
        let mut wrong: usize = (0..tiles.len()).map(|cell| wrong_in(&tiles, cell)).sum();
        let mut length = 0;
        while wrong > 0 {
            let next = rules.shape.neighbour(blank, *moves.get(length)?)?;
            wrong -= wrong_in(&tiles, blank) + wrong_in(&tiles, next);
            tiles.swap(blank, next);
            wrong += wrong_in(&tiles, blank) + wrong_in(&tiles, next);
            (blank, length) = (next, length + 1);
        }
        Some((length, self.units_of(&moves[..length])))
    }

    /// Plays the moves up to the first that is illegal, and gives each tile that slides.
    fn slide_each(&self, tiles: &mut [u8], moves: &[Move]) -> impl Iterator<Item = usize> {
        let shape = self.rules().shape;
        let mut blank = self.position().blank();
        moves.iter().map_while(move |&step| {
            let next = shape.neighbour(blank, step)?;
            tiles.swap(blank, next);
            Some(tiles[mem::replace(&mut blank, next)].into())
        })
    }
}

#[doc(hidden)]
impl Problem {
    /// Where some tiles are interchangeable: the place of this tile's class among all classes, and how many there are.
    pub fn rank_of_class(&self, tile: u8) -> Option<(usize, usize)> {
        let classes = self.board().tiles().iter().filter(|&&tile| tile != 0).filter_map(|&tile| self.class_of(tile));
        let different = classes.clone().sorted_unstable().dedup().collect_vec();
        let rank = different.binary_search(&self.class_of(tile)?).ok()?;
        (different.len() < classes.count()).then_some((rank, different.len()))
    }

    pub fn rules(&self) -> &Rules {
        &self.0.terms.rules
    }

    pub fn unit(&self) -> Unit {
        self.0.terms.unit
    }

    /// By cell: the start's tile, as the rules know it.
    pub fn tiles(&self) -> &[u8] {
        &self.0.tiles
    }

    /// The start, with homes that meet the goal, and that it can reach if the problem is solvable.
    pub fn position(&self) -> &Position {
        &self.0.position
    }

    /// Why it is solvable or not.
    pub fn solvability(&self) -> String {
        match (self.rules().has_one_goal(), self.is_solvable()) {
            (true, _) => self.0.parity.in_words(),
            (false, true) => "several arrangements meet the goal, and parity allows one of them".into(),

            (false, false) => {
                format!("parity rules out both arrangements that meet the goal: {}", self.0.parity.in_words())
            }
        }
    }

    /// A cost in words: `5 moves`, `3 multi-tile moves` or `a cost of 2.5`.
    pub fn in_words(&self, cost: f64) -> String {
        match self.cost() {
            Cost::SingleTile => words::count(cost as u64, "move"),
            Cost::MultiTile => words::count(cost as u64, "multi-tile move"),
            _ => format!("a cost of {}", words::decimal(cost)),
        }
    }

    /// The moves that are each played as one: single moves, or whole runs in the multi-tile metric.
    pub fn turns<'a>(&self, moves: &'a [Move]) -> impl Iterator<Item = &'a [Move]> + use<'a> {
        let is_multi_tile = self.rules().is_multi_tile;
        moves.chunk_by(move |a, b| is_multi_tile && a == b)
    }

    /// The same goal and cost for another board of these tiles.
    pub fn with_start(&self, board: Board) -> Problem {
        Problem::under(self.0.terms.clone(), board)
    }

    /// What legal moves cost in units. A sum that does not fit is far from optimal, and is capped.
    pub fn units_of(&self, moves: &[Move]) -> Units {
        let weight = |tile: usize| self.rules().weights[tile];
        match self.cost() {
            Cost::SingleTile => moves.len() as Units,
            Cost::MultiTile => self.turns(moves).count() as Units,
            _ => self.slide_each(&mut self.tiles().to_vec(), moves).map(weight).fold(0, Units::saturating_add),
        }
    }

    /// The arrangement that [`Self::position`] leads to, with the tiles as the rules know them.
    pub fn arrangement(&self) -> Board {
        let mut tiles = vec![0; self.tiles().len()];
        for (&home, &tile) in self.position().homes().iter().zip(self.tiles()) {
            tiles[usize::from(home)] = tile;
        }
        Board::of_whole_set(self.rules().shape, tiles)
    }

    /// The arrangement, for work that is `what` and knows only the standard puzzle.
    pub fn standard_goal(&self, what: &str) -> Result<Board> {
        ensure!(self.is_standard(), "{what} needs the standard puzzle: single-tile moves, no twins and a whole goal");
        Ok(self.arrangement())
    }
}
