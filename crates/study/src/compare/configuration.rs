//! An entrant of a comparison, as its user writes it.

use std::{path::Path, str::FromStr, sync::Arc};

use derive_more::Debug;
use serde_json::{Map, json};
use taquin_core::{
    Algorithm, CustomAlgorithm, Device, Error, HeuristicSpec, Options, Result, SearchSpace, SolverBuilder, Technique,
    bail, ensure, invalid, take_options, words,
};

use crate::{SharedGuide, guided_a_star};

/// In a label, the weight of a sweep follows this.
pub const SWEPT: &str = " w=";

/// A heuristic, with switches of its own after an `@`: `7-8`, `7-8@plain,automaton` or `manhattan@beam,width=100`.
///
/// A switch is an algorithm, a technique with or without `no-`, any other of the [`Options`] as `name=value`,
/// `device=D`, `label=TEXT`, or `batch=N` for a [guide](Self::guided_by). An algorithm may also stand by itself, as `bfs` does.
#[derive(Debug, Default, Clone)]
#[debug("Configuration({label:?})")]
#[must_use]
pub struct Configuration {
    pub(super) label: String,
    heuristic: HeuristicSpec,
    options: Options,
    device: Option<Device>,
    algorithm: Option<CustomAlgorithm>,
    pub(super) guide: Option<SharedGuide>,
    /// How many nodes are expanded for each call of the guide.
    batch: Option<usize>,
}

impl Configuration {
    /// The heuristic.
    pub fn heuristic(&self) -> &HeuristicSpec {
        &self.heuristic
    }

    /// The same configuration, run as [`guided_a_star`] with its weight, and a batch of 1 unless it names another.
    pub fn guided_by(self, guide: SharedGuide) -> Self {
        Configuration { guide: Some(guide), ..self }
    }

    /// The same configuration, run by an [algorithm of your own](taquin_core::SearchSpace).
    pub fn with_algorithm(self, algorithm: impl Fn(&mut SearchSpace) -> Result<()> + Send + Sync + 'static) -> Self {
        Configuration { algorithm: Some(Arc::new(algorithm)), ..self }
    }

    /// The same switches with another heuristic.
    pub fn with_heuristic(self, heuristic: HeuristicSpec) -> Self {
        Configuration { heuristic, ..self }
    }

    /// The same configuration at each of these weights, or as it is if there are none. Reports join them into a line.
    pub fn sweep(&self, weights: &[f64]) -> Vec<Configuration> {
        let at = |&weight: &f64| {
            let mut swept = self.clone().labelled(&format!("{}{SWEPT}{weight}", self.label));
            swept.options.limits.weight = Some(weight);
            swept
        };
        if weights.is_empty() { vec![self.clone()] } else { weights.iter().map(at).collect() }
    }
    /// The same configuration under another name.
    pub fn labelled(self, label: &str) -> Self {
        Configuration { label: words::on_one_line(label), ..self }
    }

    pub(super) fn apply(&self, builder: SolverBuilder) -> Result<SolverBuilder> {
        let mut builder = builder.heuristic(self.heuristic.clone());
        builder.0.device = self.device.unwrap_or(builder.0.device);
        builder.0.custom_algorithm = self.algorithm.clone().or(builder.0.custom_algorithm);
        if let Some(guide) = self.guide.clone() {
            let batch = self.batch.unwrap_or(1);
            builder = builder.custom_algorithm(move |space| guided_a_star(space, &guide, space.weight(), batch));
        }
        ensure!(
            self.batch.is_none() || self.guide.is_some(),
            "a batch is for a heuristic that is a function of your own"
        );
        // Runs are timed, so each has one thread.
        let builder = self.options.apply(builder)?;
        let steals = self.options.techniques.with.contains(&Technique::WorkStealing);
        if steals { builder } else { builder.technique(Technique::WorkStealing, false) }.checked()
    }
}

impl From<HeuristicSpec> for Configuration {
    fn from(heuristic: HeuristicSpec) -> Self {
        Configuration { label: heuristic.to_string(), heuristic, ..Self::default() }
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (heuristic, switches) = text.rsplit_once('@').filter(|_| !Path::new(text).is_file()).unwrap_or((text, ""));
        let (heuristic, first_switch) = match heuristic.parse::<Algorithm>() {
            Ok(alone) => (if alone.is_informed() { "default" } else { "zero" }, heuristic),
            Err(_) => (heuristic, ""),
        };
        let mut configuration = Self::default().with_heuristic(heuristic.parse()?).labelled(text);
        let mut fields = Map::new();
        let mut set = |name: &str, value| _ = fields.insert(name.replace('-', "_"), value);
        let mut with = Vec::new();
        for switch in [first_switch].into_iter().chain(switches.split(',')).map(str::trim).filter(|it| !it.is_empty()) {
            match switch.split_once('=') {
                Some(("label", label)) => configuration.label = words::on_one_line(label),
                Some(("batch", size)) => {
                    configuration.batch = Some(size.parse().map_err(|_| invalid!("a batch is a whole number"))?)
                }
                Some(("device", name)) => configuration.device = Some(name.parse()?),
                Some((name, value)) => set(name, value.parse().unwrap_or(json!(value))),
                // `beam` is both. Where a width is given or the technique is on anyway, it can only be the algorithm.
                None if switch == "beam" && switches.contains("plain") && !switches.contains("width") => {
                    with.push(switch)
                }
                None if switch.parse::<Algorithm>().is_ok() => set("algorithm", json!(switch)),
                None if switch.parse::<Technique>().is_ok() => with.push(switch),
                None => set(switch, json!(true)),
            }
        }
        set("with", json!(with));
        configuration.options = take_options(&mut fields)?;
        if let Some(name) = fields.keys().next() {
            bail!(
                "`{}` is not plain, an algorithm, a technique with or without no-, or an option such as weight=W, \
                 width=N, device=D or label=TEXT",
                name.replace('_', "-")
            );
        }
        Ok(configuration)
    }
}
