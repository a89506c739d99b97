//! The arithmetic that factoring needs.

use crate::base::processor::{Chunk, LANES, Vectors};

/// The most products that are added up before a reduction.
pub(in crate::math::linear) const MOST_TERMS: usize = 64;

/// Sums are taken in a fixed order, so every processor gives the same bits.
pub(in crate::math::linear) trait Field: Copy {
    /// The default is 0.
    type Value: Copy + Default;
    /// A sum of products in each lane, not yet reduced.
    type Sums: Copy + Default;

    fn one(self) -> Self::Value;

    fn add(self, a: Self::Value, b: Self::Value) -> Self::Value;

    fn negate(self, a: Self::Value) -> Self::Value;

    /// `None` if this cannot serve as a pivot.
    fn invert(self, a: Self::Value) -> Option<Self::Value>;

    fn add_chunks(
        self,
        vectors: impl Vectors,
        a: Chunk<Self::Value>,
        b: Chunk<Self::Value>,
    ) -> Chunk<Self::Value>;

    fn multiply_add(
        vectors: impl Vectors,
        sums: Self::Sums,
        a: Chunk<Self::Value>,
        b: Chunk<Self::Value>,
    ) -> Self::Sums;

    fn reduce(self, vectors: impl Vectors, sums: Self::Sums) -> Chunk<Self::Value>;

    /// The sum of the chunks, each times its coefficient.
    #[inline(always)]
    fn combine(
        self,
        vectors: impl Vectors,
        chunks: &[Chunk<Self::Value>],
        coefficients: &[Self::Value],
    ) -> Chunk<Self::Value> {
        let mut sums = Self::Sums::default();
        for (chunk, &coefficient) in chunks.iter().zip(coefficients) {
            vectors.read_ahead(chunk);
            sums = Self::multiply_add(vectors, sums, *chunk, [coefficient; LANES]);
        }
        self.reduce(vectors, sums)
    }
}

#[derive(Clone, Copy)]
pub(in crate::math::linear) struct Floats;

impl Field for Floats {
    type Value = f64;
    type Sums = Chunk<f64>;

    #[inline(always)]
    fn one(self) -> f64 {
        1.0
    }

    #[inline(always)]
    fn add(self, a: f64, b: f64) -> f64 {
        a + b
    }

    #[inline(always)]
    fn negate(self, a: f64) -> f64 {
        -a
    }

    /// The true pivots of an M-matrix are positive.
    #[inline(always)]
    fn invert(self, a: f64) -> Option<f64> {
        (a > 0.0).then(|| 1.0 / a)
    }

    #[inline(always)]
    fn add_chunks(self, vectors: impl Vectors, a: Chunk<f64>, b: Chunk<f64>) -> Chunk<f64> {
        vectors.add_floats(a, b)
    }

    #[inline(always)]
    fn multiply_add(
        vectors: impl Vectors,
        sums: Chunk<f64>,
        a: Chunk<f64>,
        b: Chunk<f64>,
    ) -> Chunk<f64> {
        vectors.add_floats(sums, vectors.multiply_floats(a, b))
    }

    #[inline(always)]
    fn reduce(self, _: impl Vectors, sums: Chunk<f64>) -> Chunk<f64> {
        sums
    }
}
