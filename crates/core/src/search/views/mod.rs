//! Chooses the views for a hard board from a catalogue of partitions, by sampling its tree.
//!
//! Every partition gives a lower bound, so the choice changes only how many nodes an iteration makes.

mod choice;
mod sample;
mod survivors;

pub(crate) use sample::SampledTree;
