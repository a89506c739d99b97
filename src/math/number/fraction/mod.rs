//! The number that every answer is made of.

mod arithmetic;
mod convert;
mod display;
mod parse;

use std::cmp::Ordering;

pub(crate) use display::table_percent;

use super::{cost, gcd, gcd_u64};
use crate::math::number::Int;

/// For the places that lend out a chance of 0.
pub(crate) static ZERO: Fraction = Fraction::zero();

/// An exact rational number of any size, always in lowest terms.
///
/// Comparing, hashing, printing and dropping are safe on a small stack however long it is.
///
/// ```
/// use whowins::Fraction;
///
/// let chance: Fraction = "12.5%".parse()?;
/// assert_eq!(chance, Fraction::new(1, 8));
/// assert_eq!(format!("{chance} is {chance:.2}"), "1/8 is 0.12");
/// assert_eq!(chance.odds_against().to_string(), "7 to 1");
/// assert_eq!((&chance * &chance).complement(), Fraction::new(63, 64));
/// # Ok::<(), whowins::Error>(())
/// ```
///
/// # Reading
///
/// [`str::parse`] takes `3/5`, `0.6`, `.6`, `60%`, `6e-1`, `½` and `1 1/2`, all exactly, with any
/// surrounding spaces. Forms that could mean two things (`1,000`, `0,6`, `3:2`) are refused with
/// advice. Text may have ten million characters, and an exponent may reach a million.
///
/// # Panics
///
/// Like the integers, a `Fraction` panics on division by zero. That includes a zero denominator, in
/// [`Fraction::new`] or in a `BigRational` made by `new_raw`. [`Fraction::checked_new`] and
/// [`CheckedDiv`](num_traits::CheckedDiv) do not panic.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: Int,
    denominator: Int,
}

impl Fraction {
    /// The fraction `numerator / denominator`.
    ///
    /// # Panics
    ///
    /// If `denominator` is 0.
    #[must_use]
    #[track_caller]
    #[inline]
    pub fn new(numerator: i64, denominator: i64) -> Self {
        if denominator <= 0 {
            return Self::from_parts(numerator.into(), denominator.into());
        }
        // Rules make small fractions at every step, so these stay in machine words.
        let common = gcd_u64(numerator.unsigned_abs(), denominator.unsigned_abs()) as i64;
        Self::from_coprime((numerator / common).into(), (denominator / common).into())
    }

    /// The fraction `numerator / denominator`, or `None` if `denominator` is 0.
    #[must_use]
    pub fn checked_new(numerator: i64, denominator: i64) -> Option<Self> {
        (denominator != 0).then(|| Self::new(numerator, denominator))
    }

    /// The chance of what never happens.
    #[must_use]
    pub const fn zero() -> Self {
        Self::from_coprime(Int::ZERO, Int::ONE)
    }

    /// The chance of what always happens.
    #[must_use]
    pub const fn one() -> Self {
        Self::from_coprime(Int::ONE, Int::ONE)
    }

    /// One minus this: the chance that it does not happen.
    #[must_use]
    pub fn complement(&self) -> Self {
        Self::from_coprime(&self.denominator - &self.numerator, self.denominator.clone())
    }

    #[inline]
    pub(crate) const fn from_coprime(numerator: Int, denominator: Int) -> Self {
        Self { numerator, denominator }
    }

    #[track_caller]
    pub(crate) fn from_parts(numerator: Int, denominator: Int) -> Self {
        assert!(!denominator.is_zero(), "a fraction's denominator cannot be 0");
        let common = gcd(&numerator, &denominator);
        let common = if denominator.is_negative() { -common } else { common };
        Self::from_coprime(numerator / &common, denominator / common)
    }

    pub(crate) fn whole(number: Int) -> Self {
        Self::from_coprime(number, Int::ONE)
    }

    /// As [`from_parts`](Self::from_parts), where each prime of the denominator divides `base`. If
    /// that is short, this takes linear time.
    pub(crate) fn from_smooth_parts(numerator: &Int, denominator: &Int, base: &Int) -> Self {
        let Some(twos) = numerator.trailing_zeros().min(denominator.trailing_zeros()) else {
            return Self::zero();
        };
        let (mut above, mut below) = (numerator >> twos, denominator >> twos);
        let mut suspects = base >> base.trailing_zeros().unwrap_or(0);
        // The highest power that fits a word mostly takes all that cancels in one round.
        if let Ok(short @ 2..) = u64::try_from(&suspects) {
            suspects = short.pow(u64::MAX.ilog(short)).into();
        }
        while !suspects.is_one() {
            let mut common = gcd(&(&above % &suspects), &suspects);
            if !common.is_one() {
                common = gcd(&(&below % &common), &common);
                above /= &common;
                below /= &common;
            }
            // A prime may cancel further only if all of its power in `suspects` did.
            let is_done = (suspects / &common % &common).is_zero();
            suspects = if is_done { Int::ONE } else { common.sqr() };
        }
        Self::from_coprime(above, below)
    }

    #[inline]
    pub(crate) fn signed_numerator(&self) -> &Int {
        &self.numerator
    }

    /// The numerator without its sign.
    pub(crate) fn magnitude(&self) -> Int {
        self.numerator.abs()
    }

    /// The denominator, without the copy that [`denominator`](Self::denominator) makes.
    #[inline]
    pub(crate) fn denom(&self) -> &Int {
        &self.denominator
    }

    pub(crate) fn is_chance(&self) -> bool {
        !self.numerator.is_negative() && self.numerator <= self.denominator
    }

    /// Roughly the work of one operation on fractions of this size, gcds and all.
    pub(crate) fn work(&self) -> u64 {
        let size = self.numerator.words().max(self.denominator.words());
        20 * cost::product(size, size)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.numerator.bytes() + self.denominator.bytes()
    }
}

impl Default for Fraction {
    fn default() -> Self {
        Self::zero()
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
