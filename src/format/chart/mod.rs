//! Answers as pictures. Floats set the lengths of bars here; every printed digit is exact.

mod bars;
#[cfg(feature = "svg")]
mod canvas;
#[cfg(feature = "svg")]
mod curve;
#[cfg(feature = "svg")]
mod distribution;
