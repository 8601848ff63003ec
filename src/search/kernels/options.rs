//! What a solver gives each of its trees.

use super::Workspaces;
use crate::{search::Techniques, sys::Level};

#[derive(Clone, Copy)]
pub(crate) struct TreeOptions<'a> {
    pub techniques: Techniques,
    pub level: Level,
    pub workspaces: &'a Workspaces,
}
