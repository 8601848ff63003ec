//! Sends answers to the output and remarks on them to the console, and keeps the checkpoint in step with both.

use std::{
    iter,
    time::{Duration, Instant},
};

use anyhow::Result;
use taquin_core::words;

use crate::{
    Limit, Status,
    batch::{Answer, Sink, StoredAnswer},
    cli::{
        options::PictureArgs,
        progress::Progress,
        terminal::{Exit, Output, in_flags},
    },
    formats::{AnswerWriter, Journal, ReadingHint},
};

const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

pub struct Printer<'a> {
    output: Output,
    writer: AnswerWriter,
    journal: Option<Journal>,
    progress: Progress<'a>,
    pictures: &'a PictureArgs,
    hint: ReadingHint,
    generated: u64,
    exit: Exit,
    /// The writer as it was before the first interrupted board. The checkpoint keeps the searches from there on.
    before_interruption: Option<AnswerWriter>,
    next_checkpoint: Instant,
}

impl<'a> Printer<'a> {
    pub fn new(
        output: Output,
        writer: AnswerWriter,
        journal: Option<Journal>,
        progress: Progress<'a>,
        pictures: &'a PictureArgs,
    ) -> Self {
        let hint = ReadingHint::new(progress.context.is_goal_chosen, in_flags);
        let is_asked_for = journal.as_ref().is_some_and(|journal| journal.is_asked_for);
        let next_checkpoint = progress.started + if is_asked_for { Duration::ZERO } else { TIME_BETWEEN_CHECKPOINTS };
        Printer {
            output,
            writer,
            journal,
            progress,
            pictures,
            hint,
            generated: 0,
            exit: Exit::Success,
            before_interruption: None,
            next_checkpoint,
        }
    }

    fn warning(&self, answer: &Answer) -> Option<String> {
        match (answer.outcome.status(), answer.outcome.limit()) {
            (_, Some(Limit::Memory)) if self.writer.format().has_records() => self.writer.shortfall(&answer.outcome),
            // Whole files are unsolvable when they are read wrongly, and the hint about that says enough.
            (Status::Unsolvable, _) if self.hint.is_likely() => None,
            _ => answer.contradiction(),
        }
    }

    /// Ends the run, whose batch came to `result`. Gives no exit status if the input had no boards.
    pub fn finish(mut self, result: Result<()>) -> Result<Option<Exit>> {
        let Progress { batch, context, started, .. } = self.progress;
        context.console.clear_status();
        let is_complete = result.is_ok() && !context.is_cancelled();
        let mut write_rest = |rest: &mut dyn Iterator<Item = StoredAnswer>| {
            let mut has_answers = self.writer.tally().boards() > 0;
            for kept in rest {
                has_answers = true;
                self.output.write(&kept.text)?;
            }
            // A torn line may be all that follows the last answer that was kept.
            if has_answers { self.output.send("") } else { Ok(()) }
        };
        let flushed = match &mut self.journal {
            Some(journal) => journal.put_back(&self.writer, write_rest),
            None => write_rest(&mut iter::empty()),
        };
        let tally = self.writer.tally();
        let can_resume = self.journal.as_ref().is_some_and(Journal::exists);
        if let Some(mut journal) = self.journal.filter(|_| flushed.is_ok() && can_resume) {
            let writer = self.before_interruption.as_ref().unwrap_or(&self.writer);
            if is_complete { journal.complete(writer, batch)? } else { journal.save(writer, batch)? }
        }
        result.and(flushed)?;
        if tally.boards() == 0 && is_complete {
            return Ok(None);
        }
        if let Some(hint) = self.hint.finish() {
            context.say(format!("note: {hint}"));
        }
        if tally.boards() > 0 {
            context.say(format!(
                "{tally}; {} in {}",
                words::count(self.generated, "node"),
                words::duration(started.elapsed())
            ));
        }
        if !is_complete {
            context.say(if can_resume { "interrupted; run it with --resume to go on" } else { "interrupted" });
        }
        let earlier = Exit::BadInput.when(tally.has("invalid")).max(Exit::Limited.when(tally.has_shortfall()));
        Ok(Some(self.exit.max(earlier)))
    }
}

/// The printer takes each answer with its draft.
impl Sink<(String, Answer)> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, (draft, answer): (String, Answer)) -> Result<()> {
        let context = self.progress.context;
        let Answer { job, outcome, .. } = &answer;
        let console = &context.console;
        if self.journal.is_some() && outcome.limit() == Some(Limit::Cancelled) {
            console.say(self.writer.describe(&answer).trim_end());
            self.before_interruption.get_or_insert_with(|| self.writer.clone());
        }
        let text = self.writer.add_draft(&answer, draft);
        if self.progress.shares_screen {
            console.aside(|| self.output.send(&text))?
        } else {
            self.output.write(&text)?
        }
        self.generated += outcome.generated();
        self.progress.last_answer = Instant::now();

        if let Some(hint) = self.hint.add(job) {
            console.say(format!("note: {hint}"));
        }
        self.exit = self.exit.max(context.remark_on(job)).max(Exit::Limited.when(outcome.limit().is_some()));
        if let Some(it) = self.warning(&answer) {
            console.say(format!("warning: {}: {it}", job.place()));
        }
        let task = answer.task().filter(|_| answer.better_stored().is_none());
        task.map_or(Ok(()), |task| self.pictures.write(job.index, &task.problem, outcome.moves(), context))
    }

    fn tick(&mut self) -> Result<()> {
        self.output.flush()?;
        if let Some(journal) = self.journal.as_mut().filter(|_| Instant::now() >= self.next_checkpoint) {
            self.next_checkpoint = Instant::now() + TIME_BETWEEN_CHECKPOINTS;
            journal.save(self.before_interruption.as_ref().unwrap_or(&self.writer), self.progress.batch)?;
        }
        self.progress.show(self.writer.tally().boards());
        Ok(())
    }
}
