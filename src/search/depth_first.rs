//! One iteration of IDA*, a node at a time. Unordered, this is the textbook search, and its counts are the
//! published ones.

use super::{
    Verdict,
    automaton::{Automaton, State},
    meter::Meter,
    tree::Spot,
};
use crate::{Move, Position, Slide, heuristic::Estimator, sys::Cpu};

pub(super) struct DepthFirst<'a, 'm, E> {
    estimator: &'a E,
    automaton: &'a Automaton,
    meter: &'a mut Meter<'m>,
    /// Hears each solution, and returns whether to look for more.
    visit: &'a mut dyn FnMut(&[Move]) -> bool,
    /// By depth, as long as the bound.
    path: Vec<Move>,
    solution: Option<Vec<Move>>,
    least_excess: u32,
}

impl<'a, 'm, E: Estimator> DepthFirst<'a, 'm, E> {
    pub fn new(
        estimator: &'a E,
        automaton: &'a Automaton,
        meter: &'a mut Meter<'m>,
        visit: &'a mut dyn FnMut(&[Move]) -> bool,
    ) -> Self {
        DepthFirst { estimator, automaton, meter, visit, path: Vec::new(), solution: None, least_excess: u32::MAX }
    }

    pub fn run<C: Cpu>(
        mut self,
        cpu: C,
        mut spot: Spot<E::State>,
        prefix: &[Move],
        bound: u32,
        ordered: bool,
    ) -> Verdict {
        let cost = prefix.len() as u32 + self.estimator.value(&spot.state);
        if cost > bound {
            return Verdict::Exhausted(cost - bound);
        }
        self.path = prefix.to_vec();
        self.path.resize(bound as usize + 1, Move::Up);
        let left = bound - prefix.len() as u32;
        let finished = match ordered {
            true => self.descend::<C, true>(cpu, &mut spot.position, &spot.state, spot.pruning, left),
            false => self.descend::<C, false>(cpu, &mut spot.position, &spot.state, spot.pruning, left),
        };
        Verdict::of(self.solution, finished, self.least_excess)
    }

    /// Searches below a node that has `left` moves to spend. Returns whether to go on.
    fn descend<C: Cpu, const ORDERED: bool>(
        &mut self,
        cpu: C,
        position: &mut Position,
        state: &E::State,
        pruning: State,
        left: u32,
    ) -> bool {
        cpu.run(
            #[inline(always)]
            || {
                let depth = self.path.len() - 1 - left as usize;
                if self.estimator.value(state) == 0 && position.is_solved() {
                    return self.report(depth);
                }
                self.meter.expanded += 1;
                let mut waiting = [None; 4];
                let moves = self.automaton.moves(pruning, position.blank());
                // The later children's reads overlap the first one's.
                for step in Move::each_in(moves & moves.wrapping_sub(1)) {
                    self.estimator.prefetch(state, position, position.slide_for(step));
                }
                for step in Move::each_in(moves) {
                    if !self.meter.allows(1) {
                        return false;
                    }
                    let slide = position.slide_for(step);
                    let child = self.judge(position, state, slide);
                    let cost = self.estimator.value(&child) + 1;
                    if cost > left {
                        self.least_excess = self.least_excess.min(cost - left);
                    } else if ORDERED {
                        waiting[step as usize] = Some(child);
                    } else if !self.enter::<C, ORDERED>(cpu, position, (step, &child), pruning, left) {
                        return false;
                    }
                }
                while let Some(step) = self.most_promising(&waiting).filter(|_| ORDERED) {
                    let child = waiting[step as usize].take().expect("it was waiting");
                    if !self.enter::<C, ORDERED>(cpu, position, (step, &child), pruning, left) {
                        return false;
                    }
                }
                true
            },
        )
    }

    #[inline(always)]
    fn judge(&self, position: &mut Position, state: &E::State, slide: Slide) -> E::State {
        if !E::READS_POSITION {
            return self.estimator.slide(state, position, slide);
        }
        position.apply(slide);
        let child = self.estimator.slide(state, position, slide);
        position.apply(slide.reversed());
        child
    }

    #[inline(always)]
    fn enter<C: Cpu, const ORDERED: bool>(
        &mut self,
        cpu: C,
        position: &mut Position,
        (step, child): (Move, &E::State),
        pruning: State,
        left: u32,
    ) -> bool {
        let depth = self.path.len() - 1 - left as usize;
        self.path[depth] = step;
        let slide = position.step(step);
        let go_on = self.descend::<C, ORDERED>(cpu, position, child, self.automaton.after(pruning, step), left - 1);
        position.apply(slide.reversed());
        go_on
    }

    #[inline(always)]
    fn most_promising(&self, waiting: &[Option<E::State>; 4]) -> Option<Move> {
        let guesses = Move::ALL.into_iter().zip(waiting);
        guesses.filter_map(|(step, child)| Some((self.estimator.guess(child.as_ref()?), step))).min().map(|it| it.1)
    }

    #[cold]
    fn report(&mut self, depth: usize) -> bool {
        let go_on = (self.visit)(&self.path[..depth]);
        self.solution = (!go_on).then(|| self.path[..depth].to_vec());
        go_on
    }
}
