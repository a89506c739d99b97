//! Equilibria of two opposed players who do not see all that happens.
//!
//! The states that both know have values of their own, which are found from the last to the first. Each
//! is a chance step, a plain choice, a simultaneous move, a loop of those, or the start of a *round*, within
//! which something is hidden. The values are exact until they grow too long or a loop needs iteration. Then the
//! pass starts again in whole multiples of a small unit, and counts its error.

mod chance_loops;
mod form;
mod guess;
mod loops;
mod mistakes;
mod programs;
mod round;
mod rounds;

use foldhash::HashMap;
use rounds::Rounds;

use super::solution::Play;
use super::stakes::Stakes;
use super::words::Words;
use crate::base::error::Error;
use crate::base::limits::{Cutoffs, Held, Meter, Stage};
use crate::choice::best_play::{Objective, Profile};
use crate::choice::goal::Side;
use crate::engine::graph::{Groups, OptionId, Options, START, Sight, StateId};
use crate::math::number::{Fraction, Int, cost, metered_lcm, reduce, times};
use crate::math::program::{MatrixGame, Mixes};

/// The units by which a matrix's mixes may miss each other, if floats found them.
const TOLERANCE: u64 = 1 << 10;

/// Up to this many cells, the exact simplex method is quicker than a linear program.
const FEW_CELLS: usize = 150;

/// The same for the simplex method in floats.
const MANY_CELLS: usize = 10_000;

pub(super) fn solve(
    options: &Options,
    stakes: &Stakes,
    words: &dyn Words,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Play, Error> {
    if let Err(reason) = &stakes.opposed {
        return Err(Error::question(format!(
            "with views or simultaneous moves, there must be just two players, whose scores have a constant \
             sum; but {reason}"
        )));
    }
    let (whole, mut scratch) = (stakes.objective(0, options, meter), meter.memory());
    let mut order = options.components(&mut scratch, meter)?;
    mistakes::check_views(options, &order, words, meter)?;
    let direct = chance_loops::remove(whole, &order, words, &mut scratch)?;
    let objective =
        direct.as_ref().map_or(whole, |(options, rewards)| Objective { options, rewards, ..whole });
    if direct.is_some() {
        order = objective.options.components(&mut scratch, meter)?;
    }
    let rounds = Rounds::new(objective.options, &order, words, &mut scratch, meter)?;

    let mut pass = Pass {
        objective,
        words,
        rounds: &rounds,
        unit: None,
        values: scratch.filled(options.states() + 1, Fraction::zero())?,
        errors: scratch.filled(options.states() + 1, 0)?,
        profile: Profile::new(options, memory)?,
        beliefs: HashMap::default(),
        memory: meter.memory(),
    };
    let is_iterated = |members: &[StateId]| options.is_loop(members) && pass.has_table(members);
    let mut is_done = !order.iter().any(is_iterated) && pass.run(&order)?;
    let Cutoffs { first_rounded_bits: mut bits, regret_billionths, .. } = meter.limits().cutoffs;
    let (scale, most) = (&objective.rewards.scale, Fraction::new(regret_billionths, 1_000_000_000));
    let real = |pass: &Pass<'_>, value: Fraction| value / Fraction::whole(pass.unit() * scale);
    let regret = |pass: &Pass<'_>| {
        real(
            pass,
            Fraction::from(pass.errors.iter().copied().max().unwrap_or(0)) * Fraction::from(2),
        )
    };
    while !is_done {
        pass.unit = Some(Int::ONE << (bits + 1).saturating_sub(scale.bits()));
        is_done = pass.run(&order)? && regret(&pass) <= most;
        bits = bits.max(scale.bits()) + bits / 2;
    }
    let (value, error) = (&pass.values[START], Fraction::from(pass.errors[START]));
    let (bounds, regret) =
        (Some([value - &error, value + error].map(|end| real(&pass, end))), regret(&pass));
    let Pass { profile, beliefs, memory: kept, .. } = pass;
    let bytes = kept.bytes();
    drop((kept, scratch));
    memory.add(bytes)?;
    Ok(Play { regret, beliefs, bounds, ..Play::of(profile) })
}

/// The objective's player seeks the most.
struct Pass<'a> {
    objective: Objective<'a>,
    words: &'a dyn Words,
    rounds: &'a Rounds,
    /// What an amount of 1 counts as, if the values are rounded.
    unit: Option<Int>,
    /// Those of the states within a round stay 0, as does that of the objective's extra state.
    values: Vec<Fraction>,
    /// Each side's mixes make sure of each value but for this much.
    errors: Vec<u64>,
    profile: Profile,
    beliefs: HashMap<StateId, Fraction>,
    /// Of long values and weights, and of the beliefs.
    memory: Held,
}

/// A numerator and a positive denominator, not always in lowest terms.
type Ratio = (Int, Int);

impl Pass<'_> {
    /// False if exact values grow too long, or rounded ones are too coarse for a loop.
    fn run(&mut self, order: &Groups) -> Result<bool, Error> {
        let (options, meter) = (self.objective.options, self.objective.meter);
        let stage = meter.enter(Stage::Deciding, Some(options.states() as u64))?;
        self.memory.resize(0)?;
        let mut scratch = meter.memory();
        let is_handed_on =
            self.unit.is_none().then(|| self.handed_on(order, &mut scratch)).transpose()?;
        for members in order.iter() {
            match *members {
                [state, ..] if self.rounds.is_inside(state) => {}
                [state] if !options.is_loop(members) => self.solve_state(state)?,
                _ if self.solve_loop(members)? => {}
                _ => return Ok(false),
            }
            let is_too_long = |&state: &StateId| {
                is_handed_on.as_ref().is_some_and(|marks| marks[state])
                    && self.values[state].denom().bits() > meter.limits().cutoffs.most_exact_bits
            };
            if members.iter().any(is_too_long) {
                return Ok(false);
            }
            stage.advance(members.len());
        }
        Ok(true)
    }

    fn unit(&self) -> &Int {
        static ONE: Int = Int::ONE;
        self.unit.as_ref().unwrap_or(&ONE)
    }

    fn has_table(&self, states: &[StateId]) -> bool {
        states.iter().any(|&state| self.objective.options.shape(state).is_some())
    }

    /// Finds a known state's value and mixes from the values that follow it.
    fn solve_state(&mut self, state: StateId) -> Result<(), Error> {
        let options = self.objective.options;
        let bounds = match options.sight(state) {
            _ if self.rounds.starts_one(options, state) => return self.solve_round(state),
            Sight::Table { columns } => {
                let (entries, denominator) = self.worths(state)?;
                let game = MatrixGame { entries: &entries, columns: columns as usize };
                let Some((ends, mixes)) = self.solve_matrix(&game, &denominator)? else {
                    return self.solve_round(state);
                };
                self.set_mix(state, mixes.into_iter().flatten())?;
                ends.map(|(sum, total)| (sum, total * &denominator))
            }
            _ if options.player(state).is_none() => {
                let worth = self.worth(options.first(state))?;
                [worth.clone(), worth]
            }
            _ => {
                let (worths, denominator) = self.worths(state)?;
                let seeks_most = self.objective.side(state) == Some(Side::Maximiser);
                let best = if seeks_most { worths.iter().max() } else { worths.iter().min() }
                    .cloned()
                    .unwrap_or_default();
                let noise =
                    self.unit.as_ref().map_or(Int::ZERO, |_| &denominator * (TOLERANCE / 4));
                self.set_mix(
                    state,
                    worths.iter().map(|worth| u8::from((worth - &best).abs() <= noise).into()),
                )?;
                [(&best - &noise, denominator.clone()), (best + noise, denominator)]
            }
        };
        self.set_value(state, bounds, self.error_after(&[state]))
    }

    /// What two mixes make sure of, and those. `None` if a linear program should find them.
    fn solve_matrix(
        &self,
        game: &MatrixGame<'_>,
        denominator: &Int,
    ) -> Result<Option<([Ratio; 2], Mixes)>, Error> {
        let (meter, cells) = (self.objective.meter, game.entries.len());
        let tolerance = self.unit.as_ref().map_or(Int::ZERO, |_| denominator * TOLERANCE);
        let proved = |mixes: Mixes| Some((game.proved(&mixes, &tolerance)?, mixes));
        meter.spend(cells as u64 * 20 * game.entries[0].words())?;
        if self.unit.is_some()
            && cells <= MANY_CELLS
            && let Some(found) = game.guess(&(&tolerance >> 4), meter)?.and_then(proved)
        {
            return Ok(Some(found));
        }
        Ok(if cells <= FEW_CELLS { game.solve(meter)?.and_then(proved) } else { None })
    }

    /// An option's gain and the values that it leads to, by their chances.
    fn worth(&self, option: OptionId) -> Result<Ratio, Error> {
        let (objective, meter, option) = (self.objective, self.objective.meter, Some(option));
        let mut common = Int::ONE;
        for (target, _) in
            objective.edges(option).filter(|&(to, _)| !self.values[to].denom().is_one())
        {
            common = metered_lcm(&common, self.values[target].denom(), meter)?;
        }
        let mut sum = objective.gain(option) * self.unit() * &common;
        for (target, weight) in objective.edges(option) {
            let value = &self.values[target];
            let term = weight.times(value.signed_numerator());
            meter.spend(10 + term.words())?;
            sum += if *value.denom() == common {
                term
            } else {
                times(term, &common / value.denom(), meter)?
            };
        }
        Ok((sum, common * objective.total(option)))
    }

    /// Those of a state's options, over one denominator.
    fn worths(&self, state: StateId) -> Result<(Vec<Int>, Int), Error> {
        let (options, meter) = (self.objective.options, self.objective.meter);
        let worths: Vec<Ratio> =
            options.of(state).map(|option| self.worth(option)).collect::<Result<_, _>>()?;
        let mut common = worths[0].1.clone();
        for (_, denominator) in &worths {
            if *denominator != common {
                common = metered_lcm(&common, denominator, meter)?;
            }
        }
        let _memory = meter.hold(worths.len() as u64 * cost::bytes(common.words()))?;
        let scaled = |(sum, own): Ratio| {
            if own == common { Ok(sum) } else { times(sum, &common / own, meter) }
        };
        Ok((worths.into_iter().map(scaled).collect::<Result<_, _>>()?, common))
    }

    fn targets(&self, states: &[StateId]) -> impl Iterator<Item = StateId> {
        states.iter().flat_map(|&state| self.objective.options.targets(state))
    }

    /// Marks the states whose values a matrix or a round takes in, at once or through other states.
    fn handed_on(&self, order: &Groups, memory: &mut Held) -> Result<Vec<bool>, Error> {
        let options = self.objective.options;
        let mut marks = memory.filled(options.states(), false)?;
        for members in order.iter().rev() {
            let takes_in =
                |&state: &StateId| marks[state] || self.rounds.starts_one(options, state);
            if self.has_table(members) || members.iter().any(takes_in) {
                self.targets(members).for_each(|target| marks[target] = true);
            }
        }
        Ok(marks)
    }

    /// A game's value moves no further than the values at its ends do.
    fn error_after(&self, states: &[StateId]) -> u64 {
        self.targets(states).map(|target| self.errors[target]).max().unwrap_or(0)
    }

    /// Takes what each side makes sure of if the later values are right, and the error of those.
    fn set_value(
        &mut self,
        state: StateId,
        [low, high]: [Ratio; 2],
        later: u64,
    ) -> Result<(), Error> {
        if self.unit.is_none() {
            self.values[state] = reduce(low.0, &low.1, self.objective.meter)?;
            return self.memory.add(self.values[state].bytes());
        }
        let [low, high] = [low.0.div_euclid(&low.1), -(-high.0).div_euclid(&high.1)];
        let middle = (&low + &high) / 2u8;
        let error = (high - &middle).max(&middle - low);
        self.errors[state] = later.saturating_add(error.try_into().unwrap_or(u64::MAX));
        self.values[state] = Fraction::whole(middle);
        Ok(())
    }

    fn set_mix(
        &mut self,
        state: StateId,
        weights: impl IntoIterator<Item = Int>,
    ) -> Result<(), Error> {
        match self.profile.set(state, weights) {
            0 => Ok(()),
            bytes => self.memory.add(bytes),
        }
    }
}
