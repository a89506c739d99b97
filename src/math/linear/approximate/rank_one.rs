//! Loops that play leaves so seldom that floats would take them for closed.
//!
//! Doubling the first diagonal entry `d` is a rank-one update, and gives a matrix `V` that floats can
//! solve. Then `A x = b` is `V x = b + d·x₀·e₀`. So with `V y = b` and `V z = d·e₀`, the solution is
//! `y + z·y₀ / (1 - z₀)`, as in Sherman and Morrison's formula. Only that last step cancels, and it is
//! taken in integers.

use super::quotient;
use super::refine::{Refiner, residual_of, size_of_residual};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::linear::block::Block;
use crate::math::number::Int;
use crate::math::number::times;

/// A loop is updated if no member leaves it with a chance of this many bits.
const RARE_BITS: usize = 20;

/// The two solutions have this many bits more, so that the sum of their residuals is small enough.
const SPARE_BITS: usize = 4;

/// The block after the update, if it needs one.
pub(super) fn updated(block: &Block, meter: &Meter) -> Result<Option<Block>, Error> {
    let leaves_often = |member| {
        let total = &block.diagonal[member];
        !block.outward[0].row(member).is_empty()
            && (total - block.inner.total(member)) << RARE_BITS >= *total
    };
    if block.inner.ids().any(leaves_often) {
        return Ok(None);
    }
    let memory = meter.hold(block.memory.bytes())?;
    let (mut diagonal, inner) = (block.diagonal.clone(), block.inner.clone());
    diagonal[0] <<= 1;
    Ok(Some(Block { diagonal, inner, memory, ..Block::new(1, meter) }))
}

/// As [`Refiner::solve`] for this block, by a refiner that may have the [`updated`] one instead.
pub(super) fn solve(
    refiner: &mut Refiner<'_>,
    block: &Block,
    side: &[Int],
    goal: usize,
) -> Result<Option<Vec<Int>>, Error> {
    let (matrix, meter) = (refiner.matrix, refiner.meter);
    if std::ptr::eq(matrix.block, block) {
        return refiner.solve(side, goal);
    }
    let mut memory = meter.hold(side.iter().map(Int::bytes).sum())?;
    let mut scaled: Vec<Int> = side.iter().map(|number| number << SPARE_BITS).collect();
    let Some(mut unknowns) = refiner.solve(&scaled, goal)? else { return Ok(None) };
    scaled.fill(Int::ZERO);

    // The residual of `z` counts `y₀ / (1 - z₀)` times, so `z` is scaled until that is below 1.
    let first = unknowns[0].clone();
    let mut bits = first.bits() + 64;
    let (returns, gap) = loop {
        refiner.lengthen(bits)?;
        scaled[0] = &block.diagonal[0] << bits;
        let Some(returns) = refiner.solve(&scaled, goal)? else { return Ok(None) };
        let gap = (Int::ONE << bits) - &returns[0];
        if gap > first.abs() {
            break (returns, gap);
        }
        bits *= 2;
    };
    memory.add(returns.iter().map(Int::bytes).sum())?;
    for (unknown, returning) in unknowns.iter_mut().zip(returns) {
        *unknown += quotient(&times(returning, &first, meter)?, &gap, meter)?;
        *unknown >>= SPARE_BITS;
    }
    let residual: Vec<_> = residual_of(matrix, &block.diagonal, side, &unknowns).collect();
    let size = size_of_residual(matrix.side, &block.diagonal, &residual);
    Ok((size <= goal as i64).then_some(unknowns))
}
