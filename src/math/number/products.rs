//! Long products, multiplied in a balanced tree so that fast multiplication pays.

use std::ops::Mul;

use dashu_int::UBig;

use super::cost::{self, Integer, words};
use crate::base::error::Error;
use crate::base::limits::Meter;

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

/// A product, on the meter.
#[inline(never)]
pub(crate) fn times<A, B>(a: A, b: B, meter: &Meter) -> Result<A::Output, Error>
where
    A: Integer + Mul<B>,
    B: Integer,
{
    meter.spend(cost::product(words(&a), words(&b))).map(|()| a * b)
}

/// Numbers with the same product as these factors, each filling as much of a signed word as it can.
fn packed(factors: &mut dyn Iterator<Item = &UBig>, meter: &Meter) -> Result<Vec<UBig>, Error> {
    let (mut pieces, mut filling) = (Vec::new(), 1i64);
    for factor in factors {
        meter.spend(2)?;
        match i64::try_from(factor) {
            Ok(word) => match filling.checked_mul(word) {
                Some(both) => filling = both,
                None => pieces.push(std::mem::replace(&mut filling, word).unsigned_abs().into()),
            },
            Err(_) => pieces.push(factor.clone()),
        }
    }
    pieces.extend((filling != 1).then(|| filling.unsigned_abs().into()));
    Ok(pieces)
}

pub(crate) fn product<'a>(
    factors: impl IntoIterator<Item = &'a UBig>,
    meter: &Meter,
) -> Result<UBig, Error> {
    multiply_out(packed(&mut factors.into_iter(), meter)?, meter)
}

fn multiply_out(pieces: Vec<UBig>, meter: &Meter) -> Result<UBig, Error> {
    Ok(fold_balanced(pieces, |a, b| times(a, b, meter))?.unwrap_or(UBig::ONE))
}
