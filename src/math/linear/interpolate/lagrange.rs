//! From polynomials' values to their coefficients.
//!
//! With `M = ∏ (x - xᵢ)`, Lagrange's formula is `M · Σ wᵢ / (x - xᵢ)`, where `wᵢ = yᵢ / M'(xᵢ)`. In
//! powers of `1/x`, that sum has the coefficients `Σ wᵢ xᵢᵏ`.

use super::lanes::{Four, Lanes};
use crate::base::error::Error;
use crate::base::limits::{Meter, bytes_of};
use crate::base::processor::{LANES, Vectors};
use crate::math::linear::factor::Field;

/// Distinct points, and the values there of each polynomial.
pub(super) struct Samples {
    pub(super) points: Vec<u64>,
    pub(super) values: Vec<Vec<u64>>,
}

pub(super) fn work(points: usize, polynomials: usize) -> u64 {
    work_per_point(points, polynomials).saturating_mul(points as u64)
}

fn work_per_point(points: usize, polynomials: usize) -> u64 {
    (points as u64 + 64).saturating_mul(polynomials as u64 + 6) / 2
}

/// As many coefficients as points for each polynomial, end to end and out of Montgomery's form.
#[inline(always)]
pub(super) fn coefficients(
    samples: Samples,
    lanes: Lanes<impl Vectors>,
    meter: &Meter,
) -> Result<Vec<u64>, Error> {
    let Samples { mut points, mut values } = samples;
    let (count, third) = (points.len(), work_per_point(points.len(), values.len()) / 3);
    let (chunks, padded) = (count.div_ceil(LANES), count + 2 * LANES);
    let _memory = meter.hold(bytes_of::<u64>(padded * (3 * values.len() + 6)))?;
    values.iter_mut().chain([&mut points]).for_each(|list| list.resize(padded, 0));
    let all_points = &fours(&points)[..chunks];

    // `M` has its highest coefficient first.
    let (mut master, mut before) = (vec![0; padded], vec![0; padded]);
    let (mut weights, mut scratch) = (vec![[lanes.one; LANES]; chunks], all_points.to_vec());
    master[0] = lanes.one;
    for (done, &point) in points[..count].iter().enumerate() {
        meter.spend(third)?;
        let minus = [lanes.field.negate(point); LANES];
        before[..=done].copy_from_slice(&master[..=done]);
        let longer = master[1..].as_chunks_mut().0.iter_mut().take(done / LANES + 1);
        for (sum, before) in longer.zip(fours(&before)) {
            *sum = lanes.plus(lanes.times(before, &minus), sum);
        }
        for (gaps, others) in scratch.iter_mut().zip(all_points) {
            *gaps = lanes.plus(minus, others);
        }
        scratch.as_flattened_mut()[done] = lanes.one;
        lanes.scale(&mut weights, &scratch);
    }
    weights.as_flattened_mut()[count..].fill(lanes.one);
    let is_distinct = lanes.invert(&mut weights, &mut scratch);
    debug_assert!(is_distinct);

    // The power sums, the highest first.
    let mut sums = vec![vec![0; padded]; values.len()];
    for place in (0..count).rev() {
        meter.spend(third)?;
        for (sums, values) in sums.iter_mut().zip(&values) {
            sums[place] = lanes.dot(fours(values), &weights);
        }
        lanes.scale(&mut weights, all_points);
    }
    let mut coefficients = vec![0; count * sums.len()];
    for power in 0..count {
        meter.spend(third)?;
        for (list, sums) in coefficients.chunks_exact_mut(count).zip(&sums) {
            list[power] = lanes.plain(lanes.dot(fours(&sums[power..]), fours(&master)));
        }
    }
    Ok(coefficients)
}

#[inline(always)]
fn fours(list: &[u64]) -> &[Four] {
    list.as_chunks().0
}
