//! The steps at which chance picks the next state.

use std::hash::Hash;

use smallvec::SmallVec;

use super::heap::heap_bytes;
use super::step::{FEW, Kind, Step};
use super::weights::{MAX_BYTES, WordWeights, float_weights, integer_weights};
use crate::base::limits::bytes_of;
use crate::math::number::{Fraction, Int};
use crate::math::polynomial::{Polynomial, TOO_LONG};

// A call would force the step into memory. But a debug build adds up the frames that it inlines,
// and large states would fill its stack.
impl<S: Hash, O> Step<S, O> {
    /// Each state is equally likely to be next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn uniform(states: impl IntoIterator<Item = S>) -> Self {
        Self::weighted(states.into_iter().map(|state| (1, state)))
    }

    /// Each state is next with a chance in proportion to its weight.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn weighted(branches: impl IntoIterator<Item = (u64, S)>) -> Self {
        let (mut kept, mut bytes) = (SmallVec::new(), 0);
        for (weight, state) in branches {
            bytes += bytes_of::<(u64, S)>(1) + heap_if_many(kept.len(), &state);
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
            if weight > 0 {
                kept.push((weight, state));
            }
        }
        if kept.is_empty() {
            return Self::fail("the step has no branch of positive weight");
        }
        Self::of(Kind::Chance(kept))
    }

    /// Each state is next with its chance. The chances must sum to exactly 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn chances(branches: impl IntoIterator<Item = (Fraction, S)>) -> Self {
        // The usual chances are weights of a word, over a total that grows as they come.
        let (mut kept, mut tally, mut bytes) = (SmallVec::new(), WordWeights::new(), 0);
        let mut branches = branches.into_iter();
        while let Some((chance, state)) = branches.next() {
            let Some(weight) = tally.add(&chance, &mut kept) else {
                return Self::any_chances(
                    kept,
                    tally,
                    [(chance, state)].into_iter().chain(branches),
                );
            };
            bytes += bytes_of::<(Fraction, S)>(1) + heap_if_many(kept.len(), &state);
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
            if weight > 0 {
                kept.push((weight, state));
            }
        }
        if tally.is_complete() {
            Self::of(Kind::Chance(kept))
        } else {
            Self::any_chances(kept, tally, std::iter::empty())
        }
    }

    #[cold]
    fn any_chances(
        first: SmallVec<[(u64, S); FEW]>,
        tally: WordWeights,
        rest: impl Iterator<Item = (Fraction, S)>,
    ) -> Self {
        let first = first.into_iter().map(|(weight, state)| (tally.chance(weight), state));
        Self::weighed_by(integer_weights, Fraction::bytes, &mut first.chain(rest))
    }

    fn weighed_by<C>(
        weights: fn(&[C]) -> Result<Vec<Int>, String>,
        bytes_of_chance: fn(&C) -> u64,
        branches: &mut dyn Iterator<Item = (C, S)>,
    ) -> Self {
        let (mut chances, mut states, mut bytes) = (Vec::new(), Vec::new(), 0);
        for (chance, state) in branches {
            bytes += bytes_of_chance(&chance) + bytes_of::<S>(1) + heap_bytes(&state);
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
            chances.push(chance);
            states.push(state);
        }
        weights(&chances)
            .map_or_else(Self::fail, |all| Self::big_weighted(all.into_iter().zip(states)))
    }

    /// Each state is next with its chance, which is read as the shortest decimal that prints as it:
    /// `0.1` is 1/10. The chances must sum to within 10⁻⁹ of 1, and are scaled to sum to 1.
    ///
    /// ```
    /// use whowins::{Step, from_fn, solve};
    ///
    /// let p = 0.7; // In floats, 1 - p is 0.30000000000000004.
    /// let game = from_fn(None, |&hit| hit.map_or(Step::floats([(p, Some(true)), (1.0 - p, Some(false))]), Step::end));
    /// assert_eq!(format!("{:.12}", solve(&game)?[true]), "0.700000000000");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn floats(branches: impl IntoIterator<Item = (f64, S)>) -> Self {
        Self::weighed_by(float_weights, |_| bytes_of::<Fraction>(1), &mut branches.into_iter())
    }

    /// Each state is next with a chance that is a polynomial in p. The chances must sum to 1 whatever
    /// p is. Such a game is solved by [`Solver::formulas`](crate::Solver::formulas).
    #[inline]
    pub fn symbolic(branches: impl IntoIterator<Item = (Polynomial, S)>) -> Self {
        let (mut kept, mut bytes) = (Vec::new(), 0);
        for (chance, state) in branches {
            bytes += chance.least_bytes() + bytes_of::<(Polynomial, S)>(1) + heap_bytes(&state);
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
            if chance.is_too_long() {
                return Self::fail(TOO_LONG);
            } else if !chance.is_zero() {
                kept.push((chance, state));
            }
        }
        Self::of(Kind::Symbolic(kept))
    }

    /// [`weighted`](Self::weighted), for weights of any size.
    #[inline]
    pub(crate) fn big_weighted(branches: impl IntoIterator<Item = (Int, S)>) -> Self {
        let possible = branches.into_iter().filter(|(weight, _)| !weight.is_zero());
        let branches: SmallVec<[_; 4]> = possible.collect();
        if branches.iter().any(|(weight, _)| u64::try_from(weight).is_err()) {
            return Self::of(Kind::LongChance(branches.into_vec()));
        }
        let narrow = |(weight, state)| Some((u64::try_from(weight).ok()?, state));
        Self::weighted(branches.into_iter().filter_map(narrow))
    }

    pub(super) fn too_large() -> Self {
        Self::fail("the step has more than 32 MB of branches; split it into several steps")
    }
}

/// The cap on a step's memory is there to stop an endless one, so a few states need not be measured.
#[inline]
fn heap_if_many<S: Hash>(before: usize, state: &S) -> u64 {
    if before < FEW { 0 } else { heap_bytes(state) }
}
