//! The example's two forms of Ur.

#[path = "../../examples/ur/by_mover.rs"]
mod by_mover;
#[path = "../../examples/ur/rules.rs"]
pub mod rules;

pub use by_mover::ur;
