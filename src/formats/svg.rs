//! Boards and solutions as SVG. The pictures stand alone: they need no script, font file or style sheet.
//!
//! ```
//! use taquin::{Move, formats::svg};
//!
//! let picture = svg::animation(&"1 2 3/4 5 6/7 0 8".parse()?, &[Move::Right])?;
//! assert!(picture.starts_with("<svg"));
//! # Ok::<(), taquin::Error>(())
//! ```

use std::fmt::Write;

use crate::{Board, Move, Result, Shape};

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

/// One board. Tiles that are where `goal` has them are green.
pub fn board(board: &Board, goal: &Board) -> String {
    document(extent(board.shape()), 1.0, &format!("The board {board}"), &still(board, goal, None))
}

/// A board that plays the moves, over and over. Tiles turn green where they end up.
///
/// # Errors
/// If a move leaves the board.
pub fn animation(start: &Board, moves: &[Move]) -> Result<String> {
    let (goal, shape) = (start.after(moves)?, start.shape());
    let seconds = 2.0 * SECONDS_AT_EACH_END + SECONDS_FOR_A_MOVE * moves.len() as f64;
    // By tile: each moment, counted in moves, at which it rests in a cell.
    let mut stops: Vec<Vec<(f64, usize)>> = vec![Vec::new(); shape.cells()];
    let mut board = start.clone();
    for (number, &step) in moves.iter().enumerate() {
        let to = board.blank();
        let tile = board.slide(step).expect("the moves were replayed above");
        stops[usize::from(tile)].extend([(number as f64, board.blank()), (number as f64 + 0.8, to)]);
    }
    let mut body = frame(shape);
    for (cell, &tile) in start.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
        let stops = &stops[usize::from(tile)];
        let timed =
            stops.iter().map(|&(moment, cell)| ((SECONDS_AT_EACH_END + SECONDS_FOR_A_MOVE * moment) / seconds, cell));
        let keys: Vec<(f64, usize)> =
            [(0.0, cell)].into_iter().chain(timed).chain([(1.0, stops.last().map_or(cell, |it| it.1))]).collect();
        let times: Vec<String> = keys.iter().map(|(time, _)| format!("{time:.6}")).collect();
        let track = |value: &dyn Fn(usize) -> String| {
            let values: Vec<String> = keys.iter().map(|&(_, cell)| value(cell)).collect();
            format!(
                r#"dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{}" values="{}""#,
                times.join(";"),
                values.join(";")
            )
        };
        let colour = |cell: usize| if goal.tiles()[cell] == tile { HOME } else { AWAY };
        let sliding = format!(
            r#"<animateTransform attributeName="transform" type="translate" {}/>"#,
            track(&|cell| corner(shape, cell))
        );
        let tinting = format!(r#"<animate attributeName="fill" {}/>"#, track(&|cell| colour(cell).into()));
        let motion = if stops.is_empty() { ["", ""] } else { [&sliding[..], &tinting] };
        body += &draw_tile(shape, cell, tile, colour(cell), motion);
    }
    Ok(document(extent(shape), 1.0, &format!("{start} solved in {} moves", moves.len()), &body))
}

/// The start and the board after each move, in rows, with the tile that moved in amber.
///
/// # Errors
/// If a move leaves the board.
pub fn strip(start: &Board, moves: &[Move]) -> Result<String> {
    let (goal, (width, height)) = (start.after(moves)?, extent(start.shape()));
    let (pitch_across, pitch_down) = (width + 3 * RIM, height + CAPTION + 2 * RIM);
    let (across, down) = (STEPS_IN_A_ROW.min(moves.len() + 1), (moves.len() + 1).div_ceil(STEPS_IN_A_ROW));
    let size = (across * pitch_across + RIM, down * pitch_down + RIM);
    let mut body = format!(r##"<rect width="{}" height="{}" fill="#fff"/>"##, size.0, size.1);
    let mut board = start.clone();
    for number in 0..=moves.len() {
        let step = number.checked_sub(1).map(|last| moves[last]);
        let moved = step.and_then(|step| board.slide(step));
        let caption = step.zip(moved).map_or("Start".into(), |(step, tile)| {
            format!("{number}. tile {tile} {}", step.opposite().to_string().to_lowercase())
        });
        let (x, y) = (number % STEPS_IN_A_ROW * pitch_across + 2 * RIM, number / STEPS_IN_A_ROW * pitch_down + 2 * RIM);
        let _ = write!(
            body,
            r#"<g transform="translate({x} {y})">{}<text x="{}" y="{}" font-size="{}" font-weight="400">{caption}</text></g>"#,
            still(&board, &goal, moved),
            width / 2,
            height + 32,
            (width / 8).min(26),
        );
    }
    Ok(document(size, 0.5, &format!("{start} solved in {} moves", moves.len()), &body))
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

fn still(board: &Board, goal: &Board, moved: Option<u8>) -> String {
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0).map(|(cell, &tile)| {
        let resting = if goal.tiles().get(cell) == Some(&tile) { HOME } else { AWAY };
        draw_tile(board.shape(), cell, tile, if moved == Some(tile) { MOVED } else { resting }, ["", ""])
    });
    frame(board.shape()) + &tiles.collect::<String>()
}

fn draw_tile(shape: Shape, cell: usize, tile: u8, colour: &str, [sliding, tinting]: [&str; 2]) -> String {
    let (side, corner) = (PITCH - GAP, corner(shape, cell));
    let face = format!(r#"<rect width="{side}" height="{side}" rx="9" fill="{colour}">{tinting}</rect>"#);
    format!(
        "\n<g transform=\"translate({corner})\">{sliding}{face}<text x=\"{}\" y=\"{}\">{tile}</text></g>",
        side / 2,
        side / 2 + 9
    )
}

fn document((width, height): (usize, usize), scale: f64, title: &str, body: &str) -> String {
    let (shown_width, shown_height) = (width as f64 * scale, height as f64 * scale);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"25\" \
         font-weight=\"700\" text-anchor=\"middle\" fill=\"{FRAME}\">\n<title>{title}</title>\n{body}\n</svg>\n"
    )
}
