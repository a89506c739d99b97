//! Integers as digits in base `m`, so that lifting never leaves machine words.

use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::cost;
use crate::math::number::{Accumulator, Int};

/// Converts between integers and their digits, by halves.
#[derive(Clone)]
pub(super) struct Radix {
    base: i64,
    /// `m`, `m²`, `m⁴`, …
    squares: Vec<Int>,
}

impl Radix {
    pub(super) fn new(base: i64) -> Self {
        Self { base, squares: vec![Int::from(base as u64)] }
    }

    fn square(&mut self, level: usize) -> &Int {
        while self.squares.len() <= level {
            self.squares.push(self.squares[self.squares.len() - 1].sqr());
        }
        &self.squares[level]
    }

    pub(super) fn power(&self, exponent: usize) -> Int {
        self.squares[0].pow(exponent)
    }

    /// The lowest digit first, and none for zero. Each has the number's sign.
    pub(super) fn split(&mut self, number: &Int, meter: &Meter) -> Result<Vec<i64>, Error> {
        let (size, mut levels) = (number.abs(), 0);
        while *self.square(levels) <= size {
            levels += 1;
        }
        let mut parts = vec![size];
        for square in self.squares[..levels].iter().rev() {
            meter.spend(parts.len() as u64 * cost::quotient(2 * square.words(), square.words()))?;
            let halves = parts.into_iter().map(|part| part.div_rem(square));
            parts = halves.flat_map(|(high, low)| [low, high]).collect();
        }
        while parts.last().is_some_and(Int::is_zero) {
            parts.pop();
        }
        let digits = parts.iter().filter_map(|digit| i64::try_from(digit).ok());
        Ok(digits.map(|digit| digit * i64::from(number.sign())).collect())
    }

    /// Works out the powers that [`join`](Self::join) needs for this many digits.
    pub(super) fn prepare(&mut self, digits: usize) {
        self.square(digits.max(1).ilog2() as usize);
    }

    /// The digits may have either sign, and must be smaller than `m`.
    pub(super) fn join(&self, digits: &[i64], meter: &Meter) -> Result<Int, Error> {
        // Horner's rule allocates nothing, which beats halving until the parts are long.
        const HORNER_LEVELS: usize = 5;
        let (base, mut sum) = (self.base, Accumulator::default());
        let horner = |digits: &[i64]| {
            // The highest digit outweighs the rest. Borrowing gives them all its sign.
            let sign = digits.iter().rfind(|&&digit| digit != 0).map_or(1, |top| top.signum());
            let (mut plain, mut borrowed) = ([0; 1 << HORNER_LEVELS], 0);
            for (plain, digit) in plain.iter_mut().zip(digits) {
                let left = sign * digit - borrowed;
                borrowed = i64::from(left < 0);
                *plain = left + borrowed * base;
            }
            sum.clear();
            for &digit in plain[..digits.len()].iter().rev() {
                sum.append_digit(base.unsigned_abs(), digit.unsigned_abs());
            }
            if sign < 0 { -sum.to_big() } else { sum.to_big() }
        };
        meter.spend(30 * digits.len() as u64)?;
        let mut parts: Vec<Int> = digits.chunks(1 << HORNER_LEVELS).map(horner).collect();
        for square in self.squares.iter().skip(HORNER_LEVELS) {
            meter.spend(parts.len() as u64 / 2 * cost::product(square.words(), square.words()))?;
            let mut rest = parts.into_iter();
            let joined =
                || rest.next().map(|low| rest.next().map_or(Int::ZERO, |high| high * square) + low);
            parts = std::iter::from_fn(joined).collect();
        }
        Ok(parts.pop().unwrap_or_default())
    }
}
