//! Searches a batch of work units on an open device.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

pub(super) use super::program::Subject;
use super::{
    adapter::{self, Adapter},
    fault::{Fault, Injected},
    frontier::WORKGROUP,
    program::Program,
    request::{AdapterRequest, Adapters},
};
use crate::{
    Move,
    heuristic::{Estimator, additive::Additive},
    search::{
        kernels::{Finding, Purpose, batched::Trail, scalar::ScalarTree},
        progress::NodeCounter,
        tree::Tree,
    },
};

/// Rounds are submitted in groups of about this long. That is far below a desktop's watchdog of two seconds, and it is
/// how late a limit or a solution may be noticed.
const TIME_FOR_A_SUBMISSION: Duration = Duration::from_millis(20);
const FEWEST_ROUNDS: u32 = 8;
/// The device counts in 32 bits, which this many rounds of the widest frontier cannot wrap.
const MOST_ROUNDS: u32 = 256;

pub struct Session {
    adapter: Adapter,
    /// Only one heuristic's tables are on the device at a time.
    program: Option<Program>,
    /// How often the frontier's width has been halved, after full stacks.
    narrowings: u32,
    /// How many batches have been sent.
    batches: u32,
    injected: Option<Injected>,
}

impl Session {
    pub fn adapters(request: &AdapterRequest) -> Adapters {
        adapter::find(request).1
    }

    /// With its adapter's name.
    pub fn open(request: &AdapterRequest) -> Result<(Session, String), String> {
        let adapter =
            catch_unwind(|| Adapter::open(request)).unwrap_or_else(|_| Err("the GPU's driver failed".into()))?;
        let name = adapter.name.clone();
        Ok((Session { adapter, program: None, narrowings: 0, batches: 0, injected: request.injected }, name))
    }

    /// Searches below all the prefixes at once.
    pub fn search(
        &mut self,
        tree: &ScalarTree<Additive>,
        prefixes: &[Vec<Move>],
        bound: u32,
        purpose: Purpose,
        counter: &mut NodeCounter,
    ) -> Result<Finding, Fault> {
        self.load(Subject::of(tree)?)?;
        self.batches = self.batches.wrapping_add(1);
        let result = guarded(|| self.search_loaded(tree, prefixes, bound, purpose, counter));
        match (&result, &mut self.program) {
            (Err(Fault::FullStack), _) => self.narrowings += 1,
            // If its count was wrong, the device is about to be retired.
            (Ok(Finding::Exhausted(_)), Some(program)) => program.shader.is_tried |= purpose == Purpose::WideTrial,
            _ => {}
        }
        result
    }

    /// Puts the subject on the device. Gives the width of the frontier if the shader has yet to be tried in that, or else 0.
    pub fn load(&mut self, subject: Subject) -> Result<u32, Fault> {
        let program = match self.program.take() {
            Some(program) if program.subject == subject => program,
            last => guarded(|| Program::load(&self.adapter, subject, last, self.injected))?,
        };
        let program = self.program.insert(program);
        Ok(if program.shader.is_tried { 0 } else { program.frontier.width })
    }

    fn search_loaded(
        &self,
        tree: &ScalarTree<Additive>,
        prefixes: &[Vec<Move>],
        bound: u32,
        purpose: Purpose,
        counter: &mut NodeCounter,
    ) -> Result<Finding, Fault> {
        let adapter = &self.adapter;
        let program = self.program.as_ref().expect("it has just been loaded");
        let views = tree.estimator.views(&tree.root.position);
        let mut roots = Vec::new();
        for (number, prefix) in (0..).zip(prefixes) {
            let node = tree.follow(prefix);
            // The units may have been cut under other views, which prune other nodes.
            if prefix.len() as u32 + tree.estimator.value(&node.state) > bound {
                continue;
            }
            // The shader tests only children for the goal.
            if tree.estimator.value(&node.state) == 0 {
                return Ok(Finding::Lead(prefix.clone()));
            }
            roots.push(program.subject.form.root(views, &node, &tree.automaton, bound - prefix.len() as u32, number));
        }
        let width = match purpose {
            // So narrow that even a small tree spills onto the stack and comes back from it.
            Purpose::NarrowTrial => 2 * WORKGROUP,
            Purpose::WideTrial | Purpose::Proof => program.frontier.width >> self.narrowings.min(20),
        };
        let is_cramped = self.injected == Some(Injected::SmallStack) && purpose == Purpose::Proof;
        let (width, most_stacked) =
            if is_cramped { (WORKGROUP, 0) } else { (width.clamp(WORKGROUP, program.frontier.width), u32::MAX) };
        program.aim_at(adapter, tree);
        let mut before = program.frontier.start(adapter, &roots, (self.batches, width), most_stacked)?;
        let mut rounds = FEWEST_ROUNDS;
        loop {
            let started = Instant::now();
            if self.injected == Some(Injected::LostDevice) && purpose == Purpose::Proof && before.rounds > 0 {
                adapter.device.destroy();
            }
            if self.injected != Some(Injected::StaleReport) || purpose != Purpose::Proof {
                program.frontier.submit(adapter, program.rounds(adapter, rounds, width))?;
            }
            let now = program.frontier.read(adapter, || counter.may_go_on())?;
            // A device that did nothing leaves zeros or the last batch's report, and both read as an empty frontier.
            if now.batch != self.batches {
                return Err(Fault::Broken("it gave no report of the batch that it was sent".into()));
            }
            if (now.width, now.rounds) != (width, before.rounds.wrapping_add(rounds)) {
                return Err(Fault::Broken("it did not run the rounds that it was sent".into()));
            }
            counter
                .add_from_gpu(now.generated.wrapping_sub(before.generated), now.expanded.wrapping_sub(before.expanded));
            if now.is_solved != 0 {
                let prefix = prefixes.get(now.solved_root as usize);
                let prefix =
                    prefix.ok_or_else(|| Fault::Broken("it named a work unit that it was not given".into()))?;
                return Ok(Finding::Lead([prefix.clone(), Trail(now.solved_trail.max(1).into()).moves()].concat()));
            }
            if now.has_overflowed != 0 {
                return Err(Fault::FullStack);
            }
            if (now.waiting, now.stacked) == (0, 0) {
                // Every move changes the sum of depth and estimate by 0 or 2, so a pruned node went to the next sum
                // that has the parity of the root's.
                return Ok(Finding::Exhausted(2 - bound.abs_diff(tree.estimate() as u32) % 2));
            }
            if !counter.may_go_on() {
                return Ok(Finding::Stopped);
            }
            let fitting = f64::from(rounds) * TIME_FOR_A_SUBMISSION.div_duration_f64(started.elapsed());
            (before, rounds) = (now, (fitting as u32).clamp(1, MOST_ROUNDS.min(2 * rounds)));
        }
    }
}

/// wgpu panics on the failures of a driver that it has no error for.
fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Fault::Broken("its driver failed".into())))
}
