//! Proves a divisor of the determinant from a few residues together, long before any one of them
//! could prove its own denominator.
//!
//! A *relation* is `r ≡ Σ cⱼ·xⱼ` modulo `m`. Each true value `xⱼ` is `Nⱼ/Δ`, with both parts below
//! `2^h`. So `m` divides `rΔ - Σ cⱼNⱼ`, and if the relation is short enough, that is 0: it holds
//! exactly. As many independent relations as values determine the values. With `k` values that have
//! parts of `l` bits, relations of `l/k` bits exist, so `m` needs `h + l/k` bits and not `h + l`.
//! (Bright and Storjohann call this vector rational reconstruction.)

use std::array::from_fn;

use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::float::Scaled;
use crate::math::number::{Int, cost};
use crate::math::number::{Weight, divide_by_content, dot};

/// The `k` above.
pub(super) const PROBES: usize = 4;

const SIZE: usize = PROBES + 1;

/// The bits of the residues that one reduction in floats takes in.
const BITS_PER_STEP: usize = 40;

/// The coefficients, and then `r`.
type Relation = [Int; SIZE];

/// The bits that the modulus needs beyond `h`, if the values' parts have this many.
pub(super) fn extra_bits(length: usize) -> usize {
    length / PROBES + 2 * BITS_PER_STEP
}

/// What [`denominator`] costs for such values, with a modulus of this many bits.
pub(super) fn work(length: usize, modulus_bits: usize) -> u64 {
    (SIZE * extra_bits(length) / BITS_PER_STEP) as u64 * step_work(modulus_bits)
}

fn step_work(modulus_bits: usize) -> u64 {
    (SIZE * SIZE * (modulus_bits / 64 + 1000)) as u64
}

/// The least common denominator of the true values, or `None` if the modulus is too short to prove it.
pub(super) fn denominator(
    residues: &[Int],
    modulus: &Int,
    part_bits: usize,
    meter: &Meter,
) -> Result<Option<Int>, Error> {
    // Then each term is below an eighth of the modulus.
    let Some(most_bits) = modulus.bits().checked_sub(part_bits + 4) else { return Ok(None) };
    let Some(relations) = short_relations(residues, modulus, most_bits, meter)? else {
        return Ok(None);
    };
    let length = (PROBES * most_bits / 64) as u64;
    meter.spend(100 * cost::product(length, length))?;
    // By Cramer's rule, these are the values' numerators and their denominator, but for signs.
    let minor = |left_out| {
        determinant(&relations, &(0..SIZE).filter(|&column| column != left_out).collect::<Vec<_>>())
    };
    let (mut numerators, mut shared): ([Int; PROBES], Int) = (from_fn(minor), minor(PROBES).abs());
    if shared.is_zero() {
        return Ok(None);
    }
    divide_by_content(&mut shared, &mut numerators.iter_mut(), meter)?;
    Ok(Some(shared))
}

/// Lattice reduction, fed the residues from the top. Floats only pick which relations to add up.
fn short_relations(
    residues: &[Int],
    modulus: &Int,
    most_bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Relation>>, Error> {
    let first = |row: usize| {
        let rest = residues.get(row).map_or_else(|| modulus.clone(), |x| x.modulo(modulus));
        from_fn(
            |column| if column == PROBES { rest.clone() } else { u8::from(column == row).into() },
        )
    };
    let mut relations: [Relation; SIZE] = from_fn(first);
    for unseen in (0..modulus.bits()).rev().step_by(BITS_PER_STEP) {
        meter.spend(step_work(64 * relations[PROBES][PROBES].words() as usize))?;
        let longest =
            relations.iter().flat_map(|row| &row[..PROBES]).map(Int::bits).max().unwrap_or(0);
        let shift = |column| -((longest + if column == PROBES { unseen } else { 0 }) as i64);
        let rough = relations.each_ref().map(|row| {
            from_fn(|column| Scaled::from(&row[column]).shifted(shift(column)).to_f64())
        });
        let Some(moves) = reduction(rough) else { break };
        let combine = |times: [f64; SIZE], column: usize| {
            dot(times
                .iter()
                .zip(&relations)
                .map(|(&times, row)| (Weight::Short(times as i64), &row[column])))
        };
        relations = moves.map(|times| from_fn(|column| combine(times, column)));
        let short =
            relations.iter().filter(|row| row.iter().all(|entry| entry.bits() <= most_bits));
        if short.clone().count() >= PROBES {
            return Ok(Some(short.take(PROBES).cloned().collect()));
        }
    }
    Ok(None)
}

/// Lenstra, Lenstra and Lovász's reduction: the multiples of the rows that make each new row.
fn reduction(mut rows: [[f64; SIZE]; SIZE]) -> Option<[[f64; SIZE]; SIZE]> {
    const MOST_TURNS: usize = 2000;
    const LARGEST_MULTIPLE: f64 = 1e15;
    let inner = |a: &[f64; SIZE], b: &[f64; SIZE]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let less = |a: [f64; SIZE], times: f64, b: [f64; SIZE]| {
        from_fn(|column| a[column] - times * b[column])
    };
    let mut moves = from_fn(|row| from_fn(|column| f64::from(row == column)));
    // Each row without its parts along the rows before it, and the square of that length.
    let (mut upright, mut squares, mut next) = (rows, [0.0; SIZE], 0);
    for _ in 0..MOST_TURNS {
        for earlier in (0..next).rev() {
            let times = (inner(&rows[next], &upright[earlier]) / squares[earlier]).round();
            (rows[next], moves[next]) =
                (less(rows[next], times, rows[earlier]), less(moves[next], times, moves[earlier]));
        }
        upright[next] = (0..next).fold(rows[next], |row, earlier| {
            less(row, inner(&row, &upright[earlier]) / squares[earlier], upright[earlier])
        });
        squares[next] = inner(&upright[next], &upright[next]);
        if next > 0 && 2.0 * squares[next] < squares[next - 1] {
            rows.swap(next, next - 1);
            moves.swap(next, next - 1);
            next -= 1;
        } else if next < PROBES {
            next += 1;
        } else {
            return moves
                .as_flattened()
                .iter()
                .all(|times| times.abs() < LARGEST_MULTIPLE)
                .then_some(moves);
        }
    }
    None
}

/// By Laplace's expansion, on these columns.
fn determinant(rows: &[Relation], columns: &[usize]) -> Int {
    let Some((first, rest)) = rows.split_first() else { return Int::ONE };
    columns.iter().enumerate().rev().fold(Int::ZERO, |later, (place, &column)| {
        &first[column] * determinant(rest, &[&columns[..place], &columns[place + 1..]].concat())
            - later
    })
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::Solver;

    /// Values with parts of 20 words, and the most bits that the proof may assume of them.
    fn found(seed: u64, part_bits: usize, modulus_bits: usize) -> (Option<Int>, Int) {
        let mut next = crate::test_games::random(seed);
        let mut long = || (0..20).fold(Int::ZERO, |all, _| (all << 64) + next());
        let (modulus, mut shared) = (Int::ONE << modulus_bits, (long() >> 1 << 1) + 1);
        let mut numerators: [Int; PROBES] =
            from_fn(|probe| long() * if probe == 1 { -1 } else { 1 });
        let meter = Solver::new().meter();
        let inverse = shared.inverse_modulo(modulus.clone()).unwrap();
        let residues = numerators.each_ref().map(|numerator| numerator * &inverse);
        divide_by_content(&mut shared, &mut numerators.iter_mut(), &meter).unwrap();
        (denominator(&residues, &modulus, part_bits, &meter).unwrap(), shared)
    }

    #[test]
    fn a_quarter_more_than_the_bound_proves_the_denominator() {
        for (seed, part_bits) in (0..20).zip([1280, 3000].into_iter().cycle()) {
            let (proved, expected) = found(seed, part_bits, part_bits + extra_bits(1280));
            assert_eq!(proved, Some(expected));
        }
    }

    #[test]
    fn a_shorter_modulus_proves_nothing() {
        for extra in [0, 3, 4, 100, 300, 318] {
            assert_eq!(found(1, 1280, 1280 + extra).0, None);
            assert_eq!(found(2, 3000, 3000 + extra).0, None);
        }
    }
}
