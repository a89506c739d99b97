//! Bounds the values of a level whose positions lead to each other, layer by layer.
//!
//! Floats find the bounds where they can, and the arena's exact engine has the rest.

mod blocks;
mod iterate;
mod layers;
mod locality;
mod lookup;
mod stalls;
mod sweep;
mod system;

use std::ops::Range;

use super::exact::{self, ALL_DIGITS, FEW_DIGITS};
use super::positions::Span;
use super::rounding::{Magnitudes, ROOM, larger};
use super::rules::{Rules, no_value, too_large};
use super::values::{Point, TablebaseValues};
use crate::base::error::Error;
use crate::base::limits::{InStage, Meter};
use iterate::Effort;
use layers::{Layer, layers};
use stalls::Stalls;
use sweep::{Pass, Sweeper, Swept};
use system::System;

/// Floats make no loop much narrower than this, in units of a round's error.
const NARROWEST: f64 = 4096.0;

/// The exact engine gets a try whenever the sweeps have grown so much, with this many times the work
/// that they seem to need.
const GROWTH: u64 = 4;
const LEAST_EXACT_WORK: u64 = 1 << 26;

/// Takes the widest width so far and about what this level may add to it, and gives the new one.
pub(super) fn solve_level(
    rules: &dyn Rules,
    span: &Span,
    values: &mut TablebaseValues,
    [widest, budget]: [f64; 2],
    stage: &InStage<'_>,
    meter: &Meter,
) -> Result<f64, Error> {
    let (mut system, constants) = System::new(rules, span, values, meter)?;
    let mut memory = meter.memory();
    let layers = layers(&mut system, &mut memory, meter)?;
    let sweeper = Sweeper::new(system, &layers, constants, meter)?;
    let mut level = Level {
        rules,
        sweeper: &sweeper,
        values,
        first: span.numbers.start,
        members: 0..0,
        stalls: Stalls::new(meter),
        is_fresh: true,
        widest,
        magnitudes: sweeper.system.magnitudes,
        meter,
    };
    let looping = layers.iter().filter(|layer| layer.has_loops).count() as u32;
    for Layer { members, has_loops } in layers {
        (level.members, level.is_fresh) = (members, true);
        if has_loops {
            level.solve_loops(budget / f64::from(looping))?;
        } else {
            level.sweep(Pass::Ends { chooses: true, bonus: ROOM * level.error(0.0) })?;
        }
        level.store()?;
        stage.advance(level.members.len());
    }
    Ok(level.widest)
}

struct Level<'a> {
    rules: &'a dyn Rules,
    sweeper: &'a Sweeper<'a>,
    values: &'a mut TablebaseValues,
    /// The number of its first position.
    first: usize,
    /// These three are of the current layer.
    members: Range<usize>,
    stalls: Stalls,
    /// Whether it has had no sweep.
    is_fresh: bool,
    /// These two take in the layers so far.
    widest: f64,
    magnitudes: Magnitudes,
    meter: &'a Meter,
}

impl Level<'_> {
    fn position(&self, member: usize) -> usize {
        self.first + self.sweeper.system.places[member] as usize
    }

    fn get(&self, point: Point, member: usize) -> f64 {
        self.sweeper.value(point, member).get()
    }

    fn set(&self, point: Point, member: usize, value: f64) {
        self.sweeper.value(point, member).set(value);
    }

    /// Later layers must see the bounds just as they are stored.
    fn store(&mut self) -> Result<(), Error> {
        for member in self.members.clone() {
            let (position, high) = (self.position(member), self.get(Point::High, member));
            let width = self.values.set(position, high, high - self.get(Point::Low, member));
            let low = high - width;
            if !low.is_finite() {
                return Err(too_large(self.rules, position));
            }
            for point in Point::ALL {
                self.set(point, member, point.of([low, high]));
            }
            self.widest = larger(self.widest, width);
            self.magnitudes.value = larger(self.magnitudes.value, larger(high.abs(), low.abs()));
        }
        for member in std::mem::take(&mut self.stalls.members) {
            self.values.exact.push(self.position(member) as u64);
        }
        Ok(())
    }

    /// That of one round, if the current layer's values are at most this large.
    fn error(&self, largest: f64) -> f64 {
        self.sweeper
            .system
            .program
            .error(Magnitudes { value: largest.max(self.magnitudes.value), ..self.magnitudes })
    }

    fn sweep(&mut self, pass: Pass) -> Result<Swept, Error> {
        self.solve_stalls(pass)?;
        let swept =
            self.sweeper.sweep(self.members.clone(), &self.stalls.members, pass, self.meter)?;
        // A choice without a legal option shows at once. Any later fault is an overflow.
        let is_first = std::mem::take(&mut self.is_fresh);
        match swept.fault.map(|member| self.position(member)) {
            None => Ok(swept),
            Some(position) if is_first => {
                Err(no_value(self.rules, position, self.error(swept.largest), self.meter))
            }
            Some(position) => Err(too_large(self.rules, position)),
        }
    }

    /// Iteration and the exact engine take turns, each with a growing allowance.
    fn solve_loops(&mut self, budget: f64) -> Result<(), Error> {
        let (meter, start) = (self.meter, self.meter.work());
        let (mut sweeps, mut effort) =
            (meter.limits().cutoffs.sweeps_before_exact, Effort::new(budget));
        loop {
            let change_before = effort.change;
            let added = self.iterate(&mut effort, sweeps)?;
            if added.is_some_and(|added| added <= (4.0 * budget).max(NARROWEST * self.error(0.0))) {
                return Ok(());
            }
            let places = self.places(self.members.clone());
            let digits =
                if 8.0 * exact::error(0.0, FEW_DIGITS) < budget { FEW_DIGITS } else { ALL_DIGITS };
            let high = |link| self.values.at(Point::High, link);
            let solve = || self.rules.solve_exactly(self.first, &places, &high, digits, meter);
            let found = if added.is_none() && effort.change >= change_before / 2.0 {
                let state = self.rules.words(self.first + places[0] as usize);
                let advice = format!(
                    "the loop through state {state} is too slow to prove in floats, or a side can stall in it, so it must be solved exactly"
                );
                Some(solve().map_err(|error| error.advising_instead(&advice))?)
            } else {
                let allowance = (GROWTH * effort.forecast).saturating_mul(meter.work() - start);
                let allowance = allowance.min(meter.work_left() / 2);
                meter.attempt(allowance.saturating_add(LEAST_EXACT_WORK), solve)?
            };
            if let Some(found) = &found {
                self.take_exact(&places, found, digits);
            }
            if found.is_some() || added.is_some() {
                return Ok(());
            }
            sweeps = GROWTH.saturating_mul(sweeps.max(1));
        }
    }

    /// These members' positions, counted from the first, in rising order.
    fn places(&self, members: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut places: Vec<_> = members.map(|member| self.sweeper.system.places[member]).collect();
        places.sort_unstable();
        places
    }

    /// A member's place among some [`places`](Self::places).
    fn rank(&self, member: usize, places: &[u32]) -> usize {
        places.partition_point(|&own| own < self.sweeper.system.places[member])
    }

    /// Takes the exact engine's values for the whole layer.
    fn take_exact(&mut self, places: &[u32], found: &[f64], digits: u32) {
        // The low ends that lead here are rounded, and so are the values of states and options.
        let largest = found.iter().fold(0.0, |most, value| value.abs().max(most));
        let rounding = ROOM * self.error(largest + self.widest);
        for member in self.members.clone() {
            let value = found[self.rank(member, places)];
            let room = rounding + 4.0 * exact::error(value, digits);
            self.set(Point::High, member, value + room);
            self.set(Point::Low, member, value - room - self.widest);
        }
        self.stalls.members = self.members.clone().collect();
    }
}
