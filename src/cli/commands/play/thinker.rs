//! Searches for the coach on a thread of its own, so that keys never wait.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use anyhow::Result;
use taquin::{Board, Outcome, SolverBuilder, TableEvent, play::Coach, study::BoardGenerator};

use crate::{context::Context, terminal::worded};

enum Request {
    Solve(Board, Arc<AtomicBool>),
    Deal,
}

enum News {
    Building(Option<f64>),
    Solved(Board, taquin::Result<Box<Outcome>>),
    Dealt(taquin::Result<Board>),
}

pub struct Thinker {
    requests: Sender<Request>,
    news: Receiver<News>,
    pub coach: Coach,
    /// The board being searched, and the flag that calls that off.
    searching: Option<(Board, Arc<AtomicBool>)>,
    /// The share of the tables that is built, while a build runs.
    pub building: Option<f64>,
    /// Why the coach cannot help. The game goes on without it.
    pub failure: Option<String>,
}

impl Thinker {
    /// A `dealer` makes boards of one length.
    pub fn start(context: &Context, goal: &Board, mut dealer: Option<(BoardGenerator, u32)>) -> Result<Thinker> {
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
        let limit = Coach::time_limit(goal.shape());
        let adviser = limit.into_iter().fold(builder.clone(), SolverBuilder::time_limit).build();
        let prover = limit.map(|_| builder.build());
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
        thread::Builder::new().spawn(move || inbox.into_iter().filter_map(serve).try_for_each(|it| outbox.send(it)))?;
        Ok(Thinker { requests, news, coach: Coach::default(), searching: None, building: None, failure: None })
    }

    /// Sees to it that the first of these boards that is not known is being searched.
    pub fn consider(&mut self, mut boards: impl Iterator<Item = Board>) {
        let wanted = boards.find(|board| self.coach.advice(board).is_none()).filter(|_| self.failure.is_none());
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
                        Ok(outcome) => self.coach.learn(&board, &outcome),
                        Err(error) => self.failure = Some(worded(&error)),
                    }
                }
            }
        }
        Ok(None)
    }
}
