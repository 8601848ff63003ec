//! Matches each claim with its board: by its number or name where the file gives one, and otherwise by its place.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    io::{Cursor, Read},
    sync::Arc,
};

use super::{Written, boards::BoardSequences, lines::MoveLines, prose, records::Records, report, source::Source};
use crate::{
    Error, MovesOf,
    batch::Job,
    formats::Encoding,
    judge::{Body, Claim},
};

/// How many of the first boards help to settle a file's dialect.
pub const FIRST_JOBS: usize = 1000;
/// How far out of order a numbered claim may be.
const WINDOW: usize = 10_000;

enum Container {
    Records(Source, Records),
    Report(Source),
    Boards(Box<BoardSequences>),
    Moves(Source, Box<MoveLines>),
}

/// How claims name their boards.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    None,
    Names,
    /// The boards' places, counted from this number.
    Places(u64),
}

/// Reads one file of claims, in memory that does not grow with it.
///
/// The text may hold JSON Lines or CSV as `solve` writes them, a report, the boards after each move, or moves as
/// letters, words or the numbers of the tiles. A claim that cannot be read is still given, and is judged invalid.
pub struct ClaimReader {
    name: Arc<str>,
    container: Container,
    keys: Keys,
    /// Claims that are read and not yet given: in order, or by their keys.
    in_order: VecDeque<Written>,
    by_key: HashMap<String, Written>,
    last_key: Option<String>,
    taken_from: Option<&'static str>,
}

impl ClaimReader {
    /// A reader of `input`, which is called `name` in messages. `first_jobs` are the first 1,000 of the jobs that it
    /// answers, or all of them if there are fewer.
    pub fn new(
        input: impl Read + Send + 'static,
        encoding: Encoding,
        name: &str,
        moves_of: MovesOf,
        first_jobs: &[Job],
    ) -> Self {
        let mut source = Source::new(input, encoding);
        let boards = Some(first_jobs.len()).filter(|&count| count < FIRST_JOBS && source.is_all_in_view());
        let mut taken_from = None;
        let container = if let Some(records) = Records::settle(&mut source, moves_of) {
            Container::Records(source, records)
        } else if source.filled().take(3).any(report::is_heading) {
            Container::Report(source)
        } else {
            let mut shown = BoardSequences::survey(&source, first_jobs);
            if !shown.has_a_move
                && let Some(boards) = boards
            {
                taken_from = prose::take_answer(&mut source, boards, moves_of);
                shown = if taken_from.is_some() { BoardSequences::survey(&source, first_jobs) } else { shown };
            }
            let has_letters =
                || source.filled().any(|line| super::entry::Entry::new(0, line, moves_of, |_| false).has_letters());
            if shown.has_a_move || shown.has_a_job && !has_letters() {
                Container::Boards(Box::new(BoardSequences::new(source, first_jobs)))
            } else {
                let lines = MoveLines::new(&source, moves_of, first_jobs, boards, shown.has_a_job);
                Container::Moves(source, Box::new(lines))
            }
        };
        let (in_order, by_key, last_key) = Default::default();
        let mut reader =
            ClaimReader { name: name.into(), container, keys: Keys::None, in_order, by_key, last_key, taken_from };
        reader.settle_keys(first_jobs);
        reader
    }

    fn settle_keys(&mut self, first_jobs: &[Job]) {
        self.in_order = std::iter::from_fn(|| self.read()).take(FIRST_JOBS).collect();
        let keys: Vec<&str> = self.in_order.iter().filter_map(|claim| claim.key.as_deref()).collect();
        let names: BTreeMap<&str, u64> =
            first_jobs.iter().filter_map(|job| Some((job.name.as_deref()?, job.index))).collect();
        let first_place = u64::from(!keys.contains(&"0"));
        let is_place = |key: &str| {
            key.parse::<u64>()
                .is_ok_and(|it| first_jobs.len() >= FIRST_JOBS || it < first_place + first_jobs.len() as u64)
        };
        let count = |is_so: &dyn Fn(&str) -> bool| keys.iter().filter(|key| is_so(key)).count();
        let (named, placed) = (count(&|key| names.contains_key(key)), count(&is_place));
        // Records that hold their boards, line for line, need no keys, and may be parts of several outputs.
        let is_line_for_line = self
            .in_order
            .iter()
            .zip(first_jobs)
            .all(|(claim, job)| claim.board.is_some() == job.task.is_ok() && is_for(claim, job));
        let is_own_index =
            matches!(self.container, Container::Report(_)) || self.in_order.iter().any(|it| it.board.is_some());
        self.keys = match named >= placed {
            _ if 2 * keys.len() < self.in_order.len()
                || named + placed == 0 && self.in_order.len() > keys.len()
                || is_line_for_line =>
            {
                Keys::None
            }
            true if named > 0 && (!is_own_index || placed == 0) => Keys::Names,
            _ => Keys::Places(first_place),
        };
    }

    fn read(&mut self) -> Option<Written> {
        match &mut self.container {
            Container::Records(source, records) => records.next(source),
            Container::Report(source) => report::next(source),
            Container::Moves(source, lines) => lines.next(source),
            Container::Boards(_) => None,
        }
    }

    fn next_in_order(&mut self, job: Option<&Job>, next_job: Option<&Job>) -> Option<Written> {
        match &mut self.container {
            Container::Boards(sequences) => sequences.next(job, next_job),
            _ => self.in_order.pop_front().or_else(|| self.read()),
        }
    }

    fn fill_window(&mut self) {
        while self.by_key.len() < WINDOW
            && let Some(mut claim) = self.next_in_order(None, None)
        {
            // A claim with no number is a second one for the board above it.
            self.last_key = claim.key.clone().or(self.last_key.take());
            let key = self.last_key.clone().unwrap_or_default();
            if let Some(first) = self.by_key.get(&key) {
                claim.body = Err(Error::invalid(format!("board {key} is answered on line {} too", first.line)));
            }
            self.by_key.insert(key, claim);
        }
    }

    /// The claim for `job`. Call it for each job in turn, with the one after it.
    pub fn claim_for(&mut self, job: &Job, next_job: Option<&Job>) -> Option<Claim> {
        let key = match self.keys {
            Keys::None => None,
            Keys::Names => Some(job.name.clone().unwrap_or_else(|| job.index.to_string())),
            Keys::Places(first) => Some((job.index - 1 + first).to_string()),
        };
        let written = match key {
            None => self.next_in_order(Some(job), next_job),
            Some(key) => {
                self.fill_window();
                self.by_key.remove(&key)
            }
        };
        let mut written = written.or_else(|| self.failure())?;
        if !is_for(&written, job) {
            written.body = Err(Error::invalid("this answer is for another board"));
        }
        Some(self.claim(written))
    }

    /// The first claim that no job has taken.
    pub fn leftover(&mut self) -> Option<Claim> {
        let keyed = std::mem::take(&mut self.by_key).into_values().min_by_key(|claim| claim.line);
        let written = keyed.or_else(|| {
            std::iter::from_fn(|| self.next_in_order(None, None)).find(|it| !matches!(it.body, Ok(Body::Nothing)))
        })?;
        Some(self.claim(written))
    }

    /// Whether the file holds its boards too, as the records that `solve` writes do.
    pub fn has_boards(&self) -> bool {
        matches!(&self.container, Container::Records(_, records) if records.has_boards)
    }

    fn failure(&self) -> Option<Written> {
        let (line, fault) = match &self.container {
            Container::Records(source, _) | Container::Report(source) | Container::Moves(source, _) => {
                source.failure.clone()
            }
            Container::Boards(_) => None,
        }?;
        Some(Written::new(line, Err(fault)))
    }

    fn claim(&self, written: Written) -> Claim {
        Claim { place: format!("{}:{}", self.name, written.line), body: written.body, taken_from: self.taken_from }
    }
}

fn is_for(claim: &Written, job: &Job) -> bool {
    let sorted = |tiles: &[u8]| tiles.iter().copied().collect::<std::collections::BTreeSet<_>>();
    let tiles = job.task.as_ref().ok().map(|task| task.board().tiles());
    // A board that is written in some other way, as with 16 for the blank, shows nothing.
    claim
        .board
        .as_deref()
        .zip(tiles)
        .is_none_or(|(claimed, tiles)| claimed == tiles || sorted(claimed) != sorted(tiles))
}

impl std::fmt::Debug for ClaimReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ClaimReader").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A job with each file's claim about it, or, after the last job, the claims that have no board.
pub enum Handed {
    Job(Box<Job>, Vec<Option<Claim>>),
    Leftovers(Vec<Claim>),
}

/// Joins each job with what every reader claims of it.
pub fn with_claims(jobs: impl Iterator<Item = Job>, mut readers: Vec<ClaimReader>) -> impl Iterator<Item = Handed> {
    let (mut jobs, mut has_ended) = (jobs.peekable(), false);
    std::iter::from_fn(move || match jobs.next() {
        Some(job) => {
            let claims = readers.iter_mut().map(|reader| reader.claim_for(&job, jobs.peek())).collect();
            Some(Handed::Job(Box::new(job), claims))
        }
        None if std::mem::replace(&mut has_ended, true) => None,
        None => Some(Handed::Leftovers(readers.iter_mut().filter_map(ClaimReader::leftover).collect())),
    })
}

/// Reads the claims about these jobs as a [`ClaimReader`] does, and gives them by a job's index.
pub fn read_claims(text: &str, source: &str, moves_of: MovesOf, jobs: &[Job]) -> BTreeMap<u64, Claim> {
    let first_jobs = &jobs[..jobs.len().min(FIRST_JOBS)];
    let mut reader = ClaimReader::new(Cursor::new(text.to_owned()), Encoding::default(), source, moves_of, first_jobs);
    let claim = |(at, job): (usize, &Job)| Some((job.index, reader.claim_for(job, jobs.get(at + 1))?));
    let mut claims: BTreeMap<u64, Claim> = jobs.iter().enumerate().filter_map(claim).collect();
    claims.extend(reader.leftover().map(|claim| (jobs.last().map_or(0, |job| job.index) + 1, claim)));
    claims
}
