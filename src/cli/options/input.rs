//! Boards from files, standard input or the command line, each with its goal and its place in the input.

use std::{
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context as _, Result};
use clap::Args;
use itertools::Itertools;
use taquin_core::{ensure, invalid};
use tempfile::NamedTempFile;

use crate::{
    MovesOf, Remedy,
    batch::{Job, Task},
    cli::{
        context::Context,
        terminal::{open_named, open_or_failing, source_name},
    },
    formats::{Encoding, LineLayout},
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
    /// rows: the values run cell by cell, whatever a title says.
    /// columns: the values run down the columns, not along the rows.
    /// positions: the first value is the blank's cell, the second is tile 1's cell, and so on.
    #[arg(long, verbatim_doc_comment, value_delimiter = ',')]
    layout: Vec<LineLayout>,
    /// The encoding of the files, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
    /// Copies of the inputs that are pipes, if they are to be read more than once.
    #[arg(skip)]
    copies: Vec<(PathBuf, Arc<NamedTempFile>)>,
}

const MAX_COPIED_BYTES: u64 = 1 << 30;

pub type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// An input, opened only when its turn comes, since there may be more than can be open at once.
enum Source {
    Text(String, String),
    /// A name, and where to read it.
    Path(String, PathBuf),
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

    /// The same inputs, which can now be read any number of times.
    pub fn rereadable(mut self) -> Result<InputArgs> {
        for path in self.paths().into_iter().filter(|path| !path.is_file()) {
            let mut copy = NamedTempFile::new()?;
            let copied = io::copy(&mut open_named(&path)?.take(MAX_COPIED_BYTES), &mut copy)?;
            ensure!(copied < MAX_COPIED_BYTES, "{} is past the limit of 1 GiB for a pipe", source_name(&path));
            self.copies.push((path, copy.into()));
        }
        Ok(self)
    }

    /// Where the text of an input is: in its copy, if it has one.
    pub fn place_of<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.copies.iter().find(|(original, _)| original == path).map_or(path, |(_, copy)| copy.path())
    }

    /// Checks that the files can be read, and streams their boards.
    pub fn jobs(&self, moves_of: MovesOf, context: &Context) -> Result<Jobs> {
        let mut sources = Vec::from_iter(self.inline().map(|text| Source::Text("arguments".into(), text)));
        for path in self.paths() {
            // Opening a named pipe and closing it again would cut its writer off.
            if path.is_file() || path.is_dir() || !path.exists() {
                open_named(&path)?;
            }
            sources.push(Source::Path(source_name(&path), self.place_of(&path).to_owned()));
        }
        // Each board is an input of its own, with a shape of its own, unless the next is its goal.
        let boards = self.board.chunks(if self.pairs { 2 } else { 1 });
        let name = |number: usize| if boards.len() > 1 { format!("--board {number}") } else { "--board".into() };
        sources.extend((1..).zip(boards.clone()).map(|(number, texts)| Source::Text(name(number), texts.join("\n\n"))));
        let scrambled = |text: &str| -> crate::Result<Task> {
            let goal = context.goal.board(context.shape(None))?;
            let moves = moves_of.parse(text)?;
            let opposite = moves.iter().map(|step| step.opposite()).collect_vec();
            let other_way =
                goal.after(&opposite).is_ok().then_some(Remedy::ReadMovesOf { tile: moves_of == MovesOf::Blank });
            let board = goal.after(&moves).map_err(|fault| fault.with_remedy(other_way))?;
            let mut task = Task::new(&board, &context.goal, context.cost())?;
            (task.has_own_goal, task.layout) = (false, "a scramble".into());
            Ok(task)
        };
        let mut scrambles = Vec::new();
        for (number, text) in (1..).zip(&self.scramble) {
            scrambles.push(Job::new(number, "--scramble", scrambled(text).context("--scramble")?));
        }
        let parser = context.parser.laid_out(&self.layout, self.pairs);
        let goal = context.goal.clone();
        let cost = context.cost.clone();
        let has_others = sources.len() + scrambles.len() > 1;
        let encoding = self.encoding.unwrap_or_default();
        let jobs = sources.into_iter().flat_map(move |source| {
            let (name, input, encoding): (String, Box<dyn Read + Send>, _) = match source {
                Source::Text(name, text) => (name, Box::new(Cursor::new(text)), Encoding::default()),
                Source::Path(name, path) => (name, open_or_failing(&path), encoding),
            };
            let mut jobs = parser.reader(input, encoding).moves_of(moves_of).jobs(&name, goal.clone(), cost.clone());
            // Among other inputs, one with no board would otherwise pass unnoticed.
            let no_boards = || has_others.then(|| Job::read_at(1, name.as_str().into(), 0, Err(invalid!("no boards"))));
            jobs.next().or_else(no_boards).into_iter().chain(jobs)
        });
        Ok(Box::new((1..).zip(jobs.chain(scrambles)).map(|(index, mut job)| {
            job.index = index;
            job
        })))
    }

    pub fn no_boards(&self) -> anyhow::Error {
        match self.paths().iter().map(|path| source_name(path)).join(", ").as_str() {
            "" => invalid!("no boards in the arguments"),
            names => invalid!("{names}: no boards"),
        }
        .into()
    }
}
