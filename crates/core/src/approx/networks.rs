//! The learned beam's networks, each loaded when a solver first needs it.

use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;
use taquin_beam::{Network, Weights};

use crate::{TableShelf, search::NoteListener};

pub struct Networks {
    /// Where a browser gets the weights, which its module does not hold.
    pub shelf: Option<Arc<dyn TableShelf>>,
    pub on_note: NoteListener,
    pub loaded: Mutex<HashMap<Weights, Option<Arc<Network>>>>,
}

impl Networks {
    /// Returns `None` if a browser could not fetch the weights.
    pub fn get(&self, weights: Weights) -> Option<Arc<Network>> {
        let fetch = || Network::new(&self.shelf.as_ref()?.read(weights.file_name())?);
        let load = || {
            let network = weights.built_in().map_or_else(fetch, Network::new);
            if network.is_none() {
                (self.on_note)(&format!("{} could not be fetched, so solutions may be long", weights.file_name()));
            }
            network.map(Arc::new)
        };
        self.loaded.lock().entry(weights).or_insert_with(load).clone()
    }
}
