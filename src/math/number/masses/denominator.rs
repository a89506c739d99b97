//! A denominator that remembers the order in which it gained its factors.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::limits::{Held, Meter};
use crate::math::number::{Int, product, times};

/// A time in the life of a denominator: how many factors it had.
pub(super) type Epoch = usize;

const RECENT: usize = 4;

pub(super) struct Denominator {
    factors: Vec<Int>,
    bits: u64,
    /// Stretches of the factors and their products, the latest first. Neighbours need the same ones.
    recent: [(Range<Epoch>, Int); RECENT],
}

impl Denominator {
    pub(super) fn one() -> Self {
        Self { factors: Vec::new(), bits: 0, recent: [const { (0..0, Int::ONE) }; RECENT] }
    }

    /// Becomes 1 again, and keeps its allocation.
    pub(super) fn clear(&mut self) {
        self.factors.clear();
        *self = Self { factors: std::mem::take(&mut self.factors), ..Self::one() };
    }

    #[inline]
    pub(super) fn epoch(&self) -> Epoch {
        self.factors.len()
    }

    /// A ceiling for its length.
    #[inline]
    pub(super) fn bits(&self) -> u64 {
        self.bits
    }

    pub(super) fn extend(&mut self, factor: Int, memory: &mut Held) -> Result<(), Error> {
        self.bits += (&factor - 1u8).bits() as u64;
        if factor.words() > 2 {
            memory.add(factor.bytes())?;
        }
        memory.push(&mut self.factors, factor)
    }

    /// What it gained in these epochs.
    pub(super) fn gain(&self, epochs: Range<Epoch>, meter: &Meter) -> Result<Int, Error> {
        product(&self.factors[epochs], meter)
    }

    /// What it has gained since an epoch, if that fits a word.
    #[inline]
    pub(super) fn short_gain_since(&self, epoch: Epoch) -> Option<i64> {
        self.factors[epoch..]
            .iter()
            .try_fold(1i64, |gain, factor| gain.checked_mul(factor.try_into().ok()?))
    }

    pub(super) fn gain_since(&mut self, epoch: Epoch, meter: &Meter) -> Result<&Int, Error> {
        let known = self.recent.iter().position(|(stretch, _)| stretch.start == epoch);
        self.recent[..=known.unwrap_or(RECENT - 1)].rotate_right(1);
        if known.is_none() {
            self.recent[0] = (epoch..epoch, Int::ONE);
        }
        let (stretch, gain) = &self.recent[0];
        if stretch.end != self.epoch() {
            let more = self.gain(stretch.end..self.epoch(), meter)?;
            self.recent[0] = (epoch..self.epoch(), times(gain, more, meter)?);
        }
        Ok(&self.recent[0].1)
    }
}
