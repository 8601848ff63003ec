//! What a solver gives each of its trees.

use std::sync::Arc;

use super::Workspaces;
use crate::{Position, heuristic::additive::Catalogue, search::Techniques, sys::Level};

/// Gives the catalogue that a search of this many nodes is worth, if any.
pub type CatalogueSupply<'a> = &'a (dyn Fn(&Position, u64) -> Option<Arc<Catalogue>> + Sync);

#[derive(Clone, Copy)]
pub struct TreeOptions<'a> {
    pub techniques: Techniques,
    pub level: Level,
    pub workspaces: &'a Workspaces,
    pub catalogues: Option<CatalogueSupply<'a>>,
}
