//! Integers as digits in base `m`, so that lifting never leaves machine words.

use dashu_int::ops::{DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::error::Error;
use crate::limits::Meter;
use crate::number::cost::{self, words};
use crate::number::{Accumulator, Weight};

/// Converts between integers and their digits, by halves.
#[derive(Clone)]
pub(super) struct Radix {
    /// `m`, `m²`, `m⁴`, …
    squares: Vec<UBig>,
}

impl Radix {
    pub(super) fn new(base: i64) -> Self {
        Self { squares: vec![UBig::from(base as u64)] }
    }

    fn square(&mut self, level: usize) -> &UBig {
        while self.squares.len() <= level {
            self.squares.push(self.squares[self.squares.len() - 1].sqr());
        }
        &self.squares[level]
    }

    pub(super) fn power(&self, exponent: usize) -> UBig {
        self.squares[0].pow(exponent)
    }

    /// The lowest digit first, and none for zero. Each has the number's sign.
    pub(super) fn split(&mut self, number: &IBig, meter: &Meter) -> Result<Vec<i64>, Error> {
        let (size, mut levels) = (number.unsigned_abs(), 0);
        while *self.square(levels) <= size {
            levels += 1;
        }
        let mut parts = vec![size];
        for square in self.squares[..levels].iter().rev() {
            meter.spend(parts.len() as u64 * cost::quotient(2 * words(square), words(square)))?;
            let halves = parts.into_iter().map(|part| part.div_rem(square));
            parts = halves.flat_map(|(high, low)| [low, high]).collect();
        }
        while parts.last().is_some_and(UBig::is_zero) {
            parts.pop();
        }
        Ok(parts.into_iter().filter_map(|digit| (number.sign() * digit).try_into().ok()).collect())
    }

    /// Works out the powers that [`join`](Self::join) needs for this many digits.
    pub(super) fn prepare(&mut self, digits: usize) {
        self.square(digits.max(1).ilog2() as usize);
    }

    pub(super) fn join(&self, digits: &[i64], meter: &Meter) -> Result<IBig, Error> {
        // Horner's rule allocates nothing, which beats halving until the parts are long.
        const HORNER_LEVELS: usize = 5;
        let base = Weight::from(self.squares[0].as_ibig());
        let (one, mut sum) = (Accumulator::from(&IBig::ONE), Accumulator::default());
        let horner = |digits: &[i64]| {
            sum.clear();
            for &digit in digits.iter().rev() {
                sum.scale(base);
                sum.add_product(&one, Weight::Short(digit));
            }
            sum.to_big()
        };
        meter.spend(30 * digits.len() as u64)?;
        let mut parts: Vec<IBig> = digits.chunks(1 << HORNER_LEVELS).map(horner).collect();
        for square in self.squares.iter().skip(HORNER_LEVELS) {
            meter.spend(parts.len() as u64 / 2 * cost::product(words(square), words(square)))?;
            let mut rest = parts.into_iter();
            let joined = || {
                rest.next().map(|low| rest.next().map_or(IBig::ZERO, |high| high * square) + low)
            };
            parts = std::iter::from_fn(joined).collect();
        }
        Ok(parts.pop().unwrap_or_default())
    }
}
