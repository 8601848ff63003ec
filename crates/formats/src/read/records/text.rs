//! Finds the boards in lines of text, and hands each on with its titles and headings.

use std::{collections::VecDeque, io::Read, mem};

use taquin_core::{Error, Shape, invalid};

use super::{
    grid::{Rows, read_rows},
    headings::{Headings, numbers_of},
    lines::{Lines, numeric_header},
    lookahead::{Entry, Lookahead},
    missing::{
        Naming, breaks_column, breaks_series, heads_one_column, is_part_of_a_board, not_a_board, stands_for_a_board,
    },
    stretch::packed_width,
    structured::Structured,
    titles::Titles,
};
use crate::read::{
    dialect::{Container, Dialect, Label, ReadingRules, StatedShape, VOTERS, boards_in},
    record::{Item, Labelled, ReadError, Record},
    tokens::Line,
};

pub struct TextRecords<R> {
    pub entries: Lookahead<R>,
    ready: VecDeque<Labelled>,
    pub rules: ReadingRules,
    pub dialect: Dialect,
    lines: Lines,
    headings: Headings,
    titles: Titles,
    above: Option<LineAbove>,
    /// The first line of grids that run together, some of which have been given while more may follow.
    open_stretch: Option<u64>,
    has_had_words_or_values: bool,
    /// Whether the file starts with a header such as `board`, and has labelled no board as a start or a goal.
    is_one_column: bool,
}

/// The line directly above, if it was read as a line of boards.
struct LineAbove {
    width: usize,
    naming: Naming,
}

impl<R: Read> TextRecords<R> {
    pub fn new(source: Structured<R>) -> Self {
        TextRecords {
            entries: Lookahead::new(source),
            ready: VecDeque::new(),
            rules: ReadingRules::default(),
            dialect: Dialect::default(),
            lines: Lines::default(),
            headings: Headings::default(),
            titles: Titles::default(),
            above: None,
            open_stretch: None,
            has_had_words_or_values: false,
            is_one_column: false,
        }
    }

    pub fn has_more_at_hand(&self) -> bool {
        !self.ready.is_empty() || self.entries.has_more_at_hand()
    }

    pub fn next(&mut self) -> Option<Labelled> {
        while self.ready.is_empty() {
            self.entries.fill(1, true);
            self.rules.stated = self.entries.commented_shape().unwrap_or(self.rules.stated);
            let above = self.above.take();
            let is_title = matches!(self.entries.get(0), Some(Entry::Title(..)));
            let is_packed_row = is_title && packed_width(&mut self.entries, self.rules).is_some();
            match self.entries.get(0) {
                None => {
                    self.ready.extend(self.titles.lost_goal());
                    let faults = self.headings.finish(self.rules.in_pairs).into_iter().chain(self.titles.finish());
                    self.ready.extend(faults.map(Labelled::fault));
                    break;
                }
                Some(Entry::Values(_)) => self.read_values(above),
                Some(_) if is_packed_row => self.read_grids(),
                Some(_) => self.read_other(above),
            }
        }
        self.ready.pop_front()
    }

    fn read_other(&mut self, above: Option<LineAbove>) {
        self.open_stretch = None;
        match self.entries.pop() {
            Some(Entry::Title(_, words)) if !self.has_had_words_or_values && heads_one_column(&words) => {
                self.is_one_column = true;
            }
            Some(Entry::Title(line, words)) => {
                self.has_had_words_or_values |= words.contains([',', ';', '\t']);
                match self.missing_board(&words, above.as_ref()) {
                    Some(fault) => {
                        self.above = above;
                        self.emit(Err(ReadError::on_line(line, &fault)), None);
                    }
                    None => self.ready.extend(self.titles.add(line, words)),
                }
            }
            Some(Entry::Read(item)) => {
                self.titles.clear();
                self.emit(*item, None);
            }
            _ => self.titles.pass_empty_line(),
        }
    }

    /// The fault of a line of words, just taken, that is no title but a record without its board.
    fn missing_board(&mut self, words: &str, above: Option<&LineAbove>) -> Option<Error> {
        self.is_one_column &= matches!(Label::of(words), None | Some(Label::MaybeGoal));
        if is_part_of_a_board(words) && !self.heads_a_grid() {
            return Some(not_a_board(words));
        }
        let Some(LineAbove { naming, .. }) = above else { return stands_for_a_board(words, &Naming::default()) };
        let mut heads_a_board = || {
            self.entries.fill(1, true);
            self.entries.line(0).is_some_and(|below| below.name.is_none())
        };
        stands_for_a_board(words, naming)
            .or_else(|| breaks_series(words, naming).filter(|_| !heads_a_board()))
            .or_else(|| breaks_column(words).filter(|_| self.is_one_column))
    }

    fn heads_a_grid(&mut self) -> bool {
        self.entries.fill(1, true);
        let container = |line| Container::forced(line, self.rules).or(Container::vote_of(line, self.rules));
        self.entries.line(0).is_some_and(|below| container(below) != Some(Container::Line))
    }

    fn top(&self) -> &Line {
        self.entries.line(0).expect("a line of values is at the front")
    }

    /// Takes the line at the front, and hands on its records or its fault.
    fn emit_line(&mut self, records: Result<Vec<Record>, Error>) {
        let Some(Entry::Values(line)) = self.entries.pop() else { return };
        match records {
            Ok(records) => {
                for record in records {
                    self.emit(Ok(record), line.name.as_deref());
                }
            }
            Err(fault) => self.emit(Err(ReadError::on_line(line.number, &fault)), line.name.as_deref()),
        }
    }

    fn read_values(&mut self, above: Option<LineAbove>) {
        let top = self.entries.line(0).expect("a line of values is at the front");
        let width = top.width();
        let mark = top.mark_after_name();
        if let Err(fault) = self.titles.add_name(top, self.rules) {
            return self.emit_line(Err(fault));
        }
        self.rules.stated = self.titles.shape().unwrap_or(self.rules.stated);
        let is_first = !mem::replace(&mut self.has_had_words_or_values, true);
        let above = above.filter(|above| above.width == width);
        let forced = Container::forced(self.top(), self.rules);
        if forced.or(above.as_ref().map(|_| Container::Line)).unwrap_or_else(|| self.container(width))
            == Container::Grid
        {
            return self.read_grids();
        }
        if is_first {
            self.entries.fill(2, false);
            match self.entries.line(1).and_then(|next| numeric_header(self.top(), next, self.rules)) {
                Some(Ok(())) => return drop(self.entries.pop()),
                Some(Err(fault)) => return self.emit_line(Err(fault)),
                None => {}
            }
        }
        let records = self.lines.read(&mut self.entries, self.rules, &mut self.dialect);
        let name = records.as_ref().ok().and_then(|records| records[0].name.as_ref()?.parse().ok());
        let naming = Naming { mark, number: name, name: self.top().name.clone() };
        self.above = Some(LineAbove { width, naming });
        self.emit_line(records);
    }

    /// What holds the board that starts at the front: a line only if both the file and the lines just below say so.
    fn container(&mut self, width: usize) -> Container {
        let rules = self.rules;
        // A long line that looks like a board is answered at once. Any other may be a row, so its grid is waited for.
        let looks_whole =
            width >= 8 && !rules.has_twins && Container::vote_of(self.top(), rules) != Some(Container::Grid);
        if !looks_whole && self.dialect.containers[width] != Some(Container::Line) {
            (1..2 * Shape::MAX_SIDE).find(|&at| {
                self.entries.fill(at + 1, true);
                self.entries.line(at).is_none_or(|line| line.width().abs_diff(width) > 1)
            });
        }
        self.entries.fill(VOTERS, false);
        let alike = self.entries.lines().filter(|line| line.width() == width && line.is_one_row());
        let of_file = *self.dialect.containers[width].get_or_insert_with(|| Container::of_most(alike, width, rules));
        let is_near = |line: &&Line| line.is_one_row() && (width..=width + 1).contains(&line.width());
        let below = self.entries.paragraph().take_while(is_near).take(Shape::MAX_SIDE);
        if of_file == Container::Grid { of_file } else { Container::of_most(below, width, rules) }
    }

    fn read_grids(&mut self) {
        match read_rows(&mut self.entries, self.rules, &self.headings, &mut self.open_stretch) {
            Rows::Header => drop(self.entries.pop()),
            Rows::Alone if self.entries.line(0).is_none() => self.read_other(None),
            Rows::Alone => self.read_lone_line(),
            Rows::Grids(grids) => {
                for (item, lines) in grids {
                    let name = self.entries.line(0).and_then(|top| top.name.clone());
                    for _ in 0..lines {
                        self.entries.pop();
                    }
                    self.emit(item, name.as_deref());
                }
            }
        }
    }

    /// A line that is too short for a board, or like the rows of grids, and has no rows below it.
    fn read_lone_line(&mut self) {
        let top = self.top();
        let Some(numbers) = numbers_of(top) else {
            let fault = boards_in(top, 0..top.cells.len(), self.rules).err();
            let row = || invalid!("this is one row of a grid; if it is a whole board, part its rows with `/`");
            return self.emit_line(Err(fault.unwrap_or_else(row)));
        };
        let line = top.number;
        if let [rows, cols] = numbers[..] {
            self.rules.stated = Shape::new(rows as usize, cols as usize).map(StatedShape::from).unwrap_or_default();
        }
        self.ready.extend(self.headings.add(line, numbers).map(Labelled::fault));
        self.entries.pop();
    }

    /// The record as its headings and titles have it, unless they or the rules contradict it.
    fn under_headings(&mut self, mut record: Record) -> Result<Record, Error> {
        let shape = record.board.shape();
        self.rules.check_shape("board", shape)?;
        record.is_shape_stated |= self.headings.states(shape)? || self.rules.known_shape() == Some(shape);
        self.titles.apply(record, self.rules)
    }

    /// Hands a board on with its headings, titles and label. `own_name` stood on the board's first line.
    fn emit(&mut self, item: Item, own_name: Option<&str>) {
        let label = self.titles.label(own_name);
        let item = item.and_then(|record| {
            let line = record.line;
            self.under_headings(record).map_err(|fault| ReadError::on_line(line, &fault))
        });
        let (number, faults) = self.headings.settle(item.as_ref().ok().map(|record| record.board.shape()));
        self.ready.extend(faults.into_iter().map(Labelled::fault));
        let item =
            item.map(|record| Record { name: record.name.or(number.map(|number| number.to_string())), ..record });
        let item = item.map_err(|fault| fault.named(own_name));
        self.ready.push_back(Labelled { item, label, named_goal: self.titles.named_goal() });
        self.titles.clear();
        self.titles.is_below_start = label.is_some_and(Label::is_start);
    }
}
