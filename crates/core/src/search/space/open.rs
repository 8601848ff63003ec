//! The open list: the nodes that wait to be expanded. The lowest priority comes first, then the largest g, then the newest.
//!
//! Nodes of one priority and g form a stack, and all stacks are linked through one vector. With unit costs there are only
//! some hundreds of stacks, so finding the first costs next to nothing.

use std::{cmp::Reverse, collections::BTreeMap, iter, mem};

use super::{Reached, Turn};
use crate::{puzzle::Units, sys::prefetch};

const END: u32 = u32::MAX;

/// A node, and the one below it in its stack.
#[derive(Clone, Copy)]
struct Link<N> {
    node: N,
    turn: Turn,
    below: u32,
}

pub struct Open<N> {
    /// The top of each stack, by priority and g.
    tops: BTreeMap<(Units, Reverse<Units>), u32>,
    links: Vec<Link<N>>,
    /// The top of the stack of links that are not in use.
    vacant: u32,
    len: usize,
}

impl<N: Copy> Open<N> {
    pub fn new(root: Reached<N>, priority: Units) -> Self {
        let mut open = Open { tops: BTreeMap::new(), links: Vec::new(), vacant: END, len: 0 };
        open.push(root, priority);
        open
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The bytes that it holds, or a huge number once the links have run out, so that a memory limit ends the search first.
    pub fn bytes(&self) -> u64 {
        const BYTES_FOR_A_STACK: usize = 40;
        let bytes = size_of_val(&self.links[..]) + BYTES_FOR_A_STACK * self.tops.len();
        if self.links.len() < END as usize / 2 { bytes as u64 } else { u64::MAX / 4 }
    }

    #[inline(always)]
    pub fn push(&mut self, Reached { node, g, turn }: Reached<N>, priority: Units) {
        let top = self.tops.entry((priority, Reverse(g))).or_insert(END);
        let link = Link { node, turn, below: *top };
        if let Some(vacant) = self.links.get_mut(self.vacant as usize) {
            (*top, self.vacant) = (self.vacant, mem::replace(vacant, link).below);
        } else {
            *top = self.links.len() as u32;
            self.links.push(link);
        }
        self.len += 1;
    }

    pub fn lowest(&self) -> Option<Units> {
        self.tops.first_key_value().map(|(&(priority, _), _)| priority)
    }

    #[inline(always)]
    pub fn first(&self) -> Option<&N> {
        self.tops.first_key_value().map(|(_, &top)| &self.links[top as usize].node)
    }

    /// The first node, with its priority.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Reached<N>, Units)> {
        let mut stack = self.tops.first_entry()?;
        let ((priority, Reverse(g)), top) = (*stack.key(), *stack.get());
        let Link { node, turn, below } = self.links[top as usize];
        self.links[top as usize].below = mem::replace(&mut self.vacant, top);
        self.len -= 1;
        if below == END {
            stack.remove();
        } else {
            stack.insert(below);
            prefetch(self.links.as_ptr().wrapping_add(self.links[below as usize].below as usize));
        }
        Some((Reached { node, g, turn }, priority))
    }

    /// Every node with its priority, in the order in which they would be taken.
    pub fn iter(&self) -> impl Iterator<Item = (Reached<N>, Units)> {
        self.tops.iter().flat_map(|(&(priority, Reverse(g)), &top)| {
            let links = iter::successors(self.links.get(top as usize), |link| self.links.get(link.below as usize));
            links.map(move |&Link { node, turn, .. }| (Reached { node, g, turn }, priority))
        })
    }
}
