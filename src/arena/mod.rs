//! An explored game with choices, and best play in it.

mod explored;
mod policy;
mod table;

pub use explored::Arena;
pub use policy::Policy;
