//! A request, which its call takes apart option by option. Any option that is left over is refused by name.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use taquin_core::{OrCannot, bail, in_range, invalid, take_options};

use super::{
    Attachments, Service,
    input::{Boards, Puzzle},
    options::{Guiding, SolverOptions, Tracing},
};
use crate::{
    MovesOf, Result, Solver, SolverBuilder, TableEvent,
    formats::{OutputFile, Trace},
    study::{guided_a_star, prioritised_a_star},
};

const USUAL_BATCH: usize = 100;

pub struct Request<'a> {
    pub service: &'a Service,
    name: &'a str,
    /// The options that have not been taken yet.
    fields: Map<String, Value>,
    pub puzzle: Puzzle,
    pub attachments: Attachments,
    /// A call that can be guided or traced takes these options before it takes its solver.
    pub guiding: Option<Guiding>,
    pub tracing: Tracing,
    pub trace: Trace,
}

impl<'a> Request<'a> {
    pub fn new(service: &'a Service, name: &'a str, json: &str, attachments: Attachments) -> Result<Self> {
        let mut fields: Map<String, Value> =
            serde_json::from_str(json).map_err(|_| invalid!("a request must be a JSON object"))?;
        fields.retain(|_, value| !value.is_null());
        let puzzle = if name == "score" { Puzzle::default() } else { take_options(&mut fields)? };
        Ok(Request {
            service,
            name,
            fields,
            puzzle,
            attachments,
            guiding: None,
            tracing: Tracing::default(),
            trace: Trace::default(),
        })
    }

    pub fn take<T: Default + Serialize + DeserializeOwned>(&mut self) -> Result<T> {
        take_options(&mut self.fields)
    }

    pub fn take_boards(&mut self) -> Result<Boards> {
        Boards::take(&mut self.fields, self.attachments.data.take(), false, &self.puzzle)
    }

    /// The boards, which may come with a known solution.
    pub fn take_boards_to_solve(&mut self) -> Result<Boards> {
        Boards::take(&mut self.fields, self.attachments.data.take(), true, &self.puzzle)
    }

    /// Call it once every option is taken, and before any work.
    pub fn refuse_the_rest(&self) -> Result<()> {
        match self.fields.keys().next() {
            Some(option) => bail!("there is no option `{option}` for {}", self.name),
            None => Ok(()),
        }
    }

    /// Takes the options of a search, and [refuses the rest](Self::refuse_the_rest).
    pub fn take_solver(&mut self) -> Result<Solver> {
        let solver = self.take_unchecked_solver()?;
        solver.to_builder().checked().map(|_| solver)
    }

    /// As [`Self::take_solver`], but its options need not suit its algorithm.
    pub fn take_unchecked_solver(&mut self) -> Result<Solver> {
        let options: SolverOptions = self.take()?;
        self.refuse_the_rest()?;

        let own = self.attachments.own.clone();
        let name = options.heuristic.as_deref().unwrap_or(if self.guiding.is_some() { "zero" } else { "default" });
        let builder = Solver::builder()
            .goal(self.puzzle.goal()?)
            .cost(self.puzzle.cost()?.unwrap_or_default())
            .heuristic(own.heuristic.map_or_else(|| name.parse(), Ok)?);
        let builder = options.search.apply(options.resources.apply(builder)?)?;
        let kept = self.service.kept_solver(builder, json!([self.puzzle, options]));
        if let Some(path) = &self.tracing.trace {
            self.trace = open_trace(path, self.tracing.trace_limit)?;
        }

        let mut builder = self.with_listeners(kept.to_builder());
        if let Some(priority) = own.priority {
            builder = builder.custom_algorithm(move |space| prioritised_a_star(space, &priority));
        }
        if let Some(Guiding { weight, batch }) = self.guiding {
            let guide = own.guide.ok_or(invalid!("search_with needs a heuristic of the caller's"))?;
            let weight = in_range("weight", weight, 0.0, 1e9)?.unwrap_or(1.0);
            builder = builder
                .custom_algorithm(move |space| guided_a_star(space, &guide, weight, batch.unwrap_or(USUAL_BATCH)));
        }
        Ok(builder.build().sharing_caches_of(&kept))
    }

    fn with_listeners(&self, builder: SolverBuilder) -> SolverBuilder {
        let listener = self.service.on_table_event.clone();
        let report = self.attachments.reporter();
        let on_event = move |event: TableEvent| {
            match event {
                TableEvent::Started(plan) => report(json!({ "built": 0, "bytes": plan.disk_bytes })),
                TableEvent::Advanced(share) => report(json!({ "built": share })),
                TableEvent::Ended => report(json!({ "built": null })),
                TableEvent::Forgone(cause) => report(json!({ "note": format!("no tables are used, because {cause}") })),
                TableEvent::Waiting => report(json!({ "note": "waiting for another build in the same folder" })),
                _ => {}
            }
            listener(event);
        };
        let report = self.attachments.reporter();
        let builder = builder.on_device_note(move |note| report(json!({ "note": note })));
        let report = self.attachments.reporter();
        let builder = self.trace.attach(builder, move |note| report(json!({ "note": note.to_string() })));
        builder.cancel(self.attachments.cancel.clone()).on_table_event(on_event)
    }
}

fn open_trace(path: &Path, limit: Option<f64>) -> Result<Trace> {
    let mut file = BufWriter::new(OutputFile::open(path)?);
    let name = path.to_owned();
    let write = move |text: &str, is_last: bool| {
        let written = file.get_mut().begin().and_then(|()| file.write_all(text.as_bytes()));
        if is_last { written.and_then(|()| file.flush()) } else { written }.or_cannot("write", &name)
    };
    Trace::new(path, MovesOf::Blank, limit, Box::new(write))
}
