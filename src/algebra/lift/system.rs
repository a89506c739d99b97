//! An integer system in base `p`, with its factors: all that does not depend on the right-hand side.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::digits::{DigitMatrix, Radix, SparseRow};
use super::factors::{self, Factors, Shape};
use super::modulus::Modulus;
use crate::algebra::schedule::{Schedule, WORK_PER_ROW};
use crate::error::Error;
use crate::limits::Meter;
use crate::number::cost;

/// The matrices of `A x₀ = b₀` and, with a second lane, `A x₁ = b₁ + C x₀`.
pub(in crate::algebra) struct Equations {
    /// `A`, none of whose leading minors may be 0 in the order of its schedule.
    pub(in crate::algebra) matrix: Vec<SparseRow>,
    /// `C`; empty if there is one lane.
    pub(in crate::algebra) coupling: Vec<SparseRow>,
    /// The sums of unknowns that are wanted, in every lane. None may be negative.
    pub(in crate::algebra) readouts: Vec<SparseRow>,
}

/// Rows and unknowns are renumbered in the order of elimination.
pub(super) struct System {
    pub(super) modulus: Modulus,
    pub(super) order: Vec<u32>,
    pub(super) matrix: DigitMatrix,
    pub(super) coupling: DigitMatrix,
    pub(super) readouts: DigitMatrix,
    pub(super) factors: Factors,
    /// The work of one digit in one lane.
    pub(super) work: u64,
}

impl<'m> System {
    /// Refuses before it factors if this many digits would then be too much work.
    pub(super) fn new(
        equations: &Equations,
        schedule: &Schedule,
        digits: u64,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let Equations { matrix, coupling, readouts } = equations;
        let solving_work = factors::entries(schedule) + WORK_PER_ROW * matrix.len() as u64;
        meter.foresee(
            factors::factoring_work(schedule).saturating_add(digits.saturating_mul(solving_work)),
        )?;

        let order: Vec<u32> = schedule.order().collect();
        let mut place_of = vec![0; order.len()];
        for (place, &row) in (0..).zip(&order) {
            place_of[row as usize] = place;
        }
        let shape = Shape::new(schedule, &place_of);
        let terms = most_digits(matrix).max(most_digits(readouts)) + most_digits(coupling);

        // A pivot is a ratio of minors, and only the few primes that divide one make it vanish.
        for modulus in Modulus::candidates(terms.max(shape.longest_sum())) {
            let radix = &mut Radix::new(modulus.prime);
            let matrix = DigitMatrix::new(in_order(matrix, &order), &place_of, radix, meter)?;
            let Some(factors) = Factors::new(&matrix, &shape, modulus, meter)? else { continue };
            let coupling = DigitMatrix::new(in_order(coupling, &order), &place_of, radix, meter)?;
            let readouts = DigitMatrix::new(readouts.iter(), &place_of, radix, meter)?;
            let work = solving_work + matrix.work() + coupling.work() + readouts.work();
            return Ok(Self { modulus, order, matrix, coupling, readouts, factors, work });
        }
        unreachable!("no minor is a multiple of every word-sized prime")
    }
}

fn in_order<'r>(rows: &'r [SparseRow], order: &[u32]) -> impl Iterator<Item = &'r SparseRow> {
    order.iter().filter_map(|&row| rows.get(row as usize))
}

/// The most digits in any row, for every prime that has 32 bits or more.
fn most_digits(rows: &[SparseRow]) -> u64 {
    let digits = |(_, entry): &(u32, IBig)| 2 * cost::words(&entry.unsigned_abs());
    rows.iter().map(|row| row.iter().map(digits).sum()).max().unwrap_or(0)
}
