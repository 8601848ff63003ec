//! Turns the retrograde search into the image of a table file, in either encoding.

use std::{mem, sync::Arc};

use bytemuck::{Zeroable, cast_slice_mut};
use rayon::prelude::*;

use super::{
    retrograde::Retrograde,
    rotation::{BLOCK_WORDS, BitLayout, Block},
};
use crate::{
    Result, ensure,
    pdb::{
        index::{Cohorts, Encoding, TableId, TableKey, row_words},
        table::{
            OnProgress, PatternTable, UNREACHED,
            file::{self, Image},
        },
    },
    sys::{Level, Zeroed, with_cpu},
};

pub fn build(id: TableId, cohorts: Arc<Cohorts>, level: Level, on_progress: OnProgress) -> Result<PatternTable> {
    let search = Retrograde::new(id, &cohorts, level)?;
    let (image, histogram) = match id.encoding {
        Encoding::ZeroAware => zero_aware(search, &cohorts, level, on_progress)?,
        Encoding::Classic => classic(search, &cohorts, on_progress)?,
    };
    ensure!(histogram.len() <= UNREACHED.into(), "{} has values over 254, which is the limit", id.file_name());
    PatternTable::checked(image.seal(&TableKey::Pattern(id), histogram)?, id, cohorts)
}

fn zero_aware(
    mut search: Retrograde,
    cohorts: &Cohorts,
    level: Level,
    on_progress: OnProgress,
) -> Result<(Image, Vec<u64>)> {
    let mut marks = [search.blank_half(0)?, search.blank_half(1)?];
    loop {
        let depth = search.depth() + 1;
        if !search.advance((depth & 2 != 0).then_some(&mut marks[depth % 2])) {
            break;
        }
        on_progress(search.progress())?;
    }
    let layout = search.layout;
    let members = mem::take(&mut search.members);
    let histogram = mem::take(&mut search.histogram);
    // Its memory is given back before the image takes as much.
    drop(search);
    let mut image = Image::new(file::payload_bytes(cohorts, Encoding::ZeroAware))?;
    lay_out_by_rank(&marks, &members, layout, cast_slice_mut(image.payload()), level);
    Ok((image, histogram))
}

/// The search keeps a cohort's bits together, and the file keeps a rank's entries together in a row. So a task
/// takes one block of every cohort, and the rows of that block's eight words.
fn rows_by_block<T>(payload: &mut [T], row: usize, layout: BitLayout) -> Vec<[&mut [T]; BLOCK_WORDS]> {
    let mut tasks: Vec<[&mut [T]; BLOCK_WORDS]> = (0..layout.blocks()).map(|_| Default::default()).collect();
    let mut words: Vec<usize> = (0..layout.blocks() * BLOCK_WORDS).collect();
    words.sort_by_cached_key(|&word| layout.ranks(word).start);
    let mut rest = payload;
    for word in words {
        let (rows, later) = rest.split_at_mut(layout.ranks(word).len() * row);
        (tasks[word / BLOCK_WORDS][word % BLOCK_WORDS], rest) = (rows, later);
    }
    tasks
}

fn lay_out_by_rank(
    marks: &[Zeroed<Block>; 2],
    members: &[(usize, usize)],
    layout: BitLayout,
    payload: &mut [u64],
    level: Level,
) {
    let row = row_words(members.len());
    rows_by_block(payload, row, layout).into_par_iter().enumerate().for_each(|(block, mut rows)| {
        let marks = [&marks[0][..], &marks[1][..]];
        with_cpu!(level, _cpu => {
            for (column, members) in members.chunks(64).enumerate() {
                let mut square = [Block::zeroed(); 64];
                for (bits, &(half, member)) in square.iter_mut().zip(members) {
                    *bits = marks[half][member * layout.blocks() + block];
                }
                transpose(&mut square);
                for (word, rows) in rows.iter_mut().enumerate() {
                    for (row, bits) in rows.chunks_exact_mut(row).zip(&square) {
                        row[column] = bits.0[word].to_le();
                    }
                }
            }
        });
    });
}

/// Transposes eight 64 by 64 bit matrices, one in each word of the blocks, by swapping ever smaller
/// quadrants.
#[inline(always)]
fn transpose(square: &mut [Block; 64]) {
    for width in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << width) + 1);
        for pair in 0..32 {
            let upper = pair / width * 2 * width + pair % width;
            let mut above = square[upper];
            let mut below = square[upper + width];
            for word in 0..BLOCK_WORDS {
                let differing = (above.0[word] >> width ^ below.0[word]) & low_columns;
                above.0[word] ^= differing << width;
                below.0[word] ^= differing;
            }
            (square[upper], square[upper + width]) = (above, below);
        }
    }
}

/// An entry gets the depth at which any cohort of its set first reaches it.
fn classic(mut search: Retrograde, cohorts: &Cohorts, on_progress: OnProgress) -> Result<(Image, Vec<u64>)> {
    let (layout, grid) = (search.layout, cohorts.grid);
    let sets = cohorts.records.len();
    let cohorts_by_set: Vec<(usize, usize)> = (grid.sets(cohorts.tiles).enumerate())
        .flat_map(|(at, set)| grid.regions(set).map(move |it| (at, cohorts.cohort(set, it.trailing_zeros() as usize))))
        .collect();
    let mut image = Image::new(file::payload_bytes(cohorts, Encoding::Classic))?;
    image.payload().fill(UNREACHED);
    let mut written = Zeroed::<Block>::new(sets * layout.blocks())?;
    let mut histogram = Vec::new();
    loop {
        let depth = search.depth() as u8;
        let grown: Vec<_> =
            cohorts_by_set.iter().filter_map(|&(set, it)| Some((set, search.just_grown(it)?))).collect();
        let write_new = |(block, (mut rows, written)): (usize, ([&mut [u8]; BLOCK_WORDS], &mut [Block]))| {
            let mut count = 0;
            for &(set, reached) in &grown {
                for ((rows, written), bits) in rows.iter_mut().zip(&mut written[set].0).zip(reached[block].0) {
                    let mut new = bits & !*written;
                    *written |= new;
                    while new != 0 {
                        rows[new.trailing_zeros() as usize * sets + set] = depth;
                        new &= new - 1;
                        count += 1_u64;
                    }
                }
            }
            count
        };
        let tasks = rows_by_block(image.payload(), sets, layout).into_par_iter().zip(written.par_chunks_mut(sets));
        histogram.push(tasks.enumerate().map(write_new).sum());
        on_progress(search.progress())?;
        if !search.advance(None) {
            break;
        }
    }
    while histogram.last() == Some(&0) {
        histogram.pop();
    }
    Ok((image, histogram))
}
