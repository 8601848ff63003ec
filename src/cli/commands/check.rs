//! `taquin check`

use std::{
    io::{self, Cursor, IsTerminal, Read},
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context as _, Result};
use clap::Args;

use crate::cli::{
    context::Context,
    options::{InputArgs, Jobs},
    terminal::{
        Exit, Output, Run, TIME_BEFORE_STATUS, bad_input, has_extension, in_flags, moves_of, open_input,
        open_or_failing, source_name, unreadable,
    },
};
use crate::{
    LimitOptions, MovesOf,
    batch::{Job, Sink, Task},
    formats::{ClaimReader, FIRST_JOBS, Handed, VerdictFormat, VerdictWriter, scramble_of, with_claims},
    judge::{Claim, Finding, Judge, Verdict},
    words::{self, one_of},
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
    /// Grade a class: each of these files, or each file of a folder, is one person's solutions
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "solution")]
    submissions: Vec<PathBuf>,
    /// Whose direction the letters of move strings give
    #[arg(long, default_value = "blank", value_parser = moves_of())]
    moves: MovesOf,
    /// Count a solution that is longer than the shortest as a fault
    #[arg(long)]
    require_optimal: bool,
    /// Go over every move: the distance after it, whether it was wasted, and a better one
    #[arg(long)]
    review: bool,
    /// The form of the verdicts [default: text, or by the extension of --output for .jsonl and .csv]
    #[arg(long, value_parser = one_of(VerdictFormat::ALL, VerdictFormat::name))]
    format: Option<VerdictFormat>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl CheckArgs {
    pub fn inputs(&self) -> Vec<PathBuf> {
        let is_piped = self.input.files.is_empty() && self.solution.is_empty() && self.submissions.is_empty();
        [
            self.input.paths(),
            files_in(&self.submissions).unwrap_or_default(),
            Vec::from_iter(is_piped.then(|| "-".into())),
        ]
        .concat()
    }
}

/// The files that these paths name, with those of each folder in the order of their names.
fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let listed = || -> io::Result<Vec<PathBuf>> { path.read_dir()?.map(|entry| Ok(entry?.path())).collect() };
        let inside = if path.is_dir() { listed() } else { path.metadata().map(|_| vec![path.clone()]) };
        let mut inside = inside.map_err(|cause| unreadable(path, &cause))?;
        inside.retain(|file| file == path || !is_hidden(file));
        inside.sort();
        files.extend(inside);
    }
    if files.is_empty() { Err(bad_input("--submissions names no file")) } else { Ok(files) }
}

/// The name of a file of solutions, and a way to open it when its turn comes.
type File = (String, Box<dyn FnOnce() -> Box<dyn Read + Send>>);

struct Inputs {
    jobs: Jobs,
    files: Vec<File>,
}

fn inputs(args: &CheckArgs, context: &Context) -> Result<Inputs> {
    let mut boards = args.input.clone();
    let of_file = |path: PathBuf| -> File { (source_name(&path), Box::new(move || open_or_failing(&path))) };
    let of_text = |name: &str, text: String| -> File { (name.to_owned(), Box::new(|| Box::new(Cursor::new(text)))) };
    let files = if !args.submissions.is_empty() {
        files_in(&args.submissions)?.into_iter().map(of_file).collect()
    } else if !args.solution.is_empty() {
        let lines = args.solution.iter().map(|moves| if moves.trim().is_empty() { "-" } else { moves });
        vec![of_text("--solution", lines.collect::<Vec<_>>().join("\n"))]
    } else {
        let path = boards.files.pop().unwrap_or_else(|| PathBuf::from("-"));
        match path.to_str().filter(|&text| text != "-" && !path.exists() && args.moves.parse(text).is_ok()) {
            Some(moves) => vec![of_text("arguments", moves.to_owned())],
            None if boards.is_empty() => return with_own_boards(args, path, context),
            None => {
                let input = open_input(&path).map_err(|cause| unreadable(&path, &cause))?;
                let file: File = (source_name(&path), Box::new(|| input));
                vec![file]
            }
        }
    };
    Ok(Inputs { jobs: boards.jobs(args.moves, context)?, files })
}

/// A file of answers that holds its boards too is read twice, so a pipe is copied first.
fn with_own_boards(args: &CheckArgs, path: PathBuf, context: &Context) -> Result<Inputs> {
    let name = source_name(&path);
    let mut input = open_input(&path).map_err(|cause| unreadable(&path, &cause))?;
    let copy = (!path.is_file()).then(tempfile::NamedTempFile::new).transpose()?;
    copy.iter().try_for_each(|copy| io::copy(&mut input, &mut copy.as_file()).map(drop))?;
    let open = || open_or_failing(copy.as_ref().map_or(&path, |copy| copy.path()));
    if !ClaimReader::new(open(), args.input.encoding.unwrap_or_default(), &name, args.moves, &[]).has_boards() {
        return Err(bad_input(format!("{name} holds no boards; name their file before it, or give --board")));
    }
    let (jobs, answers) = (args.input.jobs_in(open(), &name, args.moves, context), open());
    Ok(Inputs { jobs, files: vec![(name, Box::new(|| answers))] })
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<Exit> {
    let solver = args.limits.apply(context.solver())?.build();
    let Inputs { mut jobs, files } = inputs(args, context)?;
    let is_alone = args.input.is_empty() && !args.solution.is_empty();
    let mut first_jobs: Vec<Job> =
        jobs.by_ref().take(if is_alone && io::stdin().is_terminal() { 0 } else { FIRST_JOBS }).collect();
    if is_alone && first_jobs.is_empty() {
        let job = |(index, solution): (u64, &String)| {
            let board = scramble_of(solution, &context.goal, context.shape(None), args.moves).context("--solution")?;
            context.console.say(&format!("note: solution {index} starts from {board}"));
            Ok(Job::new(index, "--solution", Task::new(&board, &context.goal, context.cost())?))
        };
        (first_jobs, jobs) = ((1..).zip(&args.solution).map(job).collect::<Result<_>>()?, Box::new(std::iter::empty()));
    }
    // A file with no board among the boards' files is most likely someone's solutions, which must not go unjudged.
    if let Some(fault) = first_jobs.iter().find(|job| job.line == 0).and_then(Job::fault) {
        return Err(bad_input(format!(
            "{}; only the last file holds solutions, unless you pass --submissions",
            fault.message()
        )));
    }
    if first_jobs.is_empty() {
        return Err(args.input.no_boards());
    }
    let encoding = args.input.encoding.unwrap_or_default();
    let (names, readers): (Vec<String>, Vec<ClaimReader>) = files
        .into_iter()
        .map(|(name, open)| (name.clone(), ClaimReader::new(open(), encoding, &name, args.moves, &first_jobs)))
        .unzip();
    let by_extension = VerdictFormat::ALL.iter().find(|it| has_extension(context.output.as_deref(), it.name()));
    let format = args.format.or(by_extension.copied()).unwrap_or_default();
    let writer = VerdictWriter::new(format, args.moves, if args.submissions.is_empty() { Vec::new() } else { names });
    let output = context.open_output(format.name(), Run::Fresh)?;
    let mut printer =
        Printer { output, writer, boards: 0, faults: 0, exit: Exit::Success, started: Instant::now(), args, context };

    let judge = Judge::new(&solver).reviewing(args.review).wording(in_flags);
    context.catch_interrupts();
    let work = |handed, _: &_| match handed {
        Handed::Job(job, claims) => {
            Ok((judge.verdicts(&job, &claims.iter().map(Option::as_ref).collect::<Vec<_>>())?, Vec::new()))
        }
        Handed::Leftovers(claims) => Ok((Vec::new(), claims)),
    };
    let result = solver.in_order(with_claims(first_jobs.into_iter().chain(jobs), readers), work, &mut printer);
    context.console.clear_status();
    result?;
    printer.writer.summaries().for_each(|summary| context.console.say(&summary));
    let (boards, faults) = (words::count(printer.boards, "board"), words::count(printer.faults, "fault"));
    context.console.say(&format!("{boards} checked, {faults}"));
    context.finish(printer.exit)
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

/// It takes each file's verdict on one board, and at the end the claims that have no board.
impl Sink<(Vec<Verdict>, Vec<Claim>)> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, (verdicts, leftovers): (Vec<Verdict>, Vec<Claim>)) -> Result<()> {
        let console = &self.context.console;
        for claim in leftovers {
            console.say(&format!("error: {}: this solution has no board", claim.place()));
            self.exit = self.exit.max(Exit::BadInput);
        }
        self.boards += u64::from(!verdicts.is_empty());
        for (file, verdict) in verdicts.iter().enumerate() {
            let exit = match verdict.finding {
                Finding::Optimal | Finding::Unsolvable => Exit::Success,
                Finding::Longer if self.args.require_optimal => Exit::Failure,
                Finding::Longer | Finding::Valid => Exit::Limited.when(verdict.optimal_length.is_none()),
                Finding::Invalid => Exit::BadInput,
                _ => Exit::Failure,
            };
            if exit == Exit::BadInput && self.args.submissions.is_empty() {
                console.say(&format!("error: {}", words::on_one_line(&verdict.message)));
            }
            self.faults += u64::from(exit >= Exit::BadInput);
            self.exit = self.exit.max(exit);
            self.output.write(&self.writer.next_text(file, verdict))?;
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
