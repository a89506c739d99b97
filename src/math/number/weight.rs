//! A signed integer to multiply by, which is nearly always short.

use super::Int;

/// A borrowed integer, in the form that picks the fast loop.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Weight<'a> {
    Short(i64),
    Long(&'a Int),
}

impl<'a> From<&'a Int> for Weight<'a> {
    #[inline]
    fn from(number: &'a Int) -> Self {
        number
            .to_i128()
            .and_then(|short| short.try_into().ok())
            .map_or(Self::Long(number), Self::Short)
    }
}

impl Weight<'_> {
    pub(crate) const ONE: Self = Self::Short(1);

    #[inline]
    pub(crate) fn words(self) -> u64 {
        match self {
            Self::Short(_) => 1,
            Self::Long(number) => number.words(),
        }
    }

    #[inline]
    pub(crate) fn to_big(self) -> Int {
        match self {
            Self::Short(short) => short.into(),
            Self::Long(number) => number.clone(),
        }
    }

    #[inline]
    pub(crate) fn times(self, number: &Int) -> Int {
        match self {
            Self::Short(short) => number * Int::from(short),
            Self::Long(long) => number * long,
        }
    }
}

/// A sum of products, which stays in machine words for as long as it can.
#[inline]
pub(crate) fn dot<'a>(terms: impl IntoIterator<Item = (Weight<'a>, &'a Int)>) -> Int {
    let (mut short, mut long) = (0i128, None);
    for (weight, number) in terms {
        if let (Weight::Short(weight), Some(number)) = (weight, number.to_i128())
            && weight.unsigned_abs().leading_zeros() + number.unsigned_abs().leading_zeros() > 64
            && let Some(sum) = short.checked_add(number * i128::from(weight))
        {
            short = sum;
        } else {
            *long.get_or_insert(Int::ZERO) += weight.times(number);
        }
    }
    long.map_or_else(|| short.into(), |long| long + short)
}
