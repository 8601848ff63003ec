//! Boards from files, standard input or the command line, each with its goal and its place in the input.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use clap::{Args, ValueEnum};
use taquin::{
    Board, Goal,
    formats::{BoardReader, LineLayout, ReadError, Record},
};

use crate::{
    context::Context,
    exit::{Exit, bad_input},
};

#[derive(Args, Clone)]
pub struct InputArgs {
    /// Files of boards, `-` for standard input, or a board's values
    #[arg(value_name = "FILE", allow_negative_numbers = true)]
    pub files: Vec<PathBuf>,
    /// A board, such as '1 2 3/4 0 6/7 5 8'; repeat it for more
    #[arg(long, allow_hyphen_values = true)]
    pub board: Vec<String>,
    /// Boards come as start, goal, start, goal
    #[arg(long)]
    pub pairs: bool,
    /// What a line's extra number is, where every line reads both ways
    #[arg(long)]
    layout: Option<Layout>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    Numbered,
    Lengths,
}

/// One board of the input, or the reason that it is none.
#[derive(Clone)]
pub struct Job {
    /// From 1, across all files.
    pub index: u64,
    pub source: Arc<str>,
    pub line: u64,
    pub name: Option<String>,
    pub task: Result<Task, Fault>,
}

#[derive(Clone)]
pub struct Task {
    pub board: Board,
    pub goal: Board,
    pub has_own_goal: bool,
    pub claimed_length: Option<u32>,
}

#[derive(Clone)]
pub struct Fault {
    pub cause: String,
    pub exit: Exit,
}

impl Fault {
    pub fn bad_input(cause: impl ToString) -> Fault {
        Fault { cause: cause.to_string(), exit: Exit::BadInput }
    }
}

impl Job {
    /// `file:line`
    pub fn place(&self) -> String {
        format!("{}:{}", self.source, self.line)
    }

    /// A board that came from no file.
    pub fn of(index: u64, source: &str, board: Board, goal: Board) -> Job {
        let task = Ok(Task { board, goal, has_own_goal: true, claimed_length: None });
        Job { index, source: source.into(), line: index, name: None, task }
    }

    fn read(item: Result<Record, ReadError>, source: Arc<str>, goal: &Goal) -> Job {
        match item {
            Ok(Record { board, goal: own, name, length, line, .. }) => {
                let has_own_goal = own.is_some();
                let goal = own.map_or_else(|| goal.board(board.shape()), Ok).map_err(Fault::bad_input);
                Job {
                    index: 0,
                    source,
                    line,
                    name,
                    task: goal.map(|goal| Task { board, goal, has_own_goal, claimed_length: length }),
                }
            }
            Err(error) => {
                let fault =
                    Fault { cause: error.cause, exit: if error.is_io { Exit::Failure } else { Exit::BadInput } };
                Job { index: 0, source, line: error.line, name: None, task: Err(fault) }
            }
        }
    }
}

pub type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() { Err(io::Error::other("it is a folder")) } else { Ok(Box::new(File::open(path)?)) }
}

pub fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    bad_input(format!("cannot read {}: {cause}", path.display()))
}

pub fn source_name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { path.display().to_string() }
}

/// An input, opened only when its turn comes, since there may be more than can be open at once.
enum Source {
    Text(&'static str, String),
    Path(PathBuf),
}

/// Stands in for a file that has become unreadable since it was checked.
struct Unreadable(Option<io::Error>);

impl Read for Unreadable {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

impl InputArgs {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.board.is_empty()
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
    pub fn jobs(&self, context: &Context) -> Result<Jobs> {
        let mut sources: Vec<Source> = self.inline().map(|text| Source::Text("arguments", text)).into_iter().collect();
        for path in self.paths() {
            // Opening a named pipe and closing it again would cut its writer off.
            if path.is_file() || path.is_dir() || !path.exists() {
                open(&path).map_err(|cause| unreadable(&path, &cause))?;
            }
            sources.push(Source::Path(path));
        }
        sources.extend((!self.board.is_empty()).then(|| Source::Text("--board", self.board.join("\n\n"))));
        let (size, goal, pairs, layout) = (context.size, context.goal.clone(), self.pairs, self.layout);
        let jobs = sources.into_iter().flat_map(move |source| {
            let (name, input): (Arc<str>, Box<dyn Read + Send>) = match source {
                Source::Text(name, text) => (name.into(), Box::new(Cursor::new(text))),
                Source::Path(path) => {
                    (source_name(&path).into(), open(&path).unwrap_or_else(|cause| Box::new(Unreadable(Some(cause)))))
                }
            };
            let mut reader = BoardReader::new(input);
            reader = if let Some(size) = size { reader.size(size) } else { reader };
            reader = if pairs { reader.in_pairs() } else { reader };
            reader = if let Some(layout) = layout {
                reader.layout([LineLayout::Numbered, LineLayout::Lengths][layout as usize])
            } else {
                reader
            };
            let goal = goal.clone();
            reader.map(move |item| Job::read(item, name.clone(), &goal))
        });
        Ok(Box::new((1..).zip(jobs).map(|(index, job)| Job { index, ..job })))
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
