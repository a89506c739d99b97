//! Dixon's method: factor an integer system once modulo a word `m`, find the solution's digits in
//! base `m` one after another, and stop when they prove which fractions are wanted.
//!
//! A fraction has endless digits, but enough of them determine it. There are two proofs.
//!
//! - **By bounds** (`proof`). Cramer's rule bounds the true numerators and denominator. Once the
//!   digits outnumber those bounds, only one fraction can match them.
//! - **By substitution.** Given a likely denominator, multiply the right-hand side by it and lift
//!   again. If the residual reaches 0, the digits are a solution in whole numbers. This wins when
//!   the answer is far shorter than its bound, and when many values are wanted, since it needs no
//!   long multiplication for each.

mod digits;
mod expansion;
mod modulus;
pub(super) mod primes;
mod proof;
mod radix;
mod system;
#[cfg(test)]
mod tests;

use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};

use expansion::Expansion;
use modulus::Modulus;
use proof::Bounds;
use system::{Equations, System};

use super::block::{Oriented, norm};
use super::factor::Plan;
use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::cost::{self, Integer, words};
use crate::number::{Solution, divide_by_content, times};

/// Every modulus has more bits than this, and at most one more.
const DIGIT_BITS: usize = 51;

/// Lifting does this many times the work of a failed proof before it tries another.
const LIFTING_PER_PROOF: u64 = 8;

/// A second modulus costs a second factoring, which must be this many times less than the lifting.
const LIFTING_PER_FACTORING: u64 = 8;

/// Small primes are the ones that may cancel from the probe by luck, so they are put back.
const SMALL_FACTORS: u64 = 64 * 81 * 25 * 49 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 37;

/// A factored block, ready for any right-hand sides.
pub(super) struct Lifter<'a> {
    equations: Equations<'a>,
    plan: Plan,
    /// One, or two that each find half of the digits.
    systems: Vec<System>,
    /// Bounds the determinant of all the layers together, and their minors.
    minor_bits: usize,
    gain_bits: usize,
    /// The last denominator that substitution confirmed. The next right-hand side may share it.
    confirmed: Option<UBig>,
}

impl<'a> Lifter<'a> {
    /// No leading minor of the matrix may be 0 in the plan's order.
    pub(super) fn new(matrix: &'a Oriented<'a>, plan: Plan, meter: &Meter) -> Result<Self, Error> {
        let equations = Equations::new(matrix, meter)?;
        let minor_bits = matrix.block.minor_bits(meter)? * matrix.block.layers();
        let mut moduli = Modulus::all();
        let systems = vec![System::new(&equations, &plan, &mut moduli, meter)?];
        let gain_bits = equations.gain().bits();
        let mut lifter = Self { equations, plan, systems, minor_bits, gain_bits, confirmed: None };

        let (lifting, least) =
            (lifter.work_of(minor_bits), meter.limits().cutoffs.twin_moduli_work);
        let is_long =
            lifting >= least && lifting / LIFTING_PER_FACTORING >= lifter.plan.factoring_work;
        if least == 0 || (is_long && !lifter.wants_many(2 * minor_bits)) {
            let second = || System::new(&lifter.equations, &lifter.plan, &mut moduli, meter);
            lifter.systems.extend(meter.attempt(u64::MAX, second)?);
        }
        Ok(lifter)
    }

    /// The work of finding this many bits of a solution.
    fn work_of(&self, bits: usize) -> u64 {
        self.systems[0].work.saturating_mul((bits / (DIGIT_BITS + 1)) as u64)
    }

    /// Whether a second lifting is cheaper than a proof by bounds for each value.
    fn wants_many(&self, bits: usize) -> bool {
        let length = bits as u64 / 64;
        (3 * cost::product(length, length)).saturating_mul(self.equations.wanted() as u64)
            > self.work_of(bits / 2)
    }

    /// Takes a right-hand side for each layer.
    pub(super) fn solve(&mut self, sides: &[Vec<IBig>], meter: &Meter) -> Result<Solution, Error> {
        let lead = norm(sides.iter().flatten()).bits() + self.gain_bits;
        if let Some(denominator) = &self.confirmed
            && let Some(solution) =
                self.substitute(sides, denominator, denominator.bits() + lead, meter)?
        {
            return Ok(solution);
        }
        let bounds =
            Bounds { numerator_bits: self.minor_bits + lead, denominator_bits: self.minor_bits };
        let (solution, confirmed) = self.search(sides, bounds, lead, meter)?;
        self.confirmed = confirmed;
        Ok(solution)
    }

    /// Also gives the denominator, if substitution confirmed it.
    fn search(
        &self,
        sides: &[Vec<IBig>],
        bounds: Bounds,
        lead: usize,
        meter: &Meter,
    ) -> Result<(Solution, Option<UBig>), Error> {
        let (wanted, digit_bits) = (self.equations.wanted(), DIGIT_BITS * self.systems.len());
        let (least, sure) =
            (bounds.least_bits() / digit_bits + 1, bounds.sure_bits() / digit_bits + 1);
        let expansions = self
            .systems
            .iter()
            .map(|system| Expansion::new(system, &self.plan, wanted + 1, sides, meter));
        let mut expansions = expansions.collect::<Result<Vec<_>, _>>()?;
        let stage = meter.enter(Stage::Lifting, Some(sure as u64))?;
        let mut by_probe = self.wants_many(bounds.sure_bits());
        let mut is_guessing = true;
        let mut goal = least.min(lead / digit_bits + 3);
        loop {
            let more = goal - expansions[0].places();
            expansions.iter_mut().try_for_each(|expansion| expansion.make_room(more))?;
            if let [only] = &mut expansions[..] {
                only.advance(more, meter, || stage.advance(1))?;
            } else {
                meter.map(&mut expansions, |expansion, meter| {
                    expansion.advance(more, meter, || ())
                })?;
                stage.advance(more);
            }
            if let Some(whole) = expansions.iter().find(|expansion| expansion.is_whole()) {
                return Ok((
                    Solution { numerators: whole.readouts(wanted, meter)?, denominator: UBig::ONE },
                    None,
                ));
            }
            let residues = Residues::new(&expansions, meter)?;
            let prove = |numbers: std::ops::Range<usize>| {
                proof::prove(
                    numbers.map(|number| residues.get(number, meter)),
                    &residues.modulus,
                    bounds,
                    meter,
                )
            };
            let likely = if (is_guessing && goal < least) || (by_probe && goal < sure) {
                proof::guess(&residues.get(wanted, meter)?, &residues.modulus, lead, meter)?
            } else {
                None
            };
            let likely = match likely {
                None if by_probe && goal >= least => prove(wanted..wanted + 1)?
                    .map(|mut probe| (probe.numerators.remove(0), probe.denominator)),
                likely => likely,
            };
            if let Some((numerator, denominator)) = likely {
                let bits = numerator.bits().max(denominator.bits()) + self.gain_bits;
                // Substitution takes one modulus, so it must beat what is left for each of them.
                let left = (least + denominator.bits() / digit_bits).saturating_sub(goal);
                is_guessing = by_probe || bits / DIGIT_BITS < left;
                if is_guessing
                    && let Some(solution) =
                        self.substitute(sides, &denominator, bits.max(lead), meter)?
                {
                    return Ok((solution, Some(denominator)));
                }
                by_probe = false;
            }
            if !by_probe
                && goal >= least
                && let Some(solution) = prove(0..wanted)?
            {
                return Ok((solution, None));
            }
            // Past the first guesses, the answer is likely to be about as long as its bound.
            if (64..least).contains(&goal) {
                meter.foresee(self.work_of((least - goal) * digit_bits))?;
            }
            let pause = LIFTING_PER_PROOF * cost::euclid(words(&residues.modulus))
                / self.work_of(digit_bits + 2).max(1);
            let last = if goal < least { least } else { sure.max(goal + 1) };
            goal = last.min(goal + 1 + (pause as usize).max(goal / 32));
        }
    }

    /// The solution, if `denominator` makes it whole, with numerators of about `bits` at most.
    fn substitute(
        &self,
        sides: &[Vec<IBig>],
        denominator: &UBig,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Solution>, Error> {
        let scale = denominator * SMALL_FACTORS;
        let nonzero = sides.iter().flatten().filter(|number| !number.is_zero());
        let _memory =
            meter.hold(nonzero.map(|number| cost::bytes(words(number) + words(&scale))).sum())?;
        let scaled =
            |side: &Vec<IBig>| side.iter().map(|number| times(number, &scale, meter)).collect();
        let sides: Vec<Vec<IBig>> = sides.iter().map(scaled).collect::<Result<_, _>>()?;
        let longest =
            self.equations.matrix.block.diagonal.iter().map(Integer::bits).max().unwrap_or(0);
        let digits = (bits + longest + self.gain_bits) / DIGIT_BITS + 6;

        let wanted = self.equations.wanted();
        let mut expansion =
            Expansion::new(&self.systems[0], &self.plan, wanted + 1, &sides, meter)?;
        let stage = meter.enter(Stage::Lifting, Some(digits as u64))?;
        expansion.make_room(digits)?;
        expansion.advance(digits, meter, || stage.advance(1))?;
        if !expansion.is_whole() {
            return Ok(None);
        }
        let (mut numerators, mut needed) =
            (expansion.readouts(wanted, meter)?, IBig::from(SMALL_FACTORS));
        divide_by_content(&mut needed, numerators.iter_mut(), meter)?;
        Ok(Some(Solution { numerators, denominator: denominator * needed.into_parts().1 }))
    }
}

/// The readouts modulo all the digits so far, of one expansion or two.
struct Residues<'e> {
    expansions: &'e [Expansion<'e>],
    modulus: UBig,
    /// With two, the multiple of the first's modulus that is 1 modulo the second's.
    unit: UBig,
}

impl<'e> Residues<'e> {
    fn new(expansions: &'e [Expansion<'e>], meter: &Meter) -> Result<Self, Error> {
        let first = expansions[0].modulus();
        meter.spend(cost::product(words(&first), words(&first)))?;
        let Some(second) = expansions.get(1).map(Expansion::modulus) else {
            return Ok(Self { expansions, modulus: first, unit: UBig::ZERO });
        };
        meter.spend(3 * words(&first) * words(&second))?;
        let modulus = &first * &second;
        let ring = ConstDivisor::new(second);
        let inverse =
            ring.reduce(first.clone()).inv().expect("no two moduli share a prime").residue();
        Ok(Self { expansions, modulus, unit: first * inverse })
    }

    fn get(&self, number: usize, meter: &Meter) -> Result<IBig, Error> {
        let first = self.expansions[0].readout(number, meter)?;
        let Some(second) = self.expansions.get(1) else { return Ok(first) };
        Ok(times(second.readout(number, meter)? - &first, &self.unit, meter)? + first)
    }
}
