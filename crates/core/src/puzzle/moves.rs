use std::iter;

use derive_more::Display;

/// The direction in which the blank moves. The tile beside it goes the [opposite](Move::opposite) way.
#[derive(Display, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
}

impl Move {
    /// Every move, in the order that the textbook search tries them.
    pub const ALL: [Move; 4] = [Move::Up, Move::Left, Move::Right, Move::Down];

    /// The move that undoes this one.
    #[inline]
    pub fn opposite(self) -> Move {
        Move::ALL[3 - self as usize]
    }

    /// `U`, `L`, `R` or `D`.
    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    /// The move that a letter names, in either case.
    pub fn from_letter(letter: char) -> Option<Move> {
        Move::ALL.into_iter().find(|step| step.letter() == letter.to_ascii_uppercase())
    }
}

#[doc(hidden)]
impl Move {
    /// The moves whose bits are set, bit 0 being [`Move::Up`].
    #[inline]
    pub fn each_in(mut set: u32) -> impl Iterator<Item = Move> {
        iter::from_fn(move || {
            (set != 0).then(|| {
                let step = Move::ALL[set.trailing_zeros() as usize & 3];
                set &= set - 1;
                step
            })
        })
    }

    /// The way that the tile goes, as a word within a sentence.
    pub fn way_of_tile(self) -> String {
        self.opposite().to_string().to_lowercase()
    }

    /// The path that leads back from where `path` ends.
    pub fn undoing(path: &[Move]) -> Vec<Move> {
        path.iter().rev().map(|step| step.opposite()).collect()
    }
}
