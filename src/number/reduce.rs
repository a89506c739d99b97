//! Bringing the engines' numerators and denominators to lowest terms, on the meter.

use dashu_int::UBig;
use smallvec::SmallVec;

use super::cost::{self, words};
use super::{Fraction, metered_gcd};
use crate::error::Error;
use crate::limits::{Meter, Stage};

/// From this many numerators, and this many words, one shared gcd beats one each.
const SHARED_GCD_COUNT: usize = 4;
const SHARED_GCD_WORDS: u64 = 4;

pub(crate) fn reduce(
    numerator: UBig,
    denominator: &UBig,
    meter: &Meter,
) -> Result<Fraction, Error> {
    cancel(numerator, denominator, denominator, meter)
}

/// Reduces many fractions that have one denominator.
pub(crate) fn reduce_all(
    numerators: Vec<UBig>,
    denominator: &UBig,
    meter: &Meter,
) -> Result<Vec<Fraction>, Error> {
    let stage = meter.enter(Stage::Reducing, Some(numerators.len() as u64))?;
    let size = words(denominator);
    let positive = || numerators.iter().filter(|numerator| !numerator.is_zero());
    let mut suspects = denominator.clone();
    let odd_size = size - denominator.trailing_zeros().unwrap_or(0) as u64 / 64;
    if odd_size >= SHARED_GCD_WORDS && positive().count() >= SHARED_GCD_COUNT {
        // Whatever cancels from one numerator divides their product, and that is seldom much.
        let mut product = UBig::ONE;
        for numerator in positive() {
            meter.spend(4 * cost::product(size, words(numerator)))?;
            product = product * numerator % denominator;
        }
        suspects = metered_gcd(&product, denominator, meter)?;
    }
    let reduce = |numerator| {
        stage.advance(1);
        cancel(numerator, denominator, &suspects, meter)
    };
    numerators.into_iter().map(reduce).collect()
}

/// `suspects` divides the denominator, and is a multiple of all that can cancel.
fn cancel(
    numerator: UBig,
    denominator: &UBig,
    suspects: &UBig,
    meter: &Meter,
) -> Result<Fraction, Error> {
    if numerator.is_zero() {
        return Ok(Fraction::zero());
    }
    let common = metered_gcd(&numerator, suspects, meter)?;
    meter.spend(2 * cost::quotient(words(denominator), words(&common)))?;
    Ok(Fraction::from_coprime((numerator / &common).into(), denominator / common))
}

/// Divides a positive `total` and its `parts` by all that they have in common.
pub(crate) fn divide_by_content<'a>(
    total: &'a mut UBig,
    parts: impl Iterator<Item = &'a mut UBig>,
    meter: &Meter,
) -> Result<(), Error> {
    let mut parts: SmallVec<[&mut UBig; 8]> = parts.collect();
    // A short part makes every later gcd short.
    parts.sort_by_key(|part| words(part));
    let mut common = total.clone();
    for part in &parts {
        common = metered_gcd(&common, part, meter)?;
        if common.is_one() {
            return Ok(());
        }
    }
    for number in parts.into_iter().chain([total]) {
        meter.spend(cost::quotient(words(number), words(&common)))?;
        *number /= &common;
    }
    Ok(())
}
