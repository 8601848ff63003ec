//! Reads one answer: a line, a field of a record, or a whole reply in prose.

use std::{ops::Range, sync::LazyLock};

use itertools::Itertools;
use regex_lite::Regex;
use taquin_core::{
    Error, MovesOf, Result,
    batch::Task,
    ensure, invalid,
    judge::{Body, Solution, Steps},
    words,
};

use super::{
    line::{Said, pattern, without_decoration},
    moves::{self, DIRECTIONS, resembles_moves},
};
use crate::{BoardParser, Encoding};

/// What sets a final answer apart from drafts. Each alternative captures the answer.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?isx) <answer> (.*?) (?:</answer>|$) | \\boxed \{ ( (?:[^{}] | \{[^{}]*\})* ) \}
        | \b answer \** (?:\s+is\b|\s*:) [\s:*]* ( .*? ) (?:\n\n|$)",
    )
});

/// What `text` claims of a task.
pub fn read(text: &str, task: &Task, moves_of: MovesOf) -> Result<Body> {
    let text = text.rsplit("</think>").next().unwrap_or(text).trim();
    ensure!(!text.starts_with("<think>"), "this reply ends before its answer");
    if text.is_empty() {
        return Ok(Body::Nothing);
    }
    if ["none", "null"].contains(&text.to_lowercase().as_str()) {
        return Ok(if task.problem.is_solved_by(&[]) { Body::Nothing } else { Body::Unsolvable });
    }
    // In `this answer is optimal`, the words are no marker.
    let mut marked = marked_parts(text).into_iter().rev().map(|part| Answer::new(part, task, moves_of));
    match marked.next() {
        None => Answer::new(text, task, moves_of).claim(),
        Some(last) if last.is_marked_in_passing() => {
            let earlier = marked.find(|answer| !answer.is_marked_in_passing());
            earlier.unwrap_or_else(|| Answer::new(text, task, moves_of)).claim()
        }
        Some(last) => last.claim(),
    }
}

/// The text that each marker marks. One marker may stand inside another's text.
fn marked_parts(text: &str) -> Vec<&str> {
    const MOST_MARKERS: usize = 1000;
    let (mut parts, mut from) = (Vec::new(), 0);
    while let Some(part) = MARKER.captures_at(text, from).and_then(|found| found.iter().skip(1).flatten().next())
        && parts.len() < MOST_MARKERS
    {
        parts.push(part.as_str());
        from = part.start();
    }
    parts
}

struct Answer<'a> {
    text: &'a str,
    /// The cells of a Markdown table count as lines.
    lines: Vec<(&'a str, Said)>,
    task: &'a Task,
    moves_of: MovesOf,
}

impl<'a> Answer<'a> {
    fn new(text: &'a str, task: &'a Task, moves_of: MovesOf) -> Self {
        let lines = text.split(['\n', '|']).map(|line| (line, Said::of(line.trim(), moves_of))).collect();
        Answer { text, lines, task, moves_of }
    }

    fn is_marked_in_passing(&self) -> bool {
        !self.lines.iter().any(|(line, said)| said.is_answer() || resembles_moves(line)) && self.in_prose(0).is_none()
    }

    fn claim(&self) -> Result<Body> {
        let last = |is_so: fn(&Said) -> bool| self.lines.iter().rposition(|(_, said)| is_so(said));
        let gave_up = last(|said| matches!(said, Said::GaveUp)).is_some();
        let last_claim = last(|said| said.has_directions() || matches!(said, Said::Unsolvable))
            .or(last(|said| said.solution().is_some()));
        if let Some(boards) = self.boards().filter(|boards| !self.overrule(boards)) {
            return Ok(Body::Solution(Solution { stated_length: self.stated_length(0..self.lines.len()), ..boards }));
        }
        // A right solution inside a later sentence overrules a draft.
        let in_prose = self.in_prose(last_claim.map_or(0, |at| at + 1));
        if let Some(body) = in_prose.map(Body::Solution).filter(|body| body.is_right(self.task)) {
            return Ok(body);
        }
        match last_claim.map(|at| (at, &self.lines[at].1)) {
            Some((at, Said::Moves(_))) => self.solution_ending_at(at),
            Some((at, _)) if !gave_up && !self.lines[..at].iter().any(|(_, said)| said.has_directions()) => {
                Ok(Body::Unsolvable)
            }
            _ if gave_up && self.task.problem.is_solvable() => Ok(Body::Nothing),
            _ => Err(self.unreadable()),
        }
    }

    /// The solution in the stretch of moves that ends at this line.
    fn solution_ending_at(&self, end: usize) -> Result<Body> {
        let is_prose = |(_, said): &(&str, Said)| matches!(said, Said::Prose | Said::GaveUp);
        let start = self.lines[..end].iter().rposition(is_prose).map_or(0, |at| at + 1);
        let after = self.lines[end..].iter().position(is_prose).map_or(self.lines.len(), |at| end + at);
        let has_directions = self.lines[end].1.has_directions();
        let moves_in = |lines: Range<usize>| -> Vec<&Solution> {
            let alike = self.lines[lines].iter().filter(|(_, said)| said.has_directions() == has_directions);
            alike.filter_map(|(_, said)| said.solution()).collect()
        };
        let stretch = moves_in(start..end + 1);
        let all = moves_in(0..end + 1);
        let last = stretch[stretch.len() - 1];
        let is_move_by_move = stretch.iter().all(|solution| solution.steps.count() == 1);
        let mut readings = Solution::joined(&stretch);
        readings.extend(Solution::joined(&all));
        if !is_move_by_move {
            readings.extend(last.readings().chain(stretch[0].readings()).cloned());
        }
        let Some(steps) = readings.first().cloned() else { return Err(self.unreadable()) };
        let stated_length = last.stated_length.filter(|_| stretch.len() == 1).or(self.stated_length(start..after));
        let body = Body::Solution(Solution { stated_length, other_readings: readings, ..steps.into() });

        // A line of prose may hold moves that belong to the solution.
        let may_hold_moves = |line: &str| {
            resembles_moves(line) || is_move_by_move && DIRECTIONS.iter().any(|it| line.to_lowercase().contains(it))
        };
        let nearby = if is_move_by_move { 0 } else { start.saturating_sub(1) };
        let is_cut_short = self.lines[nearby..].iter().any(|line| is_prose(line) && may_hold_moves(line.0));
        let is_one_solution = if is_move_by_move { stretch.len() == all.len() } else { stretch.len() == 1 };
        match &last.steps {
            _ if body.is_right(self.task) => Ok(body),
            _ if is_cut_short || !is_one_solution => {
                Err(invalid!("it is unclear which moves are the solution; put them on one line after `Answer:`"))
            }
            Steps::Tiles(tiles) if all.len() == 1 && self.may_be_no_tile(tiles) => Err(self.unreadable()),
            _ => Ok(body),
        }
    }

    /// One number may be a length, and no moves may stand for no solution.
    fn may_be_no_tile(&self, tiles: &[u64]) -> bool {
        match *tiles {
            [] => !self.task.problem.is_solvable(),
            [tile] => self.task.board().moves_of_tile(tile).next().is_none(),
            _ => false,
        }
    }

    /// The length that these lines state, if they state just one.
    fn stated_length(&self, lines: Range<usize>) -> Option<usize> {
        let mut lengths = self.lines[lines].iter().filter_map(|(_, said)| match said {
            Said::Length(length) => Some(*length),
            _ => None,
        });
        lengths.all_equal_value().ok()
    }

    /// The longest run of moves within a sentence or a remark, from this line on.
    fn in_prose(&self, from: usize) -> Option<Solution> {
        let is_direction = |word: &str| Said::of(word, self.moves_of).has_directions();
        let is_moves = |word: &str| is_direction(word) || ["->", "then"].contains(&word);
        let runs = self.lines[from..].iter().filter(|(line, _)| !line.starts_with('#')).flat_map(|(line, _)| {
            let line = without_decoration(line).replace(':', " / ");
            line.split_whitespace().collect_vec().split(|word| !is_moves(word)).map(|run| run.join(" ")).collect_vec()
        });
        runs.filter_map(|run| moves::solution(&run, self.moves_of).ok()).max_by_key(|solution| solution.steps.count())
    }

    /// The board after each move, if the text shows boards that lead on from the start.
    fn boards(&self) -> Option<Solution> {
        let start = self.task.board();
        if self.text.matches(char::is_numeric).count() < start.tiles().len() - 1 {
            return None;
        }
        let parser = BoardParser::new(Some(start.shape()), !start.is_whole_set());
        let mut boards =
            parser.reader(self.text.as_bytes(), Encoding::default()).flatten().map(|record| record.board).collect_vec();
        boards.dedup();
        let shows_start = boards.first()? == start;
        let boards = boards.split_off(usize::from(shows_start));
        let leads_on = boards.first().map_or(self.task.problem.is_goal(start), |next| start.move_to(next).is_some());
        leads_on.then(|| Steps::Boards(boards).into())
    }

    /// Whether the lines' moves count in place of the boards shown. They do not where they only label each board.
    fn overrule(&self, boards: &Solution) -> bool {
        let mut directions = self.lines.iter().map(|(_, said)| said).filter(|said| said.has_directions());
        let is_captioned = self.text.contains("Slide the tile");
        !is_captioned && directions.any(|said| !said.is_one_move() || boards.steps.count() <= 1)
    }

    fn unreadable(&self) -> Error {
        match moves::solution(self.text, self.moves_of) {
            Err(cause) if resembles_moves(self.text) => cause,
            _ => {
                invalid!("`{}` is neither moves nor the word `unsolvable`", words::excerpt(self.text))
            }
        }
    }
}
