//! Arithmetic modulo two primes at once, packed so that vector instructions take both.
//!
//! A value has one residue in each half of a word. Products are summed as they are, and a whole sum
//! is then reduced at once by Montgomery's method, which divides it by `R = 2^32`.

use std::sync::LazyLock;

use crate::base::processor::{Chunk, Vectors};
use crate::math::linear::factor::Field;
use crate::math::number::inverse_mod_word;

/// With this many bits, 64 products stay below `R` times the prime, as one reduction needs.
const PRIME_BITS: u32 = 26;

const LOW: u64 = u32::MAX as u64;

/// The lowest bit of each half.
const BOTH: u64 = 1 << 32 | 1;

#[derive(Clone, Copy, Debug)]
pub(in crate::math::linear) struct Prime {
    pub(in crate::math::linear) value: u32,
    /// `-1 / value`, modulo `R`.
    inverse: u32,
}

impl Prime {
    /// The largest primes of [`PRIME_BITS`], downward.
    pub(in crate::math::linear) fn all() -> impl Iterator<Item = Self> {
        // Finding one takes longer than a small loop does, and nearly every loop needs just these.
        static FIRST: LazyLock<Vec<Prime>> =
            LazyLock::new(|| Prime::below(1 << PRIME_BITS).take(4).collect());
        FIRST.iter().copied().chain(Self::below(FIRST[3].value))
    }

    fn below(limit: u32) -> impl Iterator<Item = Self> {
        let odd = (1 << (PRIME_BITS - 2)..limit / 2).rev().map(|half| 2 * half + 1);
        odd.filter(|&n: &u32| (3..=n.isqrt()).step_by(2).all(|divisor| n % divisor != 0)).map(
            |value| Self { value, inverse: (inverse_mod_word(value.into()) as u32).wrapping_neg() },
        )
    }

    /// `sum / R`, but perhaps too large by the prime.
    #[inline(always)]
    fn reduce(self, sum: u64) -> u64 {
        let multiple = ((sum & LOW) * u64::from(self.inverse)) & LOW;
        (sum + multiple * u64::from(self.value)) >> 32
    }

    #[inline(always)]
    pub(super) fn reduce_fully(self, sum: u64) -> u32 {
        let reduced = self.reduce(sum) as u32;
        reduced.min(reduced.wrapping_sub(self.value))
    }

    /// [`reduce`](Self::reduce) in each lane, but for its last shift.
    #[inline(always)]
    fn clear_low_halves(self, vectors: impl Vectors, sums: Chunk<u64>) -> Chunk<u64> {
        let multiples = vectors.multiply_low_halves(sums, [self.inverse.into(); 4]);
        vectors.add(sums, vectors.multiply_low_halves(multiples, [self.value.into(); 4]))
    }

    pub(in crate::math::linear) fn invert(self, a: u32) -> Option<u32> {
        let (mut remainders, mut factors) = ((self.value, a % self.value), (0i32, 1));
        while remainders.1 != 0 {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 - quotient * remainders.1);
            factors = (factors.1, factors.0 - quotient as i32 * factors.1);
        }
        (remainders.0 == 1).then(|| factors.0.rem_euclid(self.value as i32) as u32)
    }

    pub(super) fn times_r(self, a: u32) -> u32 {
        ((u64::from(a) << 32) % u64::from(self.value)) as u32
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::math::linear) struct Primes(pub(in crate::math::linear) [Prime; 2]);

impl Primes {
    #[inline(always)]
    fn packed(self) -> u64 {
        pack(self.0[0].value.into(), self.0[1].value.into())
    }

    /// Takes the prime from each half that has reached it. Neither half may have reached twice that.
    #[inline(always)]
    fn lessen(self, halves: u64) -> u64 {
        let reached = (halves + ((BOTH << 31) - self.packed())) & (BOTH << 31);
        halves - (self.packed() & (reached - (reached >> 31)))
    }

    /// A number below the product of the primes, divided by `R`.
    #[inline(always)]
    pub(super) fn split(self, number: u64) -> u64 {
        self.lessen(pack(self.0[0].reduce(number), self.0[1].reduce(number)))
    }
}

#[inline(always)]
pub(in crate::math::linear) fn pack(low: u64, high: u64) -> u64 {
    low | high << 32
}

#[inline(always)]
pub(in crate::math::linear) fn unpack(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

impl Field for Primes {
    type Value = u64;
    type Sums = [Chunk<u64>; 2];

    #[inline(always)]
    fn one(self) -> u64 {
        pack(self.0[0].times_r(1).into(), self.0[1].times_r(1).into())
    }

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        self.lessen(a + b)
    }

    #[inline(always)]
    fn negate(self, a: u64) -> u64 {
        self.lessen(self.packed() - a)
    }

    fn invert(self, a: u64) -> Option<u64> {
        let half = |half: usize| {
            let prime = self.0[half];
            Some(prime.times_r(prime.times_r(prime.invert(unpack(a)[half])?)).into())
        };
        Some(pack(half(0)?, half(1)?))
    }

    #[inline(always)]
    fn add_chunks(self, vectors: impl Vectors, a: Chunk<u64>, b: Chunk<u64>) -> Chunk<u64> {
        vectors.lessen_halves(vectors.add(a, b), [self.packed(); 4])
    }

    #[inline(always)]
    fn multiply_add(
        vectors: impl Vectors,
        [low, high]: Self::Sums,
        a: Chunk<u64>,
        b: Chunk<u64>,
    ) -> Self::Sums {
        let of_high = vectors.multiply_low_halves(vectors.high_halves(a), vectors.high_halves(b));
        [vectors.add(low, vectors.multiply_low_halves(a, b)), vectors.add(high, of_high)]
    }

    #[inline(always)]
    fn reduce(self, vectors: impl Vectors, [low, high]: Self::Sums) -> Chunk<u64> {
        let (low, high) =
            (self.0[0].clear_low_halves(vectors, low), self.0[1].clear_low_halves(vectors, high));
        vectors.lessen_halves(vectors.blend(vectors.high_halves(low), high), [self.packed(); 4])
    }
}
