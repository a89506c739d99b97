//! Dixon's method: factor an integer system once modulo a prime `p`, find the solution's digits in
//! base `p` one after another, and stop when they prove which fractions are wanted.

mod digits;
mod factors;
mod lane;
mod modulus;
mod proof;
mod system;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use digits::Radix;
pub(super) use digits::SparseRow;
use lane::Lane;
pub(super) use proof::{Bounds, Solution};
pub(super) use system::Equations;
use system::System;

use super::schedule::Schedule;
use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::cost;

/// Lifting does this many times the work of a failed proof before it tries another.
const LIFTING_PER_PROOF: u64 = 8;

/// This many values mostly have the whole denominator between them.
const SAMPLE: usize = 8;

/// A factored system, ready for any right-hand sides whose solutions keep within its bounds.
pub(super) struct Lifter<'m> {
    system: System,
    radix: Radix,
    bounds: Bounds,
    meter: &'m Meter,
}

impl<'m> Lifter<'m> {
    pub(super) fn new(
        equations: &Equations,
        schedule: &Schedule,
        bounds: Bounds,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let system = System::new(equations, schedule, bounds.least_bits() as u64 / 64, meter)?;
        Ok(Self { radix: Radix::new(system.modulus.prime), system, bounds, meter })
    }

    /// Takes a right-hand side for each lane. Gives the readouts of lane 0, then those of lane 1.
    pub(super) fn solve(&mut self, sides: &[Vec<UBig>]) -> Result<Solution, Error> {
        let values = sides.len() * self.system.readouts.rows();
        let length = self.bounds.sure_bits() as u64 / 64;
        let proving = (3 * cost::product(length, length))
            .saturating_mul(values.saturating_sub(SAMPLE) as u64);
        if proving < length.saturating_mul(sides.len() as u64 * self.system.work).max(1) {
            return self.lift(sides, self.bounds, values);
        }
        // Each value costs a long multiplication by the denominator. For this many it is cheaper to
        // learn the denominator from a few, and to lift again with the sides multiplied by it.
        let scale = self.lift(sides, self.bounds, SAMPLE)?.denominator;
        let entries = sides.iter().flatten().filter(|number| !number.is_zero()).count() as u64;
        let _memory = self.meter.hold(entries * cost::bytes(length))?;
        let scaled = |side: &Vec<UBig>| side.iter().map(|number| number * &scale).collect();
        let sides: Vec<Vec<UBig>> = sides.iter().map(scaled).collect();
        let Solution { numerators, denominator } =
            self.lift(&sides, self.bounds.times(&scale), values)?;
        Ok(Solution { numerators, denominator: denominator * scale })
    }

    /// Finds the first `values` of the readouts.
    fn lift(
        &mut self,
        sides: &[Vec<UBig>],
        bounds: Bounds,
        values: usize,
    ) -> Result<Solution, Error> {
        let Self { system, radix, meter, .. } = self;
        let work = sides.len() as u64 * system.work;
        let digit_bits = system.modulus.prime.ilog2() as usize;
        let mut goal = bounds.least_bits() / (digit_bits + 1) + 2;
        meter.foresee(work.saturating_mul(goal as u64))?;
        let most_digits = bounds.sure_bits() / digit_bits + 2;
        let stage = meter.enter(Stage::Lifting, Some(most_digits as u64))?;
        let lanes = sides.iter().map(|side| Lane::new(system, side, radix, meter));
        let mut lanes = lanes.collect::<Result<Vec<_>, _>>()?;
        let bytes_per_digit = 24 * (lanes.len() * system.readouts.rows() + 8) as u64;

        let (mut place, mut memory) = (0, meter.hold(0)?);
        loop {
            memory.resize(bytes_per_digit.saturating_mul(goal as u64))?;
            let mut exact = false;
            while place < goal && !exact {
                meter.spend(work)?;
                Lane::advance(&mut lanes, system, place);
                place += 1;
                exact = lanes.iter().all(|lane| lane.is_spent(place));
                stage.advance(1);
            }
            let (before, modulus) = (meter.work(), radix.power(place));
            let digits = lanes.iter().flat_map(|lane| &lane.readout_digits).take(values);
            let residues = digits.map(|digits| radix.join(digits, meter));
            if exact {
                let numerators = residues.collect::<Result<_, _>>()?;
                return Ok(Solution { numerators, denominator: UBig::ONE });
            }
            if let Some(solution) = proof::prove(residues, &modulus, bounds, meter)? {
                return Ok(solution);
            }
            let pause = (LIFTING_PER_PROOF * (meter.work() - before) / work) as usize;
            let to_sure = bounds.sure_bits().saturating_sub(modulus.bit_len()) / digit_bits;
            goal += pause.max(place / 32).min(to_sure) + 1;
        }
    }
}

#[cfg(test)]
mod tests;
