//! Long fractions, in forms that people can take in.

use num_traits::Signed;

use super::Int;
use super::fraction::Fraction;

/// A fraction of up to this many digits is brief as it is.
const WHOLE_DIGITS: usize = 40;

/// The digits that are shown of a number that is cut short.
const LEADING_DIGITS: usize = 8;

/// The binary places to which a root is taken, which is more than an `f64` holds.
const ROOT_BITS: usize = 128;

impl Fraction {
    /// As `{}` prints it, but a long one is cut short, and followed by the lengths of its parts.
    pub(crate) fn brief(&self) -> String {
        let parts = [&self.magnitude(), self.denom()].map(Int::to_string);
        let [above, below] = parts.each_ref().map(String::len);
        if above + below <= WHOLE_DIGITS {
            return self.to_string();
        }
        let [top, bottom] = parts.map(|digits| match digits.split_at_checked(LEADING_DIGITS) {
            Some((leading, rest)) if rest.len() > 1 => format!("{leading}…"),
            _ => digits,
        });
        let sign = if self.is_negative() { "-" } else { "" };
        if self.denom().is_one() {
            format!("{sign}{top} ({above} digits)")
        } else {
            format!("{sign}{top}/{bottom} ({above} and {below} digits)")
        }
    }

    /// The size, rounded to this many decimals. A format's precision is limited, and this is not.
    pub(crate) fn magnitude_to(&self, places: usize) -> String {
        self.decimal(0, places)
    }

    /// The square root of the size, rounded to this many decimals.
    pub(crate) fn root_to(&self, places: usize) -> String {
        let unit = Int::power_of_ten(places);
        let halves = self.root_times(&(&unit << 1));
        Self::from_parts((halves + 1u8) >> 1, unit).magnitude_to(places)
    }

    /// The square root of the size, which may fit a float when the fraction itself does not.
    pub(crate) fn root_to_f64(&self) -> f64 {
        let unit = self.denom() << ROOT_BITS;
        Self::from_parts(self.root_times(&unit), unit).to_f64()
    }

    /// Rounded down.
    fn root_times(&self, factor: &Int) -> Int {
        (self.magnitude() * factor.sqr() / self.denom()).sqrt()
    }
}
