//! Exact answers from a [`Graph`]. Nothing here knows a game.
//!
//! `docs/algorithms.md` explains each engine, and why its result is proved.

mod backward;
mod block;
mod dense;
mod eliminate;
mod forward;
mod horizon;
mod ledger;
mod lift;
mod schedule;
#[cfg(test)]
mod tests;

pub(crate) use backward::chances_from_every_state;
pub(crate) use dense::solve_dense;
pub(crate) use forward::{Moments, chances, moments};
pub(crate) use horizon::{chances_within, length_distribution, quantile};

use crate::graph::{Graph, Layout, Slot};
use crate::limits::Meter;

/// What every engine works on.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) layout: &'a Layout,
    pub(crate) meter: &'a Meter,
}

impl Problem<'_> {
    /// The slot after the sinks. It gets a copy of all the chance that takes a step.
    fn clock(&self) -> Slot {
        self.layout.sinks().end
    }
}
