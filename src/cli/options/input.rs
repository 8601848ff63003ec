//! Boards from files, standard input or the command line, each with its goal and its place in the input.

use std::{
    io::{Cursor, Read},
    path::PathBuf,
};

use anyhow::{Context as _, Result};
use clap::Args;

use crate::cli::{
    context::Context,
    terminal::{bad_input, open_input, open_or_failing, source_name, unreadable},
};
use crate::{
    Cost, Error, Goal, MovesOf, Remedy,
    batch::{Job, Task},
    formats::{BoardParser, BoardReader, Encoding, LineLayout},
    words::one_of,
};

#[derive(Args, Clone)]
pub struct InputArgs {
    /// Files of boards, `-` for standard input, or a board's values
    #[arg(value_name = "FILE", allow_negative_numbers = true)]
    pub files: Vec<PathBuf>,
    /// A board, such as '1 2 3/4 0 6/7 5 8'; repeat it for more
    #[arg(long, allow_hyphen_values = true)]
    pub board: Vec<String>,
    /// The board that these moves make from the goal, such as R2D3; repeat it for more
    #[arg(long, value_name = "MOVES")]
    scramble: Vec<String>,
    /// Boards come as start, goal, start, goal
    #[arg(long)]
    pub pairs: bool,
    /// How to read values that could mean more than one thing
    ///
    /// numbered: each line starts with its own number, and the board follows.
    /// lengths: each line's board is followed by its optimal length.
    /// columns: the values run down the columns, not along the rows.
    /// positions: the first value is the blank's cell, the second is tile 1's cell, and so on.
    #[arg(long, verbatim_doc_comment, value_delimiter = ',', value_parser = one_of(LineLayout::ALL, LineLayout::name))]
    layout: Vec<LineLayout>,
    /// The encoding of the files, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
}

pub type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// An input, opened only when its turn comes, since there may be more than can be open at once.
enum Source {
    Text(&'static str, String),
    Path(PathBuf),
}

/// All that the options say about how to read an input.
struct Reading {
    parser: BoardParser,
    in_pairs: bool,
    layouts: Vec<LineLayout>,
    moves_of: MovesOf,
    goal: Goal,
    cost: Option<Cost>,
}

impl Reading {
    fn jobs(&self, input: Box<dyn Read + Send>, encoding: Encoding, name: &str) -> impl Iterator<Item = Job> + use<> {
        let reader = self.parser.apply(BoardReader::with_encoding(input, encoding)).moves_of(self.moves_of);
        let reader = self.layouts.iter().copied().fold(reader, BoardReader::layout);
        if self.in_pairs { reader.in_pairs() } else { reader }.jobs(name, self.goal.clone(), self.cost.clone())
    }
}

impl InputArgs {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.board.is_empty() && self.scramble.is_empty()
    }

    /// The arguments as a board's values, if that is what they are.
    fn inline(&self) -> Option<String> {
        let words: Vec<&str> = self.files.iter().map(|path| path.to_str()).collect::<Option<_>>()?;
        let text = words.join(if words.iter().all(|word| word.len() > 6) { "\n\n" } else { " " });
        let is_values =
            text.starts_with("0x") || !text.contains(|mark: char| mark.is_alphabetic() && !"xXN".contains(mark));
        (is_values && text.matches(char::is_numeric).count() >= 3 && !self.files.iter().all(|path| path.exists()))
            .then_some(text)
    }

    /// The files that will be read, with `-` for standard input.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self.inline() {
            Some(_) => Vec::new(),
            None if self.is_empty() => vec!["-".into()],
            None => self.files.clone(),
        }
    }

    /// Checks that the files can be read, and streams their boards.
    pub fn jobs(&self, moves_of: MovesOf, context: &Context) -> Result<Jobs> {
        let mut sources: Vec<Source> = self.inline().map(|text| Source::Text("arguments", text)).into_iter().collect();
        for path in self.paths() {
            // Opening a named pipe and closing it again would cut its writer off.
            if path.is_file() || path.is_dir() || !path.exists() {
                open_input(&path).map_err(|cause| unreadable(&path, &cause))?;
            }
            sources.push(Source::Path(path));
        }
        sources.extend((!self.board.is_empty()).then(|| Source::Text("--board", self.board.join("\n\n"))));
        let scrambled = |text: &str| -> crate::Result<Task> {
            let (goal, moves) = (context.goal.board(context.shape(None))?, moves_of.parse(text)?);
            let opposite: Vec<_> = moves.iter().map(|step| step.opposite()).collect();
            let other_way =
                goal.after(&opposite).is_ok().then_some(Remedy::ReadMovesOf { tile: moves_of == MovesOf::Blank });
            let board = goal.after(&moves).map_err(|fault| fault.with_remedy(other_way))?;
            let mut task = Task::new(&board, &context.goal, context.cost())?;
            (task.has_own_goal, task.layout) = (false, "a scramble".into());
            Ok(task)
        };
        let scrambles = (1..).zip(&self.scramble).map(|(number, text): (u64, &String)| {
            Ok(Job::new(number, "--scramble", scrambled(text).context("--scramble")?))
        });
        let scrambles: Vec<Job> = scrambles.collect::<Result<_>>()?;
        let (reading, has_others) = (self.reading(moves_of, context), sources.len() + scrambles.len() > 1);
        let encoding = self.encoding.unwrap_or_default();
        let jobs = sources.into_iter().flat_map(move |source| {
            let (name, input, encoding): (String, Box<dyn Read + Send>, _) = match source {
                Source::Text(name, text) => (name.into(), Box::new(Cursor::new(text)), Encoding::default()),
                Source::Path(path) => (source_name(&path), open_or_failing(&path), encoding),
            };
            let mut jobs = reading.jobs(input, encoding, &name);
            // Among other inputs, one with no board would otherwise pass unnoticed.
            let no_boards = || has_others.then(|| Job::of_fault(&name, Error::invalid("no boards")));
            jobs.next().or_else(no_boards).into_iter().chain(jobs)
        });
        Ok(Box::new((1..).zip(jobs.chain(scrambles)).map(|(index, mut job)| {
            job.index = index;
            job
        })))
    }

    /// The boards of one input that is open already.
    pub fn jobs_in(&self, input: Box<dyn Read + Send>, name: &str, moves_of: MovesOf, context: &Context) -> Jobs {
        Box::new(self.reading(moves_of, context).jobs(input, self.encoding.unwrap_or_default(), name))
    }

    fn reading(&self, moves_of: MovesOf, context: &Context) -> Reading {
        let (parser, goal, cost) = (context.parser(), context.goal.clone(), context.cost.clone());
        Reading { parser, in_pairs: self.pairs, layouts: self.layout.clone(), moves_of, goal, cost }
    }

    pub fn no_boards(&self) -> anyhow::Error {
        let names: Vec<String> = self.paths().iter().map(|path| source_name(path)).collect();
        bad_input(if names.is_empty() {
            "no boards in the arguments".into()
        } else {
            format!("{}: no boards", names.join(", "))
        })
    }
}
