//! Solutions as moves: letters, words or the numbers of the tiles, perhaps with a label or a length.

use super::phrases;
use crate::{
    Error, MovesOf, Result,
    judge::{Body, Solution, Steps},
    puzzle::MOST_MOVES,
};

/// What one line holds.
enum Item {
    Gap,
    /// A number alone, which is a length or a tile, as its neighbours show.
    Number(u64),
    Length(usize),
    Claim(Result<Body>),
}

fn numbers(text: &str) -> Option<Vec<u64>> {
    let words =
        text.split(|mark: char| mark.is_whitespace() || ",;[](){}->".contains(mark)).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<_>>().filter(|numbers: &Vec<u64>| !numbers.is_empty())
}

/// Tile numbers if the text holds nothing else, and otherwise letters or words.
pub(super) fn steps(text: &str, moves_of: MovesOf) -> Result<Steps> {
    match numbers(text) {
        Some(tiles) if tiles.len() > MOST_MOVES => {
            Err(Error::invalid("there are more than a million moves, which is the limit"))
        }
        Some(tiles) => Ok(Steps::Tiles(tiles)),
        None => Ok(Steps::Letters(moves_of.parse(text)?, moves_of)),
    }
}

/// Moves, perhaps after their length. `2R D` has counts, and `3 RRD` has a length.
fn solution(text: &str, moves_of: MovesOf) -> Result<Body> {
    let with_length = text.split_once([' ', '\t', ',', ';']).and_then(|(length, rest)| {
        let (length, moves) = (length.parse().ok()?, moves_of.parse(rest).ok()?);
        let is_length =
            !rest.contains(|mark: char| mark.is_ascii_digit()) && (moves.len() > 1 || moves.len() == length);
        is_length.then_some(Solution {
            steps: Steps::Letters(moves, moves_of),
            stated_length: Some(length),
            is_called_optimal: false,
        })
    });
    with_length.map_or_else(|| steps(text, moves_of).map(Body::from), |solution| Ok(Body::Solution(solution)))
}

/// Gives `None` for a labelled figure, such as `nodes: 321`, which claims nothing about the solution.
fn item(line: &str, moves_of: MovesOf) -> Option<Item> {
    if let Some(body) = phrases::no_solution(line) {
        return Some(Item::Claim(Ok(body)));
    }
    let labelled = line.rsplit_once([':', '=']).map(|(_, value)| value.trim());
    Some(match (labelled, phrases::stated_length(line).filter(|_| !line.contains('['))) {
        _ if line.is_empty() => Item::Gap,
        _ if line.bytes().all(|byte| byte.is_ascii_digit()) => Item::Number(line.parse().unwrap_or(u64::MAX)),
        (Some(""), _) => return None,
        (Some(value), _) if !value.starts_with(|mark: char| mark.is_ascii_digit()) => {
            Item::Claim(solution(value, moves_of))
        }
        (_, Some(length)) => Item::Length(length),
        (Some(value), None) => Item::Claim(Ok(solution(value, moves_of).ok().filter(|_| !is_figure(value))?)),
        (None, None) => Item::Claim(solution(line, moves_of)),
    })
}

/// One number, such as `321`, `0.25` or `1,200`.
fn is_figure(value: &str) -> bool {
    value.parse::<f64>().is_ok()
        || value.split(',').skip(1).all(|group| group.len() == 3) && value.replace(',', "").parse::<u64>().is_ok()
}

/// Joins a paragraph whose every line is one move.
fn joined(paragraph: &[(u64, Item)]) -> Option<Steps> {
    let tile = |(_, item): &(u64, Item)| if let Item::Number(tile) = item { Some(*tile) } else { None };
    let letter = |(_, item): &(u64, Item)| match item {
        Item::Claim(Ok(Body::Solution(Solution { steps: Steps::Letters(moves, moves_of), .. })))
            if moves.len() == 1 =>
        {
            Some((moves[0], *moves_of))
        }
        _ => None,
    };
    let letters = || {
        let letters: Vec<_> = paragraph.iter().map(letter).collect::<Option<_>>()?;
        Some(Steps::Letters(letters.iter().map(|&(step, _)| step).collect(), letters.first()?.1))
    };
    paragraph.iter().map(tile).collect::<Option<_>>().map(Steps::Tiles).or_else(letters).filter(|steps| steps.len() > 1)
}

/// The line and the claim for each of `boards` in turn. A line is one solution, unless there are more such lines than
/// boards: then a run of lines with one move each is one.
pub(super) fn read(lines: &[(u64, &str)], moves_of: MovesOf, boards: usize) -> Vec<(u64, Result<Body>)> {
    let mut items: Vec<(u64, Item)> =
        lines.iter().filter_map(|&(number, line)| Some((number, item(line, moves_of)?))).collect();
    let has_letters = items
        .iter()
        .any(|(_, item)| matches!(item, Item::Claim(Ok(Body::Solution(Solution { steps: Steps::Letters(..), .. })))));
    let is_solution = |item: &Item| matches!(item, Item::Claim(_)) || !has_letters && matches!(item, Item::Number(_));
    if items.iter().filter(|(_, item)| is_solution(item)).count() > boards {
        for run in items.chunk_by_mut(|a, b| std::mem::discriminant(&a.1) == std::mem::discriminant(&b.1)) {
            if let Some(steps) = joined(run).filter(|_| is_solution(&run[0].1)) {
                run.iter_mut().for_each(|(_, item)| *item = Item::Gap);
                run[0].1 = Item::Claim(Ok(steps.into()));
            }
        }
    }
    let has_moves = items.iter().any(|(_, item)| matches!(item, Item::Claim(Ok(Body::Solution(_)))));
    let numbers_are_lengths =
        has_letters || has_moves && items.iter().filter(|(_, item)| is_solution(item)).count() > boards;
    for (_, item) in &mut items {
        if let Item::Number(number) = *item {
            let is_length = numbers_are_lengths || number == 0;
            *item = if is_length {
                Item::Length(number as usize)
            } else {
                Item::Claim(Ok(Steps::Tiles(vec![number]).into()))
            };
        }
    }
    items.retain(|(_, item)| !matches!(item, Item::Gap));
    with_lengths(items)
}

/// Gives each length to its solution: the one after it if the file starts with a length, and else the one before. A
/// length with no moves after it stands for the solution of no moves.
fn with_lengths(items: Vec<(u64, Item)>) -> Vec<(u64, Result<Body>)> {
    let first = items.iter().find(|(_, item)| matches!(item, Item::Length(_) | Item::Claim(Ok(Body::Solution(_)))));
    let lengths_lead = matches!(first, Some((_, Item::Length(_))));
    let (mut claims, mut items) = (Vec::new(), items.into_iter().peekable());
    while let Some((line, item)) = items.next() {
        let Item::Length(length) = item else {
            claims.extend(if let Item::Claim(body) = item { Some((line, body)) } else { None });
            continue;
        };
        if lengths_lead {
            claims.push(match items.next_if(|(_, next)| length > 0 && matches!(next, Item::Claim(_))) {
                Some((line, Item::Claim(body))) => (line, body),
                _ => (line, Ok(Steps::Tiles(Vec::new()).into())),
            });
        }
        if let Some((_, Ok(Body::Solution(solution)))) = claims.last_mut() {
            solution.stated_length.get_or_insert(length);
        }
    }
    claims
}
