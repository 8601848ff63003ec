//! A game in progress: what the keys do, and what the player has asked of the coach.

use std::{
    iter,
    time::{Duration, Instant},
};

use anyhow::Result;
use ratatui::crossterm::event::KeyCode;

use super::thinker::Thinker;
use crate::{Move, MovesOf, Problem, play::Game, study::BoardGenerator};
use KeyCode::{Backspace, Char, Down, Left, Right, Up};

const TIME_FOR_A_PLAYED_MOVE: Duration = Duration::from_millis(160);

/// The game, and what the player has asked of the coach.
pub struct Session {
    pub game: Game,
    pub thinker: Thinker,
    pub is_coached: bool,
    pub wants_hint: bool,
    /// While the coach plays: when its next move is due.
    pub playing: Option<Instant>,
    /// While a board of the chosen length is being found.
    pub is_dealing: bool,
    pub arrows_move: MovesOf,
}

/// The same goal and cost for a random board, which does not meet that goal unless nearly all do.
pub fn shuffle(generator: &mut BoardGenerator, problem: &Problem) -> Result<Problem> {
    let unsolved = iter::repeat_with(|| generator.uniform()).take(1000).find(|board| !problem.is_goal(board));
    Ok(problem.restarted_at(unsolved.as_ref().unwrap_or(problem.board()))?)
}

impl Session {
    pub fn deal(&mut self, generator: &mut BoardGenerator, has_length: bool) -> Result<()> {
        self.is_dealing = has_length;
        if has_length {
            self.thinker.deal();
        } else {
            let problem = shuffle(generator, self.game.problem())?;
            self.act(|game| *game = Game::new(problem));
        }
        Ok(())
    }

    pub fn needs_advice(&self) -> bool {
        self.is_coached || self.wants_hint || self.playing.is_some()
    }

    /// Lets the player change the game, which takes it out of the coach's hands.
    pub fn act(&mut self, change: impl FnOnce(&mut Game)) {
        change(&mut self.game);
        (self.wants_hint, self.playing) = (false, None);
    }

    pub fn press(&mut self, code: KeyCode) {
        let code = if let Char(letter) = code { Char(letter.to_ascii_lowercase()) } else { code };
        let direction = match code {
            Up | Char('w') => Move::Up,
            Left | Char('a') => Move::Left,
            Down | Char('s') => Move::Down,
            Right | Char('d') => Move::Right,
            Char('u') | Backspace => return self.act(Game::undo),
            Char('r') => return self.act(Game::redo),
            Char('c') => return (self.is_coached, self.wants_hint) = (!self.is_coached, false),
            Char('h') => return self.wants_hint = true,
            Char('p') => return self.playing = self.playing.xor(Some(Instant::now())),
            _ => return,
        };
        let step = self.arrows_move.turned(direction);
        // A player who follows the hints goes on getting them.
        let follows_hint = self.wants_hint
            && self.thinker.coach.advice(self.game.board()).is_some_and(|advice| advice.next == Some(step));
        self.act(|game| game.slide(step));
        self.wants_hint = follows_hint;
    }

    /// Takes in the coach's news, asks for what the screen lacks, and plays the coach's move if one is due.
    pub fn advance(&mut self) -> Result<()> {
        if let Some(board) = self.thinker.listen()? {
            self.is_dealing = false;
            let problem = self.game.problem().restarted_at(&board)?;
            self.act(|game| *game = Game::new(problem));
        }
        if self.is_dealing {
            return Ok(());
        }
        let game = &self.game;

        let wanted = [
            self.needs_advice().then(|| game.board().clone()),
            game.previous().filter(|_| self.is_coached),
            Some(game.start().clone()),
            self.thinker.coach.wanted(game).filter(|_| self.is_coached).map(|(board, _)| board),
        ];
        self.thinker.consider(game, wanted.into_iter().flatten())?;
        if self.playing.is_some_and(|due| Instant::now() >= due)
            && let Some(advice) = self.thinker.coach.advice(game.board())
        {
            self.playing = advice.next.map(|_| Instant::now() + TIME_FOR_A_PLAYED_MOVE);
            if let Some(step) = advice.next {
                self.game.slide_for_coach(step, advice.run);
            }
        }
        Ok(())
    }
}
