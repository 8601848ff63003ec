//! Turns bytes into text.

mod decoded;
mod encoding;

pub(super) use decoded::Decoded;
pub use encoding::Encoding;
