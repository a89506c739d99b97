//! Hands some positions of a level to the arena's exact engine: those that floats cannot prove,
//! because a side can stall there or play takes too long to leave.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use num_traits::FromPrimitive;

use super::builder::width;
use super::positions::Link;
use super::reader::{Reader, State};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::choice::best_play::{Attractor, Gains, Numbers, Plan};
use crate::choice::menu::changed_rules;
use crate::engine::explore::{Admits, Explored, Region, States, explore};
use crate::engine::graph::{Ending, StateId};
use crate::game::in_message;
use crate::math::number::{Fraction, ZERO};

/// Far more than a float has, and as many as the proof of best play has found anyway.
pub(super) const ALL_DIGITS: u32 = 40;
pub(super) const FEW_DIGITS: u32 = 11;

/// Best play among some positions, if the others are worth given values.
pub(super) struct Subarena<S> {
    states: States<S>,
    members: Vec<StateId>,
    plan: Plan,
    pub(super) bytes: u64,
}

/// How far the true value may be from one of a subarena's [`values`](Subarena::values).
pub(super) fn error(value: f64, digits: u32) -> f64 {
    value.abs() * f64::EPSILON + width(digits - 1)
}

impl<S: State> Subarena<S> {
    /// The members are counted from the position `first`, in rising order.
    pub(super) fn new<O: Clone + Ord + Debug>(
        reader: &mut Reader<'_, S, O>,
        first: usize,
        members: &[u32],
        value: &dyn Fn(Link) -> f64,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let (game, positions) = (reader.game, reader.positions);
        let starts = || members.iter().map(|&member| positions.state(first + member as usize));
        let mirrors = members.iter().filter(|_| positions.shape.is_folded);
        let mirrors =
            mirrors.map(|&member| positions.linked(game, Link::new(first + member as usize, true)));
        let is_member = |number: usize| {
            u32::try_from(number.wrapping_sub(first))
                .is_ok_and(|own| members.binary_search(&own).is_ok())
        };
        let beyond =
            |state: &S| positions.find(game, state).filter(|link| !is_member(link.position()));
        let is_beyond = |state: &S| beyond(state).is_some();
        let region = Region {
            starts: &mut starts().map(Cow::into_owned).chain(mirrors),
            boundary: Some(&is_beyond),
            admits: Admits::Choices,
        };
        let Explored { states, states_memory, outcomes, recorded, .. } =
            explore(game, region, meter)?;
        let (options, memory) = recorded.into_options();
        let (options, aim) = (Arc::new(options), positions.shape.aim);
        let words = |state: StateId| in_message(game, &states.list()[state]);
        if aim.counts_pays
            && let Some(state) = Attractor::new(&options, meter).endless_state()?
        {
            return Err(Error::question(format!(
                "play can go on for ever from state {}, so a tablebase proves no payout; an arena takes \
                 the best strategy that ends, and `Arena::discounted` gives endless play a total",
                words(state)
            )));
        }
        // A game may list outcomes that never happen.
        let mut scores = vec![&ZERO; outcomes.len()];
        for outcome in options.rows.endings().iter().filter_map(|&(_, ending)| match ending {
            Ending::Outcome(outcome) if !aim.counts_pays => Some(outcome),
            _ => None,
        }) {
            let ending = reader.ending(&outcomes[outcome]);
            let (place, _) = ending.ok_or_else(|| changed_rules(words(StateId::default())))?;
            scores[outcome] = &positions.endings[place].score;
        }
        let rows = options
            .state_ids()
            .flat_map(|state| options.of(state).map(move |option| (state, option)));
        let mut pays = rows.map(|(state, option)| match options.rows.ending(option) {
            Some(Ending::Draw) if beyond(&states.list()[state]).is_some() => {
                beyond(&states.list()[state])
                    .and_then(|link| Fraction::from_f64(value(link)))
                    .unwrap_or_default()
            }
            _ if aim.counts_pays => options.rows.pay(option),
            Some(Ending::Outcome(outcome)) => scores[outcome].clone(),
            Some(Ending::Draw) | None => Fraction::zero(),
        });
        let numbers = Numbers::new(&options, meter.limits(), 0);
        let gains = Gains::OptionPays(&mut pays, aim.counts_pays);
        let plan = Plan::new(&numbers, aim.sides, gains, &words, meter)?;
        drop(pays);
        let members = starts().filter_map(|position| states.id(&position)).collect();
        Ok(Self {
            bytes: states_memory.bytes() + memory.bytes() + plan.bytes,
            states,
            members,
            plan,
        })
    }

    /// Those of the members.
    pub(super) fn values(&self, digits: u32, meter: &Meter) -> Result<Vec<f64>, Error> {
        let _own = meter.hold(self.bytes)?;
        Ok(self
            .plan
            .enclose(&self.members, digits, meter)?
            .iter()
            .map(crate::answer::Interval::to_f64)
            .collect())
    }

    pub(super) fn choice(&self, state: &S) -> Option<usize> {
        self.plan.choice(self.states.id(state)?)
    }
}
