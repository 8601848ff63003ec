//! Standard error: notes, and progress as a bar at a terminal or as plain lines elsewhere.

use std::{
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use taquin_core::words;

use super::wording::worded;
use crate::TableEvent;

/// Work that is done sooner than this shows no progress.
pub const TIME_BEFORE_STATUS: Duration = Duration::from_secs(1);

const BAR_STEPS: u64 = 1000;
const FIRST_PLAIN_LINE: Duration = Duration::from_secs(1);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// Writes a line, with no character that could steer the terminal. With standard error closed there is nobody to tell
/// of a failure.
pub fn say(line: impl AsRef<str>) {
    let line = line.as_ref().replace(|mark: char| mark.is_control() && mark != '\n', " ");
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

#[derive(Default)]
pub struct Console(Mutex<State>);

#[derive(Default)]
struct State {
    /// The task under way: a build, or anything else with an end in sight.
    task: Option<Task>,
    status: Option<Task>,
}

struct Task {
    label: &'static str,
    /// Hidden off a terminal.
    bar: ProgressBar,
    started: Instant,
    next_line: Duration,
}

impl Task {
    fn new(label: &'static str, template: &str) -> Task {
        let bar = if io::stderr().is_terminal() { ProgressBar::new(BAR_STEPS) } else { ProgressBar::hidden() };
        bar.set_style(
            ProgressStyle::with_template(template).expect("the templates are constant").progress_chars("=> "),
        );
        Task { label, bar, started: Instant::now(), next_line: FIRST_PLAIN_LINE }
    }

    /// Plain lines come ever more rarely, so that a long run does not flood its log.
    fn is_line_due(&mut self) -> bool {
        let now = self.started.elapsed();
        let due = self.bar.is_hidden() && now >= self.next_line;
        if due {
            self.next_line = now + now.min(LONGEST_SILENCE);
        }
        due
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Console {
    /// Runs something that prints, with any bar out of its way.
    pub fn aside<R>(&self, print: impl FnOnce() -> R) -> R {
        let state = self.0.lock();
        let bar = state.task.as_ref().or(state.status.as_ref()).map(|task| task.bar.clone());
        drop(state);
        match bar {
            Some(bar) if !bar.is_hidden() => bar.suspend(print),
            _ => print(),
        }
    }

    pub fn say(&self, line: impl AsRef<str>) {
        self.aside(|| say(line));
    }

    pub fn begin(&self, label: &'static str) {
        let task = Task::new(label, &format!("{label} [{{bar:40}}] {{percent:>3}}% {{msg}}"));
        *self.0.lock() = State { task: Some(task), status: None };
    }

    /// `share` runs from 0 to 1.
    pub fn advance(&self, share: f64) {
        if let Some(task) = &mut self.0.lock().task {
            let left = Duration::try_from_secs_f64(task.started.elapsed().as_secs_f64() * (1.0 - share) / share).ok();
            let left = left
                .filter(|_| share >= 0.02)
                .map_or(String::new(), |left| format!("about {} left", words::duration(left)));
            task.bar.set_position((share * BAR_STEPS as f64) as u64);
            if task.is_line_due() {
                say(format!("{}: {:.0}% {left}", task.label, share * 100.0).trim_end());
            }
            task.bar.set_message(left);
        }
    }

    /// Ends the task, and returns how long it took.
    pub fn end(&self) -> Duration {
        self.0.lock().task.take().map_or(Duration::ZERO, |task| task.started.elapsed())
    }

    /// Shows how open-ended work stands, unless a task is showing.
    pub fn status(&self, text: String) {
        let mut state = self.0.lock();
        if state.task.is_none() {
            let status = state.status.get_or_insert_with(|| Task::new("", "{msg}"));
            if status.is_line_due() {
                say(text.replace("\n ", ";"));
            }
            status.bar.set_message(text);
        }
    }

    pub fn clear_status(&self) {
        self.0.lock().status = None;
    }

    pub fn show_table_event(&self, event: TableEvent) {
        match event {
            TableEvent::Waiting => self.say("note: waiting for another build in the same folder"),
            TableEvent::Started(plan) => {
                let tables = plan.tables.iter().filter(|table| table.build);
                let count = words::count(tables.clone().count(), "table");
                let size = tables.map(|table| table.bytes).sum();
                self.say(format!("note: building {count} ({}); this is needed only once", words::bytes(size)));
                self.begin("building");
            }
            TableEvent::Advanced(share) => self.advance(share),
            TableEvent::Ended => _ = self.end(),
            TableEvent::Forgone(cause) => {
                self.say(format!("note: using a weaker heuristic with no tables, because {}", worded(cause)))
            }
            _ => {}
        }
    }
}
