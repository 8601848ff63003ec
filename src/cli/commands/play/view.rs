//! Draws the game.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Position, Rect},
    style::{Color, Style},
    text::Line,
    widgets::{Block, BorderType, Paragraph, Wrap},
};

use taquin::{MovesOf, play::Advice, words};

use super::session::Session;

const KEYS: [&str; 8] =
    ["arrows/WASD/click slide", "u undo", "r redo", "h hint", "p play solution", "c coach", "n new", "q quit"];
const MESSAGE_LINES: u16 = 3;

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
        View { has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()), cells: Vec::new() }
    }

    pub fn cell_at(&self, x: u16, y: u16) -> Option<usize> {
        self.cells.iter().position(|cell| cell.contains(Position { x, y }))
    }

    pub fn draw(&mut self, frame: &mut Frame, session: &Session) {
        let (area, game) = (frame.area(), &session.game);
        let (rows, cols) = (game.board().shape().rows() as u16, game.board().shape().cols() as u16);
        let digits = (rows * cols - 1).ilog10() as u16 + 1;
        let keys = key_lines(area.width);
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
        let [top, grid, message, bottom] =
            Layout::vertical(heights).spacing(spacing).flex(ratatui::layout::Flex::Center).areas(area);

        let seconds = game.time().as_secs();
        frame.render_widget(
            Line::from(format!("Moves {}   Time {}:{:02}", game.moves(), seconds / 60, seconds % 60)).centered(),
            top,
        );
        let hint =
            session.thinker.coach.advice(game.board()).filter(|_| session.wants_hint).and_then(|advice| advice.next);
        let hinted = hint.and_then(|step| game.board().shape().neighbour(game.board().blank(), step));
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
                cell if game.goal().tiles()[cell] == tile => Look::Home,
                _ => Look::Away,
            };
            if tile != 0 && !session.is_dealing {
                frame.render_widget(self.tile(tile, look, place, digits.into()), place);
            }
        }
        let lines: Vec<Line> = messages(session).into_iter().map(Line::from).collect();
        frame.render_widget(Paragraph::new(lines).centered().wrap(Wrap { trim: true }), message);
        frame.render_widget(Paragraph::new(keys).centered().style(Style::new().dim()), bottom);
    }

    /// Each look has its own border or mark, so that colour is never needed.
    fn tile(&self, tile: u8, look: Look, place: Rect, digits: usize) -> Paragraph<'static> {
        let (colour, border, mark) = match look {
            Look::Away => (Color::Reset, BorderType::Rounded, ' '),
            Look::Home => (Color::Green, BorderType::Double, '.'),
            Look::Hinted => (Color::Yellow, BorderType::Thick, '*'),
        };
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

fn key_lines(width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<String> = Vec::new();
    for key in KEYS {
        match lines.last_mut() {
            Some(line) if line.len() + 3 + key.len() <= width.min(60).into() => *line = format!("{line}   {key}"),
            _ => lines.push(key.into()),
        }
    }
    lines.into_iter().map(Line::from).collect()
}

fn messages(session: &Session) -> Vec<String> {
    let (game, coach) = (&session.game, &session.thinker.coach);
    let waiting = match (&session.thinker.failure, session.thinker.building) {
        (Some(failure), _) => format!("No coach: {failure}"),
        (_, Some(share)) => format!("Coach: building tables, {:.0}%", share * 100.0),
        _ => "Coach: thinking...".into(),
    };
    if session.is_dealing {
        return vec!["Finding a board of that length...".into(), waiting];
    }
    if game.is_won() {
        let helped = if game.was_helped() { ", with the coach playing" } else { "" };
        let against = coach.advice(game.start()).map_or(waiting, |best| against_optimum(game.moves() as u32, best));
        return vec![format!("Solved in {}{helped}!", words::count(game.moves(), "move")), against];
    }
    let Some(advice) = coach.advice(game.board()) else {
        return vec![if session.is_coached || session.wants_hint || session.playing.is_some() {
            waiting
        } else {
            "Coach off".into()
        }];
    };
    let mut lines = vec![match (session.is_coached, advice.is_proved()) {
        (false, _) => "Coach off".into(),
        (true, true) => format!("Coach: {} left", words::count(advice.length, "move")),
        (true, false) => format!("Coach: at most {} left (not proved)", words::count(advice.length, "move")),
    }];
    lines.extend(coach.lost_by_last_turn(game).filter(|_| session.is_coached).map(|lost| match lost {
        0 => "Last move: optimal".into(),
        lost => format!("Last move: cost {lost} extra"),
    }));
    if let Some(step) = advice.next.filter(|_| session.wants_hint) {
        let tile = game.board().clone().slide(step).unwrap_or_default();
        let key = if session.arrows_move == MovesOf::Blank { format!(" (key {step})") } else { String::new() };
        let caveat = if advice.is_proved() { "" } else { " (not proved)" };
        lines.push(format!("Hint: slide {tile} {}{key}{caveat}", step.opposite().to_string().to_lowercase()));
    }
    lines
}

fn against_optimum(moves: u32, best: Advice) -> String {
    match (best.is_proved(), moves.saturating_sub(best.lower_bound)) {
        (_, 0) => format!("The optimum is {moves}: a perfect game."),
        (true, extra) => format!("The optimum is {}: you took {extra} more.", best.length),
        (false, _) => format!("The optimum is from {} to {} (not proved).", best.lower_bound, best.length.min(moves)),
    }
}
