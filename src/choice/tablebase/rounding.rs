//! A proved bound on what floats lose in one turn.
//!
//! One rounding loses at most 2⁻⁵³ of the largest magnitude. A mean adds its own to the mean of its
//! terms' errors, and a best option has at most the error of the options. So errors add up along one
//! way through a turn: the bound grows with its depth, and not with its size.

/// A turn's long sums are added up in blocks of this many terms.
pub(super) const BLOCK: usize = 32;

/// For a mean's weights, products and pay: four, one and four, with some to spare.
const BESIDES_SUMS: u32 = 11;

/// For the sums and comparisons in which a bound is used.
const IN_USE: u32 = 4;

/// With a hundredth more, for the errors of errors.
const ONE_ROUNDING: f64 = 1.01 * f64::EPSILON / 2.0;

/// No magnitude counts as less, which covers underflow and keeps every bound above 0.
const LEAST_MAGNITUDE: f64 = 1e-20;

/// How far a bound must stand from a value that was worked out once, in units of its error. One is
/// for that value, and two for a check, which is off by as much and must allow for it.
pub(super) const ROOM: f64 = 3.2;

/// The roundings of a turn's mean of so many terms.
pub(super) fn of_mean(terms: usize) -> f64 {
    f64::from((terms.min(BLOCK) + terms / BLOCK) as u32 + BESIDES_SUMS)
}

/// The largest of each part of the steps that follow a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Magnitudes {
    pub(super) terms: u32,
    pub(super) pay: f64,
    pub(super) value: f64,
}

impl Magnitudes {
    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            terms: self.terms.max(other.terms),
            pay: larger(self.pay, other.pay),
            value: larger(self.value, other.value),
        }
    }

    /// For values that may lie this much further out.
    pub(super) fn widened(self, by: f64) -> Self {
        Self { value: self.value + by, ..self }
    }

    /// With a turn of these roundings and pays before the steps. It is infinite if floats overflow.
    pub(super) fn error(self, roundings: f64, pays: f64) -> f64 {
        let count = roundings + f64::from(self.terms + BESIDES_SUMS + IN_USE);
        // Doubled and halved, so that it overflows before any value can.
        2.0 * (self.pay + self.value + pays + LEAST_MAGNITUDE) * (ONE_ROUNDING * count / 2.0)
    }
}

/// Quicker than `f64::max`, which minds NaN.
#[inline]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}
