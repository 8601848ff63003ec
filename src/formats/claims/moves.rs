//! One solution as text: letters, words, arrows, the numbers of the tiles, or tiles with their directions.

use crate::{
    Board, Error, Goal, Move, MovesOf, Remedy, Result, Shape,
    judge::{Solution, Steps},
    puzzle::MOST_MOVES,
};

/// Words that say nothing in `Move tile 7 to the left`.
const FILLERS: [&str; 11] = ["move", "moves", "slide", "swap", "tile", "blank", "step", "to", "the", "then", "and"];

fn without_fillers(text: &str) -> String {
    let pieces = text.split_inclusive(|mark: char| !mark.is_alphabetic());
    let bare = pieces.map(|piece| {
        let (word, rest) = piece.split_at(piece.find(|mark: char| !mark.is_alphabetic()).unwrap_or(piece.len()));
        if FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word)) { rest } else { piece }
    });
    bare.collect()
}

/// The numbers of a plain list. Pairs such as `(1,2) (2,2)` are cells, and no tiles.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let is_separator = |mark: char| mark.is_whitespace() || ",;[](){}->→\"'".contains(mark);
    let numbers = text.split(is_separator).filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty() && text.matches(['(', '[']).count() <= 1)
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
pub(super) fn solution(text: &str, moves_of: MovesOf) -> Result<Solution> {
    let bare = without_fillers(text);
    let mut readings = Vec::new();
    if let Some(tiles) = numbers(&bare) {
        if tiles.len() > MOST_MOVES {
            return Err(Error::invalid("there are more than a million moves, which is the limit"));
        }
        let after_length = (tiles[0] + 1 == tiles.len() as u64).then(|| Steps::Tiles(tiles[1..].to_vec()));
        readings.extend([Steps::Tiles(tiles)].into_iter().chain(after_length));
    } else if let Some(named) = tiles_and_letters(&bare) {
        let turned = |moves_of: MovesOf| named.iter().map(move |&(tile, step)| (tile, moves_of.turned(step)));
        let are_step_numbers = named.len() > 1 && named.iter().zip(1..).all(|(&(number, _), step)| number == step);
        readings.extend(are_step_numbers.then(|| Steps::Letters(turned(moves_of).map(|it| it.1).collect(), moves_of)));
        readings.extend([MovesOf::Tile, moves_of].map(|moves_of| Steps::Named(turned(moves_of).collect())));
        readings.extend(moves_of.parse(&bare).map(|moves| Steps::Letters(moves, moves_of)));
    } else if let Some((moves, length)) = with_length_after(&bare, moves_of) {
        return Ok(Solution { stated_length: Some(length), ..Steps::Letters(moves, moves_of).into() });
    } else {
        readings.push(Steps::Letters(moves_of.parse(&bare)?, moves_of));
    }
    let likeliest = readings.remove(0);
    Ok(Solution { other_readings: readings, ..likeliest.into() })
}

/// The one board that a solution takes to the goal.
pub fn scramble_of(text: &str, goal: &Goal, shape: Shape, moves_of: MovesOf) -> Result<Board> {
    if !goal.is_whole() {
        return Err(Error::invalid(format!("many boards meet the goal {goal}, so a solution needs its board")));
    }
    let (goal, solution) = (goal.board(shape)?, solution(text, moves_of)?);
    let misfit = || Error::invalid(format!("these moves cannot end at the goal of a {shape} board"));
    let undone = |moves: &[Move]| goal.after(&Move::undoing(moves)).ok();
    let start = |steps: &Steps| match steps {
        Steps::Letters(moves, _) => undone(moves),
        Steps::Named(named) => undone(&named.iter().map(|&(_, step)| step).collect::<Vec<_>>()),
        Steps::Tiles(tiles) => tiles
            .iter()
            .rev()
            .try_fold(goal.clone(), |board, &tile| board.after(&[board.moves_of_tile(tile).next()?]).ok()),
        _ => None,
    };
    [&solution.steps].into_iter().chain(&solution.other_readings).find_map(start).ok_or_else(|| {
        let fits_reversed = matches!(&solution.steps, Steps::Letters(moves, _) if undone(&moves.iter().map(|it| it.opposite()).collect::<Vec<_>>()).is_some());
        misfit().with_remedy(if fits_reversed { Remedy::ReadMovesOf { tile: moves_of == MovesOf::Blank } } else { Remedy::GiveSize })
    })
}

/// In `RRD 3` and `RRD (3 moves)`, the number is a length, and no count of the last letter.
fn with_length_after(text: &str, moves_of: MovesOf) -> Option<(Vec<Move>, usize)> {
    let (moves, length) = text.split_at(text.find(|mark: char| mark.is_ascii_digit())?);
    let length = length.trim_end_matches([' ', ')', ']']).parse().ok()?;
    let is_set_apart = moves.ends_with([' ', '\t', ',', ';', '(', '[']);
    moves_of.parse(moves).ok().filter(|moves| is_set_apart && (moves.len() > 1 || length == 1)).zip(Some(length))
}

/// Whether text that cannot be read is meant as moves, since most of it is.
pub(super) fn resembles_moves(text: &str) -> bool {
    let text =
        ["right", "left", "down", "up"].iter().fold(text.to_lowercase(), |text, word| text.replace(word, "uuuu"));
    let marks = text.chars().filter(|mark| mark.is_alphanumeric());
    let (all, moves) =
        (marks.clone().count(), marks.filter(|&mark| "udlr".contains(mark) || mark.is_numeric()).count());
    all > 0 && (3 * moves >= 2 * all || all == 2 && moves == 1)
}
