//! The dialogue that asks for a start and a goal.

use std::io::{self, BufRead, Read};

use anyhow::Result;
use taquin_core::invalid;

use crate::{
    batch::{Job, Task},
    cli::{
        context::Context,
        terminal::{Output, say, worded},
    },
    formats::BoardParser,
};

const LONGEST_LINE: u64 = 1 << 16;

pub fn ask(context: &Context) -> Result<Job> {
    let start =
        ask_until_valid("Enter 15-puzzle starting state by rows (0 for blank):", |text| context.parser.board(text))?;
    let parser = BoardParser::new(Some(start.shape()), context.has_twins).blank(context.blank);
    let task = ask_until_valid("Enter ending state by rows (0 for blank):", |text| {
        Task::new(
            &start,
            &if text.trim().is_empty() { context.goal.clone() } else { parser.goal(text)? },
            context.cost(),
        )
    })?;
    Ok(Job::new(1, "prompt", task))
}

fn count_values(line: &str) -> usize {
    line.split([' ', ',', '\t', '\r', '\n']).filter(|value| !value.is_empty()).count()
}

fn ask_until_valid<T>(question: &str, parse: impl Fn(&str) -> crate::Result<T>) -> Result<T> {
    let mut screen = Output::standard();
    loop {
        screen.send(format!("{question}\n"))?;
        let mut text = read_line()?;
        // Three or four numbers are the first row of a square, unless a whole board follows them.
        let width = count_values(&text);
        for _ in (1..width).take_while(|_| matches!(width, 3 | 4)) {
            if parse(&text).is_ok() && text.lines().count() == 1 || text.contains(char::is_alphabetic) {
                break;
            }
            let row = read_line()?;
            if count_values(&row) != width {
                say(format!("error: `{}` is only part of a board", text.trim().escape_debug()));
                text = row;
                break;
            }
            text += &row;
        }
        match parse(&text) {
            Ok(board) => return Ok(board),
            Err(cause) => say(format!("error: {}; please try again", worded(&cause))),
        }
    }
}

fn read_line() -> Result<String> {
    let mut line = Vec::new();
    match io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
        0 => Err(invalid!("the input ended before a board was given").into()),
        LONGEST_LINE => Err(invalid!("the line is longer than the limit of 64 KiB").into()),
        _ => Ok(String::from_utf8_lossy(&line).into_owned()),
    }
}
