//! A growing integer that is multiplied, added to and divided in place.
//!
//! `UBig` allocates for `a += b * w` and has no in-place exact division. The sweep does little
//! else, millions of times, so those few loops live here and the rest goes to `UBig`.

use dashu_int::ops::DivRem;
use dashu_int::{UBig, Word};

use super::cost;
use super::euclid::{gcd_u64, metered_gcd};
use crate::error::Error;
use crate::limits::Meter;

/// A number to multiply or divide by, in the form that picks the fast loop.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Multiplier<'a> {
    Word(u64),
    Big(&'a UBig),
}

impl<'a> From<&'a UBig> for Multiplier<'a> {
    #[inline]
    fn from(number: &'a UBig) -> Self {
        u64::try_from(number).map_or(Self::Big(number), Self::Word)
    }
}

impl Multiplier<'_> {
    #[inline]
    pub(crate) fn words(self) -> u64 {
        match self {
            Self::Word(_) => 1,
            Self::Big(number) => cost::words(number),
        }
    }

    pub(crate) fn to_ubig(self) -> UBig {
        match self {
            Self::Word(word) => word.into(),
            Self::Big(number) => number.clone(),
        }
    }
}

/// Little-endian limbs, of which the last is never zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Natural {
    limbs: Vec<u64>,
}

const WORDS_PER_LIMB: usize = (u64::BITS / Word::BITS) as usize;

impl From<&UBig> for Natural {
    #[allow(clippy::useless_conversion, reason = "`Word` is narrower on some targets")]
    fn from(number: &UBig) -> Self {
        let limb = |words: &[Word]| {
            (0..).zip(words).fold(0, |limb, (i, &word)| limb | u64::from(word) << (i * Word::BITS))
        };
        let (whole, rest) = number.as_words().as_chunks::<WORDS_PER_LIMB>();
        let last = (!rest.is_empty()).then(|| limb(rest));
        Self { limbs: whole.iter().map(|words| limb(words)).chain(last).collect() }
    }
}

impl Natural {
    pub(crate) fn to_ubig(&self) -> UBig {
        let words = |&limb: &u64| -> [Word; WORDS_PER_LIMB] {
            std::array::from_fn(|i| (limb >> (i as u32 * Word::BITS)) as Word)
        };
        UBig::from_words(&self.limbs.iter().flat_map(words).collect::<Vec<_>>())
    }

    #[inline]
    pub(crate) fn words(&self) -> u64 {
        self.limbs.len() as u64
    }

    /// Sets the number to zero and keeps its allocation.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.limbs.clear();
    }

    /// Multiplies by a positive number.
    #[inline]
    pub(crate) fn scale(&mut self, by: Multiplier<'_>) {
        match by {
            Multiplier::Word(word) => {
                let carry = multiply(&mut self.limbs, word);
                self.push_carry(carry);
            }
            Multiplier::Big(number) => *self = Self::from(&(self.to_ubig() * number)),
        }
    }

    /// Adds `other * by`.
    #[inline]
    pub(crate) fn add_product(&mut self, other: &Self, by: Multiplier<'_>) {
        match by {
            Multiplier::Word(0) => {}
            Multiplier::Word(word) => self.add_word_product(other, word),
            Multiplier::Big(number) => self.add_big_product(other, number),
        }
    }

    #[inline(never)]
    fn add_big_product(&mut self, other: &Self, by: &UBig) {
        self.add_word_product(&Self::from(&(other.to_ubig() * by)), 1);
    }

    #[inline]
    fn add_word_product(&mut self, other: &Self, by: u64) {
        let shared = self.limbs.len().min(other.limbs.len());
        let mut carry = 0;
        for (limb, &theirs) in self.limbs.iter_mut().zip(&other.limbs) {
            (*limb, carry) = multiply_add(theirs, by, *limb, carry);
        }
        if other.limbs.len() > shared {
            self.make_room(other.limbs.len() - shared);
            self.limbs.extend(other.limbs[shared..].iter().map(|&theirs| {
                let limb;
                (limb, carry) = multiply_add(theirs, by, 0, carry);
                limb
            }));
        } else {
            for limb in &mut self.limbs[shared..] {
                if carry == 0 {
                    break;
                }
                let overflowed;
                (*limb, overflowed) = limb.overflowing_add(carry);
                carry = overflowed.into();
            }
        }
        self.push_carry(carry);
    }

    /// Subtracts `other * by`, which must not be larger.
    pub(crate) fn subtract_product(&mut self, other: &Self, by: u64) {
        let (low, high) = self.limbs.split_at_mut(other.limbs.len());
        let mut borrow = 0;
        let mut subtract = |limb: &mut u64, theirs: u64| {
            let (taken, carry) = multiply_add(theirs, by, 0, borrow);
            let underflowed;
            (*limb, underflowed) = limb.overflowing_sub(taken);
            borrow = carry + u64::from(underflowed);
        };
        low.iter_mut().zip(&other.limbs).for_each(|(limb, &theirs)| subtract(limb, theirs));
        for limb in high {
            subtract(limb, 0);
        }
        debug_assert_eq!(borrow, 0);
        self.trim();
    }

    /// Divides if that leaves no remainder. If not, the number stays as it is, and the error is
    /// the least factor that would make it divisible.
    #[inline]
    pub(crate) fn divide_exactly(&mut self, divisor: u64) -> Result<(), u64> {
        let Some(&lowest) = self.limbs.first() else { return Ok(()) };
        let twos = divisor.trailing_zeros();
        let odd = divisor >> twos;
        let missing_twos = twos.saturating_sub(lowest.trailing_zeros());
        let left_over = if odd == 1 { 0 } else { divide_from_below(&mut self.limbs, odd) };
        if left_over != 0 || missing_twos != 0 {
            // The quotient is right modulo the number's length, so this restores it.
            multiply(&mut self.limbs, odd);
            return Err((odd / gcd_u64(left_over, odd)) << missing_twos);
        }
        if twos > 0 {
            let mut from_above = 0;
            for limb in self.limbs.iter_mut().rev() {
                (*limb, from_above) = (*limb >> twos | from_above, *limb << (u64::BITS - twos));
            }
        }
        self.trim();
        Ok(())
    }

    /// Multiplies by the least factor that makes the number divisible, divides, and returns that factor.
    pub(crate) fn divide_after_scaling(
        &mut self,
        divisor: &UBig,
        meter: &Meter,
    ) -> Result<UBig, Error> {
        meter.spend(cost::quotient(self.words(), cost::words(divisor)))?;
        let (quotient, remainder) = self.to_ubig().div_rem(divisor);
        let common = metered_gcd(&remainder, divisor, meter)?;
        let missing = divisor / &common;
        meter.spend(cost::product(cost::words(&quotient), cost::words(&missing)))?;
        *self = Self::from(&(quotient * &missing + remainder / common));
        Ok(missing)
    }

    /// Grows by an eighth, not by doubling, to stay near what the meter counts.
    #[inline]
    fn make_room(&mut self, more: usize) {
        if self.limbs.capacity() - self.limbs.len() < more {
            self.limbs.reserve_exact(more + (self.limbs.len() + more) / 8 + 2);
        }
    }

    #[inline]
    fn push_carry(&mut self, carry: u64) {
        if carry != 0 {
            self.make_room(1);
            self.limbs.push(carry);
        }
    }

    #[inline]
    fn trim(&mut self) {
        while self.limbs.last() == Some(&0) {
            self.limbs.pop();
        }
    }
}

/// The low and high words of `a * b + c + d`.
#[inline]
fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let wide = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
    (wide as u64, (wide >> 64) as u64)
}

#[inline]
fn multiply(limbs: &mut [u64], by: u64) -> u64 {
    let mut carry = 0;
    for limb in limbs {
        (*limb, carry) = multiply_add(*limb, by, 0, carry);
    }
    carry
}

/// Hensel's division, which needs no divide instruction: replaces `n` by the `q` for which
/// `q * odd = n + r * 2^(64 * len)`, and returns `r`. That is 0 exactly when `odd` divides `n`.
#[inline]
fn divide_from_below(limbs: &mut [u64], odd: u64) -> u64 {
    let inverse = inverse_mod_word(odd);
    let mut borrow = 0;
    for limb in limbs {
        let (rest, underflowed) = limb.overflowing_sub(borrow);
        *limb = rest.wrapping_mul(inverse);
        borrow = multiply_add(*limb, odd, 0, 0).1 + u64::from(underflowed);
    }
    borrow
}

/// The inverse modulo 2^64. The first guess has five right bits, and each round doubles them.
#[inline]
pub(crate) fn inverse_mod_word(odd: u64) -> u64 {
    (0..4).fold(odd.wrapping_mul(3) ^ 2, |x, _| {
        x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x)))
    })
}
