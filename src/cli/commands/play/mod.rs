//! `taquin play`

mod session;
mod thinker;
mod view;

use std::{
    io::{self, IsTerminal},
    time::Duration,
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
use taquin_core::ensure;

use self::{
    session::{Session, shuffle},
    thinker::Thinker,
    view::View,
};
use crate::{
    MovesOf, Problem,
    cli::{
        context::{Context, random_seed},
        options::seconds,
        terminal::Exit,
    },
    play::Game,
    study::{BoardGenerator, Difficulty},
};

const FRAME: Duration = Duration::from_millis(40);

/// Play in the terminal, with a coach who knows the shortest way
#[derive(Args)]
#[command(after_help = "Examples:\n  taquin play\n  taquin play --size 3x3 --length 12")]
pub struct PlayArgs {
    /// Start from this board, and not from a shuffle
    #[arg(long, allow_hyphen_values = true)]
    board: Option<String>,
    /// Start from the board that these moves make from the goal, such as R2D3
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["board", "length"])]
    scramble: Option<String>,
    /// The true difficulty: start from a board whose shortest solution has exactly this many moves, or is proved to lie in a
    /// range such as 70-90
    #[arg(long, value_name = "MOVES", conflicts_with = "board")]
    length: Option<Difficulty>,
    /// How long to look for a board of that length [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "length")]
    time_limit: Option<Duration>,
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

/// Gives the terminal back however the game ends. After a panic ratatui's hook has done so already, but for the mouse.
struct Terminal(ratatui::DefaultTerminal);

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        ratatui::restore();
    }
}

pub fn run(args: &PlayArgs, context: &Context) -> Result<Exit> {
    let given = match (&args.board, &args.scramble) {
        (Some(text), _) => Some(context.parser.board(text).context("--board")?),
        (_, Some(text)) => {
            Some(context.goal.board(context.shape(None))?.after(&args.moves.parse(text)?).context("--scramble")?)
        }
        _ => None,
    };
    let start = given.clone().map_or_else(|| context.goal.board(context.shape(None)), Ok)?;
    let problem = Problem::new(&start, &context.goal, context.cost())?;
    problem.check_solvable()?;

    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "play needs a terminal");
    let mut generator = BoardGenerator::new(&problem.goal_board(), args.seed.unwrap_or_else(random_seed));
    let difficulty = args.length.clone().map(|length| length.time_limit(args.time_limit));
    let thinker = Thinker::start(context, difficulty.map(|difficulty| (generator.clone(), difficulty)))?;
    let game = Game::new(if given.is_some() { problem } else { shuffle(&mut generator, &problem)? });
    let mut session = Session {
        game,
        thinker,
        is_coached: !args.no_coach,
        wants_hint: false,
        playing: None,
        is_dealing: false,
        arrows_move: args.moves,
    };
    if args.length.is_some() {
        session.deal(&mut generator, true)?;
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
                KeyCode::Char('n' | 'N') => session.deal(&mut generator, args.length.is_some())?,
                code => session.press(code),
            },
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) && !session.is_dealing => {
                if let Some(cell) = view.cell_at(mouse.column, mouse.row) {
                    session.act(|game| game.click(cell));
                }
            }
            _ => {}
        }
    }
    Ok(Exit::Interrupted)
}
