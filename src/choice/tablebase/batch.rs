//! A few positions in numbers: what follows each result of their turns.

use super::positions::Link;
use super::program::{Aim, LANES, Lanes, Program, Slot};
use super::rounding::{Magnitudes, larger};
use super::values::TablebaseValues;
use crate::base::error::Error;
use crate::base::limits::{Meter, bytes_of};
use crate::base::processor::prefetch;
use crate::engine::passes::bellman::{CONSTANT, Equations};
use crate::game::moves::Move;

/// Where a branch leads.
#[derive(Clone, Copy)]
pub(super) enum Leads {
    To(Link),
    ToScore(f64),
}

pub(super) struct Batch {
    pub(super) moves: Vec<Move>,
    /// Where each position's moves end.
    pub(super) ends: Vec<usize>,
    /// What the moves' ranges index, each with its chance.
    pub(super) branches: Vec<(Leads, f64)>,
    /// See [`Seats::sign`](super::program::Seats::sign).
    pub(super) signs: Lanes,
    /// The program's slots, after [`evaluate`](Self::evaluate).
    pub(super) slots: Vec<Slot>,
    worths: Vec<(f64, f64)>,
}

impl Batch {
    pub(super) fn new() -> Self {
        let (moves, ends, branches, slots, worths) = Default::default();
        Self { moves, ends, branches, signs: [1.0; LANES], slots, worths }
    }

    pub(super) fn bytes(&self) -> u64 {
        bytes_of::<Move>(self.moves.capacity())
            + bytes_of::<[(Leads, f64); 3]>(self.branches.capacity())
            + bytes_of::<Slot>(self.slots.len())
    }

    pub(super) fn moves_of(&self, lane: usize) -> &[Move] {
        &self.moves[lane.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[lane]]
    }

    /// What a move is worth, with the values that were last [`evaluate`](Self::evaluate)d.
    #[inline]
    pub(super) fn worth(&self, step: &Move, aim: Aim, largest: &mut Magnitudes) -> f64 {
        let pay = if aim.counts_pays { step.pay } else { 0.0 };
        largest.pay = larger(largest.pay, pay.abs());
        largest.terms = largest.terms.max(step.targets.end - step.targets.start);
        let mut sum = pay;
        for &(value, chance) in &self.worths[step.targets.start as usize..step.targets.end as usize]
        {
            largest.value = larger(largest.value, value.abs());
            sum += chance * value;
        }
        sum
    }

    /// One round of best play at each position, from the values of those that follow. It gives NaN
    /// where a choice has no legal option.
    pub(super) fn evaluate(
        &mut self,
        program: &Program,
        aim: Aim,
        value: impl Fn(Link) -> f64,
        meter: &Meter,
    ) -> Result<(Lanes, [Magnitudes; LANES]), Error> {
        meter.spend(program.work() * self.ends.len() as u64 + 4 * self.moves.len() as u64)?;
        self.worths.clear();
        self.worths.extend(self.branches.iter().map(|&(leads, chance)| match leads {
            Leads::To(link) => (value(link), chance),
            Leads::ToScore(score) => (score, chance),
        }));
        let (mut slots, mut magnitudes) =
            (std::mem::take(&mut self.slots), [Magnitudes::default(); LANES]);
        slots.resize(program.slots(), Slot::default());
        slots[..program.results].fill(Slot([f64::NAN; LANES]));
        for (lane, largest) in magnitudes.iter_mut().enumerate().take(self.ends.len()) {
            let mut own = Magnitudes::default();
            for step in self.moves_of(lane) {
                let (worth, best) =
                    (self.worth(step, aim, &mut own), &mut slots[step.result as usize].0[lane]);
                let seeks_most = step.player.is_some_and(|player| aim.seeks_most(player));
                let is_worse = if seeks_most { worth <= *best } else { worth >= *best };
                *best = if is_worse { *best } else { worth };
            }
            *largest = own;
        }
        let values = program.run(&mut slots, &self.signs);
        self.slots = slots;
        Ok((values, magnitudes))
    }

    /// Adds each position's equation, in which some positions are `unknown`s. An operand is twice its
    /// place, plus 1 for a mirror image. The ends of each option that depends on none go to `fixed`.
    pub(super) fn add_to<'a>(
        &self,
        equations: &mut Equations,
        fixed: &mut Vec<[f64; 2]>,
        unknown: impl Fn(usize) -> Option<&'a u32>,
        aim: Aim,
        known: &TablebaseValues,
    ) -> Result<Magnitudes, Error> {
        for &(leads, _) in &self.branches {
            let Leads::To(link) = leads else { continue };
            unknown(link.position()).map_or_else(|| known.warm(link.position()), prefetch);
        }
        let unknown = |link: Link| {
            unknown(link.position()).map(|place| 2 * place + u32::from(link.is_mirrored()))
        };
        let mut largest = Magnitudes::default();
        for lane in 0..self.ends.len() {
            equations.add_unknown()?;
            for step in self.moves_of(lane) {
                let pay = if aim.counts_pays { step.pay } else { 0.0 };
                let branches =
                    &self.branches[step.targets.start as usize..step.targets.end as usize];
                let only = match *branches {
                    [(Leads::To(only), _)] if pay == 0.0 => unknown(only),
                    _ => None,
                };
                let operand = if let Some(only) = only {
                    only
                } else {
                    largest = largest.max(Magnitudes {
                        terms: branches.len() as u32,
                        pay: pay.abs(),
                        value: 0.0,
                    });
                    let (mut constants, mut has_terms) = ([pay; 2], false);
                    for &(leads, chance) in branches {
                        let ends = match leads {
                            Leads::To(link) => {
                                if let Some(unknown) = unknown(link) {
                                    equations.add_term(unknown as usize, chance)?;
                                    has_terms = true;
                                    continue;
                                }
                                known.ends(link)
                            }
                            Leads::ToScore(score) => [score; 2],
                        };
                        for (constant, value) in constants.iter_mut().zip(ends) {
                            largest.value = larger(largest.value, value.abs());
                            *constant += chance * value;
                        }
                    }
                    if has_terms {
                        equations.end_sum(constants)?
                    } else {
                        equations.memory.push(fixed, constants)?;
                        CONSTANT + 2 * (fixed.len() as u32 - 1)
                    }
                };
                equations.add_option(
                    step.result as usize,
                    !step.player.is_some_and(|player| aim.seeks_most(player)),
                    operand,
                )?;
            }
        }
        Ok(Magnitudes { terms: largest.terms.max(1), ..largest })
    }
}
