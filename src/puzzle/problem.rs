//! A board, a goal and a cost.

use super::{Board, Cost, Goal, Move, Parity, Position, Rules, completion::complete};
use crate::{Error, Result, words};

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
pub struct Problem {
    board: Board,
    goal: Goal,
    cost: Cost,
    pub(crate) rules: Rules,
    /// The units in a cost of 1. Searches count in whole units.
    pub(crate) scale: f64,
    /// By cell: the start's tile, as the rules know it.
    pub(crate) tiles: Vec<u8>,
    /// The start, with homes that meet the goal, and that it can reach if the problem is solvable.
    pub(crate) position: Position,
    parity: Parity,
}

impl Problem {
    /// The problem of taking `board` to `goal` at the least cost.
    ///
    /// # Errors
    /// If the goal has another shape or asks for a tile that the board lacks, or the weights do not suit the tiles.
    pub fn new(board: &Board, goal: &Goal, cost: &Cost) -> Result<Problem> {
        let (rules, scale) = Rules::new(board, goal, cost)?;
        let tiles = rules.tiles_on(board);
        let position = complete(&rules, &tiles);
        let parity = Parity::of(&position);
        Ok(Problem {
            board: board.clone(),
            goal: goal.clone(),
            cost: cost.clone(),
            rules,
            scale,
            tiles,
            position,
            parity,
        })
    }

    /// The start.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The goal.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// What is to be made least.
    pub fn cost(&self) -> &Cost {
        &self.cost
    }

    /// Whether this is the puzzle of the textbooks: every move counts 1, and just one arrangement meets the goal.
    pub fn is_standard(&self) -> bool {
        self.cost == Cost::SingleTile && self.rules.has_one_goal()
    }

    /// Whether any moves reach the goal.
    pub fn is_solvable(&self) -> bool {
        self.parity.is_solvable()
    }

    /// Why it is solvable or not.
    pub(crate) fn solvability(&self) -> String {
        match (self.rules.has_one_goal(), self.is_solvable()) {
            (true, _) => self.parity.to_string(),
            (false, true) => "several arrangements meet the goal, and parity allows one of them".into(),

            (false, false) => format!("parity rules out both arrangements that meet the goal: {}", self.parity),
        }
    }

    /// Whether a board of these tiles meets the goal.
    pub fn is_goal(&self, board: &Board) -> bool {
        let has_these_tiles = board.shape() == self.rules.shape && board.sorted_tiles() == self.rules.numbers;
        has_these_tiles && self.rules.is_goal(&self.rules.tiles_on(board))
    }

    /// A board of these tiles that meets the goal, and that the start can reach if any such can be reached.
    pub fn goal_board(&self) -> Board {
        self.board
            .rearranged(self.arrangement().tiles().iter().map(|&tile| self.rules.numbers[usize::from(tile)]).collect())
    }

    /// Whether the goal asks for a tile in this cell, and one with this number will do.
    pub fn is_home(&self, cell: usize, number: u8) -> bool {
        self.rules.wanted.get(cell).is_some_and(|wanted| wanted.is_some() && *wanted == self.class_of(number))
    }

    /// The class of the tiles with this number, which all those share that can take each other's place in the goal.
    /// There is none if the goal does not ask for them.
    pub fn class_of(&self, number: u8) -> Option<u8> {
        let tile = self.rules.tile_numbered(number);
        self.rules.classes.get(tile).copied().flatten().filter(|_| self.rules.numbers[tile] == number)
    }

    /// Whether the moves are legal and end at the goal.
    pub fn is_solved_by(&self, moves: &[Move]) -> bool {
        let mut tiles = self.tiles.clone();
        self.slide_each(&mut tiles, moves).count() == moves.len() && self.rules.is_goal(&tiles)
    }

    /// What the moves cost, up to the first that is illegal.
    pub fn cost_of(&self, moves: &[Move]) -> f64 {
        match self.cost {
            Cost::Sqrt | Cost::Inverse | Cost::Weights(_) => {
                let mut tiles = self.tiles.clone();
                let weights = self.slide_each(&mut tiles, moves).map(|tile| self.cost.weight(self.rules.numbers[tile]));
                // Twelve digits hide the error of adding binary fractions, so that 0.1 and 0.2 make 0.3.
                format!("{:.11e}", weights.fold(0.0, |sum, weight| sum + weight)).parse().unwrap_or(f64::NAN)
            }
            _ => self.units_of(moves).into(),
        }
    }

    /// A cost in words: `5 moves`, `3 multi-tile moves` or `a cost of 2.5`.
    pub(crate) fn in_words(&self, cost: f64) -> String {
        match self.cost {
            Cost::SingleTile => words::count(cost as u64, "move"),
            Cost::MultiTile => words::count(cost as u64, "multi-tile move"),
            _ => format!("a cost of {}", words::decimal(cost)),
        }
    }

    /// The moves that are each played as one: single moves, or whole runs in the multi-tile metric.
    pub(crate) fn turns<'a>(&self, moves: &'a [Move]) -> impl Iterator<Item = &'a [Move]> + use<'a> {
        let is_multi_tile = self.rules.is_multi_tile;
        moves.chunk_by(move |a, b| is_multi_tile && a == b)
    }

    /// The same goal and cost for another board.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn restarted_at(&self, board: &Board) -> Result<Problem> {
        Problem::new(board, &self.goal, &self.cost)
    }

    /// What legal moves cost in units. A sum that does not fit is far from optimal, and is capped.
    pub(crate) fn units_of(&self, moves: &[Move]) -> u32 {
        match self.cost {
            Cost::SingleTile => moves.len() as u32,
            Cost::MultiTile => self.turns(moves).count() as u32,
            _ => self
                .slide_each(&mut self.tiles.clone(), moves)
                .map(|tile| self.rules.weights[tile])
                .fold(0, u32::saturating_add),
        }
    }

    /// Drops whatever moves come after the goal is first met.
    pub(crate) fn trim(&self, moves: &mut Vec<Move>) {
        if self.is_standard() {
            return;
        }
        let (mut tiles, mut blank) = (self.tiles.clone(), self.position.blank());
        let first_goal = moves.iter().position(|&step| {
            let is_goal = self.rules.is_goal(&tiles);
            let next = self.rules.shape.neighbour(blank, step).unwrap_or(blank);
            tiles.swap(std::mem::replace(&mut blank, next), next);
            is_goal
        });
        moves.truncate(first_goal.unwrap_or(moves.len()));
    }

    /// The arrangement that [`Self::position`] leads to, with the tiles as the rules know them.
    pub(crate) fn arrangement(&self) -> Board {
        let mut tiles = vec![0; self.tiles.len()];
        self.position.homes().iter().zip(&self.tiles).for_each(|(&home, &tile)| tiles[usize::from(home)] = tile);
        Board::of_whole_set(self.rules.shape, tiles)
    }

    /// The arrangement, for work that is `what` and knows only the standard puzzle.
    pub(crate) fn standard_goal(&self, what: &str) -> Result<Board> {
        let refusal = || {
            Error::invalid(format!("{what} needs the standard puzzle: single-tile moves, no twins and a whole goal"))
        };
        self.is_standard().then(|| self.arrangement()).ok_or_else(refusal)
    }

    /// Plays the moves up to the first that is illegal, and gives each tile that slides.
    fn slide_each(&self, tiles: &mut [u8], moves: &[Move]) -> impl Iterator<Item = usize> {
        let (shape, mut blank) = (self.rules.shape, self.position.blank());
        moves.iter().map_while(move |&step| {
            let next = shape.neighbour(blank, step)?;
            tiles.swap(blank, next);
            Some(tiles[std::mem::replace(&mut blank, next)].into())
        })
    }
}
