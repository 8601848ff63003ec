use super::Shape;

/// A way to turn or flip one shape onto another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    from: Shape,
    pub transposes: bool,
    flips_rows: bool,
    flips_cols: bool,
}

impl Symmetry {
    /// Every way to lay `from` onto `onto`, starting with the identity where that is one.
    pub fn between(from: Shape, onto: Shape) -> impl Iterator<Item = Symmetry> {
        (0..8)
            .map(move |bits| Symmetry {
                from,
                transposes: bits & 4 != 0,
                flips_rows: bits & 2 != 0,
                flips_cols: bits & 1 != 0,
            })
            .filter(move |symmetry| symmetry.image() == onto)
    }

    fn image(self) -> Shape {
        if self.transposes { self.from.transposed() } else { self.from }
    }

    pub fn cell(self, cell: usize) -> usize {
        let (row, col) = self.from.locate(cell);
        let row = if self.flips_rows { self.from.rows() - 1 - row } else { row };
        let col = if self.flips_cols { self.from.cols() - 1 - col } else { col };
        if self.transposes { col * self.from.rows() + row } else { row * self.from.cols() + col }
    }
}
