//! Plays a written solution on its board, and looks for the slip behind one that fails.

use itertools::Itertools;

use super::{Body, Solution, Steps};
use crate::{Board, Move, MovesOf, Remedy, Wording, batch::Task};

/// The usual ways to misread the convention for writing moves.
#[derive(Clone, Copy, Default)]
struct Slips {
    /// The blank's direction for the tile's, or the other way round.
    opposite: bool,
    /// Rows for columns, in a report's cells.
    swapped_cells: bool,
    /// Rows for columns, in the letters.
    swapped_letters: bool,
    cells_from_one: bool,
}

impl Slips {
    fn step(self, step: Move) -> Move {
        let step =
            if self.swapped_letters { [Move::Left, Move::Up, Move::Down, Move::Right][step as usize] } else { step };
        if self.opposite { step.opposite() } else { step }
    }

    fn cell(self, (row, col): (usize, usize)) -> (usize, usize) {
        let [row, col] = [row, col].map(|number| number.wrapping_sub(self.cells_from_one.into()));
        if self.swapped_cells { (col, row) } else { (row, col) }
    }
}

pub struct Replay {
    /// The blank's moves, up to the first that is illegal.
    pub moves: Vec<Move>,
    /// Why the move after those cannot be made.
    pub illegal: Option<String>,
    pub reaches_goal: bool,
}

/// The move that is written at place `at`, or why it cannot be made on this board.
fn next_move(board: &Board, steps: &Steps, at: usize, slips: Slips) -> Result<Move, String> {
    let shape = board.shape();
    let blank = board.blank();
    match steps {
        Steps::Letters(moves, moves_of) => {
            let step = slips.step(moves[at]);
            let off_board = || format!("{} would take the blank off the board", moves_of.turned(step).letter());
            shape.neighbour(blank, step).map(|_| step).ok_or_else(off_board)
        }
        Steps::Cells(cells) => {
            let step = slips.step(cells[at].1);
            let (row, col) = slips.cell(cells[at].0);
            let (blank_row, blank_col) = shape.locate(blank);
            let letter = step.opposite().letter();
            let fits = shape.neighbour(blank, step).is_some_and(|cell| shape.locate(cell) == (row, col));
            fits.then_some(step).ok_or_else(|| {
                format!("`{row} {col} {letter}` does not move a tile into the blank at {blank_row} {blank_col}")
            })
        }
        Steps::Tiles(tiles) => match board.moves_of_tile(tiles[at]).collect_vec()[..] {
            [step] => Ok(step),
            [] => Err(format!("tile {} is not beside the blank", tiles[at])),
            _ => Err(format!("several tiles numbered {} are beside the blank; write the moves as letters", tiles[at])),
        },
        Steps::Named(named) => {
            let (tile, step) = named[at];
            let fits = board.moves_of_tile(tile).any(|other| other == step);
            fits.then_some(step)
                .ok_or_else(|| format!("tile {tile} cannot slide {} into the blank", step.way_of_tile()))
        }
        Steps::Boards(boards) => {
            board.move_to(&boards[at]).ok_or_else(|| format!("no move leads from {board} to {}", boards[at]))
        }
    }
}

fn replay_with(task: &Task, steps: &Steps, slips: Slips) -> Replay {
    let mut board = task.board().clone();
    let mut moves = Vec::new();
    for at in 0..steps.count() {
        match next_move(&board, steps, at, slips) {
            Ok(step) => moves.extend(board.slide(step).map(|_| step)),
            Err(cause) => return Replay { moves, illegal: Some(cause), reaches_goal: false },
        }
    }
    Replay { moves, illegal: None, reaches_goal: task.problem.is_goal(&board) }
}

/// The reading of a solution that reaches the goal, or else the one that has the most legal moves, and its replay.
pub fn replay<'a>(task: &Task, solution: &'a Solution) -> (&'a Steps, Replay) {
    // Of equals the last is taken, so the likeliest reading goes last.
    let readings = solution.readings().rev();
    let replays = readings.map(|steps| (steps, replay_with(task, steps, Slips::default())));
    replays
        .max_by_key(|(_, it)| (it.reaches_goal, if it.reaches_goal { 0 } else { it.moves.len() }))
        .expect("there is a reading")
}

impl Body {
    /// Whether this settles the task: its moves reach the goal, or it rightly says that none do.
    pub fn is_right(&self, task: &Task) -> bool {
        match self {
            Body::Solution(solution) => replay(task, solution).1.reaches_goal,
            Body::Unsolvable => !task.problem.is_solvable(),
            Body::Nothing => task.problem.is_solved_by(&[]),
            Body::Unsolved => false,
        }
    }
}

/// The misreading under which a failed solution works, in words.
pub fn likely_slip(task: &Task, steps: &Steps, wording: Wording) -> Option<String> {
    let (meant, read) = match steps {
        Steps::Letters(_, MovesOf::Blank) => ("tile", "blank"),
        Steps::Letters(..) | Steps::Cells(_) => ("blank", "tile"),
        _ => return None,
    };
    let mut direction = format!("the letters give the {meant}'s direction and not the {read}'s");
    if let Steps::Letters(..) = steps {
        direction += &format!(" ({})", wording(&Remedy::ReadMovesOf { tile: meant == "tile" }));
    }
    let mut combinations = (1..16).map(|bits| Slips {
        opposite: bits & 1 != 0,
        swapped_cells: bits & 2 != 0,
        swapped_letters: bits & 4 != 0,
        cells_from_one: bits & 8 != 0,
    });
    let slips = combinations.find(|&slips| replay_with(task, steps, slips).reaches_goal)?;
    let described = [
        (slips.opposite, direction.as_str()),
        (slips.swapped_cells || slips.swapped_letters, "rows and columns are swapped"),
        (slips.cells_from_one, "rows and columns count from 1 and not from 0"),
    ];
    Some(described.into_iter().filter_map(|(is_made, slip)| is_made.then_some(slip)).join(" and "))
}
