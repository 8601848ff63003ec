//! A* under a function of the user's: a heuristic that may overestimate, such as a learned one, or a priority.
//!
//! With a batch of 1 it expands the nodes that Taquin's own A* would. Larger batches are those of Agostinelli and
//! others (2019), for a function that is best asked about many boards at once.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use itertools::Itertools;
use taquin_core::{Board, Node, Result, SearchSpace, ensure};

/// A heuristic that may overestimate, as a function from a batch of boards to a value for each.
pub type SharedGuide = Arc<dyn Fn(&[Board]) -> Result<Vec<f64>> + Send + Sync>;

/// A function from the g and the h of some nodes to a priority for each. The least comes first.
pub type SharedPriority = Arc<dyn Fn(&[f64], &[f64]) -> Result<Vec<f64>> + Send + Sync>;

/// Expands the `batch` nodes of least g + `weight` h together, and asks the guide about all their children at once.
///
/// # Errors
/// If the guide fails, or gives too few values or one that is no number.
pub fn guided_a_star(space: &mut SearchSpace, guide: &SharedGuide, weight: f64, batch: usize) -> Result<()> {
    best_first(space, batch.max(1), |space, nodes| {
        let boards = nodes.iter().map(|node| space.board(node)).collect_vec();
        let values = checked(guide(&boards)?, nodes.len(), "heuristic")?;
        let f = |(node, h): (&Node, f64)| space.cost(node.g()) + if node.is_goal() { 0.0 } else { weight * h };
        Ok(nodes.iter().zip(values).map(f).collect())
    })
}

/// Expands the node of least priority. The function is asked about each pair of g and h only once.
///
/// # Errors
/// If the function fails, or gives too few values or one that is no number.
pub fn prioritised_a_star(space: &mut SearchSpace, priority: &SharedPriority) -> Result<()> {
    let mut known = HashMap::new();
    let pair = |node: &Node| (node.g(), node.h());
    best_first(space, 1, |space, nodes| {
        let new = nodes.iter().map(pair).filter(|pair| !known.contains_key(pair)).collect_vec();
        if !new.is_empty() {
            let (g, h): (Vec<f64>, Vec<f64>) = new.iter().map(|&(g, h)| (space.cost(g), space.cost(h))).unzip();
            known.extend(new.iter().copied().zip(checked(priority(&g, &h)?, new.len(), "priority")?));
        }
        Ok(nodes.iter().map(|node| known[&pair(node)]).collect())
    })
}

fn checked(values: Vec<f64>, asked: usize, function: &str) -> Result<Vec<f64>> {
    ensure!(
        values.len() == asked && !values.iter().any(|value| value.is_nan()),
        "the {function} must give a number for each of the {asked} boards"
    );
    Ok(values)
}

/// A whole number that sorts as the float does.
fn sort_key(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

fn best_first(
    space: &mut SearchSpace,
    batch: usize,
    mut priorities: impl FnMut(&SearchSpace, &[Node]) -> Result<Vec<f64>>,
) -> Result<()> {
    // The least priority comes first, then the largest g, then the newest node.
    let mut open = BTreeMap::from([((0, Reverse((0, 0))), space.root())]);
    let mut closed = HashMap::<Node, u64>::new();
    let mut opened = 0_u64;
    let is_beaten = |node: &Node, closed: &HashMap<Node, u64>| closed.get(node).is_some_and(|&g| g <= node.g());
    while !open.is_empty() {
        let mut children = Vec::new();
        let last_of_batch = space.expanded().saturating_add(batch as u64);
        while space.expanded() < last_of_batch
            && let Some((_, node)) = open.pop_first()
        {
            if node.is_goal() {
                space.offer(node.path());
                return Ok(());
            }
            if !is_beaten(&node, &closed) {
                children.extend(space.children(&node)?);
                closed.insert(node.clone(), node.g());
            }
        }
        children.retain(|child| !is_beaten(child, &closed));
        if children.is_empty() {
            continue;
        }
        for (priority, child) in priorities(space, &children)?.into_iter().zip(children) {
            opened += 1;
            open.insert((sort_key(priority), Reverse((child.g(), opened))), child);
        }
    }
    Ok(())
}
