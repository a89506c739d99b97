//! Numbers of ways, on the meter.

use super::{Int, cost, times};
use crate::base::error::Error;
use crate::base::limits::Meter;

pub(crate) fn power(base: &Int, exponent: u32, meter: &Meter) -> Result<Int, Error> {
    (0..u32::BITS - exponent.leading_zeros()).rev().try_fold(Int::ONE, |power, bit| {
        let square = times(&power, &power, meter)?;
        if exponent >> bit & 1 == 1 { times(square, base, meter) } else { Ok(square) }
    })
}

/// The ways to pick `k` of `n`, which must be no fewer.
pub(crate) fn binomial(n: u64, k: u32, meter: &Meter) -> Result<Int, Error> {
    (0..u64::from(k).min(n - u64::from(k))).try_fold(Int::ONE, |ways, picked| {
        meter.spend(cost::quotient(ways.words(), 1))?;
        Ok(ways * (n - picked) / (picked + 1))
    })
}

/// The same for a forecast: it stops at `u64::MAX`.
pub(crate) fn saturating_binomial(n: u64, k: u64) -> u64 {
    let pick = |ways: u64, picked: u64| {
        u64::try_from(u128::from(ways) * u128::from(n - picked) / u128::from(picked + 1)).ok()
    };
    (0..k.min(n - k)).try_fold(1, pick).unwrap_or(u64::MAX)
}

/// About the length of a power in bits, and no less.
pub(crate) fn bits_of_power(base: &Int, exponent: u64) -> u64 {
    let eighths = match u64::try_from(base) {
        Ok(0 | 1) => 0,
        Ok(_) => (base.pow(8) - 1).bits(),
        Err(()) => 8 * base.bits(),
    };
    exponent.saturating_mul(eighths as u64).div_ceil(8)
}
