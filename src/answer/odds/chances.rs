//! A list of chances that remembers its whole weights, so that a game can roll it at every state.

use std::fmt::{self, Debug};
use std::ops::Deref;
use std::sync::OnceLock;

use dashu_int::UBig;

use crate::number::{Fraction, lcm};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(super) struct Chances {
    list: Vec<Fraction>,
    #[cfg_attr(feature = "serde", serde(skip))]
    weights: OnceLock<Box<Weights>>,
}

/// The numerators of some chances over their least common denominator.
#[derive(Clone)]
pub(crate) struct Weights {
    pub(crate) exact: Vec<UBig>,
    /// The same, if each fits a word.
    pub(crate) words: Option<Vec<u64>>,
}

impl Chances {
    #[inline]
    pub(super) fn weights(&self) -> &Weights {
        self.weights.get_or_init(|| Box::new(Weights::of(&self.list)))
    }
}

impl Weights {
    fn of(chances: &[Fraction]) -> Self {
        let total = chances.iter().fold(UBig::ONE, |total, each| lcm(&total, each.denominator()));
        let exact: Vec<UBig> =
            chances.iter().map(|each| each.magnitude() * (&total / each.denominator())).collect();
        let words = exact.iter().map(|weight| weight.try_into().ok()).collect();
        Self { exact, words }
    }
}

impl From<Vec<Fraction>> for Chances {
    fn from(list: Vec<Fraction>) -> Self {
        Self { list, weights: OnceLock::new() }
    }
}

impl Deref for Chances {
    type Target = [Fraction];

    fn deref(&self) -> &[Fraction] {
        &self.list
    }
}

impl Debug for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}
