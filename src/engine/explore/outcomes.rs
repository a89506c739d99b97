//! Numbers a game's outcomes as they are found.

use std::collections::BTreeMap;

use crate::base::error::Error;
use crate::base::index::{Id, numbered};
use crate::base::limits::{Held, bytes_of};
use crate::engine::graph::OutcomeId;
use crate::math::number::Fraction;

/// Roughly what an outcome takes: its place in a map and in a list, a short label and its chance.
pub(crate) const fn outcome_bytes<O>() -> u64 {
    bytes_of::<O>(3) + bytes_of::<String>(3) + bytes_of::<Fraction>(2)
}

pub(crate) struct Outcomes<O>(BTreeMap<O, usize>);

impl<O> Default for Outcomes<O> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<O: Clone + Ord> Outcomes<O> {
    pub(crate) fn new(listed: Vec<O>, memory: &mut Held) -> Result<Self, Error> {
        let mut outcomes = Self::default();
        listed.into_iter().try_for_each(|outcome| outcomes.add(outcome, memory).map(drop))?;
        Ok(outcomes)
    }

    /// As [`add`](Self::add), which copies only a new one.
    pub(crate) fn number(&mut self, outcome: &O, memory: &mut Held) -> Result<OutcomeId, Error> {
        match self.0.get(outcome) {
            Some(&number) => Ok(OutcomeId::new(number)),
            None => self.add(outcome.clone(), memory),
        }
    }
}

impl<O: Ord> Outcomes<O> {
    /// The outcome's number, in the order of discovery.
    pub(crate) fn add(&mut self, outcome: O, memory: &mut Held) -> Result<OutcomeId, Error> {
        let next = self.0.len();
        let number = *self.0.entry(outcome).or_insert(next);
        if number == next {
            memory.add(outcome_bytes::<O>())?;
        }
        Ok(OutcomeId::new(number))
    }

    /// The outcomes in their own order, and the place there of each number.
    pub(crate) fn sorted(self) -> (Vec<O>, Vec<OutcomeId>) {
        let mut places = vec![OutcomeId::default(); self.0.len()];
        for (place, &number) in numbered(self.0.values()) {
            places[number] = place;
        }
        (self.0.into_keys().collect(), places)
    }
}
