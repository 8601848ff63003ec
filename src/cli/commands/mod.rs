//! One module for each command, with its options.

pub mod build_pdb;
pub mod check;
pub mod compare;
pub mod devices;
pub mod generate;
pub mod inspect;
pub mod manual;
pub mod play;
pub mod share;
pub mod show;
pub mod solve;
pub mod tune;
pub mod verify;
