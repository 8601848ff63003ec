//! The boards of one depth, packed side by side.

use std::array;

/// A byte can index this much, so reading such a window of a board needs no bounds check.
const WINDOW: usize = 256;

/// One board. Each window starts with the board's own bytes, and runs on over those of later boards.
pub struct Board<'a> {
    /// By cell.
    pub homes: &'a mut [u8; WINDOW],
    pub symbols_at_homes: &'a mut [u8; WINDOW],
    pub symbols_at_cells: &'a mut [u8; WINDOW],
}

pub struct Boards {
    cells: usize,
    /// The three arrays of a [`Board`].
    planes: [Vec<u8>; 3],
}

impl Boards {
    pub fn new(cells: usize) -> Boards {
        Boards { cells, planes: array::from_fn(|_| vec![0; WINDOW]) }
    }

    pub fn make_room_for(&mut self, count: usize) {
        for plane in &mut self.planes {
            let bytes = plane.len().max(count * self.cells + WINDOW);
            plane.reserve_exact(bytes - plane.len());
            plane.resize(bytes, 0);
        }
    }

    pub fn homes(&self, index: usize) -> &[u8] {
        &self.planes[0][index * self.cells..][..self.cells]
    }

    #[inline(always)]
    pub fn board(&mut self, index: usize) -> Board<'_> {
        let start = index * self.cells;
        let [homes, at_homes, at_cells] = &mut self.planes;
        Board {
            homes: window(homes, start),
            symbols_at_homes: window(at_homes, start),
            symbols_at_cells: window(at_cells, start),
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, index: usize, source: &Boards, source_index: usize) {
        let cells = self.cells;
        for (plane, source) in self.planes.iter_mut().zip(&source.planes) {
            plane[index * cells..][..cells].copy_from_slice(&source[source_index * cells..][..cells]);
        }
    }
}

#[inline(always)]
fn window(plane: &mut [u8], start: usize) -> &mut [u8; WINDOW] {
    plane[start..].first_chunk_mut().expect("a plane ends with a spare window")
}
