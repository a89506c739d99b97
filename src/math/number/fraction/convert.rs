//! To and from other number types.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{FromPrimitive, ToPrimitive};

use super::Fraction;
use crate::math::number::Int;

fn to_num(number: &Int) -> BigInt {
    BigInt::from_signed_bytes_le(&number.0.to_le_bytes())
}

fn from_num(number: &BigInt) -> Int {
    Int(dashu_int::IBig::from_le_bytes(&number.to_signed_bytes_le()))
}

impl Fraction {
    /// The number above the line, which carries the sign.
    ///
    /// ```
    /// let half = whowins::Fraction::new(3, -6);
    /// assert_eq!((half.numerator(), half.denominator()), ((-1).into(), 2.into()));
    /// ```
    #[must_use]
    pub fn numerator(&self) -> BigInt {
        to_num(&self.numerator)
    }

    /// The number below the line, which is positive.
    #[must_use]
    pub fn denominator(&self) -> BigInt {
        to_num(&self.denominator)
    }

    /// The same number as a [`BigRational`].
    #[must_use]
    pub fn to_ratio(&self) -> BigRational {
        BigRational::new_raw(self.numerator(), self.denominator())
    }

    /// The number, if it is an integer that fits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_whole(&self) -> Option<i64> {
        self.numerator.to_i128().filter(|_| self.denominator.is_one())?.try_into().ok()
    }

    /// The nearest `f64`, however long the numerator and denominator are.
    #[must_use]
    pub fn to_f64(&self) -> f64 {
        // Only 0/0 has no float.
        self.to_ratio().to_f64().unwrap_or(f64::NAN)
    }
}

macro_rules! from_integers {
    ($($Integer:ty),*) => {$(
        impl From<$Integer> for Fraction {
            #[inline]
            fn from(integer: $Integer) -> Self {
                Self::from_coprime(integer.into(), Int::ONE)
            }
        }
    )*};
}

from_integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl From<BigInt> for Fraction {
    fn from(integer: BigInt) -> Self {
        Self::whole(from_num(&integer))
    }
}

/// Reduces the ratio, so one made by `new_raw` is safe unless its denominator is 0, which panics.
impl From<&BigRational> for Fraction {
    fn from(ratio: &BigRational) -> Self {
        Self::from_parts(from_num(ratio.numer()), from_num(ratio.denom()))
    }
}

/// As for `&BigRational`.
impl From<BigRational> for Fraction {
    fn from(ratio: BigRational) -> Self {
        Self::from(&ratio)
    }
}

impl From<&Fraction> for Fraction {
    fn from(fraction: &Fraction) -> Self {
        fraction.clone()
    }
}

impl From<&Fraction> for BigRational {
    fn from(fraction: &Fraction) -> Self {
        fraction.to_ratio()
    }
}

impl From<Fraction> for BigRational {
    fn from(fraction: Fraction) -> Self {
        fraction.to_ratio()
    }
}

/// Integers round toward zero, and floats to the nearest.
impl ToPrimitive for Fraction {
    fn to_i64(&self) -> Option<i64> {
        self.truncated().try_into().ok()
    }

    fn to_u64(&self) -> Option<u64> {
        self.truncated().try_into().ok()
    }

    fn to_i128(&self) -> Option<i128> {
        self.truncated().try_into().ok()
    }

    fn to_u128(&self) -> Option<u128> {
        self.truncated().try_into().ok()
    }

    fn to_f32(&self) -> Option<f32> {
        // The nearest `f64` may be a tie between two `f32`s, where the fraction is not. One whose
        // last bit is odd never is, so an inexact one steps to its odd neighbour.
        let near = self.to_f64();
        let is_even = near.to_bits() & 1 == 0;
        let odd = match Self::from_f64(near).map(|near| self.cmp(&near)) {
            Some(Ordering::Less) if is_even => near.next_down(),
            Some(Ordering::Greater) if is_even => near.next_up(),
            _ => near,
        };
        Some(odd as f32)
    }

    fn to_f64(&self) -> Option<f64> {
        Some(self.to_f64())
    }
}

/// A float gives its exact binary value, so `0.1` is not 1/10; parse `"0.1"` for that.
impl FromPrimitive for Fraction {
    fn from_i64(n: i64) -> Option<Self> {
        Some(n.into())
    }

    fn from_u64(n: u64) -> Option<Self> {
        Some(n.into())
    }

    fn from_i128(n: i128) -> Option<Self> {
        Some(n.into())
    }

    fn from_u128(n: u128) -> Option<Self> {
        Some(n.into())
    }

    fn from_f64(n: f64) -> Option<Self> {
        BigRational::from_float(n).map(Self::from)
    }
}

/// The string `"3/8"`.
#[cfg(feature = "serde")]
impl serde::Serialize for Fraction {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

/// Any form that [`str::parse`] reads, at any length. Numbers are refused, since formats round them.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Fraction {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_text_of_any_length(&String::deserialize(deserializer)?)
            .map_err(serde::de::Error::custom)
    }
}
