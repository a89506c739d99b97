//! Long products, multiplied in a balanced tree so that fast multiplication pays.

use dashu_int::UBig;

use super::cost::{self, words};
use crate::error::Error;
use crate::limits::Meter;

/// Joins neighbours, round after round, until one item is left.
pub(crate) fn fold_balanced<T, E>(
    mut items: Vec<T>,
    mut join: impl FnMut(T, T) -> Result<T, E>,
) -> Result<Option<T>, E> {
    while items.len() > 1 {
        let mut joined = Vec::with_capacity(items.len().div_ceil(2));
        let mut rest = items.into_iter();
        while let Some(left) = rest.next() {
            joined.push(match rest.next() {
                Some(right) => join(left, right)?,
                None => left,
            });
        }
        items = joined;
    }
    Ok(items.pop())
}

pub(crate) fn product<'a>(
    factors: impl IntoIterator<Item = &'a UBig>,
    meter: &Meter,
) -> Result<UBig, Error> {
    let mut leaves = Vec::new();
    let mut packed = 1u64;
    for factor in factors {
        meter.spend(2)?;
        match u64::try_from(factor) {
            Ok(word) => match packed.checked_mul(word) {
                Some(both) => packed = both,
                None => leaves.push(UBig::from(std::mem::replace(&mut packed, word))),
            },
            Err(_) => leaves.push(factor.clone()),
        }
    }
    let rest = fold_balanced(leaves, |a, b| {
        meter.spend(cost::product(words(&a), words(&b))).map(|()| a * b)
    })?;
    Ok(rest.map_or_else(|| packed.into(), |rest| rest * packed))
}
