//! Long fractions, in forms that people can take in.

use dashu_int::UBig;
use dashu_int::ops::SquareRoot;
use num_traits::Signed;

use super::fraction::Fraction;

impl Fraction {
    /// As `{}` prints it, but a long one is cut short, and followed by the lengths of its two parts.
    pub(crate) fn brief(&self) -> String {
        const WHOLE_DIGITS: usize = 40;
        const LEADING_DIGITS: usize = 8;
        let parts = [&self.magnitude(), self.denominator()].map(UBig::to_string);
        let [above, below] = parts.each_ref().map(String::len);
        if above + below <= WHOLE_DIGITS {
            return self.to_string();
        }
        let [top, bottom] = parts.map(|digits| match digits.split_at_checked(LEADING_DIGITS) {
            Some((leading, rest)) if rest.len() > 1 => format!("{leading}…"),
            _ => digits,
        });
        format!(
            "{}{top}/{bottom} ({above} and {below} digits)",
            if self.is_negative() { "-" } else { "" }
        )
    }

    /// The size, rounded to this many decimals. A format's precision is limited, and this is not.
    pub(crate) fn magnitude_to(&self, places: usize) -> String {
        self.decimal(0, places)
    }

    /// The square root of the size, which may fit a float when the fraction itself does not.
    pub(crate) fn root_to_f64(&self) -> f64 {
        const ROOT_BITS: usize = 128;
        let root = ((self.magnitude() * self.denominator()) << (2 * ROOT_BITS)).sqrt();
        Self::from_parts(root, self.denominator() << ROOT_BITS).to_f64()
    }
}
