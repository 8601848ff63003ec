//! Solves a stream of boards: writes the answers, shows progress and keeps the checkpoint.

use std::{
    collections::BTreeMap,
    io::{self, IsTerminal},
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Result;
use taquin::{Checkpoint, Limit, Outcome, Solver, Status};

use super::{
    Format, SolveArgs, Style,
    answer::Answer,
    resume::{Resume, with_digests},
    tally::{GoalHint, Tally},
    text,
};
use crate::{
    context::Context,
    exit::Exit,
    in_order::{self, Sink},
    input::{Job, Jobs},
    output::{Output, refuse_overlap},
    words,
};

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);
const TIME_BEFORE_STATUS: Duration = Duration::from_secs(1);

/// What the workers tell the writer between answers.
#[derive(Default)]
struct Underway {
    /// The index and the digest of the last board started.
    started: (u64, u32),
    /// By index: boards whose answers are not written yet, and whether each is still being searched.
    searches: BTreeMap<u64, (Outcome, bool)>,
}

impl Underway {
    fn start(&mut self, index: u64, digest: u32) {
        self.started = self.started.max((index, digest));
    }
}

fn lock(underway: &Mutex<Underway>) -> MutexGuard<'_, Underway> {
    underway.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(jobs: Jobs, solver: &Solver, style: Style, args: &SolveArgs, context: &Context) -> Result<Exit> {
    let (inputs, path) = (args.input.paths(), context.output.as_deref());
    refuse_overlap(path, &inputs)?;
    let (resume, jobs): (_, Box<dyn Iterator<Item = (Job, u32)> + Send>) = if args.resume {
        Resume::open(jobs, args, style, context).map(|(resume, jobs)| (Some(resume), Box::new(jobs) as _))?
    } else {
        (None, Box::new(with_digests(jobs)))
    };
    let saved = resume.as_ref().map(|resume| resume.saved.clone()).unwrap_or_default();
    let checkpoints = saved
        .searches
        .iter()
        .map(|(&index, text)| Ok((index, text.parse()?)))
        .collect::<Result<BTreeMap<u64, Checkpoint>>>()?;
    if saved.tally.boards() > 0 || !checkpoints.is_empty() {
        let (answers, searches) = (words::count(saved.tally.boards(), "answer"), checkpoints.len());
        context.console.say(&format!("note: resuming with {answers} written and {searches} under way"));
    }
    let underway = Mutex::new(Underway { started: saved.started, ..Underway::default() });
    let work = |(job, digest): (Job, u32)| {
        let (index, task) = (job.index, job.task.clone());
        lock(&underway).start(index, digest);
        let Ok(task) = task else { return Ok(Answer::unsearched(job)) };
        let observer = |outcome: &Outcome| _ = lock(&underway).searches.insert(index, (outcome.clone(), true));
        let search = solver.search(&task.board).goal(&task.goal).observe(&observer);
        let search = checkpoints.get(&index).map_or(search, |checkpoint| search.resume(checkpoint));
        let answer = Answer::find(search, job, style, args.max_solutions)?;
        let mut underway = lock(&underway);
        if args.resume || underway.searches.contains_key(&index) {
            underway.searches.insert(index, (answer.outcome.clone(), false));
        }
        Ok(answer)
    };
    let output = Output::open_after(path, &inputs, saved.output_bytes)?;
    let mut writer = Writer {
        output,
        bytes: saved.output_bytes,
        tally: saved.tally,
        generated: 0,
        exit: Exit::Success,
        hint: GoalHint::default(),
        resume,
        is_held_back: false,
        started: Instant::now(),
        next_checkpoint: Duration::ZERO,
        last_answer: Duration::ZERO,
        shares_screen: path.is_none() && io::stdout().is_terminal(),
        underway: &underway,
        inputs,
        style,
        args,
        context,
    };
    writer.tick()?;
    let result = in_order::run(jobs, solver.threads(), &context.cancel, work, &mut writer);
    context.console.clear_status();
    writer.finish(result)
}

struct Writer<'a> {
    output: Output,
    bytes: u64,
    tally: Tally,
    generated: u64,
    exit: Exit,
    hint: GoalHint,
    resume: Option<Resume>,
    /// Once an interrupted board is left to the checkpoint, so are all after it.
    is_held_back: bool,
    started: Instant,
    next_checkpoint: Duration,
    last_answer: Duration,
    shares_screen: bool,
    underway: &'a Mutex<Underway>,
    inputs: Vec<PathBuf>,
    style: Style,
    args: &'a SolveArgs,
    context: &'a Context,
}

impl Sink<taquin::Result<Answer>> for Writer<'_> {
    fn take(&mut self, answer: taquin::Result<Answer>) -> Result<()> {
        let (answer, console) = (answer?, &self.context.console);
        if self.resume.is_some() && answer.outcome.limit() == Some(Limit::Cancelled) {
            console.say(text::block(&answer, self.style).trim_end());
            self.is_held_back = true;
        }
        if self.is_held_back {
            return Ok(());
        }
        let text = if self.bytes == 0 { self.style.header() } else { String::new() } + &self.style.render(&answer);
        if self.shares_screen {
            console.aside(|| self.output.send(&text))?
        } else {
            self.output.write(&text)?
        }
        self.bytes += text.len() as u64;
        self.tally.add(answer.status(), answer.outcome.length());
        self.generated += answer.outcome.generated();
        self.last_answer = self.started.elapsed();
        lock(self.underway).searches.remove(&answer.job.index);
        self.hint.add(&answer).into_iter().chain(self.remark(&answer)).for_each(|line| console.say(&line));
        self.exit = self.exit.max(Exit::Limited.when(answer.outcome.limit().is_some()));
        match &answer.job.task {
            Ok(task) => self.args.pictures.write(
                answer.job.index,
                [&task.board, &task.goal],
                answer.outcome.moves(),
                &self.inputs,
            )?,
            Err(fault) => self.exit = self.exit.max(fault.exit),
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.output.flush()?;
        let now = self.started.elapsed();
        if now >= self.next_checkpoint {
            self.next_checkpoint = now + TIME_BETWEEN_CHECKPOINTS;
            self.update_checkpoint().map_or(Ok(()), Resume::save)?;
        }
        match self.long_search() {
            Some(status) => self.context.console.status(status),
            None if self.is_busy(now) => {
                self.context.console.status(format!("{} answered", words::count(self.tally.boards(), "board")))
            }
            None => self.context.console.clear_status(),
        }
        Ok(())
    }
}

impl Writer<'_> {
    /// What standard error should say of an answer.
    fn remark(&self, answer: &Answer) -> Option<String> {
        let (job, outcome) = (&answer.job, &answer.outcome);
        let claimed = match &job.task {
            Err(fault) => return Some(format!("error: {}: {}", job.place(), words::on_one_line(&fault.cause))),
            Ok(_)
                if outcome.limit() == Some(Limit::Memory)
                    && !matches!(self.style.format, Format::Text | Format::Steps) =>
            {
                return Some(format!("warning: {}: {}", job.place(), answer.shortfall()?));
            }
            Ok(task) => task.claimed_length?,
        };
        let found = match (outcome.status(), outcome.length()) {
            (Status::Optimal, Some(length)) if length != claimed => format!("the shortest solution has {length}"),
            (Status::Bounded, Some(length)) if length < claimed => format!("there is a solution of {length}"),
            _ if claimed < outcome.lower_bound() => format!("at least {} are needed", outcome.lower_bound()),
            // Whole files are unsolvable for the wrong goal, and the hint about that says enough.
            (Status::Unsolvable, _) if !self.hint.is_likely() => "the board is unsolvable".into(),
            _ => return None,
        };
        Some(format!("warning: {}: the input says {}, but {found}", job.place(), words::count(claimed, "move")))
    }

    fn is_busy(&self, now: Duration) -> bool {
        let is_waiting = now > self.last_answer + TIME_BEFORE_STATUS;
        now >= TIME_BEFORE_STATUS && !is_waiting && !self.shares_screen
    }

    fn long_search(&self) -> Option<String> {
        let underway = lock(self.underway);
        let is_long =
            |(_, (outcome, running)): &(&u64, &(Outcome, bool))| *running && outcome.elapsed() >= TIME_BEFORE_STATUS;
        let (index, (outcome, _)) = underway.searches.iter().find(is_long)?;
        let upper = outcome.length().map_or(" or more".into(), |length| format!(" to {length}"));
        let rate = outcome.generated() as f64 / outcome.elapsed().as_secs_f64() / 1e6;
        let left = outcome
            .time_left_in_iteration()
            .map(|left| format!(", about {} left in this iteration", words::duration(left)));
        let advice =
            if self.args.limits.time_limit.is_none() { "\n  --time-limit or Ctrl-C takes the best so far" } else { "" };
        Some(format!(
            "board {index}: {}{upper} moves, {rate:.0}M nodes a second{}{advice}",
            outcome.lower_bound(),
            left.unwrap_or_default()
        ))
    }

    fn update_checkpoint(&mut self) -> Option<&Resume> {
        let (resume, underway) = (self.resume.as_mut()?, lock(self.underway));
        let saved = &mut resume.saved;
        (saved.started, saved.tally, saved.output_bytes) = (underway.started, self.tally.clone(), self.bytes);
        saved.searches.retain(|&index, _| index > self.tally.boards());
        let solvable = underway
            .searches
            .iter()
            .filter(|(_, (outcome, _))| outcome.status() != Status::Unsolvable && outcome.generated() > 0);
        saved.searches.extend(solvable.map(|(&index, (outcome, _))| (index, outcome.checkpoint().to_string())));
        Some(resume)
    }

    fn finish(mut self, result: Result<()>) -> Result<Exit> {
        let is_complete = result.is_ok() && !self.context.is_cancelled();
        // A torn line may be all that follows the last answer.
        let flushed = if self.bytes > 0 { self.output.send("") } else { Ok(()) };
        if let Some(resume) = flushed.is_ok().then(|| self.update_checkpoint()).flatten() {
            if is_complete { resume.complete()? } else { resume.save()? }
        }
        result.and(flushed)?;
        if self.tally.boards() == 0 && is_complete {
            return Err(self.args.input.no_boards());
        }
        let console = &self.context.console;
        self.hint.finish().into_iter().for_each(|hint| console.say(&hint));
        if self.tally.boards() > 0 {
            console.say(&self.tally.summary(self.generated, self.started.elapsed()));
        }
        if !is_complete {
            console.say(if self.resume.is_some() {
                "interrupted; run the same command to go on"
            } else {
                "interrupted"
            });
        }
        self.context.finish(self.exit.max(self.tally.exit()))
    }
}
