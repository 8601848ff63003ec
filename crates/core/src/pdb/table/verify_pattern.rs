//! Proves a table right by finding every depth again, one entry and one edge at a time.
//!
//! It would not do to check that each entry has a neighbour one lower. A stored bit says only whether an entry is above
//! or below its neighbours, so a wrong bit turns a hollow into a peak, and every entry may still have a way down.
//!
//! This search numbers entries as the builder does, by `Cohorts` and `moved_ranks`, so it cannot find a fault in those.
//! The tests of this module cover them, against a naive builder that shares nothing.

use std::{collections::HashMap, mem};

use rayon::prelude::*;

use super::{OnProgress, PatternTable, UNREACHED, file};
use crate::{
    Move, Result,
    pdb::index::{
        cells_in,
        order::{FACTORIALS, moved_ranks, place},
    },
    sys::Zeroed,
};

impl PatternTable {
    pub fn verify(&self, on_progress: OnProgress) -> Result<()> {
        let mut proof = Proof::new(self)?;
        let entries = (self.cohorts.count * proof.orders) as f64;
        let mut reached = 0;
        loop {
            reached += proof.check_frontier()?;
            on_progress(reached as f64 / entries)?;
            if !proof.advance() {
                return proof.check_the_rest();
            }
        }
    }
}

struct Proof<'a> {
    table: &'a PatternTable,
    orders: usize,
    /// In the bit set of one cohort.
    words: usize,
    cohorts: Vec<(u32, u32)>,
    /// The rank that each rank becomes, by the places between which a tile moves.
    moved: HashMap<(usize, usize), Vec<u32>>,
    reached: Zeroed<u64>,
    frontier: Zeroed<u64>,
    next: Zeroed<u64>,
    depth: usize,
    histogram: Vec<u64>,
    /// Entries that should be stored as a set bit.
    marked: u64,
}

fn ranks_in(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| cells_in(word).map(move |bit| at * 64 + bit))
}

/// The set, the blank's cell, and the moving tile's old and new places, after each move.
fn neighbours(table: &PatternTable, (set, region): (u32, u32)) -> impl Iterator<Item = (u32, usize, usize, usize)> {
    let shape = table.id.shape;
    cells_in(region).flat_map(move |blank| {
        let tiles = Move::ALL.into_iter().filter_map(move |step| shape.neighbour(blank, step));
        tiles.filter(move |tile| set >> tile & 1 == 1).map(move |tile| {
            let after = set ^ 1 << tile ^ 1 << blank;
            (after, tile, place(set, tile), place(after, blank))
        })
    })
}

impl<'a> Proof<'a> {
    fn new(table: &'a PatternTable) -> Result<Self> {
        let id = table.id;
        let cohorts = table.cohorts.list();
        let orders = FACTORIALS[id.tiles()] as usize;
        let words = orders.div_ceil(64);
        let mut moved = HashMap::new();
        for (.., from, to) in cohorts.iter().flat_map(|&cohort| neighbours(table, cohort)) {
            moved.entry((to, from)).or_insert_with(|| moved_ranks(id.tiles(), to, from).collect());
        }
        let bit_sets = || Zeroed::<u64>::new(cohorts.len() * words);
        let mut reached = bit_sets()?;
        let mut frontier = bit_sets()?;
        let next = bit_sets()?;
        let goal = table.cohorts.cohort(id.cells, id.blank) * words;
        (reached[goal], frontier[goal]) = (1, 1);
        Ok(Proof {
            table,
            orders,
            words,
            cohorts,
            moved,
            reached,
            frontier,
            next,
            depth: 0,
            histogram: Vec::new(),
            marked: 0,
        })
    }

    fn advance(&mut self) -> bool {
        let words = self.words;
        let frontier = &self.frontier[..];
        let active: Vec<bool> = frontier.par_chunks(words).map(|bits| bits.iter().any(|&word| word != 0)).collect();
        let bit_sets = self.next.par_chunks_mut(words).zip(self.reached.par_chunks_mut(words));
        let grown = bit_sets.zip(&self.cohorts).filter_map(|((next, reached), &cohort)| {
            next.fill(0);
            let mut touched = false;
            for (set, blank, from, to) in neighbours(self.table, cohort) {
                let neighbour = self.table.cohorts.cohort(set, blank);
                if active[neighbour] {
                    let back = &self.moved[&(to, from)];
                    for rank in ranks_in(&frontier[neighbour * words..][..words]) {
                        next[back[rank] as usize / 64] |= 1 << (back[rank] % 64);
                    }
                    touched = true;
                }
            }
            for (next, reached) in next.iter_mut().zip(reached).filter(|_| touched) {
                *next &= !*reached;
                *reached |= *next;
            }
            next.iter().find(|&&word| word != 0).map(drop)
        });
        let grew = grown.count() > 0;
        mem::swap(&mut self.frontier, &mut self.next);
        self.depth += 1;
        grew
    }

    /// Compares the entries at this depth with the table, and counts them.
    fn check_frontier(&mut self) -> Result<u64> {
        // A zero-aware table keeps a rank's bits together, so runs of cohorts are read a word at a time.
        const RUN: usize = 512;
        let check_run = |(run, bits): (usize, &[u64])| -> Result<(u64, u64)> {
            let (mut entries, mut counted) = (0, 0);
            for word in 0..self.words {
                for (cohort, bits) in (run * RUN..).zip(bits.chunks(self.words)) {
                    for bit in ranks_in(&bits[word..=word]) {
                        entries += 1;
                        counted += u64::from(self.check_entry(cohort, word * 64 + bit)?);
                    }
                }
            }
            Ok((entries, counted))
        };
        let runs = self.frontier.par_chunks(RUN * self.words).enumerate().map(check_run);
        let (entries, counted) = runs.try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        self.histogram.push(counted);
        self.marked += if self.depth & 2 == 0 { 0 } else { entries };
        Ok(entries)
    }

    /// Tells whether the entry counts in the histogram. Of a classic entry's regions, one counts: the
    /// first to be reached, and of those the lowest in number.
    fn check_entry(&self, cohort: usize, rank: usize) -> Result<bool> {
        let (set, region) = self.cohorts[cohort];
        let right = if self.table.is_zero_aware() {
            usize::from(self.table.bit(set, region.trailing_zeros() as usize, rank as u32)) == self.depth >> 1 & 1
        } else {
            let has = |bits: &[u64], cohort: usize| bits[cohort * self.words + rank / 64] >> (rank % 64) & 1 == 1;
            let first = self.table.cohorts.records[self.table.cohorts.set_rank(set)][0] as usize;
            let mut siblings = (first..self.cohorts.len()).take_while(|&other| self.cohorts[other].0 == set);
            if siblings.any(|other| has(&self.reached, other) && (other < cohort || !has(&self.frontier, other))) {
                return Ok(false);
            }
            usize::from(*self.table.byte(set, rank as u32)) == self.depth
        };
        let depth = self.depth;
        let fault =
            || format!("the entry for cells {set:#x}, blank region {region:#x} and order {rank} does not say {depth}");
        if right { Ok(true) } else { Err(file::damaged(&self.table.file.path, &fault())) }
    }

    fn check_the_rest(mut self) -> Result<()> {
        let table = self.table;
        let payload = table.payload();
        let (stored, expected) = if table.is_zero_aware() {
            (payload.par_iter().map(|byte| u64::from(byte.count_ones())).sum(), self.marked)
        } else {
            (payload.par_iter().filter(|&&value| value != UNREACHED).count() as u64, self.histogram.iter().sum())
        };
        while self.histogram.last() == Some(&0) {
            self.histogram.pop();
        }
        let path = &table.file.path;
        file::require(stored == expected, path, "it has values where no entry can be reached")?;
        file::require(self.histogram == table.file.histogram, path, "its histogram is wrong")
    }
}
