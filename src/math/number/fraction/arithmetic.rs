//! The operators, and the `num-traits` traits that follow from them.

use std::borrow::Borrow;
use std::iter::{Product, Sum};
use std::mem::take;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Inv, One, Pow, Signed, Zero};

use super::Fraction;
use crate::math::number::{Int, gcd};

// Sums and products cancel before they multiply (Knuth, 4.5.1), which keeps the gcds short.

fn sum(a: &Fraction, b: &Fraction) -> Fraction {
    let shared = gcd(&a.denominator, &b.denominator);
    let (a_only, b_only) = (&a.denominator / &shared, &b.denominator / &shared);
    let numerator = &a.numerator * b_only + &b.numerator * &a_only;
    let common = gcd(&numerator, &shared);
    Fraction::from_coprime(numerator / &common, a_only * (&b.denominator / &common))
}

/// The chances of one game have nearly the same denominator, so that a common one is cheap to find
/// and cancelling is the whole cost. It is put off until the denominator has doubled in length.
fn sum_of(items: impl Iterator<Item = impl Borrow<Fraction>>) -> Fraction {
    fn add(sum: &mut Fraction, longest: &mut usize, item: &Fraction) {
        let Fraction { numerator, denominator } = sum;
        let shared = gcd(denominator, &item.denominator);
        let scale = &item.denominator / &shared;
        *numerator *= &scale;
        *numerator += &item.numerator * (&*denominator / shared);
        *denominator *= scale;
        *longest = item.denominator.bits().max(*longest);
        if denominator.bits() > 2 * *longest {
            *sum = Fraction::from_parts(take(numerator), take(denominator));
            *longest = sum.denominator.bits();
        }
    }
    let (mut sum, mut longest) = (Fraction::zero(), 0);
    items.for_each(|item| add(&mut sum, &mut longest, item.borrow()));
    Fraction::from_parts(sum.numerator, sum.denominator)
}

fn difference(a: &Fraction, b: &Fraction) -> Fraction {
    sum(a, &-b)
}

fn product(a: &Fraction, b: &Fraction) -> Fraction {
    let (down, up) = (gcd(&a.numerator, &b.denominator), gcd(&b.numerator, &a.denominator));
    Fraction::from_coprime(
        (&a.numerator / &down) * (&b.numerator / &up),
        (&a.denominator / &up) * (&b.denominator / &down),
    )
}

#[track_caller]
fn quotient(a: &Fraction, b: &Fraction) -> Fraction {
    product(a, &b.inv())
}

#[track_caller]
fn remainder(a: &Fraction, b: &Fraction) -> Fraction {
    a - b * Fraction::whole(quotient(a, b).truncated())
}

impl Fraction {
    pub(super) fn truncated(&self) -> Int {
        &self.numerator / &self.denominator
    }
}

macro_rules! operator {
    ($function:ident, $Op:ident::$op:ident, $Assign:ident::$assign:ident) => {
        operator!(@pair $function, $Op::$op, Fraction, Fraction);
        operator!(@pair $function, $Op::$op, Fraction, &Fraction);
        operator!(@pair $function, $Op::$op, &Fraction, Fraction);
        operator!(@pair $function, $Op::$op, &Fraction, &Fraction);
        operator!(@assign $function, $Assign::$assign, Fraction);
        operator!(@assign $function, $Assign::$assign, &Fraction);
    };
    (@pair $function:ident, $Op:ident::$op:ident, $Left:ty, $Right:ty) => {
        impl $Op<$Right> for $Left {
            type Output = Fraction;

            #[track_caller]
            fn $op(self, other: $Right) -> Fraction {
                $function(&self, &other)
            }
        }
    };
    (@assign $function:ident, $Assign:ident::$assign:ident, $Right:ty) => {
        impl $Assign<$Right> for Fraction {
            #[track_caller]
            fn $assign(&mut self, other: $Right) {
                *self = $function(self, &other);
            }
        }
    };
}

operator!(sum, Add::add, AddAssign::add_assign);
operator!(difference, Sub::sub, SubAssign::sub_assign);
operator!(product, Mul::mul, MulAssign::mul_assign);
operator!(quotient, Div::div, DivAssign::div_assign);
operator!(remainder, Rem::rem, RemAssign::rem_assign);

macro_rules! owned_or_borrowed {
    ($($Item:ty),*) => {$(
        impl<'a> Neg for $Item {
            type Output = Fraction;

            fn neg(self) -> Fraction {
                Fraction::from_coprime(-&self.numerator, self.denominator.clone())
            }
        }

        impl<'a> Inv for $Item {
            type Output = Fraction;

            #[track_caller]
            fn inv(self) -> Fraction {
                assert!(!self.is_zero(), "attempt to divide a fraction by zero");
                Fraction::from_coprime(&self.denominator * self.numerator.sign(), self.magnitude())
            }
        }

        impl<'a> Pow<u32> for $Item {
            type Output = Fraction;

            fn pow(self, exponent: u32) -> Fraction {
                let exponent = exponent as usize;
                Fraction::from_coprime(self.numerator.pow(exponent), self.denominator.pow(exponent))
            }
        }

        impl<'a> Sum<$Item> for Fraction {
            fn sum<I: Iterator<Item = $Item>>(items: I) -> Self {
                sum_of(items)
            }
        }

        impl<'a> Product<$Item> for Fraction {
            fn product<I: Iterator<Item = $Item>>(items: I) -> Self {
                items.fold(Self::one(), |total, item| total * item)
            }
        }
    )*};
}

owned_or_borrowed!(Fraction, &'a Fraction);

impl Zero for Fraction {
    fn zero() -> Self {
        Self::zero()
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }
}

impl One for Fraction {
    fn one() -> Self {
        Self::one()
    }
}

impl Signed for Fraction {
    fn abs(&self) -> Self {
        Self::from_coprime(self.magnitude(), self.denominator.clone())
    }

    fn abs_sub(&self, other: &Self) -> Self {
        (self - other).max(Self::zero())
    }

    fn signum(&self) -> Self {
        Self::from(i8::from(self.is_positive()) - i8::from(self.is_negative()))
    }

    fn is_positive(&self) -> bool {
        self.numerator > Int::ZERO
    }

    fn is_negative(&self) -> bool {
        self.numerator.is_negative()
    }
}

impl CheckedAdd for Fraction {
    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(self + other)
    }
}

impl CheckedSub for Fraction {
    fn checked_sub(&self, other: &Self) -> Option<Self> {
        Some(self - other)
    }
}

impl CheckedMul for Fraction {
    fn checked_mul(&self, other: &Self) -> Option<Self> {
        Some(self * other)
    }
}

impl CheckedDiv for Fraction {
    fn checked_div(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self / other)
    }
}
