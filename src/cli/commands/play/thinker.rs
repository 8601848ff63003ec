//! Searches for the coach on a thread of its own, so that keys never wait.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use anyhow::Result;

use crate::{
    Board, Move, Outcome, Problem, TableEvent,
    cli::{context::Context, terminal::worded},
    play::{Coach, Game},
    study::{BoardGenerator, Difficulty},
};

enum Request {
    /// With any solution that is known, and the flag that calls it off.
    Solve(Box<Problem>, Option<Vec<Move>>, Arc<AtomicBool>),
    Deal,
}

enum News {
    Building(Option<f64>),
    Solved(Box<Problem>, crate::Result<Box<Outcome>>),
    Tried,
    Dealt(crate::Result<Board>),
}

pub struct Thinker {
    requests: Sender<Request>,
    news: Receiver<News>,
    pub coach: Coach,
    /// The board being searched, and the flag that calls that off.
    searching: Option<(Board, Arc<AtomicBool>)>,
    /// The share of the tables that is built, while a build runs.
    pub building: Option<f64>,
    /// The boards that the dealer has tried for the next game.
    pub tries: u64,
    /// Why the coach cannot help. The game goes on without it.
    pub failure: Option<String>,
}

impl Thinker {
    /// A `dealer` makes boards of one length.
    pub fn start(context: &Context, mut dealer: Option<(BoardGenerator, Difficulty)>) -> Result<Thinker> {
        let (requests, inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let events = outbox.clone();
        let tries = outbox.clone();
        let builder = context.solver().on_table_event(move |event| {
            let share = match event {
                TableEvent::Advanced(share) => Some(share),
                TableEvent::Waiting | TableEvent::Started(_) => Some(0.0),
                _ => None,
            };
            let _ = events.send(News::Building(share));
        });
        let solver = builder.build();
        let serve = move |request| match request {
            Request::Solve(problem, known, cancel) => {
                let outcome = Coach::search(&solver, &problem, known.as_deref()).cancel(&cancel).solve();
                Some(News::Solved(problem, outcome.map(Box::new)))
            }
            Request::Deal => {
                let (generator, difficulty) = dealer.as_mut()?;
                let on_try = |_: &Outcome| _ = tries.send(News::Tried);
                Some(News::Dealt(generator.of_difficulty(difficulty, &solver, &on_try)))
            }
        };
        // Never joined: quitting must not wait for a build, and an unfinished one leaves no table behind.
        thread::Builder::new().spawn(move || inbox.into_iter().filter_map(serve).try_for_each(|it| outbox.send(it)))?;
        Ok(Thinker {
            requests,
            news,
            coach: Coach::default(),
            searching: None,
            building: None,
            tries: 0,
            failure: None,
        })
    }

    /// Sees to it that the first of these boards that is not known is being searched.
    pub fn consider(&mut self, game: &Game, mut boards: impl Iterator<Item = Board>) -> Result<()> {
        let wanted = boards.find(|board| self.coach.advice(board).is_none()).filter(|_| self.failure.is_none());
        match (&self.searching, wanted) {
            (Some((board, cancel)), wanted) if wanted.as_ref() != Some(board) => cancel.store(true, Relaxed),
            (None, Some(board)) => {
                let cancel = Arc::<AtomicBool>::default();
                let problem = game.problem().restarted_at(&board)?;
                let known = self.coach.fallback(game).filter(|_| board == *game.board());
                let _ = self.requests.send(Request::Solve(Box::new(problem), known, cancel.clone()));
                self.searching = Some((board, cancel));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn deal(&mut self) {
        if let Some((_, cancel)) = &self.searching {
            cancel.store(true, Relaxed);
        }
        self.tries = 0;
        let _ = self.requests.send(Request::Deal);
    }

    /// Takes in what the thread has done. Returns a board that it dealt.
    pub fn listen(&mut self) -> Result<Option<Board>> {
        while let Ok(news) = self.news.try_recv() {
            match news {
                News::Building(share) => self.building = share,
                News::Tried => self.tries += 1,
                News::Dealt(board) => return Ok(Some(board?)),
                News::Solved(problem, outcome) => {
                    (self.searching, self.building) = (None, None);
                    match outcome {
                        Ok(outcome) => self.coach.learn(&problem, &outcome),
                        Err(error) => self.failure = Some(worded(&error)),
                    }
                }
            }
        }
        Ok(None)
    }
}
