//! From chances to whole weights.

use dashu_int::UBig;
use num_traits::Signed;
use smallvec::SmallVec;

use crate::number::{Fraction, cost, gcd_u64, lcm};
use crate::text;

/// The most memory that one step's branches may take.
pub(super) const MAX_BYTES: u64 = 32 << 20;

/// [`integer_weights`] in the usual case: a true distribution, whose numbers all fit a word.
#[inline]
pub(super) fn word_weights<'a>(
    chances: impl Iterator<Item = &'a Fraction> + Clone,
) -> Option<SmallVec<[u64; 8]>> {
    let mut total = 1u64;
    for chance in chances.clone() {
        let denominator = u64::try_from(chance.denominator()).ok()?;
        if total == 1 {
            total = denominator;
        } else if total != denominator {
            total = total.checked_mul(denominator / gcd_u64(total, denominator))?;
        }
    }
    let (mut weights, mut left) = (SmallVec::new(), total);
    for chance in chances {
        let scale = total / u64::try_from(chance.denominator()).ok()?;
        let weight = u64::try_from(chance.signed_numerator()).ok()?.checked_mul(scale)?;
        left = left.checked_sub(weight)?;
        weights.push(weight);
    }
    (left == 0).then_some(weights)
}

/// The smallest integers in the proportions of these chances, or why they are not a distribution.
pub(crate) fn integer_weights(chances: &[Fraction]) -> Result<Vec<UBig>, String> {
    let mut total = UBig::ONE;
    for chance in chances {
        if chance.is_negative() {
            return Err(format!("a chance is negative: {}", text::excerpt(&chance.to_string())));
        }
        total = lcm(&total, chance.denominator());
        let size = cost::words(&total);
        if size > 2 && size * 8 * chances.len() as u64 > MAX_BYTES {
            return Err("the chances take more than 32 MB over their common denominator".into());
        }
    }
    let weights: Vec<UBig> =
        chances.iter().map(|chance| chance.magnitude() * (&total / chance.denominator())).collect();
    let sum: UBig = weights.iter().sum();
    if sum == total { Ok(weights) } else { Err(wrong_sum(&Fraction::from_parts(sum, total))) }
}

fn wrong_sum(sum: &Fraction) -> String {
    let advice = if sum.complement().abs() <= Fraction::new(1, 1000) {
        "; that looks like rounding, so give exact fractions or integer weights"
    } else {
        ""
    };
    format!("the chances sum to {}, not 1{advice}", text::excerpt(&sum.to_string()))
}
