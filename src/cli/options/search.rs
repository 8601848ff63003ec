//! The options that shape a search, for every command that runs one.

use std::time::Duration;

use clap::Args;

use crate::{SolverBuilder, Technique, cli::terminal::one_of};

pub const HEURISTIC_HELP: &str = "misplaced, manhattan, linear-conflict, walking-distance, a partition (a name such as \
    7-8, a file, or tile lists such as 1,2,3/4,5,6), classic:PARTITION, classes:PARTITION, or max(H,H,...)";

#[derive(Args, Debug)]
#[command(next_help_heading = "Techniques")]
pub struct TechniqueArgs {
    /// The textbook search: no technique but reflection. Its node counts are the published ones with --heuristic
    /// manhattan or classic:PARTITION; the usual zero-aware tables make far fewer
    #[arg(long)]
    plain: bool,
    /// Add a technique to --plain; repeat it for more
    #[arg(long, value_name = "TECHNIQUE", requires = "plain", value_delimiter = ',', value_parser = one_of(Technique::ALL, Technique::name))]
    with: Vec<Technique>,
    /// Do not look the reflected board up
    #[arg(long)]
    no_reflection: bool,
    /// Prune only the move that undoes the last
    #[arg(long)]
    no_automaton: bool,
    /// Do not try promising nodes first
    #[arg(long)]
    no_ordering: bool,
    /// Always search from the start to the goal
    #[arg(long)]
    no_side_choice: bool,
    /// Read one table entry at a time
    #[arg(long)]
    no_batching: bool,
    /// Find no early solution by beam search
    #[arg(long)]
    no_beam: bool,
    /// Keep each board on one thread
    #[arg(long)]
    no_work_stealing: bool,
    /// Try bounds of either parity
    #[arg(long)]
    no_parity: bool,
    /// Start every iteration from the root, not from the fringe of the last
    #[arg(long)]
    no_fringe: bool,
}

impl TechniqueArgs {
    fn switches(&self) -> impl Iterator<Item = (Technique, bool)> {
        let off = [
            (Technique::Reflection, self.no_reflection),
            (Technique::Automaton, self.no_automaton),
            (Technique::Ordering, self.no_ordering),
            (Technique::SideChoice, self.no_side_choice),
            (Technique::Batching, self.no_batching),
            (Technique::Beam, self.no_beam),
            (Technique::WorkStealing, self.no_work_stealing),
            (Technique::Parity, self.no_parity),
            (Technique::Fringe, self.no_fringe),
        ];
        let on = self.with.iter().map(|&technique| (technique, true));
        on.chain(off.into_iter().filter_map(|(technique, off)| off.then_some((technique, false))))
    }

    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let builder = if self.plain { builder.plain() } else { builder };
        self.switches().fold(builder, |builder, (technique, on)| builder.technique(technique, on))
    }

    /// As flags, each after a space. Checkpoints store this.
    pub fn as_flags(&self) -> String {
        let switches = self
            .switches()
            .map(|(technique, on)| format!("{}{}", if on { " --with " } else { " --no-" }, technique.name()));
        self.plain.then(|| " --plain".to_owned()).into_iter().chain(switches).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Stop each search after this long, with the best solution found and a lower bound
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop each search after this many nodes
    #[arg(long, value_name = "N")]
    pub node_limit: Option<u64>,
    /// Stop each search once its solution is proved to cost at most F times the optimum
    #[arg(long, value_name = "F", value_parser = factor)]
    pub within: Option<f64>,
    /// Run the textbook weighted search, with f = g + W h, whose solution costs at most W times the optimum
    #[arg(long, value_name = "W", value_parser = factor, conflicts_with = "within")]
    pub weight: Option<f64>,
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| (1.0..=100.0).contains(factor)).ok_or("give a number from 1 to 100, such as 1.1")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    const CENTURY: f64 = 3.2e9;
    let seconds = text.parse().ok().filter(|seconds| (0.0..CENTURY).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 30 or 0.5")
}

impl LimitArgs {
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let builder = self.time_limit.into_iter().fold(builder, SolverBuilder::time_limit);
        let builder = self.within.into_iter().fold(builder, SolverBuilder::within);
        let builder = self.weight.into_iter().fold(builder, SolverBuilder::weight);
        self.node_limit.into_iter().fold(builder, SolverBuilder::node_limit)
    }
}
