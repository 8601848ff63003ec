//! Heuristics as users name them.

use std::{iter, path::PathBuf, sync::Arc};

use derive_more::{Debug, Display};
use itertools::Itertools;

use super::{
    Heuristic, LinearConflict, Loaded, TileDistance,
    additive::Additive,
    arrays::{Arrays, Compression, OwnArray},
    custom::Custom,
    distance::{Euclidean, Zero},
    loaded::Largest,
    walking::WalkingDistance,
};
use crate::{
    Board, ErrorKind, Result, Shape, TableEvent, bail, ensure,
    pdb::{MAX_CELLS, Partition, PartitionSpec, Store, TableId},
};

/// Up to this size, a default that cannot be built is an error and not a reason to go without tables.
const ALWAYS_TABLED_CELLS: usize = 16;

/// A choice of heuristic, for any shape that it suits.
///
/// Parsing takes `zero`, `misplaced`, `euclidean`, `manhattan`, `linear-conflict`, `walking-distance`, a partition (a name such as
/// `7-8`, a file, or tile lists such as `1,2,3/4-8`), `classic:PARTITION`, its compressed forms `div:K:PARTITION` and
/// `mod:K:PARTITION`, and `max(H,H,...)`. The default,
/// named `default`, is each shape's own partition where its tables fit, and linear conflicts where not.
///
/// Other costs and goals take `default`, the first four, a partition unless the metric is multi-tile, and
/// `classes:PARTITION`, which is one table that cannot tell the tiles of a group apart.
///
/// ```
/// let spec: taquin::HeuristicSpec = "max(walking-distance,6-6-3)".parse()?;
/// assert_eq!(spec.to_string(), "max(walking-distance,6-6-3)");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Debug, Display, Clone)]
#[debug("HeuristicSpec({name:?})")]
#[display("{name}")]
pub struct HeuristicSpec {
    pub(crate) name: String,
    /// The largest of these counts.
    pub(super) parts: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    Default,
    Zero,
    Misplaced,
    Euclidean,
    Manhattan,
    LinearConflict,
    WalkingDistance,
    Tables(PartitionSpec),
    /// One table, whose classes are the partition's groups.
    Classes(PartitionSpec),
    Compressed(PartitionSpec, Compression),
    Arrays(Vec<OwnArray>),
    Custom(Arc<dyn Heuristic>),
}

/// What a search will ask of a heuristic.
pub struct Needs<'a> {
    pub goal: &'a Board,
    /// The homes of the blank.
    pub homes: Vec<usize>,
    pub reflection: bool,
    /// The most bytes that the default's tables may take.
    pub budget: Option<u64>,
}

impl Needs<'_> {
    /// `None` if the default heuristic has no tables here.
    fn default_partition(&self) -> Option<PartitionSpec> {
        let shape = Some(self.goal.shape()).filter(|shape| shape.cells() <= MAX_CELLS)?;
        self.budget.map_or(Some(PartitionSpec::DEFAULT), |bytes| PartitionSpec::within_budget(shape, bytes))
    }
}

impl HeuristicSpec {
    /// A heuristic of your own, under the name that results will carry.
    pub fn custom(name: impl Into<String>, heuristic: impl Heuristic + 'static) -> Self {
        HeuristicSpec { name: name.into(), parts: vec![Part::Custom(Arc::new(heuristic))] }
    }

    /// The sum of arrays of your own: for each pattern its tiles, and a value for each entry in the order of
    /// [`PatternValues`](crate::PatternValues). A search refuses them if any is above the true value, so its proofs hold.
    pub fn arrays(arrays: impl IntoIterator<Item = (Vec<u8>, Vec<u8>)>) -> Self {
        let arrays: Vec<OwnArray> = arrays.into_iter().map(|(tiles, values)| (tiles, values.into())).collect();
        let mut hasher = crc32fast::Hasher::new();
        for (tiles, values) in &arrays {
            hasher.update(tiles);
            hasher.update(values);
        }
        HeuristicSpec { name: format!("arrays-{:08x}", hasher.finalize()), parts: vec![Part::Arrays(arrays)] }
    }

    /// The shape that its partition was drawn for, if it has such a one.
    pub fn shape(&self) -> Option<Shape> {
        self.partitions().find_map(PartitionSpec::own_shape)
    }

    /// Whether a part of it is plain arrays, which serve one goal and no search back from it.
    pub(crate) fn has_arrays(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Compressed(..) | Part::Arrays(_)))
    }

    pub(crate) fn is_default(&self) -> bool {
        matches!(self.parts[..], [Part::Default])
    }

    /// Whether it asks for tables, which the default alone does not.
    pub(crate) fn names_tables(&self) -> bool {
        self.partitions().next().is_some() || self.parts.len() > 1 && self.has_default()
    }

    /// Stands for what the heuristic is, where its name may stand for a file that has changed.
    pub(crate) fn identity(&self) -> String {
        let drawings = self.partitions().filter(|partition| partition.file.is_some()).map(PartitionSpec::drawing);
        iter::once(self.name.clone()).chain(drawings).collect()
    }

    pub(crate) fn depends_on_goal(&self) -> bool {
        self.has_arrays() || self.partitions().any(PartitionSpec::depends_on_goal)
    }

    fn has_default(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Default))
    }

    fn partitions(&self) -> impl Iterator<Item = &PartitionSpec> {
        self.parts.iter().filter_map(|part| match part {
            Part::Tables(partition) | Part::Classes(partition) | Part::Compressed(partition, _) => Some(partition),
            _ => None,
        })
    }

    /// Its partitions, as they lie on the goal's board.
    pub(crate) fn partitions_for(&self, needs: &Needs) -> Result<Vec<Partition>> {
        let default = self.has_default().then(|| needs.default_partition()).flatten();
        self.partitions().chain(&default).map(|partition| partition.for_goal(needs.goal)).collect()
    }

    /// Refuses needs that [`load`](Self::load) would refuse.
    pub(crate) fn check(&self, needs: &Needs) -> Result<()> {
        if self.parts.iter().any(|part| matches!(part, Part::WalkingDistance)) {
            WalkingDistance::new(needs.goal.shape())?;
        }
        self.table_ids(needs).map(drop)
    }

    pub(crate) fn table_ids(&self, needs: &Needs) -> Result<Vec<TableId>> {
        ensure!(!self.parts.iter().any(|part| matches!(part, Part::Classes(_))), "{NEEDLESS_CLASSES}");
        let tables = |partition: Partition| partition.tables(needs.homes.iter().copied(), needs.reflection);
        Ok(self.partitions_for(needs)?.into_iter().flat_map(tables).unique().collect())
    }

    pub(crate) fn load(&self, needs: &Needs, store: &Store) -> Result<Loaded> {
        let partitions = self.partitions_for(needs)?;
        let has_only_tables = self.parts.iter().all(|part| matches!(part, Part::Tables(_) | Part::Default));
        // Partitions alone are the views of one heuristic, which the batched kernel can serve.
        if has_only_tables
            && partitions.len() > 1
            && partitions.len() == self.parts.len()
            && let Some(additive) = Additive::load(&partitions, &needs.homes, needs.reflection, store)?
        {
            return Ok(Loaded::Additive(additive));
        }
        let mut parts: Vec<Loaded> = self.parts.iter().map(|part| part.load(needs, store)).try_collect()?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { Loaded::Largest(Largest(parts)) })
    }
}

#[doc(hidden)]
impl HeuristicSpec {
    pub fn of_partition(partition: &Partition) -> Self {
        let name = partition.drawing().replace(' ', "").trim_end().replace('\n', "/");
        HeuristicSpec { name, parts: vec![Part::Tables(PartitionSpec::drawn(partition.clone()))] }
    }

    /// Whether one move is known to change its value by at most 1.
    pub fn is_consistent(&self) -> bool {
        use Part::*;
        self.parts.iter().all(|part| match part {
            Zero | Misplaced | Euclidean | Manhattan => true,
            LinearConflict | WalkingDistance | Default => true,
            Tables(partition) | Classes(partition) => !partition.is_classic(),
            Compressed(..) | Arrays(_) => false,
            Custom(heuristic) => heuristic.is_consistent(),
        })
    }

    /// The files that its partitions were read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.partitions().filter_map(|partition| partition.file.clone()).collect()
    }

    /// Whether a partition of it is cut to the sizes in its name, and has no drawing.
    pub fn has_tile_counts(&self) -> bool {
        self.partitions().any(PartitionSpec::is_cut_to_counts)
    }
}

impl Part {
    fn load(&self, needs: &Needs, store: &Store) -> Result<Loaded> {
        let shape = needs.goal.shape();
        Ok(match self {
            Part::Default => {
                match needs.default_partition().map_or(Part::LinearConflict, Part::Tables).load(needs, store) {
                    Err(error) if error.kind() == ErrorKind::DoesNotFit && shape.cells() > ALWAYS_TABLED_CELLS => {
                        (store.on_event)(TableEvent::Forgone(&error));
                        Part::LinearConflict.load(needs, store)?
                    }
                    result => result?,
                }
            }
            Part::Zero => custom(Zero),
            Part::Euclidean => custom(Euclidean),
            Part::Misplaced => Loaded::Tiles(TileDistance::misplaced(shape)),
            Part::Manhattan => Loaded::Tiles(TileDistance::manhattan(shape)),
            Part::LinearConflict => Loaded::Conflicts(LinearConflict::new(shape).into()),
            Part::WalkingDistance => {
                let walking = WalkingDistance::new(shape)?;
                for &home in &needs.homes {
                    walking.prepare(home);
                }
                Loaded::Walking(walking.into())
            }
            Part::Tables(partition) => {
                let additive =
                    Additive::load(&[partition.for_goal(needs.goal)?], &needs.homes, needs.reflection, store)?;
                Loaded::Additive(additive.expect("one partition always fits"))
            }
            Part::Classes(_) => bail!("{NEEDLESS_CLASSES}"),
            Part::Compressed(partition, compression) => {
                custom(Arrays::compressed(&partition.for_goal(needs.goal)?, *compression, needs, store)?)
            }
            Part::Arrays(arrays) => custom(Arrays::checked(arrays, needs, store)?),
            Part::Custom(heuristic) => Loaded::Custom(Custom(heuristic.clone())),
        })
    }
}

fn custom(heuristic: impl Heuristic + 'static) -> Loaded {
    Loaded::Custom(Custom(Arc::new(heuristic)))
}

const NEEDLESS_CLASSES: &str = "classes:PARTITION is for other costs and goals than the standard puzzle's";

impl Default for HeuristicSpec {
    fn default() -> Self {
        HeuristicSpec { name: "default".into(), parts: vec![Part::Default] }
    }
}
