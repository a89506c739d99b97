//! Odds as CSV.
