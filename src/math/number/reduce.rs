//! Bringing the engines' numerators and denominators to lowest terms, on the meter.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

use super::cost::{self, words};
use super::euclid::metered_gcd;
use super::fraction::Fraction;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stage};
use crate::base::sort;

/// From this many numerators, and this many words, one shared gcd beats one each.
const SHARED_GCD_COUNT: usize = 4;
const SHARED_GCD_WORDS: u64 = 4;

/// The numerators that one thread multiplies together at a time.
const BATCH: usize = 64;

pub(crate) fn reduce(
    numerator: impl Into<IBig>,
    denominator: &UBig,
    meter: &Meter,
) -> Result<Fraction, Error> {
    cancel(numerator.into(), denominator, denominator, meter)
}

/// Reduces many fractions that have one denominator.
pub(crate) fn reduce_all(
    numerators: Vec<impl Into<IBig>>,
    denominator: &UBig,
    meter: &Meter,
) -> Result<Vec<Fraction>, Error> {
    reduce_signed(numerators.into_iter().map(Into::into).collect(), denominator, meter)
}

fn reduce_signed(
    numerators: Vec<IBig>,
    denominator: &UBig,
    meter: &Meter,
) -> Result<Vec<Fraction>, Error> {
    let stage = meter.enter(Stage::Reducing, Some(numerators.len() as u64))?;
    let nonzero: Vec<&IBig> = numerators.iter().filter(|number| !number.is_zero()).collect();
    let odd_size = words(denominator) - denominator.trailing_zeros().unwrap_or(0) as u64 / 64;
    let suspects = if odd_size >= SHARED_GCD_WORDS && nonzero.len() >= SHARED_GCD_COUNT {
        // Whatever cancels from one numerator divides their product, and that is seldom much.
        &metered_gcd(&product_modulo(&nonzero, denominator, meter)?, denominator, meter)?
    } else if let [first, second] = nonzero[..]
        && odd_size >= SHARED_GCD_WORDS
        && first + second == *denominator.as_ibig()
    {
        // A chance and its complement lose the same factor.
        &metered_gcd(&first.unsigned_abs(), denominator, meter)?
    } else {
        denominator
    };
    let reduce = |numerator| {
        stage.advance(1);
        cancel(numerator, denominator, suspects, meter)
    };
    numerators.into_iter().map(reduce).collect()
}

/// The product of the numbers' sizes.
fn product_modulo(numbers: &[&IBig], modulus: &UBig, meter: &Meter) -> Result<UBig, Error> {
    let (size, divisor) = (words(modulus), ConstDivisor::new(modulus.clone()));
    let multiply_out = |numbers: &[&IBig], meter: &Meter| {
        numbers.iter().try_fold(IBig::ONE, |product, &number| {
            meter.spend(3 * cost::product(size, words(number)))?;
            Ok((product * number) % &divisor)
        })
    };
    if numbers.len() <= BATCH {
        return multiply_out(numbers, meter).map(UnsignedAbs::unsigned_abs);
    }
    let parts = meter.map(numbers.chunks(BATCH), multiply_out)?;
    multiply_out(&parts.iter().collect::<Vec<_>>(), meter).map(UnsignedAbs::unsigned_abs)
}

/// `suspects` divides the denominator, and is a multiple of all that can cancel.
fn cancel(
    numerator: IBig,
    denominator: &UBig,
    suspects: &UBig,
    meter: &Meter,
) -> Result<Fraction, Error> {
    if numerator.is_zero() {
        return Ok(Fraction::zero());
    }
    let (sign, size) = numerator.into_parts();
    let common = metered_gcd(&size, suspects, meter)?;
    if common.is_one() {
        return Ok(Fraction::from_coprime(sign * size, denominator.clone()));
    }
    meter.spend(2 * cost::quotient(words(denominator), words(&common)))?;
    Ok(Fraction::from_coprime(sign * (size / &common), denominator / common))
}

/// Divides a positive `total` and its `parts` by all that they have in common.
pub(crate) fn divide_by_content<'a>(
    total: &'a mut IBig,
    parts: &mut dyn Iterator<Item = &'a mut IBig>,
    meter: &Meter,
) -> Result<(), Error> {
    let mut parts: SmallVec<[&mut IBig; 8]> = parts.collect();
    // A short part makes every later gcd short.
    sort::by_number(&mut parts, |part| words(part) as u32);
    let mut common = (&*total).unsigned_abs();
    for part in &parts {
        if common.is_one() {
            return Ok(());
        }
        common = metered_gcd(&common, &(&**part).unsigned_abs(), meter)?;
    }
    for number in parts.into_iter().chain([total]).filter(|_| !common.is_one()) {
        meter.spend(cost::quotient(words(number), words(&common)))?;
        *number /= common.as_ibig();
    }
    Ok(())
}
