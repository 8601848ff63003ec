//! `taquin check`

use std::{
    fs::DirEntry,
    io::{self, IsTerminal, Read},
    iter,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use anyhow::{Context as _, Result};
use clap::Args;
use itertools::{Itertools, chain};
use serde_json::json;
use taquin_core::{bail, ensure, words};

use crate::{
    LimitOptions, MovesOf,
    batch::{Job, Sink, Task},
    cli::{
        context::Context,
        options::{InputArgs, Jobs},
        terminal::{
            Exit, Output, TIME_BEFORE_STATUS, failing, in_flags, open_named, open_or_failing, source_name, unreadable,
        },
    },
    formats::{ClaimReader, Encoding, Roster, VerdictFormat, VerdictWriter, scramble_of},
    judge::{Finding, Judge, Verdict},
};

/// Judge someone's solutions: legal or not, at the goal or not, and how far above optimal
///
/// The last FILE holds the solutions: a line of moves for each board (letters as in `R2D`, words, or the numbers of the
/// tiles), the board after each move, a report, or JSON Lines or CSV as `solve` writes them, which carry their own boards.
#[derive(Args)]
#[command(after_help = "Examples:
  taquin check --board '1 2 3/4 0 6/7 5 8' --solution DR
  taquin check 15_puzzles.txt output.txt
  taquin check answers.jsonl
  taquin check boards.txt --submissions handed-in --output grades.csv")]
pub struct CheckArgs {
    #[command(flatten)]
    input: InputArgs,
    /// A solution, in place of a file of them; repeat it for more boards. With no board, it is taken to end at the goal
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Vec<String>,
    /// Grade a class: each of these files, or each file in a folder or below it, is one person's solutions
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "solution")]
    submissions: Vec<PathBuf>,
    /// Whose direction the letters of move strings give
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
    /// Count a solution that is longer than the shortest as a fault
    #[arg(long)]
    require_optimal: bool,
    /// Go over every move: the distance after it, whether it was wasted, and a better one
    #[arg(long)]
    review: bool,
    /// The form of the verdicts [default: text, or by the extension of --output for .jsonl and .csv]
    #[arg(long)]
    format: Option<VerdictFormat>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl CheckArgs {
    pub fn inputs(&self) -> Vec<PathBuf> {
        let is_piped = self.input.files.is_empty() && self.solution.is_empty() && self.submissions.is_empty();
        chain!(self.input.paths(), files_in(&self.submissions).unwrap_or_default(), is_piped.then(|| "-".into()))
            .collect()
    }
}

/// The submissions at these paths: each file, and each file in a folder or below it, in the order of their names. A
/// folder with nothing in it stands for someone who handed nothing in.
fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        path.metadata().map_err(|cause| unreadable(path, &cause))?;
        files.extend(if path.is_dir() { submissions_below(path)? } else { vec![path.clone()] });
    }
    ensure!(!files.is_empty(), "--submissions names no file");
    Ok(files)
}

fn submissions_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(io::Result::<Vec<_>>::from_iter);
    let mut entries = entries.map_err(|cause| unreadable(folder, &cause))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "__MACOSX");
    entries.sort_by_key(DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        // A link to a folder is not followed, since it may lead in a circle.
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let inside = if is_folder { submissions_below(&entry.path()).unwrap_or_default() } else { Vec::new() };
        files.extend(if inside.is_empty() { vec![entry.path()] } else { inside });
    }
    Ok(files)
}

/// Opening a named pipe would wait for its writer, so only plain files are opened.
fn open_submission(path: &Path) -> Box<dyn Read + Send> {
    if path.is_file() {
        open_or_failing(path)
    } else if path.read_dir().is_ok() && !path.is_symlink() {
        Box::new(io::empty())
    } else {
        failing(io::Error::other("it is not a plain file"))
    }
}

/// Where the solutions are.
enum Solutions {
    Submissions(Vec<PathBuf>),
    /// The name of an option, and a solution for each board.
    Given(&'static str, Vec<String>),
    File(PathBuf),
}

/// The inputs that hold the boards, and the solutions.
fn inputs(args: &CheckArgs) -> Result<(InputArgs, Solutions)> {
    let mut boards = args.input.clone();
    if !args.submissions.is_empty() {
        return Ok((boards, Solutions::Submissions(files_in(&args.submissions)?)));
    }
    if !args.solution.is_empty() {
        return Ok((boards, Solutions::Given("--solution", args.solution.clone())));
    }
    let path = boards.files.pop().unwrap_or_else(|| PathBuf::from("-"));
    if let Some(moves) = path.to_str().filter(|&text| text != "-" && !path.exists() && args.moves.parse(text).is_ok()) {
        return Ok((boards, Solutions::Given("arguments", vec![moves.to_owned()])));
    }
    // A file of answers may hold its boards too.
    if boards.is_empty() {
        boards.files.push(path.clone());
    }
    Ok((boards, Solutions::File(path)))
}

/// A job for each `--solution` that comes with no board: the board that it takes to the goal.
fn scrambles(args: &CheckArgs, context: &Context) -> Result<Vec<Job>> {
    let job = |(index, solution): (u64, &String)| {
        let board = scramble_of(solution, &context.goal, context.shape(None), args.moves).context("--solution")?;
        context.say(format!("note: solution {index} starts from {board}"));
        Ok(Job::new(index, "--solution", Task::new(&board, &context.goal, context.cost())?))
    };
    (1..).zip(&args.solution).map(job).collect()
}

/// Counts the boards, which are then read a second time.
fn roster_of(jobs: Jobs) -> Result<Roster> {
    let mut roster = Roster::default();
    for job in jobs {
        // A file with no board among the boards' files is most likely someone's solutions, which must not go unjudged.
        if let Some(fault) = job.fault().filter(|_| job.line == 0) {
            let rule = "only the last file holds solutions, unless you pass --submissions";
            bail!("{}; {rule}", fault.message());
        }
        roster.add(&job);
    }
    Ok(roster)
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<Exit> {
    let solver = args.limits.apply(context.solver())?.build();
    let (mut boards, solutions) = inputs(args)?;
    let may_have_no_boards = args.input.is_empty() && !args.solution.is_empty();
    let mut roster = Roster::default();
    let mut jobs: Jobs = Box::new(iter::empty());
    if !(may_have_no_boards && io::stdin().is_terminal()) {
        boards = boards.rereadable()?;
        roster = roster_of(boards.jobs(args.moves, context)?)?;
        jobs = boards.jobs(args.moves, context)?;
    }
    if may_have_no_boards && roster.count() == 0 {
        let scrambles = scrambles(args, context)?;
        roster = Roster::of(&scrambles);
        jobs = Box::new(scrambles.into_iter());
    }
    let roster = Arc::new(roster);
    let encoding = args.input.encoding.unwrap_or_default();
    let (names, mut readers) = match solutions {
        Solutions::Submissions(paths) => {
            let reader =
                |path| ClaimReader::new(open_submission(path), encoding, &source_name(path), args.moves, &roster);
            paths.iter().map(|path| (source_name(path), reader(path))).unzip()
        }
        Solutions::Given(name, solutions) => {
            let record = |moves: &String| json!({ "moves": if moves.trim().is_empty() { "-" } else { moves } });
            let text: String = solutions.iter().map(|moves| format!("{}\n", record(moves))).collect();
            (Vec::new(), vec![ClaimReader::new(text.as_bytes(), Encoding::default(), name, args.moves, &roster)])
        }
        Solutions::File(path) => {
            let name = source_name(&path);
            let reader = ClaimReader::new(open_named(boards.place_of(&path))?, encoding, &name, args.moves, &roster);
            if args.input.files.len() <= 1 && boards.paths() == [path] && !reader.has_boards() {
                bail!("{name} holds no boards; name their file before it, or give --board");
            }
            (Vec::new(), vec![reader])
        }
    };
    if roster.count() == 0 {
        return Err(boards.no_boards());
    }
    let format = args.format.or(context.format_by_extension()).unwrap_or_default();
    let writer = VerdictWriter::new(format, args.moves, names);
    let output = context.open_output(format.name())?;
    let mut printer =
        Printer { output, writer, boards: 0, faults: 0, exit: Exit::Success, started: Instant::now(), args, context };

    let judge = Judge::new(&solver).reviewing(args.review).wording(in_flags);
    context.catch_interrupts();
    let leftovers = readers.iter().filter_map(ClaimReader::leftover).collect_vec();
    let with_claims = jobs.map(move |job| (readers.iter_mut().map(|reader| reader.claim_for(&job)).collect_vec(), job));
    let result = solver.in_order(
        with_claims,
        |(claims, job), _| judge.verdicts(&job, &claims.iter().map(Option::as_ref).collect_vec()),
        &mut printer,
    );
    context.console.clear_status();
    result?;
    for claim in leftovers {
        context.say(format!("error: {}: this solution has no board", claim.place()));
        printer.exit = printer.exit.max(Exit::BadInput);
    }
    for summary in printer.writer.summaries() {
        context.say(&summary);
    }
    context.say(format!(
        "{} checked, {}",
        words::count(printer.boards, "board"),
        words::count(printer.faults, "fault")
    ));
    Ok(printer.exit)
}

struct Printer<'a> {
    output: Output,
    writer: VerdictWriter,
    boards: u64,
    faults: u64,
    exit: Exit,
    started: Instant,
    args: &'a CheckArgs,
    context: &'a Context,
}

/// The printer takes every file's verdict on one board at a time.
impl Sink<Vec<Verdict>> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, verdicts: Vec<Verdict>) -> Result<()> {
        self.boards += 1;
        for (file, verdict) in verdicts.iter().enumerate() {
            let exit = match verdict.finding {
                Finding::Optimal | Finding::Unsolvable => Exit::Success,
                Finding::Longer if self.args.require_optimal => Exit::Failure,
                Finding::Longer | Finding::Valid => Exit::Limited.when(verdict.optimal_length.is_none()),
                Finding::Invalid => Exit::BadInput,
                _ => Exit::Failure,
            };
            if exit == Exit::BadInput && self.args.submissions.is_empty() {
                self.context.say(format!("error: {}", words::on_one_line(&verdict.message)));
            }
            self.faults += u64::from(exit >= Exit::BadInput);
            self.exit = self.exit.max(exit);
            self.output.write(self.writer.next_text(file, verdict))?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.context.console.aside(|| self.output.flush())?;
        if self.started.elapsed() >= TIME_BEFORE_STATUS {
            self.context.console.status(format!("{} checked so far", words::count(self.boards, "board")));
        }
        Ok(())
    }
}
