//! Answers and explored games in the forms that people and other programs read.

mod chart;
mod csv;
