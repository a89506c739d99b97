//! Turns residues into fractions, and accepts them only with a proof.
//!
//! Each true value is `N/Δ`, with `0 ≤ N < 2^h` and `0 < Δ < 2^b`. Suppose that `n/d` has the same
//! residue modulo `m`. Then `m` divides `nΔ - dN`. If `n·2^b` and `d·2^h` are both at most `m`,
//! that difference is smaller than `m`, so it is 0 and `n/d` is the true value.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;

use crate::error::Error;
use crate::limits::Meter;
use crate::number::cost::{self, words};
use crate::number::small_multiple;

/// The `h` and `b` above.
#[derive(Clone, Copy, Debug)]
pub(in crate::algebra) struct Bounds {
    pub(super) numerator_bits: usize,
    pub(super) denominator_bits: usize,
}

impl Bounds {
    /// From numbers whose products are at least `N` and `Δ`.
    pub(in crate::algebra) fn new(numerator: &[&UBig], denominator: &[&UBig]) -> Self {
        let bits = |factors: &[&UBig]| factors.iter().map(|factor| factor.bit_len()).sum();
        Self { numerator_bits: bits(numerator), denominator_bits: bits(denominator) }
    }

    /// The bounds for values that are `scale` times as large.
    pub(super) fn times(self, scale: &UBig) -> Self {
        Self { numerator_bits: self.numerator_bits + scale.bit_len(), ..self }
    }

    /// A modulus this long always gives the answer.
    pub(super) fn sure_bits(self) -> usize {
        self.numerator_bits + self.denominator_bits + 3
    }

    /// A shorter one never does.
    pub(super) fn least_bits(self) -> usize {
        self.numerator_bits.max(self.denominator_bits) + 2
    }
}

/// Fractions over one denominator, not always in lowest terms.
pub(in crate::algebra) struct Solution {
    pub(in crate::algebra) numerators: Vec<UBig>,
    pub(in crate::algebra) denominator: UBig,
}

/// The true values of these residues, or `None` if the modulus is too short to prove them.
pub(super) fn prove(
    residues: impl Iterator<Item = Result<UBig, Error>>,
    modulus: &UBig,
    bounds: Bounds,
    meter: &Meter,
) -> Result<Option<Solution>, Error> {
    let room = modulus.bit_len() - 1;
    let most_numerator_bits =
        room.saturating_sub(bounds.denominator_bits).min(bounds.numerator_bits);
    let most_denominator_bits = room.saturating_sub(bounds.numerator_bits);
    let divisor = ConstDivisor::new(modulus.clone());
    // The denominator so far mostly serves the next value too, which then needs no Euclid.
    let mut denominator = UBig::ONE;
    let mut found: Vec<(UBig, UBig)> = Vec::new();
    for residue in residues {
        meter.spend(4 * cost::product(words(modulus), words(&denominator)))?;
        let scaled = residue? * &denominator % &divisor;
        let Some((numerator, more)) = small_multiple(scaled, modulus, most_numerator_bits, meter)?
        else {
            return Ok(None);
        };
        denominator *= &more;
        if denominator.bit_len() > most_denominator_bits {
            return Ok(None);
        }
        found.push((numerator, more));
    }
    let mut gained_since = UBig::ONE;
    for (numerator, more) in found.iter_mut().rev() {
        meter.spend(cost::product(words(numerator), words(&gained_since)))?;
        *numerator *= &gained_since;
        gained_since *= &*more;
    }
    Ok(Some(Solution {
        numerators: found.into_iter().map(|(numerator, _)| numerator).collect(),
        denominator,
    }))
}
