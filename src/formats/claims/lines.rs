//! Solutions as lines of moves, perhaps with labels, lengths and remarks.

use std::collections::BTreeSet;

use super::{
    Written,
    entry::{Entry, Kind},
    moves,
    source::Source,
};
use crate::{
    Error, MovesOf,
    batch::Job,
    judge::{Body, Steps},
};

/// Reads a file of moves under the dialect that its first lines have settled.
pub(super) struct MoveLines {
    moves_of: MovesOf,
    names: BTreeSet<String>,
    dialect: Dialect,
    /// An entry that was read to see where the last claim ends.
    ahead: Option<Entry>,
}

#[derive(Default)]
struct Dialect {
    /// A solution runs over many lines, with a move on each.
    has_move_per_line: bool,
    /// A number alone on a line is a solution's one tile, or one of its tiles.
    numbers_are_tiles: bool,
    /// Whether marked and bare numbers before a solution are those of its board. Otherwise they are its length.
    marked_numbers_are_keys: bool,
    bare_numbers_are_keys: bool,
    /// A length on a line of its own stands above its solution, or else below it.
    lengths_lead: bool,
    has_lengths: bool,
    /// An empty line, or one of prose, stands for a board. Otherwise it is passed over.
    empty_lines_count: bool,
    prose_counts: bool,
    /// The file repeats its boards among its letters, so lines of numbers are no solutions.
    repeats_boards: bool,
}

impl Dialect {
    /// `boards` is their count, if the whole of the file and all the boards are in view.
    fn settle(
        entries: &[Entry],
        boards: Option<usize>,
        is_name: impl Fn(u64) -> bool,
        repeats_boards: bool,
    ) -> Dialect {
        let count = |is_so: fn(&Entry) -> bool| entries.iter().filter(|entry| is_so(entry)).count();
        let (numbers, claims) =
            (count(|it| matches!(it.kind, Kind::Number(_))), count(|it| matches!(it.kind, Kind::Claim(_))));
        let has_letters = count(Entry::has_letters) > 0;
        let longer = count(|it| it.moves() > Some(1));
        let numbers_are_tiles =
            !has_letters && (longer == 0 || boards.map_or(numbers < longer / 2, |boards| numbers + claims <= boards));
        let has_numbers = count(|it| matches!(it.kind, Kind::Length(1..) | Kind::Number(1..))) > 0;
        let zeros = if has_numbers { 0 } else { count(|it| matches!(it.kind, Kind::Length(0) | Kind::Number(0))) };
        let solutions = claims + if numbers_are_tiles { numbers } else { zeros };
        let breaks = entries.len() - solutions;
        let has_move_per_line =
            10 * longer < solutions && boards.map_or(breaks > 0 && 3 * breaks < solutions, |boards| solutions > boards);

        // Each number that stands before a claim, with the count of that claim's moves.
        let leading = |is_marked: bool| -> Vec<(u64, Option<usize>)> {
            let claims_from = |at: usize| entries[at..].iter().take(4).find(|it| matches!(it.kind, Kind::Claim(_)));
            let lead = |(at, entry): (usize, &Entry)| match (&entry.label, &entry.kind) {
                (Some(label), _) if label.is_marked == is_marked => {
                    Some((label.text.parse().ok()?, claims_from(at)?.moves()))
                }
                (None, &Kind::Number(number)) if !is_marked && !numbers_are_tiles => {
                    Some((number, claims_from(at)?.moves()))
                }
                _ => None,
            };
            entries.iter().enumerate().filter_map(lead).collect()
        };
        let fit_lengths = |leads: &[(u64, Option<usize>)]| {
            2 * leads.iter().filter(|&&(number, moves)| moves == Some(number as usize)).count() > leads.len()
        };
        let fit_boards = |leads: &[(u64, _)]| {
            leads.iter().all(|&(number, _)| is_name(number) || boards.is_none_or(|it| number <= it as u64))
        };
        let (marked, bare) = (leading(true), leading(false));
        let first =
            entries.iter().find(|it| it.moves().is_some() || matches!(it.kind, Kind::Length(_) | Kind::Number(_)));
        let lengths_lead = first.is_some_and(|first| first.moves().is_none());
        let are_distinct = bare.iter().map(|lead| lead.0).collect::<BTreeSet<_>>().len() == bare.len();
        let bare_numbers_are_keys = !bare.is_empty()
            && !fit_lengths(&bare)
            && fit_boards(&bare)
            && are_distinct
            && (lengths_lead || first.is_some_and(|first| first.label.is_some()) || first.is_none());

        // Lines that are no claims stand for boards only where that makes the count come out.
        let complete_the_count = |others: usize| match boards {
            Some(boards) => !has_move_per_line && solutions < boards && solutions + others <= boards,
            None => !has_move_per_line && 10 * others < solutions,
        };
        let (empty, prose) = (count(|it| matches!(it.kind, Kind::Empty)), count(|it| matches!(it.kind, Kind::Prose)));
        let starts_with = |is_so: fn(&Kind) -> bool| entries.first().is_some_and(|first| is_so(&first.kind));
        let is_exact = |others: usize| boards.is_some_and(|boards| solutions + others == boards);
        let prose_counts = solutions == 0
            || complete_the_count(prose) && (is_exact(prose) || !starts_with(|it| matches!(it, Kind::Prose)));
        let empty_and_prose = empty + if prose_counts { prose } else { 0 };
        Dialect {
            has_move_per_line,
            numbers_are_tiles,
            marked_numbers_are_keys: !fit_lengths(&marked) || fit_boards(&marked),
            bare_numbers_are_keys,
            lengths_lead,
            has_lengths: count(|it| matches!(it.kind, Kind::Length(1..))) > 0
                || !numbers_are_tiles && !bare_numbers_are_keys && count(|it| matches!(it.kind, Kind::Number(1..))) > 0,
            empty_lines_count: complete_the_count(empty_and_prose) && (boards.is_none() || is_exact(empty_and_prose)),
            prose_counts,
            repeats_boards: repeats_boards && has_letters,
        }
    }
}

impl MoveLines {
    pub fn new(
        source: &Source,
        moves_of: MovesOf,
        jobs: &[Job],
        boards: Option<usize>,
        repeats_boards: bool,
    ) -> MoveLines {
        let names = jobs.iter().filter_map(|job| job.name.clone()).collect();
        let mut lines = MoveLines { moves_of, names, dialect: Dialect::default(), ahead: None };
        let entries: Vec<Entry> = source.ahead.iter().map(|(line, text)| lines.entry(*line, text)).collect();
        let is_name = |number: u64| lines.names.contains(&number.to_string());
        lines.dialect = Dialect::settle(&entries, boards, is_name, repeats_boards);
        lines
    }

    fn entry(&self, line: u64, text: &str) -> Entry {
        Entry::new(line, text, self.moves_of, |name| self.names.contains(name))
    }

    fn next_entry(&mut self, source: &mut Source) -> Option<Entry> {
        self.ahead.take().or_else(|| {
            let (line, text) = source.next()?;
            let mut entry = self.entry(line, &text);
            let dialect = &self.dialect;
            entry.kind = match entry.kind {
                Kind::Number(_) | Kind::Claim(_)
                    if dialect.repeats_boards
                        && !entry.text.contains(char::is_alphabetic)
                        && entry.text.contains(char::is_numeric)
                        && entry.text != "-1" =>
                {
                    Kind::Remark
                }
                Kind::Number(tile @ 1..) if dialect.numbers_are_tiles => {
                    Kind::Claim(Ok(Steps::Tiles(vec![tile]).into()))
                }
                Kind::Number(number) if !dialect.bare_numbers_are_keys => Kind::Length(number as usize),
                Kind::Prose if dialect.prose_counts => Kind::Claim(Err(entry.unreadable())),
                Kind::Empty if dialect.empty_lines_count => Kind::Claim(Ok(Body::Nothing)),
                kind => kind,
            };
            Some(entry)
        })
    }

    fn next_if(&mut self, source: &mut Source, is_wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
        self.ahead = self.next_entry(source);
        self.ahead.take_if(|entry| is_wanted(entry))
    }

    pub fn next(&mut self, source: &mut Source) -> Option<Written> {
        let (mut key, mut length): (Option<String>, Option<(u64, usize)>) = (None, None);
        let mut written = loop {
            // A length with no moves below it is a whole claim, and must not take those of the next board.
            let ends_claim =
                |entry: &Entry| matches!(entry.kind, Kind::Length(_)) || key.is_some() && entry.label.is_some();
            let Some(entry) = self.next_if(source, |entry| length.is_none() || !ends_claim(entry)) else {
                let (line, _) = length?;
                break Written::new(line, Err(Error::invalid("there is a length here, and no moves")));
            };
            let is_step = self.dialect.has_move_per_line && entry.moves() == Some(1);
            match (&entry.label, &entry.kind) {
                (Some(_), _) if is_step => {}
                (Some(label), _) if self.is_key(&label.text, label.is_marked) => key = Some(label.text.clone()),
                (Some(label), _) => length = label.text.parse().ok().map(|length| (entry.line, length)),
                (None, Kind::Number(number)) => key = Some(number.to_string()),
                _ => {}
            }
            match entry.kind {
                Kind::Length(0) => {
                    drop(self.next_if(source, |next| next.moves() == Some(0) && next.label.is_none()));
                    break Written::new(entry.line, Ok(Steps::Tiles(Vec::new()).into()));
                }
                Kind::Length(moves) => length = Some((entry.line, moves)),
                Kind::Claim(_) if is_step => break self.run_of_steps(entry, source),
                Kind::Claim(body) => break Written::new(entry.line, body),
                _ => {}
            }
        };
        if self.dialect.has_lengths && !self.dialect.lengths_lead && length.is_none() {
            let is_remark = |entry: &Entry| matches!(entry.kind, Kind::Remark | Kind::Prose) && entry.label.is_none();
            while self.next_if(source, is_remark).is_some() {}
            let below = self.next_if(source, |entry| matches!(entry.kind, Kind::Length(_)) && entry.label.is_none());
            length = below.and_then(|it| if let Kind::Length(moves) = it.kind { Some((it.line, moves)) } else { None });
        }
        if let (Ok(Body::Solution(solution)), Some((_, length))) = (&mut written.body, length) {
            solution.stated_length.get_or_insert(length);
        }
        Some(Written { key, ..written })
    }

    fn is_key(&self, label: &str, is_marked: bool) -> bool {
        let is_number = label.parse::<u64>().is_ok();
        !is_number || if is_marked { self.dialect.marked_numbers_are_keys } else { self.dialect.bare_numbers_are_keys }
    }

    /// The solution whose first move is `first`. A line that cannot be read spoils it, and does not end it.
    fn run_of_steps(&mut self, first: Entry, source: &mut Source) -> Written {
        let with_number = |entry: &Entry| match &entry.label {
            Some(label) if !label.is_marked => format!("{} {}\n", label.text, entry.text),
            _ => format!("{}\n", entry.text),
        };
        let mut text = with_number(&first);
        let restarts = |entry: &Entry| {
            entry
                .label
                .as_ref()
                .is_some_and(|it| it.is_marked && Some(&it.text) == first.label.as_ref().map(|it| &it.text))
        };
        let goes_on =
            |entry: &Entry| (entry.moves() == Some(1) || matches!(entry.kind, Kind::Claim(Err(_)))) && !restarts(entry);
        while let Some(entry) = self.next_if(source, goes_on) {
            text += &with_number(&entry);
        }
        Written::new(first.line, moves::solution(&text, self.moves_of).map(Body::Solution))
    }
}
