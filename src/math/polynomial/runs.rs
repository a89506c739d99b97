//! Products and powers of polynomials whose coefficients come in runs of equal ones, as those of
//! dice do. Multiplied by `1 - p`, such a polynomial has a term only where a run starts or ends.

use super::Whole;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::counting::{bits_of_power, power};
use crate::math::number::{Int, cost};

impl Whole {
    /// The product with `1 - p`.
    pub(crate) fn differences(&self) -> Self {
        let zero = &Int::ZERO;
        let pairs = self.iter().chain([zero]).zip([zero].into_iter().chain(self.iter()));
        pairs.map(|(own, before)| own - before).collect()
    }

    /// The product, at a cost that goes by the runs of `other` if they are few.
    pub(crate) fn times_runs(&self, other: &Self, meter: &Meter) -> Result<Self, Error> {
        let steps = other.differences();
        if steps.terms().count() + 2 >= other.terms().count() {
            return self.times(other, meter);
        }
        let mut product = self.times(&steps, meter)?;
        meter.spend(product.work(1))?;
        product.take_complement();
        Ok(product)
    }

    /// The power of a polynomial whose constant is positive.
    ///
    /// P = Aⁿ satisfies A·P′ = n·A′·P, which gives each coefficient from the earlier ones (J. C. P.
    /// Miller's recurrence). Both sides are first multiplied by (1 − p)², if that leaves fewer terms.
    pub(crate) fn power_of_runs(&self, exponent: u32, meter: &Meter) -> Result<Self, Error> {
        let mut sides = [self.clone(), self.derivative()];
        let sparse = sides.each_ref().map(|side| side.differences().differences());
        if sparse[0].terms().count() < self.terms().count() {
            sides = sparse;
        }
        let zero = Int::ZERO;
        let at = |side: usize, place: usize| sides[side].get(place).unwrap_or(&zero);
        // Each lag with its factor, and what that falls by from one coefficient to the next.
        let mut lags: Vec<(usize, Int, &Int)> = (1..sides[0].len())
            .filter(|&lag| !(at(0, lag).is_zero() && at(1, lag - 1).is_zero()))
            .map(|lag| (lag, at(1, lag - 1) * exponent + at(0, lag) * lag, at(0, lag)))
            .collect();

        let length = (self.degree() as u64).saturating_mul(exponent.into()).saturating_add(1);
        let size = bits_of_power(&self.norm(), exponent.into()) / 64 + 1;
        let each = (lags.len() as u64 + 2)
            .saturating_mul(2 * cost::product(size, self.longest_bits() as u64 / 64 + 1));
        let half = length.saturating_mul(size) / 2;
        let by_squaring = cost::product(half, half).saturating_add(length.saturating_mul(1000));
        if by_squaring < length.saturating_mul(each) / 2 {
            return self.power(exponent.into(), meter);
        }
        meter.foresee(length.saturating_mul(each) / 2)?;
        let _memory = meter.hold(length.saturating_mul(cost::bytes(size)))?;
        let mut all = vec![power(&self[0], exponent, meter)?];
        for place in 1..length as usize {
            let (mut sum, mut work) = (Int::ZERO, 0);
            for (lag, factor, fall) in &mut lags {
                *factor -= *fall;
                if let Some(earlier) = place.checked_sub(*lag).map(|earlier| &all[earlier]) {
                    work += 2 * cost::product(earlier.words(), factor.words());
                    sum += earlier * &*factor;
                }
            }
            meter.spend(work + cost::quotient(sum.words(), self[0].words()))?;
            all.push(sum / (&self[0] * place));
        }
        Ok(all.into_iter().collect())
    }
}
