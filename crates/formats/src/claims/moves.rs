//! One solution as text: letters, words, arrows, the numbers of the tiles, or tiles with their directions.

use itertools::Itertools;
use taquin_core::{
    Board, Goal, MOST_MOVES, Move, MovesOf, Remedy, Result, Shape, bail, ensure, invalid,
    judge::{Solution, Steps},
};

/// Words that say nothing in `Move tile 7 to the left`.
const FILLERS: [&str; 10] = ["move", "slide", "swap", "tile", "blank", "step", "to", "the", "then", "and"];
pub const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

/// The text without its fillers. It fails on a word such as `Lulu`, whose letters are moves only by chance.
fn without_fillers(text: &str) -> Result<String> {
    let mut bare = String::new();
    for piece in text.split_inclusive(|mark: char| !mark.is_alphabetic()) {
        let (word, rest) = piece.split_at(piece.find(|mark: char| !mark.is_alphabetic()).unwrap_or(piece.len()));
        let lower = word.to_lowercase();
        let has_one_case = word == lower || word == word.to_uppercase();
        if FILLERS.contains(&lower.as_str()) {
            bare += rest;
        } else if has_one_case || DIRECTIONS.iter().any(|direction| lower.starts_with(direction)) {
            bare += piece;
        } else {
            bail!("`{word}` is not a move");
        }
    }
    Ok(bare)
}

/// The tiles of a plain list. Pairs such as `(1,2) (2,2)` are cells, and no tiles.
fn tiles(text: &str) -> Option<Vec<u64>> {
    let is_separator = |mark: char| mark.is_whitespace() || ",;[](){}->→\"'".contains(mark);
    let words = text.trim_end().trim_end_matches('.').split(is_separator).filter(|word| !word.is_empty());
    let tiles: Vec<u64> = words.map(|word| word.parse::<u8>().ok().map(u64::from)).collect::<Option<_>>()?;
    ((1..=MOST_MOVES).contains(&tiles.len()) && text.matches(['(', '[']).count() <= 1).then_some(tiles)
}

/// Each number with the one direction after it, as in `8R-11D`.
fn tiles_and_letters(text: &str) -> Option<Vec<(u64, Move)>> {
    let mut rest = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    let mut named = Vec::new();
    while !rest.is_empty() && named.len() <= MOST_MOVES {
        let (number, after) = rest.split_at(rest.find(|mark: char| !mark.is_ascii_digit())?);
        let (direction, next) = after.split_at(after.find(|mark: char| mark.is_ascii_digit()).unwrap_or(after.len()));
        let [step] = MovesOf::Blank.parse(&direction.replace(['\'', ':'], " ")).ok()?[..] else { return None };
        named.push((number.parse().ok()?, step));
        rest = next;
    }
    Some(named).filter(|named| !named.is_empty())
}

/// Reads a solution. Where the text can mean several things, the likeliest comes first, and the judge takes the one
/// that fits the board.
pub fn solution(text: &str, moves_of: MovesOf) -> Result<Solution> {
    let is_numbered_dash = text.trim().strip_suffix(" -").is_some_and(|number| number.parse::<u64>().is_ok());
    if ["0", "-", "[]"].contains(&text.trim()) || is_numbered_dash {
        return Ok(Steps::Tiles(Vec::new()).into());
    }
    let bare = without_fillers(text)?;
    let letters = |text: &str| match moves_of.parse(text)? {
        moves if moves.is_empty() => Err(invalid!("there are no moves")),
        moves => Ok(Steps::Letters(moves, moves_of)),
    };
    let mut readings = Vec::new();
    if let Some(tiles) = tiles(&bare) {
        let after_length = (tiles[0] + 1 == tiles.len() as u64).then(|| Steps::Tiles(tiles[1..].to_vec()));
        readings.push(Steps::Tiles(tiles));
        readings.extend(after_length);
    } else {
        if let Some(named) = tiles_and_letters(&bare) {
            let turned = |moves_of: MovesOf| named.iter().map(move |&(tile, step)| (tile, moves_of.turned(step)));
            readings.extend([MovesOf::Tile, moves_of].map(|moves_of| Steps::Named(turned(moves_of).collect())));
            if named.iter().zip(1..).all(|(&(number, _), step)| number == step) {
                readings.push(Steps::Letters(turned(moves_of).map(|(_, step)| step).collect(), moves_of));
            }
        }
        // In `3 RRD` and `RRD (3)`, the number is more likely a length than the count of one letter.
        let without_figure = bare.trim_matches(|mark: char| mark.is_ascii_digit() || " \t,;()".contains(mark));
        let is_set_apart = bare.trim().contains([' ', '\t', ',', ';']) && !without_figure.contains(char::is_numeric);
        readings.extend(letters(without_figure).ok().filter(|_| is_set_apart && without_figure != bare.trim()));
        match letters(&bare) {
            Err(fault) if readings.is_empty() => return Err(fault),
            as_written => readings.extend(as_written),
        }
    }
    let likeliest = readings.remove(0);
    Ok(Solution { other_readings: readings, ..likeliest.into() })
}

/// Whether text that cannot be read is meant as moves, since most of it is.
pub fn resembles_moves(text: &str) -> bool {
    let text = DIRECTIONS.iter().fold(text.to_lowercase(), |text, word| text.replace(word, "uuuu"));
    let letters = text.chars().filter(|mark| mark.is_alphabetic());
    let moves = letters.clone().filter(|&mark| "udlr".contains(mark)).count();
    moves > 0 && 2 * moves >= letters.count()
}

/// The one board that a solution takes to the goal.
#[doc(hidden)]
pub fn scramble_of(text: &str, goal: &Goal, shape: Shape, moves_of: MovesOf) -> Result<Board> {
    ensure!(goal.is_whole(), "many boards meet the goal {goal}, so a solution needs its board");
    let goal = goal.board(shape)?;
    let start = |steps: &Steps| match steps {
        Steps::Letters(moves, _) => goal.after(&Move::undoing(moves)).ok(),
        Steps::Named(named) => goal.after(&named.iter().rev().map(|(_, step)| step.opposite()).collect_vec()).ok(),
        Steps::Tiles(tiles) => tiles
            .iter()
            .rev()
            .try_fold(goal.clone(), |board, &tile| board.after(&[board.moves_of_tile(tile).next()?]).ok()),
        Steps::Cells(_) | Steps::Boards(_) => None,
    };
    let start_under = |moves_of| solution(text, moves_of).map(|solution| solution.readings().find_map(start));
    let other_way = if moves_of == MovesOf::Blank { MovesOf::Tile } else { MovesOf::Blank };
    let remedy = match start_under(other_way)? {
        Some(_) => Remedy::ReadMovesOf { tile: other_way == MovesOf::Tile },
        None => Remedy::GiveSize,
    };
    let misfit = invalid!("these moves cannot end at the goal of a {shape} board");
    start_under(moves_of)?.ok_or(misfit.with_remedy(remedy))
}
