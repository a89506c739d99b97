//! A fraction as people read it: exact, decimal, percentage, odds, or "1 in n".

use std::fmt::{self, Debug, Display, Formatter, Write};

use num_traits::{Inv, Signed, Zero};

use super::Fraction;
use crate::math::number::Int;

impl Fraction {
    /// Displays as a percentage, with two decimals unless the format gives a precision.
    ///
    /// ```
    /// let chance = whowins::Fraction::new(2, 3);
    /// assert_eq!(format!("{} {:.0}", chance.percent(), chance.percent()), "66.67% 67%");
    /// ```
    #[must_use]
    pub fn percent(&self) -> impl Display + Debug + Clone + use<> {
        Phrase::Percent(self.clone())
    }

    /// Displays as the odds against: whole numbers, or "x to 1" if the format gives a precision.
    ///
    /// ```
    /// let chance = whowins::Fraction::new(2, 17);
    /// assert_eq!(chance.odds_against().to_string(), "15 to 2");
    /// assert_eq!(format!("{:.2}", chance.odds_against()), "7.50 to 1");
    /// ```
    #[must_use]
    pub fn odds_against(&self) -> impl Display + Debug + Clone + use<> {
        Phrase::OddsAgainst(self.clone())
    }

    /// Displays as "1 in n", or "never" for 0. Unless the format gives a precision, n has two
    /// decimals if it is below 100 and not whole.
    ///
    /// ```
    /// use whowins::Fraction;
    /// assert_eq!(Fraction::new(1, 46656).one_in().to_string(), "1 in 46,656");
    /// assert_eq!(Fraction::new(3, 8).one_in().to_string(), "1 in 2.67");
    /// ```
    #[must_use]
    pub fn one_in(&self) -> impl Display + Debug + Clone + use<> {
        Phrase::OneIn(self.clone())
    }

    /// The magnitude times `10^shift`, rounded to `places` decimals, ties to even.
    pub(in crate::math::number) fn decimal(&self, shift: usize, places: usize) -> String {
        let scaled = self.magnitude() * Int::power_of_ten(shift + places);
        let (mut units, rest) = scaled.div_rem(&self.denominator);
        let twice = rest << 1;
        if twice > self.denominator
            || (twice == self.denominator && units.trailing_zeros() == Some(0))
        {
            units += 1u8;
        }
        let mut digits = units.to_string();
        digits.insert_str(0, &"0".repeat((places + 1).saturating_sub(digits.len())));
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        digits
    }

    fn sign(&self) -> &'static str {
        if self.is_negative() { "-" } else { "" }
    }
}

/// `3/8`, or a correctly rounded decimal if the format gives a precision, as in `{:.4}`.
impl Display for Fraction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let digits = match f.precision() {
            Some(places) => self.decimal(0, places),
            None if self.denominator.is_one() => self.magnitude().to_string(),
            None => format!("{}/{}", self.magnitude(), self.denominator),
        };
        f.pad_integral(!self.is_negative(), "", &digits)
    }
}

impl Debug for Fraction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[derive(Clone, Debug)]
enum Phrase {
    Percent(Fraction),
    OddsAgainst(Fraction),
    OneIn(Fraction),
}

impl Display for Phrase {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self, f.precision()) {
            (Self::Percent(chance), places) => {
                let digits = chance.decimal(2, places.unwrap_or(2));
                f.pad_integral(!chance.is_negative(), "", &format!("{digits}%"))
            }
            (Self::OddsAgainst(chance), Some(places)) if !chance.is_zero() => {
                pad(f, &format!("{:.places$} to 1", chance.complement() / chance))
            }
            (Self::OddsAgainst(chance), _) => {
                pad(f, &format!("{} to {}", chance.complement().numerator, chance.numerator))
            }
            (Self::OneIn(chance), _) if chance.is_zero() => pad(f, "never"),
            (Self::OneIn(chance), places) => {
                let tries = chance.inv();
                let whole = tries.denominator.is_one() || tries.abs() >= Fraction::from(100);
                let digits = tries.decimal(0, places.unwrap_or(if whole { 0 } else { 2 }));
                pad(f, &format!("1 in {}{}", tries.sign(), with_thousands(&digits)))
            }
        }
    }
}

/// `Formatter::pad`, except that the precision does not cut the text short.
fn pad(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let spare = f.width().unwrap_or(0).saturating_sub(text.len());
    let before = match f.align() {
        Some(fmt::Alignment::Left) => 0,
        Some(fmt::Alignment::Center) => spare / 2,
        Some(fmt::Alignment::Right) | None => spare,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    f.write_str(text)?;
    (before..spare).try_for_each(|_| f.write_char(fill))
}

fn with_thousands(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::new();
    for (i, digit) in digits.char_indices() {
        if i > 0 && i < whole && (whole - i).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// A percentage that never shows a possible event as 0%, or an unsure one as 100%.
pub(crate) fn table_percent(chance: &Fraction, places: usize) -> String {
    let shown = chance.decimal(2, places);
    let least = Fraction::from_coprime(1.into(), Int::power_of_ten(places + 2));
    if chance.denominator.is_one() {
        format!("{shown}%")
    } else if shown.bytes().all(|byte| matches!(byte, b'0' | b'.')) {
        format!("<{}%", least.decimal(2, places))
    } else if shown.starts_with("100") {
        format!(">{}%", least.complement().decimal(2, places))
    } else {
        format!("{shown}%")
    }
}
