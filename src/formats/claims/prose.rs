//! Finds the answer in a language model's prose.

use std::collections::VecDeque;

use super::{entry::Entry, moves, source::Source};
use crate::MovesOf;

type Lines = VecDeque<(u64, String)>;

/// Cuts a text that is all in view down to its answer, and says which part that was.
pub(super) fn take_answer(source: &mut Source, boards: usize, moves_of: MovesOf) -> Option<&'static str> {
    let lines = &source.ahead;
    let (answer, part) = last_between(lines, "<answer>", "</answer>")
        .map(|lines| (lines, "the last <answer> tag"))
        .or_else(|| Some((last_code_block(lines)?, "the last code block")))
        .or_else(|| Some((last_line_of_moves(lines, moves_of).filter(|_| boards == 1)?, "the last line of moves")))?;
    source.ahead = last_code_block(&answer).unwrap_or(answer);
    Some(part)
}

fn last_between(lines: &Lines, opening: &str, closing: &str) -> Option<Lines> {
    let find = |line: &str, tag: &str| line.to_ascii_lowercase().rfind(tag);
    let last = lines.iter().rposition(|(_, line)| find(line, closing).is_some())?;
    let first = lines.iter().take(last + 1).rposition(|(_, line)| find(line, opening).is_some())?;
    let mut inside: Lines = lines.range(first..=last).cloned().collect();
    let end = &mut inside.back_mut()?.1;
    end.truncate(find(end, closing)?);
    let start = &mut inside.front_mut()?.1;
    start.drain(..find(start, opening)? + opening.len());
    Some(
        inside
            .into_iter()
            .map(|(number, line)| (number, line.trim().to_owned()))
            .filter(|it| !it.1.is_empty())
            .collect(),
    )
}

fn last_code_block(lines: &Lines) -> Option<Lines> {
    let fences: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].1.starts_with("```")).collect();
    let pair = fences.chunks_exact(2).last()?;
    Some(lines.range(pair[0] + 1..pair[1]).cloned().collect())
}

/// The last line that is a solution, if sentences stand around the moves, and the moves are not one to a line.
fn last_line_of_moves(lines: &Lines, moves_of: MovesOf) -> Option<Lines> {
    let is_sentence = |line: &str| line.split_whitespace().count() >= 5 && !moves::resembles_moves(line);
    let bare = |(number, line): &(u64, String)| {
        let line = line.replace(['*', '`'], "");
        let end = line.rsplit_once(" is ").filter(|(_, end)| moves_of.parse(end).is_ok());
        (*number, end.map_or(&*line, |(_, end)| end).trim().to_owned())
    };
    let solutions = lines.iter().map(bare).filter_map(|(number, line)| {
        let entry = Entry::new(number, &line, moves_of, |_| false);
        entry.has_letters().then(|| (entry.moves(), (number, line)))
    });
    let solutions: Vec<_> = solutions.collect();
    let (moves, last) = solutions.last().cloned()?;
    (lines.iter().any(|(_, line)| is_sentence(line)) && (moves > Some(1) || solutions.len() == 1))
        .then(|| [last].into())
}
