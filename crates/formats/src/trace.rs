//! Writes the expansions of searches: as rows, as a Graphviz tree, or as a table for a lecture.

use std::{ops::ControlFlow, path::Path, sync::Arc};

use parking_lot::Mutex;
use serde_json::json;
use taquin_core::{Error, Expansion, MovesOf, Remedy, Result, SolverBuilder, words};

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
    sink: TraceSink,
    bytes: usize,
    megabytes_allowed: f64,
    /// The first failure to write. A search cannot take it, so it waits for the end.
    written: Result<()>,
}

/// One file of expansions.
#[doc(hidden)]
pub struct Trace(Arc<Mutex<Writer>>);

impl Trace {
    /// A trace in the format that the extension of `path` names: `jsonl`, `csv`, `dot`, or else the table.
    /// The trace ends at a limit in megabytes.
    pub fn new(path: &Path, moves_of: MovesOf, limit: Option<f64>, sink: TraceSink) -> Trace {
        let format = match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
            .as_ref()
            .and_then(|it| it.to_str())
        {
            Some("jsonl") => Format::Jsonl,
            Some("csv") => Format::Csv,
            Some("dot" | "gv") => Format::Dot,
            _ => Format::Table,
        };
        Trace(Arc::new(Mutex::new(Writer {
            format,
            moves_of,
            rows: 0,
            searches: 0,
            first_row: 0,
            sink,
            bytes: 0,
            megabytes_allowed: limit.unwrap_or(USUAL_MEGABYTES),
            written: Ok(()),
        })))
    }

    /// Has the builder's searches write here. `note` is told if the limit is reached.
    pub fn attach(&self, builder: SolverBuilder, note: impl Fn(Error) + Send + Sync + 'static) -> SolverBuilder {
        let writer = self.0.clone();
        builder.trace_until(move |expansion| {
            let writer = &mut *writer.lock();
            if writer.is_full() || writer.written.is_err() {
                return ControlFlow::Break(());
            }
            let text = writer.head() + &writer.row(expansion);
            writer.bytes += text.len();
            writer.written = (writer.sink)(&text, false);
            if writer.is_full() {
                let limit = words::decimal(writer.megabytes_allowed);
                let rows = words::count(writer.rows, "expansion");
                let cause = format!("the trace ends at its limit of {limit} MB, after {rows}, and the search goes on");
                note(Error::invalid(cause).with_remedy(Remedy::RaiseTraceLimit));
            }
            ControlFlow::Continue(())
        })
    }

    pub fn finish(&self) -> Result<()> {
        let writer = &mut *self.0.lock();
        let text = writer.head() + if writer.format == Format::Dot { "}\n" } else { "" };
        writer.written.clone().and_then(|()| (writer.sink)(&text, true))
    }
}

impl Writer {
    fn is_full(&self) -> bool {
        self.bytes as f64 > self.megabytes_allowed * 1e6
    }

    /// What goes before the first row.
    fn head(&self) -> String {
        match self.format {
            Format::Csv if self.rows == 0 => csv_line(COLUMNS.map(String::from)),
            Format::Dot if self.rows == 0 => "digraph search {\n  node [shape=box, fontname=Courier];\n".into(),
            _ => String::new(),
        }
    }

    fn row(&mut self, expansion: &Expansion) -> String {
        if expansion.number == 0 {
            (self.searches, self.first_row) = (self.searches + 1, self.rows);
        }
        let row = self.rows;
        let parent = expansion.parent.map(|parent| self.first_row + parent);
        self.rows += 1;
        let letters = self.moves_of.letters(&expansion.moves);
        let [g, h, f] = [expansion.g, expansion.h, expansion.f].map(words::decimal);
        let record = json!({
            "board": expansion.board.tiles(),
            "parent": parent,
            "move": parent.map(|_| &letters),
            "g": json_number(expansion.g),
            "h": json_number(expansion.h),
            "f": json_number(expansion.f),
            "direction": if expansion.is_backward { "backward" } else { "forward" },
            "search": self.searches,
        });
        match self.format {
            Format::Jsonl => format!("{record}\n"),
            Format::Csv => csv_line(COLUMNS.map(|column| csv_field(&record[column]))),
            Format::Dot => {
                let grid = format!("{:#}", expansion.board).replace('\n', "\\n");
                let style = if expansion.is_backward { ", style=dashed" } else { "" };
                let edge =
                    parent.map_or(String::new(), |parent| format!("  {parent} -> {row} [label=\" {letters}\"];\n"));
                format!("  {row} [label=\"#{row}\\n{grid}\\ng={g} h={h} f={f}\"{style}];\n{edge}")
            }
            Format::Table => {
                let board = expansion.board.to_string();
                let gap = if row > 0 { "\n" } else { "" };
                let line = |[step, from, board_cell, g, h, f]: [&str; 6], frontier: &str| {
                    let line =
                        format!("{step:>5}  {from:<9} {board_cell:<0$} {g:>4} {h:>4} {f:>4}  {frontier}", board.len());
                    format!("{}\n", line.trim_end())
                };
                let titles =
                    line(["step", "from", "board", "g", "h", "f"], "the other nodes that wait, each with its f");
                let root = if expansion.is_backward { "goal" } else { "start" };
                let from = expansion.parent.map_or(root.into(), |parent| format!("{parent} by {letters}"));
                let waiting = expansion.frontier.iter().map(|(board, f)| format!("{board} ({})", words::decimal(*f)));
                let more = expansion.frontier_size - expansion.frontier.len();
                let frontier: Vec<String> = waiting.chain((more > 0).then(|| format!("{more} more"))).collect();
                let row = line([&expansion.number.to_string(), &from, &board, &g, &h, &f], &frontier.join(", "));
                if expansion.number == 0 { format!("{gap}{titles}{row}") } else { row }
            }
        }
    }
}
