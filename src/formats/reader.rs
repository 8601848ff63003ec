//! Decides which lines make each board.

use std::{collections::VecDeque, io::Read};

use super::{
    LineLayout, ReadError, Record,
    grid::{self, assemble, assemble_packed, rows_of},
    headings::Headings,
    keyed::{Header, read_object},
    line::{Data, Line, Value},
    one_line::{self, Reading, SMALLEST_ALONE, Sizes, lacks_a_size, readings},
    record::Item,
    scanner::{Piece, Scanner},
};
use crate::{Board, Shape};

/// How many lines ahead to look for one that settles the layout.
const LAYOUT_LOOKAHEAD: usize = 1000;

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
    scanner: Scanner<R>,
    ahead: VecDeque<Entry>,
    ready: VecDeque<Item>,
    sizes: Sizes,
    in_pairs: bool,
    header: Option<Header>,
    headings: Headings,
    title: Option<String>,
    layout: Option<LineLayout>,
    /// The layout, cells and values of the last board that had a line to itself.
    last_line: Option<(LineLayout, usize, usize)>,
    last_grid: Option<Shape>,
}

enum Entry {
    Line(Line),
    Keyed(Vec<Item>),
}

impl<R: Read> BoardReader<R> {
    /// A reader of `input`, which it buffers itself.
    pub fn new(input: R) -> Self {
        let (ahead, ready, sizes, header, headings, title, layout, last_line, last_grid) = Default::default();
        let scanner = Scanner::new(input);
        BoardReader {
            scanner,
            ahead,
            ready,
            sizes,
            in_pairs: false,
            header,
            headings,
            title,
            layout,
            last_line,
            last_grid,
        }
    }

    /// Every board has this shape. Only a board on one line that is not square needs it said.
    #[must_use]
    pub fn size(mut self, shape: Shape) -> Self {
        self.sizes.required = Some(shape);
        self.scanner.board_cells = self.scanner.board_cells.min(shape.cells());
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

    /// The entry `at` places ahead. Unless it may `wait`, only input that has arrived is looked at.
    fn peek(&mut self, at: usize, wait: bool) -> Option<&Entry> {
        while self.ahead.len() <= at && (wait || self.scanner.has_more_at_hand()) {
            let size = self.sizes.required;
            let entry = match self.scanner.next()? {
                (_, Piece::Fault(error)) => Entry::Keyed(vec![Err(error)]),
                (line, Piece::Object(json)) => Entry::Keyed(read_object(&json, size, line)),
                (line, Piece::Text(text)) => match self.header.as_ref().and_then(|it| it.read(&text, size, line)) {
                    Some(item) => Entry::Keyed(vec![item]),
                    None => Entry::Line(self.classify(line, &text)),
                },
            };
            if !matches!(entry, Entry::Line(Line::Ignored)) {
                self.ahead.push_back(entry);
            }
        }
        self.ahead.get(at)
    }

    fn classify(&mut self, line: u64, text: &str) -> Line {
        let parsed = Line::parse(line, text);
        match matches!(parsed, Line::Words(_)).then(|| Header::parse(text)).flatten() {
            Some(header) => {
                self.header = Some(header);
                Line::Empty
            }
            None => parsed,
        }
    }

    fn peek_data(&mut self, at: usize, wait: bool) -> Option<&Data> {
        if let Entry::Line(Line::Data(data)) = self.peek(at, wait)? { Some(data) } else { None }
    }

    /// Reads on until something is ready. Returns false at the end of the input.
    fn advance(&mut self) -> bool {
        while self.ready.is_empty() {
            self.peek(0, true);
            match self.ahead.pop_front() {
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
        !self.ready.is_empty()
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

    fn read_from(&mut self, data: Data) {
        let readings = readings(&data, self.sizes);
        let stands_alone = !readings.is_empty()
            || data.width() >= SMALLEST_ALONE
                && (self.last_line.is_some() || !may_be_row(&data) || lacks_a_size(&data, self.sizes));
        let wait =
            self.last_grid.is_some_and(|it| it.cols() == data.width()) || !stands_alone && self.last_line.is_none();
        let fills_size = self.sizes.required.is_some_and(|shape| data.width() > shape.cols());
        let rows = if fills_size || data.rows.len() != 1 { Vec::new() } else { self.rows_below(&data, wait) };
        if let Some((record, used)) = self.grid(&data, &rows, readings.is_empty()) {
            self.ahead.drain(..used - 1);
            return self.emit_grid(record);
        }
        if !readings.is_empty() {
            return self.emit_line(&data, readings);
        }
        let numbers: Option<Vec<u64>> =
            data.filled().map(|cell| cell.value.number().filter(|&it| it < 10_000_000)).collect();
        let lone_square =
            Shape::square(4).filter(|_| data.width() == 4 && self.sizes.required.is_none() && data.rows.len() == 1);
        let values: Vec<Value> = data.filled().map(|cell| cell.value).collect();
        match (
            numbers,
            lone_square.and_then(|shape| grid::board(shape, &values).ok()).filter(|_| grid::has_written_blank(&values)),
        ) {
            (_, Some(board)) => self.emit(Ok(Record { name: data.name, ..Record::new(board, data.line) })),
            (Some(numbers), _) if matches!(numbers.len(), 1 | 2) && data.stray.is_none() => {
                if let [rows, cols] = numbers[..] {
                    self.sizes.declared = Shape::new(rows as usize, cols as usize).ok();
                }
                self.ready.extend(self.headings.add(data.line, numbers).map(Err));
            }
            _ => self.emit(Err(ReadError::new(data.line, one_line::fault(&data, self.sizes, self.last_line)))),
        }
    }

    /// The lines that could go on a grid that starts with `top`, and enough more to show where the next starts.
    fn rows_below(&mut self, top: &Data, wait: bool) -> Vec<Data> {
        let (width, sizes) = (top.width(), self.sizes);
        let most = match (width, sizes.required) {
            (1, Some(shape)) if top.filled().all(|cell| cell.text.len() != shape.cols()) => shape.cells(),
            (1, None) => Shape::MAX_CELLS,
            (_, Some(shape)) => shape.rows(),
            _ => 2 * Shape::MAX_SIDE,
        };
        let mut rows: Vec<Data> = Vec::new();
        while rows.len() + 1 < most && width <= Shape::MAX_SIDE {
            let Some(next) = self.peek_data(rows.len(), wait) else { break };
            let repeats = |cell: &&super::line::Cell| top.filled().any(|other| other.value == cell.value);
            let is_next_board =
                next.width() >= SMALLEST_ALONE && next.filled().filter(repeats).count() > next.width() / 2;
            let is_row = if width == 1 {
                next.width() <= 2
            } else {
                next.width().abs_diff(width) <= 1 || next.width() < SMALLEST_ALONE && width > 2
            };
            let is_packed_board = next.width() <= 3 && !readings(next, sizes).is_empty();
            if next.rows.len() != 1 || !is_row || is_next_board && (rows.is_empty() || !wait) || is_packed_board {
                break;
            }
            rows.push(next.clone());
        }
        rows
    }

    /// The grid that starts with `top`, and how many lines it takes. A broken one is given only if `must` be.
    fn grid(&self, top: &Data, below: &[Data], must: bool) -> Option<(Item, usize)> {
        let lines: Vec<&Data> = std::iter::once(top).chain(below).collect();
        let record = |board| Ok(Record { name: top.name.clone(), ..Record::new(board, top.line) });
        if top.width() == 1 {
            if let Some((board, used)) = self.column(&lines) {
                return Some((record(board), used));
            }
        }
        let valid_from = |start: usize| {
            let heights = (2..=Shape::MAX_SIDE.min(lines.len() - start)).rev();
            heights.into_iter().find_map(|height| Some((assemble_lines(&lines[start..start + height]).ok()?, height)))
        };
        // The top of a broken grid can be a smaller board by accident.
        let is_whole = |(board, height): &(Board, usize)| {
            let (shape, rest) = (board.shape(), &lines[*height..]);
            let is_expected =
                shape.rows() == shape.cols() || [self.last_grid, self.sizes.declared].contains(&Some(shape));
            is_expected
                || rest.first().is_none_or(|next| next.width() + 1 < shape.cols())
                || valid_from(*height).is_some()
        };
        if let Some((board, height)) = valid_from(0).filter(is_whole) {
            return Some((record(board), height));
        }
        let is_heading =
            top.width() == 1 || top.width() == 2 && (below.first()?.width() != 2 || valid_from(1).is_some());
        if !must || below.is_empty() || is_heading {
            return None;
        }
        let known = [self.sizes.required, self.sizes.declared, self.last_grid]
            .into_iter()
            .flatten()
            .find(|it| it.cols() == top.width());
        let next_grid = || (1..lines.len()).find(|&start| valid_from(start).is_some_and(|(_, height)| height >= start));
        let height = next_grid()
            .filter(|&it| known.is_none_or(|shape| it < shape.rows()))
            .or(known.map(Shape::rows))
            .unwrap_or(Shape::MAX_SIDE + 1)
            .min(lines.len());
        let error = match assemble_lines(&lines[..height]) {
            _ if height == 1 => return None,
            Ok(board) => return Some((record(board), height)),
            Err((row, fault)) => ReadError::new(lines[row].line, fault),
        };
        Some((Err(error), height))
    }

    /// Lines of one word each: packed rows, or one value to a line.
    fn column(&self, lines: &[&Data]) -> Option<(Board, usize)> {
        let lone = lines.iter().map_while(|data| {
            data.filled().next().filter(|_| data.width() == 1).map(|cell| (data.written(cell), cell.value))
        });
        let (words, values): (Vec<&str>, Vec<Value>) = lone.unzip();
        (2..=words.len()).rev().find_map(|count| {
            let packed = (count <= Shape::MAX_SIDE).then(|| assemble_packed(words[..count].iter().copied())).flatten();
            Some((packed.or_else(|| grid::board(self.sizes.shape_of(count)?, &values[..count]).ok())?, count))
        })
    }

    fn emit_grid(&mut self, item: Item) {
        self.last_grid = item.as_ref().map(|record| record.board.shape()).ok().or(self.last_grid);
        self.emit(item);
    }

    fn emit_line(&mut self, data: &Data, mut readings: Vec<Reading>) {
        let may_be_oblong = self.last_line.is_none() && self.layout.is_none() && lacks_a_size(data, self.sizes);
        if (readings.len() > 1 || may_be_oblong) && self.layout.is_none() {
            self.layout = self.layout_ahead();
        }
        let only = (readings.len() == 1 && !may_be_oblong).then(|| readings[0].layout);
        let Some(layout) = only.or(self.layout).filter(|&layout| readings.iter().any(|it| it.layout == layout)) else {
            let cause = match may_be_oblong {
                true => one_line::fault(data, self.sizes, None),
                false => "this is a number and a board, or a board and its length; say which with --layout numbered or --layout lengths".into(),
            };
            return self.emit(Err(ReadError::new(data.line, cause)));
        };
        readings.retain(|reading| reading.layout == layout);
        let (records, width) = (readings.remove(0).records, data.width());
        let cells = records[0].board.shape().cells();
        // In a numbered file, a line that has lost a tile can pass for a board with no number.
        if self.last_line.is_some_and(|last| last == (LineLayout::Numbered, cells, width + 1))
            && layout == LineLayout::Lengths
            && records[0].name.is_none()
        {
            return self.emit(Err(ReadError::new(data.line, one_line::fault(data, self.sizes, self.last_line))));
        }
        if width != cells && records.len() == 1 {
            self.layout.get_or_insert(layout);
        }
        self.last_line = Some((layout, cells, width));
        records.into_iter().for_each(|record| self.emit(Ok(record)));
    }

    /// The layout of the next line that has a number or a length and can be read in only one way.
    fn layout_ahead(&mut self) -> Option<LineLayout> {
        let sizes = self.sizes;
        for at in 0..LAYOUT_LOOKAHEAD {
            if let Entry::Line(Line::Data(data)) = self.peek(at, true)?
                && let [only] = &readings(data, sizes)[..]
                && only.records[0].board.shape().cells() != data.width()
                && !lacks_a_size(data, sizes)
            {
                return Some(only.layout);
            }
        }
        None
    }

    fn next_board(&mut self) -> Option<Item> {
        self.advance().then(|| self.ready.pop_front()).flatten()
    }
}

/// A row of a grid has no value twice.
fn may_be_row(data: &Data) -> bool {
    let values: Vec<Value> = data.filled().take(Shape::MAX_SIDE + 1).map(|cell| cell.value).collect();
    values.len() <= Shape::MAX_SIDE && values.iter().enumerate().all(|(at, value)| !values[..at].contains(value))
}

fn assemble_lines(lines: &[&Data]) -> Result<Board, (usize, String)> {
    let assembled = assemble(&lines.iter().flat_map(|data| rows_of(data)).collect::<Vec<_>>());
    assembled.map_err(|(row, fault)| match &lines[row].stray {
        Some(word) => (row, format!("`{}` is not a tile", word.escape_debug())),
        None => (row, fault),
    })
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
