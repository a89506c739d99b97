//! A game with its words taken away: numbered states, and integer weights between them.

mod components;
mod layout;

use dashu_int::UBig;

pub(crate) use layout::{Layout, Slot};

use crate::error::Error;
use crate::limits::{Held, Meter};
use crate::number::{Multiplier, cost, divide_by_content, gcd_u64};

/// States are numbered in the order of their discovery.
pub(crate) type StateId = u32;

pub(crate) const START: StateId = 0;

/// The most states, and the most branches, that `u32` ids can number with room to spare.
pub(crate) const MAX_IDS: usize = 1 << 30;

/// An edge's weight from here up is this much plus an index into the large weights.
const LARGE: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) target: StateId,
    weight: u32,
}

/// How a state without edges ends the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Outcome(u32),
    Draw,
}

/// Each state's row has distinct targets in rising order, and positive weights.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    row_starts: Vec<u32>,
    edges: Vec<Edge>,
    large_weights: Vec<UBig>,
    endings: Vec<(StateId, Ending)>,
    outcomes: usize,
}

impl Graph {
    pub(crate) fn new() -> Self {
        Self {
            row_starts: vec![0],
            edges: Vec::new(),
            large_weights: Vec::new(),
            endings: Vec::new(),
            outcomes: 0,
        }
    }

    pub(crate) fn states(&self) -> usize {
        self.row_starts.len() - 1
    }

    pub(crate) fn state_ids(&self) -> std::ops::Range<StateId> {
        0..self.states() as StateId
    }

    pub(crate) fn outcomes(&self) -> usize {
        self.outcomes
    }

    #[inline]
    pub(crate) fn row(&self, state: StateId) -> &[Edge] {
        let state = state as usize;
        &self.edges[self.row_starts[state] as usize..self.row_starts[state + 1] as usize]
    }

    #[inline]
    pub(crate) fn weight(&self, edge: Edge) -> Multiplier<'_> {
        match edge.weight.checked_sub(LARGE) {
            None => Multiplier::Word(edge.weight.into()),
            Some(index) => (&self.large_weights[index as usize]).into(),
        }
    }

    /// The sum of a state's weights.
    #[inline]
    pub(crate) fn total(&self, state: StateId) -> UBig {
        self.sum(self.row(state).iter())
    }

    /// The sum of a state's weights, without its edge to itself.
    #[inline]
    pub(crate) fn leaving(&self, state: StateId) -> UBig {
        self.sum(self.row(state).iter().filter(|edge| edge.target != state))
    }

    #[inline]
    fn sum<'a>(&self, edges: impl Iterator<Item = &'a Edge> + Clone) -> UBig {
        if self.large_weights.is_empty() {
            return edges.map(|edge| u64::from(edge.weight)).sum::<u64>().into();
        }
        edges.map(|&edge| self.weight(edge).to_ubig()).sum()
    }

    pub(crate) fn ending(&self, state: StateId) -> Option<Ending> {
        let index = self.endings.binary_search_by_key(&state, |&(id, _)| id).ok()?;
        Some(self.endings[index].1)
    }

    /// Adds the next state, as one that ends the game.
    pub(crate) fn push_ending(&mut self, ending: Ending, memory: &mut Held) -> Result<(), Error> {
        let state = self.states() as StateId;
        memory.push(&mut self.endings, (state, ending))?;
        self.close_row(memory)
    }

    /// Adds the next state, with these branches in lowest terms: smaller totals solve faster.
    #[inline]
    pub(crate) fn push_row(
        &mut self,
        row: &mut Vec<(StateId, u64)>,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        if row.iter().try_fold(0u64, |total, &(_, weight)| total.checked_add(weight)).is_none() {
            return self.push_big_row(
                row.iter().map(|&(target, weight)| (target, weight.into())).collect(),
                memory,
                meter,
            );
        }
        merge_repeats(row);
        let common = row
            .iter()
            .fold(0, |common, &(_, weight)| if common == 1 { 1 } else { gcd_u64(common, weight) });
        for &(target, weight) in &*row {
            let weight = if common == 1 { weight } else { weight / common };
            match u32::try_from(weight) {
                Ok(weight) if weight < LARGE => {
                    memory.push(&mut self.edges, Edge { target, weight })?;
                }
                _ => self.push_large_edge(target, weight.into(), memory)?,
            }
        }
        self.close_row(memory)
    }

    /// [`push_row`](Self::push_row), for weights of any size.
    pub(crate) fn push_big_row(
        &mut self,
        mut row: Vec<(StateId, UBig)>,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        merge_repeats(&mut row);
        let mut total = row.iter().map(|(_, weight)| weight).sum();
        divide_by_content(&mut total, row.iter_mut().map(|(_, weight)| weight), meter)?;
        for (target, weight) in row {
            self.push_large_edge(target, weight, memory)?;
        }
        self.close_row(memory)
    }

    fn push_large_edge(
        &mut self,
        target: StateId,
        weight: UBig,
        memory: &mut Held,
    ) -> Result<(), Error> {
        let edge = Edge { target, weight: LARGE + self.large_weights.len() as u32 };
        memory.add(cost::bytes(cost::words(&weight)))?;
        memory.push(&mut self.large_weights, weight)?;
        memory.push(&mut self.edges, edge)
    }

    #[inline]
    fn close_row(&mut self, memory: &mut Held) -> Result<(), Error> {
        if self.edges.len() > MAX_IDS {
            return Err(Error::question(format!(
                "the game has more than {MAX_IDS} branches, which no limit admits"
            )));
        }
        memory.push(&mut self.row_starts, self.edges.len() as u32)
    }

    /// Gives outcome `i` the number `numbers[i]`.
    pub(crate) fn renumber_outcomes(&mut self, numbers: &[u32]) {
        self.outcomes = numbers.len();
        for (_, ending) in &mut self.endings {
            if let Ending::Outcome(number) = ending {
                *number = numbers[*number as usize];
            }
        }
    }
}

/// Sorts by key, and adds up the values of equal keys.
#[inline]
pub(crate) fn merge_repeats<W: for<'a> std::ops::AddAssign<&'a W>>(row: &mut Vec<(u32, W)>) {
    if row.is_sorted_by(|a, b| a.0 < b.0) {
        return;
    }
    if let [first, second] = &mut row[..]
        && first.0 > second.0
    {
        return std::mem::swap(first, second);
    }
    row.sort_unstable_by_key(|&(key, _)| key);
    row.dedup_by(|repeat, kept| {
        if repeat.0 == kept.0 {
            kept.1 += &repeat.1;
        }
        repeat.0 == kept.0
    });
}
