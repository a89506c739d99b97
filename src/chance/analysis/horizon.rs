//! Follows the exact chances through a graph one step at a time.

use std::ops::RangeInclusive;

use crate::answer::Shares;
use crate::base::error::Error;
use crate::base::limits::{Forecast, Held, Stage};
use crate::engine::graph::{START, StateId};
use crate::engine::passes::Absorption;
use crate::engine::passes::{Problem, Tally};
use crate::math::number::{Fraction, Int, Mass, Masses, Weight, reduce};

/// The chances after at most this many steps, with plays still going as unfinished.
pub(crate) fn chances_within(
    problem: Problem<'_>,
    steps: usize,
) -> Result<Shares<Fraction>, Error> {
    let sinks = Absorption(problem);
    let mut horizon = Horizon::new(problem, &|sink| sink)?;
    horizon.run(steps, &mut |_| Ok(()))?;
    let Horizon { mut masses, mut next, mut absorbed, active, .. } = horizon;
    for state in active {
        masses.transfer(&mut next[state], &mut absorbed[sinks.unfinished()])?;
    }
    Ok(sinks.shares(masses.take_fractions(absorbed)?))
}

/// The chance of ending after exactly 0, 1, … steps, until `steps` or until no play can still end.
pub(crate) fn length_distribution(
    problem: Problem<'_>,
    steps: usize,
) -> Result<Vec<Fraction>, Error> {
    let (meter, unfinished, ended) =
        (problem.meter, Absorption(problem).unfinished(), Tally::default());
    let (mut distribution, mut memory) = (Vec::new(), meter.memory());
    let kept_at = |sink| if sink == unfinished { sink } else { ended };
    let mut horizon = Horizon::new(problem, &kept_at)?;
    // A mass of 1 that never moves is the denominator, whenever it is looked at.
    let mut one = Mass::default();
    horizon.masses.add(&mut one, &Int::ONE)?;
    horizon.run(steps, &mut |Horizon { masses, absorbed, .. }| {
        let numerator = masses.take(&mut absorbed[ended], &mut memory)?;
        let denominator: Int = masses.take(&mut one, &mut memory)?;
        masses.add_share(&mut one, Weight::ONE)?;
        memory.push(&mut distribution, reduce(numerator, &denominator, meter)?)
    })?;
    Ok(distribution)
}

/// From the fewest steps of a play that ends to the most, if there is one and it has no cycle.
pub(super) fn lengths(problem: Problem<'_>) -> Result<RangeInclusive<usize>, Error> {
    let (Problem { graph, parts, meter }, mut memory) = (problem, problem.meter.memory());
    let mut ranges = memory.filled(graph.rows(), (0u32, 0))?;
    meter.spend(graph.edges().len() as u64)?;
    for &state in parts.blocks().states().iter().rev() {
        let onward = graph.targets(state).filter(|&target| parts.can_end(target));
        let range = onward.map(|to| ranges[to]).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        ranges[state] = range.map_or((0, 0), |(fewest, most)| (fewest + 1, most + 1));
    }
    Ok(ranges[START].0 as usize..=ranges[START].1 as usize)
}

struct Horizon<'a> {
    problem: Problem<'a>,
    /// Where the mass that reaches each sink is kept.
    kept_at: &'a dyn Fn(Tally) -> Tally,
    masses: Masses<'a>,
    /// The masses before the step that is being taken, and after it.
    now: Vec<Mass>,
    next: Vec<Mass>,
    absorbed: Vec<Mass>,
    /// The states that have a mass in `next`.
    active: Vec<StateId>,
    _memory: Held,
}

impl<'a> Horizon<'a> {
    fn new(problem: Problem<'a>, kept_at: &'a dyn Fn(Tally) -> Tally) -> Result<Self, Error> {
        let (states, mut memory) = (problem.graph.rows(), problem.meter.memory());
        let mut accounts = |count| memory.filled(count, Mass::default());
        let (now, next, absorbed) =
            (accounts(states)?, accounts(states)?, accounts(Absorption(problem).count())?);
        let (masses, active) = (Masses::new(problem.meter), memory.room(states)?);
        let mut horizon =
            Self { problem, kept_at, masses, now, next, absorbed, active, _memory: memory };
        horizon.masses.load(&Int::ONE)?;
        horizon.arrive(START, Weight::ONE)?;
        Ok(horizon)
    }

    /// `look` sees the start and the result of every step.
    fn run(
        &mut self,
        steps: usize,
        look: &mut dyn FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Problem { graph, parts, meter } = self.problem;
        let stage = meter.enter(Stage::Stepping, Some(steps as u64))?;
        // With a cycle, some chance is in play at every step, so all of the steps will be taken.
        let takes_all = parts.has_cycle(graph);
        meter.foresee(if takes_all { (steps as u64).saturating_mul(40) } else { 0 })?;
        let (mut from, mut forecast) = (Vec::new(), Forecast::new(meter));
        look(self)?;
        for taken in 1..=steps {
            if self.active.is_empty() {
                break;
            }
            std::mem::swap(&mut self.now, &mut self.next);
            std::mem::swap(&mut from, &mut self.active);
            for state in from.drain(..) {
                self.masses.divide(&mut self.now[state], (&graph.total(state)).into())?;
                graph
                    .weighted(state)
                    .try_for_each(|(target, weight)| self.arrive(target, weight))?;
            }
            stage.advance(1);
            look(self)?;
            let is_steady = takes_all && taken > 2 * parts.blocks().states().len();
            forecast.check(meter, taken as u64, |_| {
                if is_steady { self.steps_left(taken as u64, steps as u64) } else { Ok(0) }
            })?;
        }
        Ok(())
    }

    #[inline]
    fn arrive(&mut self, state: StateId, weight: Weight<'_>) -> Result<(), Error> {
        if let Some(sink) = Absorption(self.problem).of(state) {
            return self.masses.add_share(&mut self.absorbed[(self.kept_at)(sink)], weight);
        }
        if !self.next[state].is_present() {
            self.active.push(state);
        }
        self.masses.add_share(&mut self.next[state], weight)
    }

    /// The steps to come, at the cost of the latest. Once only the loops are left, the numbers grow
    /// at a steady rate, and each step costs in proportion to their length.
    fn steps_left(&self, taken: u64, steps: u64) -> Result<u64, Error> {
        const WORDS_TO_SETTLE: u64 = 64;
        let (length, growth) = (self.masses.words(), steps / taken);
        if length < WORDS_TO_SETTLE {
            return Ok(steps - taken);
        }
        let words = (self.active.len() as u64 + 1).saturating_mul(length);
        self.problem.meter.hold(words.saturating_mul(growth.saturating_mul(4)))?;
        Ok((steps - taken).saturating_mul(growth.div_ceil(2)))
    }
}
