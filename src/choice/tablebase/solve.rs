//! Bounds every position's value, from the highest level down. `docs/algorithms.md` has the proof.
//!
//! Let T be one round of best play. Except at the positions that are solved exactly, the bounds satisfy
//! T(low) > low and T(high) < high, with room for the rounding of any later check.

use std::ops::Range;

use super::jobs::run_round;
use super::loops::solve_level;
use super::positions::Span;
use super::rounding::ROOM;
use super::rules::{Rules, no_value};
use super::values::{Point, TablebaseValues};
use crate::base::error::Error;
use crate::base::limits::{Held, InStage, Meter, Stage, bytes_of};

/// The loops may use up this share of the width that was asked for, so that its digits can be rounded.
const SHARE_OF_LOOPS: f64 = 1.0 / 16.0;

/// `width` is that which was asked for. The answer may be wider, if floats can do no better.
pub(super) fn solve(
    rules: &dyn Rules,
    width: f64,
    memory: &mut Held,
    meter: &Meter,
) -> Result<TablebaseValues, Error> {
    let shape = rules.shape();
    let stage = &meter.enter_alone(Stage::Solving, Some(shape.count() as u64))?;
    let mut values = TablebaseValues::new(shape.question, shape.count(), memory)?;
    // A large span gets more of the width, which saves sweeps where they are dear.
    let claim =
        |span: &Span| if span.has_inner_moves() { span.numbers.len().isqrt() as u32 } else { 0 };
    let (mut widest, mut claims) = (0.0, shape.spans.iter().map(claim).map(f64::from).sum::<f64>());
    for span in shape.spans.iter().rev() {
        if span.has_inner_moves() {
            let budget =
                (width * SHARE_OF_LOOPS - widest).max(0.0) * f64::from(claim(span)) / claims;
            widest = solve_level(rules, span, &mut values, [widest, budget], stage, meter)?;
            claims -= f64::from(claim(span));
        } else {
            widest = solve_apart(rules, span, &mut values, widest, stage, meter)?;
        }
    }
    memory.add(bytes_of::<u64>(values.exact.len()))?;
    values.seal();
    Ok(values)
}

/// Solves a span whose positions lead only to later ones, and gives the widest width so far.
///
/// It reads only their high ends. T moves no value further than its inputs move, so the low ends lie
/// at most the widest of their widths further down.
fn solve_apart(
    rules: &dyn Rules,
    span: &Span,
    values: &mut TablebaseValues,
    behind: f64,
    stage: &InStage<'_>,
    meter: &Meter,
) -> Result<f64, Error> {
    let (shape, mut widest) = (rules.shape(), behind);
    for round in shape.rounds(span.numbers.clone()) {
        let job = |positions: Range<usize>, meter: &Meter| {
            let mut found = Vec::with_capacity(positions.len());
            rules.read(positions, None, meter, &mut |numbers, batch| {
                let (own, magnitudes) = batch.evaluate(
                    &shape.program,
                    shape.aim,
                    |next| values.at(Point::High, next),
                    meter,
                )?;
                for ((position, value), magnitudes) in numbers.zip(own).zip(magnitudes) {
                    let error = shape.program.error(magnitudes.widened(behind));
                    if !(value + error).is_finite() {
                        return Err(no_value(rules, position, error, meter));
                    }
                    found.push((value, ROOM * error));
                }
                Ok(())
            })?;
            Ok(found)
        };
        let found = run_round(round.clone(), shape.job_size(), meter, &job)?;
        for (position, (value, room)) in round.clone().zip(found.into_iter().flatten()) {
            widest = values.set(position, value + room, behind + 2.0 * room).max(widest);
        }
        stage.advance(round.len());
    }
    Ok(widest)
}
