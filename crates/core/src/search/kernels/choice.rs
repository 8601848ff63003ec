//! Picks the quickest kernel for a heuristic.

use super::{
    TreeOptions,
    batched::{Batched, Lookups},
    gpu::{Gpu, GpuTree},
    scalar::ScalarTree,
};
use crate::{
    Position, Result, Technique,
    heuristic::{
        Estimator, Loaded,
        additive::{Additive, Compact},
        with_estimator,
    },
    search::tree::{Automaton, Node, Tree},
};

/// A tree for each position. They must have one shape.
pub fn grow_trees<'a>(
    heuristic: &'a Loaded,
    positions: &[&Position],
    options: TreeOptions<'a>,
    gpu: Option<&'a Gpu>,
) -> Result<Vec<Box<dyn Tree + 'a>>> {
    let automaton = Automaton::new(positions[0].shape(), options.techniques.has(Technique::Automaton));
    if let Loaded::Additive(additive) = heuristic {
        let states = additive.start_all(positions)?;
        let trees = positions.iter().zip(states).map(|(position, state)| {
            additive_tree(
                ScalarTree {
                    estimator: additive,
                    root: Node::root(position, state),
                    automaton: automaton.clone(),
                    options,
                },
                gpu,
            )
        });
        return Ok(trees.collect());
    }
    let tree = |position: &&Position| -> Result<Box<dyn Tree>> {
        with_estimator!(heuristic, estimator => {
            let root = Node::root(position, estimator.start(position)?);
            Ok(Box::new(ScalarTree { estimator, root, automaton: automaton.clone(), options }))
        })
    };
    positions.iter().map(tree).collect()
}

/// The quickest search that holds these tables.
fn additive_tree<'a>(scalar: ScalarTree<'a, Additive>, gpu: Option<&'a Gpu>) -> Box<dyn Tree + 'a> {
    if scalar.options.techniques.has(Technique::Batching) {
        let gpu = gpu.filter(|_| scalar.estimator.views(&scalar.root.position).count <= 2);
        let on_gpu = gpu.map(|gpu| GpuTree::new(scalar.clone(), gpu));
        if let Some(lookups) = Lookups::<1>::new(scalar.estimator, &scalar.root.position) {
            return Box::new(Batched::new(scalar, lookups, on_gpu));
        }
        if let Some(lookups) = Lookups::<2>::new(scalar.estimator, &scalar.root.position) {
            return Box::new(Batched::new(scalar, lookups, on_gpu));
        }
        if let Some(lookups) = Lookups::<3>::new(scalar.estimator, &scalar.root.position) {
            return Box::new(Batched::new(scalar, lookups, on_gpu));
        }
    }
    let Some(estimator) = Compact::of(scalar.estimator, &scalar.root.position) else { return Box::new(scalar) };
    let root = Node::root(&scalar.root.position, estimator.state(&scalar.root.position, &scalar.root.state));
    Box::new(ScalarTree { estimator, root, automaton: scalar.automaton, options: scalar.options })
}
