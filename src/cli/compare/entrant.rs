//! One heuristic or configuration in a comparison.

use std::{
    str::FromStr,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Context as _, Result};
use taquin::{HeuristicSpec, Solver, Table, TableEvent, Technique};

use super::{CompareArgs, forecast::Forecast};
use crate::{context::Context, exit::bad_input, input::Task, search_args::technique_named, words};

/// `HEURISTIC@SWITCH,SWITCH`
#[derive(Clone)]
pub struct Configuration {
    label: String,
    pub heuristic: HeuristicSpec,
    is_plain: bool,
    switches: Vec<(Technique, bool)>,
}

impl FromStr for Configuration {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (heuristic, switches) =
            text.rsplit_once('@').filter(|_| !std::path::Path::new(text).is_file()).unwrap_or((text, ""));
        let names = || switches.split(',').map(str::trim).filter(|name| !name.is_empty());
        let switch = |name: &str| {
            let technique =
                technique_named(name.trim_start_matches("no-")).map(|technique| (technique, !name.starts_with("no-")));
            let known: Vec<&str> = Technique::ALL.iter().map(|technique| technique.name()).collect();
            technique
                .with_context(|| format!("`{name}` is not plain or, with or without no-, one of {}", known.join(", ")))
        };
        let switches = names().filter(|&name| name != "plain").map(switch).collect::<Result<_>>()?;
        Ok(Configuration {
            label: words::on_one_line(text),
            heuristic: heuristic.parse()?,
            is_plain: names().any(|name| name == "plain"),
            switches,
        })
    }
}

pub struct Entrant {
    pub label: String,
    pub solver: Solver,
    pub tables: Vec<Arc<Table>>,
    pub build_time: Duration,
    pub load_time: Duration,
    pub forecast: Option<Forecast>,
}

impl Entrant {
    /// Builds and loads all that these boards need, so that no run pays for it.
    pub fn prepare(
        configuration: &Configuration,
        tasks: &[&Task],
        args: &CompareArgs,
        context: &Context,
    ) -> Result<Entrant> {
        let builder =
            args.limits.apply(args.techniques.apply(context.solver().heuristic(configuration.heuristic.clone())));
        let builder = if configuration.is_plain { builder.plain() } else { builder };
        // Runs are timed, so each has one thread.
        let builder = configuration
            .switches
            .iter()
            .fold(builder.technique(Technique::WorkStealing, false), |it, &(technique, on)| {
                it.technique(technique, on)
            });
        let building = Arc::new(Mutex::new(Duration::ZERO));
        let (console, total) = (context.console.clone(), building.clone());
        let on_event = move |event: TableEvent| match event {
            TableEvent::Ended => *total.lock().unwrap_or_else(PoisonError::into_inner) += console.end(),
            _ => console.show_table_event(event),
        };
        let (solver, started, mut tables) =
            (builder.on_table_event(on_event).build(), Instant::now(), Vec::<Arc<Table>>::new());
        let mut goals: Vec<_> = tasks.iter().map(|task| &task.goal).collect();
        goals.dedup();
        for goal in &goals {
            tables.extend(solver.search(goal).goal(goal).tables().with_context(|| configuration.label.clone())?);
            tables.sort_by(|a, b| a.path().cmp(b.path()));
            tables.dedup_by(|a, b| a.path() == b.path());
        }
        let build_time = *building.lock().unwrap_or_else(PoisonError::into_inner);
        let load_time = started.elapsed().saturating_sub(build_time);
        if args.predict && goals.len() > 1 {
            return Err(bad_input("--predict needs boards that have one goal"));
        }
        let forecast = args.predict.then(|| Forecast::new(&solver, goals[0], args)).transpose()?;
        Ok(Entrant { label: configuration.label.clone(), solver, tables, build_time, load_time, forecast })
    }

    /// `name:checksum` for each table.
    pub fn checksums(&self) -> Vec<String> {
        self.tables
            .iter()
            .map(|table| format!("{}:{:08x}", crate::inspect::file_name(table.path()), table.checksum()))
            .collect()
    }
}
