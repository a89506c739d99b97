//! What can happen at one state.

use std::fmt::Display;
use std::hash::Hash;

use dashu_int::UBig;
use num_traits::Signed;
use smallvec::SmallVec;

use super::heap_bytes;
use crate::number::{Fraction, cost, lcm};
use crate::text;

/// The most memory that one step's branches may take.
const MAX_BYTES: u64 = 32 << 20;

/// What happens at a state: the game ends, or chance picks the next state.
///
/// A branching step takes one unit of time; [`end`](Self::end) and [`draw`](Self::draw) take none.
/// Branches to the same state add up, and a branch of weight 0 is never explored.
///
/// The constructors cannot fail. A step that cannot be played (no branch of positive weight, bad
/// chances, or more than 32 MB of branches) is reported by the solver, with its state.
#[derive(Clone, Debug)]
#[must_use]
pub struct Step<S, O>(pub(crate) Move<S, O>);

/// A branching move has one branch or more, all of positive weight.
#[derive(Clone, Debug)]
pub(crate) enum Move<S, O> {
    End(O),
    Draw,
    Branch(SmallVec<[(u64, S); 4]>),
    BigBranch(Vec<(UBig, S)>),
    Fail(String),
}

impl<S, O> Step<S, O> {
    /// The game is over, with this outcome.
    pub fn end(outcome: O) -> Self {
        Self(Move::End(outcome))
    }

    /// The game is over, and nobody has won.
    pub fn draw() -> Self {
        Self(Move::Draw)
    }

    /// The rules cannot go on from here. Solving stops with an error that has this message.
    pub fn fail(message: impl Display) -> Self {
        Self(Move::Fail(message.to_string()))
    }
}

impl<S: Hash, O> Step<S, O> {
    /// Each state is equally likely to be next.
    #[inline]
    pub fn uniform(states: impl IntoIterator<Item = S>) -> Self {
        Self::weighted(states.into_iter().map(|state| (1, state)))
    }

    /// Each state is next with a chance in proportion to its weight.
    #[inline]
    pub fn weighted(branches: impl IntoIterator<Item = (u64, S)>) -> Self {
        let (mut kept, mut bytes) = (SmallVec::new(), 0);
        for (weight, state) in branches {
            bytes += size_of::<(u64, S)>() as u64 + heap_bytes(&state);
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
        Self(Move::Branch(kept))
    }

    /// Each state is next with its chance. The chances must sum to exactly 1.
    pub fn chances(branches: impl IntoIterator<Item = (Fraction, S)>) -> Self {
        let (mut chances, mut states) = (Vec::new(), Vec::new());
        let mut bytes = 0;
        for (chance, state) in branches {
            bytes += chance.bytes() + size_of::<S>() as u64 + heap_bytes(&state);
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
            chances.push(chance);
            states.push(state);
        }
        match integer_weights(&chances) {
            Ok(weights) => Self::big_weighted(weights.into_iter().zip(states).collect()),
            Err(reason) => Self(Move::Fail(reason)),
        }
    }

    /// [`weighted`](Self::weighted), for weights of any size.
    pub(crate) fn big_weighted(mut branches: Vec<(UBig, S)>) -> Self {
        if branches.iter().all(|(weight, _)| u64::try_from(weight).is_ok()) {
            let narrow = |(weight, state)| Some((u64::try_from(weight).ok()?, state));
            return Self::weighted(branches.into_iter().filter_map(narrow));
        }
        branches.retain(|(weight, _)| !weight.is_zero());
        Self(Move::BigBranch(branches))
    }

    fn too_large() -> Self {
        Self::fail("the step has more than 32 MB of branches; split it into several steps")
    }
}

/// The smallest integers in the proportions of these chances, or why they are not a distribution.
pub(crate) fn integer_weights(chances: &[Fraction]) -> Result<Vec<UBig>, String> {
    let mut total = UBig::ONE;
    for chance in chances {
        if chance.is_negative() {
            return Err(format!("a chance is negative: {}", text::excerpt(&chance.to_string())));
        }
        total = lcm(&total, chance.denominator());
        let size = cost::words(&total);
        if size > 2 && size * 8 * chances.len() as u64 > MAX_BYTES {
            return Err("the chances take more than 32 MB over their common denominator".into());
        }
    }
    let weights: Vec<UBig> =
        chances.iter().map(|chance| chance.magnitude() * (&total / chance.denominator())).collect();
    let sum: UBig = weights.iter().sum();
    if sum == total { Ok(weights) } else { Err(wrong_sum(&Fraction::from_parts(sum, total))) }
}

fn wrong_sum(sum: &Fraction) -> String {
    let advice = if sum.complement().abs() <= Fraction::new(1, 1000) {
        "; that looks like rounding, so give exact fractions or integer weights"
    } else {
        ""
    };
    format!("the chances sum to {}, not 1{advice}", text::excerpt(&sum.to_string()))
}
