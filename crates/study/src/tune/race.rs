//! The search itself: seeds, then steps and leaps from the best so far, then a final among the best few, then a confirmation.

use std::{collections::HashSet, time::Duration};

use itertools::Itertools;
use rand_pcg::Pcg64;
use taquin_core::{
    ErrorKind, HeuristicSpec, Instant, MAX_CELLS, Partition, PartitionSpec, Result, Shape, Solver, TableId, ensure,
    invalid, words,
};

use super::{
    bench::{Bench, Sample},
    candidates::Candidates,
};
use crate::{Ratio, generate::below};

/// The boards of the first heat, and of both.
const HEAT: usize = 60;
const RACE: usize = 400;
const FINAL: usize = 1000;
/// A candidate that is further behind the leader after the first heat drops out.
const MARGIN: f64 = 1.12;
/// The race is from one side, which can misjudge a partition. So the final has the first seeds beside the leaders.
const FINALISTS: usize = 4;
/// A restart is from one of this many runners.
const LEADERS: usize = 4;
/// After this many restarts that lead nowhere new, every partition is taken to have been tried.
const RESTART_ATTEMPTS: usize = 200;
/// The shares of the time limit by which the seeds end, the steps, and the final.
const PHASES: [f64; 3] = [0.25, 0.7, 0.92];

/// A search for a partition.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tuning {
    shape: Shape,
    budget: u64,
    time_limit: Duration,
    seed: u64,
}

/// The best partition that a search has found, at its end or so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// As a partition file draws it.
    pub drawing: String,
    /// The same, to solve with.
    pub heuristic: HeuristicSpec,
    /// The size of its tables for every goal.
    pub bytes: u64,
    /// How many partitions have been measured.
    pub tried: usize,
    /// Its nodes over those of the default for this budget, on boards that the search never saw, and how many such boards.
    /// `None` until the end, and if the search is cancelled or the default has no tables that fit.
    pub against_default: Option<(Ratio, usize)>,
}

/// A partition, and its nodes on each board of the race.
struct Runner {
    partition: Partition,
    nodes: Vec<u64>,
}

/// What a batch's time goes by lies between the mean and the geometric mean, and the root keeps a few boards from deciding.
fn effort(nodes: &[u64]) -> f64 {
    (nodes.iter().map(|&nodes| (nodes as f64).sqrt()).sum::<f64>() / nodes.len().max(1) as f64).powi(2)
}

struct Race<'a> {
    candidates: Candidates,
    bench: Bench,
    samples: Vec<Sample>,
    /// The candidates that have run the whole race, best first.
    runners: Vec<Runner>,
    /// By their tables for the goal, so that a reflection is not measured again.
    seen: HashSet<Vec<TableId>>,
    best: Partition,
    random: Pcg64,
    against_default: Option<(Ratio, usize)>,
    on_progress: &'a dyn Fn(f64, &Tuned),
    started: Instant,
    time_limit: Duration,
}

impl Tuning {
    /// A search among the partitions of this shape whose tables for every goal take at most `budget` bytes.
    pub fn new(shape: Shape, budget: u64, time_limit: Duration) -> Tuning {
        Tuning { shape, budget, time_limit, seed: 1 }
    }

    /// The seed of the boards.
    pub fn seed(self, seed: u64) -> Tuning {
        Tuning { seed, ..self }
    }

    /// Searches with the solver's goal and threads, and writes no table. Once the solver is cancelled it returns the best
    /// so far. `on_progress` hears the share of the time that is spent, and that best.
    ///
    /// # Errors
    /// Unless the solver's is the standard puzzle, the shape has from 6 to 32 cells, and some partition fits the budget.
    pub fn run(self, solver: &Solver, on_progress: &dyn Fn(f64, &Tuned)) -> Result<Tuned> {
        let Tuning { shape, budget, time_limit, seed } = self;
        let started = Instant::now();
        let goal = solver.standard_goal(shape, "a search for a partition")?;
        ensure!(
            (6..=MAX_CELLS).contains(&shape.cells()),
            "partitions are searched on boards of 6 to {MAX_CELLS} cells, and {shape} has {}",
            shape.cells()
        );
        let mut candidates = Candidates::new(shape, goal.blank(), budget);
        let seeds = candidates.seeds();
        let best =
            seeds.first().ok_or_else(|| invalid!("no partition of {shape} fits in {}", words::bytes(budget)))?.clone();
        let bench = Bench::new(solver.with_default_search(), &goal, seed);

        let mut race = Race {
            candidates,
            bench,
            samples: Vec::new(),
            runners: Vec::new(),
            seen: HashSet::new(),
            best,
            random: Pcg64::new(seed.into(), 0),
            against_default: None,
            on_progress,
            started,
            time_limit,
        };
        let default = PartitionSpec::within_budget(shape, budget).map(|spec| spec.for_goal(&goal)).transpose()?;
        match race.search(&seeds).and_then(|()| race.conclude(&seeds, default)) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            _ => Ok(race.standing()),
        }
    }
}

impl Race<'_> {
    fn spent(&self) -> f64 {
        self.started.elapsed().div_duration_f64(self.time_limit.max(Duration::from_millis(1)))
    }

    fn standing(&mut self) -> Tuned {
        let heuristic = HeuristicSpec::of_partition(&self.best);
        let bytes = self.candidates.bytes(&self.best);
        Tuned {
            drawing: self.best.drawing(),
            heuristic,
            bytes,
            tried: self.seen.len(),
            against_default: self.against_default,
        }
    }

    fn report(&mut self) {
        (self.on_progress)(self.spent().min(1.0), &self.standing());
    }

    fn search(&mut self, seeds: &[Partition]) -> Result<()> {
        let first = self.bench.solver(&seeds[0], false)?;
        self.bench.calibrate(&first)?;
        self.samples = self.bench.samples(&first, RACE)?;
        for seed in seeds {
            if self.runners.is_empty() || self.spent() < PHASES[0] {
                self.enter(seed)?;
            }
        }
        // The leader's neighbours come first, then those of the next runner, and last the seeds that are left.
        'steps: while self.spent() < PHASES[1] {
            let leaders = self.runners.iter().map(|runner| runner.partition.clone()).collect_vec();
            for leader in &leaders {
                for next in self.candidates.neighbours(leader) {
                    if self.enter(&next)? {
                        continue 'steps;
                    }
                }
            }
            for seed in seeds {
                if self.enter(seed)? {
                    continue 'steps;
                }
            }
            if !self.restart()? {
                break;
            }
        }
        Ok(())
    }

    /// No single step is left to take, so it takes several at random from one of the runners. Returns whether that
    /// led anywhere new.
    fn restart(&mut self) -> Result<bool> {
        for attempt in 0..RESTART_ATTEMPTS {
            let mut partition =
                self.runners[below(&mut self.random, self.runners.len().min(LEADERS))].partition.clone();
            for _ in 0..2 + attempt / 8 {
                let mut neighbours = self.candidates.neighbours(&partition);
                if !neighbours.is_empty() {
                    // Of two, the more cohesive.
                    let place =
                        below(&mut self.random, neighbours.len()).min(below(&mut self.random, neighbours.len()));
                    partition = neighbours.swap_remove(place);
                }
            }
            if self.enter(&partition)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Races a partition. Returns whether it was new and within the budget.
    fn enter(&mut self, partition: &Partition) -> Result<bool> {
        let tables = self.bench.tables(partition);
        if self.seen.contains(&tables) || !self.candidates.fits(partition) {
            return Ok(false);
        }
        self.seen.insert(tables);
        let solver = self.bench.solver(partition, false)?;
        let heat = HEAT.min(self.samples.len());
        let mut nodes = self.bench.proofs(&solver, &self.samples[..heat])?;
        if self.runners.first().is_none_or(|leader| effort(&nodes) < MARGIN * effort(&leader.nodes[..heat])) {
            nodes.extend(self.bench.proofs(&solver, &self.samples[heat..])?);
            let place = self.runners.partition_point(|runner| effort(&runner.nodes) <= effort(&nodes));
            self.runners.insert(place, Runner { partition: partition.clone(), nodes });
            self.best = self.runners[0].partition.clone();
        }
        self.bench.keep_only(&self.best);
        self.report();
        Ok(true)
    }

    /// The final is run as users search, from both sides, on new boards. So is the confirmation, on others again, so that
    /// the luck which chose the winner has no part in its figure.
    fn conclude(&mut self, seeds: &[Partition], default: Option<Partition>) -> Result<()> {
        let boards = self.bench.fresh_boards(FINAL);
        let mut least = f64::MAX;
        let leaders = self.runners.iter().map(|runner| &runner.partition).take(FINALISTS);
        let finalists = leaders.interleave(seeds.iter().take(FINALISTS)).unique().cloned().collect_vec();
        for (number, partition) in finalists.into_iter().enumerate() {
            if number > 0 && self.spent() > PHASES[2] || number == 0 && self.runners.len() == 1 {
                break;
            }
            let effort = effort(&self.bench.whole_searches(&self.bench.solver(&partition, true)?, &boards)?);
            if effort < least {
                (least, self.best) = (effort, partition);
            }
            self.bench.keep_only(&self.best);
            self.report();
        }
        let Some(default) = default else { return Ok(()) };
        let boards = self.bench.fresh_boards(FINAL);
        let nodes = |partition: &Partition| self.bench.whole_searches(&self.bench.solver(partition, true)?, &boards);
        let pairs = nodes(&self.best)?.into_iter().zip(nodes(&default)?).map(|(own, other)| (own as f64, other as f64));
        self.against_default = Some((Ratio::of_pairs(pairs), boards.len()));
        Ok(())
    }
}
