//! Exact numbers: the public [`Fraction`], and the integer tools under it.

pub(crate) mod cost;
mod euclid;
mod fraction;
mod natural;
mod products;
mod reduce;
#[cfg(test)]
mod tests;

pub(crate) use euclid::{gcd, gcd_u64, lcm, metered_gcd, small_multiple};
pub use fraction::Fraction;
pub(crate) use fraction::{ZERO, table_percent};
pub(crate) use natural::{Multiplier, Natural, inverse_mod_word};
pub(crate) use products::{fold_balanced, packed, product};
pub(crate) use reduce::{divide_by_content, reduce, reduce_all};
