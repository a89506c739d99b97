//! Bounds a layer with loops in floats.
//!
//! Value iteration first finds the middles. The ends start well outside those, and are swept with a
//! small bonus that pushes them outward. Once no end moves outward by as much, they are proved.

use super::Level;
use super::sweep::{Pass, Swept};
use crate::base::error::Error;
use crate::choice::tablebase::rounding::ROOM;
use crate::choice::tablebase::values::Point;

const SWEEPS_PER_EXTRAPOLATION: u64 = 4;

/// Options are compared less and less often, unless that raises the change by this factor.
const MOST_SWEEPS_PER_CHOICE: u64 = 24;
const RISE_BY_CHOICE: f64 = 4.0;

/// The smaller the bonus, the longer the middles take, and the sooner the ends are proved.
const BONUSES_PER_BUDGET: f64 = 1024.0;

/// In units of a round's error, so that rounding alone cannot keep the values from settling.
const LEAST_BONUS: f64 = 16.0;

/// What storing a width as an `f32` can add to it, twice over.
const WIDTH_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// The ends get so many sweeps at first, each of which counts as several of the middles.
const FIRST_PATIENCE: u64 = 8;
const COST_OF_ENDS: u64 = 4;

const LARGEST_FORECAST: u64 = 32;

/// How far the search for one layer's bounds has come.
pub(super) struct Effort {
    /// About what the layer may add to the widest width.
    budget: f64,
    /// Unless rounding needs more.
    bonus: f64,
    /// The sweeps that the ends get, and all that are left.
    patience: u64,
    sweeps: u64,
    /// Whether the options that are best for the middles have failed as those for the ends.
    has_ties: bool,
    /// The largest change in the latest sweep of the middles.
    pub(super) change: f64,
    /// How many times as many sweeps the middles seem to need, if they have run out.
    pub(super) forecast: u64,
}

impl Effort {
    pub(super) fn new(budget: f64) -> Self {
        let bonus = budget / BONUSES_PER_BUDGET;
        Self {
            budget,
            bonus,
            patience: FIRST_PATIENCE,
            sweeps: 0,
            has_ties: false,
            change: f64::INFINITY,
            forecast: 1,
        }
    }
}

impl Level<'_> {
    /// Finds both ends, and gives what they add to the widest width, unless that takes too many sweeps.
    pub(super) fn iterate(
        &mut self,
        effort: &mut Effort,
        sweeps: u64,
    ) -> Result<Option<f64>, Error> {
        (effort.sweeps, effort.forecast) = (sweeps, 1);
        while let Some(bonus) = self.settle_middles(effort)? {
            let radius = f64::midpoint(self.widest, effort.budget);
            for member in self.members.clone() {
                let middle = self.get(Point::Middle, member);
                self.set(Point::Low, member, middle - radius);
                self.set(Point::High, member, middle + radius);
            }
            let is_least = bonus > effort.bonus;
            let keeps_options = self.sweeper.system.has_choices && !effort.has_ties;
            let width = if !keeps_options {
                self.settle_ends(true, effort.patience, bonus, effort)?
            } else if self.settle_ends(false, effort.patience, bonus, effort)?.is_some() {
                self.settle_ends(true, 1, bonus, effort)?
            } else {
                None
            };
            match width.map(|width| width - self.widest) {
                Some(added) if added <= 2.0 * effort.budget || is_least => return Ok(Some(added)),
                Some(added) => effort.bonus *= effort.budget / added / 4.0,
                None if keeps_options => effort.has_ties = true,
                None if self.find_stalls(bonus)? => {}
                None => (effort.bonus, effort.patience) = (effort.bonus / 8.0, 3 * effort.patience),
            }
        }
        Ok(None)
    }

    /// Sweeps until the middles change by less than the bonus, in a sweep that compares all options.
    /// This gives that bonus.
    fn settle_middles(&mut self, effort: &mut Effort) -> Result<Option<f64>, Error> {
        let wanted = effort.bonus.max(8.0 * WIDTH_ROUNDING * (self.widest + effort.budget));
        let (mut error, mut earlier, mut is_settled) = (0.0, Vec::new(), false);
        let (mut period, mut next_choice) = (0, 0);
        let (sweeps, mut least_in_half) = (effort.sweeps, [f64::INFINITY; 2]);
        for done in 0..sweeps {
            effort.sweeps -= 1;
            // A choice would spoil the proportion between the last sweeps before an extrapolation.
            let left = SWEEPS_PER_EXTRAPOLATION - done % SWEEPS_PER_EXTRAPOLATION;
            let chooses = is_settled
                || !self.sweeper.system.has_choices
                || (done >= next_choice && left == SWEEPS_PER_EXTRAPOLATION);
            if left == 2 {
                earlier = self.sweeper.sample(self.members.clone(), Point::Middle);
            }
            let Swept { change, largest, .. } =
                self.sweep(Pass::Middles { chooses, keeps_changes: left == 1 })?;
            let before = std::mem::replace(&mut effort.change, change);
            let least = &mut least_in_half[(2 * done / sweeps) as usize];
            *least = least.min(change);
            error = if chooses { self.error(largest + self.widest + effort.budget) } else { error };
            let bonus = wanted.max(LEAST_BONUS * error);
            is_settled = change <= bonus;
            if is_settled && chooses {
                return Ok(Some(bonus));
            } else if chooses {
                let is_behind = change > RISE_BY_CHOICE * before;
                period =
                    if is_behind { period / 2 } else { MOST_SWEEPS_PER_CHOICE.min(period + 4) };
                next_choice = done + period;
            }
            if left == 1 && !is_settled {
                self.sweeper.extrapolate(self.members.clone(), &earlier, self.meter);
            }
        }
        let [before, latest] = least_in_half;
        let halves =
            (latest / wanted.max(LEAST_BONUS * error)).log2() / (before / latest).log2().max(0.0);
        effort.forecast = ((halves / 2.0) as u64).clamp(1, LARGEST_FORECAST);
        Ok(None)
    }

    /// Sweeps until no end moves outward by nearly the bonus, and gives their widest width. If those sweeps
    /// choose, one more round could move the ends no further than that, which proves them bounds.
    fn settle_ends(
        &mut self,
        chooses: bool,
        sweeps: u64,
        bonus: f64,
        effort: &mut Effort,
    ) -> Result<Option<f64>, Error> {
        let cost = if chooses { COST_OF_ENDS } else { 1 };
        for _ in 0..sweeps.min(effort.sweeps.div_ceil(cost)) {
            effort.sweeps = effort.sweeps.saturating_sub(cost);
            let Swept { change, outward, largest, .. } =
                self.sweep(Pass::Ends { chooses, bonus })?;
            let slack =
                bonus - outward - ROOM * self.error(largest.max(self.stalls.largest) + change);
            if slack > 0.0 {
                let width = |member| self.get(Point::High, member) - self.get(Point::Low, member);
                let widest = self.members.clone().map(width).fold(0.0, f64::max);
                if slack > WIDTH_ROUNDING * widest {
                    return Ok(Some(widest));
                }
            }
        }
        Ok(None)
    }
}
