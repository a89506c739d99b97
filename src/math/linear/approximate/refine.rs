//! Turns guesses in floats into integers whose exact residual is small.

use super::guess::Guesser;
use crate::base::error::Error;
use crate::base::limits::{Held, Meter};
use crate::math::linear::block::{Oriented, Side, norm};
use crate::math::number::float::Scaled;
use crate::math::number::{Int, cost};
use crate::math::number::{Weight, dot};

/// A round that gains fewer bits than this has stalled.
const LEAST_GAIN: i64 = 3;

pub(super) struct Refiner<'a> {
    pub(super) matrix: &'a Oriented<'a>,
    guesser: Guesser<'a>,
    /// The longest unknowns so far, in words, and the work of one residual of theirs.
    words: u64,
    work: u64,
    memory: Held,
    pub(super) meter: &'a Meter,
}

impl<'a> Refiner<'a> {
    /// The unknowns will have about this many bits.
    pub(super) fn new(
        matrix: &'a Oriented<'a>,
        bits: usize,
        meter: &'a Meter,
    ) -> Result<Self, Error> {
        let (words, mut memory) = (bits as u64 / 64 + 1, meter.memory());
        let work = prepare(matrix, words, &mut memory, meter)?;
        Ok(Self { matrix, guesser: Guesser::new(matrix, meter)?, words, work, memory, meter })
    }

    /// The next unknowns may have this many bits.
    pub(super) fn lengthen(&mut self, bits: usize) -> Result<(), Error> {
        self.words = self.words.max(bits as u64 / 64 + 1);
        self.work = prepare(self.matrix, self.words, &mut self.memory, self.meter)?;
        Ok(())
    }

    /// Integers that leave a residual of [size](size_of_residual) `goal` at most. `None` if floats cannot find any.
    pub(super) fn solve(&mut self, side: &[Int], goal: usize) -> Result<Option<Vec<Int>>, Error> {
        let (matrix, diagonal) = (self.matrix, &self.matrix.block.diagonal);
        let size_of = |residual: &[Int]| size_of_residual(matrix.side, diagonal, residual);
        let mut unknowns = vec![Int::ZERO; side.len()];
        let mut residual = side.to_vec();
        let mut size = size_of(&residual);
        while size > goal as i64 {
            self.meter.spend(self.work)?;
            // The floats' system has a diagonal of 1: divided by rows on the right, by columns on the left.
            let scaled = |number: Scaled, entry: &Int, side| {
                if matrix.side == side { number.over(entry) } else { number }
            };
            let small = residual
                .iter()
                .zip(diagonal)
                .map(|(left, entry)| scaled(left.into(), entry, Side::Right));
            let small: Vec<f64> = small.map(|left| left.shifted(-size).to_f64()).collect();
            let Some(correction) = self.guesser.solve(&small, size - goal as i64)? else {
                return Ok(None);
            };
            for ((unknown, more), entry) in unknowns.iter_mut().zip(correction).zip(diagonal) {
                *unknown += scaled(more.into(), entry, Side::Left).shifted(size).round();
            }
            residual.clear();
            residual.extend(residual_of(matrix, diagonal, side, &unknowns));
            let before = std::mem::replace(&mut size, size_of(&residual));
            if size > (before - LEAST_GAIN).max(goal as i64) {
                if !self.guesser.try_harder()? {
                    return Ok(None);
                }
                unknowns.fill(Int::ZERO);
                residual.clone_from_slice(side);
                size = size_of(&residual);
            }
        }
        Ok(Some(unknowns))
    }
}

/// Counts the memory for unknowns of this many words, and gives the work of one residual.
fn prepare(
    matrix: &Oriented<'_>,
    words: u64,
    memory: &mut Held,
    meter: &Meter,
) -> Result<u64, Error> {
    let block = matrix.block;
    // The right-hand side, the unknowns and the residual.
    let numbers = block.diagonal.iter().map(|entry| 3 * cost::bytes(words + entry.words() - 1));
    memory.resize(numbers.fold(0, u64::saturating_add))?;
    let each = if words <= 2 { 4 } else { 30 + words };
    let work = (block.inner.words() + 8 * block.size() as u64).saturating_mul(each);
    meter.foresee(work.saturating_mul(words)).map(|()| work)
}

/// What the unknowns leave of a right-hand side, in the matrix with this diagonal.
pub(super) fn residual_of<'a>(
    matrix: &'a Oriented<'_>,
    diagonal: &'a [Int],
    side: &'a [Int],
    unknowns: &'a [Int],
) -> impl Iterator<Item = Int> {
    let rows = matrix.rows();
    rows.ids().map(move |row| {
        let own = -&diagonal[row];
        let others = rows.weighted(row).map(|(column, weight)| (weight, &unknowns[column]));
        dot(others.chain([(Weight::ONE, &side[row]), ((&own).into(), &unknowns[row])]))
    })
}

/// A `g` for which `2^g` bounds the residual: its sum on the left, and each entry over its
/// diagonal entry on the right.
pub(super) fn size_of_residual(side: Side, diagonal: &[Int], residual: &[Int]) -> i64 {
    if side == Side::Left {
        return norm(residual).bits() as i64;
    }
    let ratio = |(left, entry): (&Int, &Int)| left.bits() as i64 - entry.bits() as i64 + 1;
    residual.iter().zip(diagonal).map(ratio).max().unwrap_or(0)
}
