//! Text encodings, by the labels that browsers use.

use std::{io::Read, str::FromStr};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use taquin_core::{Error, Result, invalid};

/// How bytes stand for text: UTF-8 by default. A byte-order mark overrules it.
///
/// ```
/// use taquin::formats::Encoding;
///
/// assert_eq!("latin1".parse::<Encoding>()?, "windows-1252".parse()?);
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// A reader of the same text as UTF-8, with U+FFFD for bytes that do not decode.
    #[doc(hidden)]
    pub fn decode<R: Read>(self, input: R) -> DecodeReaderBytes<R, Vec<u8>> {
        DecodeReaderBytesBuilder::new().encoding(Some(self.0)).bom_override(true).strip_bom(true).build(input)
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Encoding(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Encoding> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Encoding)
            .ok_or_else(|| invalid!("`{label}` is no encoding's label, such as utf-8, utf-16le or windows-1252"))
    }
}
