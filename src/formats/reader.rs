//! Decides what each line is: a board, the top of a grid, a heading or a fault.

use std::{collections::VecDeque, io::Read};

use super::{
    LineLayout, ReadError, Record,
    block::{Block, may_be_row},
    entries::{Entries, Entry},
    grid,
    headings::Headings,
    line::{Data, Line},
    one_line::{self, Reading, SMALLEST_ALONE, Sizes, lacks_a_size, readings},
    record::Item,
};
use crate::Shape;

/// How many lines ahead to look for one that settles the layout.
const LAYOUT_LOOKAHEAD: usize = 1000;
/// A larger number alone on a line is a packed board gone wrong, and no count.
const LARGEST_HEADING: u64 = 10_000_000;
const TWO_WAYS: &str = "this is a number and a board, or a board and its length; say which with --layout numbered or \
                        --layout lengths";

/// Reads boards from text, CSV or JSON, as they arrive and in memory that does not grow with the input.
///
/// Every line that holds numbers ends up in a [`Record`] or a [`ReadError`], in the order of the input.
///
/// ```
/// use taquin::formats::BoardReader;
///
/// let text = "easy\n1 2 3\n4 _ 5\n7 8 6\n\n724506831\n";
/// let records = BoardReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(records[0].name.as_deref(), Some("easy"));
/// assert_eq!(records[1].board.to_string(), "7 2 4/5 0 6/8 3 1");
/// # Ok::<(), taquin::formats::ReadError>(())
/// ```
pub struct BoardReader<R> {
    entries: Entries<R>,
    ready: VecDeque<Item>,
    sizes: Sizes,
    in_pairs: bool,
    headings: Headings,
    title: Option<String>,
    layout: Option<LineLayout>,
    /// No line up to this one settles the layout.
    unsettled_to: u64,
    /// The layout, cells and values of the last board that had a line to itself.
    last_line: Option<(LineLayout, usize, usize)>,
    last_grid: Option<Shape>,
}

impl<R: Read> BoardReader<R> {
    /// A reader of `input`, which it buffers itself.
    pub fn new(input: R) -> Self {
        let (ready, sizes, in_pairs, headings, title, layout, unsettled_to, last_line, last_grid) = Default::default();
        let entries = Entries::new(input);
        BoardReader { entries, ready, sizes, in_pairs, headings, title, layout, unsettled_to, last_line, last_grid }
    }

    /// Every board has this shape. Only a board on one line that is not square needs it said.
    #[must_use]
    pub fn size(mut self, shape: Shape) -> Self {
        self.sizes.required = Some(shape);
        self.entries.require(shape);
        self
    }

    /// Boards come as start, goal, start, goal.
    #[must_use]
    pub fn in_pairs(self) -> Self {
        Self { in_pairs: true, ..self }
    }

    /// Settles lines that can be read in two ways.
    #[must_use]
    pub fn layout(self, layout: LineLayout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    fn next_board(&mut self) -> Option<Item> {
        while self.ready.is_empty() {
            match self.entries.next() {
                None => {
                    self.ready.extend(self.headings.finish(self.in_pairs).into_iter().map(Err));
                    break;
                }
                Some(Entry::Keyed(items)) => {
                    self.title = None;
                    items.into_iter().for_each(|item| self.emit(item));
                }
                Some(Entry::Line(Line::Empty | Line::Ignored)) => self.title = None,
                Some(Entry::Line(Line::Words(words))) => match words.parse() {
                    Ok(shape) => self.sizes.declared = Some(shape),
                    Err(_) => self.title = Some(words),
                },
                Some(Entry::Line(Line::Data(data))) => self.read_from(data),
            }
        }
        self.ready.pop_front()
    }

    fn emit(&mut self, item: Item) {
        let (number, errors) = self.headings.settle(item.as_ref().ok().map(|record| record.board.shape()));
        self.ready.extend(errors.into_iter().map(Err));
        let heading = self.title.take().or(number.map(|number| number.to_string()));
        self.ready.push_back(item.and_then(|record| match (record.board.shape(), self.sizes.required) {
            (shape, Some(size)) if shape != size => {
                Err(ReadError::new(record.line, format!("this board is {shape}, not {size}")))
            }
            _ => Ok(Record { name: record.name.or(heading), ..record }),
        }));
    }

    fn refuse(&mut self, data: &Data) {
        self.emit(Err(ReadError::new(data.line, one_line::fault(data, self.sizes, self.last_line))));
    }

    fn read_from(&mut self, data: Data) {
        let readings = readings(&data, self.sizes);
        // A program that writes a board on one line may be waiting for the answer, good board or bad.
        let may_be_whole = !readings.is_empty()
            || self.last_line.is_some()
            || data.width() >= SMALLEST_ALONE && (!may_be_row(&data) || lacks_a_size(&data, self.sizes));
        let wait = !may_be_whole || self.last_grid.is_some_and(|shape| shape.cols() == data.width());
        let block = Block::gather(&data, &mut self.entries, wait, self.sizes, self.last_grid);
        if let Some((item, lines)) = block.valid_grid().or_else(|| block.broken_grid().filter(|_| readings.is_empty()))
        {
            self.entries.skip(lines - 1);
            self.last_grid = item.as_ref().map(|record| record.board.shape()).ok().or(self.last_grid);
            self.emit(item);
        } else if readings.is_empty() {
            self.read_short_line(data);
        } else {
            self.choose_reading(&data, readings);
        }
    }

    /// A line that starts no grid and is no larger board: a 2x2, a heading or a fault.
    fn read_short_line(&mut self, data: Data) {
        let values = data.values();
        let square =
            self.sizes.shape_of(values.len()).filter(|_| data.rows.len() == 1 && grid::has_written_blank(&values));
        if let Some(board) = square.and_then(|shape| grid::board(shape, &values).ok()) {
            return self.emit(Ok(Record { name: data.name, ..Record::new(board, data.line) }));
        }
        let numbers: Option<Vec<u64>> =
            values.iter().map(|value| value.number().filter(|&it| it < LARGEST_HEADING)).collect();
        let Some(numbers) = numbers.filter(|numbers| matches!(numbers.len(), 1 | 2) && data.stray.is_none()) else {
            return self.refuse(&data);
        };
        if let [rows, cols] = numbers[..] {
            self.sizes.declared = Shape::new(rows as usize, cols as usize).ok();
        }
        self.ready.extend(self.headings.add(data.line, numbers).map(Err));
    }

    fn choose_reading(&mut self, data: &Data, mut readings: Vec<Reading>) {
        let width = data.width();
        // Ten numbers can be a 3x3 and its length, or a 2x5.
        let may_be_oblong = readings[0].cells() < width && lacks_a_size(data, self.sizes);
        if self.layout.is_none() && (readings.len() > 1 || may_be_oblong && self.last_line.is_none()) {
            self.layout = self.layout_ahead();
        }
        if readings.len() > 1 || may_be_oblong {
            readings.retain(|reading| Some(reading.layout) == self.layout);
        }
        let Some(reading) = readings.pop() else {
            let cause = if may_be_oblong { one_line::fault(data, self.sizes, None) } else { TWO_WAYS.into() };
            return self.emit(Err(ReadError::new(data.line, cause)));
        };
        // In a numbered file, a line that has lost a tile can pass for a board with no number.
        let is_bare = reading.layout == LineLayout::Lengths && reading.records[0].name.is_none();
        if is_bare && self.last_line == Some((LineLayout::Numbered, reading.cells(), width + 1)) {
            return self.refuse(data);
        }
        if reading.cells() < width {
            self.layout.get_or_insert(reading.layout);
        }
        self.last_line = Some((reading.layout, reading.cells(), width));
        reading.records.into_iter().for_each(|record| self.emit(Ok(record)));
    }

    /// The layout of the next line that has a number or a length and can be read in only one way.
    fn layout_ahead(&mut self) -> Option<LineLayout> {
        for at in 0..LAYOUT_LOOKAHEAD {
            if let Entry::Line(Line::Data(data)) = self.entries.peek(at, true)?
                && data.line > self.unsettled_to
            {
                match &readings(data, self.sizes)[..] {
                    [only] if only.cells() < data.width() && !lacks_a_size(data, self.sizes) => {
                        return Some(only.layout);
                    }
                    _ => self.unsettled_to = data.line,
                }
            }
        }
        None
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next_board()?;
        if !self.in_pairs || start.as_ref().is_ok_and(|record| record.goal.is_some()) {
            return Some(start);
        }
        // A bad start still takes its goal with it, or every later pair would be out of step.
        let goal = self.next_board();
        Some(start.and_then(|start| {
            let goal = goal.ok_or(ReadError::new(start.line, "this start has no goal after it"))??;
            let (shape, goal_shape) = (start.board.shape(), goal.board.shape());
            if shape != goal_shape {
                return Err(ReadError::new(goal.line, format!("this goal is {goal_shape}, and its start is {shape}")));
            }
            Ok(Record { goal: Some(goal.board), length: start.length.or(goal.length), ..start })
        }))
    }
}
