//! Cancels the common factor of two polynomials, by way of one gcd of long numbers (Char, Geddes and
//! Gonnet's GCDHEU). `docs/algorithms.md` says why the result is proved.

use super::whole::Whole;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::metered_gcd;
use crate::math::number::{Int, cost};

/// Room for a factor that the two values share by accident.
const SPARE_BITS: usize = 32;

const PRIME: u64 = (1 << 31) - 1;

/// Divides both by their greatest common divisor. Neither may be 0, and the coefficients of each
/// may have no common factor.
pub(crate) fn cancel(mut pair: [Whole; 2], meter: &Meter) -> Result<[Whole; 2], Error> {
    let powers = pair.each_mut().map(Whole::take_power);
    let mut width = pair[0].longest_bits().max(pair[1].longest_bits()) + SPARE_BITS;
    let mut is_coprime = pair.iter().any(|whole| whole.len() == 1);
    let [long_gcd, short_test] = [
        cost::euclid((pair[0].len().min(pair[1].len()) as u64).saturating_mul(width as u64) / 64),
        (4 * pair[0].len() as u64).saturating_mul(pair[1].len() as u64),
    ];
    if !is_coprime && short_test < long_gcd {
        is_coprime = is_coprime_modulo_a_prime(&pair, meter)?;
    }
    while !is_coprime {
        if let Some(cofactors) = cofactors(&pair, width, meter)? {
            (pair, is_coprime) = (cofactors, true);
        }
        width *= 2;
    }
    for (whole, power) in pair.iter_mut().zip(powers) {
        whole.raise(power - powers[0].min(powers[1]), meter)?;
    }
    Ok(pair)
}

/// `None` if the gcd of the values at `2^width` does not spell out a common divisor.
fn cofactors(pair: &[Whole; 2], width: usize, meter: &Meter) -> Result<Option<[Whole; 2]>, Error> {
    let values = [pair[0].packed(width, meter)?, pair[1].packed(width, meter)?];
    meter.foresee(cost::euclid(values[0].words().min(values[1].words())) / 16)?;
    let common = metered_gcd(&values[0], &values[1], meter)?;
    let mut divisor = Whole::unpacked(common.clone(), width, meter)?;
    let common = common / divisor.take_content(meter)?;
    let mut cofactors: [Whole; 2] = Default::default();
    for ((whole, value), cofactor) in pair.iter().zip(values).zip(&mut cofactors) {
        meter.spend(cost::quotient(value.words(), common.words()))?;
        *cofactor = Whole::unpacked(value / &common, width, meter)?;
        if cofactor.times(&divisor, meter)? != *whole {
            return Ok(None);
        }
    }
    Ok(Some(cofactors))
}

/// Euclid's algorithm on residues. `true` is a proof, since a common divisor keeps its degree modulo
/// a prime that divides no leading coefficient.
fn is_coprime_modulo_a_prime(pair: &[Whole; 2], meter: &Meter) -> Result<bool, Error> {
    meter.spend(4 * (pair[0].work(1) + pair[1].work(1)))?;
    let residues = |whole: &Whole| whole.iter().map(|each| each.residue(PRIME)).collect::<Vec<_>>();
    let (mut a, mut b) = (residues(&pair[0]), residues(&pair[1]));
    if a.last() == Some(&0) || b.last() == Some(&0) {
        return Ok(false);
    }
    while let Some(&lead) = b.last() {
        let inverse =
            Int::from(lead).inverse_modulo(PRIME.into()).map_or(0, |it| it.residue(PRIME));
        while let Some(shift) = a.len().checked_sub(b.len()) {
            meter.spend(100 + 2 * b.len() as u64)?;
            let by = PRIME - a[a.len() - 1] * inverse % PRIME;
            a[shift..].iter_mut().zip(&b).for_each(|(a, b)| *a = (*a + by * b) % PRIME);
            while a.pop_if(|last| *last == 0).is_some() {}
        }
        std::mem::swap(&mut a, &mut b);
    }
    Ok(a.len() == 1)
}
