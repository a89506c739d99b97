//! Polynomials in one variable: the public [`Polynomial`], and the integer tools under it.

mod gcd;
mod roots;
#[cfg(test)]
mod tests;
mod whole;
mod writing;

use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, LazyLock};

use dashu_int::{IBig, UBig};
use num_traits::Zero;

pub(crate) use gcd::cancel;
pub(crate) use roots::{positive_somewhere, roots};
pub(crate) use whole::Whole;
use whole::check_room;
pub(crate) use writing::{Notation, Style};

use crate::error::Error;
use crate::limits::{Meter, bytes_of};
use crate::number::cost::{self, Integer};
use crate::number::{Fraction, ZERO, lcm, metered_lcm};

/// A polynomial in one variable, p, with exact coefficients. Cloning it is cheap.
///
/// A long one prints cut short, with `…` in the gaps; `{:#}` prints it all.
///
/// ```
/// use whowins::{Fraction, Polynomial};
///
/// let p = Polynomial::p();
/// let one_of_two = Polynomial::from(Fraction::from(2)) * &p * p.complement();
/// assert_eq!(one_of_two.to_string(), "2p - 2p^2");
/// assert_eq!(one_of_two, Polynomial::from_coefficients([0, 2, -2]));
/// assert_eq!(one_of_two.at(&Fraction::new(1, 3)), Fraction::new(4, 9));
/// ```
#[derive(Clone, Default, Eq)]
#[must_use]
pub struct Polynomial(Arc<[Fraction]>);

impl Polynomial {
    /// The variable itself.
    pub fn p() -> Self {
        static P: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::from_coefficients([0, 1]));
        P.clone()
    }

    /// The polynomial with these coefficients, the constant first.
    pub fn from_coefficients(coefficients: impl IntoIterator<Item = impl Into<Fraction>>) -> Self {
        let mut all: Vec<Fraction> = coefficients.into_iter().map(Into::into).collect();
        while all.pop_if(|last| last.is_zero()).is_some() {}
        Self(all.into())
    }

    /// The coefficients, the constant first. The last is never 0, so the polynomial 0 has none.
    #[must_use]
    pub fn coefficients(&self) -> &[Fraction] {
        &self.0
    }

    /// One minus this: the chance that it does not happen.
    pub fn complement(&self) -> Self {
        match &*self.0 {
            [] => Fraction::one().into(),
            [constant] => constant.complement().into(),
            [constant, rest @ ..] => {
                Self([constant.complement()].into_iter().chain(rest.iter().map(Neg::neg)).collect())
            }
        }
    }

    /// The value at this p.
    #[must_use]
    pub fn at(&self, p: &Fraction) -> Fraction {
        let (whole, denominator) = self.to_whole();
        whole.value(p, denominator)
    }

    /// [`at`](Self::at), on the meter.
    pub(crate) fn metered_at(&self, p: &Fraction, meter: &Meter) -> Result<Fraction, Error> {
        let (whole, denominator) = self.metered_whole(meter)?;
        let growth = p.signed_numerator().bits().max(p.denominator().bits());
        let bits = growth.saturating_mul(whole.len()).saturating_add(whole.longest_bits());
        meter.spend(
            whole.work(1).saturating_mul(10).saturating_add(cost::euclid(bits as u64 / 64)),
        )?;
        check_room(8, bits, meter).map(|()| whole.value(p, denominator))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// It is 0 for the polynomial 0.
    pub(crate) fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The memory of the list, without that of long coefficients.
    pub(crate) fn least_bytes(&self) -> u64 {
        bytes_of::<Fraction>(self.0.len())
    }

    /// The numerator over the coefficients' least common denominator, and that.
    pub(crate) fn to_whole(&self) -> (Whole, UBig) {
        self.over(self.0.iter().fold(UBig::ONE, |common, each| lcm(&common, each.denominator())))
    }

    /// [`to_whole`](Self::to_whole), on the meter.
    pub(crate) fn metered_whole(&self, meter: &Meter) -> Result<(Whole, UBig), Error> {
        let (mut common, count) = (UBig::ONE, self.terms().count());
        for (_, each) in self.terms() {
            common = metered_lcm(&common, each.denominator(), meter)?;
            meter.spend(cost::product(cost::words(&common), each.bytes() / 8))?;
            check_room(if common.is_one() { 0 } else { count }, common.bits(), meter)?;
        }
        Ok(self.over(common))
    }

    fn over(&self, common: UBig) -> (Whole, UBig) {
        let mut coefficients = vec![IBig::ZERO; self.0.len()];
        for (power, each) in self.terms() {
            coefficients[power] = each.signed_numerator() * (&common / each.denominator());
        }
        (coefficients.into_iter().collect(), common)
    }

    fn zip_with(&self, other: &Self, join: impl Fn(&Fraction, &Fraction) -> Fraction) -> Self {
        let joined =
            |power| join(self.0.get(power).unwrap_or(&ZERO), other.0.get(power).unwrap_or(&ZERO));
        Self::from_coefficients((0..self.0.len().max(other.0.len())).map(joined))
    }

    /// The powers that it has, with their coefficients.
    fn terms(&self) -> impl Iterator<Item = (usize, &Fraction)> {
        self.0.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero())
    }
}

/// A constant.
impl From<Fraction> for Polynomial {
    fn from(constant: Fraction) -> Self {
        Self::from_coefficients([constant])
    }
}

impl Whole {
    pub(crate) fn into_polynomial(self) -> Polynomial {
        Polynomial(self.into_iter().map(|each| Fraction::from_coprime(each, UBig::ONE)).collect())
    }
}

impl PartialEq for Polynomial {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Hash for Polynomial {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

fn sum(a: &Polynomial, b: &Polynomial) -> Polynomial {
    a.zip_with(b, |a, b| if a.is_zero() { b.clone() } else { a + b })
}

fn difference(a: &Polynomial, b: &Polynomial) -> Polynomial {
    a.zip_with(b, |a, b| if b.is_zero() { a.clone() } else { a - b })
}

fn product(a: &Polynomial, b: &Polynomial) -> Polynomial {
    let mut product = vec![Fraction::zero(); a.0.len() + b.0.len()];
    for (power, a) in a.terms() {
        b.terms().for_each(|(more, b)| product[power + more] += a * b);
    }
    Polynomial::from_coefficients(product)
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
        f.write_str(&Notation { variable: 'p', style: Style::of(f) }.sum(self))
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
        self.0.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Polynomial {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Fraction>::deserialize(deserializer).map(Self::from_coefficients)
    }
}
