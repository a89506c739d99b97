//! An equilibrium in numbers, and what its states and options are worth. It knows no state, so it is
//! compiled once.

use std::sync::OnceLock;

use foldhash::HashMap;
use num_traits::Zero;

use super::stakes::{Stake, Stakes};
use crate::answer::{Interval, Precision, Verdict};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::choice::best_play::{
    Enclosure, FIRST_DIGITS, InducedChain, Numbers, Objective, Profile,
};
use crate::choice::goal::Measure;
use crate::engine::graph::{OptionId, Options, START, Sight, StateId};
use crate::math::number::{Fraction, Int};

/// What a solver finds.
pub(super) struct Play {
    pub(super) profile: Profile,
    pub(super) regret: Fraction,
    pub(super) kingmakers: Vec<StateId>,
    /// The weight of each state that has a view, among the states of that view.
    pub(super) beliefs: HashMap<StateId, Fraction>,
    /// Where something is hidden: bounds on the mean of the rewards, and on the game's own value.
    pub(super) bounds: Option<[Fraction; 2]>,
    /// Where all is seen: one for each of the stakes' rewards.
    pub(super) enclosures: Vec<Enclosure>,
}

impl Play {
    /// An exact equilibrium, of which no more is known.
    pub(super) fn of(profile: Profile) -> Self {
        let (regret, kingmakers, beliefs, bounds, enclosures) = Default::default();
        Self { profile, regret, kingmakers, beliefs, bounds, enclosures }
    }
}

pub(super) struct Solution {
    numbers: Numbers,
    pub(super) stakes: Stakes,
    pub(super) play: Play,
    /// Where something is hidden, it is found when advice first needs it.
    enclosure: OnceLock<Enclosure>,
    bytes: u64,
}

impl Solution {
    pub(super) fn new(numbers: Numbers, stakes: Stakes, play: Play, bytes: u64) -> Self {
        let bytes = bytes + play.enclosures.iter().map(Enclosure::bytes).sum::<u64>();
        Self { numbers, stakes, play, enclosure: OnceLock::new(), bytes }
    }

    pub(super) fn meter(&self) -> Meter {
        self.numbers.meter(self.bytes)
    }

    pub(super) fn played(&self) -> &Options {
        &self.numbers.played
    }

    pub(super) fn has_play(&self, state: StateId) -> bool {
        self.play.profile.of(state).iter().any(|weight| !weight.is_zero())
    }

    /// Those of the legal options of a player who chooses here.
    pub(super) fn shares(&self, state: StateId, player: usize) -> Option<Vec<Fraction>> {
        let weights = self.play.profile.of_player(self.played(), state, player);
        let total: Int = weights.iter().sum();
        let share = |weight: &Int| Fraction::from_parts(weight.clone(), total.clone());
        (!total.is_zero()).then(|| weights.iter().map(share).collect())
    }

    fn stake(&self, player: usize) -> Result<&Stake, Error> {
        self.stakes.players.get(player).ok_or_else(|| {
            let last = self.stakes.players.len() - 1;
            Error::question(format!(
                "there is no player {player}; the last who takes part is player {last}"
            ))
        })
    }

    fn objective<'a>(&'a self, stake: &Stake, meter: &'a Meter) -> Objective<'a> {
        self.stakes.objective(stake.rewards, self.played(), meter)
    }

    pub(super) fn value(&self, player: usize, meter: &Meter) -> Result<Fraction, Error> {
        let stake = self.stake(player)?;
        if !self.play.regret.is_zero() {
            return Err(Error::question(format!(
                "this equilibrium is not exact, with a regret of up to {:.1e}; `Equilibrium::value_bounds` \
                 gives what is proved",
                self.play.regret.to_f64()
            )));
        } else if let Some([mean, _]) = &self.play.bounds {
            return Ok(stake.value(mean));
        }
        let objective = self.objective(stake, meter);
        let amounts = InducedChain::mixed(objective, &self.play.profile)
            .and_then(|chain| chain.value(START, meter))
            .map_err(|error| {
                error.advising(|| {
                    "`Equilibrium::value_bounds` gives proved decimals for far less".into()
                })
            })?;
        Ok(stake.value(&(amounts / Fraction::whole(objective.rewards.scale.clone()))))
    }

    pub(super) fn value_bounds(&self, player: usize, digits: u32) -> Result<Interval, Error> {
        let (stake, meter) = (self.stake(player)?, &self.meter());
        if let Some([low, high]) = &self.play.bounds {
            Precision::new(digits, 1, 1, meter)?;
            let bounds = Interval::of_at_most(low.clone(), high.clone(), digits);
            let most = if low == high { digits } else { bounds.digits() };
            return if most == digits {
                Ok(self.of_player(stake, &bounds, digits))
            } else {
                Err(Error::question(format!(
                    "{most} digits of this equilibrium's values are proved, not {digits}"
                )))
            };
        }
        let (objective, first) =
            (self.objective(stake, meter), &self.play.enclosures[stake.rewards]);
        let chain = || InducedChain::mixed(objective, &self.play.profile);
        let means = first.intervals(&[START], (&objective.rewards.scale, digits), chain, meter)?;
        Ok(self.of_player(stake, &means[0], digits))
    }

    /// A player's value, from the mean of their rewards.
    fn of_player(&self, stake: &Stake, mean: &Interval, digits: u32) -> Interval {
        let mut ends = [mean.low(), mean.high()].map(|end| stake.value(end));
        ends.sort();
        let [low, high] = ends;
        let value = Interval::new(low, high, digits);
        match self.stakes.measure {
            Measure::Chance => value.within(&Fraction::zero(), &Fraction::one()),
            _ => value,
        }
    }

    /// One for each legal option of a player who chooses here. Where nobody does, there is one.
    pub(super) fn verdicts(&self, state: StateId, player: usize) -> Result<Vec<Verdict>, Error> {
        let (stake, meter) = (self.stake(player)?, &self.meter());
        let objective = self.objective(stake, meter);
        let enclosure =
            if let Some(known) = self.play.enclosures.get(stake.rewards).or(self.enclosure.get()) {
                known
            } else {
                let found =
                    InducedChain::mixed(objective, &self.play.profile)?.enclose_first(objective)?;
                self.enclosure.get_or_init(|| found)
            };
        let precision = Precision::new(FIRST_DIGITS, enclosure.error, 1, meter)?;
        let (unit, shares) = (
            &enclosure.unit * &objective.rewards.scale,
            self.shares(state, player).unwrap_or_default(),
        );
        let (alike, mut values) = (self.alike(state), Vec::new());
        for place in 0..shares.len() {
            let mut parts = Vec::new();
            for (state, belief) in &alike {
                parts.extend(
                    self.line(*state, player, place)
                        .into_iter()
                        .map(|(option, weight)| (*state, option, belief * weight)),
                );
            }
            let rows = &objective.options.rows;
            if !parts
                .iter()
                .flat_map(|&(_, option, _)| rows.targets(option))
                .all(|next| self.has_play(next))
            {
                values.push(None);
                continue;
            }
            let (mut sum, mut all) = (Fraction::zero(), Fraction::zero());
            for (state, option, weight) in parts {
                let (advantage, total) = enclosure.advantage(objective, state, Some(option))?;
                meter.spend(3 * weight.work().max(sum.work()))?;
                sum += Fraction::from_parts(enclosure.value(state) * &total + advantage, total)
                    * &weight;
                all += weight;
            }
            let mean = sum / all;
            let mean =
                precision.interval(&(mean.signed_numerator() / mean.denom()), &unit, meter)?;
            values.push(Some(self.of_player(stake, &mean, FIRST_DIGITS)));
        }
        let best = [Interval::low, Interval::high]
            .map(|end| values.iter().flatten().map(end).max().cloned().unwrap_or_default());
        let verdict = |(share, value): (Fraction, Option<Interval>)| {
            let with_loss = |value: Interval| {
                let [least, most] = [&best[0] - value.high(), &best[1] - value.low()];
                [value, Interval::new(least.max(Fraction::zero()), most, FIRST_DIGITS)]
            };
            Verdict {
                is_best: !share.is_zero(),
                share: Some(share),
                value_and_loss: value.map(with_loss),
            }
        };
        Ok(shares.into_iter().zip(values).map(verdict).collect())
    }

    /// The states that a state's chooser cannot tell from it, each with its weight.
    fn alike(&self, state: StateId) -> Vec<(StateId, Fraction)> {
        let (options, beliefs) = (self.played(), &self.play.beliefs);
        let sight = options.sight(state);
        if !matches!(sight, Sight::View(_)) || !beliefs.contains_key(&state) {
            return vec![(state, Fraction::one())];
        }
        let alike = beliefs.iter().filter(|&(&other, _)| options.sight(other) == sight);
        alike.map(|(&other, belief)| (other, belief.clone())).collect()
    }

    /// The options of the arena that one of a player's own stands for, with their weights.
    fn line(&self, state: StateId, player: usize, place: usize) -> Vec<(OptionId, Fraction)> {
        let options = self.played();
        if options.shape(state).is_none() {
            return options
                .of(state)
                .nth(place)
                .map(|option| (option, Fraction::one()))
                .into_iter()
                .collect();
        }
        let cells = self.play.profile.taken(options, state, Some((player, place)));
        cells.map(|(cell, weight)| (cell, Fraction::whole(weight))).collect()
    }
}
