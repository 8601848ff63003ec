//! The values of a network's entries.

use crate::ENTRIES;

/// A board whose score is lower by this much is e times as likely to lie on the beam's solution.
pub const RESOLUTION: f32 = 32.0;

/// Every table starts below this.
pub const TABLES_END: usize = ENTRIES.next_power_of_two();
/// The zeros after the entries leave room for any index that bytes can make, so a lookup needs no bounds check.
const PADDED: usize = 2 * TABLES_END;

/// One signed byte for each entry, in the order that [`Layout`](crate::Layout) numbers them.
pub struct Network(Box<[u8; PADDED]>);

impl Network {
    /// The network of a weights file, or `None` if the file has the wrong length.
    pub fn new(weights: &[u8]) -> Option<Network> {
        let weights: &[u8; ENTRIES] = weights.try_into().ok()?;
        let mut padded: Box<[u8; PADDED]> = vec![0; PADDED].try_into().ok()?;
        padded[..ENTRIES].copy_from_slice(weights);
        Some(Network(padded))
    }

    /// The entries, as a weights file has them.
    pub fn weights_mut(&mut self) -> &mut [u8] {
        &mut self.0[..ENTRIES]
    }

    pub(crate) fn values(&self) -> Values<'_> {
        Values(&self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Values<'a>(&'a [u8; PADDED]);

impl Values<'_> {
    #[inline(always)]
    pub fn at(self, entry: usize) -> i32 {
        self.0[entry].cast_signed().into()
    }
}
