//! From a game's rules to numbered states and rows of weights.

mod explorer;
mod outcomes;
mod states;

pub(crate) use explorer::{Explored, WORK_PER_STATE, endless, explore};
pub(crate) use outcomes::{Outcomes, outcome_bytes};
pub(crate) use states::{Key, States};
