//! Best play in numbers, and what its states and options are worth. It knows no state, so it is
//! compiled once.

use std::sync::Arc;

use super::exact_values::ExactValues;
use super::{BestPlay, FIRST_DIGITS, Objective, Rewards, best_play};
use crate::answer::{Interval, Precision, Verdict};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Limits, Meter};
use crate::choice::goal::Sides;
use crate::engine::graph::{Ending, OptionId, Options, Pays, StateId};
use crate::math::number::{Fraction, Int};

/// An arena's numbers, and the limits of its questions.
#[derive(Clone)]
pub(crate) struct Numbers {
    /// As the game has them.
    options: Arc<Options>,
    /// As they are played for: the same, or discounted with a factor that has this denominator.
    pub(crate) played: Arc<Options>,
    denominator: Int,
    limits: Limits,
    /// The memory of the explored game, and of the discounted options.
    bytes: [u64; 2],
}

/// What is played for. Each list goes by the order of its kind.
pub(crate) enum Gains<'a> {
    Scores(&'a [Fraction]),
    /// What the options themselves pay.
    OwnPays,
    EdgePays(&'a mut dyn Iterator<Item = Fraction>),
    /// With whether play must end.
    OptionPays(&'a mut dyn Iterator<Item = Fraction>, bool),
}

impl Numbers {
    pub(crate) fn new(options: &Arc<Options>, limits: &Limits, bytes: u64) -> Self {
        let (options, played) = (Arc::clone(options), Arc::clone(options));
        Self { options, played, denominator: Int::ONE, limits: limits.clone(), bytes: [bytes, 0] }
    }

    pub(crate) fn discounted(&self, factor: &Fraction) -> Result<Self, Error> {
        if !factor.is_chance() || *factor == Fraction::one() {
            let factor = crate::base::text::shortened(&factor);
            return Err(Error::question(format!(
                "a discount factor must be at least 0 and below 1, not {factor}"
            )));
        }
        let meter = self.meter(0);
        let mut memory = meter.memory();
        let played = Arc::new(self.options.discounted(factor, &mut memory, &meter)?);
        Ok(Self {
            played,
            denominator: factor.denom().clone(),
            bytes: [self.bytes[0], memory.bytes()],
            ..self.clone()
        })
    }

    /// A meter for one question, on which the arena and this much more already count.
    pub(crate) fn meter(&self, more_bytes: u64) -> Meter {
        Meter::beside(self.bytes[0] + self.bytes[1] + more_bytes, &self.limits)
    }

    pub(crate) fn rewards(
        &self,
        gains: Gains<'_>,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<Rewards, Error> {
        type Gain<'a> = &'a dyn Fn(&Pays, OptionId) -> Int;
        let (rows, played, mut scratch) = (&self.options.rows, &self.played.rows, meter.memory());
        let score: Gain<'_> = &|scores, option| match rows.ending(option) {
            Some(Ending::Outcome(outcome)) => scores.amount(outcome.index()).clone(),
            Some(Ending::Draw) | None => Int::ZERO,
        };
        let by_edge: Gain<'_> = &|pays, option| pays.weighted_sum(rows, option) * &self.denominator;
        let by_option: Gain<'_> =
            &|pays, option| pays.amount(option.index()) * played.total(option).max(Int::ONE);
        let mut scaled =
            |amounts: &mut dyn Iterator<Item = _>| Pays::new(amounts, &mut scratch, meter);
        let (pays, gain, must_end) = match gains {
            Gains::Scores(scores) => (scaled(&mut scores.iter().cloned())?, score, false),
            Gains::OwnPays => (scaled(&mut rows.ids().map(|row| rows.pay(row)))?, by_option, true),
            Gains::EdgePays(pays) => (scaled(pays)?, by_edge, true),
            Gains::OptionPays(pays, must_end) => (scaled(pays)?, by_option, must_end),
        };
        let gain = |option: OptionId| {
            if option.index() < rows.rows() { gain(&pays, option) } else { Int::ZERO }
        };
        Rewards::new(&self.played, (&pays.scale, pays.amounts()), must_end, &gain, memory, meter)
    }
}

pub(crate) struct Plan {
    numbers: Numbers,
    rewards: Rewards,
    pub(crate) sides: Sides,
    best: BestPlay,
    exact: ExactValues,
    pub(crate) bytes: u64,
}

impl Plan {
    /// `words` describes a state, for the errors of a total that has no best.
    pub(crate) fn new(
        numbers: &Numbers,
        sides: Sides,
        gains: Gains<'_>,
        words: &dyn Fn(StateId) -> String,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let mut memory = meter.memory();
        let rewards = numbers.rewards(gains, &mut memory, meter)?;
        let objective = Objective { options: &numbers.played, rewards: &rewards, sides, meter };
        let best = best_play(objective, words)?;
        let bytes = memory.bytes() + best.bytes();
        Ok(Self {
            numbers: numbers.clone(),
            rewards,
            sides,
            best,
            exact: ExactValues::default(),
            bytes,
        })
    }

    fn meter(&self) -> Meter {
        self.numbers.meter(self.bytes)
    }

    /// Refuses a state that has no best total.
    pub(crate) fn check(
        &self,
        state: StateId,
        words: impl FnOnce() -> String,
    ) -> Result<StateId, Error> {
        self.best
            .scope
            .flaw(state)
            .map_or(Ok(state), |flaw| Err(Error::question(flaw.at(&words()))))
    }

    pub(crate) fn choice(&self, state: StateId) -> Option<usize> {
        let (options, best) = (&self.numbers.options, &self.best);
        (options.player(state).is_some() && best.scope.flaw(state).is_none())
            .then(|| options.number(state, best.policy[state]))
    }

    pub(crate) fn value(&self, state: StateId) -> Result<Fraction, Error> {
        let amounts = self.exact.value(&self.best.chain, state, || self.meter());
        let advice = || {
            "`Policy::value_bounds` and `Policy::advice` give proved decimals for far less".into()
        };
        Ok(amounts.map_err(|error| error.advising(advice))?
            / Fraction::whole(self.rewards.scale.clone()))
    }

    /// The values of these states, each in an interval.
    pub(crate) fn enclose(
        &self,
        states: &[StateId],
        digits: u32,
        meter: &Meter,
    ) -> Result<Vec<Interval>, Error> {
        let BestPlay { chain, enclosure, .. } = &self.best;
        enclosure.intervals(states, (&self.rewards.scale, digits), || Ok(chain), meter)
    }

    /// A mean score lies among the scores that play can reach, and is exact if that is just one.
    pub(crate) fn value_bounds(&self, state: StateId, digits: u32) -> Result<Interval, Error> {
        let (meter, Rewards { amounts, scale, must_end, .. }) = (self.meter(), &self.rewards);
        let score = |amount: &Int| Fraction::from_parts(amount.clone(), scale.clone());
        let rough = self.enclose(&[state], digits.min(FIRST_DIGITS), &meter)?.remove(0);
        let next = amounts.get(amounts.partition_point(|amount| score(amount) < *rough.low()));
        let mut range = None;
        if !must_end && next.is_some_and(|amount| rough.contains(&score(amount))) {
            let reached = self.best.chain.graph.reach(
                &mut [state].into_iter(),
                &mut meter.memory(),
                &meter,
            )?;
            let scores = self.best.chain.scores(&reached);
            range = scores
                .clone()
                .min()
                .zip(scores.max())
                .map(|(least, most)| (score(&least), score(&most)));
        }
        let interval = match &range {
            Some((least, most)) if least == most => {
                return Ok(Interval::exactly(least.clone(), digits));
            }
            _ if digits <= FIRST_DIGITS => rough,
            _ => self.enclose(&[state], digits, &meter)?.remove(0),
        };
        Ok(range.iter().fold(interval, |interval, (least, most)| interval.within(least, most)))
    }

    pub(crate) fn verdicts(&self, state: StateId) -> Result<Vec<Verdict>, Error> {
        let (Self { numbers, rewards, sides, best, .. }, meter) = (self, self.meter());
        let BestPlay { policy, tied, scope, enclosure, .. } = best;
        let objective =
            Objective { options: &numbers.played, rewards, sides: *sides, meter: &meter };
        let precision = Precision::new(FIRST_DIGITS, enclosure.error, 1, &meter)?;
        let unit = &enclosure.unit * &rewards.scale;
        let interval = |middle: &_| precision.interval(middle, &unit, &meter);
        let verdict = |option| {
            let value_and_loss = if !scope.is_open(option) {
                None
            } else if tied[option] {
                Some([
                    interval(enclosure.value(state))?,
                    Interval::exactly(Fraction::zero(), FIRST_DIGITS),
                ])
            } else {
                let (advantage, total) = enclosure.advantage(objective, state, Some(option))?;
                let advantage = advantage / total;
                let loss = interval(
                    &(-&advantage * objective.side(state).map_or(0, |side| side.aim() as i8)),
                )?;
                let most = loss.high().clone();
                Some([
                    interval(&(enclosure.value(state) + advantage))?,
                    loss.within(&Fraction::zero(), &most),
                ])
            };
            Ok(Verdict { is_best: option == policy[state], share: None, value_and_loss })
        };
        objective.options.of(state).map(verdict).collect()
    }
}
