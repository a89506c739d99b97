//! The equations of a level whose positions lead to each other.

use std::ops::Range;

use super::locality;
use super::lookup::Points;
use crate::base::error::Error;
use crate::base::index::MAX_IDS;
use crate::base::limits::{Held, Meter};
use crate::choice::tablebase::jobs::{pieces, run_round};
use crate::choice::tablebase::positions::Span;
use crate::choice::tablebase::program::{LANES, Lanes, Program, Slot};
use crate::choice::tablebase::rounding::Magnitudes;
use crate::choice::tablebase::rules::Rules;
use crate::choice::tablebase::values::TablebaseValues;
use crate::engine::passes::bellman::{CONSTANT, Equations, Lookup, MOST_RESULTS, Shared};

/// An operand takes a bit for the mirror image.
const MOST_PLACES: usize = MAX_IDS / 2;

/// Its members are the level's positions, in the order in which they are swept.
pub(super) struct System<'a> {
    pub(super) program: &'a Program,
    /// As the jobs made them. Each has `2^shift` members, but for the last.
    pieces: Vec<Equations>,
    shift: u32,
    /// Whether the program runs on negated values, at each member.
    is_negated: Vec<bool>,
    /// See [`Program::as_roll`].
    roll: Option<(Vec<f64>, f64)>,
    /// Each member's position, counted from the level's first.
    pub(super) places: Vec<u32>,
    /// Of the pays and of the values outside the level.
    pub(super) magnitudes: Magnitudes,
    /// Whether some step after the turn has several options.
    pub(super) has_choices: bool,
    /// Of a sweep, for each member.
    pub(super) work: u64,
    memory: Held,
}

/// The ends of the options that depend on no member. Their places follow those of the members.
pub(super) struct Constants {
    pub(super) ends: Vec<[Shared; 2]>,
    pub(super) memory: Held,
}

/// What one thread needs, to evaluate [`LANES`] members at a time.
pub(super) struct Scratch {
    slots: Vec<Slot>,
    /// Of each member's results.
    worths: Vec<f64>,
}

impl Scratch {
    pub(super) fn new(program: &Program, memory: &mut Held) -> Result<Self, Error> {
        let slots = memory.filled(program.slots(), Slot::default())?;
        Ok(Self { slots, worths: memory.filled(LANES * program.results, 0.0)? })
    }
}

impl<'a> System<'a> {
    pub(super) fn new(
        rules: &'a dyn Rules,
        span: &Span,
        known: &TablebaseValues,
        meter: &Meter,
    ) -> Result<(Self, Constants), Error> {
        let (shape, mut memory, mut scratch) = (rules.shape(), meter.memory(), meter.memory());
        let places = locality::order(rules, span, &mut memory, meter)?;
        let (count, member_at) = (places.len(), inverse(&places, &mut scratch)?);
        let member = |position: usize| member_at.get(position.wrapping_sub(span.numbers.start));
        let job = |positions: Range<usize>, meter: &Meter| {
            let mut equations = Equations::new(shape.program.results, meter.memory());
            let (mut fixed, mut is_negated, mut magnitudes) =
                (Vec::new(), Vec::new(), Magnitudes::default());
            rules.read(positions, Some(&places), meter, &mut |numbers, batch| {
                let own = batch.add_to(&mut equations, &mut fixed, member, shape.aim, known)?;
                magnitudes = magnitudes.max(own);
                is_negated.extend(batch.signs[..numbers.len()].iter().map(|&sign| sign < 0.0));
                Ok(())
            })?;
            equations.shrink().map(|()| (equations, fixed, is_negated, magnitudes))
        };
        let (mut pieces, mut is_negated) = (Vec::new(), memory.room(count)?);
        let (mut magnitudes, mut size) = (Magnitudes::default(), 0);
        let mut constants = Constants { ends: Vec::new(), memory: meter.memory() };
        for round in shape.rounds(span.numbers.clone()) {
            for (mut equations, fixed, negated, largest) in
                run_round(round, shape.job_size(), meter, &job)?
            {
                let first = count + constants.ends.len();
                if first + fixed.len() > MOST_PLACES {
                    return Err(Error::question(format!(
                        "a level has more than {MOST_PLACES} positions and ways out, which no limit admits"
                    )));
                }
                equations.move_values(equations.unknowns(), |operand| {
                    if operand < CONSTANT { operand } else { operand - CONSTANT + 2 * first as u32 }
                });
                constants.memory.reserve(&mut constants.ends, fixed.len())?;
                constants.ends.extend(fixed.iter().map(|ends| ends.map(Shared::from)));
                is_negated.extend(negated);
                (magnitudes, size) = (magnitudes.max(largest), size + equations.size());
                // A job's memory is counted on a meter of its own.
                equations.memory = meter.hold(equations.memory.bytes())?;
                memory.push(&mut pieces, equations)?;
            }
        }
        let system = Self {
            program: &shape.program,
            has_choices: pieces.iter().any(Equations::has_choices),
            pieces,
            shift: shape.job_size().ilog2(),
            is_negated,
            roll: shape.program.as_roll(),
            places,
            magnitudes,
            work: shape.program.work() + size.div_ceil(count) as u64,
            memory,
        };
        Ok((system, constants))
    }

    /// Puts the members in this order.
    pub(super) fn renumber(&mut self, order: &[u32], meter: &Meter) -> Result<(), Error> {
        let (mut memory, mut scratch, mut pieces) = (meter.memory(), meter.memory(), Vec::new());
        let numbers = inverse(order, &mut scratch)?;
        let moved = |place: u32| numbers.get(place as usize).map_or(place, |&number| number);
        for members in order.chunks(1 << self.shift) {
            meter.spend(members.len() as u64 * self.work)?;
            let mut equations = Equations::new(self.program.results, meter.memory());
            for &member in members {
                let (from, unknown) = self.piece(member as usize);
                equations.add_copy(from, unknown)?;
            }
            equations.move_values(equations.unknowns(), of_operands(moved));
            equations.shrink()?;
            memory.push(&mut pieces, equations)?;
        }
        self.places = memory.collect(order.iter().map(|&member| self.places[member as usize]))?;
        self.is_negated =
            memory.collect(order.iter().map(|&member| self.is_negated[member as usize]))?;
        (self.pieces, self.memory) = (pieces, memory);
        Ok(())
    }

    #[inline]
    fn piece(&self, member: usize) -> (&Equations, usize) {
        (&self.pieces[member >> self.shift], member & ((1 << self.shift) - 1))
    }

    /// The members that this one depends on.
    pub(super) fn targets(&self, member: usize) -> impl Iterator<Item = usize> {
        let (equations, unknown) = self.piece(member);
        equations
            .targets(unknown)
            .map(|operand| operand / 2)
            .filter(|&place| place < self.places.len())
    }

    /// Makes these members read each value from a new place.
    pub(super) fn move_values(&mut self, members: Range<usize>, moved: impl Fn(u32) -> u32 + Copy) {
        for run in runs(members, self.shift) {
            let first = run.start & ((1 << self.shift) - 1);
            self.pieces[run.start >> self.shift]
                .move_values(first..first + run.len(), of_operands(moved));
        }
    }

    /// Gives each of these members in turn the value of one round of play, plus a bonus, and notes the change.
    /// Unless it `chooses`, the steps after the turn take the options that they took before.
    #[inline(never)]
    pub(super) fn evaluate(
        &self,
        members: Range<usize>,
        values: impl Points,
        (chooses, bonus): (bool, f64),
        scratch: &mut Scratch,
        changes: &mut [f64],
    ) {
        if let Some((chances, pay)) = self.roll.as_ref().filter(|_| !(chooses && self.has_choices))
        {
            for run in runs(members.clone(), self.shift) {
                let (equations, first) = self.piece(run.start);
                let take =
                    replacing(values.of(run.clone()), &mut changes[run.start - members.start..]);
                equations.average(first..first + run.len(), values, (chances, pay + bonus), take);
            }
            return;
        }
        for (group, changes) in pieces(members, LANES).zip(changes.chunks_mut(LANES)) {
            let found = self.evaluate_lanes(group.clone(), values, chooses, scratch);
            found.iter().map(|value| value + bonus).for_each(replacing(values.of(group), changes));
        }
    }

    /// Takes [`LANES`] members at most. Inlined, its loops would run out of registers.
    #[inline(never)]
    fn evaluate_lanes(
        &self,
        members: Range<usize>,
        values: impl Lookup,
        chooses: bool,
        Scratch { slots, worths }: &mut Scratch,
    ) -> Lanes {
        let results = self.program.results;
        let shift = self.shift.min(MOST_RESULTS.ilog2() - results.next_power_of_two().ilog2());
        for run in runs(members.clone(), shift) {
            let (equations, first) = self.piece(run.start);
            let worths = &mut worths[(run.start - members.start) * results..];
            equations.evaluate(first..first + run.len(), values, chooses.then_some(0.0), worths);
        }
        if let Some((chances, pay)) = &self.roll {
            let mut means = [0.0; LANES];
            for (mean, worths) in means.iter_mut().zip(worths.chunks_exact(results)) {
                *mean = chances
                    .iter()
                    .zip(worths)
                    .fold(*pay, |sum, (chance, worth)| sum + chance * worth);
            }
            return means;
        }
        let mut signs = [1.0; LANES];
        for (sign, &is_negated) in signs.iter_mut().zip(&self.is_negated[members]) {
            *sign = if is_negated { -1.0 } else { 1.0 };
        }
        for (result, Slot(slot)) in slots[..results].iter_mut().enumerate() {
            for (lane, worth) in slot.iter_mut().enumerate() {
                *worth = worths[lane * results + result];
            }
        }
        self.program.run(slots, &signs)
    }
}

/// Puts each new value in the next of these places, and notes the change.
#[inline]
fn replacing<'a>(values: impl Iterator<Item = &'a Shared>, changes: &mut [f64]) -> impl FnMut(f64) {
    let mut places = values.zip(changes);
    move |new| {
        if let Some((value, change)) = places.next() {
            *change = new - value.get();
            value.set(new);
        }
    }
}

/// Moves an operand as its place is moved.
fn of_operands(moved: impl Fn(u32) -> u32) -> impl Fn(u32) -> u32 {
    move |operand| 2 * moved(operand / 2) + operand % 2
}

/// Cuts a range at the multiples of `2^shift`.
#[inline]
fn runs(range: Range<usize>, shift: u32) -> impl Iterator<Item = Range<usize>> {
    (range.start >> shift..=(range.end - 1) >> shift)
        .map(move |run| range.start.max(run << shift)..range.end.min((run + 1) << shift))
}

/// The place of each item in an order.
pub(super) fn inverse(order: &[u32], memory: &mut Held) -> Result<Vec<u32>, Error> {
    let mut places = memory.filled(order.len(), 0)?;
    for (place, &item) in (0..).zip(order) {
        places[item as usize] = place;
    }
    Ok(places)
}
