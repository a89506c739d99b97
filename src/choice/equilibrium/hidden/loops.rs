//! Loops among the states that both players know.
//!
//! Without a simultaneous move, such a loop has best play. With one, its values may be irrational. Then
//! Shapley's iteration guesses mixes, and each side's best reply to the other's proves what those make sure of.
//! Where every option may leave the loop, a sweep contracts, and that is proof enough.

use super::{Pass, TOLERANCE};
use crate::base::error::Error;
use crate::choice::best_play::{Attractor, Exits, Objective, Subgame};
use crate::choice::goal::{Side, Sides};
use crate::engine::graph::StateId;
use crate::math::number::{Fraction, Int};

/// The units by which the two sides' bounds may differ.
const NEAR: u64 = 1024 * TOLERANCE;

/// Sweeps before the first proof. They double for every second one.
const FIRST_SWEEPS: u64 = 256;

/// Where play may never end, the bounds need not meet, and so many proofs are tried.
const TRIES: u32 = 10;

/// The most by which a sweep has changed any value, and by which one state's mixes miss its value.
#[derive(Default)]
struct Swept {
    change: Int,
    error: u64,
}

impl Pass<'_> {
    /// False if the values are too coarse.
    pub(super) fn solve_loop(&mut self, members: &[StateId]) -> Result<bool, Error> {
        for &state in members {
            (self.values[state], self.errors[state]) = (Fraction::zero(), 0);
        }
        let later = self.error_after(members);
        if self.has_table(members) {
            self.guess_values(members)?;
            return self.iterate(members, later);
        }
        let best = self.subgame(members, self.objective.sides, false)?;
        let exact =
            if self.unit.is_none() { best.exact_values(self.objective)? } else { Vec::new() };
        for (place, &state) in members.iter().enumerate() {
            self.set_mix(state, best.best_options(place).map(|is_best| u8::from(is_best).into()))?;
            let bounds = match exact.get(place) {
                Some(value) => {
                    [(); 2].map(|()| (value.signed_numerator().clone(), value.denom().clone()))
                }
                None => best.bounds(place, &Int::ONE).map(|end| (end, Int::ONE)),
            };
            self.set_value(state, bounds, later)?;
        }
        Ok(true)
    }

    fn iterate(&mut self, members: &[StateId], later: u64) -> Result<bool, Error> {
        let (options, meter, stay) =
            (self.objective.options, self.objective.meter, longest_stay(self.objective, members));
        let mut may_stall = false;
        for tries in 1.. {
            // At the true values, to stall may tie with finishing. A toll on each step tells them apart.
            let toll = Int::from(if may_stall && tries % 2 == 0 { TOLERANCE } else { 0 });
            let (mut swept, mut is_settled) = (Swept::default(), false);
            for _ in 0..FIRST_SWEEPS << ((tries - 1) / 2).min(40) {
                swept = self.sweep(members, &toll)?;
                is_settled = swept.change <= (TOLERANCE / 16).into();
                if is_settled {
                    break;
                }
            }
            // In one step each mix makes sure of the values, but for the last change and its own error.
            let bounds = match stay.as_ref().map(|steps| steps * (swept.change + swept.error)) {
                Some(error) if error <= (NEAR / 2).into() => {
                    let around = |value: &Int| [value - &error, value + &error];
                    members
                        .iter()
                        .map(|&state| around(self.values[state].signed_numerator()))
                        .collect()
                }
                _ => self.guarantees(members)?,
            };
            let widths = bounds.iter().map(|[low, high]| high - low);
            let (width, state) = widths.zip(members.iter().copied()).max().unwrap_or_default();
            let is_near = width <= NEAR.into();
            // This goes through the whole game, and few loops need a second try.
            if !is_near && tries == 1 && stay.is_none() {
                may_stall = Attractor::new(options, meter).endless_state()?.is_some();
            }
            if !is_near && tries >= TRIES && may_stall {
                return Err(Error::question(format!(
                    "no equilibrium could be proved for the loop through state {}: play may never leave it, and a \
                     player may have no best strategy there; end the game after so many turns, or use `Arena::discounted`",
                    self.words.state(state)
                )));
            } else if !is_near && tries >= TRIES && is_settled {
                return Ok(false);
            }
            // The middle of the bounds is mostly far nearer to the value than either is.
            for (&state, bounds) in members.iter().zip(bounds) {
                self.set_value(state, bounds.map(|end| (end, Int::ONE)), later)?;
            }
            if is_near {
                break;
            }
        }
        Ok(true)
    }

    /// What each side's mixes make sure of at each member, by the other's best reply.
    fn guarantees(&self, members: &[StateId]) -> Result<Vec<[Int; 2]>, Error> {
        let reply = |player, side| self.subgame(members, Sides { player, side }, true);
        let (low, high) = (reply(1, Side::Minimiser)?, reply(0, Side::Maximiser)?);
        let bounds = |place| {
            let ([low, _], [_, high]) =
                (low.bounds(place, &Int::ONE), high.bounds(place, &Int::ONE));
            [low, high]
        };
        Ok((0..members.len()).map(bounds).collect())
    }

    /// Solves each state from the values that the others have now, and takes the toll off its value's size.
    fn sweep(&mut self, members: &[StateId], toll: &Int) -> Result<Swept, Error> {
        let (mut swept, bytes) = (Swept::default(), self.memory.bytes());
        for &state in members.iter().rev() {
            let before = self.values[state].signed_numerator().clone();
            let later = self.error_after(&[state]);
            self.solve_state(state)?;
            swept.error = swept.error.max(self.errors[state] - later);
            let value = self.values[state].signed_numerator();
            let value = value - value.clone().clamp(-toll, toll.clone());
            swept.change = swept.change.max((&value - before).abs());
            self.values[state] = Fraction::whole(value);
        }
        self.memory.resize(bytes).map(|()| swept)
    }

    /// Best play among the members: for both sides, or for one in reply to the other's mixes.
    fn subgame(&self, members: &[StateId], sides: Sides, is_reply: bool) -> Result<Subgame, Error> {
        let exits = Exits { value: &|state| &self.values[state], unit: self.unit() };
        let (objective, others) =
            (Objective { sides, ..self.objective }, is_reply.then_some(&self.profile));
        Subgame::solved(objective, members, exits, others, &|state| self.words.state(state))
    }
}

/// A bound on the mean number of steps that play stays, if every option may leave at once.
fn longest_stay(objective: Objective<'_>, members: &[StateId]) -> Option<Int> {
    let mut options = members.iter().flat_map(|&state| objective.options.of(state));
    options.try_fold(Int::ONE, |longest, option| {
        let total = objective.total(Some(option));
        let inner = objective.options.rows.sum(option, |to| members.binary_search(&to).is_ok());
        let leaving = &total - inner;
        (!leaving.is_zero()).then(|| longest.max(total / leaving + 1u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::graph::START;
    use crate::{Solver, Step, from_fn};

    /// To leave 2 times in 7 takes 3.5 steps on average.
    #[test]
    fn the_longest_stay_is_rounded_up() {
        let option = |weight| Step::weighted([(weight, 0), (2, 1)]);
        let game =
            from_fn(
                0,
                |&at| if at == 0 { Step::choose(0, [1, 5].map(option)) } else { Step::end(0) },
            );
        let solution =
            &Solver::new().arena(game).unwrap().equilibrium(|&end| end).unwrap().solution;
        let meter = &solution.meter();
        let objective = solution.stakes.objective(0, solution.played(), meter);
        assert_eq!(longest_stay(objective, &[START]), Some(4.into()));
    }
}
