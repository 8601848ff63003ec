//! Small overlapping patterns, which show a beam the tiles that are in each other's way.
//!
//! A *window* is four homes in a square or a line. Its tiles can get in each other's way only near those homes, so its
//! table covers just a *box*, one cell wider on every side, and a tile outside counts as standing on the box's edge. So a
//! dozen tables that fit in the cache serve every board. Overlapping and boxing make the values guesses, not bounds.

use std::{collections::HashMap, ops::Range, sync::Arc};

use parking_lot::Mutex;

use crate::{
    Result, Shape,
    pdb::{
        UNREACHED, build_in_memory,
        index::{Encoding, TableId, cells_in, order::locate},
    },
    sys::Level,
};

/// The tables that a solver has built so far. Each takes a few milliseconds, so none is stored.
pub(crate) struct WindowTables {
    level: Level,
    built: Mutex<HashMap<TableId, Arc<[u8]>>>,
}

/// One window on one board.
pub(super) struct Window {
    /// By label. There are only three where the blank's home is the fourth.
    pub homes: Vec<u8>,
    /// By the board's cell: the table's.
    pub box_cell: [u8; Shape::MAX_CELLS],
    pub box_cells: usize,
    /// The moves that the tiles need beyond their Manhattan distance. Its index has each label's cell as a digit.
    pub excesses: Arc<[u8]>,
}

impl WindowTables {
    pub fn new(level: Level) -> Self {
        WindowTables { level, built: Mutex::default() }
    }

    /// The window over these rows and columns.
    pub(super) fn window(
        &self,
        shape: Shape,
        blank_home: usize,
        rows: Range<usize>,
        cols: Range<usize>,
    ) -> Result<Window> {
        let widened = |lines: &Range<usize>, count: usize| lines.start.saturating_sub(1)..count.min(lines.end + 1);
        let box_rows = widened(&rows, shape.rows());
        let box_cols = widened(&cols, shape.cols());
        let frame = Shape::new(box_rows.len(), box_cols.len())?;
        let boxed = |cell: usize| {
            let (row, col) = shape.locate(cell);
            (row.clamp(box_rows.start, box_rows.end - 1) - box_rows.start) * frame.cols()
                + col.clamp(box_cols.start, box_cols.end - 1)
                - box_cols.start
        };
        let homes = rows.flat_map(|row| cols.clone().map(move |col| row * shape.cols() + col));
        let mut homes: Vec<u8> = homes.filter(|&home| home != blank_home).map(|home| home as u8).collect();
        let pattern = homes.iter().map(|&home| 1 << boxed(home.into())).sum();
        let (id, symmetry) = TableId::serving(frame, pattern, boxed(blank_home), Encoding::Classic);
        let mut box_cell = [0; Shape::MAX_CELLS];
        for (cell, own) in box_cell[..shape.cells()].iter_mut().enumerate() {
            *own = symmetry.cell(boxed(cell)) as u8;
        }
        homes.sort_by_key(|&home| box_cell[usize::from(home)]);

        let mut built = self.built.lock();
        let excesses = match built.get(&id) {
            Some(excesses) => excesses.clone(),
            None => built.entry(id).or_insert(self.excesses(id)?).clone(),
        };
        Ok(Window { homes, box_cell, box_cells: frame.cells(), excesses })
    }

    fn excesses(&self, id: TableId) -> Result<Arc<[u8]>> {
        let table = build_in_memory(id, self.level)?;
        let cells = id.shape.cells();
        let tiles = id.tiles();
        let distances: Vec<Vec<u8>> = cells_in(id.cells)
            .map(|home| (0..cells).map(|cell| id.shape.distance(home, cell) as u8).collect())
            .collect();
        let mut excesses = vec![UNREACHED; cells.pow(tiles as u32)];
        let mut digits = vec![0_u8; tiles];
        let mut crowded = Vec::new();
        for (index, excess) in excesses.iter_mut().enumerate() {
            let (set, rank) = locate(&digits);
            if set.count_ones() as usize == tiles {
                let distance: u8 =
                    distances.iter().zip(&digits).map(|(from_home, &cell)| from_home[usize::from(cell)]).sum();
                *excess = Some(*table.byte(set, rank))
                    .filter(|&moves| moves != UNREACHED)
                    .map_or(0, |moves| moves - distance);
            } else if let Some(label) = (1..tiles).find(|&label| digits[..label].contains(&digits[label])) {
                crowded.push((
                    tiles - set.count_ones() as usize,
                    index,
                    cells.pow(label as u32),
                    usize::from(digits[label]),
                ));
            }
            for digit in &mut digits {
                *digit = (*digit + 1) % cells as u8;
                if *digit != 0 {
                    break;
                }
            }
        }
        // Two tiles outside the box may share a cell of its edge. The later one is then put wherever it is least in the way.
        crowded.sort_by_key(|&(sharing, ..)| sharing);
        for (_, index, stride, cell) in crowded {
            excesses[index] =
                (0..cells).map(|other| excesses[index + other * stride - cell * stride]).min().unwrap_or(0);
        }
        Ok(excesses.into())
    }
}
