//! Draws the game.

use std::env;

use ratatui::{
    Frame,
    layout::{Constraint, Flex, Layout, Position, Rect},
    style::{
        Color::{self, Blue, Cyan, Green, LightBlue, LightGreen, LightRed, Magenta, Red},
        Style,
    },
    text::Line,
    widgets::{Block, BorderType, Paragraph, Wrap},
};
use taquin_core::words::{self, wrapped};

use super::session::Session;
use crate::{
    Cost, Goal, MovesOf,
    play::{Advice, Game},
};

const KEYS: [&str; 8] =
    ["arrows/WASD/click slide", "u undo", "r redo", "h hint", "p play solution", "c coach", "n new", "q quit"];
const MESSAGE_LINES: u16 = 3;
/// For the classes of a goal in which tiles are interchangeable. Yellow is kept for the hint.
const CLASS_COLOURS: [Color; 8] = [Red, Green, Blue, Magenta, Cyan, LightRed, LightGreen, LightBlue];

pub struct View {
    has_colour: bool,
    /// Where each cell was last drawn.
    cells: Vec<Rect>,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Away,
    Home,
    Hinted,
}

impl View {
    pub fn new() -> View {
        View { has_colour: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()), cells: Vec::new() }
    }

    pub fn cell_at(&self, x: u16, y: u16) -> Option<usize> {
        self.cells.iter().position(|cell| cell.contains(Position { x, y }))
    }

    pub fn draw(&mut self, frame: &mut Frame, session: &Session) {
        let area = frame.area();
        let game = &session.game;
        let rows = game.board().shape().rows() as u16;
        let cols = game.board().shape().cols() as u16;
        let digits = game.board().tiles().iter().max().map_or(1, |highest| highest.to_string().len() as u16);
        let line_width = area.width.min(60).into();
        let keys = [goal_lines(game, line_width), wrapped(KEYS, "   ", line_width)].concat();
        // The keys give way before the board does.
        let key_height = (keys.len() as u16).min(area.height.saturating_sub(rows + 1 + MESSAGE_LINES));
        let message_height = MESSAGE_LINES.min(area.height.saturating_sub(rows + 1));
        let room = area.height.saturating_sub(1 + message_height + key_height);
        let sizes = [(digits + 6, 3), (digits + 2, 3), (digits + 2, 1), (digits + 1, 1)];
        self.cells.clear();
        let Some((width, height)) =
            sizes.into_iter().find(|&(width, height)| width * cols <= area.width && height * rows <= room)
        else {
            let text = format!("Window too small: this board needs {}x{}. q quits.", (digits + 1) * cols, rows + 1);
            return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
        };
        let spacing = u16::from(room >= height * rows + 3);
        let heights = [1, height * rows, message_height, key_height].map(Constraint::Length);
        let [top, grid, message, bottom] = Layout::vertical(heights).spacing(spacing).flex(Flex::Center).areas(area);

        let seconds = game.time().as_secs();
        let spent = match game.problem().cost() {
            Cost::SingleTile | Cost::MultiTile => format!("Moves {}", game.cost()),
            _ => format!("Moves {}   Cost {}", game.moves(), words::decimal(game.cost())),
        };
        frame.render_widget(Line::from(format!("{spent}   Time {}:{:02}", seconds / 60, seconds % 60)).centered(), top);
        let hinted = session
            .thinker
            .coach
            .advice(game.board())
            .filter(|_| session.wants_hint)
            .and_then(|advice| hinted_cell(game, advice));
        for (cell, &tile) in (0..).zip(game.board().tiles()) {
            let place = Rect::new(
                grid.x + (grid.width - width * cols) / 2 + cell % cols * width,
                grid.y + cell / cols * height,
                width,
                height,
            );
            self.cells.push(place);
            let look = match usize::from(cell) {
                cell if hinted == Some(cell) => Look::Hinted,
                cell if game.problem().is_home(cell, tile) => Look::Home,
                _ => Look::Away,
            };
            if tile != 0 && !session.is_dealing {
                let class_colour =
                    game.problem().rank_of_class(tile).map(|(rank, _)| CLASS_COLOURS[rank % CLASS_COLOURS.len()]);
                frame.render_widget(self.tile(tile, look, class_colour, place, digits.into()), place);
            }
        }
        frame.render_widget(Paragraph::new(messages(session).join("\n")).centered().wrap(Wrap { trim: true }), message);
        frame.render_widget(Paragraph::new(keys.join("\n")).centered().style(Style::new().dim()), bottom);
    }

    /// Each look has its own border or mark, so that colour is never needed.
    fn tile(
        &self,
        tile: u8,
        look: Look,
        class_colour: Option<Color>,
        place: Rect,
        digits: usize,
    ) -> Paragraph<'static> {
        let (colour, border, mark) = match look {
            Look::Away => (Color::Reset, BorderType::Rounded, ' '),
            Look::Home => (Color::Green, BorderType::Double, '.'),
            Look::Hinted => (Color::Yellow, BorderType::Thick, '*'),
        };
        let colour = class_colour.filter(|_| look != Look::Hinted).unwrap_or(colour);
        let style = if self.has_colour { Style::new().fg(colour) } else { Style::new() };
        let style = if look == Look::Hinted { style.bold() } else { style };
        match place.height {
            1 => Paragraph::new(format!("{tile:>digits$}{mark}")).right_aligned().style(style),
            _ => Paragraph::new(format!("{tile:>digits$}"))
                .centered()
                .style(style)
                .block(Block::bordered().border_type(border)),
        }
    }
}

/// The cell of the tile to click.
fn hinted_cell(game: &Game, advice: Advice) -> Option<usize> {
    Some(game.board().after(&vec![advice.next?; advice.run]).ok()?.blank())
}

/// Nothing for the usual goal.
fn goal_lines(game: &Game, width: usize) -> Vec<String> {
    let goal = game.problem().goal().by_name();
    let text = format!("Goal: {goal}");
    wrapped(text.split('/').filter(|_| goal != Goal::BlankLast), " / ", width)
}

fn messages(session: &Session) -> Vec<String> {
    let game = &session.game;
    let coach = &session.thinker.coach;
    let waiting = match (&session.thinker.failure, session.thinker.building) {
        (Some(failure), _) => format!("No coach: {failure}"),
        (_, Some(share)) => format!("Coach: building tables, {:.0}%", share * 100.0),
        _ => "Coach: thinking...".into(),
    };
    if session.is_dealing {
        return vec![format!("Finding a board of that length: {} tried...", session.thinker.tries), waiting];
    }
    if game.is_won() {
        let helped = if game.was_helped() { ", with the coach playing" } else { "" };
        let against = coach.advice(game.start()).map_or(waiting, |best| against_optimum(game, best));
        let word = if game.problem().cost().is_weighted() { "at" } else { "in" };
        return vec![format!("Solved {word} {}{helped}!", game.problem().in_words(game.cost())), against];
    }
    let Some(advice) = coach.advice(game.board()) else {
        return vec![if session.needs_advice() { waiting } else { "Coach off".into() }];
    };
    let left = game.problem().in_words(advice.cost);
    let mut lines = vec![match (session.is_coached, advice.is_proved()) {
        (false, _) => "Coach off".into(),
        (true, true) => format!("Coach: {left} left"),
        (true, false) => format!("Coach: at most {left} left (not proved)"),
    }];
    lines.extend(coach.lost_by_last_turn(game).filter(|_| session.is_coached).map(|lost| {
        if lost == 0.0 {
            "Last move: optimal".into()
        } else {
            format!("Last move: cost {} extra", words::decimal(lost))
        }
    }));
    if let Some(step) = advice.next.filter(|_| session.wants_hint) {
        let tile = hinted_cell(game, advice).map_or(0, |cell| game.board().tiles()[cell]);
        let key = if session.arrows_move == MovesOf::Blank { format!(" (key {step})") } else { String::new() };
        let caveat = if advice.is_proved() { "" } else { " (not proved)" };
        lines.push(format!("Hint: slide {tile} {}{key}{caveat}", step.way_of_tile()));
    }
    lines
}

fn against_optimum(game: &Game, best: Advice) -> String {
    let [lower, upper, extra] =
        [best.lower_bound, best.cost.min(game.cost()), (game.cost() - best.lower_bound).max(0.0)].map(words::decimal);
    match (best.is_proved(), extra == "0") {
        (_, true) if game.was_helped() => format!("The optimum is {upper}."),
        (_, true) => format!("The optimum is {upper}: a perfect game."),
        (true, false) => format!("The optimum is {upper}: you took {extra} more."),
        (false, false) => format!("The optimum is from {lower} to {upper} (not proved)."),
    }
}
