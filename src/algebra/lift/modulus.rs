//! Arithmetic modulo one word-sized prime `p`, with Montgomery's reduction by `R = 2^128`.
//!
//! A whole sum of products is reduced at once, so the inner loops only multiply and add.

use crate::number::inverse_mod_word;

#[derive(Clone, Copy, Debug)]
pub(super) struct Modulus {
    pub(super) prime: i64,
    /// The inverse of the prime modulo `R`.
    inverse: u128,
    r_squared: i64,
}

impl Modulus {
    /// The largest primes for which a sum of `terms` products stays below `2^125`.
    ///
    /// No proof depends on their being prime: any odd modulus serves if it can invert the pivots.
    pub(super) fn candidates(terms: u64) -> impl Iterator<Item = Self> {
        let bits = (125 - (terms + 4).next_power_of_two().ilog2()) / 2;
        let odd_numbers = (1i64..1 << (bits - 1)).rev().map(|half| 2 * half + 1);
        odd_numbers
            .filter(|odd| [3, 5, 7, 11, 13].iter().all(|small| odd % small != 0))
            .map(Self::new)
            .filter(Self::passes_fermat)
    }

    fn new(prime: i64) -> Self {
        let wide = prime as u128;
        let low = u128::from(inverse_mod_word(prime as u64));
        let r = (u128::MAX % wide + 1) % wide;
        Self {
            prime,
            inverse: low.wrapping_mul(2u128.wrapping_sub(wide.wrapping_mul(low))),
            r_squared: (r * r % wide) as i64,
        }
    }

    fn passes_fermat(&self) -> bool {
        let (one, three) = (self.times_r(1), self.times_r(3));
        let square_and_multiply = |power, bit: u32| {
            let square = self.multiply(power, power);
            if self.prime >> bit & 1 == 1 { self.multiply(square, three) } else { square }
        };
        (0..63).rev().fold(one, square_and_multiply) == three
    }

    /// `sum / R`, from 0 to `p - 1`.
    #[inline]
    pub(super) fn reduce(self, sum: i128) -> i64 {
        // Subtracts the multiple of the prime that clears the low word.
        let high_word = |low: u64| {
            ((u128::from(low.wrapping_mul(self.inverse as u64)) * self.prime as u128) >> 64) as i64
        };
        let once = (sum >> 64) as i64 - high_word(sum as u64);
        let twice = (once >> 63) - high_word(once as u64);
        twice + (self.prime & (twice >> 63))
    }

    /// `a * b / R`.
    #[inline]
    pub(super) fn multiply(self, a: i64, b: i64) -> i64 {
        self.reduce(wide(a, b))
    }

    #[inline]
    pub(super) fn times_r(self, a: i64) -> i64 {
        self.multiply(a, self.r_squared)
    }

    #[inline]
    pub(super) fn remainder(self, sum: i128) -> i64 {
        self.times_r(self.reduce(sum))
    }

    /// Divides a multiple of the prime by it.
    #[inline]
    pub(super) fn divide(self, multiple: i128) -> i128 {
        multiple.wrapping_mul(self.inverse as i128)
    }

    pub(super) fn invert(self, a: i64) -> Option<i64> {
        let (mut remainders, mut factors) = ((self.prime, a), (0, 1));
        while remainders.1 != 0 {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 - quotient * remainders.1);
            factors = (factors.1, factors.0 - quotient * factors.1);
        }
        (remainders.0 == 1).then(|| factors.0.rem_euclid(self.prime))
    }
}

#[inline]
pub(super) fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

#[inline]
pub(super) fn dot(a: &[i64], b: &[i64]) -> i128 {
    if a.is_empty() {
        return 0;
    }
    // Two sums, so that neither waits for its own carry.
    let length = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) =
        (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let (mut even, mut odd) = (0, 0);
    for (a, b) in a_fours.iter().zip(b_fours) {
        even += wide(a[0], b[0]) + wide(a[2], b[2]);
        odd += wide(a[1], b[1]) + wide(a[3], b[3]);
    }
    even + odd + a_rest.iter().zip(b_rest).map(|(&a, &b)| wide(a, b)).sum::<i128>()
}

/// Scattered entries are stored four at a time, padded with zeros, for a loop with few branches.
pub(super) struct Quad {
    values: [i64; 4],
    columns: [u32; 4],
}

impl Quad {
    pub(super) fn append(quads: &mut Vec<Self>, entries: impl Iterator<Item = (u32, i64)>) {
        for (i, (column, value)) in entries.enumerate() {
            if i % 4 == 0 {
                quads.push(Self { values: [0; 4], columns: [column; 4] });
            }
            let last = quads.len() - 1;
            (quads[last].columns[i % 4], quads[last].values[i % 4]) = (column, value);
        }
    }

    #[inline]
    pub(super) fn entries(&self) -> [(usize, i64); 4] {
        std::array::from_fn(|i| (self.columns[i] as usize, self.values[i]))
    }
}

/// The dot product of scattered entries with a vector.
#[inline(always)]
#[allow(clippy::inline_always, reason = "rows are short, and a call costs as much as one")]
pub(super) fn gather<'q>(quads: impl IntoIterator<Item = &'q Quad>, vector: &[i64]) -> i128 {
    let (mut even, mut odd) = (0, 0);
    for quad in quads {
        let term = |i: usize| wide(quad.values[i], vector[quad.columns[i] as usize]);
        even += term(0) + term(2);
        odd += term(1) + term(3);
    }
    even + odd
}
