//! Polynomials and their quotients, as a person would write them.

use std::fmt::Formatter;

use num_traits::Signed;

use super::Polynomial;
use super::whole::Whole;
use crate::math::number::{Int, gcd};

/// A brief sum of more terms than this shows only its first few, and its last.
const MOST_TERMS: usize = 20;
const FIRST_TERMS: usize = 3;

/// A brief number of more digits than this shows only its first few.
const MOST_DIGITS: usize = 40;
const FIRST_DIGITS: usize = 8;

/// Beyond this degree, looking for powers of `1 - p` could take far longer than printing.
const MOST_TO_FACTOR: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Brief,
    Full,
    Latex,
}

impl Style {
    /// Pads to the format's width. A precision would cut a formula short unmarked, so then it does not.
    pub(crate) fn pad(f: &mut Formatter<'_>, text: &str) -> std::fmt::Result {
        if f.precision().is_some() { f.write_str(text) } else { f.pad(text) }
    }

    pub(crate) fn of(f: &Formatter<'_>) -> Self {
        if f.alternate() { Self::Full } else { Self::Brief }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Notation {
    pub(crate) variable: char,
    pub(crate) style: Style,
}

/// `content · p^power · (1 - p)^complements · rest`.
#[derive(Clone)]
struct Factored {
    sign: i8,
    content: Int,
    power: usize,
    complements: usize,
    rest: Whole,
}

impl Notation {
    /// The terms in rising order.
    pub(crate) fn sum(self, polynomial: &Polynomial) -> String {
        let (count, mut text) = (polynomial.terms().count(), String::new());
        let is_cut = self.style == Style::Brief && count > MOST_TERMS;
        for (number, (power, coefficient)) in polynomial.terms().enumerate() {
            if is_cut && (FIRST_TERMS..count - 1).contains(&number) {
                text += if number == FIRST_TERMS { " + …" } else { "" };
                continue;
            }
            text += match (number, coefficient.is_negative()) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            };
            if power == 0 || !coefficient.magnitude().is_one() {
                text += &self.number(&coefficient.magnitude());
            }
            text += &self.raised(&self.variable.to_string(), power);
            if !coefficient.denom().is_one() {
                text.extend(["/", &self.number(coefficient.denom())]);
            }
        }
        if text.is_empty() { "0".into() } else { text }
    }

    /// Two polynomials with whole coefficients, each with its common factors taken out.
    pub(crate) fn quotient(self, numerator: &Polynomial, denominator: &Polynomial) -> String {
        let [above, below] = [numerator, denominator].map(|part| self.factors(part.to_whole().0));
        let bare = |factors: &[String]| match factors {
            [sum] if sum.ends_with(')') => sum[1..sum.len() - 1].to_owned(),
            _ => factors.concat(),
        };
        match (&below[..], self.style) {
            ([one], _) if one == "1" => bare(&above),
            (_, Style::Latex) => format!("\\frac{{{}}}{{{}}}", bare(&above), bare(&below)),
            ([single], _) if denominator.degree().max(numerator.degree()) <= Some(0) => {
                format!("{}/{single}", above.concat())
            }
            ([single], _) => format!("{} / {single}", above.concat()),
            _ => format!("{} / ({})", above.concat(), below.concat()),
        }
    }

    /// Powers of `1 - p` are taken out only where that makes the text shorter.
    fn factors(self, mut rest: Whole) -> Vec<String> {
        if rest.is_empty() {
            return vec!["0".into()];
        }
        let (sign, power) = (rest.first_sign(), rest.take_power());
        let content = rest.iter().fold(Int::ZERO, |all, each| gcd(&all, each));
        let rest = rest.into_iter().map(|each| each / &content * sign).collect();
        let plain = Factored { sign, content, power, complements: 0, rest };
        let mut further = plain.clone();
        while plain.rest.degree() <= MOST_TO_FACTOR && further.rest.take_complement() {
            further.complements += 1;
        }
        let forms = [Some(plain), (further.complements > 0).then_some(further)];
        let texts = forms.into_iter().flatten().map(|form| self.written(form));
        texts.min_by_key(|factors| factors.concat().len()).unwrap_or_default()
    }

    fn written(self, form: Factored) -> Vec<String> {
        let Factored { sign, content, power, complements, rest } = form;
        let is_constant = power == 0 && complements == 0 && rest.len() == 1;
        let mut factors = vec![
            if content.is_one() && !is_constant { String::new() } else { self.number(&content) },
            self.raised(&self.variable.to_string(), power),
            self.raised(&format!("(1 - {})", self.variable), complements),
        ];
        if rest.len() > 1 {
            factors.push(format!("({})", self.sum(&rest.into_polynomial())));
        }
        factors.retain(|factor| !factor.is_empty());
        if sign < 0 {
            factors.insert(0, "-".into());
        }
        factors
    }

    fn raised(self, base: &str, exponent: usize) -> String {
        match (exponent, self.style) {
            (0, _) => String::new(),
            (1, _) => base.into(),
            (_, Style::Latex) => format!("{base}^{{{exponent}}}"),
            _ => format!("{base}^{exponent}"),
        }
    }

    fn number(self, number: &Int) -> String {
        let digits = number.to_string();
        if self.style == Style::Brief && digits.len() > MOST_DIGITS {
            return format!("{}…[{} digits]", &digits[..FIRST_DIGITS], digits.len());
        }
        digits
    }
}
