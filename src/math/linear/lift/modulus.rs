//! The base of the digits: a word-sized product `m` of two primes.

use super::primes::{Prime, Primes, unpack};
use crate::base::processor::with_vectors;
use crate::math::number::inverse_mod_word;

#[derive(Clone, Copy, Debug)]
pub(super) struct Modulus {
    pub(super) value: i64,
    pub(super) primes: Primes,
    /// The inverse of `m` modulo `2^128`.
    inverse: u128,
    /// `2^256`, modulo `m`.
    unreduce: i64,
    /// `1/p` and `-R/p`, modulo the second prime, where `p` is the first.
    steps: [u32; 2],
}

impl Modulus {
    /// No two share a prime.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let mut primes = Prime::all();
        std::iter::from_fn(move || Self::new([primes.next()?, primes.next()?]))
    }

    fn new([p, q]: [Prime; 2]) -> Option<Self> {
        let value = u128::from(p.value) * u128::from(q.value);
        let low = u128::from(inverse_mod_word(value as u64));
        let inverse = q.invert(p.value)?;
        Some(Self {
            value: value as i64,
            primes: Primes([p, q]),
            inverse: low.wrapping_mul(2u128.wrapping_sub(value.wrapping_mul(low))),
            unreduce: ((u128::MAX % value + 1).pow(2) % value) as i64,
            steps: [inverse, q.value - q.times_r(inverse)],
        })
    }

    /// Montgomery's reduction: `sum / 2^128`, from 0 to `m - 1`. The sum may be up to `2^126` in size.
    #[inline]
    fn reduce(self, sum: i128) -> i64 {
        // Subtracts the multiple of `m` that clears the low word.
        let high_word = |low: u64| {
            ((u128::from(low.wrapping_mul(self.inverse as u64)) * u128::from(self.value as u64))
                >> 64) as i64
        };
        let once = (sum >> 64) as i64 - high_word(sum as u64);
        let twice = (once >> 63) - high_word(once as u64);
        twice + (self.value & (twice >> 63))
    }

    /// Digits lie between `-m/2` and `m/2`, so that those of a negative integer run out too.
    #[inline]
    fn centred(self, residue: i64) -> i64 {
        residue - (self.value & ((self.value / 2 - residue) >> 63))
    }

    /// The lowest digit of a sum.
    #[inline]
    pub(super) fn digit(self, sum: i128) -> i64 {
        self.centred(self.reduce(wide(self.reduce(sum), self.unreduce)))
    }

    /// A sum modulo each prime, times a fixed power of two. A matrix and its right-hand side both
    /// get that factor, so it cancels in the solution.
    #[inline]
    pub(super) fn to_residues(self, sum: i128) -> u64 {
        self.primes.split(self.reduce(sum) as u64)
    }

    /// [`to_residues`](Self::to_residues) for many. Its second half suits vector instructions.
    pub(super) fn all_to_residues(self, sums: &[i128], residues: &mut [u64]) {
        residues.iter_mut().zip(sums).for_each(|(to, &sum)| *to = self.reduce(sum) as u64);
        with_vectors!(|_vectors| for residue in &mut *residues {
            *residue = self.primes.split(*residue);
        });
    }

    /// The unknowns' digits, from what the factors give for them, which is in Montgomery's form.
    ///
    /// By Garner's rule, a digit is its residue for the first prime, and some multiple of that prime.
    pub(super) fn all_to_digits(self, residues: &[u64], digits: &mut [i64]) {
        let ([p, q], steps) = (self.primes.0, self.steps.map(u64::from));
        with_vectors!(|_vectors| for (digit, &residues) in digits.iter_mut().zip(residues) {
            let [a, b] = unpack(residues).map(u64::from);
            let first = u64::from(p.reduce_fully(a));
            let multiple = u64::from(q.reduce_fully(b * steps[0] + first * steps[1]));
            *digit = self.centred((first + multiple * u64::from(p.value)) as i64);
        });
    }

    /// Divides a multiple of `m` by it.
    #[inline]
    pub(super) fn divide(self, multiple: i128) -> i128 {
        debug_assert_eq!(multiple % i128::from(self.value), 0);
        multiple.wrapping_mul(self.inverse as i128)
    }

    /// The same from the multiple's low word, if the quotient fits a word.
    #[inline]
    pub(super) fn divide_low_word(self, low: i64) -> i64 {
        low.wrapping_mul(self.inverse as i64)
    }
}

#[inline]
pub(super) fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}
