//! Odds as whole numbers of ways over one total, which is how they are calculated with. Nothing is
//! brought to lowest terms until the end.

mod pool;
mod sums;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Debug;

use super::{Odds, Shares};
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, bytes_of};
use crate::base::text;
use crate::math::number::{Fraction, metered_gcd, metered_lcm, reduce_all, times};
use crate::math::number::{Int, cost};

/// The work of making an outcome, and finding its place among the others.
const LOOKUP_WORK: u64 = 100;

/// The product of the primes up to 47.
const SMALL_PRIMES: u64 = 614_889_782_588_491_410;

/// Each possible outcome, in rising order, with its number of ways.
pub(crate) struct Counts<O> {
    pub(crate) entries: Vec<(O, Int)>,
    /// All the ways. They are more than those of the entries if some outcomes have been left out.
    pub(crate) total: Int,
    _memory: Held,
}

impl<O> Counts<O> {
    pub(crate) fn new(entries: Vec<(O, Int)>, total: Int, meter: &Meter) -> Result<Self, Error> {
        let bytes: u64 = entries.iter().map(|(_, ways)| ways.bytes()).sum();
        meter.spend(bytes / 2)?;
        Ok(Self { _memory: meter.hold(bytes + bytes_of::<O>(entries.len()))?, entries, total })
    }

    /// Outcomes of which none has been left out.
    pub(crate) fn of_all(entries: Vec<(O, Int)>, meter: &Meter) -> Result<Self, Error> {
        let total = entries.iter().map(|(_, ways)| ways).sum();
        Self::new(entries, total, meter)
    }

    pub(crate) fn sure(outcome: O, meter: &Meter) -> Result<Self, Error> {
        Self::new(vec![(outcome, Int::ONE)], Int::ONE, meter)
    }

    /// The memory that an outcome takes on its way into an answer, if counts have this many words.
    pub(crate) fn bytes_per_outcome(words: u64) -> u64 {
        let inline = size_of::<O>() + size_of::<Fraction>() + 2 * size_of::<String>();
        cost::bytes(words).saturating_mul(2).saturating_add(inline as u64)
    }

    /// Refuses now if an answer with so many outcomes, and a total of so many bits, cannot fit.
    pub(crate) fn foresee(outcomes: u64, bits: u64, meter: &Meter) -> Result<(), Error> {
        let size = bits / 64 + 1;
        meter.hold(outcomes.saturating_mul(Self::bytes_per_outcome(size)))?;
        meter.foresee(outcomes.saturating_mul(cost::product(size, size)).saturating_mul(10))
    }

    pub(crate) fn map<P: Ord + Debug>(
        &self,
        mut map: impl FnMut(&O) -> P,
        meter: &Meter,
    ) -> Result<Counts<P>, Error> {
        self.map_by(&mut map, meter)
    }

    fn map_by<P: Ord + Debug>(
        &self,
        map: &mut dyn FnMut(&O) -> P,
        meter: &Meter,
    ) -> Result<Counts<P>, Error> {
        let mut sum = Histogram::new(meter);
        self.entries.iter().try_for_each(|(outcome, ways)| sum.add(map(outcome), ways.clone()))?;
        sum.over(self.total.clone())
    }

    pub(crate) fn combine<P, Q: Ord + Debug>(
        &self,
        other: &Counts<P>,
        mut join: impl FnMut(&O, &P) -> Q,
        meter: &Meter,
    ) -> Result<Counts<Q>, Error> {
        let pairs = (self.entries.len() as u64).saturating_mul(other.entries.len() as u64);
        let each = cost::product(self.total.words() / 2, other.total.words() / 2) + LOOKUP_WORK;
        meter.foresee(pairs.saturating_mul(each))?;
        let mut sum = Histogram::new(meter);
        for (first, ways) in &self.entries {
            for (second, further) in &other.entries {
                sum.add(join(first, second), times(ways, further, meter)?)?;
            }
        }
        sum.over(times(&self.total, &other.total, meter)?)
    }

    pub(crate) fn and_then<P: Ord + Debug>(
        &self,
        next: &mut dyn FnMut(&O) -> Result<Counts<P>, Error>,
        meter: &Meter,
    ) -> Result<Counts<P>, Error> {
        let (mut sum, mut common) = (Histogram::new(meter), Int::ONE);
        for (outcome, ways) in &self.entries {
            let part = next(outcome)?;
            let factor = times(sum.widen(&mut common, &part.total)?, ways, meter)?;
            for (outcome, further) in part.entries {
                sum.add(outcome, times(further, &factor, meter)?)?;
            }
        }
        sum.over(times(&self.total, common, meter)?)
    }

    /// Divides out what all the ways have in common, which a power would multiply.
    fn in_lowest_terms(&self, meter: &Meter) -> Result<(Vec<Int>, Int), Error> {
        let mut common = self.total.clone();
        for (_, ways) in &self.entries {
            if !common.is_one() {
                common = metered_gcd(&common, ways, meter)?;
            }
        }
        Ok((self.entries.iter().map(|(_, ways)| ways / &common).collect(), &self.total / &common))
    }

    /// No outcome may have been left out.
    pub(crate) fn into_odds(self, meter: &Meter) -> Result<Odds<O>, Error>
    where
        O: Debug,
    {
        let Self { entries, total, _memory: held } = self;
        drop(held);
        let each = Self::bytes_per_outcome(total.words());
        let _memory = meter.hold(each.saturating_mul(entries.len() as u64))?;
        let (outcomes, ways): (Vec<O>, _) = entries.into_iter().unzip();
        let labels = outcomes.iter().map(text::debug_words).collect();
        Ok(Odds::new(outcomes, labels, Shares::of_outcomes(chances(ways, &total, meter)?)))
    }
}

/// The totals of dice are products of small primes, and those cancel without a long gcd.
fn chances(ways: Vec<Int>, total: &Int, meter: &Meter) -> Result<Vec<Fraction>, Error> {
    let base = metered_gcd(total, &SMALL_PRIMES.into(), meter)?;
    let (mut rest, mut part) = (total.clone(), base.clone());
    while !part.is_one() {
        rest /= &part;
        part = metered_gcd(&rest, &part.sqr(), meter)?;
    }
    if !rest.is_one() || total.words() == 1 {
        return reduce_all(ways, total, meter);
    }
    let reduce = |ways: Int| {
        meter.spend(200 + cost::product(total.words(), total.words()))?;
        Ok(Fraction::from_smooth_parts(&ways, total, &base))
    };
    ways.into_iter().map(reduce).collect()
}

/// Adds up the ways of outcomes that come in any order.
pub(crate) struct Histogram<'m, O> {
    ways: BTreeMap<O, Int>,
    room: Room,
    meter: &'m Meter,
}

impl<'m, O: Ord + Debug> Histogram<'m, O> {
    pub(crate) fn new(meter: &'m Meter) -> Self {
        Self { ways: BTreeMap::new(), room: Room::new(meter), meter }
    }

    pub(crate) fn add(&mut self, outcome: O, ways: Int) -> Result<(), Error> {
        self.meter.spend(LOOKUP_WORK + ways.words())?;
        match self.ways.entry(outcome) {
            Entry::Occupied(mut known) => *known.get_mut() += ways,
            Entry::Vacant(_) if ways.is_zero() => {}
            Entry::Vacant(place) => {
                self.room.add(place.key(), ways.bytes())?;
                place.insert(ways);
            }
        }
        Ok(())
    }

    /// Makes `common`, the denominator so far, a multiple of another, and tells which multiple.
    pub(crate) fn widen(&mut self, common: &mut Int, other: &Int) -> Result<Int, Error> {
        let wider = metered_lcm(common, other, self.meter)?;
        if wider != *common {
            let growth = wider.bytes() - common.bytes();
            self.room.memory.add(growth.saturating_mul(self.ways.len() as u64))?;
            let factor = &wider / &*common;
            for ways in self.ways.values_mut() {
                *ways = times(&*ways, &factor, self.meter)?;
            }
            *common = wider;
        }
        self.meter.spend(cost::quotient(common.words(), other.words())).map(|()| &*common / other)
    }

    pub(crate) fn over(self, total: Int) -> Result<Counts<O>, Error> {
        drop(self.room);
        Counts::new(self.ways.into_iter().collect(), total, self.meter)
    }
}

/// The memory of a search tree whose keys are a user's values.
struct Room {
    memory: Held,
    keys: u64,
    /// A guess at what one key owns, from the length of a recent one's `Debug` form.
    heap: u64,
}

impl Room {
    fn new(meter: &Meter) -> Self {
        Self { memory: meter.memory(), keys: 0, heap: 0 }
    }

    fn add<K: Debug>(&mut self, key: &K, value_bytes: u64) -> Result<(), Error> {
        if std::mem::needs_drop::<K>() && self.keys.is_multiple_of(64) {
            self.heap = 16 + 3 * format!("{key:?}").len() as u64;
        }
        self.keys += 1;
        // A tree's nodes may be half empty.
        self.memory.add(bytes_of::<(K, Int)>(2) + self.heap + value_bytes)
    }
}
