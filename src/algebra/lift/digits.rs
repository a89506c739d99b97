//! Integers as digits in base `p`, so that lifting never leaves machine words.

use dashu_int::ops::DivRem;
use dashu_int::{IBig, Sign, UBig};

use super::modulus::{Quad, dot, gather};
use crate::error::Error;
use crate::limits::{Held, Meter};
use crate::number::cost::{self, words};

/// Distinct columns, and their entries.
pub(in crate::algebra) type SparseRow = Vec<(u32, IBig)>;

/// Converts between integers and their digits, by halves.
pub(super) struct Radix {
    /// `p`, `p²`, `p⁴`, …
    squares: Vec<UBig>,
}

impl Radix {
    pub(super) fn new(prime: i64) -> Self {
        Self { squares: vec![UBig::from(prime as u64)] }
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

    /// The lowest digit first, and none for zero.
    pub(super) fn split(&mut self, number: &UBig, meter: &Meter) -> Result<Vec<i64>, Error> {
        let mut levels = 0;
        while self.square(levels) <= number {
            levels += 1;
        }
        let mut parts = vec![number.clone()];
        for square in self.squares[..levels].iter().rev() {
            meter.spend(parts.len() as u64 * cost::quotient(2 * words(square), words(square)))?;
            parts = parts
                .into_iter()
                .map(|part| part.div_rem(square))
                .flat_map(|(high, low)| [low, high])
                .collect();
        }
        while parts.last().is_some_and(UBig::is_zero) {
            parts.pop();
        }
        Ok(parts.into_iter().filter_map(|digit| digit.try_into().ok()).collect())
    }

    pub(super) fn join(&mut self, digits: &[i64], meter: &Meter) -> Result<UBig, Error> {
        let mut parts: Vec<UBig> = digits.iter().map(|&digit| UBig::from(digit as u64)).collect();
        let mut level = 0;
        while parts.len() > 1 {
            let square = self.square(level);
            meter.spend(parts.len() as u64 / 2 * cost::product(words(square), words(square)))?;
            parts = parts
                .chunks(2)
                .map(|pair| pair.get(1).map_or(UBig::ZERO, |high| high * square) + &pair[0])
                .collect();
            level += 1;
        }
        Ok(parts.pop().unwrap_or_default())
    }
}

/// The latest digits of every unknown, newest first, for the entries that have several digits.
pub(super) struct History {
    digits: Vec<i64>,
    depth: usize,
    /// Where the newest digit is, in each unknown's window of twice the depth.
    newest: usize,
    _memory: Held,
}

impl<'m> History {
    pub(super) fn new(unknowns: usize, depth: usize, meter: &'m Meter) -> Result<Self, Error> {
        let memory = meter.hold(16 * unknowns as u64 * depth as u64)?;
        Ok(Self { digits: vec![0; 2 * depth * unknowns], depth, newest: depth, _memory: memory })
    }

    pub(super) fn record(&mut self, unknowns: &[i64]) {
        let depth = self.depth;
        if depth == 0 {
            return;
        }
        if self.newest == 0 {
            self.digits
                .chunks_exact_mut(2 * depth)
                .for_each(|window| window.copy_within(..depth, depth));
            self.newest = depth;
        }
        self.newest -= 1;
        for (window, &digit) in self.digits.chunks_exact_mut(2 * depth).zip(unknowns) {
            window[self.newest] = digit;
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        let blank =
            |window: &[i64]| window[self.newest..][..self.depth].iter().all(|&digit| digit == 0);
        self.depth == 0 || self.digits.chunks_exact(2 * self.depth).all(blank)
    }

    fn of(&self, unknown: u32) -> &[i64] {
        &self.digits[2 * self.depth * unknown as usize + self.newest..]
    }
}

/// A sparse matrix whose entries are split into their lowest digit and the higher ones.
pub(super) struct DigitMatrix {
    row_starts: Vec<usize>,
    lowest: Vec<Quad>,
    /// Row, column and higher digits of the entries that have any.
    long_entries: Vec<(u32, u32, Vec<i64>)>,
    _memory: Held,
}

impl<'m> DigitMatrix {
    /// Column `c` of the rows becomes column `place_of[c]`.
    pub(super) fn new<'r>(
        rows: impl Iterator<Item = &'r SparseRow>,
        place_of: &[u32],
        radix: &mut Radix,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let mut memory = meter.hold(0)?;
        let (mut row_starts, mut lowest, mut long_entries) = (vec![0], Vec::new(), Vec::new());
        let mut row_digits = Vec::new();
        let prime = i64::try_from(radix.square(0)).unwrap_or(i64::MAX);
        for (row, entries) in (0..).zip(rows) {
            meter.spend(10 * entries.len() as u64)?;
            for (column, entry) in entries {
                let column = place_of[*column as usize];
                let digit = match i64::try_from(entry) {
                    Ok(digit) if digit.unsigned_abs() < prime as u64 => digit,
                    _ => {
                        let (sign, magnitude) = entry.clone().into_parts();
                        memory.add(16 * words(&magnitude) + 32)?;
                        let mut digits = radix.split(&magnitude, meter)?;
                        if sign == Sign::Negative {
                            for digit in &mut digits {
                                *digit = -*digit;
                            }
                        }
                        memory.push(&mut long_entries, (row, column, digits.split_off(1)))?;
                        digits[0]
                    }
                };
                row_digits.push((column, digit));
            }
            memory.add(8 + 2 * (entries.len().div_ceil(4) * size_of::<Quad>()) as u64)?;
            Quad::append(&mut lowest, row_digits.drain(..));
            row_starts.push(lowest.len());
        }
        Ok(Self { row_starts, lowest, long_entries, _memory: memory })
    }

    pub(super) fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    /// The most higher digits of any entry.
    pub(super) fn depth(&self) -> usize {
        self.long_entries.iter().map(|(.., digits)| digits.len()).max().unwrap_or(0)
    }

    /// The work of one product with a vector of digits.
    pub(super) fn work(&self) -> u64 {
        let higher: usize = self.long_entries.iter().map(|(.., digits)| 8 + digits.len()).sum();
        (4 * self.lowest.len() + higher + 4 * self.row_starts.len()) as u64
    }

    #[inline]
    pub(super) fn lowest_digits(&self, row: usize) -> &[Quad] {
        &self.lowest[self.row_starts[row]..self.row_starts[row + 1]]
    }

    /// A row's lowest digits times the unknowns' present ones.
    #[inline]
    pub(super) fn present_product(&self, row: usize, unknowns: &[i64]) -> i128 {
        gather(self.lowest_digits(row), unknowns)
    }

    /// What the higher digits and the unknowns' earlier ones give this place, and in which row.
    #[inline]
    pub(super) fn past_products(&self, history: &History) -> impl Iterator<Item = (usize, i128)> {
        self.long_entries
            .iter()
            .map(|(row, column, digits)| (*row as usize, dot(digits, history.of(*column))))
    }
}
