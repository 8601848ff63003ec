//! The tree of paths that leads out of a board: which moves it has, how it is cut into work units, and what a kernel
//! must offer in order to search it.

pub(crate) mod automaton;
mod interface;
mod node;
mod split;

pub(crate) use automaton::Automaton;
pub(crate) use interface::{Choice, Conclusion, Tree};
pub(crate) use node::Node;
pub(crate) use split::WorkUnits;
