//! Sends answers to the output and remarks on them to the console, and keeps the checkpoint in step with both.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::progress::Progress;
use crate::{
    Limit, Status,
    batch::{Answer, Sink},
    cli::{
        options::PictureArgs,
        terminal::{Exit, Output, in_flags},
    },
    formats::{AnswerWriter, Journal, ReadingHint},
    words,
};

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

pub struct Printer<'a> {
    output: Output,
    writer: AnswerWriter,
    journal: Option<Journal>,
    progress: Progress<'a>,
    /// The pictures to draw, and the files that they must not overwrite.
    pictures: (&'a PictureArgs, Vec<PathBuf>),
    hint: ReadingHint,
    generated: u64,
    exit: Exit,
    /// Once an interrupted board is left to the checkpoint, so are all after it.
    is_held_back: bool,
    next_checkpoint: Instant,
}

impl<'a> Printer<'a> {
    pub fn new(
        output: Output,
        writer: AnswerWriter,
        journal: Option<Journal>,
        progress: Progress<'a>,
        pictures: (&'a PictureArgs, Vec<PathBuf>),
    ) -> Self {
        let (hint, next_checkpoint) = (ReadingHint::new(progress.context.is_goal_chosen, in_flags), progress.started);
        let (generated, exit, is_held_back) = Default::default();
        Printer { output, writer, journal, progress, pictures, hint, generated, exit, is_held_back, next_checkpoint }
    }

    /// Writes the first checkpoint, so that a place where none can be written is found before any work.
    pub fn start(&mut self) -> Result<()> {
        self.tick()
    }

    fn warning(&self, answer: &Answer) -> Option<String> {
        match (answer.outcome.status(), answer.outcome.limit()) {
            (_, Some(Limit::Memory)) if self.writer.format().has_records() => self.writer.shortfall(answer),
            // Whole files are unsolvable when they are read wrongly, and the hint about that says enough.
            (Status::Unsolvable, _) if self.hint.is_likely() => None,
            _ => answer.contradiction(),
        }
    }

    /// Ends the run, whose batch came to `result`. Gives no exit status if the input had no boards.
    pub fn finish(mut self, result: Result<()>) -> Result<Option<Exit>> {
        let Progress { batch, context, started, .. } = self.progress;
        context.console.clear_status();
        let (tally, is_complete) = (self.writer.tally(), result.is_ok() && !context.is_cancelled());
        // A torn line may be all that follows the last answer that was kept.
        let flushed = if tally.boards() > 0 { self.output.send("") } else { Ok(()) };
        let advice = if self.journal.is_some() { "; run the same command to go on" } else { "" };
        if let Some(mut journal) = self.journal.filter(|_| flushed.is_ok()) {
            if is_complete { journal.complete(&self.writer, batch)? } else { journal.save(&self.writer, batch)? }
        }
        result.and(flushed)?;
        if tally.boards() == 0 && is_complete {
            return Ok(None);
        }
        self.hint.finish().into_iter().for_each(|hint| context.console.say(&format!("note: {hint}")));
        if tally.boards() > 0 {
            let (nodes, time) = (words::count(self.generated, "node"), words::duration(started.elapsed()));
            context.console.say(&format!("{tally}; {nodes} in {time}"));
        }
        if !is_complete {
            context.console.say(&format!("interrupted{advice}"));
        }
        let earlier = Exit::BadInput.when(tally.has("invalid")).max(Exit::Limited.when(tally.has_shortfall()));
        context.finish(self.exit.max(earlier)).map(Some)
    }
}

/// It takes each answer with its draft.
impl Sink<(String, Answer)> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, (draft, answer): (String, Answer)) -> Result<()> {
        let (context, job, outcome) = (self.progress.context, &answer.job, &answer.outcome);
        let console = &context.console;
        if self.journal.is_some() && outcome.limit() == Some(Limit::Cancelled) {
            console.say(self.writer.describe(&answer).trim_end());
            self.is_held_back = true;
        }
        if self.is_held_back {
            return Ok(());
        }
        let text = self.writer.add_draft(&answer, draft);
        if self.progress.shares_screen {
            console.aside(|| self.output.send(&text))?
        } else {
            self.output.write(&text)?
        }
        self.generated += outcome.generated();
        self.progress.last_answer = Instant::now();

        self.hint.add(job).into_iter().for_each(|hint| console.say(&format!("note: {hint}")));
        self.exit = self.exit.max(context.remark_on(job)).max(Exit::Limited.when(outcome.limit().is_some()));
        self.warning(&answer).into_iter().for_each(|it| console.say(&format!("warning: {}: {it}", job.place())));
        let (pictures, inputs) = &self.pictures;
        answer.task().map_or(Ok(()), |task| pictures.write(job.index, &task.problem, outcome.moves(), inputs))
    }

    fn tick(&mut self) -> Result<()> {
        self.output.flush()?;
        if let Some(journal) = self.journal.as_mut().filter(|_| Instant::now() >= self.next_checkpoint) {
            self.next_checkpoint = Instant::now() + TIME_BETWEEN_CHECKPOINTS;
            journal.save(&self.writer, self.progress.batch)?;
        }
        self.progress.show(self.writer.tally().boards());
        Ok(())
    }
}
