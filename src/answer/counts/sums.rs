//! Sums of independent whole numbers. Where the totals lie close together, the counts are the
//! coefficients of a polynomial, and a sum is a product of those.
//!
//! Callers keep the outcomes small enough that no sum passes an `i128`.

use super::Counts;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::counting::{bits_of_power, power, saturating_binomial};
use crate::math::number::{Int, fold_balanced, times};
use crate::math::polynomial::Whole;

/// A polynomial is used if it has no more than this many coefficients for each total that could be.
const SPARSEST: u64 = 8;

impl Counts<i128> {
    pub(crate) fn low(&self) -> i128 {
        self.entries[0].0
    }

    pub(crate) fn high(&self) -> i128 {
        self.entries[self.entries.len() - 1].0
    }

    pub(crate) fn negated(mut self) -> Self {
        self.entries.reverse();
        self.entries.iter_mut().for_each(|(outcome, _)| *outcome = -*outcome);
        self
    }

    /// The sum of unlike rolls.
    pub(crate) fn sum(terms: Vec<Self>, meter: &Meter) -> Result<Self, Error> {
        let totals: u64 = terms.iter().map(|term| term.entries.len() as u64 - 1).sum();
        let bits = terms.iter().map(|term| term.total.bits() as u64 - 1).sum();
        Self::foresee(totals + 1, bits, meter)?;
        fold_balanced(terms, |a, b| a.plus(&b, meter))?.map_or_else(|| Self::sure(0, meter), Ok)
    }

    pub(crate) fn plus(&self, other: &Self, meter: &Meter) -> Result<Self, Error> {
        let stride = other.stride(self.stride(0)).max(1);
        let pairs = (self.entries.len() as u64).saturating_mul(other.entries.len() as u64);
        let degrees = [self, other].map(|term| term.degree(stride));
        if degrees[0].saturating_add(degrees[1]) / SPARSEST > pairs {
            return self.combine(other, |a, b| a + b, meter);
        }
        let [long, short] = if degrees[0] >= degrees[1] { [self, other] } else { [other, self] };
        let product =
            long.polynomial(stride, meter)?.times_runs(&short.polynomial(stride, meter)?, meter)?;
        let total = times(&self.total, &other.total, meter)?;
        Self::of_polynomial(product, self.low() + other.low(), stride, total, meter)
    }

    /// The sum of so many like rolls.
    pub(crate) fn sum_of(&self, count: u32, meter: &Meter) -> Result<Self, Error> {
        let (ways, total) = self.in_lowest_terms(meter)?;
        let entries = self.entries.iter().map(|&(outcome, _)| outcome).zip(ways).collect();
        let die = Self::new(entries, total, meter)?;
        let (steps, rolls) = (die.entries.len() as u64 - 1, u64::from(count));
        Self::foresee(steps.saturating_mul(rolls) + 1, bits_of_power(&die.total, rolls), meter)?;
        let stride = die.stride(0).max(1);
        let most_totals = saturating_binomial(rolls + steps, steps);
        if count == 1 {
            Ok(die)
        } else if count > 0 && die.degree(stride).saturating_mul(rolls) / SPARSEST <= most_totals {
            let sum = die.polynomial(stride, meter)?.power_of_runs(count, meter)?;
            let total = power(&die.total, count, meter)?;
            Self::of_polynomial(sum, die.low() * i128::from(count), stride, total, meter)
        } else if steps < rolls {
            die.pool(count, count, 0, |sum, face, showing| sum + face * i128::from(showing), meter)
        } else {
            (0..count).try_fold(Self::sure(0, meter)?, |sum, _| sum.plus(&die, meter))
        }
    }

    /// The higher of two rolls.
    pub(crate) fn higher(&self, other: &Self, meter: &Meter) -> Result<Self, Error> {
        let mut sides = [self, other].map(|side| (side.entries.iter().peekable(), Int::ZERO));
        let (mut entries, mut below) = (Vec::new(), Int::ZERO);
        while let Some(next) = sides.iter_mut().filter_map(|(rest, _)| Some(rest.peek()?.0)).min() {
            for (rest, up_to) in &mut sides {
                *up_to +=
                    rest.next_if(|entry| entry.0 == next).map_or(&Int::ZERO, |entry| &entry.1);
            }
            let up_to = times(&sides[0].1, &sides[1].1, meter)?;
            entries.extend((up_to > below).then(|| (next, &up_to - &below)));
            below = up_to;
        }
        Self::new(entries, times(&self.total, &other.total, meter)?, meter)
    }

    /// The greatest common divisor of `stride` and the gaps between the outcomes.
    pub(crate) fn stride(&self, mut stride: i128) -> i128 {
        for pair in self.entries.windows(2) {
            let mut gap = pair[1].0 - pair[0].0;
            while gap != 0 && stride != 1 {
                (stride, gap) = (gap, stride % gap);
            }
        }
        stride
    }

    pub(crate) fn degree(&self, stride: i128) -> u64 {
        ((self.high() - self.low()) / stride).try_into().unwrap_or(u64::MAX)
    }

    /// The ways of the lowest outcome, of that plus `stride`, and so on.
    pub(crate) fn polynomial(&self, stride: i128, meter: &Meter) -> Result<Whole, Error> {
        let length = usize::try_from(self.degree(stride)).unwrap_or(usize::MAX).saturating_add(1);
        let mut all = meter.memory().filled(length, Int::ZERO)?;
        for (outcome, ways) in &self.entries {
            all[((outcome - self.low()) / stride) as usize] = ways.clone();
        }
        Ok(all.into_iter().collect())
    }

    pub(crate) fn of_polynomial(
        ways: Whole,
        low: i128,
        stride: i128,
        total: Int,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let possible = (0..).zip(ways).filter(|(_, ways)| !ways.is_zero());
        let entries = possible.map(|(place, ways)| (low + place * stride, ways));
        Self::new(entries.collect(), total, meter)
    }
}
