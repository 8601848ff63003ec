//! A node of the search tree.

use super::automaton;
use crate::Position;

/// A node with all that is known of it.
#[derive(Clone)]
pub struct Node<S> {
    pub position: Position,
    pub state: S,
    pub pruning: automaton::State,
}

impl<S> Node<S> {
    pub fn root(position: &Position, state: S) -> Self {
        Node { position: position.clone(), state, pruning: automaton::START }
    }
}
