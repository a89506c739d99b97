//! How a sweep reads an operand: twice a place, plus 1 for the mirror image.

use std::ops::Range;

use crate::base::processor::prefetch_at;
use crate::choice::tablebase::values::Point;
use crate::engine::passes::bellman::{Lookup, Shared};

/// The values that a sweep reads and replaces.
pub(super) trait Points: Lookup {
    fn of(&self, members: Range<usize>) -> impl Iterator<Item = &Shared>;
}

/// Without a branch.
#[inline]
fn signed(value: &Shared, operand: u32) -> f64 {
    f64::from_bits(value.get().to_bits() ^ u64::from(operand) << 63)
}

#[derive(Clone, Copy)]
pub(super) struct Middles<'a>(pub(super) &'a [Shared]);

impl Lookup for Middles<'_> {
    #[inline]
    fn value(self, operand: u32) -> Option<f64> {
        self.0.get(operand as usize / 2).map(|value| signed(value, operand))
    }

    #[inline]
    fn warm(self, operand: u32) {
        prefetch_at(self.0, operand as usize / 2);
    }

    #[inline]
    fn constant(self, ends: [f64; 2]) -> f64 {
        Point::Middle.of(ends)
    }
}

/// One end. That of a mirror image is the other end, negated.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    /// The low end and the high end of each place.
    pub(super) pairs: &'a [[Shared; 2]],
    pub(super) is_high: bool,
}

impl Lookup for Ends<'_> {
    #[inline]
    fn value(self, operand: u32) -> Option<f64> {
        let place = operand as usize ^ usize::from(self.is_high);
        self.pairs.as_flattened().get(place).map(|value| signed(value, operand))
    }

    #[inline]
    fn warm(self, operand: u32) {
        prefetch_at(self.pairs, operand as usize / 2);
    }

    #[inline]
    fn constant(self, ends: [f64; 2]) -> f64 {
        ends[usize::from(self.is_high)]
    }
}

impl Points for Middles<'_> {
    #[inline]
    fn of(&self, members: Range<usize>) -> impl Iterator<Item = &Shared> {
        self.0[members].iter()
    }
}

impl Points for Ends<'_> {
    #[inline]
    fn of(&self, members: Range<usize>) -> impl Iterator<Item = &Shared> {
        self.pairs[members].iter().map(|pair| &pair[usize::from(self.is_high)])
    }
}
