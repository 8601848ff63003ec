//! Writes the expansions of searches: as rows, as a Graphviz tree, or as a table for a lecture.

mod dot;
mod table;
mod tree;

use std::{mem, ops::ControlFlow, path::Path, sync::Arc};

use itertools::{Itertools, chain};
use parking_lot::Mutex;
use serde_json::{Value, json};
use taquin_core::{Error, Expansion, MovesOf, Remedy, Result, SolverBuilder, TraceEvent, in_range, invalid, words};

use self::tree::{Solution, Tree};
use super::{
    spreadsheet::{csv_field, csv_line},
    values::json_number,
};

/// A search can write tens of megabytes a second, for days.
const USUAL_MEGABYTES: f64 = 20.0;
const COLUMNS: [&str; 8] = ["board", "parent", "move", "g", "h", "f", "direction", "search"];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Jsonl,
    Csv,
    Dot,
    Table,
}

/// Takes the next piece of a file's text, and whether it is the last.
pub type TraceSink = Box<dyn FnMut(&str, bool) -> Result<()> + Send>;

struct Writer {
    format: Format,
    moves_of: MovesOf,
    rows: u64,
    /// How many searches have started, and the row at which the last one did.
    searches: u64,
    first_row: u64,
    /// A drawing waits for the end of its search or iteration, since only then is its solution known.
    tree: Tree,
    trees_drawn: u64,
    /// What goes before the first text.
    head: String,
    sink: TraceSink,
    bytes: usize,
    megabytes_allowed: f64,
    /// The first failure to write. A search cannot take it, so it waits for the end.
    written: Result<()>,
}

/// One file of expansions. The default has no file, and hears nothing.
#[derive(Default)]
#[doc(hidden)]
pub struct Trace(Option<Arc<Mutex<Writer>>>);

impl Trace {
    /// A trace in the format that the extension of `path` names: `jsonl`, `csv`, `dot`, or else the table.
    /// The trace ends at a limit in megabytes.
    pub fn new(path: &Path, moves_of: MovesOf, limit: Option<f64>, sink: TraceSink) -> Result<Trace> {
        let (format, head) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("jsonl") => (Format::Jsonl, String::new()),
            Some("csv") => (Format::Csv, csv_line(COLUMNS.map(String::from))),
            Some("dot" | "gv") => (Format::Dot, dot::HEAD.into()),
            _ => (Format::Table, String::new()),
        };
        let writer = Writer {
            format,
            moves_of,
            rows: 0,
            searches: 0,
            first_row: 0,
            tree: Tree::default(),
            trees_drawn: 0,
            head,
            sink,
            bytes: 0,
            megabytes_allowed: in_range("the trace limit", limit, 0.0, 1e9)?.unwrap_or(USUAL_MEGABYTES),
            written: Ok(()),
        };
        Ok(Trace(Some(Arc::new(writer.into()))))
    }

    /// Has the builder's searches write here. `note` is told if the limit is reached.
    pub fn attach(&self, builder: SolverBuilder, note: impl Fn(Error) + Send + Sync + 'static) -> SolverBuilder {
        let Some(writer) = self.0.clone() else { return builder };
        builder.trace_until(move |event| {
            let writer = &mut *writer.lock();
            if writer.is_full() || writer.written.is_err() {
                return ControlFlow::Break(());
            }
            writer.hear(event);
            if writer.is_full() {
                let limit = words::decimal(writer.megabytes_allowed);
                let rows = words::count(writer.rows, "expansion");
                let cause = invalid!("the trace ends at its limit of {limit} MB, after {rows}, and the search goes on");
                note(cause.with_remedy(Remedy::RaiseTraceLimit));
            }
            ControlFlow::Continue(())
        })
    }

    /// Writes the trace's end, and gives the error of any write that failed.
    pub fn finish(&self) -> Result<()> {
        let Some(mut writer) = self.0.as_deref().map(Mutex::lock) else { return Ok(()) };
        writer.draw(None);
        let end = if writer.format == Format::Dot { "}\n" } else { "" };
        writer.send(end, true);
        writer.written.clone()
    }
}

impl Writer {
    fn is_full(&self) -> bool {
        self.bytes as f64 > self.megabytes_allowed * 1e6
    }

    fn send(&mut self, text: &str, is_last: bool) {
        if self.written.is_ok() {
            self.written = (self.sink)(&(mem::take(&mut self.head) + text), is_last);
        }
    }

    fn hear(&mut self, event: TraceEvent) {
        match (event, self.format) {
            (TraceEvent::Expanded(expansion), Format::Jsonl | Format::Csv) => {
                let record = self.record(expansion);
                let text = if self.format == Format::Csv {
                    csv_line(COLUMNS.map(|column| csv_field(&record[column])))
                } else {
                    format!("{record}\n")
                };
                self.bytes += text.len();
                self.send(&text, false);
            }
            (_, Format::Jsonl | Format::Csv) => {}
            (TraceEvent::Expanded(expansion), _) => {
                if expansion.number == 0 || expansion.bound != self.tree.bound() {
                    self.draw(None);
                }
                self.rows += 1;
                self.bytes += self.tree.add(expansion, true);
            }
            (TraceEvent::Made(child), _) => self.bytes += self.tree.add(child, false),
            (TraceEvent::Ended(problem, outcome), _) => {
                self.draw(outcome.moves().map(|moves| Solution::new(problem, moves, self.moves_of)));
            }
        }
    }

    fn record(&mut self, expansion: &Expansion) -> Value {
        if expansion.number == 0 {
            self.searches += 1;
            self.first_row = self.rows;
        }
        self.rows += 1;
        json!({
            "board": expansion.board.tiles(),
            "parent": expansion.parent.map(|parent| self.first_row + parent),
            "move": expansion.parent.map(|_| self.moves_of.letters(&expansion.moves)),
            "g": json_number(expansion.g),
            "h": json_number(expansion.h),
            "f": json_number(expansion.f),
            "direction": if expansion.is_backward { "backward" } else { "forward" },
            "search": self.searches,
        })
    }

    /// Writes the tree that has waited, if there is one.
    fn draw(&mut self, solution: Option<Solution>) {
        let tree = mem::take(&mut self.tree);
        let nodes = tree.shown(solution.as_ref());
        if nodes.is_empty() {
            return;
        }
        let bound = tree.bound().map(|bound| format!("bound {}", words::decimal(bound)));
        let caption = chain(bound, solution.map(|it| it.description)).join("; ");
        let draw = if self.format == Format::Dot { dot::cluster } else { table::table };
        let text = draw(self.trees_drawn, &caption, &nodes, self.moves_of);
        self.trees_drawn += 1;
        self.send(&text, false);
    }
}
