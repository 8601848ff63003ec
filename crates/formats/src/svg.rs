//! Boards and solutions as SVG. The pictures stand alone: they need no script, font file or style sheet.
//!
//! ```
//! use taquin::{Move, formats::svg};
//!
//! let problem = taquin::Problem::new(&"1 2 3/4 5 6/7 0 8".parse()?, &Default::default(), &Default::default())?;
//! let picture = svg::problem_animation(&problem, &[Move::Right])?;
//! assert!(picture.starts_with("<svg"));
//! # Ok::<(), taquin::Error>(())
//! ```

use std::{fmt::Display, mem};

use itertools::{Itertools, chain};
use taquin_core::{Board, Goal, Move, Problem, Result, Shape, choice};

const PITCH: usize = 64;
const GAP: usize = 6;
const RIM: usize = 10;
const CAPTION: usize = 44;
const FRAME: &str = "#23303f";
const AWAY: &str = "#f4ead5";
const HOME: &str = "#7fd1ae";
const MOVED: &str = "#ffc457";
const SECONDS_FOR_A_MOVE: f64 = 0.35;
const SECONDS_AT_EACH_END: f64 = 1.5;
const STEPS_IN_A_ROW: usize = 6;

/// For a tile that the goal does not ask for.
const FREE: &str = "#8b96a3";
const TAG: usize = 34;

/// The colour of a tile with some number in some cell.
type Paint<'a> = &'a dyn Fn(u8, usize) -> String;

/// Green at home. Where tiles are interchangeable, each class has a hue instead, which is pale until the tile is home.
fn paint_for(problem: &Problem) -> impl Fn(u8, usize) -> String {
    move |tile, cell| match (problem.rank_of_class(tile), problem.is_home(cell, tile)) {
        _ if problem.class_of(tile).is_none() => FREE.into(),
        (None, is_home) => if is_home { HOME } else { AWAY }.into(),
        (Some((rank, classes)), is_home) => {
            format!("hsl({}, 75%, {}%)", (360 * rank / classes + 10) % 360, if is_home { 66 } else { 87 })
        }
    }
}

choice! {
    /// What a picture of a problem shows.
    #[derive(Default)]
    #[doc(hidden)]
    pub enum Picture {
        /// The start, and its goal unless that is the usual one.
        #[default]
        Board,
        /// The solution, played in a loop.
        Animation,
        /// The board after each move.
        Strip,
    }
}

impl Picture {
    /// The SVG of this picture. It fails if a move is illegal.
    pub fn draw(self, drawn: &Problem, moves: &[Move]) -> Result<String> {
        match self {
            Picture::Board => Ok(problem(drawn)),
            Picture::Animation => problem_animation(drawn, moves),
            Picture::Strip => problem_strip(drawn, moves),
        }
    }
}

/// A problem's board, with its tiles coloured by class. Its goal stands beside it, unless that is the usual one.
pub fn problem(problem: &Problem) -> String {
    let board = problem.board();
    let paint = paint_for(problem);
    let title = format!("The board {board}");
    let (width, height) = extent(board.shape());
    if Problem::new(board, &Goal::BlankLast, problem.cost()).is_ok_and(|usual| usual.rules() == problem.rules()) {
        return document((width, height), 1.0, &title, &still(board, &paint, None));
    }

    let goal_tile = |(cell, &tile): (usize, &u8)| {
        let (label, colour) = match problem.goal() {
            _ if problem.rules().wanted[cell].is_none() => ("?".into(), FREE.into()),
            _ if tile == 0 => return String::new(),
            Goal::Rows | Goal::Columns | Goal::Fringes | Goal::Checkerboard => (String::new(), paint(tile, cell)),
            _ => (tile.to_string(), paint(tile, cell)),
        };
        draw_tile(board.shape(), cell, label, &colour, ["", ""])
    };
    let goal =
        frame(board.shape()) + &problem.goal_board().tiles().iter().enumerate().map(goal_tile).collect::<String>();
    let panel = |x: usize, name: &str, body: &str| {
        format!(
            r#"<g transform="translate({x} {RIM})">{body}<text x="{}" y="{}" font-weight="400">{name}</text></g>"#,
            width / 2,
            height + TAG
        )
    };
    let size = (2 * width + 5 * RIM, height + CAPTION + 2 * RIM);
    let body =
        backdrop(size) + &panel(RIM, "Start", &still(board, &paint, None)) + &panel(width + 4 * RIM, "Goal", &goal);
    document(size, 1.0, &format!("{title}, and its goal"), &body)
}

/// A board that plays the moves, over and over, with its tiles coloured by class.
///
/// # Errors
/// If a move leaves the board.
pub fn problem_animation(problem: &Problem, moves: &[Move]) -> Result<String> {
    let start = problem.board();
    let paint = paint_for(problem);
    let shape = start.after(moves)?.shape();
    let seconds = 2.0 * SECONDS_AT_EACH_END + SECONDS_FOR_A_MOVE * moves.len() as f64;
    // By the cell in which a tile starts: each moment, counted in moves, at which it rests in a cell.
    let mut stops: Vec<Vec<(f64, usize)>> = vec![Vec::new(); shape.cells()];
    let mut origins = (0..shape.cells()).collect_vec();
    let mut blank = start.blank();
    for (number, &step) in moves.iter().enumerate() {
        let from = shape.neighbour(blank, step).expect("the moves were replayed above");
        stops[origins[from]].extend([(number as f64, from), (number as f64 + 0.8, blank)]);
        origins.swap(mem::replace(&mut blank, from), from);
    }
    let mut body = frame(shape);
    for (cell, &tile) in start.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
        let stops = &stops[cell];
        let timed =
            stops.iter().map(|&(moment, cell)| ((SECONDS_AT_EACH_END + SECONDS_FOR_A_MOVE * moment) / seconds, cell));
        let keys = chain!([(0.0, cell)], timed, [(1.0, stops.last().map_or(cell, |it| it.1))]).collect_vec();
        let times = keys.iter().map(|(time, _)| format!("{time:.6}")).join(";");
        let track = |value: &dyn Fn(usize) -> String| {
            let values = keys.iter().map(|&(_, cell)| value(cell)).join(";");
            format!(r#"dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#)
        };
        let colour = |cell: usize| paint(tile, cell);
        let sliding = format!(
            r#"<animateTransform attributeName="transform" type="translate" {}/>"#,
            track(&|cell| corner(shape, cell))
        );
        let tinting = format!(r#"<animate attributeName="fill" {}/>"#, track(&colour));
        let motion = if stops.is_empty() { ["", ""] } else { [&sliding[..], &tinting] };
        body += &draw_tile(shape, cell, tile, &colour(cell), motion);
    }
    Ok(document(extent(shape), 1.0, &format!("{start} solved in {} moves", moves.len()), &body))
}

/// The start and the board after each move in the problem's metric, in rows, with the tile that moved in amber.
///
/// # Errors
/// If a move leaves the board.
pub fn problem_strip(problem: &Problem, moves: &[Move]) -> Result<String> {
    let start = problem.board();
    let paint = &paint_for(problem);
    let moves = problem.turns(moves).collect_vec();
    let (width, height) = extent(start.shape());
    let pitch_across = width + 3 * RIM;
    let pitch_down = height + CAPTION + 2 * RIM;
    let across = STEPS_IN_A_ROW.min(moves.len() + 1);
    let down = (moves.len() + 1).div_ceil(STEPS_IN_A_ROW);
    let size = (across * pitch_across + RIM, down * pitch_down + RIM);
    let mut body = backdrop(size);
    let mut board = start.clone();
    for number in 0..=moves.len() {
        let turn = number.checked_sub(1).map_or(&[][..], |last| moves[last]);
        board = board.after(turn)?;
        let moved = turn.first().and_then(|step| board.shape().neighbour(board.blank(), step.opposite()));
        let caption = moved
            .map_or("Start".into(), |cell| format!("{number}. tile {} {}", board.tiles()[cell], turn[0].way_of_tile()));
        let x = number % STEPS_IN_A_ROW * pitch_across + 2 * RIM;
        let y = number / STEPS_IN_A_ROW * pitch_down + 2 * RIM;
        body += &format!(
            r#"<g transform="translate({x} {y})">{}<text x="{}" y="{}" font-size="{}" font-weight="400">{caption}</text></g>"#,
            still(&board, paint, moved),
            width / 2,
            height + 32,
            (width / 8).min(26),
        );
    }
    Ok(document(size, 0.5, &format!("{start} solved in {} moves", moves.len()), &body))
}

/// A goal with a colour for each pattern, which is given by its tiles' homes.
#[cfg(feature = "plots")]
pub(super) fn partition(goal: &Board, patterns: &[Vec<u8>]) -> String {
    let paint = |_, cell: usize| {
        let pattern = patterns.iter().position(|homes| homes.contains(&(cell as u8))).unwrap_or(0);
        format!("hsl({}, 70%, 76%)", (360 * pattern / patterns.len() + 25) % 360)
    };
    document(extent(goal.shape()), 1.0, "A partition", &still(goal, &paint, None))
}

fn extent(shape: Shape) -> (usize, usize) {
    (shape.cols() * PITCH - GAP + 2 * RIM, shape.rows() * PITCH - GAP + 2 * RIM)
}

fn corner(shape: Shape, cell: usize) -> String {
    let (row, col) = shape.locate(cell);
    format!("{} {}", RIM + col * PITCH, RIM + row * PITCH)
}

fn frame(shape: Shape) -> String {
    let (width, height) = extent(shape);
    format!(r#"<rect width="{width}" height="{height}" rx="16" fill="{FRAME}"/>"#)
}

fn still(board: &Board, paint: Paint, moved: Option<usize>) -> String {
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0).map(|(cell, &tile)| {
        draw_tile(
            board.shape(),
            cell,
            tile,
            &if moved == Some(cell) { MOVED.into() } else { paint(tile, cell) },
            ["", ""],
        )
    });
    frame(board.shape()) + &tiles.collect::<String>()
}

fn draw_tile(shape: Shape, cell: usize, tile: impl Display, colour: &str, [sliding, tinting]: [&str; 2]) -> String {
    let side = PITCH - GAP;
    let corner = corner(shape, cell);
    let face = format!(r#"<rect width="{side}" height="{side}" rx="9" fill="{colour}">{tinting}</rect>"#);
    format!(
        "\n<g transform=\"translate({corner})\">{sliding}{face}<text x=\"{}\" y=\"{}\">{tile}</text></g>",
        side / 2,
        side / 2 + 9
    )
}

fn document((width, height): (usize, usize), scale: f64, title: &str, body: &str) -> String {
    let shown_width = width as f64 * scale;
    let shown_height = height as f64 * scale;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"25\" \
         font-weight=\"700\" text-anchor=\"middle\" fill=\"{FRAME}\">\n<title>{title}</title>\n{body}\n</svg>\n"
    )
}

fn backdrop((width, height): (usize, usize)) -> String {
    format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)
}
