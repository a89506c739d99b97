//! Solves a block of a game to the nearest integers or so, with a proof of how near.
//!
//! Floats suggest a solution, and its residual is taken in exact integers. That residual is solved
//! for in turn, until it is small enough to bound the error, which it does because the inverse of an
//! M-matrix has no negative entry. A poor suggestion costs time and nothing else. If floats make no
//! headway, the exact engine takes the block.

mod guess;
mod iterate;
#[cfg(test)]
mod tests;

use dashu_int::IBig;

use guess::Guesser;

use super::block::{Block, Oriented, Side, norm};
use super::exact::Engine;
use super::value::{Column, Value};
use crate::error::Error;
use crate::limits::Meter;
use crate::number::cost::{self, Integer};
use crate::number::float::Scaled;
use crate::number::{Weight, dot};

/// The error that [`right`] adds to that of the exits' values.
pub(crate) const ERROR: u64 = 2;

/// A round that gains fewer bits than this has stalled.
const LEAST_GAIN: i64 = 3;

/// Each member's value to within [`ERROR`], if the exits' values are taken as exact.
pub(crate) fn right(block: &Block, exits: &[IBig], meter: &Meter) -> Result<Vec<IBig>, Error> {
    let longest = exits.iter().map(Integer::bits).max().unwrap_or(0);
    if is_worth_guessing(block, longest)
        && let Some(values) = right_by_refining(block, exits, longest, meter)?
    {
        return Ok(values);
    }
    let column = Column::default();
    let exits: Vec<Value> = exits.iter().map(|value| Value::whole(column, value.clone())).collect();
    let exact = Engine::choose(block, longest as u64 / 64, meter)?
        .right(&exits.iter().collect::<Vec<_>>(), meter)?;
    exact
        .iter()
        .map(|value| quotient(value.numerator(column), value.denominator.as_ibig(), meter))
        .collect()
}

/// What leaves by each exit, to within 1, if the inflow is moved by at most 1 in all.
pub(crate) fn left(block: &Block, inflow: &[IBig], meter: &Meter) -> Result<Vec<IBig>, Error> {
    let longest = inflow.iter().map(Integer::bits).max().unwrap_or(0);
    if is_worth_guessing(block, longest)
        && let Some(outflow) = left_by_refining(block, inflow, longest, meter)?
    {
        return Ok(outflow);
    }
    let exact = Engine::choose(block, longest as u64 / 64, meter)?.left(inflow, meter)?;
    exact.numerators.iter().map(|mass| quotient(mass, exact.denominator.as_ibig(), meter)).collect()
}

/// Refining to far more digits than the exact answer has is the slower way.
fn is_worth_guessing(block: &Block, bits: usize) -> bool {
    bits as u64 <= 512 + 2 * block.rough_bits()
}

pub(crate) fn quotient(dividend: &IBig, divisor: &IBig, meter: &Meter) -> Result<IBig, Error> {
    meter
        .spend(cost::quotient(cost::words(dividend), cost::words(divisor)))
        .map(|()| dividend / divisor)
}

/// If each residual is below `2^g` times its diagonal entry, each error is below `2^g` times the
/// mean number of moves that play stays in the block. So that number is bounded first.
fn right_by_refining(
    block: &Block,
    exits: &[IBig],
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<IBig>>, Error> {
    const GOAL: usize = 3;
    let matrix = Oriented::new(block, Side::Right, meter)?;
    let mut refiner = Refiner::new(&matrix, bits, meter)?;
    // With `A u ≥ 2^GOAL · diagonal`, no mean passes `u / 2^GOAL`.
    let side: Vec<IBig> = block.diagonal.iter().map(|entry| entry << (GOAL + 1)).collect();
    let Some(moves) = refiner.solve(&side, GOAL)? else { return Ok(None) };
    let extra = moves.iter().map(Integer::bits).max().unwrap_or(0);

    let outward = &block.outward[0];
    let side: Vec<IBig> = outward.ids().map(|member| outward.dot(member, exits) << extra).collect();
    Ok(refiner
        .solve(&side, GOAL)?
        .map(|values| values.into_iter().map(|value| value >> extra).collect()))
}

/// Any solution is the exact one for an inflow that differs by its residual.
fn left_by_refining(
    block: &Block,
    inflow: &[IBig],
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<IBig>>, Error> {
    let matrix = Oriented::new(block, Side::Left, meter)?;
    // Rounding the unknowns to integers leaves about the sum of the diagonal.
    let extra = norm(&block.diagonal).bits() + 2;
    let side: Vec<IBig> = inflow.iter().map(|mass| mass << extra).collect();
    let Some(visits) = Refiner::new(&matrix, bits, meter)?.solve(&side, extra)? else {
        return Ok(None);
    };
    let (outward, mut outflow) = (&block.outward[0], vec![IBig::ZERO; block.exits]);
    meter.spend(outward.words() * cost::product(bits as u64 / 64 + 1, 1))?;
    for (member, visits) in outward.ids().zip(&visits) {
        outward.weighted(member).for_each(|(exit, weight)| outflow[exit] += weight.times(visits));
    }
    Ok(Some(outflow.into_iter().map(|mass| mass >> extra).collect()))
}

struct Refiner<'a> {
    matrix: &'a Oriented<'a>,
    guesser: Guesser<'a>,
    /// The work of one residual.
    work: u64,
    meter: &'a Meter,
    _memory: crate::limits::Held,
}

impl<'a> Refiner<'a> {
    /// The unknowns will have about this many bits.
    fn new(matrix: &'a Oriented<'a>, bits: usize, meter: &'a Meter) -> Result<Self, Error> {
        let (words, block) = (bits as u64 / 64 + 1, matrix.block);
        // The right-hand side, the unknowns and the residual.
        let numbers =
            block.diagonal.iter().map(|entry| 3 * cost::bytes(words + cost::words(entry) - 1));
        let memory = meter.hold(numbers.fold(0, u64::saturating_add))?;
        let work = (block.inner.words() + 8 * block.size() as u64).saturating_mul(if words <= 2 {
            4
        } else {
            30 + words
        });
        meter.foresee(work.saturating_mul(words))?;
        Ok(Self { matrix, guesser: Guesser::new(matrix, meter)?, work, meter, _memory: memory })
    }

    /// Integers that leave a residual of [`size`](Self::size) `goal` at most. `None` if floats cannot find any.
    fn solve(&mut self, side: &[IBig], goal: usize) -> Result<Option<Vec<IBig>>, Error> {
        let (rows, diagonal) = (self.matrix.rows(), &self.matrix.block.diagonal);
        let mut unknowns = vec![IBig::ZERO; side.len()];
        let mut residual = side.to_vec();
        let mut size = self.size(&residual);
        while size > goal as i64 {
            self.meter.spend(self.work)?;
            // The floats' system has a diagonal of 1: divided by rows on the right, by columns on the left.
            let scaled = |number: Scaled, entry: &IBig, side| {
                if self.matrix.side == side { number.over(entry) } else { number }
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
            for row in rows.ids() {
                let own = -&diagonal[row];
                let others = rows.weighted(row).map(|(column, weight)| (weight, &unknowns[column]));
                residual[row] =
                    dot(others.chain([(Weight::ONE, &side[row]), ((&own).into(), &unknowns[row])]));
            }
            let before = std::mem::replace(&mut size, self.size(&residual));
            if size > (before - LEAST_GAIN).max(goal as i64) {
                if !self.guesser.try_harder()? {
                    return Ok(None);
                }
                unknowns.fill(IBig::ZERO);
                residual.clone_from_slice(side);
                size = self.size(&residual);
            }
        }
        Ok(Some(unknowns))
    }

    /// A `g` for which `2^g` bounds the residual: its sum on the left, and each entry over its
    /// diagonal entry on the right.
    fn size(&self, residual: &[IBig]) -> i64 {
        if self.matrix.side == Side::Left {
            return norm(residual).bits() as i64;
        }
        let ratio = |(left, entry): (&IBig, &IBig)| left.bits() as i64 - entry.bits() as i64 + 1;
        residual.iter().zip(&self.matrix.block.diagonal).map(ratio).max().unwrap_or(0)
    }
}
