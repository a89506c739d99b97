//! Chances on their way forward through a [`Bracket`]. Only the nodes ahead hold a number.

use std::mem::take;

use super::bracket::{Bracket, Edge, START};
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, bytes_of};
use crate::math::number::{Int, cost};

/// The chance of reaching a node.
pub(super) struct Arrival {
    pub(super) all: Int,
    /// The part in which the holder has not just extended a streak.
    pub(super) fresh: Int,
}

#[derive(Clone, Default)]
struct Inbox {
    fresh: Int,
    extended: Int,
    /// The part of `extended` that is to go no further.
    dropped: Int,
}

pub(super) struct Flow<'a> {
    bracket: &'a Bracket,
    meter: &'a Meter,
    inboxes: Vec<Inbox>,
    /// The size of a number, and what it takes beyond its place in an inbox.
    words: u64,
    heap: u64,
    memory: Held,
}

impl<'a> Flow<'a> {
    pub(super) fn new(bracket: &'a Bracket, meter: &'a Meter) -> Result<Self, Error> {
        let (words, mut memory) = (bracket.denominator.words(), meter.memory());
        let inboxes = memory.filled(bracket.nodes.len(), Inbox::default())?;
        Ok(Self {
            bracket,
            meter,
            inboxes,
            words,
            heap: cost::bytes(words) - bytes_of::<Int>(1),
            memory,
        })
    }

    /// Begins a pass.
    pub(super) fn start(&mut self) -> Result<(), Error> {
        self.add(START, |inbox| &mut inbox.fresh, &self.bracket.denominator)
    }

    /// Sends a result its part, of `share` for each unit of its weight, and returns that.
    #[inline]
    pub(super) fn pass(&mut self, share: &Int, edge: &Edge) -> Result<Int, Error> {
        self.meter.spend(2 * cost::product(self.words, edge.weight.words()))?;
        let part = share * &edge.weight;
        self.add(
            edge.target,
            |inbox| if edge.extends { &mut inbox.extended } else { &mut inbox.fresh },
            &part,
        )?;
        Ok(part)
    }

    /// Stops some of the chance that a streak will bring to a node.
    #[inline]
    pub(super) fn drop_at(&mut self, node: usize, chance: &Int) -> Result<(), Error> {
        self.add(node, |inbox| &mut inbox.dropped, chance)
    }

    /// Empties a node that nothing more can reach.
    #[inline]
    pub(super) fn take(&mut self, node: usize) -> Result<Arrival, Error> {
        self.meter.spend(cost::quotient(self.words, 1))?;
        let Inbox { fresh, extended, dropped } = take(&mut self.inboxes[node]);
        if self.heap > 0 {
            let numbers =
                [&fresh, &extended, &dropped].into_iter().filter(|number| !number.is_zero());
            self.memory.resize(self.memory.bytes() - numbers.count() as u64 * self.heap)?;
        }
        Ok(Arrival { all: extended - dropped + &fresh, fresh })
    }

    #[inline]
    fn add(
        &mut self,
        node: usize,
        field: impl FnOnce(&mut Inbox) -> &mut Int,
        chance: &Int,
    ) -> Result<(), Error> {
        let sum = field(&mut self.inboxes[node]);
        if self.heap > 0 && sum.is_zero() && !chance.is_zero() {
            self.memory.add(self.heap)?;
        }
        *sum += chance;
        Ok(())
    }
}
