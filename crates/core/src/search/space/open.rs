//! The open list: the nodes that wait to be expanded. The lowest rank comes first, then the largest g, then the newest.
//!
//! Nodes of one rank and g form a stack, and all stacks are linked through one vector. With unit costs there are only
//! some hundreds of stacks, so finding the first costs next to nothing.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::puzzle::Units;

const END: u32 = u32::MAX;

pub(crate) struct Open<N> {
    /// The top of each stack, by rank and g.
    tops: BTreeMap<(Units, Reverse<Units>), u32>,
    /// Each node, with the one below it.
    links: Vec<(N, u32)>,
    /// The top of the stack of links that are not in use.
    vacant: u32,
    len: usize,
}

impl<N: Copy> Open<N> {
    pub fn new(root: N, rank: Units) -> Self {
        Open { tops: BTreeMap::from([((rank, Reverse(0)), 0)]), links: vec![(root, END)], vacant: END, len: 1 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// It is the largest number once the links have run out, so that a memory limit ends the search first.
    pub fn bytes(&self) -> u64 {
        const BYTES_FOR_A_STACK: usize = 40;
        let bytes = size_of_val(&self.links[..]) + BYTES_FOR_A_STACK * self.tops.len();
        if self.links.len() < END as usize / 2 { bytes as u64 } else { u64::MAX / 4 }
    }

    #[inline(always)]
    pub fn push(&mut self, node: N, rank: Units, g: Units) {
        let top = self.tops.entry((rank, Reverse(g))).or_insert(END);
        let link = (node, *top);
        if let Some(vacant) = self.links.get_mut(self.vacant as usize) {
            (*top, self.vacant) = (self.vacant, std::mem::replace(vacant, link).1);
        } else {
            *top = self.links.len() as u32;
            self.links.push(link);
        }
        self.len += 1;
    }

    pub fn lowest_rank(&self) -> Option<Units> {
        self.tops.first_key_value().map(|(&(rank, _), _)| rank)
    }

    #[inline(always)]
    pub fn first(&self) -> Option<&N> {
        self.tops.first_key_value().map(|(_, &top)| &self.links[top as usize].0)
    }

    /// The first node, with its rank and its g.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(N, Units, Units)> {
        let mut stack = self.tops.first_entry()?;
        let ((rank, Reverse(g)), top) = (*stack.key(), *stack.get());
        let (node, below) = self.links[top as usize];
        (self.links[top as usize].1, self.vacant, self.len) = (self.vacant, top, self.len - 1);
        if below == END {
            stack.remove();
        } else {
            stack.insert(below);
            crate::sys::prefetch(self.links.as_ptr().wrapping_add(self.links[below as usize].1 as usize));
        }
        Some((node, rank, g))
    }

    /// Every node with its rank, in the order in which they would be taken.
    pub fn iter(&self) -> impl Iterator<Item = (N, Units)> {
        self.tops.iter().flat_map(|(&(rank, _), &top)| {
            let links =
                std::iter::successors(self.links.get(top as usize), |(_, below)| self.links.get(*below as usize));
            links.map(move |&(node, _)| (node, rank))
        })
    }
}
