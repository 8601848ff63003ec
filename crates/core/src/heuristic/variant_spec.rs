//! What a heuristic's name means for a problem that is not the standard puzzle, and which names are unsound there.

use Part::*;
use itertools::Itertools;

use super::{
    HeuristicSpec,
    spec::Part,
    variant::{Layout, Layouts, Steps, VariantHeuristic, Weighted, default_layouts},
};
use crate::{
    ErrorKind, Problem, Result, TableEvent, bail, ensure,
    pdb::{
        PartitionSpec, Store, TableKey,
        index::{MAX_CLASS_TILES, Measure},
    },
};

/// Whether to reflect a named partition, and the most bytes that the default's tables may take.
type Choices = (bool, Option<u64>);

impl HeuristicSpec {
    pub(crate) fn variant_tables(&self, problem: &Problem, choices: Choices) -> Result<Vec<TableKey>> {
        Ok(self
            .layouts(problem, choices)?
            .into_iter()
            .flatten()
            .map(|layout| TableKey::Class(layout.id))
            .unique()
            .collect())
    }

    pub(crate) fn load_variant(&self, problem: &Problem, choices: Choices, store: &Store) -> Result<VariantHeuristic> {
        match VariantHeuristic::load(problem.rules(), self.layouts(problem, choices)?, self.steps(), store) {
            Err(error) if error.kind() == ErrorKind::DoesNotFit && self.is_default() => {
                (store.on_event)(TableEvent::Forgone(&error));
                Ok(self.without_tables(problem))
            }
            loaded => Ok(VariantHeuristic { custom: self.weighted(problem), ..loaded? }),
        }
    }

    /// The part of this heuristic that needs no tables, in a form that is consistent.
    pub(crate) fn without_tables(&self, problem: &Problem) -> VariantHeuristic {
        VariantHeuristic::without_tables(problem.rules(), self.steps())
    }

    fn weighted(&self, problem: &Problem) -> Option<Weighted> {
        let [Custom(heuristic)] = &self.parts[..] else { return None };
        Weighted::new(heuristic, problem)
    }

    /// The strongest distance that any part asks for.
    fn steps(&self) -> Steps {
        const DISTANCES: [Steps; 4] = [
            |_, _| 0,
            |rows, cols| (rows + cols).min(1),
            |rows, cols| (rows * rows + cols * cols).isqrt(),
            |rows, cols| rows + cols,
        ];
        let strength = |part: &Part| match part {
            Zero | Custom(_) => 0,
            Misplaced => 1,
            Euclidean => 2,
            _ => 3,
        };
        DISTANCES[self.parts.iter().map(strength).max().unwrap_or(0)]
    }

    fn layouts(&self, problem: &Problem, (reflection, budget): Choices) -> Result<Layouts> {
        let rules = problem.rules();
        let partition = if rules.is_multi_tile { "" } else { "a partition, " };
        let advice = format!("use default, manhattan, misplaced, {partition}or classes:PARTITION");
        let mut views = Layouts::new();
        for part in &self.parts {
            match part {
                Default => views.extend(default_layouts(rules, budget)),
                Zero | Misplaced | Euclidean | Manhattan => {}
                Classes(partition) => {
                    let measure = if rules.is_multi_tile { Measure::Runs } else { Measure::Moves };
                    let layout = |groups: &Vec<_>| vec![Layout::new(rules, measure, groups)];
                    views.extend(named_groups(partition, problem, reflection)?.iter().map(layout));
                }
                Tables(_) if rules.is_multi_tile => {
                    bail!(
                        "the heuristic {self} would overestimate in the multi-tile metric, where one move serves several \
                         patterns; {advice}"
                    );
                }
                Tables(partition) => {
                    let addend = |tiles: &Vec<u8>| {
                        let classes =
                            tiles.chunk_by(|&a, &b| rules.classes[usize::from(a)] == rules.classes[usize::from(b)]);
                        Layout::new(rules, Measure::Excess, &classes.map(<[u8]>::to_vec).collect_vec())
                    };
                    views.extend(
                        named_groups(partition, problem, reflection)?
                            .iter()
                            .map(|groups| groups.iter().map(addend).collect()),
                    );
                }
                Custom(_) if self.weighted(problem).is_some() => {}
                LinearConflict | WalkingDistance | Custom(_) | Compressed(..) | Arrays(_) => {
                    bail!(
                        "the heuristic {self} counts single moves to one arrangement, so it is no sound bound for this \
                         cost and goal; {advice}"
                    );
                }
            }
        }
        ensure!(
            views.iter().flatten().all(|layout| layout.tiles.len() <= MAX_CLASS_TILES),
            "a table can see up to {MAX_CLASS_TILES} tiles"
        );
        Ok(views)
    }
}

/// For each view of a partition: its groups of tiles, sorted by class and without those that the goal does not ask for.
fn named_groups(partition: &PartitionSpec, problem: &Problem, reflection: bool) -> Result<Vec<Vec<Vec<u8>>>> {
    // From the goal itself, so that the groups do not depend on the start.
    let tidy = problem.goal().board(problem.rules().shape).and_then(|board| problem.restarted_at(&board));
    let goal = tidy.ok().filter(|tidy| tidy.rules() == problem.rules()).as_ref().unwrap_or(problem).arrangement();
    let class = |tile: &u8| problem.rules().classes[usize::from(*tile)];
    let group = |homes: &[u8]| {
        let mut tiles =
            homes.iter().map(|&home| goal.tiles()[usize::from(home)]).filter(|it| class(it).is_some()).collect_vec();
        tiles.sort_by_cached_key(class);
        Some(tiles).filter(|tiles| !tiles.is_empty())
    };
    let views = partition.for_goal(&goal)?.views(goal.blank(), reflection);
    Ok(views.iter().map(|view| view.iter().filter_map(|placement| group(&placement.homes)).collect()).collect())
}
