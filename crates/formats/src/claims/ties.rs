//! Gives each answer its board: by the board that it shows, by its key, or else by its place.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use taquin_core::{batch::Job, words};

use super::cut::Piece;

/// What a reader of solutions must know of all the boards, before it reads the first answer.
#[derive(Debug, Default)]
pub struct Roster {
    /// The fingerprint of each job's board, by its index.
    boards: BTreeMap<u64, Option<u64>>,
    /// A name that several boards share has no index.
    names: HashMap<String, Option<u64>>,
}

pub fn fingerprint(tiles: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(tiles)
}

/// Which answer is for which board.
#[derive(Default)]
pub struct Ties {
    /// By a job's index.
    pub answers: BTreeMap<u64, Piece>,
    /// The first answer that has no board.
    pub leftover: Option<Piece>,
    /// Why an answer may stand at another board than it was meant for.
    pub doubt: Option<String>,
    pub is_by_place: bool,
}

impl Roster {
    /// The roster of these jobs.
    pub fn of(jobs: &[Job]) -> Roster {
        let mut roster = Roster::default();
        for job in jobs {
            roster.add(job);
        }
        roster
    }

    /// Takes account of the next job.
    pub fn add(&mut self, job: &Job) {
        self.boards.insert(job.index, job.task.as_ref().ok().map(|task| fingerprint(task.board().tiles())));
        if let Some(name) = &job.name {
            self.names.entry(name.clone()).and_modify(|index| *index = None).or_insert(Some(job.index));
        }
    }

    #[doc(hidden)]
    pub fn count(&self) -> usize {
        self.boards.len()
    }

    pub(super) fn is_name(&self, text: &str) -> bool {
        self.names.contains_key(text)
    }

    /// Whether some board has this name or number, counted from 0 or from 1.
    pub(super) fn may_have(&self, key: &str) -> bool {
        self.is_name(key) || key.parse().is_ok_and(|number| number == 0 || self.boards.contains_key(&number))
    }

    /// `are_keys_places` is set where the format itself says so.
    pub(super) fn tie(&self, pieces: Vec<Piece>, are_keys_places: bool) -> Ties {
        let mut ties = Ties::default();
        let indices = if let Some(indices) = self.by_board(&pieces) {
            indices
        } else if pieces.iter().all(|piece| piece.key.is_none()) {
            ties.is_by_place = true;
            if pieces.len() != self.count() && !pieces.is_empty() {
                let answers = words::count(pieces.len(), "answer");
                let boards = words::count(self.count(), "board");
                ties.doubt = Some(format!("the file has {answers} for {boards}; number them, as in `3: RRD`"));
            }
            self.boards.keys().copied().map(Some).collect()
        } else {
            let by_name = self.by_name(&pieces);
            let by_number = self.by_number(&pieces);
            let [named, numbered] = [&by_name, &by_number].map(|indices| indices.iter().flatten().count());
            if named == numbered && by_name != by_number && !are_keys_places {
                ties.doubt = Some("the numbers may be the boards' names or their places".into());
            }
            if named >= numbered && (numbered == 0 || !are_keys_places) { by_name } else { by_number }
        };
        let mut indices = indices.into_iter();
        for piece in pieces {
            let line = piece.span.line;
            let doubt = match indices.next().flatten() {
                Some(index) if ties.answers.contains_key(&index) => {
                    ties.leftover.get_or_insert(piece);
                    format!("line {line} answers board {index} a second time")
                }
                Some(index) => {
                    let boards = piece.board.zip(self.boards[&index]);
                    ties.answers.insert(index, piece);
                    if boards.is_none_or(|(shown, own)| shown == own) {
                        continue;
                    }
                    format!("the answer on line {line} is for another board")
                }
                None => {
                    ties.leftover.get_or_insert(piece);
                    format!("the answer on line {line} has no board")
                }
            };
            ties.doubt.get_or_insert(doubt);
        }
        ties
    }

    /// Each answer's job, if every answer shows one of the boards. Equal boards take their answers in order.
    fn by_board(&self, pieces: &[Piece]) -> Option<Vec<Option<u64>>> {
        pieces.iter().find(|piece| piece.board.is_some())?;
        let mut open: BTreeSet<(Option<u64>, u64)> =
            self.boards.iter().map(|(&index, &board)| (board, index)).collect();
        let take = |piece: &Piece| {
            let mut equal = open.range((piece.board, 0)..=(piece.board, u64::MAX));
            let first = *equal.next()?;
            let is_certain = equal.next().is_none() || pieces.len() == self.count();
            (is_certain && open.remove(&first)).then_some(Some(first.1))
        };
        pieces.iter().map(take).collect()
    }

    fn by_name(&self, pieces: &[Piece]) -> Vec<Option<u64>> {
        pieces.iter().map(|piece| *self.names.get(piece.key.as_deref()?)?).collect()
    }

    fn by_number(&self, pieces: &[Piece]) -> Vec<Option<u64>> {
        let numbers = pieces.iter().map(|piece| piece.key.as_deref()?.parse::<u64>().ok());
        let counts_from_zero = numbers.clone().any(|number| number == Some(0));
        let index = |number: Option<u64>| number?.checked_add(counts_from_zero.into());
        numbers.map(|number| index(number).filter(|index| self.boards.contains_key(index))).collect()
    }
}
