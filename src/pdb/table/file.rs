//! The table file, as docs/table-format.md sets it out.

use std::{fs::File, ops::Range, path::Path};

use memmap2::Mmap;
use rayon::prelude::*;

use crate::{
    Error, ErrorKind, Remedy, Result, Shape,
    pdb::index::{Cohorts, Encoding, Grid, MAX_CELLS, MAX_TILES, TableId, order::FACTORIALS, row_words},
    sys::{HUGE_PAGE, Zeroed, map_file},
};

const MAGIC: &[u8; 8] = b"TAQUINDB";
const VERSION: u32 = 1;
const VERSION_BYTES: Range<usize> = 8..12;
pub(crate) const CHECKSUM_BYTES: Range<usize> = 12..16;
pub(crate) const PAYLOAD_START: usize = 4096;

/// The header of format version 1. Any change to it needs a new version.
#[derive(bincode::Encode, bincode::Decode)]
struct StoredHeader {
    rows: u8,
    cols: u8,
    cells: u32,
    blank: u8,
    encoding: u8,
    payload_bytes: u64,
    histogram: Vec<u64>,
}

/// The limit keeps a damaged length from asking for all the memory there is.
fn bincode_config() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<PAYLOAD_START>()
}

pub(crate) struct Header {
    pub id: TableId,
    pub histogram: Vec<u64>,
    pub checksum: u32,
}

pub(crate) fn payload_bytes(cohorts: &Cohorts, encoding: Encoding) -> usize {
    FACTORIALS[cohorts.tiles] as usize
        * match encoding {
            Encoding::ZeroAware => 8 * row_words(cohorts.count),
            Encoding::Classic => cohorts.records.len(),
        }
}

/// A whole file, in memory, while it is being filled in.
pub(crate) struct Image(Zeroed<u8>);

impl Image {
    pub fn new(payload_bytes: usize) -> Result<Image> {
        Zeroed::new(PAYLOAD_START + payload_bytes).map(Image)
    }

    pub fn payload(&mut self) -> &mut [u8] {
        &mut self.0[PAYLOAD_START..]
    }

    /// Adds the header and the checksum.
    pub fn seal(mut self, id: TableId, histogram: Vec<u64>) -> Result<(Header, Mmap)> {
        let stored = StoredHeader {
            rows: id.shape.rows() as u8,
            cols: id.shape.cols() as u8,
            cells: id.cells,
            blank: id.blank as u8,
            encoding: id.encoding as u8,
            payload_bytes: self.payload().len() as u64,
            histogram,
        };
        let bytes = &mut self.0[..];
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[VERSION_BYTES].copy_from_slice(&VERSION.to_le_bytes());
        bincode::encode_into_slice(&stored, &mut bytes[CHECKSUM_BYTES.end..PAYLOAD_START], bincode_config())
            .expect("a histogram of 255 counts fits");
        let checksum = checksum(bytes);
        bytes[CHECKSUM_BYTES].copy_from_slice(&checksum.to_le_bytes());
        Ok((Header { id, histogram: stored.histogram, checksum }, self.0.freeze()?))
    }
}

/// The CRC-32 of every byte but its own four.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    let hash = |piece: &[u8]| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(piece);
        hasher
    };
    let pieces: Vec<_> = bytes[CHECKSUM_BYTES.end..].par_chunks(4 * HUGE_PAGE).map(hash).collect();
    let mut whole = hash(&bytes[..CHECKSUM_BYTES.start]);
    pieces.iter().for_each(|piece| whole.combine(piece));
    whole.finalize()
}

pub(crate) fn damaged(path: &Path, cause: &str) -> Error {
    Error::new(ErrorKind::DamagedTable, format!("table {} is damaged: {cause}", path.display()))
        .with_remedy(Remedy::RebuildTable)
}

/// Maps a file, and checks its header and its checksum.
pub(crate) fn read(path: &Path) -> Result<(Header, Mmap)> {
    let io_error = |cause| Error::io("read", path, &cause);
    let file = File::open(path).map_err(io_error)?;
    if file.metadata().map_err(io_error)?.len() <= PAYLOAD_START as u64 {
        return Err(damaged(path, "it is too short"));
    }
    let map = map_file(&file).map_err(io_error)?;
    let number = |bytes: Range<usize>| u32::from_le_bytes(bytemuck::pod_read_unaligned(&map[bytes]));
    let version = number(VERSION_BYTES);
    if !map.starts_with(MAGIC) || version == 0 {
        return Err(damaged(path, "it does not start like a table"));
    }
    if version > VERSION {
        let cause =
            format!("table {} has the newer format {version}, and this release reads format {VERSION}", path.display());
        return Err(Error::new(ErrorKind::NewerFormat, cause).with_remedy(Remedy::UpgradeOrRebuild));
    }
    let decoded = bincode::decode_from_slice(&map[CHECKSUM_BYTES.end..PAYLOAD_START], bincode_config());
    let (stored, _): (StoredHeader, _) = decoded.map_err(|_| damaged(path, "its header cannot be read"))?;
    if stored.payload_bytes != (map.len() - PAYLOAD_START) as u64 {
        return Err(damaged(path, "its length is not what its header says"));
    }
    if checksum(&map) != number(CHECKSUM_BYTES) {
        return Err(damaged(path, "its checksum does not match"));
    }
    let id = identify(&stored).ok_or_else(|| damaged(path, "its header describes no table"))?;
    Ok((Header { id, histogram: stored.histogram, checksum: number(CHECKSUM_BYTES) }, map))
}

fn identify(stored: &StoredHeader) -> Option<TableId> {
    let shape = Shape::new(stored.rows.into(), stored.cols.into()).ok().filter(|it| it.cells() <= MAX_CELLS)?;
    let encoding = *[Encoding::ZeroAware, Encoding::Classic].get(usize::from(stored.encoding))?;
    let (id, grid) = (TableId { shape, cells: stored.cells, blank: stored.blank.into(), encoding }, Grid::new(shape));
    let sound = id.cells & !grid.all == 0
        && (1..=MAX_TILES).contains(&id.tiles())
        && grid.regions(id.cells).any(|region| region.trailing_zeros() as usize == id.blank)
        && (1..=255).contains(&stored.histogram.len());
    sound.then_some(id)
}

/// Whether only zeros lie between the header and the payload.
pub(crate) fn has_clean_header(image: &[u8]) -> bool {
    let bytes = &image[CHECKSUM_BYTES.end..PAYLOAD_START];
    let decoded = bincode::decode_from_slice::<StoredHeader, _>(bytes, bincode_config());
    decoded.is_ok_and(|(_, length)| bytes[length..].iter().all(|&byte| byte == 0))
}
