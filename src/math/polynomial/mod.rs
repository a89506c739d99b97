//! Polynomials in one variable: the public [`Polynomial`], and the integer tools under it.

mod gcd;
mod roots;
mod runs;
#[cfg(test)]
mod tests;
mod whole;
mod writing;

use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, LazyLock};

use num_traits::Zero;

pub(crate) use gcd::cancel;
pub(crate) use roots::{positive_somewhere, roots};
pub(crate) use whole::Whole;
use whole::check_room;
pub(crate) use writing::{Notation, Style};

use crate::base::error::Error;
use crate::base::limits::{Meter, bytes_of};
use crate::math::number::{Fraction, ZERO, lcm, metered_lcm};
use crate::math::number::{Int, cost};

const MOST_DEGREE: usize = 1_000_000;

pub(crate) const TOO_LONG: &str = "a polynomial is too long: its degree passed a million";

/// A polynomial in one variable, p, with exact coefficients. Cloning it is cheap.
///
/// A long one prints cut short, with `…` in the gaps; `{:#}` prints it all.
///
/// Making one cannot fail. One whose degree would pass a million is *too long* instead: like NaN, it
/// has no coefficients, passes through arithmetic, and is an error in a step or a formula.
///
/// ```
/// use whowins::{Fraction, Polynomial};
///
/// let p = Polynomial::p();
/// let one_of_two = Polynomial::from(2) * &p * p.complement();
/// assert_eq!(one_of_two.to_string(), "2p - 2p^2");
/// assert_eq!(one_of_two, Polynomial::from_coefficients([0, 2, -2]));
/// assert_eq!((one_of_two.degree(), one_of_two.at(&Fraction::new(1, 3))), (Some(2), Some(Fraction::new(4, 9))));
/// ```
#[derive(Clone, Default, Eq)]
#[must_use]
pub struct Polynomial {
    list: Arc<[Fraction]>,
    is_too_long: bool,
}

impl Polynomial {
    /// The variable itself.
    pub fn p() -> Self {
        static P: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::from_coefficients([0, 1]));
        P.clone()
    }

    /// The polynomial with these coefficients, the constant first.
    pub fn from_coefficients(coefficients: impl IntoIterator<Item = impl Into<Fraction>>) -> Self {
        let mut rest = coefficients.into_iter().map(Into::into);
        let all = rest.by_ref().take(MOST_DEGREE + 1).collect();
        if rest.next().is_some() { Self::too_long() } else { Self::of(all) }
    }

    fn of(mut list: Vec<Fraction>) -> Self {
        while list.pop_if(|last| last.is_zero()).is_some() {}
        Self { list: list.into(), is_too_long: false }
    }

    fn too_long() -> Self {
        Self { is_too_long: true, ..Self::default() }
    }

    pub(crate) fn is_too_long(&self) -> bool {
        self.is_too_long
    }

    /// The coefficients, the constant first. The last is never 0, so the polynomial 0 has none.
    #[must_use]
    pub fn coefficients(&self) -> &[Fraction] {
        &self.list
    }

    /// One minus this: the chance that it does not happen.
    pub fn complement(&self) -> Self {
        match &*self.list {
            [] if self.is_too_long => Self::too_long(),
            [] => Fraction::one().into(),
            [constant] => constant.complement().into(),
            [constant, rest @ ..] => Self::of(
                [constant.complement()].into_iter().chain(rest.iter().map(Neg::neg)).collect(),
            ),
        }
    }

    /// The value at `p`, or `None` if the polynomial is too long.
    #[must_use]
    pub fn at(&self, p: &Fraction) -> Option<Fraction> {
        let (whole, denominator) = self.to_whole();
        (!self.is_too_long).then(|| whole.value(p, denominator))
    }

    /// [`at`](Self::at), on the meter.
    pub(crate) fn metered_at(&self, p: &Fraction, meter: &Meter) -> Result<Fraction, Error> {
        let (whole, denominator) = self.metered_whole(meter)?;
        let growth = p.signed_numerator().bits().max(p.denom().bits());
        let bits = growth.saturating_mul(whole.len()).saturating_add(whole.longest_bits());
        meter.spend(
            whole.work(1).saturating_mul(10).saturating_add(cost::euclid(bits as u64 / 64)),
        )?;
        check_room(8, bits, meter).map(|()| whole.value(p, denominator))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.list.is_empty()
    }

    /// The highest power of p. The polynomial 0 has none, nor has one that is too long.
    #[must_use]
    pub fn degree(&self) -> Option<usize> {
        self.list.len().checked_sub(1)
    }

    /// The memory of the list, without that of long coefficients.
    pub(crate) fn least_bytes(&self) -> u64 {
        bytes_of::<Fraction>(self.list.len())
    }

    /// The numerator over the coefficients' least common denominator, and that.
    pub(crate) fn to_whole(&self) -> (Whole, Int) {
        self.over(self.list.iter().fold(Int::ONE, |common, each| lcm(&common, each.denom())))
    }

    /// [`to_whole`](Self::to_whole), on the meter.
    pub(crate) fn metered_whole(&self, meter: &Meter) -> Result<(Whole, Int), Error> {
        let (mut common, count) = (Int::ONE, self.terms().count());
        for (_, each) in self.terms() {
            common = metered_lcm(&common, each.denom(), meter)?;
            meter.spend(cost::product(common.words(), each.bytes() / 8))?;
            check_room(if common.is_one() { 0 } else { count }, common.bits(), meter)?;
        }
        Ok(self.over(common))
    }

    fn over(&self, common: Int) -> (Whole, Int) {
        let mut coefficients = vec![Int::ZERO; self.list.len()];
        for (power, each) in self.terms() {
            coefficients[power] = each.signed_numerator() * (&common / each.denom());
        }
        (coefficients.into_iter().collect(), common)
    }

    fn zip_with(&self, other: &Self, join: impl Fn(&Fraction, &Fraction) -> Fraction) -> Self {
        if self.is_too_long || other.is_too_long {
            return Self::too_long();
        }
        let joined = |power| {
            join(self.list.get(power).unwrap_or(&ZERO), other.list.get(power).unwrap_or(&ZERO))
        };
        Self::of((0..self.list.len().max(other.list.len())).map(joined).collect())
    }

    /// The powers that it has, with their coefficients.
    fn terms(&self) -> impl Iterator<Item = (usize, &Fraction)> {
        self.list.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero())
    }
}

/// A constant.
impl From<Fraction> for Polynomial {
    fn from(constant: Fraction) -> Self {
        Self::from_coefficients([constant])
    }
}

/// A constant.
impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self::from_coefficients([constant])
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        Polynomial::default() - self
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl Whole {
    pub(crate) fn into_polynomial(self) -> Polynomial {
        Polynomial::of(self.into_iter().map(Fraction::whole).collect())
    }
}

impl PartialEq for Polynomial {
    fn eq(&self, other: &Self) -> bool {
        self.is_too_long == other.is_too_long
            && (Arc::ptr_eq(&self.list, &other.list) || self.list == other.list)
    }
}

impl Hash for Polynomial {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.list.hash(hasher);
    }
}

fn sum(a: &Polynomial, b: &Polynomial) -> Polynomial {
    a.zip_with(b, |a, b| if a.is_zero() { b.clone() } else { a + b })
}

fn difference(a: &Polynomial, b: &Polynomial) -> Polynomial {
    a.zip_with(b, |a, b| if b.is_zero() { a.clone() } else { a - b })
}

fn product(a: &Polynomial, b: &Polynomial) -> Polynomial {
    if a.is_too_long
        || b.is_too_long
        || a.degree().unwrap_or(0) + b.degree().unwrap_or(0) > MOST_DEGREE
    {
        return Polynomial::too_long();
    }
    let mut product = vec![Fraction::zero(); a.list.len() + b.list.len()];
    for (power, a) in a.terms() {
        b.terms().for_each(|(more, b)| product[power + more] += a * b);
    }
    Polynomial::of(product)
}

macro_rules! operator {
    ($function:ident, $Op:ident::$op:ident) => {
        operator!($function, $Op::$op, Polynomial, Polynomial);
        operator!($function, $Op::$op, Polynomial, &Polynomial);
        operator!($function, $Op::$op, &Polynomial, Polynomial);
        operator!($function, $Op::$op, &Polynomial, &Polynomial);
    };
    ($function:ident, $Op:ident::$op:ident, $Left:ty, $Right:ty) => {
        impl $Op<$Right> for $Left {
            type Output = Polynomial;

            fn $op(self, other: $Right) -> Polynomial {
                $function(&self, &other)
            }
        }
    };
}

operator!(sum, Add::add);
operator!(difference, Sub::sub);
operator!(product, Mul::mul);

impl Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_too_long {
            return Style::pad(f, "(too long)");
        }
        Style::pad(f, &Notation { variable: 'p', style: Style::of(f) }.sum(self))
    }
}

impl Debug for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Polynomial {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_too_long {
            return Err(serde::ser::Error::custom(TOO_LONG));
        }
        self.list.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Polynomial {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = Self::from_coefficients(Vec::<Fraction>::deserialize(deserializer)?);
        if read.is_too_long { Err(serde::de::Error::custom(TOO_LONG)) } else { Ok(read) }
    }
}
