//! Hands out the claim for each board, and withholds blame wherever an answer's board is in doubt.

use std::{collections::BTreeMap, io::Read, sync::Arc};

use derive_more::Debug;
use taquin_core::{
    Error, MovesOf, Result,
    batch::{Job, Task},
    invalid,
    judge::{Body, Claim},
};

use super::{
    answer,
    cut::{Container, Cut, Piece, cut, without_key},
    report,
    source::Source,
    ties::{Roster, Ties},
};
use crate::Encoding;

/// Reads one file of claims.
///
/// The text may hold JSON Lines or CSV as `solve` writes them, a report, the boards after each move, or moves as
/// letters, words or the numbers of the tiles. A claim that cannot be read is still given, and is judged invalid.
#[derive(Debug)]
#[debug("ClaimReader({name:?})")]
pub struct ClaimReader {
    name: String,
    /// The answers, or what kept the file from being cut into them.
    file: Result<Answers>,
}

struct Answers {
    source: Source,
    container: Container,
    ties: Ties,
    stray_line: Option<u64>,
    roster: Arc<Roster>,
    moves_of: MovesOf,
    /// Whether an answer that is tied by its place alone has failed, so that those below it may be out of step.
    has_lost_step: bool,
}

impl ClaimReader {
    /// Reads all of `input`, which is called `name` in messages and answers the boards of the `roster`.
    pub fn new(input: impl Read, encoding: Encoding, name: &str, moves_of: MovesOf, roster: &Arc<Roster>) -> Self {
        let file = Source::new(input, encoding).and_then(|mut source| {
            let Cut { container, pieces, stray_line } = cut(&mut source, roster, moves_of)?;
            let ties = roster.tie(pieces, matches!(container, Container::Report));
            Ok(Answers { source, container, ties, stray_line, roster: roster.clone(), moves_of, has_lost_step: false })
        });
        ClaimReader { name: name.into(), file }
    }

    /// The claim for `job`, unless it is certain that there is none. Call it for each job in turn.
    pub fn claim_for(&mut self, job: &Job) -> Option<Claim> {
        let (line, body) = match &mut self.file {
            Ok(answers) => answers.claim_for(job.index, job.task.as_ref().ok()?)?,
            Err(fault) => (None, Err(fault.clone())),
        };
        Some(Claim { place: line.map_or(self.name.clone(), |line| format!("{}:{line}", self.name)), body })
    }

    /// The first answer that has no board.
    pub fn leftover(&self) -> Option<Claim> {
        let piece = self.file.as_ref().ok()?.ties.leftover.as_ref()?;
        let body = Err(invalid!("this solution has no board"));
        Some(Claim { place: format!("{}:{}", self.name, piece.span.line), body })
    }

    /// Whether the file holds its boards too, as the records that `solve` writes do.
    pub fn has_boards(&self) -> bool {
        self.file.as_ref().is_ok_and(|file| matches!(&file.container, Container::Records(it) if it.has_boards()))
    }
}

impl Answers {
    /// The line of the answer, and what it claims.
    fn claim_for(&mut self, index: u64, task: &Task) -> Option<(Option<u64>, Result<Body>)> {
        let Some(piece) = self.ties.answers.remove(&index) else {
            let stray = self.stray_line.map(|line| format!("line {line} may be its answer, and has no number"));
            let doubt = self.ties.doubt.clone().or(stray)?;
            return Some((None, Err(invalid!("no answer is tied to this board, since {doubt}"))));
        };
        let (line, mut body) = match self.read(&piece, task) {
            Ok(body) => (piece.span.line, Ok(body)),
            Err((below, fault)) => (piece.span.line + below, Err(fault)),
        };
        let is_right = !self.has_lost_step && body.as_ref().is_ok_and(|body| body.is_right(task));
        if let Some(doubt) = self.ties.doubt.as_ref().filter(|_| !is_right) {
            self.has_lost_step = self.ties.is_by_place;
            body = Err(invalid!("this answer is not judged, since {doubt}"));
        }
        Some((Some(line), body))
    }

    fn read(&mut self, piece: &Piece, task: &Task) -> Result<Body, (u64, Error)> {
        let text = self.source.text(&piece.span).map_err(|fault| (0, fault))?;
        let body = match &self.container {
            Container::Report => return report::claim(&text),
            Container::Records(records) => records.claim(&text, task, self.moves_of),
            Container::Keyed => answer::read(&without_key(&text, &self.roster), task, self.moves_of),
            Container::Plain => answer::read(&text, task, self.moves_of),
        };
        body.map_err(|fault| (0, fault))
    }
}

/// Reads the claims about these jobs as a [`ClaimReader`] does, and gives them by a job's index.
pub fn read_claims(text: &str, source: &str, moves_of: MovesOf, jobs: &[Job]) -> BTreeMap<u64, Claim> {
    let mut reader = ClaimReader::new(text.as_bytes(), Encoding::default(), source, moves_of, &Roster::of(jobs).into());
    let mut claims: BTreeMap<u64, Claim> =
        jobs.iter().filter_map(|job| Some((job.index, reader.claim_for(job)?))).collect();
    claims.extend(reader.leftover().map(|claim| (jobs.last().map_or(0, |job| job.index) + 1, claim)));
    claims
}
