//! Which values of a line are its board, and which are spare: a number before it, and figures after it.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use itertools::{Itertools, chain};
use taquin_core::{Result, bail, ensure};

use super::{
    one_line::boards_in,
    rules::{BlankSpelling, Reading, ReadingRules, SMALLEST_ALONE},
};
use crate::read::tokens::{Line, Value, has_written_blank};

/// The most figures that may follow a board.
const MOST_FIGURES: usize = 24;

/// What stands around the board on each line of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineForm {
    pub is_numbered: bool,
    /// How many values come after the board and before any word. The first of them is a length.
    pub figures: usize,
    /// How many values and words come after the board.
    columns_after: usize,
}

/// Why some lines settle no form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undecided {
    /// None of them is a board.
    NoVotes,
    /// The values read as well with a number before the board as with a length after it.
    NumberOrLength,
}

impl LineForm {
    /// The form of most of these lines. A tie goes to the form with more spare values, because a line that has lost a
    /// tile can pass for a board with fewer of them, and would then be another board.
    pub fn of_most<'a>(lines: impl Iterator<Item = &'a Line>, rules: ReadingRules) -> Result<LineForm, Undecided> {
        let mut votes = BTreeMap::new();
        for line in lines.filter(|line| !is_packed(line)) {
            for form in LineForm::fitting(line, rules).into_iter().filter(|form| form.is_beyond_doubt(line, rules)) {
                let weight = if form.may_be_a_doubled_value(line) { 1 } else { 2 };
                votes.entry((form.is_numbered, form.figures)).or_insert((0, form)).0 += weight;
            }
        }
        match votes.into_values().sorted_by_key(|&(votes, form)| (votes, form.spares())).as_slice() {
            [] => Err(Undecided::NoVotes),
            [.., (rival_votes, rival), (votes, form)] if (rival_votes, rival.spares()) == (votes, form.spares()) => {
                Err(Undecided::NumberOrLength)
            }
            [.., (_, form)] => Ok(*form),
        }
    }

    /// The form to expect where no line has shown one.
    pub fn usual(rules: ReadingRules) -> LineForm {
        LineForm { is_numbered: rules.is_numbered == Some(true), ..LineForm::default() }
    }

    /// A packed board shows by itself where it starts and ends, so its line need not keep the file's form.
    pub fn of_packed(line: &Line) -> Option<LineForm> {
        let lead = line.values().take(2).position(|value| value == Value::Packed).filter(|_| is_packed(line))?;
        let end = lead + line.values().skip(lead).take_while(|&value| value == Value::Packed).count();
        Some(LineForm { is_numbered: lead == 1, figures: line.width() - end, columns_after: line.cells.len() - end })
    }

    /// The forms with the fewest spare values under which this line is a board. There are two at the most.
    pub fn fitting(line: &Line, rules: ReadingRules) -> Vec<LineForm> {
        let width = line.width();
        let words = line.cells.len() - width;
        let most_spares = if rules.has_twins { 0 } else { MOST_FIGURES.min(width.saturating_sub(4)) };
        for spares in 0..=most_spares {
            let leads = [false, true].into_iter().filter(|&lead| rules.is_numbered.is_none_or(|said| said == lead));
            let forms = leads.filter_map(|is_numbered| {
                let figures = spares.checked_sub(is_numbered.into())?;
                Some(LineForm { is_numbered, figures, columns_after: figures + words })
            });
            let mut forms = forms.filter(|form| form.read(line, rules).is_ok()).collect_vec();
            let has_blank = |form: &LineForm| has_written_blank(line.cells[form.cells(line)].iter().map(|it| it.value));
            if forms.iter().any(has_blank) {
                forms.retain(has_blank);
            }
            if !forms.is_empty() {
                return forms;
            }
        }
        Vec::new()
    }

    /// The boards on a line of this form, and the cells that they take.
    pub fn read(self, line: &Line, rules: ReadingRules) -> Result<(Vec<Reading>, Range<usize>)> {
        let cells = self.cells(line);
        let read = |cells: Range<usize>| {
            // Four values among others are too few to be taken for a board, unless the size is known.
            let is_sure = cells.len() >= SMALLEST_ALONE || self.spares() == 0 || rules.known_shape().is_some();
            ensure!(
                is_sure || !line.is_one_row() || is_packed(line),
                "these numbers belong to no board, and are no size or count"
            );
            let boards = boards_in(line, cells.clone(), rules)?;
            // A row that is cut short to leave some values spare has no gap.
            if self.spares() > 0 && !line.is_one_row() && boards.iter().any(|it| it.blank == BlankSpelling::Gap) {
                bail!("the blank is missing");
            }
            Ok((boards, cells))
        };
        // A column may hold a number on one line and a word on the next, so the count of all columns is good too.
        let by_columns = cells.start..line.cells.len().saturating_sub(self.columns_after).max(cells.start);
        // A word with more tiles after it is a slip in the board, and does not end it.
        let tiles_after_word =
            line.cells[line.width()..].iter().filter(|it| it.value.number().is_some_and(|it| it < 256));
        if by_columns == cells || tiles_after_word.count() > if line.is_one_row() { 3 } else { 0 } {
            return read(by_columns);
        }
        let is_likelier = cells.len() > 4 && rules.shape_of(cells.len()).is_some();
        read(cells).or_else(|fault| read(by_columns).map_err(|other| if is_likelier { fault } else { other }))
    }

    /// The form in words, around those for its `board`.
    pub fn describe(self, board: &'static str) -> Cow<'static, str> {
        let before = if self.is_numbered { "a number, then " } else { "" };
        let after = ["", ", then its length", ", then its length and other figures"][self.figures.min(2)];
        if before.is_empty() && after.is_empty() { board.into() } else { format!("{before}{board}{after}").into() }
    }

    fn spares(self) -> usize {
        usize::from(self.is_numbered) + self.figures
    }

    fn cells(self, line: &Line) -> Range<usize> {
        let start = usize::from(self.is_numbered).min(line.cells.len());
        start..line.width().saturating_sub(self.figures).max(start)
    }

    /// Whether the spare values are surely spare, and not the rest of a larger board or a damaged second one.
    fn is_beyond_doubt(self, line: &Line, rules: ReadingRules) -> bool {
        let board = self.cells(line);
        let spares = chain(&line.cells[..board.start], &line.cells[board.end..]).map(|cell| cell.value).collect_vec();
        let cells = board.len() as u64;
        let count_in =
            |tiles: Range<u64>| spares.iter().filter_map(|it| it.number()).filter(|it| tiles.contains(it)).count();
        let is_told = rules.is_numbered.is_some() || rules.required.is_some();
        if spares.len() >= SMALLEST_ALONE - 1 && 4 * count_in(0..cells + 1) >= 3 * spares.len() {
            return false;
        }
        if line.is_one_row() {
            let is_whole_set = self.spares() > 0 && rules.tiles(&line.values().collect_vec()).is_ok();
            let larger_tiles = count_in(cells..(cells.isqrt() + 1).pow(2) + 1);
            return is_told || !is_whole_set && (larger_tiles < 2 || 2 * larger_tiles <= spares.len());
        }
        let rows = line.rows(board.clone()).count();
        let all_rows = line.rows(0..line.cells.len()).count();
        let cols = board.len() / rows;
        let may_be_row = all_rows == 2 || rows < all_rows && spares.len() + 1 >= cols;
        // Of the spare values that a damaged row leaves, at least half are tiles or the blank.
        let tiles = count_in(cells..1 + (board.len() + cols.max(rows)).max(line.cells.len()) as u64);
        is_told || !may_be_row || 2 * (tiles + usize::from(spares.len() > 1) * count_in(0..1)) < spares.len().max(1)
    }

    /// Whether a spare value only repeats the tile beside it.
    fn may_be_a_doubled_value(self, line: &Line) -> bool {
        let board = self.cells(line);
        let is_repeat = |at: usize| at > 0 && line.cells.get(at).is_some_and(|it| it.value == line.cells[at - 1].value);
        self.is_numbered && is_repeat(1) || self.figures > 0 && is_repeat(board.end)
    }
}

fn is_packed(line: &Line) -> bool {
    line.values().take(2).any(|value| value == Value::Packed)
}
