//! Arithmetic on lists of residues, one for each point.

#![allow(clippy::inline_always, reason = "only inlined code gets the caller's vector instructions")]

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use crate::math::linear::factor::vectors::Plain;
use crate::math::linear::factor::{Chunk, Field, LANES, MOST_TERMS, Vectors, with_vectors};
use crate::math::linear::lift::primes::{Primes, pack, unpack};

/// Four points' values, each modulo two primes and in Montgomery's form.
pub(super) type Four = Chunk<u64>;

/// Whether neither prime divides it.
pub(super) fn is_unit(value: u64) -> bool {
    !unpack(value).contains(&0)
}

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub(super) field: Primes,
    pub(super) one: u64,
}

impl Lanes {
    pub(super) fn new(field: Primes) -> Self {
        Self { field, one: field.one() }
    }

    pub(super) fn residues(self, number: &IBig) -> u64 {
        let size = number.unsigned_abs();
        let [low, high] = [0, 1].map(|half| {
            let prime = u64::from(self.field.0[half].value);
            &size % prime * u64::from(unpack(self.one)[half]) % prime
        });
        if *number < IBig::ZERO { self.field.negate(pack(low, high)) } else { pack(low, high) }
    }

    /// Out of Montgomery's form.
    pub(super) fn plain(self, value: u64) -> u64 {
        self.times_once([value; LANES], [pack(1, 1); LANES])[0]
    }

    #[inline(never)]
    fn times_once(self, a: Four, b: Four) -> Four {
        self.sum(Plain, [(&a, &b)])
    }

    /// The sum of no more than [`MOST_TERMS`] products.
    #[inline(always)]
    fn sum<'a>(
        self,
        vectors: impl Vectors,
        pairs: impl IntoIterator<Item = (&'a Four, &'a Four)>,
    ) -> Four {
        let mut sums = Default::default();
        for (a, b) in pairs {
            sums = Primes::multiply_add(vectors, sums, *a, *b);
        }
        self.field.reduce(vectors, sums)
    }

    /// Multiplies each value by its own factor, and adds the same to all.
    pub(super) fn scale(self, values: &mut [Four], by: &[Four], plus: u64) {
        with_vectors!(|vectors| for (value, by) in values.iter_mut().zip(by) {
            *value =
                self.field.add_chunks(vectors, self.sum(vectors, [(&*value, by)]), [plus; LANES]);
        });
    }

    pub(super) fn add_multiples(self, sums: &mut [Four], values: &[Four], by: u64) {
        with_vectors!(|vectors| for (sum, value) in sums.iter_mut().zip(values) {
            *sum = self.field.add_chunks(vectors, self.sum(vectors, [(value, &[by; LANES])]), *sum);
        });
    }

    /// Adds the products of no more than [`MOST_TERMS`] pairs of lists, which start at these places.
    pub(super) fn add_products(
        self,
        sums: &mut [Four],
        lists: &[Four],
        starts: &(impl Iterator<Item = [usize; 2]> + Clone),
    ) {
        with_vectors!(|vectors| for (chunk, sum) in sums.iter_mut().enumerate() {
            let pairs = starts.clone().map(|[a, b]| (&lists[a + chunk], &lists[b + chunk]));
            *sum = self.field.add_chunks(vectors, self.sum(vectors, pairs), *sum);
        });
    }

    /// The sum of the products over all the points.
    pub(super) fn dot(self, a: &[Four], b: &[Four]) -> u64 {
        let mut total = Four::default();
        with_vectors!(|vectors| for (a, b) in a.chunks(MOST_TERMS).zip(b.chunks(MOST_TERMS)) {
            total = self.field.add_chunks(vectors, total, self.sum(vectors, a.iter().zip(b)));
        });
        total.into_iter().fold(0, |sum, lane| self.field.add(sum, lane))
    }

    /// Inverts all the values at the price of one inversion (Montgomery's trick, on a tree), or leaves
    /// them as they are and returns `false` if one has no inverse.
    pub(super) fn invert(self, values: &mut [Four], tree: &mut Vec<Four>) -> bool {
        // Node `i` is the product of nodes `2i` and `2i + 1`, and the values come last.
        let count = values.len();
        tree.resize(2 * count, Four::default());
        tree[count..].copy_from_slice(values);
        with_vectors!(|vectors| for i in (1..count).rev() {
            tree[i] = self.sum(vectors, [(&tree[2 * i], &tree[2 * i + 1])]);
        });
        let [a, b, c, d] = tree[1];
        let [ab, _, cd, _] = self.times_once(tree[1], [b, a, d, c]);
        let others = self.times_once([b, a, d, c], [cd, cd, ab, ab]);
        let Some(inverse) = self.field.invert(self.times_once(others, tree[1])[0]) else {
            return false;
        };
        tree[1] = self.times_once(others, [inverse; LANES]);
        with_vectors!(|vectors| for i in 1..count {
            let left = self.sum(vectors, [(&tree[i], &tree[2 * i + 1])]);
            tree[2 * i + 1] = self.sum(vectors, [(&tree[i], &tree[2 * i])]);
            tree[2 * i] = left;
        });
        values.copy_from_slice(&tree[count..]);
        true
    }
}
