//! An explored game of pure chance, and the questions that it answers.

mod decimals;
mod explored;
mod skeleton;
mod totals;

pub use explored::Chain;
pub(crate) use skeleton::{length_of, odds_of};
