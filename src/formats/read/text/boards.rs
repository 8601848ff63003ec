//! Decides what each line is: a board, the top of a grid, a heading or a fault.

use std::collections::VecDeque;

use super::{
    block::{Block, may_be_row},
    headings::Headings,
    line::Data,
    line_fault::{LineForm, line_fault},
    lookahead::{Entry, Lookahead},
    one_line::{Reading, lacks_a_size, readings},
    scanner::{Pieces, Scanner},
    titles::Titles,
};
use crate::{
    Board, Error, Goal, Remedy, Result, Shape,
    formats::read::{
        labels::Label,
        record::{Item, Labelled, ReadError, Record},
        rules::{LineLayout, Rules, SMALLEST_ALONE},
        stated_shape::StatedShape,
        value::has_written_blank,
    },
};

/// How many lines ahead to look for one that settles the layout.
const LAYOUT_LOOKAHEAD: usize = 1000;
/// How many empty lines and titles may stand between a start and the label of its goal.
const LABEL_LOOKAHEAD: usize = 16;
/// A larger number alone on a line is a packed board gone wrong, and no count.
const LARGEST_HEADING: u64 = 10_000_000;

pub(in crate::formats::read) struct TextBoards<P> {
    entries: Lookahead<P>,
    ready: VecDeque<Labelled>,
    rules: Rules,
    /// Whether a count at the top may count pairs of boards.
    pub in_pairs: bool,
    headings: Headings,
    titles: Titles,
    /// Whether a spare number stands before its board or after it, once that is known.
    layout: Option<LineLayout>,
    /// No line up to this one settles the layout.
    unsettled_to: u64,
    last_line: Option<LineForm>,
    last_grid: Option<Shape>,
}

/// The board in a field, which must take all the field's values.
pub(in crate::formats::read) fn board_in_field(text: &str, rules: Rules) -> Result<Board> {
    let mut boards = TextBoards::new(Scanner::of_text(text), Rules { is_field: true, ..rules });
    only_board(std::iter::from_fn(|| boards.next().map(|labelled| labelled.item)))
}

pub(in crate::formats::read) fn only_board(mut items: impl Iterator<Item = Item>) -> Result<Board> {
    match (items.next(), items.next()) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(error.into_error()),
        (Some(Ok(record)), None) => Ok(record.board),
        (Some(_), Some(_)) => Err(Error::invalid("there is more than one board")),
        (None, _) => Err(Error::invalid("there is no board")),
    }
}

impl<P: Pieces> TextBoards<P> {
    pub fn new(mut pieces: P, rules: Rules) -> Self {
        pieces.follow(rules);
        let (ready, in_pairs, headings, titles, layout, unsettled_to, last_line, last_grid) = Default::default();
        let entries = Lookahead::new(pieces);
        TextBoards { entries, ready, rules, in_pairs, headings, titles, layout, unsettled_to, last_line, last_grid }
    }

    pub fn pieces(&mut self) -> &mut P {
        &mut self.entries.pieces
    }

    pub fn change_rules(&mut self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules);
        self.entries.pieces.follow(self.rules);
    }

    pub fn settle_layout(&mut self, layout: LineLayout) {
        self.layout = Some(layout);
    }

    /// The goal that a title such as `Goal: snail` has named.
    pub fn named_goal(&self) -> Option<&Goal> {
        self.titles.named_goal.as_ref()
    }

    /// The label of the next board. Unless it may `wait`, only input that has arrived is looked at.
    pub fn label_ahead(&mut self, wait: bool) -> Option<Label> {
        if let Some(next) = self.ready.front() {
            return next.label;
        }
        let mut titles = Titles::default();
        for at in 0..LABEL_LOOKAHEAD {
            match self.entries.peek(at, wait)? {
                Entry::Empty => titles.pass_empty_line(),
                Entry::Words(words) => titles.add(words.clone()),
                Entry::Data(data) => return titles.label(data.name.as_deref()),
                Entry::Read(_) => break,
            }
        }
        None
    }

    pub fn next(&mut self) -> Option<Labelled> {
        while self.ready.is_empty() {
            let Some(queued) = self.entries.next() else {
                let faults = self.headings.finish(self.in_pairs);
                self.push_faults(faults);
                break;
            };
            self.rules.stated = queued.commented_shape.unwrap_or(self.rules.stated);
            match queued.entry {
                Entry::Empty => self.titles.pass_empty_line(),
                Entry::Words(words) => self.titles.add(words),
                Entry::Data(data) => self.read_from(&data),
                Entry::Read(item) => {
                    self.titles.clear();
                    self.emit(item, None);
                }
            }
        }
        self.ready.pop_front()
    }

    fn push_faults(&mut self, faults: impl IntoIterator<Item = ReadError>) {
        self.ready.extend(faults.into_iter().map(|fault| Labelled { item: Err(fault), label: None }));
    }

    /// Hands a board on with its headings, titles and label. `own_name` stood on the board's first line.
    fn emit(&mut self, item: Item, own_name: Option<&str>) {
        let (number, faults) = self.headings.settle(item.as_ref().ok().map(|record| record.board.shape()));
        self.push_faults(faults);
        let label = self.titles.label(own_name);
        let item = item.and_then(|record| self.titles.apply(record, self.rules)).and_then(|record| {
            match (record.board.shape(), self.rules.required) {
                (shape, Some(size)) if shape != size => {
                    Err(ReadError::new(record.line, format!("this board is {shape}, not {size}")))
                }
                _ => Ok(Record { name: record.name.or(number.map(|number| number.to_string())), ..record }),
            }
        });
        self.titles.clear();
        self.ready.push_back(Labelled { item, label });
    }

    fn refuse(&mut self, data: &Data) {
        self.emit(Err(line_fault(data, self.rules, self.last_line)), data.name.as_deref());
    }

    fn read_from(&mut self, data: &Data) {
        if let Err(fault) = self.titles.add_name(data, self.rules) {
            return self.emit(Err(fault), data.name.as_deref());
        }
        self.rules.stated = self.titles.shape().unwrap_or(self.rules.stated);
        let readings = readings(data, self.rules);
        // A program that writes a board on one line may be waiting for the answer, good board or bad.
        let may_be_whole = !readings.is_empty()
            || self.last_line.is_some()
            || data.width() >= SMALLEST_ALONE && (!may_be_row(data) || lacks_a_size(data, self.rules));
        let wait = !may_be_whole
            || self.rules.has_twins && self.rules.required.is_none_or(|shape| shape.cols() == data.width())
            || self.last_grid.is_some_and(|shape| shape.cols() == data.width());
        let block = Block::gather(data, &mut self.entries, wait, self.rules, self.last_grid);
        if let Some((item, lines)) = block.valid_grid().or_else(|| block.broken_grid().filter(|_| readings.is_empty()))
        {
            (1..lines).for_each(|_| drop(self.entries.next()));
            self.last_grid = item.as_ref().map(|record| record.board.shape()).ok().or(self.last_grid);
            self.emit(item, data.name.as_deref());
        } else if readings.is_empty() {
            self.read_short_line(data);
        } else {
            self.choose_reading(data, readings);
        }
    }

    /// A line that starts no grid and is no larger board: a 2x2, a heading or a fault.
    fn read_short_line(&mut self, data: &Data) {
        let values = data.values();
        let is_one_board =
            data.rows.len() == 1 && has_written_blank(&values) && !(self.rules.is_field && data.stray.is_some());
        let shape = self.rules.shape_of(values.len()).filter(|_| is_one_board);
        if let Some(board) = shape.and_then(|shape| self.rules.board(shape, &values).ok()) {
            let record = Record { name: data.name.clone(), ..Record::new(board, data.line, "values on one line") };
            return self.emit(Ok(record), data.name.as_deref());
        }
        let numbers: Option<Vec<u64>> =
            values.iter().map(|value| value.number().filter(|&it| it < LARGEST_HEADING)).collect();
        let has_slip = data.stray.is_some() || data.name.as_ref().is_some_and(|name| name.len() == 1);
        let Some(numbers) = numbers.filter(|numbers| matches!(numbers.len(), 1 | 2) && !has_slip) else {
            return self.refuse(data);
        };
        if let [rows, cols] = numbers[..] {
            self.rules.stated = Shape::new(rows as usize, cols as usize).map(StatedShape::from).unwrap_or_default();
        }
        let fault = self.headings.add(data.line, numbers);
        self.push_faults(fault);
    }

    fn choose_reading(&mut self, data: &Data, mut readings: Vec<Reading>) {
        let width = data.width();
        // Ten numbers can be a 3x3 and its length, or a 2x5.
        let may_be_oblong = readings[0].cells() < width && lacks_a_size(data, self.rules);
        if self.layout.is_none() && (readings.len() > 1 || may_be_oblong && self.last_line.is_none()) {
            self.layout = self.layout_ahead();
        }
        if readings.len() > 1 || may_be_oblong {
            readings.retain(|reading| Some(reading.layout) == self.layout);
        }
        let Some(reading) = readings.pop() else {
            let two_ways = ReadError::new(data.line, "this is a number and a board, or a board and its length");
            let fault = if may_be_oblong {
                line_fault(data, self.rules, None)
            } else {
                two_ways.with_remedy(Remedy::GiveLayout)
            };
            return self.emit(Err(fault), data.name.as_deref());
        };
        let form = LineForm { layout: reading.layout, cells: reading.cells(), width };
        if !self.keeps_the_layout(data, &reading, form) {
            return self.refuse(data);
        }
        if form.cells < width {
            self.layout.get_or_insert(reading.layout);
        }
        self.last_line = Some(form);
        reading.records.into_iter().for_each(|record| self.emit(Ok(record), data.name.as_deref()));
    }

    /// Whether a line is written as its file's are. One that is not may be a damaged board, a part of which happens to
    /// be a whole set of tiles.
    fn keeps_the_layout(&mut self, data: &Data, reading: &Reading, form: LineForm) -> bool {
        let LineForm { layout, cells, width } = form;
        if self.last_line == Some(form) {
            return true;
        }
        // In a numbered file, a line that has lost a tile can pass for a board with no number.
        if layout == LineLayout::Lengths && reading.records[0].name.is_none() {
            let numbered = LineForm { layout: LineLayout::Numbered, cells, width: width + 1 };
            if self.last_line == Some(numbered) {
                return false;
            }
        }
        let is_just_under = |stated: Shape| stated.cells() > cells && width + 2 >= stated.cells();
        if data.rows.len() == 1 && self.rules.stated.whole().is_some_and(is_just_under) {
            return false;
        }
        let spare = width.saturating_sub(cells);
        if spare == 0 && (data.stray.is_none() || data.rows.len() > 1) {
            return true;
        }
        let is_cut_short = self.last_line.is_some_and(|above| {
            above.cells > cells
                && above.width > width
                && (spare == 0 || above.width.saturating_sub(above.cells) != spare)
        });
        if is_cut_short && width >= cells {
            return false;
        }
        // Spare values that could be tiles need another line like this one, or the user's word.
        let rules = self.rules;
        let is_alike =
            |next: &Data| next.width() == width && readings(next, rules).iter().any(|it| it.cells() == cells);
        !reading.may_be_cut_down
            || self.last_line.is_none()
                && (self.layout.is_some() || self.entries.peek_data(0, false).is_some_and(is_alike))
    }

    /// The layout of the next line that has a number or a length and can be read in only one way.
    fn layout_ahead(&mut self) -> Option<LineLayout> {
        for at in 0..LAYOUT_LOOKAHEAD {
            if let Entry::Data(data) = self.entries.peek(at, true)?
                && data.line > self.unsettled_to
            {
                match &readings(data, self.rules)[..] {
                    [only] if only.cells() < data.width() && !lacks_a_size(data, self.rules) => {
                        return Some(only.layout);
                    }
                    _ => self.unsettled_to = data.line,
                }
            }
        }
        None
    }
}
