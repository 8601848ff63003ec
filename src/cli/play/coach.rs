//! Solves boards on a thread of its own, so that keys never wait.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use taquin::{Board, Limit, Move, Outcome, Status, TableEvent, study::BoardGenerator};

use crate::context::Context;

/// Up to this size the coach always proves its answer.
const PROVED_CELLS: usize = 16;
const TIME_FOR_A_HINT: Duration = Duration::from_millis(700);
const MOST_BOARDS_KEPT: usize = 200_000;

/// What the coach knows of a board.
#[derive(Clone, Copy)]
pub struct Advice {
    /// None at the goal.
    pub next: Option<Move>,
    pub length: u32,
    pub lower_bound: u32,
}

impl Advice {
    pub fn is_proved(self) -> bool {
        self.length == self.lower_bound
    }
}

enum Request {
    Solve(Board, Arc<AtomicBool>),
    Deal,
}

enum News {
    Building(Option<f64>),
    Solved(Board, taquin::Result<Box<Outcome>>),
    Dealt(taquin::Result<Board>),
}

pub struct Coach {
    requests: Sender<Request>,
    news: Receiver<News>,
    known: HashMap<Board, Advice>,
    /// The board being searched, and the flag that calls that off.
    searching: Option<(Board, Arc<AtomicBool>)>,
    /// The share of the tables that is built, while a build runs.
    pub building: Option<f64>,
    /// Why the coach cannot help. The game goes on without it.
    pub failure: Option<String>,
}

impl Coach {
    /// A `dealer` makes boards of one length.
    pub fn start(context: &Context, goal: &Board, mut dealer: Option<(BoardGenerator, u32)>) -> Result<Coach> {
        let ((requests, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let events = outbox.clone();
        let builder = context.solver().on_table_event(move |event| {
            let share = match event {
                TableEvent::Advanced(share) => Some(share),
                TableEvent::Waiting | TableEvent::Started(_) => Some(0.0),
                _ => None,
            };
            let _ = events.send(News::Building(share));
        });
        let is_big = goal.shape().cells() > PROVED_CELLS;
        let adviser = if is_big { builder.clone().time_limit(TIME_FOR_A_HINT) } else { builder.clone() }.build();
        let prover = is_big.then(|| builder.build());
        let serve = move |request| match request {
            Request::Solve(board, cancel) => {
                let outcome = adviser.search(&board).cancel(&cancel).solve();
                Some(News::Solved(board, outcome.map(Box::new)))
            }
            Request::Deal => {
                let (generator, length) = dealer.as_mut()?;
                Some(News::Dealt(generator.of_length(*length, prover.as_ref().unwrap_or(&adviser))))
            }
        };
        // Never joined: quitting must not wait for a build, and an unfinished one leaves no table behind.
        thread::Builder::new()
            .stack_size(32 << 20)
            .spawn(move || inbox.into_iter().filter_map(serve).try_for_each(|it| outbox.send(it)))?;
        Ok(Coach { requests, news, known: HashMap::new(), searching: None, building: None, failure: None })
    }

    pub fn advice(&self, board: &Board) -> Option<Advice> {
        self.known.get(board).copied()
    }

    /// Sees to it that the first of these boards that is not known is being searched.
    pub fn consider(&mut self, mut boards: impl Iterator<Item = Board>) {
        let wanted = boards.find(|board| !self.known.contains_key(board)).filter(|_| self.failure.is_none());
        match (&self.searching, wanted) {
            (Some((board, cancel)), wanted) if wanted.as_ref() != Some(board) => cancel.store(true, Ordering::Relaxed),
            (None, Some(board)) => {
                let cancel = Arc::<AtomicBool>::default();
                let _ = self.requests.send(Request::Solve(board.clone(), cancel.clone()));
                self.searching = Some((board, cancel));
            }
            _ => {}
        }
    }

    pub fn deal(&mut self) {
        self.consider(std::iter::empty());
        let _ = self.requests.send(Request::Deal);
    }

    /// Takes in what the thread has done. Returns a board that it dealt.
    pub fn listen(&mut self) -> Result<Option<Board>> {
        while let Ok(news) = self.news.try_recv() {
            match news {
                News::Building(share) => self.building = share,
                News::Dealt(board) => return Ok(Some(board?)),
                News::Solved(board, outcome) => {
                    (self.searching, self.building) = (None, None);
                    match outcome {
                        Ok(outcome) if outcome.limit() != Some(Limit::Cancelled) => self.learn(board, &outcome),
                        Ok(_) => {}
                        Err(error) => self.failure = Some(error.to_string()),
                    }
                }
            }
        }
        Ok(None)
    }

    /// Remembers every board along a solution, so that a player who follows it keeps the same plan.
    fn learn(&mut self, mut board: Board, outcome: &Outcome) {
        if self.known.len() > MOST_BOARDS_KEPT {
            self.known.clear();
        }
        let moves = outcome.moves().unwrap_or_default();
        for done in 0..=moves.len() {
            let (next, length) = (moves.get(done).copied(), (moves.len() - done) as u32);
            let proved = outcome.status() == Status::Optimal || length <= 1;
            let lower_bound = if proved { length } else { outcome.lower_bound().saturating_sub(done as u32) };
            let advice = Advice { next, length, lower_bound };
            let kept = self.known.entry(board.clone()).or_insert(advice);
            // Only a shorter plan replaces one, so hints always count down.
            let lower_bound = lower_bound.max(kept.lower_bound);
            *kept = Advice { lower_bound, ..if length < kept.length { advice } else { *kept } };
            next.and_then(|step| board.slide(step));
        }
    }
}
