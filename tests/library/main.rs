//! The library, tested against independent truth.

mod algorithms;
mod beam;
mod claims;
mod dialects;
mod dijkstra;
mod exhaustive;
mod heuristics;
mod limits;
mod own_work;
mod reader;
mod search;
mod study;
mod truth;
mod variants;
