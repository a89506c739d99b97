//! The arithmetic that factoring needs.

#![allow(clippy::inline_always, reason = "only inlined code gets the caller's vector instructions")]

/// The entries that one vector instruction takes.
pub(in crate::linear) const LANES: usize = 4;

/// The most products that are added up before a reduction.
pub(in crate::linear) const MOST_TERMS: usize = 64;

pub(in crate::linear) type Chunk<T> = [T; LANES];

/// Each operation is written lane by lane in a fixed order, so every processor gives the same bits.
pub(in crate::linear) trait Field: Copy {
    /// The default is 0.
    type Value: Copy + Default;
    /// A sum of products in each lane, not yet reduced.
    type Sums: Copy + Default;

    fn one(self) -> Self::Value;

    fn add(self, a: Self::Value, b: Self::Value) -> Self::Value;

    fn negate(self, a: Self::Value) -> Self::Value;

    /// `None` if this cannot serve as a pivot.
    fn invert(self, a: Self::Value) -> Option<Self::Value>;

    fn multiply_add(sums: &mut Self::Sums, a: &Chunk<Self::Value>, b: &Chunk<Self::Value>);

    fn reduce(self, sums: Self::Sums) -> Chunk<Self::Value>;

    #[inline(always)]
    fn add_chunk(self, sum: &mut Chunk<Self::Value>, more: &Chunk<Self::Value>) {
        for lane in 0..LANES {
            sum[lane] = self.add(sum[lane], more[lane]);
        }
    }

    /// The sum of the chunks, each times its coefficient.
    #[inline(always)]
    fn combine(
        self,
        chunks: &[Chunk<Self::Value>],
        coefficients: &[Self::Value],
    ) -> Chunk<Self::Value> {
        let mut sums = Self::Sums::default();
        for (chunk, &coefficient) in chunks.iter().zip(coefficients) {
            Self::multiply_add(&mut sums, chunk, &[coefficient; LANES]);
        }
        self.reduce(sums)
    }
}

#[derive(Clone, Copy)]
pub(in crate::linear) struct Floats;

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
    fn multiply_add(sums: &mut Chunk<f64>, a: &Chunk<f64>, b: &Chunk<f64>) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }

    #[inline(always)]
    fn reduce(self, sums: Chunk<f64>) -> Chunk<f64> {
        sums
    }
}
