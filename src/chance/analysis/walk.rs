//! Follows lower bounds on the chances, one step at a time.
//!
//! Everything is rounded down. The true chances sum to 1, so the lower bounds on the others give an
//! upper bound on each.

use crate::base::error::Error;
use crate::base::limits::{Forecast, Held};
use crate::engine::graph::{Class, START, StateId};
use crate::engine::passes::Problem;
use crate::math::number::float::Scaled;
use crate::math::number::{Int, cost};

/// Chances in fixed point, rounded down.
pub(super) trait Fixed: Copy {
    type Number: Clone + Default + PartialEq;

    fn bits(self) -> usize;

    /// Takes a number of units of `2^-bits`, up to a chance of 1.
    fn number(self, units: Int) -> Self::Number;

    fn units(self, number: &Self::Number) -> Int;

    fn add(self, sum: &mut Self::Number, more: &Self::Number);

    fn multiply(self, a: &Self::Number, b: &Self::Number) -> Self::Number;

    /// The work of a product and a sum.
    fn work(self) -> u64;

    fn one(self) -> Self::Number {
        self.number(Int::ONE << self.bits())
    }

    fn bytes(self, count: usize) -> u64 {
        cost::bytes(self.bits() as u64 / 64).saturating_mul(count as u64)
    }
}

/// 128 bits in machine words. A chance of 1 is rounded down like any other.
#[derive(Clone, Copy)]
pub(super) struct Short;

impl Fixed for Short {
    type Number = u128;

    fn bits(self) -> usize {
        128
    }

    fn number(self, units: Int) -> u128 {
        units.try_into().unwrap_or(u128::MAX)
    }

    fn units(self, number: &u128) -> Int {
        (*number).into()
    }

    #[inline]
    fn add(self, sum: &mut u128, more: &u128) {
        *sum = sum.saturating_add(*more);
    }

    #[inline]
    fn multiply(self, a: &u128, b: &u128) -> u128 {
        let ([a_high, a_low], [b_high, b_low]) =
            [a, b].map(|x| [x >> 64, x & u128::from(u64::MAX)]).into();
        a_high * b_high + ((a_high * b_low) >> 64) + ((a_low * b_high) >> 64)
    }

    fn work(self) -> u64 {
        4
    }
}

/// Any number of bits.
#[derive(Clone, Copy)]
pub(super) struct Long(pub(super) usize);

impl Fixed for Long {
    type Number = Int;

    fn bits(self) -> usize {
        self.0
    }

    fn number(self, units: Int) -> Int {
        units
    }

    fn units(self, number: &Int) -> Int {
        number.clone()
    }

    fn add(self, sum: &mut Int, more: &Int) {
        *sum += more;
    }

    fn multiply(self, a: &Int, b: &Int) -> Int {
        (a * b) >> self.0
    }

    fn work(self) -> u64 {
        40 + cost::product(self.0 as u64 / 64, self.0 as u64 / 64)
    }
}

pub(super) struct Walk<'a, F: Fixed> {
    problem: Problem<'a>,
    fixed: F,
    /// One for each edge.
    pub(super) chances: Vec<F::Number>,
    masses: Vec<F::Number>,
    /// The states that hold a mass, and from which the game may end.
    active: Vec<StateId>,
    /// The chance of ending at the latest step, or at the start.
    pub(super) just_ended: F::Number,
    /// The chance of having lost every way to an end.
    pub(super) endless: F::Number,
    moving: Vec<(StateId, F::Number)>,
    _memory: Held,
}

impl<'a, F: Fixed> Walk<'a, F> {
    pub(super) fn new(problem: Problem<'a>, fixed: F) -> Result<Self, Error> {
        let Problem { graph, meter, .. } = problem;
        let memory = meter.hold(fixed.bytes(graph.edges().len() + 3 * graph.rows()))?;
        let mut chances = Vec::with_capacity(graph.edges().len());
        for state in graph.ids() {
            let total = graph.total(state);
            for (_, weight) in graph.weighted(state) {
                meter.spend(cost::quotient(
                    fixed.bits() as u64 / 64 + weight.words(),
                    total.words(),
                ))?;
                chances.push(fixed.number((weight.to_big() << fixed.bits()) / &total));
            }
        }
        let (just_ended, endless, active, moving) = Default::default();
        let masses = vec![F::Number::default(); graph.rows()];
        let mut walk = Self {
            problem,
            fixed,
            chances,
            masses,
            active,
            just_ended,
            endless,
            moving,
            _memory: memory,
        };
        walk.arrive(START, &fixed.one());
        Ok(walk)
    }

    pub(super) fn step(&mut self) -> Result<(), Error> {
        let (Problem { graph, meter, .. }, mut moving) =
            (self.problem, std::mem::take(&mut self.moving));
        meter.spend(10 * self.fixed.work())?;
        moving.extend(
            self.active.drain(..).map(|state| (state, std::mem::take(&mut self.masses[state]))),
        );
        self.just_ended = F::Number::default();
        for (state, mass) in moving.drain(..) {
            meter.spend((graph.row(state).len() as u64 + 1) * self.fixed.work())?;
            for (target, edge) in graph.targets(state).zip(graph.span(state)) {
                self.arrive(target, &self.fixed.multiply(&mass, &self.chances[edge]));
            }
        }
        self.moving = moving;
        Ok(())
    }

    #[inline]
    fn arrive(&mut self, state: StateId, mass: &F::Number) {
        let zero = F::Number::default();
        let sum = match self.problem.parts.class(state) {
            Class::Absorbing => &mut self.just_ended,
            Class::Endless | Class::Bottom => &mut self.endless,
            Class::Transient if *mass == zero => return,
            Class::Transient => {
                if self.masses[state] == zero {
                    self.active.push(state);
                }
                &mut self.masses[state]
            }
        };
        self.fixed.add(sum, mass);
    }

    /// The chance that the game has not ended.
    pub(super) fn going(&self) -> F::Number {
        let mut going = self.endless.clone();
        self.active.iter().for_each(|&state| self.fixed.add(&mut going, &self.masses[state]));
        going
    }

    /// Whether no further step can change anything.
    pub(super) fn is_spent(&self) -> bool {
        self.active.is_empty()
    }
}

/// How fast a walk closes a gap, and so how many more steps it needs.
pub(super) struct Convergence {
    forecast: Forecast,
    /// The gap's length in bits at the last look, and what that had lost since the one before.
    bits: Option<f64>,
    gain: f64,
}

impl Convergence {
    pub(super) fn new(problem: Problem<'_>) -> Self {
        Self { forecast: Forecast::new(problem.meter), bits: None, gain: 0.0 }
    }

    /// Takes the chance that the game may still end, now and when the walk can stop.
    pub(super) fn check(
        &mut self,
        problem: Problem<'_>,
        steps: u64,
        gap: impl FnOnce() -> [Int; 2],
    ) -> Result<(), Error> {
        self.forecast.check(problem.meter, steps, |_| {
            let [now, goal] = gap().map(|units| Scaled::from(&units.max(Int::ONE)).log2());
            let Some(before) = self.bits.replace(now) else { return Ok(0) };
            // Twice the steps gain twice the bits once the rate is steady, and more while it rises.
            let gain = (before - now).max(1e-12);
            let is_steady = gain <= 2.2 * std::mem::replace(&mut self.gain, gain);
            // A fair walk takes the square of its states to reach an end, and gains nothing till then.
            let states = problem.parts.blocks().states().len() as u64;
            let warming_up = if gain > 1e-10 { 2 * states } else { states * states };
            let halves = if is_steady && steps > warming_up { (now - goal) / gain } else { 0.0 };
            Ok((steps / 2).saturating_mul(halves as u64))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_games::random;

    #[test]
    fn a_short_product_is_rounded_down_by_less_than_3() {
        let mut next = random(0);
        let mut long = || (u128::from(next()) << 64 | u128::from(next())) >> (next() % 3 * 40);
        let numbers: Vec<u128> =
            [0, 1, u128::MAX].into_iter().chain((0..20).map(|_| long())).collect();
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let exact = Long(128).multiply(&Short.units(a), &Short.units(b));
            let found = Short.units(&Short.multiply(a, b));
            assert!(found <= exact && exact < found + 3u8, "{a} · {b}");
        }
    }
}
