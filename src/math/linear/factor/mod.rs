//! Sparse LU factors without pivoting, in floats or modulo two primes.
//!
//! Pivots with much the same neighbours are taken together as a supernode (*node* for short), so
//! that the work is on small dense panels, four entries at a time, in vector registers.

mod field;
mod numeric;
mod plan;
mod solve;

pub(super) use field::{Field, Floats, MOST_TERMS};
pub(super) use numeric::Factors;
pub(super) use plan::Plan;
