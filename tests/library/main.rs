//! The library, tested against independent truth.

mod claims;
mod dialects;
mod exhaustive;
mod heuristics;
mod limits;
mod reader;
mod search;
mod study;
mod truth;
mod variants;
