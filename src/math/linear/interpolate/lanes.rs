//! Arithmetic on lists of residues, one for each point.

use crate::base::processor::{Chunk, LANES, Vectors};
use crate::math::linear::factor::{Field, MOST_TERMS};
use crate::math::linear::lift::primes::{Primes, pack, unpack};
use crate::math::number::Int;

/// Four points' values, each modulo two primes and in Montgomery's form.
pub(super) type Four = Chunk<u64>;

/// Whether neither prime divides it.
#[inline(always)]
pub(super) fn is_unit(value: u64) -> bool {
    !unpack(value).contains(&0)
}

#[derive(Clone, Copy)]
pub(super) struct Lanes<V> {
    vectors: V,
    pub(super) field: Primes,
    pub(super) one: u64,
}

impl<V: Vectors> Lanes<V> {
    #[inline(always)]
    pub(super) fn new(vectors: V, field: Primes) -> Self {
        Self { vectors, field, one: field.one() }
    }

    pub(super) fn residues(self, number: &Int) -> u64 {
        let half = |half: usize| {
            let prime = u64::from(self.field.0[half].value);
            number.residue(prime) * u64::from(unpack(self.one)[half]) % prime
        };
        pack(half(0), half(1))
    }

    /// Out of Montgomery's form.
    #[inline(always)]
    pub(super) fn plain(self, value: u64) -> u64 {
        self.times(&[value; LANES], &[pack(1, 1); LANES])[0]
    }

    #[inline(always)]
    pub(super) fn plus(self, a: Four, b: &Four) -> Four {
        self.field.add_chunks(self.vectors, a, *b)
    }

    #[inline(always)]
    pub(super) fn times(self, a: &Four, b: &Four) -> Four {
        self.sum([(a, b)])
    }

    /// The sum of no more than [`MOST_TERMS`] products.
    #[inline(always)]
    pub(super) fn sum<'a>(self, pairs: impl IntoIterator<Item = (&'a Four, &'a Four)>) -> Four {
        let mut sums = Default::default();
        for (a, b) in pairs {
            sums = Primes::multiply_add(self.vectors, sums, *a, *b);
        }
        self.field.reduce(self.vectors, sums)
    }

    #[inline(always)]
    pub(super) fn scale(self, values: &mut [Four], by: &[Four]) {
        for (value, by) in values.iter_mut().zip(by) {
            *value = self.times(value, by);
        }
    }

    /// The sum of the products over all the points.
    #[inline(always)]
    pub(super) fn dot(self, a: &[Four], b: &[Four]) -> u64 {
        let mut total = Four::default();
        for (a, b) in a.chunks(MOST_TERMS).zip(b.chunks(MOST_TERMS)) {
            total = self.plus(total, &self.sum(a.iter().zip(b)));
        }
        total.into_iter().fold(0, |sum, lane| self.field.add(sum, lane))
    }

    /// Inverts all the values at the price of one inversion (Montgomery's trick, on a tree), or leaves
    /// them as they are and returns `false` if one has no inverse. `tree` is as long as the values.
    #[inline(always)]
    pub(super) fn invert(self, values: &mut [Four], tree: &mut [Four]) -> bool {
        // Node `i` is the product of nodes `2i` and `2i + 1`, and the values follow the tree.
        let count = values.len();
        macro_rules! node {
            ($i:expr) => {
                *(if $i < count { &mut tree[$i] } else { &mut values[$i - count] })
            };
        }
        for i in (1..count).rev() {
            let (left, right) = (node!(2 * i), node!(2 * i + 1));
            tree[i] = self.times(&left, &right);
        }
        let [a, b, c, d] = node!(1);
        let [ab, _, cd, _] = self.times(&[a, b, c, d], &[b, a, d, c]);
        let others = self.times(&[b, a, d, c], &[cd, cd, ab, ab]);
        let Some(inverse) = self.field.invert(self.times(&others, &[a, b, c, d])[0]) else {
            return false;
        };
        node!(1) = self.times(&others, &[inverse; LANES]);
        for i in 1..count {
            let (inverse, left, right) = (tree[i], node!(2 * i), node!(2 * i + 1));
            node!(2 * i) = self.times(&inverse, &right);
            node!(2 * i + 1) = self.times(&inverse, &left);
        }
        true
    }
}
