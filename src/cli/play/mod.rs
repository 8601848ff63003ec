//! `taquin play`

mod coach;
mod game;
mod view;

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use anyhow::{Context as _, Result};
use clap::Args;
use ratatui::crossterm::{
    event::{
        self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton,
        MouseEventKind,
    },
    execute,
};
use taquin::{Board, Move, Parity, study::BoardGenerator};

use self::{coach::Coach, game::Game, view::View};
use crate::{
    args::MovesOf,
    context::Context,
    exit::{Exit, bad_input},
    generate::random_seed,
};

const FRAME: Duration = Duration::from_millis(40);
const TIME_FOR_A_PLAYED_MOVE: Duration = Duration::from_millis(160);

/// Play in the terminal, with a coach who knows the shortest way
#[derive(Args)]
#[command(after_help = "Examples:\n  taquin play\n  taquin play --size 3x3 --length 12")]
pub struct PlayArgs {
    /// Start from this board, and not from a shuffle
    #[arg(long, allow_hyphen_values = true)]
    board: Option<String>,
    /// The true difficulty: start from a board whose shortest solution has exactly this many moves
    #[arg(long, alias = "difficulty", value_name = "MOVES", conflicts_with = "board")]
    length: Option<u32>,
    /// The seed of the shuffle [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// What the arrow keys move
    #[arg(long, default_value = "tile")]
    moves: MovesOf,
    /// Start with the coach switched off
    #[arg(long)]
    no_coach: bool,
}

/// The game, and what the player has asked of the coach.
struct Session {
    game: Game,
    coach: Coach,
    is_coached: bool,
    wants_hint: bool,
    /// While the coach plays: when its next move is due.
    playing: Option<Instant>,
    /// While a board of the chosen length is being found.
    is_dealing: bool,
    arrows_move: MovesOf,
}

/// Gives the terminal back however the game ends. After a panic ratatui's hook has done so already, but for the mouse.
struct Terminal(ratatui::DefaultTerminal);

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        ratatui::restore();
    }
}

fn shuffle(generator: &mut BoardGenerator, goal: &Board) -> Board {
    std::iter::repeat_with(|| generator.uniform()).find(|board| board != goal).expect("the search has no end")
}

pub fn run(args: &PlayArgs, context: &Context) -> Result<Exit> {
    let given = args.board.as_deref().map(|text| context.parse_board(text)).transpose().context("--board")?;
    let goal = context.goal.board(given.as_ref().map_or(context.shape(None), Board::shape))?;
    if let Some(parity) =
        given.as_ref().map(|board| Parity::between(board, &goal)).transpose()?.filter(|it| !it.is_solvable())
    {
        return Err(bad_input(format!("this board is unsolvable: {parity}")));
    }
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(bad_input("play needs a terminal"));
    }
    let mut generator = BoardGenerator::new(&goal, args.seed.unwrap_or_else(random_seed));
    let coach = Coach::start(context, &goal, args.length.map(|length| (generator.clone(), length)))?;
    let game = Game::new(given.unwrap_or_else(|| shuffle(&mut generator, &goal)), goal);
    let mut session = Session {
        game,
        coach,
        is_coached: !args.no_coach,
        wants_hint: false,
        playing: None,
        is_dealing: false,
        arrows_move: args.moves,
    };
    if args.length.is_some() {
        session.deal(&mut generator, true);
    }
    context.catch_interrupts();
    let mut terminal = Terminal(ratatui::try_init()?);
    execute!(io::stdout(), EnableMouseCapture)?;
    let mut view = View::new();
    while !context.is_cancelled() {
        session.advance()?;
        terminal.0.draw(|frame| view.draw(frame, &session))?;
        if !event::poll(FRAME)? {
            continue;
        }
        match event::read()? {
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) => match key.code {
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => break,
                KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(Exit::Success),
                _ if session.is_dealing => {}
                KeyCode::Char('n' | 'N') => session.deal(&mut generator, args.length.is_some()),
                code => session.press(code),
            },
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) && !session.is_dealing => {
                view.cell_at(mouse.column, mouse.row).into_iter().for_each(|cell| session.act(|game| game.click(cell)));
            }
            _ => {}
        }
    }
    Ok(Exit::Interrupted)
}

impl Session {
    fn deal(&mut self, generator: &mut BoardGenerator, has_length: bool) {
        let goal = self.game.goal.clone();
        self.is_dealing = has_length;
        if has_length {
            self.coach.deal();
        } else {
            self.act(|game| *game = Game::new(shuffle(generator, &goal), goal));
        }
    }

    /// Lets the player change the game, which takes it out of the coach's hands.
    fn act(&mut self, change: impl FnOnce(&mut Game)) {
        change(&mut self.game);
        (self.wants_hint, self.playing) = (false, None);
    }

    fn press(&mut self, code: KeyCode) {
        let code = if let KeyCode::Char(letter) = code { KeyCode::Char(letter.to_ascii_lowercase()) } else { code };
        let direction = match code {
            KeyCode::Up | KeyCode::Char('w') => Move::Up,
            KeyCode::Left | KeyCode::Char('a') => Move::Left,
            KeyCode::Down | KeyCode::Char('s') => Move::Down,
            KeyCode::Right | KeyCode::Char('d') => Move::Right,
            KeyCode::Char('u') | KeyCode::Backspace => return self.act(Game::undo),
            KeyCode::Char('r') => return self.act(Game::redo),
            KeyCode::Char('c') => return (self.is_coached, self.wants_hint) = (!self.is_coached, false),
            KeyCode::Char('h') => return self.wants_hint = true,
            KeyCode::Char('p') => return self.playing = self.playing.xor(Some(Instant::now())),
            _ => return,
        };
        let step = self.arrows_move.turned(direction);
        // A player who follows the hints goes on getting them.
        let follows_hint =
            self.wants_hint && self.coach.advice(&self.game.board).is_some_and(|advice| advice.next == Some(step));
        self.act(|game| game.slide(step));
        self.wants_hint = follows_hint;
    }

    /// Takes in the coach's news, asks for what the screen lacks, and plays the coach's move if one is due.
    fn advance(&mut self) -> Result<()> {
        if let Some(board) = self.coach.listen()? {
            self.is_dealing = false;
            self.act(|game| *game = Game::new(board, game.goal.clone()));
        }
        if self.is_dealing {
            return Ok(());
        }
        let game = &self.game;
        let needs_advice = self.is_coached || self.wants_hint || self.playing.is_some();
        let wanted = [
            needs_advice.then(|| game.board.clone()),
            game.previous().filter(|_| self.is_coached),
            Some(game.start.clone()),
        ];
        self.coach.consider(wanted.into_iter().flatten());
        if self.playing.is_some_and(|due| Instant::now() >= due)
            && let Some(advice) = self.coach.advice(&game.board)
        {
            self.playing = advice.next.map(|_| Instant::now() + TIME_FOR_A_PLAYED_MOVE);
            advice.next.into_iter().for_each(|step| self.game.slide_for_coach(step));
        }
        Ok(())
    }
}
